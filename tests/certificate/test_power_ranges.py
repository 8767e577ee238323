"""The limits for two cuts on one class: for every arc at once, and for a target between the cuts or beyond them."""

from itertools import product

import numpy as np
import pytest

import exact
import maxwidth as mw
import naive
from maxwidth import theory
from maxwidth._bounds.class_targets import target_bound
from no_claim import unless_no_cut_meets_the_target

DELTA = 0.4
NAMES = ("specificity", "sensitivity")


def uniform_rows(rows):
    return np.sort(np.random.default_rng(rows).random((20_000, rows)), axis=1)


@pytest.mark.parametrize(("rows", "used"), [(3, 0.7), (8, 0.4), (30, 0.25)])
def test_some_arc_breaks_its_limit_in_at_most_delta_of_samples(rows, used):
    places = uniform_rows(rows)
    twice_round = np.hstack([places, places + 1])
    broken = [
        (twice_round[:, e + 1 : e + 1 + rows] - places).max(axis=1) > theory.range_bound(e, rows, DELTA)
        for e in range(rows - 1)
    ]
    assert used * DELTA < np.any(broken, axis=0).mean() <= DELTA


@pytest.mark.parametrize(("errors", "rows"), [(1, 6), (4, 40)])
def test_some_range_misses_a_target_in_at_most_delta_of_samples(errors, rows):
    places = uniform_rows(rows)
    lost = 1 - (places[:, rows - 1 - errors :] - places[:, : errors + 1]).min(axis=1)
    assert 0.4 * DELTA < (lost > theory.range_target_bound(errors, rows, DELTA)).mean() <= DELTA


@pytest.mark.parametrize(("errors", "rows"), [(0, 6), (0, 40), (4, 40)])
def test_some_range_misses_a_target_on_the_class_beyond_it_in_at_most_delta_of_samples(errors, rows):
    places = np.pad(uniform_rows(rows), ((0, 0), (1, 1)), constant_values=(0, 1))
    lost = (places[:, errors + 1 :] - places[:, : -errors - 1]).max(axis=1)
    assert DELTA / 3 < (lost > target_bound(errors, rows, DELTA, "beyond")).mean() <= DELTA


@pytest.mark.parametrize("rows", [2, 3, 25])
@pytest.mark.parametrize(
    ("options", "share"), [({"direction": "inside"}, 0.8), ({}, 0.03), ({"max_cuts": 2}, 3 / 94)], ids=str
)
def test_accounting_the_rays_seen_from_each_row_add_up_to_the_share_of_two_cuts(rows, options, share):
    rule, options = mw.Rule([-1.0, 1.0], False), options | {"confidence": 1 - DELTA}
    figures = [
        mw.certify(rule, [0, 5, 5], [1, 1, 0], counts=[rows - e, e, 4], **options).sensitivity
        for e in range(rows + 1)
    ]
    bound, low, high = np.array([(one.bound, *one.interval) for one in figures]).T
    misses = [rows * exact.crossing_probability(ends[:-2]) for ends in (1 - bound, 1 - low, high[::-1])]
    assert misses == pytest.approx(DELTA * share * np.array([1, 0.5, 0.5]))
    assert bound[-2:].tolist() == [0, 0]


@pytest.mark.parametrize(("errors", "rows"), [(0, 2), (0, 46), (3, 20), (19, 20)])
def test_twin_of_the_limits_for_a_target(errors, rows):
    for kept in ("between", "beyond"):
        expected = naive.range_limit(errors, rows, DELTA, kept == "between")
        assert target_bound(errors, rows, DELTA, kept) == pytest.approx(expected)


@pytest.mark.parametrize("margin", [0, 0.5, 0.75])
@pytest.mark.parametrize("guarded", [(0,), (1,), (0, 1)], ids=str)
@pytest.mark.parametrize("direction", ["inside", "outside"])
def test_twin_of_the_range_that_meets_targets(direction, guarded, margin):
    between, met = int(direction == "inside"), 0
    for seed, (centre, target) in enumerate(product([0, 5], [0.45, 0.6, 0.7, 0.8])):
        rng = np.random.default_rng(seed)
        y = rng.integers(0, 2, 70)
        x = np.where(y == between, rng.normal(centre, 1.5, 70), rng.uniform(-10, 10, 70)).round().clip(-8, 6)
        sizes, level = np.bincount(y).tolist(), DELTA / len(guarded)
        allowed, bounds = list(sizes), {}
        for side in guarded:
            allowed[side] = -1
            while (
                limit := naive.range_limit(allowed[side] + 1, sizes[side], level, side == between)
            ) <= 1 - target:
                allowed[side], bounds[side] = allowed[side] + 1, 1 - limit
        passing = naive.range_losses(x.tolist(), y.tolist(), direction, allowed, margin)
        options = {f"min_{NAMES[side]}": target for side in guarded}
        options |= {"direction": direction, "margin": margin, "confidence": 1 - DELTA}
        if not passing:
            with pytest.raises(mw.InputError, match="cannot guarantee"):
                mw.fit(x, y, **options)
            continue
        found, met = None, met + 1
        with unless_no_cut_meets_the_target():
            found = mw.fit(x, y, **options).certificate
        assert found is not None
        lost, free = (found.width_fp, found.width_fn), [0, 1] if len(guarded) == 2 else [1 - guarded[0]]
        assert lost in passing
        assert sum(lost[side] for side in free) == min(sum(one[side] for side in free) for one in passing)
        assert {side: getattr(found, NAMES[side]).bound for side in guarded} == pytest.approx(bounds)
    assert met
