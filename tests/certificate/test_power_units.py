"""The bound for units with a bounded loss, and what rests on it: sampling weights, costs and abstaining."""

import contextlib
import itertools
import math

import numpy as np
import pytest
from scipy.stats import binom, norm

import maxwidth as mw
import naive
from maxwidth._bounds.betting import Masses

DELTA = 0.2
SURE = {"confidence": 1 - DELTA}


def bound(wrong, right, alpha=DELTA):
    return Masses(np.array(wrong), np.array(right), np.ones(len(wrong)), len(wrong)).limit(math.log(alpha))


def at_most_delta(misses):
    """Allow for the simulation's own error."""
    return np.sum(misses) <= binom.ppf(0.995, len(misses), DELTA)


@pytest.mark.parametrize("seed", range(6))
def test_exactly_the_bound_is_wrong_in_at_most_delta_for_units_that_are_not_alike(seed):
    """Each unit is one of two pairs of masses, with its own chances."""
    rng = np.random.default_rng(seed)
    pairs = rng.dirichlet([0.15, 0.4, 0.2], (7, 2))[..., :2]
    outcomes = np.array(list(itertools.product((0, 1), repeat=7)))
    limits = np.array([bound(*pairs[range(7), one].T) for one in outcomes])
    for chances in rng.beta(0.5, 0.5, (300, 7)):
        wrong, right = (1 - chances) @ pairs[:, 0] + chances @ pairs[:, 1]
        likelihood = np.where(outcomes, chances, 1 - chances).prod(axis=1)
        assert likelihood[limits < wrong / (wrong + right)].sum() <= DELTA


def test_the_bound_is_nearly_tight_for_a_rare_whole_loss():
    """No unit shows a loss with the chance (1 - r) ** n, so a true rate just above the bound is missed that often."""
    assert 0.5 * DELTA < (1 - bound([0.0], [1.0])) <= DELTA


@pytest.mark.parametrize("seed", range(5))
def test_twin_of_the_bound(seed):
    rng = np.random.default_rng(seed)
    wrong, right, _ = rng.dirichlet([0.3, 2, 1], rng.choice([1, 10, 300])).T
    alpha = rng.choice([0.3, 0.05, 1e-6])
    assert bound(wrong, right, alpha) == pytest.approx(naive.betting_bound(wrong, right, alpha))


def test_losses_on_a_grid_can_only_add_to_the_bound():
    losses = np.random.default_rng(0).uniform(0, 0.003, 5000)
    on_the_grid = Masses.of_losses(losses).limit(math.log(DELTA))
    assert bound(losses, 1 - losses) <= on_the_grid <= 1.01 * bound(losses, 1 - losses)


def sample(rng, rows=3000):
    """Positives at low values are seldom labelled, so the labelled rows overstate the sensitivity."""
    y = rng.random(rows) < 0.3
    x = rng.normal(2.0 * y)
    weight = np.select([x > 1.5, x > 0.5], [1.25, 3.0], 10.0)
    labelled = rng.random(rows) < 1 / weight
    return {"x": x[labelled], "y": y[labelled], "sampling_weight": weight[labelled], "max_weight": 10}


def test_a_target_on_a_weighted_sample_holds_and_would_not_without_the_weights():
    rng, missed, missed_without = np.random.default_rng(0), [], []
    for _ in range(25):
        rows, target = sample(rng), {"min_sensitivity": 0.85, "direction": "higher", **SURE}
        missed.append(norm.sf(mw.fit(**rows, **target).rule.cuts[0] - 2) < 0.85)
        missed_without.append(norm.sf(mw.fit(rows["x"], rows["y"], **target).rule.cuts[0] - 2) < 0.85)
    assert at_most_delta(missed)
    assert all(missed_without)


