import pickle
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy.stats import binom

import maxwidth as mw
from pages import Page


def allowed(rows, coverage, sides):
    """The most rows beyond the limits, by the binomial tail."""
    return max(beyond for beyond in range(rows) if binom.cdf(beyond + sides - 1, rows, 1 - coverage) <= 0.05)


@pytest.mark.parametrize(("direction", "needed"), [("lower", 59), ("higher", 59), ("inside", 93)])
def test_too_few_rows(direction, needed):
    with pytest.raises(mw.InputError, match=f"needs? {needed} rows, and there are {needed - 1}"):
        mw.limits(range(needed - 1), coverage=0.95, direction=direction)
    found = mw.limits(range(needed), coverage=0.95, direction=direction)
    assert (found.beyond, found.coverage >= 0.95) == (0, True)
    assert set(found.rule.predict([0, needed - 1])) == {"within"}


@pytest.mark.parametrize("rows", [150, 1001])
@pytest.mark.parametrize("shape", [np.exp, np.round, np.negative])
def test_the_limits_lie_at_the_ranks_of_the_theorem(rows, shape):
    x = shape(np.random.default_rng(rows).normal(size=rows) * 3)
    ranked, beyond = np.sort(x), allowed(rows, 0.9, 2)
    low, high = ranked[beyond // 2], ranked[-1 - (beyond - beyond // 2)]
    found = mw.limits(x, coverage=0.9)
    assert (found.rule.predict(x) == "within").tolist() == ((x >= low) & (x <= high)).tolist()
    assert found.beyond == ((x < low) | (x > high)).sum()
    upper = mw.limits(x, coverage=0.9, direction="lower")
    assert (upper.low, (x <= upper.high).sum()) == (None, (x <= ranked[-1 - allowed(rows, 0.9, 1)]).sum())


@pytest.mark.parametrize("shape", [np.negative, np.exp])
def test_a_long_column_gives_the_limits_of_its_counts(shape):
    x = shape(np.random.default_rng(0).normal(size=300_000) * 2)
    found, sorted_out = mw.limits(x, coverage=0.99), mw.limits(x, coverage=0.99, counts=np.ones(len(x)))
    assert found.beyond == sorted_out.beyond == int(binom.ppf(0.05, len(x), 0.01)) - 2


def test_a_margin_a_constant_and_times():
    assert mw.limits([5] * 99, coverage=0.9).rule.predict([4.99, 5, 5.01]).tolist() == [
        "beyond",
        "within",
        "beyond",
    ]
    assert mw.limits(range(93), coverage=0.95, margin=0.5).rule.cuts.tolist() == [-0.5, 92.5]
    waits = np.arange(59).astype("m8[s]")
    assert mw.limits(waits, coverage=0.95, direction="lower", margin="2 s").high == np.timedelta64(60, "s")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"coverage": 95}, "For 95%, pass 0.95"),
        ({"coverage": 0.9, "direction": "outside"}, "direction must be one of"),
        ({"coverage": 0.9, "cluster": np.arange(500) // 50}, "clusters, and there are 10"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(mw.InputError, match=message):
        mw.limits(range(500), **options)


def test_the_whole_job(cli):
    frame = pl.DataFrame({"<b>x": np.random.default_rng(0).normal(size=300).round(3)})
    frame.write_csv("rows.csv")
    saved = cli(
        "limits rows.csv --feature <b>x --coverage 0.9 --save rule.json --report r.html --plot p.png --json"
    ).json
    found = mw.limits(frame, feature="<b>x", coverage=0.9)
    assert saved == found.to_dict() == pickle.loads(pickle.dumps(found)).to_dict()
    page = Page(Path("r.html").read_text())
    assert ("b" in page.tags, "Wilks" in page.by_id["methods"]) == (False, True)
    assert cli("predict rule.json rows.csv").out.count("beyond") == found.beyond


@pytest.mark.parametrize("value", [5.0, 2**60])
def test_a_single_value_is_both_limits(value):
    found = mw.limits([value] * 99, coverage=0.9)
    assert found.low == found.high == value
    assert found.to_dict()["low"] == found.to_dict()["high"]


def test_a_lazy_frame_needs_a_feature():
    with pytest.raises(mw.InputError, match="with feature="):
        mw.limits(pl.LazyFrame({"x": range(99)}), coverage=0.9)
