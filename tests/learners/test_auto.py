import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import maxwidth as mw
import naive
from samples import HUGE, awkward_floats, normals, samples


@given(samples(most=14), st.integers(0, 3), st.booleans())
def test_number_of_cuts_matches_brute_force(sample, max_cuts, youden):
    x, y, weights = (column * 3 for column in sample)
    rule = mw.fit(
        x, y, max_cuts=max_cuts, sample_weight=weights, objective="youden" if youden else "error"
    ).rule
    assert len(rule.cuts) == naive.auto_cut_count(
        x, y, naive.balanced(y, weights) if youden else weights, max_cuts
    )


@pytest.mark.parametrize("margin", [0, 0.125])
@pytest.mark.parametrize("seed", range(24))
def test_centring_matches_its_twin(seed, margin):
    rng = np.random.default_rng(seed)
    x = np.round(rng.uniform(-3, 3, 70) * 64) / 64
    score = np.abs(x) - 1.5 if seed % 2 else -x
    y = (score + rng.normal(0, 0.35, 70) > 0).astype(int).tolist()
    weights = rng.integers(1, 4, 70).tolist() if seed % 3 else [1] * 70
    options = {"sample_weight": weights, "margin": margin}
    rule = mw.fit(x, y, **options).rule
    best = mw.fit(x, y, method="min-error", max_cuts=len(rule.cuts), **options).rule
    gaps = naive.centred_gaps(x.tolist(), y, weights, best.cuts.tolist(), best.starts_positive, margin)
    assert gaps
    for cut, (low, high) in zip(rule.cuts, gaps, strict=True):
        assert abs(cut - (low + high) / 2) <= (high - low) / 10


@given(samples(awkward_floats), st.sampled_from([0, 1e-300, 0.5, 1e308]))
def test_awkward_floats_give_finite_rising_cuts(sample, margin):
    x, y, _ = sample
    cuts = mw.fit(x, y, counts=[5] * len(x), margin=margin, real=HUGE).rule.cuts
    assert np.isfinite(cuts).all()
    assert (cuts[1:] > cuts[:-1]).all()


def test_infinite_values_do_not_drag_the_cut():
    x, y = normals(60)
    x = np.where(x < -0.3, -np.inf, x)
    assert 0.4 < mw.fit(x, y).rule.cuts[0] < 1.6


def test_a_margin_of_half_a_step_costs_nothing_on_rounded_values():
    x, y = normals(2000)
    certificate = mw.fit(np.round(x, 1), y, margin=0.05).certificate
    assert certificate.width_errors == certificate.misclassified


def test_large_integers_are_centred_like_small_ones():
    x, y = normals(500)
    small = np.round(x * 1000).astype(np.int64)
    assert (
        mw.fit(small + 2**62, y).rule.predict(small + 2**62) == mw.fit(small, y).rule.predict(small)
    ).all()


def test_a_tiny_margin_moves_nothing():
    x, y = normals(300)
    assert mw.fit(x, y, margin=1e-12).rule == mw.fit(x, y).rule


def test_centring_never_does_worse_than_no_cut():
    assert (
        mw.fit([0, 1, 2, 3], [1, 0, 1, 0], counts=[5, 1, 2, 1], objective="error").certificate.misclassified
        == 1
    )


def test_extreme_weights_and_counts():
    x, y = [1, 2, 3, 4], [0, 0, 1, 1]
    assert mw.fit(x, y, sample_weight=[1e-320, 1e-200, 1, 1], objective="youden").rule.cuts.tolist() == [2.5]
    assert mw.fit(x, y, counts=[10**15, 1, 1, 1], objective="error").rule.cuts.tolist() == [2.5]