def test_the_bounds_on_a_weighted_sample_hold_for_the_cut_that_it_chose():
    rng, missed = np.random.default_rng(1), []
    for _ in range(15):
        result = mw.fit(**sample(rng), max_cuts=1, **SURE)
        hits, passes = norm.sf(result.rule.cuts[0] - 2), norm.cdf(result.rule.cuts[0])
        truth = {
            "sensitivity": hits,
            "specificity": passes,
            "ppv": 0.3 * hits / (0.3 * hits + 0.7 * (1 - passes)),
        }
        missed.append(any(getattr(result.certificate, name).bound > value for name, value in truth.items()))
    assert at_most_delta(missed)


def test_twin_of_the_bounds_on_a_weighted_sample():
    rows = sample(np.random.default_rng(2)) | {"max_weight": 25}
    found = mw.certify(mw.Rule([1.0], False), **rows, held_out=True, **SURE)
    mass, y, flagged = rows["sampling_weight"] / 25, rows["y"], rows["x"] > 1
    for name, (wrong, right) in {
        "sensitivity": (y & ~flagged, y & flagged),
        "ppv": (~y & flagged, y & flagged),
    }.items():
        figure = getattr(found, name)
        assert figure.observed == pytest.approx(mass[right].sum() / mass[right | wrong].sum())
        assert 1 - figure.bound == pytest.approx(naive.betting_bound(mass * wrong, mass * right, DELTA, 25))


def test_accounting_two_targets_on_a_weighted_sample_take_half_of_delta_each():
    rows = sample(np.random.default_rng(3), 6000)
    mass, x, y = rows["sampling_weight"] / 10, rows["x"], rows["y"]

    def guaranteed(cut):
        return 1 - naive.betting_bound(mass * (y & (x <= cut)), mass * (y & (x > cut)), DELTA / 2, 10)

    # The second target is easy, and only takes its half.
    [cut] = mw.fit(**rows, min_sensitivity=0.9, min_specificity=0.1, direction="higher", **SURE).rule.cuts
    assert guaranteed(cut) >= 0.9
    alone = {"min_sensitivity": 0.9, "direction": "higher", "confidence": 1 - DELTA / 2}
    [cut] = mw.fit(**rows, **alone).rule.cuts
    assert guaranteed(cut) >= 0.9 > guaranteed(x[(x > cut) & y].min())


def test_twin_of_the_share_that_a_weighted_watch_sees():
    rows = sample(np.random.default_rng(4))
    x, y, weight = rows["x"], rows["y"], rows["sampling_weight"]
    asked = {"label": "y", "sampling_weight": "w", "max_weight": 10, "min_sensitivity": 0.5}
    [check] = mw.watch(mw.Rule.where(above=1, feature="x"), {"x": x, "y": y, "w": weight}, **asked).checks
    assert check.observed == pytest.approx(weight[y & (x > 1)].sum() / weight[y].sum())


def test_the_watch_of_a_weighted_sample_sees_a_fall_that_the_labelled_rows_hide():
    rng = np.random.default_rng(4)
    result = mw.fit(**sample(rng, 20_000), min_sensitivity=0.9, direction="higher")

    def alarms(drift):
        y = rng.random(30_000) < 0.3
        x = rng.normal((2.0 - drift) * y)
        weight = np.where(x > result.rule.cuts[0], 1.0, 10.0)
        table = {"x": x, "y": np.where(rng.random(len(y)) < 1 / weight, y, np.nan), "w": weight}
        return mw.watch(result, table, feature="x", label="y", pos_label=1, sampling_weight="w").alarms

    assert not alarms(0)
    [alarm] = [one for one in alarms(0.6) if one.check == "sensitivity"]
    assert alarm.observed == pytest.approx(norm.sf(result.rule.cuts[0] - 1.4), abs=0.04)


def frauds(rng, rows):
    """A check costs 1. A fraud that is cleared costs 20, and has the chance x ** 3 / 2."""
    x = rng.random(rows)
    return x, 1, 20.0 * (rng.random(rows) < x**3 / 2)


def true_cost(rule):
    cut = rule.cuts[0] if len(rule.cuts) else float(not rule.starts_positive)
    return 1 - cut + 2.5 * cut**4


