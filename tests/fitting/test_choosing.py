"""Costs, prevalence, hold-out, the grey zone, screening, stability, the AUC and the candidates."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import maxwidth as mw
import naive
from maxwidth import theory
from samples import normals


def test_cost_ratio_and_prevalence_act_as_class_weights_but_keep_the_guarantee():
    x, y = normals(500)
    costly = mw.fit(x, y, cost_ratio=5)
    assert costly.rule == mw.fit(x, y, sample_weight=np.where(y, 5, 1)).rule
    assert mw.fit(x, y, prevalence=0.1).rule == mw.fit(x, y).rule
    rare = mw.fit(x, y, prevalence=0.1, objective="error")
    assert rare.rule == mw.fit(x, y, sample_weight=np.where(y, 0.1 / y.sum(), 0.9 / (1 - y).sum())).rule
    assert costly.rule.cuts[0] < mw.fit(x, y).rule.cuts[0] < rare.rule.cuts[0]
    c = rare.certificate
    odds = theory.ratio_bound(c.tp, c.fp, c.fn, c.tn, c.level) * 0.1 / 0.9
    assert c.ppv.bound == pytest.approx(odds / (1 + odds))
    assert c.error.observed == pytest.approx(
        0.1 * (1 - c.sensitivity.observed) + 0.9 * (1 - c.specificity.observed)
    )


def test_holdout_depends_on_the_seed_and_not_on_the_column():
    x, y = normals(500)
    result = mw.fit(x, y, holdout=0.3, seed=1)
    assert (result.certificate.rows, result.certificate.error.basis) == (150, "held-out")
    assert result == mw.fit(x, y, holdout=0.3, seed=1) != mw.fit(x, y, holdout=0.3, seed=2)
    assert result == mw.fit(x, y, counts=np.ones(500), holdout=0.3, seed=1)
    own, mirrored = result.certificate, mw.fit(-x, y, holdout=0.3, seed=1).certificate
    assert (own.tp, own.fp, own.fn, own.tn) == (mirrored.tp, mirrored.fp, mirrored.fn, mirrored.tn)


def test_a_grey_zone_is_two_targets_at_half_of_delta():
    x, y = normals(1000)
    zone = mw.grey_zone(x, y, min_sensitivity=0.95, min_specificity=0.95)
    assert zone.low == mw.fit(x, y, min_sensitivity=0.95, confidence=0.975).rule.cuts[0]
    assert zone.high == mw.fit(x, y, min_specificity=0.95, confidence=0.975).rule.cuts[0]
    assert zone.undecided == np.mean((zone.low < x) & (x <= zone.high))
    assert zone.predict([zone.low, zone.high, 9, np.nan], missing="?").tolist() == [0, "retest", 1, "?"]
    mirror = mw.grey_zone(-x, y, min_sensitivity=0.95, min_specificity=0.95)
    assert (mirror.low, mirror.high, mirror.direction) == (-zone.high, -zone.low, "lower")
    assert pickle.loads(pickle.dumps(zone)) == zone


def test_a_grey_zone_says_when_one_cut_will_do_or_rows_are_too_few():
    zone = mw.grey_zone(*normals(1000), min_sensitivity=0.7, min_specificity=0.7)
    assert (zone.low, zone.undecided) == (zone.high, 0)
    assert "One cut meets both targets" in str(zone)
    with pytest.raises(mw.InputError, match="42 negative rows.*42 positive rows"):
        mw.grey_zone(*normals(40), min_sensitivity=0.9, min_specificity=0.9)


def test_screening_ranks_columns_and_pays_for_the_search():
    x, y = normals(400)
    frame = pd.DataFrame(
        {"weak": x + normals(400, 1)[0] * 2, "name": "a", "strong": x, "empty": np.nan, "y": y}
    )
    found = mw.screen(frame, label="y")
    assert [fit.rule.feature for fit in found] == ["strong", "weak"]
    assert "no rows" in dict(found.skipped)["empty"]
    assert found["strong"].certificate.error.bound == pytest.approx(
        mw.fit(x, y, confidence=1 - 0.05 / 3).certificate.error.bound
    )
    weighted = mw.screen(frame.assign(w=0.5), label="y", sample_weight="w", objective="youden")
    assert weighted.best.rule == found.best.rule
    with pytest.raises(mw.InputError, match="no option 'max_cut'. Did you mean 'max_cuts'"):
        mw.screen(frame, label="y", max_cut=1)


def test_stability_matches_a_plain_bootstrap():
    x, y = normals(200)
    rng, steps = np.random.default_rng(1), []
    plain, errors = [], []
    for drawn in rng.integers(0, 200, (400, 200)):
        rule = mw.fit(x[drawn], y[drawn], direction="higher").rule
        plain.append(rule.cuts[0])
        errors.append(np.delete(rule.predict(x) != y, drawn).mean())
    found = mw.stability(x, y, repeats=400, max_cuts=1, progress=lambda *step: steps.append(step))
    assert found.intervals[0] == pytest.approx(np.quantile(plain, [0.025, 0.975]), abs=0.08)
    assert found.out_of_bag["error"].mean == pytest.approx(np.mean(errors), abs=0.01)
    assert steps[-1] == (400, 400)
    assert found == mw.stability(x[::-1], y[::-1], repeats=400, max_cuts=1)


def test_stability_on_very_many_rows_has_the_spread_of_the_bootstrap():
    found = mw.stability([0, 0, 1, 1], [0, 1, 0, 1], counts=[4e5, 1e5, 1e5, 4e5], repeats=400)
    mean, low, high = found.out_of_bag["error"]
    assert mean == pytest.approx(0.2, abs=1e-4)
    assert high - low == pytest.approx(2 * 1.96 * np.sqrt(0.16 * (np.e - 1) / 1e6), rel=0.15)


def test_stability_keeps_the_direction_and_copes_with_one_class():
    x, y = normals(30, apart=0.3)
    found = mw.stability(x, y, repeats=100, method="min-error")
    assert len(found.cuts) == round(100 * found.cut_counts[1])
    rare = mw.stability([1, 2, 3, 9], [0, 0, 0, 1], repeats=100)
    assert 0.2 < rare.cut_counts[0] < 0.5
    assert "0 cuts in" in str(rare)
    assert (
        "out of reach"
        in mw.stability(
            [1, 2], [0, 1], counts=[30, 30], min_sensitivity=0.9, direction="higher", repeats=50
        ).notices[0]
    )


@pytest.mark.parametrize("sign", [1, -1])
def test_the_auc_and_delongs_interval_match_all_pairs(sign):
    x, y = normals(90, apart=1)
    area, variance = naive.delong(np.round(x, 1).tolist(), y.tolist())
    auc, reach = mw.fit(sign * np.round(x, 1), y).auc, norm.isf(0.025) * variance**0.5
    assert (auc.value, *auc.interval) == pytest.approx((area, area - reach, area + reach))


@pytest.mark.parametrize("sign", [1, -1])
def test_candidates_has_the_counts_of_every_cut(sign):
    x, y = normals(60)
    x = sign * np.round(x * 4) / 4
    result = mw.fit(x, y, margin=0.25)
    table = result.candidates()
    assert len(table) == len(set(x)) - 1
    assert table.filter("chosen")["cut"].to_list() == result.rule.cuts.tolist()
    for row in table.iter_rows(named=True):
        assert naive.counts(x, y, [row["cut"]], sign < 0, 0.25).items() <= row.items()
        assert row["ppv"] == pytest.approx(row["tp"] / (row["tp"] + row["fp"]))


def test_a_coarse_tally_says_so():
    result = mw.fit(*normals(100_000))
    assert result.auc.coarse
    assert "coarse" in str(result)
    assert "coarse" in result.candidates().columns


def test_a_column_recorded_for_one_class_is_not_ranked():
    frame = pd.DataFrame(
        {"lone": [1, 2, None, None] * 20, "signal": [1, 5, 4, 9] * 20, "y": [0, 0, 1, 1] * 20}
    )
    found = mw.screen(frame, label="y")
    assert (found.best.rule.feature, found.skipped) == (
        "signal",
        (("lone", "It has values for only one class."),),
    )


def test_a_ppv_target_on_separated_classes_cuts_between_them():
    x = np.arange(1000)
    for more in ({}, {"min_sensitivity": 0.95}):
        assert mw.fit(x, x >= 500, min_ppv=0.95, **more).rule.cuts.tolist() == [499.5]


def test_the_level_that_is_said_to_be_within_reach_is():
    x, y = normals(300, apart=1.2)
    with pytest.raises(mw.InputError, match="can guarantee ppv") as refusal:
        mw.fit(x, y, min_ppv=0.97)
    level = float(re.search(r"can guarantee ppv ([\d.]+)%", str(refusal.value))[1]) / 100
    assert mw.fit(x, y, min_ppv=level).certificate.ppv.bound == level > 0.7
