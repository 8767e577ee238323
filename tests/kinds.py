"""A rule of each kind, with awkward names, and rows on and beside its cuts."""

import itertools
import math

import polars as pl

import maxwidth as mw

X, SITE = "a\"b'); -- `c` [d] \\", "the 'site'"
LABELS = ("=1+1 'no' %s", 'yes" \\ ${x} 日本')
GROUPS = ["north", "North", "o'h\\", "new", None]


def cut(at, **more):
    return mw.Rule([at], False, LABELS, X, missing_codes=[-999], **more)


RULES = {
    "cuts": mw.Rule([0.1, 7], True, LABELS, X, ["above", "below"], missing_codes=[-999, 99.9]),
    "bands": mw.Bands(
        [0.1, 7], ["@high", "middle", "low's"], X, ["below", "above"], ["low's", "middle", "@high"], [-999]
    ),
    "by_group": mw.GroupRule(
        {"north": cut(0.1), "o'h\\": cut(7, equal=["above"]), None: cut(-2)}, cut(3), SITE
    ),
    "panel": mw.Panel(
        [
            mw.Condition(X, above=0.1, unit=2),
            mw.Condition(X, below=7, missing=True),
            mw.Condition(SITE, one_of=["north", "o'h\\"], others=["new"], missing=True),
        ],
        2,
        LABELS,
        [-999],
    ),
}
VALUES = [math.nextafter(at, side) for at in (0.1, 7.0, 3.0) for side in (-math.inf, at, math.inf)]
ROWS = pl.DataFrame(
    list(itertools.product([*VALUES, -999.0, 99.9, -5.0, None], GROUPS)),
    {X: pl.Float64, SITE: pl.String},
    orient="row",
).with_row_index("place")


def predicted(rule, rows=ROWS):
    return rule.predict(rows if len(rule.features) > 1 else rows[rule.features[0]], missing=None).tolist()
