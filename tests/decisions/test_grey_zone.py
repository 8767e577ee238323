"""A grey zone with targets on the ppv and the npv."""

import numpy as np
import pytest

import maxwidth as mw

X = np.random.default_rng(0).random(2000)
Y = np.random.default_rng(1).random(2000) < X


@pytest.mark.parametrize("sign", [1, -1])
def test_each_end_is_the_fit_for_its_own_target_at_half_of_delta(sign):
    """Cuts at 0.2 and 0.8 have just these predictive values."""
    direction = "higher" if sign > 0 else "lower"
    zone = mw.grey_zone(sign * X, Y, min_npv=0.9, min_ppv=0.9, direction=direction)
    assert sign * zone.rule_out.cuts[0] < 0.2 < 0.8 < sign * zone.rule_in.cuts[0]
    assert (zone.rule_out_certificate.npv.bound, zone.rule_in_certificate.ppv.bound) == (0.9, 0.9)
    alone = mw.fit(sign * X, Y, min_ppv=0.9, direction=direction, confidence=0.975)
    assert zone.rule_in_certificate.tp == alone.certificate.tp


def test_the_two_kinds_of_target_mix():
    zone = mw.grey_zone(X, Y, min_sensitivity=0.95, min_ppv=0.9)
    assert zone.rule_out_certificate.sensitivity.bound >= 0.95
    assert zone.rule_in_certificate.ppv.bound == 0.9


@pytest.mark.parametrize(
    ("npv", "ppv", "code", "cuts"), [(0.6, 0.6, "no_grey_zone", (1, 1)), (0.999, 0.9, "no_cut", (0, 1))]
)
def test_one_cut_may_do_for_both_ends_or_one_end_may_have_none(npv, ppv, code, cuts):
    zone = mw.grey_zone(X, Y, min_npv=npv, min_ppv=ppv)
    assert [one.code for one in zone.notices] == [code]
    assert (len(zone.rule_out.cuts), len(zone.rule_in.cuts)) == cuts


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_npv": None}, "min_sensitivity or min_npv to rule out"),
        ({"min_sensitivity": 0.9}, "no other target"),
        ({"prevalence": 0.1}, "needs independent rows from the population itself"),
        ({"cluster": np.arange(2000) // 2}, "needs independent rows from the population itself"),
    ],
    ids=["one end", "three targets", "prevalence", "clusters"],
)
def test_refusals(options, message):
    with pytest.raises(mw.InputError, match=message):
        mw.grey_zone(X, Y, **{"min_npv": 0.9, "min_ppv": 0.9} | options)


def test_each_target_is_watched():
    zone = mw.grey_zone({"x": X, "y": Y}, feature="x", label="y", min_npv=0.9, min_ppv=0.9)
    assert not mw.watch(zone, {"x": X, "y": Y}, label="y").alarms
    assert {"ppv", "npv"} <= {one.check for one in mw.watch(zone, {"x": X, "y": Y[::-1]}, label="y").alarms}
