"""The walk that meets a ppv or npv target, on populations whose ppv sits at the target or keeps crossing it."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import binom

import maxwidth as mw
import naive
from maxwidth import theory
from maxwidth._bounds import walk
from maxwidth._columns.scale import Scale
from maxwidth._fit.options import read_options
from maxwidth._learners import predictive_target
from maxwidth._learners.predictive_target import safe_cuts
from maxwidth._tally.tally import Tally

DELTA = 0.4


@pytest.mark.parametrize(("rows", "target"), [(40, 0.8), (300, 0.6), (300, 0.9)])
def test_the_walk_passes_the_point_where_the_ppv_falls_to_the_target_in_at_most_delta_of_samples(
    rows, target
):
    """The positives come first, and the ppv falls to the target when 97% of the population is flagged."""
    prevalence, miss = 0.97 * target, 0
    for positives in range(rows + 1):
        runs = walk.passing_ranks(
            np.array([0, positives, rows]), np.array([0, 0, rows - positives]), target, DELTA
        )
        last = max((last for _, last in runs), default=-1)
        beyond = binom.cdf(last - positives, rows - positives, (0.97 - prevalence) / (1 - prevalence))
        miss += binom.pmf(positives, rows, prevalence) * beyond
    assert DELTA / 2 < miss <= DELTA


@pytest.mark.parametrize(("target", "delta"), [(0.3, 0.7), (0.7, 0.4)])
def test_some_cut_passes_on_noise_at_the_target_in_at_most_delta_of_samples(target, delta):
    miss = sum(
        target ** sum(right) * (1 - target) ** (9 - sum(right))
        for right in product((False, True), repeat=9)
        if theory.passing_ranks(right, target, delta)
    )
    assert 0.1 * delta < miss <= delta


@pytest.mark.parametrize("waves", [1, 3, 12])
def test_a_ppv_that_keeps_returning_to_the_target_is_passed_there_in_at_most_delta_of_samples(waves):
    """Each wave is all positives and then all negatives, and ends at a ppv of exactly the target."""
    rng, ends, misses = np.random.default_rng(waves), np.append(0, np.geomspace(0.9, 0.03, waves)[::-1]), []
    for _ in range(300):
        places = np.sort(rng.random(200))
        right = (np.interp(places, ends, range(waves + 1)) % 1 < 0.6) & (places < ends[-1])
        misses.append(np.isin(np.searchsorted(places, ends), theory.passing_ranks(right, 0.6, DELTA)).any())
    assert 0.25 * DELTA < np.mean(misses) <= DELTA


@pytest.mark.parametrize("margin", [0, 0.25])
def test_a_fit_to_tied_rows_misses_its_target_in_at_most_delta_of_samples(margin):
    """Every cut has a ppv of exactly the target, or less, so any rule at all is a miss."""
    rng, misses = np.random.default_rng(0), 0
    options = {"min_ppv": 0.6, "direction": "higher", "margin": margin, "confidence": 1 - DELTA}
    for seed in range(200):
        counts = rng.multinomial(90, np.tile([0.4, 0.6], 6) / 6)
        tally = Tally.of_cells(values := np.arange(6.0), values, counts.reshape(-1, 2))
        problem = read_options(False, **options).problem(tally, Scale())
        misses += len(safe_cuts(tally, problem, True, "ppv", 0.6, DELTA, seed).left) > 0
    assert 0 < misses / 200 <= DELTA


def test_tied_rows_are_put_in_a_random_order():
    """The only start is at rank 2. After it, the cut passes unless one of the first three rows is the negative."""
    options = {"min_ppv": 0.6, "direction": "higher", "confidence": 1 - DELTA}
    tally = Tally.of_cells(values := np.arange(2.0), values, np.array([[5, 0], [1, 7]]))
    problem = read_options(False, **options).problem(tally, Scale())
    passes = [len(safe_cuts(tally, problem, True, "ppv", 0.6, DELTA, seed).left) for seed in range(300)]
    orders = ([row != place for row in range(8)] + [False] * 5 for place in range(8))
    expected = np.mean([8 in naive.passing_ranks(right, 0.6, DELTA) for right in orders])
    assert 0 < expected < 1
    assert binom.ppf(0.001, 300, expected) <= sum(passes) <= binom.isf(0.001, 300, expected)


@pytest.mark.parametrize(("rows", "target"), list(product([30, 200, 10**4, 10**9], [0.3, 0.8])))
def test_accounting_the_starts_share_delta(rows, target):
    ranks, levels = zip(*walk.starts(rows, target, DELTA), strict=True)
    assert sum(levels) == pytest.approx(DELTA)
    assert list(ranks) == sorted(set(ranks))
    assert 0 < ranks[0] <= ranks[-1] < rows


@pytest.mark.parametrize(
    ("options", "share"),
    [({"direction": "higher"}, 1), ({}, 0.48), ({"min_sensitivity": 0.1}, 0.24)],
    ids=str,
)
def test_accounting_a_fit_walks_with_its_share_of_delta(options, share):
    """The least rank that can pass is a fresh start, so it takes one row more."""

    def meets_target(positives):
        try:
            mw.fit([1, 0], [1, 0], counts=[positives, 9], min_ppv=0.9, confidence=1 - DELTA, **options)
        except mw.InputError as error:
            if "cannot guarantee" not in str(error):
                raise
            return False
        return True

    least = next(rank for rank in range(1, 99) if 0.9**rank <= DELTA * share)
    assert [meets_target(least), meets_target(least + 1)] == [False, True]


@pytest.mark.parametrize(("target", "level"), list(product([0.02, 0.51, 0.97], [1e-6, 0.05, 0.7, 0.99])))
def test_chernoffs_bound_settles_a_rank_only_as_the_binomial_tail_does(target, level):
    right, wrong = np.mgrid[:150, :150].reshape(2, -1)
    expected = (right > 0) & (binom.cdf(wrong, right + wrong, 1 - target) <= level)
    assert walk.passes(right, wrong, target, level).tolist() == expected.tolist()


@pytest.mark.parametrize("blocks", [2, 256])
@pytest.mark.parametrize("rows", [1, 5, 30, 250])
def test_twin_of_the_walk(rows, blocks, monkeypatch):
    monkeypatch.setattr(walk, "_BLOCKS", blocks)
    rng = np.random.default_rng(rows)
    for target, delta, lead in product([0.31, 0.77], [0.05, 0.7], [0, 0.05, 0.15]):
        right = (rng.random(rows) < target + lead + 0.1 * np.cos(np.arange(rows) / 9)).tolist()
        assert theory.passing_ranks(right, target, delta) == naive.passing_ranks(right, target, delta)


@pytest.mark.parametrize("target", [0.5, 0.6, 0.7])
def test_twin_of_a_walk_that_first_fails_at_a_start(target):
    """Its level is lost there, and must not be added to the start's own."""
    for start, _ in walk.starts(120, target, DELTA)[1:]:
        for leading in range(start):
            right = [rank < leading or rank >= start for rank in range(120)]
            assert theory.passing_ranks(right, target, DELTA) == naive.passing_ranks(right, target, DELTA)


