"""The watch on each band's risk, and on its share of the rows."""

from functools import cache

import numpy as np
import polars as pl
import pytest

import maxwidth as mw

RISKS, SHARES = (0.05, 0.3, 0.7), (0.4, 0.3, 0.3)


def months(seed, risks=RISKS, shares=SHARES, first=0):
    """Five months of 600 rows, whose measurement has three values."""
    rng = np.random.default_rng(seed)
    x = rng.choice(3, 3000, p=shares)
    y = rng.random(3000) < np.array(risks)[x]
    return pl.DataFrame({"x": 10.0 * x, "y": y.astype(int), "month": first + np.arange(3000) // 600})


@cache
def saved(kind):
    if kind == "bands":
        return mw.risk_bands(months(0), feature="x", label="y")
    score = mw.Score([mw.Item("x", [0, 1, 2], cuts=[5, 15])], at_least=2)
    return mw.certify(score, months(0), label="y", held_out=True)


def alarms(kind, frame, **options):
    found = mw.watch(saved(kind), frame, batch="month", **options)
    return {(one.check, one.part) for one in found.alarms}


@pytest.mark.parametrize("kind", ["bands", "score"])
def test_no_alarm_while_nothing_moves(kind):
    assert not any(alarms(kind, months(seed), label="y") for seed in range(1, 6))


@pytest.mark.parametrize("risk", [0.12, 0.5])
@pytest.mark.parametrize(("kind", "part"), [("bands", "band B"), ("score", "band 1")])
def test_a_risk_that_moves_either_way_raises_an_alarm_in_its_own_band_alone(kind, part, risk):
    frame = pl.concat([months(6), months(7, (0.05, risk, 0.7), first=5)])
    assert {one for one in alarms(kind, frame, label="y") if one[0] in ("risk", "share")} == {("risk", part)}


@pytest.mark.parametrize("options", [{}, {"label": "y"}], ids=["unlabelled", "labelled"])
def test_shares_that_move_raise_an_alarm_but_not_one_about_a_risk(options):
    frame = months(8, shares=(0.2, 0.3, 0.5))
    frame = frame if options else frame.drop("y")
    assert alarms("bands", frame, **options) == {("share", "band A"), ("share", "band C")}


def test_each_check_has_its_own_bands_bounds_and_rows():
    frame, found = months(9), saved("bands")
    checks = {(one.name, one.part): one for one in mw.watch(found, frame, batch="month", label="y").checks}
    for x, band in zip((0, 10, 20), found.to_dict()["bands"], strict=True):
        own = frame.filter(x=x)["y"]
        risk, share = (checks[name, f"band {band['band']}"] for name in ("risk", "share"))
        assert (risk.low, risk.high, risk.rows) == (band["low"], band["high"], len(own))
        assert (share.low, share.high, share.rows) == (band["share_low"], band["share_high"], 3000)
        assert (risk.observed, share.observed) == pytest.approx((own.mean(), len(own) / 3000))


def test_a_score_with_no_holdout_promised_nothing():
    fit = mw.fit_score(months(10).drop("month"), label="y", holdout=0)
    with pytest.raises(mw.InputError, match="a score with no hold-out"):
        mw.watch(fit, months(11), batch="month", label="y")
