from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import maxwidth as mw
import naive
from samples import HUGE, awkward_floats, samples

shapes = st.one_of(
    st.tuples(st.integers(0, 4), st.none()),
    st.sampled_from([(most, direction) for direction, (most, _) in naive.SHAPES.items()]),
)
objectives = st.sampled_from(["error", "youden"])


def check_optimal(sample, shape, objective, margin=0, weighted=True):
    x, y, weights = sample
    weights = weights if weighted else [1] * len(x)
    options = {"max_cuts": shape[0], "direction": shape[1], "objective": objective, "margin": margin}
    fit = partial(mw.fit, x, y, method="min-error", sample_weight=weights if weighted else None, real=HUGE)
    weights = naive.balanced(y, weights) if objective == "youden" else weights
    best = naive.best_standing(x, y, weights, *shape, margin)
    if shape[1] in ("inside", "outside") and best[1] < 2 and len(set(y)) == 2:
        with pytest.raises(mw.InputError, match="cannot keep both its limits"):
            fit(**options)
        return
    rule = fit(**options).rule
    assert naive.standing(x, y, weights, rule.cuts.tolist(), rule.starts_positive, margin) == best
    assert np.isfinite(rule.cuts).all()
    assert shape[1] is None or len(rule.cuts) < shape[0] or rule.direction == shape[1]


@given(samples(), shapes, objectives, st.booleans())
def test_matches_brute_force_with_its_ties(sample, shape, objective, weighted):
    check_optimal(sample, shape, objective, weighted=weighted)


@given(samples(awkward_floats), shapes, objectives)
def test_matches_brute_force_on_awkward_floats(sample, shape, objective):
    check_optimal(sample, shape, objective)


@given(samples(), shapes, objectives, st.sampled_from([0.25, 0.5, 1.0, 1.5, 4.0]), st.booleans())
def test_matches_brute_force_with_a_margin(sample, shape, objective, margin, weighted):
    check_optimal(sample, shape, objective, margin, weighted)


@given(
    samples(),
    st.integers(0, 3),
    st.integers(0, 3),
    st.sampled_from([-(2**63), 2**60, 2**63 - 20, 2**64 - 20]),
)
def test_large_integers_match_brute_force(sample, max_cuts, margin, start):
    x, y = [start + 6 + int(value) for value in sample[0]], sample[1]
    result = mw.fit(x, y, method="min-error", max_cuts=max_cuts, margin=margin)
    found = naive.standing(x, y, [1] * len(x), result.rule.cuts.tolist(), result.rule.starts_positive, margin)
    assert found == naive.best_standing(x, y, [1] * len(x), max_cuts, margin=margin)
    assert result.certificate.width_errors == found[0]


def test_many_cuts_reach_no_errors_with_as_few_as_will_do():
    y = np.random.default_rng(0).integers(0, 2, 300)
    result = mw.fit(np.arange(300), y, method="min-error", max_cuts=1000)
    assert result.certificate.misclassified == 0
    assert len(result.rule.cuts) == np.count_nonzero(np.diff(y))


def test_a_distance_that_equals_the_margin_in_decimals_is_clear():
    for tenths in range(-300, 3000, 7):
        result = mw.fit([tenths / 10, (tenths + 1) / 10], [0, 1], method="min-error", margin=0.05)
        assert result.certificate.width_errors == 0
        assert result.rule.cuts.tolist() == [(10 * tenths + 5) / 100]
    assert mw.fit([5.1, 5.2], [0, 1], method="min-error", margin=0.0500001).certificate.width_errors == 1