@pytest.mark.parametrize("margin", [0, 1.25, 3.25])
@pytest.mark.parametrize(("name", "rises"), list(product(["ppv", "npv"], [True, False])))
@pytest.mark.parametrize("run", [None, (30, 60)], ids=["walked", "one run"])
def test_a_cut_that_passes_on_coarse_cells_passes_on_the_rows_wherever_it_is_put(
    run, name, rises, margin, monkeypatch
):
    """A walk on coarse cells has slack that would hide a rank just outside its runs. A given run has none."""
    if run:
        monkeypatch.setattr(predictive_target, "passing_ranks", lambda *_: [run])
    rng, x, wanted, checked = np.random.default_rng(2), np.arange(90.0), int(name == "ppv"), 0
    sign = 1 if rises == bool(wanted) else -1
    for _ in range(25):
        right = rng.random(90) < np.linspace(0.55, 0.95, 90)[::sign]
        y = right == wanted
        fine = Tally.of_cells(x, x, np.column_stack([~y, y]))
        tally = fine.merged(np.flatnonzero(np.append(True, rng.random(89) < 0.4)))
        problem = read_options(False, margin=margin).problem(tally, Scale())
        gaps = safe_cuts(tally, problem, rises, name, 0.5, DELTA, 0)
        shifted = sign * x - np.where(right, margin, -margin)
        passed = naive.passing_ranks(right[np.argsort(-shifted)].tolist(), 0.5, DELTA)
        passed = range(run[0], run[1] + 1) if run else passed
        for low, high in zip(tally.high[gaps.left], tally.low[gaps.right], strict=True):
            for cut in np.arange(low + margin + 0.125, high - margin, 0.25):
                assert (shifted > sign * cut).sum() in passed
                checked += 1
    assert checked > 20
