"""Seeded simulations: each bound is wrong in at most delta of the samples, with no allowance for chance."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import beta

import maxwidth as mw
from maxwidth._bounds.one_cut import one_cut_bound
from maxwidth._bounds.search import predictive_bound, search_bound
from populations import noise, overlapping

DELTA, DRAWS = 0.2, 200
POPULATIONS = {
    "noise": noise(),
    "normals": overlapping(),
    "ties": overlapping(7),
    "rare": overlapping(prevalence=0.05),
}


@pytest.mark.parametrize("name", POPULATIONS)
@pytest.mark.parametrize(("max_cuts", "margin"), [(1, 0), (3, 0), (2, 0.01)])
def test_bounds_hold_for_the_rule_with_the_fewest_errors(name, max_cuts, margin):
    population, rng, wrong = POPULATIONS[name], np.random.default_rng(1), Counter()
    margin *= len(population.values)
    for _ in range(DRAWS):
        x, y = population.draw(150, rng)
        result = mw.fit(x, y, method="min-error", max_cuts=max_cuts, margin=margin, confidence=1 - DELTA)
        wrong.update(population.wrong_bounds(result.rule, result.certificate))
    assert max(wrong.values(), default=0) <= DELTA * DRAWS


@pytest.mark.parametrize("max_cuts", [1, 2])
def test_bounds_hold_on_clusters_of_copies_and_fail_if_the_copies_pass_for_rows(max_cuts):
    population, rng, wrong, careless = overlapping(), np.random.default_rng(5), Counter(), Counter()
    options = {"method": "min-error", "max_cuts": max_cuts, "confidence": 1 - DELTA}
    for _ in range(draws := 50):
        x, y = population.draw(100, rng)
        copies = rng.integers(1, 200, len(x))
        for tally, cluster in ((wrong, np.arange(len(x))), (careless, None)):
            result = mw.fit(x, y, counts=copies, cluster=cluster, **options)
            tally.update(population.wrong_bounds(result.rule, result.certificate))
    assert max(wrong.values(), default=0) <= DELTA * draws
    assert min(careless[name] for name in ("lr_positive", "lr_negative", "youden", "f1")) > DELTA * draws


def test_the_simulation_can_tell_a_plain_binomial_limit_from_ours():
    rng, wrong = np.random.default_rng(1), 0
    for _ in range(DRAWS):
        errors = mw.fit(*noise().draw(150, rng), method="min-error").certificate.misclassified
        wrong += beta.isf(DELTA, errors + 1, 150 - errors) < 0.5
    assert wrong > 2 * DELTA * DRAWS


def test_the_one_cut_bound_holds_for_every_cut_at_once():
    """On uniform rows, the worst ray with e errors ends at the (e + 1)-th row from its end."""
    rows = np.sort(np.random.default_rng(2).random((20_000, 60)))
    limits = np.array([one_cut_bound(errors, 60, DELTA) for errors in range(60)])
    crossed = ((rows > limits) | (1 - rows[:, ::-1] > limits)).any(axis=1).mean()
    assert 0.02 < crossed <= 0.45 * DELTA


def test_error_and_ppv_bounds_hold_for_every_cut_at_once():
    """x is uniform and a row is positive with probability x, so flagging x > c has known figures."""
    rng, size, wrong = np.random.default_rng(3), 80, Counter()
    error_limit = np.array([search_bound(errors, size, 1, DELTA) for errors in range(size + 1)])
    ppv_limit = np.array(
        [
            [predictive_bound(t, f, size, 1, DELTA) if t + f <= size else 0 for f in range(size + 1)]
            for t in range(size + 1)
        ]
    )
    for _ in range(2000):
        x = np.sort(rng.random(size))
        y = rng.random(size) < x
        right, false = np.cumsum(y[::-1])[::-1], np.cumsum(~y[::-1])[::-1]
        for cut in (x, np.append(0, x[:-1])):  # the two ends of the gap below each row
            wrong["error"] += np.any(cut**2 - cut + 0.5 > error_limit[false + y.sum() - right])
            wrong["ppv"] += np.any((1 + cut) / 2 < ppv_limit[right, false])
    assert max(wrong.values()) <= DELTA * 2000


def test_held_out_bounds_hold():
    population, rng, wrong = overlapping(), np.random.default_rng(4), Counter()
    rule = mw.Rule([1000.5], False)
    for _ in range(5 * DRAWS):
        certificate = mw.certify(
            rule, *population.draw(60, rng), held_out=True, margin=20, confidence=1 - DELTA
        )
        wrong.update(population.wrong_bounds(rule, certificate))
    assert 0 < max(wrong.values()) <= DELTA * 5 * DRAWS
