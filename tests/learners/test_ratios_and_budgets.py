"""F-beta, Matthews' correlation and a budget, each beside trying every rule."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

import maxwidth as mw
from samples import normals

rows = st.lists(
    st.tuples(st.integers(0, 6), st.integers(0, 1), st.integers(1, 9)), min_size=2, max_size=12
).filter(lambda rows: len({label for _, label, _ in rows}) == 2)


def score(name, beta_squared, calls, y, counts):
    tp, fp, fn, tn = (
        int(counts[(calls == call) & (y == true)].sum()) for call, true in ((1, 1), (1, 0), (0, 1), (0, 0))
    )
    if name == "f1":
        return (1 + beta_squared) * tp / ((1 + beta_squared) * tp + beta_squared * fn + fp)
    return (tp * tn - fp * fn) / (math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) or 1)


@settings(max_examples=300)
@given(rows, st.sampled_from([("f1", 1), ("f1", 4), ("f1", 0.25), ("mcc", 1)]), st.integers(1, 3))
def test_min_error_has_the_best_score_of_any_rule(rows, objective, cuts):
    x, y, counts = np.array(rows).T
    every = (np.array(calls) for calls in itertools.product((0, 1), repeat=7))
    best = max(
        score(*objective, calls[x], y, counts) for calls in every if np.abs(np.diff(calls)).sum() <= cuts
    )
    found = mw.fit(
        x,
        y,
        counts=counts,
        method="min-error",
        max_cuts=cuts,
        objective=objective[0],
        cost_ratio=objective[1],
    )
    assert score(*objective, found.rule.predict(x), y, counts) == pytest.approx(best)


@pytest.mark.parametrize("objective", ["f1", "mcc"])
def test_auto_centres_near_the_best(objective):
    x, y = normals(3000, prevalence=0.05)
    found, best = (
        mw.fit(x, y, objective=objective, method=method, max_cuts=1) for method in ("auto", "min-error")
    )
    assert found.best_observed == best.rule
    assert (
        getattr(found.certificate, objective).observed > getattr(best.certificate, objective).observed - 0.04
    )


def test_huge_counts_do_not_overflow():
    counts = np.array([9, 1, 2, 18]) * 10**11
    found = mw.fit([0, 1, 0, 1], [0, 0, 1, 1], counts=counts, objective="mcc").certificate
    assert (found.lr_positive.observed, found.mcc.observed) == pytest.approx((9, 0.7826), abs=1e-4)
    assert 0.78 < found.mcc.bound < found.mcc.observed


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("margin", [0, 0.125])
def test_a_budget_gives_the_most_sensitive_cut_that_keeps_to_it(seed, margin):
    x, y = normals(400, seed, prevalence=0.3)
    x = np.round(x * 16) / 16
    most = max(flagged for flagged in range(400) if binom.cdf(flagged, 400, 0.2) <= 0.05)
    cuts = [cut for cut in np.arange(-4, 8, 1 / 32) if (x > cut - margin).sum() <= most]
    found = mw.fit(x, y, max_flagged=0.2, direction="higher", margin=margin).certificate
    assert found.tp + found.fn - found.width_fn == max(
        ((x > cut) & (x >= cut + margin) & (y == 1)).sum() for cut in cuts
    )
    assert (found.width_tp + found.width_fp <= most, found.flagged.bound <= 0.2) == (True, True)


def test_a_tie_at_the_top_is_named():
    x, y = normals(1000)
    top = np.sort(x)[700].round(2)
    with pytest.raises(mw.InputError, match=f"flags no row, .* tied at {top}"):
        mw.fit(np.minimum(x, top), y, max_flagged=0.1)


@pytest.mark.parametrize(
    "more",
    [{"min_sensitivity": 0.3}, {"max_cuts": 2}, {"prevalence": 0.1}, {"cluster": np.arange(3000) // 3}],
)
def test_a_budget_with_other_options(more):
    found = mw.fit(*normals(3000, prevalence=0.2), max_flagged=0.15, **more).certificate
    assert 0.08 < found.flagged.observed < found.flagged.bound <= 0.15
