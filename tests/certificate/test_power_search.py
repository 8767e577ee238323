"""The search bound and the predictive bound.

With a cut, these union bounds are so cautious that the populations here break them far less often than they may.
Enumeration shows a dropped union, but not a doubled delta. So the accounting tests work back from the limits to the
level that each event of the proof was given, and add those levels up.
"""

import math
from functools import cache
from itertools import product

import numpy as np
import pytest
from scipy.special import bdtr

import exact
import naive
from maxwidth import theory

DELTA = 0.9
# So many rows that each of the two grids gives the better limit at some count.
ROWS, MOST_CUTS = 100_003, 12
GRIDS = (math.ceil(16 * math.sqrt(ROWS)), ROWS)
MARGINS = pytest.mark.parametrize("shifted", [False, True], ids=["plain", "margin"])


def search_limits(rows, cuts, shifted=False):
    return np.array([theory.search_bound(errors, rows, cuts, DELTA, shifted) for errors in range(rows + 1)])


@pytest.mark.parametrize("rows", [1, 9, 150])
def test_a_rule_with_no_cuts_breaks_the_search_bound_in_exactly_its_share_of_delta(rows):
    assert exact.worst_miss(search_limits(rows, 0)) == pytest.approx(DELTA * naive.cuts_share(0) / 2)


@pytest.mark.parametrize("rows", [1, 9, 150])
def test_a_rule_with_no_cuts_breaks_the_predictive_bound_in_exactly_its_share_of_delta(rows):
    limits = [1 - theory.predictive_bound(rows - wrong, wrong, rows, 0, DELTA) for wrong in range(rows + 1)]
    assert exact.worst_miss(limits) == pytest.approx(0.9 * DELTA * naive.cuts_share(0) / 2)


@MARGINS
@pytest.mark.parametrize("rows", [10, 200])
def test_some_cut_on_one_class_breaks_the_search_bound_in_at_most_its_share(rows, shifted):
    assert 0 < exact.ray_miss(search_limits(rows, 1, shifted)[:-1]) <= DELTA * naive.cuts_share(1)


@MARGINS
@pytest.mark.parametrize("cuts", [1, 2, 3])
def test_some_rule_on_noise_breaks_the_search_bound_in_at_most_its_share(cuts, shifted):
    """Every rule has an error of a half. A margin is at its worst here when it is too small to cost a row."""
    wrong = search_limits(18, cuts, shifted) < 0.5
    assert exact.fewest_errors_on_noise(18, cuts)[wrong].sum() <= DELTA * naive.cuts_share(cuts)


def test_some_cut_on_noise_breaks_the_predictive_bound_in_at_most_its_share():
    """Every cut has a ppv of a half. The rows are flagged one by one from one end, which has half of the share."""
    miss = exact.walk_crossing(
        120,
        0.5,
        lambda right, wrong: right > wrong and theory.predictive_bound(right, wrong, 120, 1, DELTA) > 0.5,
    )
    assert 0 < miss <= DELTA * naive.cuts_share(1) / 2


def spent(cases, cuts, shifted):
    """The sum of the levels over all the events on both grids, which it takes to justify these limits.

    A case is (errors, rows, limit, least share flagged). On one grid, a limit needs the level at which U plus the
    split cells reach it. The grid's own level is the least of those, and every limit must follow from one grid.
    """
    errors, rows, limit, flagged = map(np.array, zip(*cases, strict=True))
    grids = GRIDS if cuts else (1,)
    needed = np.array([bdtr(errors, rows, np.maximum(limit - cuts / cells / flagged, 0)) for cells in grids])
    levels = needed.min(axis=1)
    assert (needed <= levels[:, None] * (1 + 1e-7)).any(axis=0).all()
    return sum(
        level * naive.event_count(cells, cuts, shifted) for level, cells in zip(levels, grids, strict=True)
    )


@cache
def spent_by_search(cuts, delta, shifted):
    counts = (0, 1, 2, 30, 900, 20_000, 50_000, 90_000)
    return spent(
        [(e, ROWS, theory.search_bound(e, ROWS, cuts, delta, shifted), 1) for e in counts], cuts, shifted
    )


def spent_by_predictive(cuts, delta, shifted):
    cases = []
    for calls, share in product((60_000, 85_000, ROWS), (0, 0.0001, 0.1, 0.5)):
        wrong, flagged = (
            int(share * calls),
            1 - theory.search_bound(ROWS - calls, ROWS, cuts, delta / 10, shifted),
        )
        limit = 1 - theory.predictive_bound(calls - wrong, wrong, ROWS, cuts, delta, shifted)
        cases.append((wrong, calls, limit, flagged))
    return spent(cases, cuts, shifted) + spent_by_search(cuts, delta / 10, shifted)


@MARGINS
@pytest.mark.parametrize("delta", [DELTA, 0.05])
@pytest.mark.parametrize("spent_by", [spent_by_search, spent_by_predictive], ids=["search", "predictive"])
def test_accounting_the_levels_of_all_the_events_add_up_to_delta(spent_by, delta, shifted):
    levels = [spent_by(cuts, delta, shifted) for cuts in range(MOST_CUTS + 1)]
    left_for_more_cuts = 0.9 * delta / (MOST_CUTS + 1)
    assert sum(levels) + left_for_more_cuts == pytest.approx(delta, rel=1e-7)
    assert levels == pytest.approx(
        [delta * naive.cuts_share(cuts) for cuts in range(MOST_CUTS + 1)], rel=1e-7
    )


@MARGINS
@pytest.mark.parametrize("rows", [1, 16, 45, 700])
def test_twin_of_the_search_bound(rows, shifted):
    for errors, cuts, delta in product(
        {0, 1, min(rows // 3, 30), min(rows, 45)}, (0, 1, 2, 5), (DELTA, 0.01)
    ):
        case = errors, rows, cuts, delta, shifted
        assert theory.search_bound(*case) == pytest.approx(naive.search_bound(*case), rel=1e-9)


@MARGINS
@pytest.mark.parametrize(
    "counts", [(0, 0, 9), (0, 4, 9), (9, 0, 9), (20, 3, 45), (70, 11, 100), (390, 0, 400)]
)
def test_twin_of_the_predictive_bound(counts, shifted):
    for cuts, delta in product((0, 1, 2, 3), (DELTA, 0.01)):
        case = *counts, cuts, delta, shifted
        assert theory.predictive_bound(*case) == pytest.approx(naive.predictive_bound(*case), rel=1e-9)
