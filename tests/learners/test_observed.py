"""What other tools print: the best rule on these rows, and targets that need only hold on them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import maxwidth as mw
from samples import normals, samples


def tables(x, y):
    """(tp, fp, fn, tn) of every rule with at most one cut."""
    x, y = np.array(x), np.array(y) == 1
    calls = [side for cut in [-np.inf, *set(x)] for side in (x > cut, x <= cut)]
    return [(sum(c & y), sum(c & ~y), sum(~c & y), sum(~c & ~y)) for c in calls]


def is_constant(table):
    return sum(table[:2]) in (0, sum(table))


SHARES = {"sensitivity": (0, 2), "specificity": (3, 1), "ppv": (0, 1), "npv": (3, 2)}


@given(samples(most=14), st.sampled_from(list(SHARES)), st.sampled_from([0.5, 0.75, 0.8]))
def test_an_observed_target_takes_the_best_rule_that_meets_it(sample, name, level):
    (x, y, _), (right, wrong) = sample, SHARES[name]
    if len(set(y)) < 2:
        return
    passing = [one for one in tables(x, y) if one[right] and one[right] / (one[right] + one[wrong]) >= level]
    options = {f"min_{name}": level, "observed_targets": True}
    if not passing:
        with pytest.raises(mw.InputError, match="No rule has"):
            mw.fit(x, y, **options)
        return
    gained = 3 if name in ("sensitivity", "npv") else 0
    # Ties go to the fewest errors, and then to the fewest cuts.
    best = min(passing, key=lambda one: (-one[gained], one[1] + one[2], not is_constant(one)))
    if is_constant(best):
        with pytest.raises(mw.InputError, match="No cut that has .* beats calling every row"):
            mw.fit(x, y, **options)
        return
    found = mw.fit(x, y, **options).certificate
    table = found.tp, found.fp, found.fn, found.tn
    assert table in passing
    assert table[gained] == max(one[gained] for one in passing)


def test_an_observed_target_has_the_limits_of_a_search():
    x, y = normals(300)
    result = mw.fit(x, y, min_recall=0.9, observed_targets=True)
    assert result == mw.fit(x, y, min_sensitivity=0.9, observed_targets=True)
    assert result.certificate == mw.certify(result, x, y)
    assert result.certificate.sensitivity.bound < 0.9 <= result.certificate.sensitivity.observed


@pytest.mark.parametrize(
    ("options", "message"),
    [({"observed_targets": True}, "needs a target"), ({"min_precision": 0.8, "min_ppv": 0.9}, "two names")],
)
def test_contradictions_are_refused(options, message):
    with pytest.raises(mw.InputError, match=message):
        mw.fit(*normals(300), **options)


@pytest.mark.parametrize(
    ("options", "plain", "reason"),
    [
        ({}, {"method": "min-error"}, "near-best"),
        (
            {"objective": "youden", "margin": 0.4},
            {"method": "min-error", "objective": "youden"},
            "margin of 0.4",
        ),
        (
            {"min_sensitivity": 0.9},
            {"min_sensitivity": 0.9, "observed_targets": True},
            "guarantee the target",
        ),
    ],
)
def test_the_summary_says_in_one_line_what_scores_best_and_why_ours_differs(options, plain, reason):
    x, y = normals(300, seed=3)
    result, best = mw.fit(x, y, **options), mw.fit(x, y, **plain)
    assert result.best_observed == best.rule == best.best_observed
    (line,) = (line for line in str(result).splitlines() if line.startswith("Best on"))
    assert f"x > {best.rule.cuts[0]:g}." in line
    assert reason in line
    assert "Best on" not in str(best) + "".join(result.notices)


def test_the_best_rule_of_a_large_column_is_exact():
    x, y = normals(300_000, apart=1)
    best = (
        mw.certify(rule, x, y).misclassified
        for rule in (mw.fit(x, y).best_observed, mw.fit(x, y, method="min-error").rule)
    )
    assert len(set(best)) == 1