@pytest.mark.parametrize("max_cost", [None, 1.6])
def test_the_bound_on_a_cost_holds(max_cost):
    rng, missed = np.random.default_rng(5), []
    for _ in range(30):
        found = mw.least_cost(*frauds(rng, 1500), cap=20, max_cost=max_cost, direction="higher", **SURE)
        missed.append(true_cost(found.rule) > found.cost.bound)
    assert at_most_delta(missed)


def test_a_cost_is_bounded_on_rows_that_did_not_choose_the_cut():
    found = mw.least_cost(*frauds(np.random.default_rng(6), 1000), cap=20)
    assert (found.rows, found.learned_on) == (500, 500)


def test_twin_of_the_bound_on_a_cost():
    x, _, lost = frauds(np.random.default_rng(7), 400)
    found = mw.certify(
        mw.Rule([0.5], False), x, if_flagged=1.25, if_cleared=lost, cap=20, held_out=True, **SURE
    )
    losses = np.where(x > 0.5, 1.25, lost) / 20
    assert found.cost.observed == pytest.approx(20 * losses.mean())
    assert found.cost.bound == pytest.approx(20 * naive.betting_bound(losses, 1 - losses, DELTA))


def test_max_cost_stops_at_the_first_cut_that_fails():
    """To clear the middle is too dear. To clear the top as well would be cheap again."""
    x = np.tile([0, 1, 2, 3], 1000)
    if_flagged, if_cleared = np.array([[9, 0, 6, 0], [0, 8, 0, 9]])[:, x]
    found = mw.least_cost(x, if_flagged, if_cleared, cap=9, max_cost=2.6, direction="higher")
    assert found.rule.cuts.tolist() == [0.5]


def test_accounting_max_cost_is_tested_at_delta():
    x = np.tile([0, 1], 200)
    asked = {"x": x, "if_flagged": 1, "if_cleared": 8.0 * x, "cap": 8, **SURE}
    least = mw.least_cost(**asked).cost.bound
    assert mw.least_cost(**asked, max_cost=1.0001 * least).rule.cuts.tolist() == [0.5]
    with pytest.raises(mw.InputError, match="cannot guarantee a mean cost"):
        assert not mw.least_cost(**asked, max_cost=0.9999 * least), "a target below the bound was met"


def test_no_class_that_misses_the_target_is_accepted_in_more_than_delta():
    """In each of ten classes, every cut has an error just above the target."""
    rng, accepted = np.random.default_rng(8), np.zeros(40, bool)
    for run in range(len(accepted)):
        with contextlib.suppress(mw.InputError):
            mw.abstain(
                rng.random(400), rng.random(400) > 0.301, by=np.arange(400) % 10, max_error=0.3, **SURE
            )
            accepted[run] = True
    assert at_most_delta(accepted)


def test_a_single_score_that_misses_the_target_is_accepted_in_at_most_delta():
    """With so few rows the walk has one start, and then it accepts them all only if their binomial test passes."""
    accepted = []
    for wrong in range(21):
        with contextlib.suppress(mw.InputError):
            mw.abstain(np.ones(20), np.arange(20) >= wrong, max_error=0.4, **SURE)
            accepted.append(wrong)
    assert 0 < binom.pmf(accepted, 20, 0.4).sum() <= DELTA


def test_accounting_a_class_that_is_always_accepted_counts_as_two_cuts():
    """Laid end to end, the three classes are a range."""
    kind = np.arange(600) // 200
    right = kind == 1
    found = mw.abstain(np.ones(600), right, by=kind, max_error=0.1, **SURE)
    as_a_range = mw.certify(mw.Rule([0.5, 1.5], False), kind, right, **SURE)
    assert found.accepted.interval[0] <= as_a_range.flagged.interval[0]


def test_both_predictive_targets_of_a_grey_zone_hold_together():
    rng, missed = np.random.default_rng(9), []
    for _ in range(30):
        x = rng.random(400)
        zone = mw.grey_zone(x, rng.random(400) < x, min_ppv=0.8, min_npv=0.8, direction="higher", **SURE)
        missed.append(any(zone.rule_out.cuts > 0.4) or any(zone.rule_in.cuts < 0.6))
    assert at_most_delta(missed)
