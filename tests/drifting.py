"""Rows for the watch: an instrument that reads low from April on, and a result of each kind from before then."""

from functools import cache

import numpy as np
import polars as pl

import maxwidth as mw

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May"]


def readings(size, seed, shift=0.0):
    rng = np.random.default_rng(seed)
    ill = rng.random(size) < 0.3
    x = rng.normal(10 + 2.5 * ill, 1)
    return pl.DataFrame(
        {
            "x": (x + shift).round(3),
            "z": rng.normal(2 * ill + shift, 1).round(3),
            "y": np.where(ill, "ill", "well"),
            "site": rng.choice(["a", "b"], size),
            "grade": np.where(ill, np.where(x + rng.normal(0, 0.5, size) > 12.5, "bad", "mild"), "none"),
            "patient": np.arange(size) // 2 + seed * size,
        }
    )


BEFORE = readings(2000, 0)
SINCE = pl.concat(
    readings(500, 1 + place, -1.5 * (place > 2)).with_columns(month=pl.lit(month))
    for place, month in enumerate(MONTHS)
).sample(fraction=1, shuffle=True, seed=0)
_LABELS = {"label": "y", "pos_label": "ill"}


def fitted(rows=BEFORE, **options):
    return mw.fit_table(rows, feature="x", **_LABELS, **options)


KINDS = {
    "cut": fitted,
    "grey zone": lambda: mw.grey_zone(
        BEFORE["x"], BEFORE["y"], pos_label="ill", min_sensitivity=0.95, min_specificity=0.95
    ),
    "grades": lambda: mw.grade(BEFORE["x"], BEFORE["grade"], order=["none", "mild", "bad"]),
    "limits": lambda: mw.limits(BEFORE["x"], coverage=0.95),
    "groups": lambda: mw.fit_by(BEFORE, feature="x", by="site", **_LABELS),
    "panel": lambda: mw.fit_panel(BEFORE, features=["x", "z", "site"], max_conditions=2, **_LABELS),
}


@cache
def result(kind="cut"):
    return KINDS[kind]()


def label_of(kind):
    return "grade" if kind == "grades" else "y"
