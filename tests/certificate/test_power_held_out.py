"""The binomial limit and held-out figures, on every sample of a small size. Their worst case is exactly delta."""

from collections import defaultdict
from functools import cache
from itertools import product

import numpy as np
import pytest

import exact
import maxwidth as mw
import naive
from maxwidth import theory
from maxwidth._bounds.binomial import exact_interval, upper_limit

DELTA = 0.3
POSITIVES, NEGATIVES = 12, 9
# The cells of (tp, fp, fn, tn) that each figure counts as right, and as wrong.
CELLS = {
    "error": ([0, 3], [1, 2]),
    "sensitivity": ([0], [2]),
    "specificity": ([3], [1]),
    "ppv": ([0], [1]),
    "npv": ([3], [2]),
}


@cache
def certificate(table, margin=0, prevalence=None):
    """With a margin, the wrong calls are rows on the right side of the cut but too near it."""
    x = [9, -1, 1, -9] if margin else [9, 9, -9, -9]
    options = {"margin": margin, "prevalence": prevalence, "confidence": 1 - DELTA, "real": [-9]}
    return mw.certify(mw.Rule([0.0], False), x, [1, 0, 1, 0], counts=table, held_out=True, **options)


def case_control(fn, fp, prevalence):
    return certificate((POSITIVES - fn, fp, fn, NEGATIVES - fp), prevalence=prevalence)


@cache
def limits_by_errors(name, margin):
    """For each number of rows under the figure, its (bound, interval) on the share of wrong calls, by their count."""
    found = defaultdict(dict)
    for table in exact.tables(8, 4):
        right, wrong = (sum(table[cell] for cell in cells) for cells in CELLS[name])
        if right + wrong:
            figure = getattr(certificate(table, margin), name)
            low, high = figure.interval
            limits = (figure.bound, low, high) if name == "error" else (1 - figure.bound, 1 - high, 1 - low)
            assert found[right + wrong].setdefault(wrong, limits) == limits
    return [np.array([limits[wrong] for wrong in range(rows + 1)]).T for rows, limits in found.items()]


@pytest.mark.parametrize("rows", [1, 2, 7, 60, 400])
@pytest.mark.parametrize("delta", [0.4, 0.05, 1e-6])
def test_the_binomial_limit_is_wrong_in_at_most_delta_of_samples_and_no_fewer(rows, delta):
    limits = [theory.held_out_bound(errors, rows, delta) for errors in range(rows + 1)]
    assert exact.worst_miss(limits) == pytest.approx(delta, rel=1e-7)


@pytest.mark.parametrize("rows", [1, 7, 60])
def test_each_end_of_the_interval_is_wrong_in_half_of_delta(rows):
    low, high = np.array([exact_interval(errors, rows, DELTA) for errors in range(rows + 1)]).T
    assert [exact.worst_miss(high), exact.worst_miss(1 - low[::-1])] == pytest.approx([DELTA / 2] * 2)


@pytest.mark.parametrize("margin", [0, 2])
@pytest.mark.parametrize("name", CELLS)
def test_each_held_out_figure_is_wrong_in_delta_of_samples(name, margin):
    """Given how many rows are under a figure its wrong calls are binomial, so this covers every population."""
    found = limits_by_errors(name, margin)
    assert len(found) == (1 if name == "error" else 8)
    for bound, low, high in found:
        misses = [exact.worst_miss(limits) for limits in (bound, high, 1 - low[::-1])]
        assert misses == pytest.approx([DELTA, DELTA / 2, DELTA / 2])


def test_rows_held_out_of_a_fit_to_noise_give_a_limit_that_is_wrong_in_delta_of_samples(same_draw):
    """Every rule has an error of a half, and 3 / 16 is the chance of at most one error in five.

    In an eighth of the samples the other four rows have one class. Then all nine choose, and the search's limit says
    nothing.
    """
    delta = 3 / 16 * exact.ROUNDING
    options = {"method": "min-error", "max_cuts": 3, "holdout": 5 / 9, "confidence": 1 - delta}
    fits = (mw.fit(range(9), y, **options) for y in product((False, True), repeat=9))
    assert sum(fit.certificate.error.bound < 0.5 for fit in fits) / 2**9 == 7 / 8 * 3 / 16


def misses_at(prevalence, name):
    """The most probability that the bound is wrong, and that the interval is, over many pairs of true rates."""
    pairs = list(product(range(POSITIVES + 1), range(NEGATIVES + 1)))
    figures = [getattr(case_control(*pair, prevalence), name) for pair in pairs]
    stated = np.array([figure.bound is not None for figure in figures])
    bound, low, high = np.array([(one.bound, *one.interval) for one in figures if one.bound is not None]).T

    # Besides an even grid, the rates that lie just beyond a limit on one class.
    rates = [
        [
            *np.linspace(0.01, 0.99, 25),
            *(1 - upper_limit(e, rows, np.log(DELTA / 2)) - 1e-7 for e in range(rows)),
        ]
        for rows in (POSITIVES, NEGATIVES)
    ]
    hits, passes = np.array(list(product(*rates))).T[:, :, None]
    fn, fp = np.array(pairs)[stated].T
    chance = np.prod(
        [
            exact.table_probability(np.stack([lost, rows - lost], -1), np.stack([1 - rate, rate], -1))
            for lost, rows, rate in ((fn, POSITIVES, hits), (fp, NEGATIVES, passes))
        ],
        axis=0,
    )
    truth = naive.at_prevalence(hits, passes, prevalence)[name]
    wrong = truth > bound if name == "error" else truth < bound, (truth < low) | (truth > high)
    return [(chance * one).sum(axis=1).max() for one in wrong]


@pytest.mark.parametrize("name", ["error", "ppv", "npv"])
@pytest.mark.parametrize("prevalence", [0.03, 0.5, 0.8])
def test_figures_at_a_stated_prevalence_are_wrong_in_at_most_delta_of_samples(prevalence, name):
    assert all(0 < miss <= DELTA for miss in misses_at(prevalence, name))


@pytest.mark.parametrize("prevalence", [1e-9, 1 - 1e-9])
def test_accounting_each_class_spends_half_of_delta_at_a_stated_prevalence(prevalence):
    """At such a prevalence the error is that of one class."""
    assert misses_at(prevalence, "error")[0] == pytest.approx(DELTA / 2, rel=1e-5)


@pytest.mark.parametrize(("fn", "fp"), [(0, 0), (1, 4), (7, 2)])
def test_twin_of_the_figures_at_a_stated_prevalence(fn, fp):
    def at(delta, side):
        """The figures where both rates are at their lower limits (side 0) or their upper ones."""
        rates = (
            naive.upper_limit(rows - lost, rows, delta) if side else 1 - naive.upper_limit(lost, rows, delta)
            for lost, rows in ((fn, POSITIVES), (fp, NEGATIVES))
        )
        return naive.at_prevalence(*rates, 0.07)

    for name, bound in at(DELTA / 2, 0).items():
        figure = getattr(case_control(fn, fp, 0.07), name)
        assert figure.bound == pytest.approx(bound)
        assert figure.interval == pytest.approx(sorted(at(DELTA / 4, side)[name] for side in (0, 1)))


@pytest.mark.parametrize(("errors", "rows"), [(1, 1000), (300, 1000), (40, 10**6)])
def test_twin_of_the_limit_where_the_level_underflows(errors, rows):
    limit, seen = upper_limit(errors, rows, -250.0), errors / rows
    divergence = seen * np.log(seen / limit) + (1 - seen) * np.log((1 - seen) / (1 - limit))
    assert limit > seen
    assert rows * divergence == pytest.approx(250)
