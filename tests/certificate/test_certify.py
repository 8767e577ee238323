import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import maxwidth as mw
import naive
from maxwidth import theory
from samples import normals, samples


@given(
    samples(most=20),
    st.lists(st.integers(-12, 18).map(lambda half: half / 2), unique=True, max_size=12).map(sorted),
    st.booleans(),
    st.sampled_from([0, 0.25, 0.5, 1, 3]),
    st.data(),
)
def test_counts_match_counting_by_hand(sample, cuts, first, margin, data):
    x, y, _ = sample
    equal = [data.draw(st.sampled_from(["below", "above"])) for _ in cuts]
    found = mw.certify(mw.Rule(cuts, first, equal=equal), x, y, margin=margin).certificate.to_dict()
    assert naive.counts(x, y, cuts, first, margin, equal).items() <= found.items()
    json.dumps(found, allow_nan=False)


@pytest.mark.parametrize("margin", [0, 0.1])
def test_a_fit_is_certified_by_the_counts_of_its_stored_rule(margin):
    x, y = normals(600_000)
    result = mw.fit(x, y, margin=margin)
    assert mw.certify(mw.Rule.from_json(result.rule.to_json()), x, y, margin=margin) == result.certificate
    assert result.certificate.misclassified == np.count_nonzero(result.rule.predict(x) != y)


def test_a_certificate_for_one_cut_can_be_recomputed():
    x, y = normals(900)
    c = mw.certify(mw.Rule([1.0], False), x, y, margin=0.1, searched=3)
    tp, fp, fn, tn = c.tp + c.fn - c.width_fn, c.width_fp, c.width_fn, c.tn + c.fp - c.width_fp
    assert (c.cuts, c.searched, c.direction, c.max_cuts) == (1, 3, None, None)
    assert c.level == pytest.approx(0.96 * 0.9 * 0.05 / 3)
    assert c.error.bound == pytest.approx(theory.one_cut_error_bound(tp, fp, fn, tn, c.level))
    assert c.sensitivity.bound == pytest.approx(1 - theory.ray_bound(fn, tp + fn, c.level))
    assert c.specificity.interval[0] == pytest.approx(1 - theory.ray_bound(fp, fp + tn, c.level / 2))
    assert c.ppv.bound == pytest.approx(theory.one_cut_predictive_bound(tp, fp, 900, c.level))
    assert c.npv.bound == pytest.approx(theory.one_cut_predictive_bound(tn, fn, 900, c.level))
    assert c.ppv.interval[1] == pytest.approx(1 - theory.one_cut_predictive_bound(fp, tp, 900, c.level / 2))
    assert (c.flagged.observed, c.flagged.worst_case) == (np.mean(x > 1), np.mean(x > 0.9))


def test_a_certificate_for_a_range_can_be_recomputed():
    c = mw.certify(mw.Rule([1.0, 3.5], False), *normals(900), margin=0.1)
    positives, delta = c.tp + c.fn, c.level / 0.15  # the search bound gives two cuts 0.15 of its own delta
    assert c.level == pytest.approx(0.03 * 0.05)
    assert c.error.bound == pytest.approx(theory.search_bound(c.width_errors, 900, 2, delta, True))
    assert c.sensitivity.bound == pytest.approx(1 - theory.range_bound(c.width_fn, positives, c.level))
    assert c.ppv.bound == pytest.approx(
        theory.predictive_bound(positives - c.width_fn, c.width_fp, 900, 2, delta, True)
    )
    assert c.ppv.observed == c.tp / (c.tp + c.fp)


def test_what_was_fixed_beforehand_tightens_the_limits_and_must_fit_the_rule():
    x, y = normals(80)
    rule = mw.Rule([1.0], False)
    found = [
        mw.certify(rule, x, y, **fixed)
        for fixed in ({"searched": 2}, {}, {"max_cuts": 1}, {"direction": "higher"})
    ]
    bounds = [one.sensitivity.bound for one in found]
    assert bounds == sorted(set(bounds))
    for fixed in ({"direction": "lower"}, {"max_cuts": 0}):
        with pytest.raises(mw.InputError, match="cannot have been fixed beforehand"):
            mw.certify(rule, x, y, **fixed)
    fitted = mw.fit(x, y, direction="higher")
    assert mw.certify(fitted, x, y) == fitted.certificate != mw.certify(fitted.rule, x, y)


@pytest.mark.parametrize(
    "options", [{}, {"prevalence": 0.1}, {"margin": 0.3}, {"held_out": True, "prevalence": 0.4}]
)
@given(
    samples(most=12),
    st.lists(st.integers(-6, 9), unique=True, max_size=3).map(sorted),
    st.booleans(),
    st.sampled_from([1, 40]),
)
def test_each_interval_holds_its_bound_and_its_figure(options, sample, cuts, first, times):
    x, y, _ = sample
    found = mw.certify(mw.Rule(cuts, first), x, y, counts=[times] * len(x), **options)
    for name in ("error", "sensitivity", "specificity", "ppv", "npv", "flagged"):
        if (figure := getattr(found, name)).worst_case is not None:
            low, high = figure.interval
            inner = (
                (figure.worst_case, figure.bound)
                if name in ("error", "flagged")
                else (figure.bound, figure.worst_case)
            )
            assert np.diff([0, low, *inner, high, 1]).min() >= -1e-12, name


def test_held_out_rows_get_exact_limits_and_intervals():
    found = mw.certify(mw.Rule.where(at_least=126), [100, 126], [0, 1], counts=[10, 29], held_out=True)
    assert found.sensitivity.basis == "held-out"
    assert found.sensitivity.bound == pytest.approx(0.05 ** (1 / 29))
    assert found.sensitivity.interval == pytest.approx((0.025 ** (1 / 29), 1))
    assert found.error.interval == pytest.approx((0, 1 - 0.025 ** (1 / 39)))


def test_a_figure_with_no_rows_under_it_is_none():
    found = mw.certify(mw.Rule([], False), [1, 2], [0, 0])
    assert found.sensitivity == found.ppv == mw.Figure(None, None, None, "search")


def test_the_rows_labels_are_matched_to_the_rule():
    assert mw.certify(mw.Rule([1], False, (1, 0)), [0, 2], [1, 0]).misclassified == 0
    assert mw.certify(mw.Rule.where(above=1), [0, 2], ["no", "yes"]).misclassified == 0
    assert mw.certify(mw.Rule.where(above=1), [0, 2], ["ok", "ill"], pos_label="ill").misclassified == 0
    with pytest.raises(mw.InputError, match="rule's labels are 0, 1, but the rows have 'ill', 'ok'"):
        mw.certify(mw.Rule.where(above=1), [0, 2], ["ok", "ill"])
    with pytest.raises(mw.InputError, match="that is the rule's negative label"):
        mw.certify(mw.Rule([1], False, ("ok", "ill")), [0, 2], ["ok", "ill"], pos_label="ok")
