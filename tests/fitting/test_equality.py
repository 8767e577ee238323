import pickle

import numpy as np
import polars as pl
import pytest

import maxwidth as mw
from samples import normals

X, Y = normals(400)
RESULTS = {
    "fit": mw.fit,
    "rule": lambda x, y: mw.fit(x, y).rule,
    "certificate": lambda x, y: mw.fit(x, y, margin=0.1).certificate,
    "times": lambda x, y: mw.fit((x * 1000).astype("m8[s]"), y, margin="2 s").certificate,
    "auc": lambda x, y: mw.fit(x, y).auc,
    "paper": lambda x, y: mw.fit(x, y, margin=0.1, domain=(-10, 10)).paper,
    "grey zone": lambda x, y: mw.grey_zone(x, y, min_sensitivity=0.9, min_specificity=0.9),
    "stability": lambda x, y: mw.stability(x, y, repeats=5),
    "screening": lambda x, y: mw.screen(pl.DataFrame({"x": x, "y": y}), label="y"),
}


@pytest.mark.parametrize("name", RESULTS)
def test_equal_results_hash_alike(name):
    first, reversed_rows, other = (RESULTS[name](*rows) for rows in ((X, Y), (X[::-1], Y[::-1]), (X + Y, Y)))
    assert len({first, reversed_rows, pickle.loads(pickle.dumps(first)), other}) == 2


def test_equal_margins_in_different_units_hash_alike():
    x = (X * 1000).astype("m8[s]")
    assert len({mw.fit(x, Y, margin=np.timedelta64(*m)).certificate for m in ((1, "m"), (60, "s"))}) == 1
