"""The exact p-value and the bounds on survival: exact sums, simulations, and the level that each bound is given."""

import numpy as np
import pytest
from scipy.stats import binom

import maxwidth as mw
import naive_survival as naive
from maxwidth._bounds.survival import LifeTable, SurvivalBounds

ROLES = {"time": "time", "event": "event"}


def cohort(rng, rows, columns=1, effect=0.0):
    """Where x0 is at most 0, the survival at time t is exp(-t)."""
    markers = {f"x{place}": rng.normal(size=rows) for place in range(columns)}
    event_time = rng.exponential(size=rows) / np.exp(effect * (markers["x0"] > 0))
    last_seen = rng.uniform(0, 3, rows)
    return markers | {"time": np.minimum(event_time, last_seen), "event": event_time <= last_seen}


def is_plausible(misses, studies, chance):
    return binom.sf(misses - 1, studies, chance) > 0.001


@pytest.mark.parametrize("rows", [5, 12, 40])
def test_with_no_censoring_the_exact_chance_of_a_miss_is_at_most_the_level(rows):
    survivors = np.arange(rows + 1)
    bounds = [
        SurvivalBounds(LifeTable.of(np.where(np.arange(rows) < left, 2.0, 0.5), np.ones(rows, bool)))
        for left in survivors
    ]
    lower, upper = np.array([(one.lower(1, 0.1), one.upper(1, 0.1)) for one in bounds]).T
    # The chance is greatest just past a bound.
    too_high = max(binom.pmf(survivors, rows, share)[lower >= share].sum() for share in lower[lower > 0])
    too_low = max(binom.pmf(survivors, rows, share)[upper <= share].sum() for share in upper[upper < 1])
    assert 0.01 < too_high <= 0.1
    assert 0.01 < too_low <= 0.1


def test_under_censoring_the_bounds_hold_at_every_time_at_once():
    rng, times, misses = np.random.default_rng(0), [0.1, 0.3, 0.6, 1, 1.5, 2.2, 2.9, 4], []
    for _ in range(120):
        rows = cohort(rng, 40)
        bounds = SurvivalBounds(LifeTable.of(rows["time"], rows["event"]))
        low, high = bounds.median(0.3)
        misses.append(
            (
                any(bounds.lower(time, 0.3) > np.exp(-time) for time in times),
                any(bounds.upper(time, 0.3) < np.exp(-time) for time in times),
                low > np.log(2),
                (high or np.inf) < np.log(2),
            )
        )
    for count in np.sum(misses, axis=0):
        assert 0 < count <= 0.3 * 120


def test_the_bounds_hold_for_the_best_cut_of_many_columns_of_noise():
    rng, misses, usual_misses = np.random.default_rng(1), 0, 0
    for _ in range(40):
        found = mw.fit_survival(cohort(rng, 60, 20), **ROLES, horizon=0.5, confidence=0.6, repeats=9)
        high, low, truth = found.high_risk.survival, found.low_risk.survival, np.exp(-0.5)
        misses += high.bound < truth or low.bound > truth
        usual_misses += high.unadjusted is None or high.unadjusted[1] < truth
    assert misses <= 0.4 * 40 < usual_misses


def test_noise_passes_no_more_often_than_the_p_value_says_and_the_usual_test_far_more():
    rng, found = np.random.default_rng(2), []
    for _ in range(150):
        rows = cohort(rng, 50, 3)
        rows["x1"][:20], rows["x2"], rows["time"] = np.nan, rows["x2"].round(), rows["time"].round(1)
        found.append(mw.fit_survival(rows, **ROLES, repeats=19))
    p_values = np.array([one.p_value for one in found])
    assert p_values.min() == 1 / 20
    for level in (0.05, 0.25, 0.5):
        assert is_plausible((p_values <= level).sum(), 150, level)
        assert is_plausible((p_values > level).sum(), 150, 1 - level)
    assert np.mean([one.unadjusted_p_value < 0.05 for one in found]) > 0.3


@pytest.mark.parametrize(
    ("columns", "options", "bounds_for_each_row"),
    [(1, {}, 2), (3, {}, 6), (1, {"direction": "higher"}, 1)],
)
def test_a_searched_cut_pays_for_each_row_side_and_column_and_leaves_its_own_row_out(
    columns, options, bounds_for_each_row
):
    rows = cohort(np.random.default_rng(3), 80, columns, effect=2)
    found = mw.fit_survival(rows, **ROLES, horizon=0.3, repeats=99, **options)
    [cut], level = found.rule.cuts, 0.05 / (80 * bounds_for_each_row)
    assert cut in rows["x0"]
    for group, among, end in ((found.low_risk, rows["x0"] < cut, 0), (found.high_risk, rows["x0"] > cut, 1)):
        own = rows["time"][among].tolist(), rows["event"][among].tolist(), 0.3
        assert 0 < group.survival.bound < 1
        assert group.survival.bound == pytest.approx(naive.survival_bounds(*own, level)[end], abs=1e-6)
        assert group.survival.interval == pytest.approx(naive.survival_bounds(*own, level / 2), abs=1e-6)


def test_a_column_that_is_skipped_for_its_values_is_paid_for():
    rows = cohort(np.random.default_rng(3), 80, 2, effect=2)
    tried = mw.fit_survival(rows, **ROLES, repeats=19)
    skipped = mw.fit_survival(rows | {"x1": 12 * rows["time"]}, **ROLES, repeats=19)
    assert list(skipped.skipped) == ["x1"]
    assert skipped.high_risk.survival.bound == tried.high_risk.survival.bound


def test_a_fixed_cut_pays_nothing():
    rows = cohort(np.random.default_rng(4), 60, effect=1)
    found = mw.certify(mw.Rule.where(at_least=0, feature="x0"), rows, **ROLES, horizon=0.5, held_out=True)
    high = rows["x0"] >= 0
    _, upper = naive.survival_bounds(rows["time"][high].tolist(), rows["event"][high].tolist(), 0.5, 0.05)
    assert found.high_risk.survival.bound == pytest.approx(upper, abs=1e-6)
    assert found.hazard_ratio.interval == found.hazard_ratio.unadjusted


def test_a_hold_out_counts_only_the_rows_that_did_not_choose():
    found = mw.fit_survival(cohort(np.random.default_rng(5), 100, effect=2), **ROLES, holdout=0.4, repeats=19)
    assert (found.learned_on, found.high_risk.rows + found.low_risk.rows, found.held_out) == (60, 40, True)


def test_a_given_cut_on_the_rows_that_may_have_chosen_it_is_set_against_every_cut():
    rows = cohort(np.random.default_rng(6), 80, effect=1)
    found = mw.fit_survival(rows, **ROLES, min_share=1e-9)
    assert 8 <= found.high_risk.rows <= 72
    checked = mw.certify(found, rows)
    assert (checked.p_value, checked.high_risk, checked.low_risk) == (
        found.p_value,
        found.high_risk,
        found.low_risk,
    )
    between_values = mw.certify(mw.Rule.where(at_least=0, feature="x0"), rows, **ROLES)
    assert between_values.high_risk.survival.bound is None


def test_a_cut_from_many_columns_is_certified_only_on_new_rows():
    rows = cohort(np.random.default_rng(7), 40, 2)
    with pytest.raises(mw.InputError, match="chosen out of 2 columns.*held_out=True"):
        mw.certify(mw.fit_survival(rows, **ROLES, repeats=19), rows)
