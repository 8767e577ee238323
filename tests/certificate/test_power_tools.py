"""The exact tools, against closed forms and brute force."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.stats import binom, kstwo

import exact
import naive


def test_tables_are_all_the_outcomes():
    tables = exact.tables(6, 3)
    assert len(set(tables)) == 28
    assert exact.table_probability(tables, [0.2, 0.7, 0.1]).sum() == pytest.approx(1)
    assert exact.table_probability((2, 4, 0), [0.3, 0.7, 0]) == pytest.approx(binom.pmf(2, 6, 0.3))


def test_the_worst_miss_is_the_worst_on_a_fine_grid():
    limits, p = np.array([0.3, 0.35, 0.35, 0.9, 1]), np.linspace(0, 1, 100_001)[:, None]
    misses = (binom.pmf(range(5), 4, p) * (p > limits)).sum(axis=1)
    assert exact.worst_miss(limits) == pytest.approx(misses.max(), abs=1e-4)


@pytest.mark.parametrize("rows", [1, 2, 9, 120])
def test_crossings_match_daniels_and_kolmogorov(rows):
    ranks, distance = np.arange(rows), 0.8 / rows**0.5
    assert exact.crossing_probability(np.ones(rows), 0.3 * (ranks + 1) / rows) == pytest.approx(0.3)
    assert exact.crossing_probability(1 - 0.3 * (rows - ranks) / rows) == pytest.approx(0.3)
    assert exact.ray_miss(ranks / rows + distance) == pytest.approx(kstwo.sf(distance, rows))


def test_a_walk_crosses_as_often_as_its_paths_do():
    def crosses(successes, failures):
        return successes >= 2 * failures + 2

    crossed = sum(
        0.4 ** sum(path) * 0.6 ** (9 - sum(path))
        for path in product((0, 1), repeat=9)
        if any(crosses(sum(path[:step]), step - sum(path[:step])) for step in range(1, 10))
    )
    assert exact.walk_crossing(9, 0.4, crosses) == pytest.approx(crossed)


def test_paths_cross_as_the_ballot_theorem_says():
    assert exact.path_crossing(9, 4, lambda t, f: 0 < f >= t) == pytest.approx(1 - (9 - 4) / (9 + 4))


@pytest.mark.parametrize("cuts", [0, 1, 2])
def test_the_fewest_errors_on_noise_are_those_of_the_best_rule(cuts):
    x = range(6)
    found = Counter(
        min(naive.loss(x, y, [1] * 6, *rule) for rule in naive.rules(x, cuts))
        for y in product((0, 1), repeat=6)
    )
    assert exact.fewest_errors_on_noise(6, cuts).tolist() == [found[errors] / 64 for errors in range(7)]


def test_events_are_counted_as_they_are_listed():
    for case in product(range(1, 6), range(6), (False, True)):
        assert naive.event_count(*case) == len(naive.listed_events(*case))
