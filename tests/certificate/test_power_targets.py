"""Sensitivity and specificity targets and the grey zone, fitted to every sample from their worst populations.

The limit reported for a target depends only on the size of its class. So a population can put a little more of that
class than the limit allows on a *trap*: a value that the learner gives up whenever few enough rows fall there.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest

import exact
import maxwidth as mw
import naive
from no_claim import unless_no_cut_meets_the_target
from populations import Population

DELTA = 0.4
NAMES = ("specificity", "sensitivity")
ROWS, TARGETS = (9, 11), (0.52, 0.6)


class Case(NamedTuple):
    """For each class, the value of most of its rows and then its traps. A class with no target splits evenly."""

    negatives: tuple[int, ...]
    positives: tuple[int, ...]
    guarded: tuple[int, ...]
    direction: str | None
    margin: int = 0
    zone: bool = False

    @property
    def level(self):
        """With no direction, a fit keeps 4% of delta for the ranges. A zone is never a range."""
        share = 1 if self.direction else 0.5 if self.zone else 0.48
        return DELTA / len(self.guarded) * share


CASES = {
    "sensitivity": Case((0,), (20, 0), (1,), "higher"),
    "sensitivity, lower": Case((20,), (0, 20), (1,), "lower"),
    "specificity": Case((0, 20), (20,), (0,), "higher"),
    "sensitivity, margin": Case((0,), (20, 3), (1,), "higher", margin=2),
    "specificity, margin": Case((0, 17), (20,), (0,), "higher", margin=2),
    "sensitivity, any direction": Case((0, 20), (10, 0, 20), (1,), None),
    "specificity, any direction": Case((10, 0, 20), (0, 20), (0,), None),
    "both": Case((0, 10), (20, 10), (0, 1), "higher"),
    "both, any direction": Case((0, 10), (20, 10), (0, 1), None),
    "zone, two cuts": Case((0, 20), (20, 0), (0, 1), "higher", zone=True),
    "zone": Case((0, 10), (20, 10), (0, 1), "higher", zone=True),
    "zone, margin": Case((0, 9), (20, 11), (0, 1), "higher", margin=2, zone=True),
    "zone, any direction": Case((0, 10), (20, 10), (0, 1), None, zone=True),
}


def claims(case, negatives, positives):
    """For each class with a target, its rule and its limit on a sample with these counts. A refusal claims nothing."""
    x, y = case.negatives + case.positives, [0] * len(negatives) + [1] * len(positives)
    options = {f"min_{NAMES[side]}": TARGETS[side] for side in case.guarded}
    options |= {"direction": case.direction, "margin": case.margin, "confidence": 1 - DELTA}
    if case.zone:
        zone = mw.grey_zone(x, y, counts=negatives + positives, **options)
        found = (zone.rule_in, zone.rule_in_certificate), (zone.rule_out, zone.rule_out_certificate)
    else:
        fit = None
        with unless_no_cut_meets_the_target():
            fit = mw.fit(x, y, counts=negatives + positives, **options)
        if fit is None:
            return {}
        found = [(fit.rule, fit.certificate)] * 2
    return {side: (found[side][0], getattr(found[side][1], NAMES[side]).bound) for side in case.guarded}


def miss_probability(case, found, limits):
    """The exact probability of a wrong claim, where each trap holds a little more than these limits allow."""
    shares, masses = {}, np.zeros((2, 21))
    for side, values in enumerate((case.negatives, case.positives)):
        if side in limits:
            trap, traps = 1 - limits[side] + 1e-9, len(values) - 1
            shares[side] = [1 - traps * trap] + [trap] * traps
        masses[side, list(values)] = shares.get(side, 1)
    assert (masses >= 0).all()
    population = Population(*masses)
    return sum(
        np.prod([exact.table_probability(sample[side], shares[side]) for side in case.guarded])
        for sample, one in found.items()
        if any(
            population.truth(rule, case.margin)[NAMES[side]] < limit for side, (rule, limit) in one.items()
        )
    )


@cache
def outcome(case):
    """The limits reported for each class with a target, and the worst miss probability over traps for them."""
    tables = [
        exact.tables(ROWS[side], len(values)) if side in case.guarded else [(ROWS[side],) * len(values)]
        for side, values in enumerate((case.negatives, case.positives))
    ]
    found = {sample: claims(case, *sample) for sample in product(*tables)}
    reported = {side: {one[side][1] for one in found.values() if one} for side in case.guarded}
    choices = (dict(zip(reported, limits, strict=True)) for limits in product(*reported.values()))
    return reported, max(miss_probability(case, found, limits) for limits in choices)


@pytest.mark.parametrize("name", CASES)
def test_targets_are_missed_in_at_most_delta_of_samples(name):
    limits, miss = outcome(CASES[name])
    assert miss <= DELTA
    assert all(min(reported) >= TARGETS[side] for side, reported in limits.items())


@pytest.mark.parametrize("name", CASES)
def test_accounting_each_trap_is_sprung_as_often_as_its_level_allows(name):
    case = CASES[name]
    limits, miss = outcome(case)
    assert all(len(reported) == 1 for reported in limits.values())
    if len(case.guarded) == 2:  # one trap in each class, and the classes are independent
        expected = 1 - (1 - case.level) ** 2
        if case.negatives[1] == case.positives[0]:  # with a whole class on its trap, a cut gains nothing
            expected -= case.level * sum((1 - limit) ** ROWS[side] for side, (limit,) in limits.items())
    elif case.direction:
        expected = DELTA
    else:  # a trap at each end, less the samples that spring both
        ((side, (limit,)),) = limits.items()
        tables, trap = np.array(exact.tables(ROWS[side], 3)), 1 - limit
        allowed = sum(
            naive.upper_limit(e, ROWS[side], case.level) <= 1 - TARGETS[side] for e in range(ROWS[side])
        )
        both = tables[(tables[:, 1:] < allowed).all(axis=1)]
        expected = 2 * case.level - exact.table_probability(both, [1 - 2 * trap, trap, trap]).sum()
        assert expected > 0.9 * DELTA
    assert miss == pytest.approx(expected)


@pytest.mark.parametrize("name", CASES)
def test_twin_of_the_limit_for_a_target(name):
    case = CASES[name]
    limits, _ = outcome(case)
    for side in case.guarded:
        assert list(limits[side]) == pytest.approx(
            [naive.target_bound(ROWS[side], TARGETS[side], case.level)]
        )
