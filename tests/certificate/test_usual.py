"""The likelihood ratios, J and F1, the usual intervals, the weighted figures and the partial AUC."""

import math

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

import maxwidth as mw
from samples import normals, visits

RULE = mw.Rule.where(above=0.5)


def of_table(tp, fp, fn, tn, **options):
    return mw.certify(RULE, [1, 1, 0, 0], [1, 0, 1, 0], counts=[tp, fp, fn, tn], **options)


@pytest.mark.parametrize("options", [{}, {"held_out": True}, {"margin": 0.1}, {"searched": 50}])
def test_the_usual_interval_of_a_share_is_clopper_and_pearsons_whatever_the_guarantee(options):
    found = of_table(32, 68, 4, 428, confidence=0.9, **options)
    shares = {"sensitivity": (32, 36), "specificity": (428, 496), "ppv": (32, 100), "npv": (428, 432)}
    for name, counts in (shares | {"error": (72, 532), "flagged": (100, 532)}).items():
        assert getattr(found, name).unadjusted == pytest.approx(binomtest(*counts).proportion_ci(0.9))


def test_a_ratio_has_the_interval_of_the_log_method():
    found, reach = (
        of_table(32, 68, 4, 428),
        math.exp(1.959964 * math.sqrt(1 / 32 - 1 / 36 + 1 / 68 - 1 / 496)),
    )
    ratio = (32 / 36) / (68 / 496)
    assert found.lr_positive.unadjusted == pytest.approx((ratio / reach, ratio * reach))
    reach, ratio = math.exp(1.959964 * math.sqrt(1 / 4 - 1 / 36 + 1 / 428 - 1 / 496)), (4 / 36) / (428 / 496)
    assert found.lr_negative.unadjusted == pytest.approx((ratio / reach, ratio * reach))


@pytest.mark.parametrize("rule", [RULE, mw.Rule.where(below=1), mw.Rule.where(above=0.5, below=3)])
def test_the_figures_are_scikit_learns_with_weights_and_without(rule):
    (x, y), weights = normals(300), np.random.default_rng(1).gamma(1, size=300)
    found, calls = mw.certify(rule, x, y, sample_weight=weights), rule.predict(x)
    for field, given in (("observed", None), ("weighted", weights)):
        ratios = metrics.class_likelihood_ratios(y, calls, sample_weight=given)
        expected = {
            "lr_positive": ratios[0],
            "lr_negative": ratios[1],
            "youden": metrics.balanced_accuracy_score(y, calls, sample_weight=given, adjusted=True),
            "f1": metrics.f1_score(y, calls, sample_weight=given),
            "ppv": metrics.precision_score(y, calls, sample_weight=given),
            "error": metrics.zero_one_loss(y, calls, sample_weight=given),
        }
        assert {name: getattr(getattr(found, name), field) for name in expected} == pytest.approx(expected)
    assert (found.f1.bound, found.f1.unadjusted, "weighted" in str(found)) == (None, None, True)


def test_huge_counts_do_not_overflow():
    found = of_table(*(count * 10**11 for count in (18, 1, 2, 9)))
    assert found.lr_positive.observed == pytest.approx(9)
    for figure in (found.lr_positive, found.youden, found.f1):
        assert figure.observed * 0.9999 < figure.bound < figure.observed


def test_an_infinite_ratio_is_none_and_keeps_its_lower_limit():
    found = of_table(40, 0, 10, 60)
    assert (found.lr_positive.observed, found.lr_positive.unadjusted) == (None, None)
    assert found.lr_positive.bound > 4
    assert "infinite" in str(found.certificate)
    assert of_table(0, 0, 10, 60).lr_positive.bound is None


@pytest.mark.parametrize("name", ["sensitivity", "ppv", "lr_positive", "youden", "f1"])
def test_the_usual_intervals_cover_about_as_often_as_they_say_in_clusters(name):
    def figure(patients, seed):
        x, y, patient = visits(patients, seed)
        return getattr(mw.certify(RULE, x, y, cluster=patient, held_out=True), name)

    truth, ends = figure(50_000, 999).observed, np.array([figure(60, seed).unadjusted for seed in range(100)])
    assert np.mean((ends[:, 0] <= truth) & (truth <= ends[:, 1])) >= 0.88


@pytest.mark.parametrize("sign", [1, -1])
def test_the_partial_auc_is_scikit_learns_and_the_parts_add_up(sign):
    x, y = normals(400, apart=1)
    x = x.round(1)
    result = mw.fit(sign * x, y)
    for most in (0.05, 0.37):
        area = result.partial_auc(specificity=(1, 1 - most))
        assert area.standardized == pytest.approx(metrics.roc_auc_score(y, x, max_fpr=most))
    for over in ("specificity", "sensitivity"):
        parts = [result.partial_auc(**{over: ends}).value for ends in ((0, 0.31), (0.31, 0.9), (0.9, 1))]
        assert sum(parts) == pytest.approx(result.auc.value)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "Give a range"),
        ({"specificity": (90, 100)}, "from 0 to 1"),
        ({"specificity": 0.9}, "two different numbers"),
        ({"specificity": (0.9, 1), "sensitivity": (0.9, 1)}, "Give one of them"),
    ],
)
def test_a_bad_range_is_refused(given, message):
    with pytest.raises(mw.InputError, match=message):
        mw.fit(*normals(50)).partial_auc(**given)
