"""Other tools' answers on their own example data.

cutpointr's answers are those printed in its README. pROC's come from pROC 1.19.1 on R 4.5.3, run on the whole of
`aSAH` with `options(digits = 10)`; the call stands beside each. scikit-learn's are computed as the tests run.
"""

import doctest
import re
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from sklearn import metrics
from sklearn.datasets import load_breast_cancer
from sklearn.tree import DecisionTreeClassifier

import maxwidth as mw

PAGE = Path(__file__).parents[2] / "docs" / "how-to" / "coming-from.md"
YOUDEN = {"objective": "youden", "method": "min-error"}

# cutpointr's `suicide` (von Glischinski et al., 2016), as the number of people with each score.
SUICIDE = {
    "x": [*range(12)] * 2,
    "y": ["no"] * 12 + ["yes"] * 12,
    "counts": [376, 52, 12, 12, 28, 10, 5, 0, 0, 0, 1, 0, 2, 2, 3, 1, 8, 4, 9, 3, 1, 1, 1, 1],
}

# Derived from pROC's `aSAH` (Turck et al., 2010). Neighbouring values that only one class has are merged into a
# run, which changes neither the ROC curve nor DeLong's test. Each run is written as the wfns grades of its Good
# patients, a slash, and those of its Poor ones. A run of s100b stands at its highest value if Good and its lowest
# if Poor, which keeps the gaps in which a best cut can lie. A run of ndka stands at its rank.
S100B = """
    0.03:/5 0.06:1111111123/ 0.07:111123/122 0.08:111122/1 0.09:111122/22 0.1:1111222/22 0.11:1122/2 0.12:/5
    0.13:112/34 0.14:1112/2 0.15:1222/ 0.16:124/4 0.19:11224/ 0.22:/45 0.24:5/ 0.25:/244 0.28:4/ 0.3:/2 0.32:4/5
    0.33:3/5 0.34:4/ 0.35:/5 0.38:4/ 0.41:/2 0.43:2/ 0.44:/55 0.47:4455/ 0.48:1/4 0.49:/5 0.5:15/ 0.52:/244555555555
"""
NDKA = """
    1/ /5 14/ /455 111112255/ /4 111111/ /24 12/ /5 1224/ /5 5/2 2345/ /2 24/ /5 112244/ /255 3/ /2 11/ /5 11222/ /2
    1/ 1/5 12/ /4 11/ /25 4/ /55 12/ 1/4 /55 123/ /3 1122/ /2244 12/ /4 122/ /1222 14/ /5 1/ /5 1/ /1 1/ /5
"""


def asah(marker):
    rows = []
    for rank, run in enumerate({"s100b": S100B, "ndka": NDKA}[marker].split()):
        value, _, classes = run.rpartition(":")
        for outcome, grades in zip(("Good", "Poor"), classes.split("/"), strict=True):
            rows += [(outcome, int(grade), float(value or rank)) for grade in grades]
    return pl.DataFrame(rows, schema=["outcome", "wfns", marker], orient="row")


def fit_s100b(**options):
    frame = asah("s100b")
    return mw.fit(frame["s100b"], frame["outcome"], pos_label="Poor", **options)


def table(result):
    found = result.certificate
    return found.tp, found.fn, found.fp, found.tn


def printed(value):
    return pytest.approx(value, abs=1e-7)


@pytest.mark.parametrize("method", ["auto", "min-error"])
def test_cutpointrs_cut_and_table(method):
    # summary(cutpointr(suicide, dsi, suicide, metric = youden))
    result = mw.fit(**SUICIDE, objective="youden", method=method)
    assert list(result.rule.predict(range(12))) == ["yes" if dsi >= 2 else "no" for dsi in range(12)]
    assert table(result) == (32, 4, 68, 428)
    assert (result.certificate.youden.observed, result.auc.value) == printed((0.7517921, 0.9237791))


def test_cutpointrs_constrained_metric():
    # Not from cutpointr itself. It is the most specific row with a sensitivity of 0.9 or more in pROC's
    # coords(roc(suicide$suicide, suicide$dsi), ret = c("threshold", "tp", "fn", "fp", "tn")).
    result = mw.fit(**SUICIDE, min_sensitivity=0.9, observed_targets=True)
    assert (list(result.rule.cuts), table(result)) == ([0.5], (34, 2, 120, 376))
    with pytest.raises(
        mw.InputError, match="calling every row yes, among those that these rows can guarantee"
    ):
        mw.fit(**SUICIDE, min_sensitivity=0.9)


def test_procs_best_cut_and_auc():
    # s100b <- roc(aSAH$outcome, aSAH$s100b); coords(s100b, "best"); ci.auc(s100b)
    result = fit_s100b(**YOUDEN)
    found = result.certificate
    assert list(result.rule.cuts) == list(fit_s100b(objective="youden").best_observed.cuts) == [0.205]
    assert (found.specificity.observed, found.sensitivity.observed) == printed((0.8055555556, 0.6341463415))
    assert (result.auc.value, *result.auc.interval) == printed((0.7313685637, 0.6301182118, 0.8326189156))


@pytest.mark.parametrize(
    ("focus", "low", "plain", "corrected"),
    [
        ("specificity", 0.9, 0.03275745257, 0.6460918557),
        ("specificity", 0.8, 0.08058943089, 0.6683039747),
        ("sensitivity", 0.9, 0.01376355014, 0.5461239481),
        ("sensitivity", 0.8, 0.04882113821, 0.5800587173),
    ],
)
def test_procs_partial_auc(focus, low, plain, corrected):
    # auc(s100b, partial.auc = c(1, low), partial.auc.focus = focus), then with partial.auc.correct = TRUE
    part = fit_s100b().partial_auc(**{focus: (low, 1)})
    assert (part.value, part.standardized) == printed((plain, corrected))


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("marker", "auc", "z", "p", "interval"),
    [
        ("s100b", 0.7313685637, 2.2089836, 0.02717578, (0.01040617696, 0.17421441925)),
        ("ndka", 0.6119579946, 2.7977759, 0.00514558, (0.06340117093, 0.36004056348)),
    ],
)
def test_procs_paired_test_in_either_direction_and_order(marker, auc, z, p, interval, sign):
    # roc.test(roc(aSAH$outcome, aSAH$wfns), roc(aSAH$outcome, aSAH[[marker]]))
    frame = asah(marker).with_columns(pl.col(marker) * sign)
    found = mw.compare(frame, label="outcome", features=["wfns", marker], pos_label="Poor")
    assert found.aucs == printed({"wfns": 0.8236788618, marker: auc})
    assert (found.z[marker], found.p_values[marker], *found.intervals[marker]) == printed((z, p, *interval))
    swapped = mw.compare(frame, label="outcome", features=[marker, "wfns"], pos_label="Poor")
    assert (swapped.z["wfns"], swapped.p_values["wfns"]) == printed((-z, p))


@pytest.mark.parametrize(
    ("target", "cut", "specificity", "sensitivity"),
    [
        ("min_sensitivity", 0.075, 0.22222222222, 0.90243902439),
        ("min_specificity", 0.435, 0.90277777778, 0.39024390244),
    ],
)
def test_an_observed_target_takes_a_point_of_procs_curve(target, cut, specificity, sensitivity):
    # Rows of coords(s100b). coords(s100b, 0.9, input = "sensitivity") interpolates instead, and has no threshold.
    result = fit_s100b(**{target: 0.9}, observed_targets=True)
    found = result.certificate
    assert list(result.rule.cuts) == [cut]
    assert (found.specificity.observed, found.sensitivity.observed) == printed((specificity, sensitivity))


def test_the_manuals_example_on_a_file_from_r(tmp_path, monkeypatch):
    """The manual's own test cannot run this block, because it has no such file. R quotes wfns, which is a factor."""
    monkeypatch.chdir(tmp_path)
    asah("s100b").cast({"wfns": pl.String}).write_csv("aSAH.csv", quote_style="non_numeric")
    (block,) = re.findall(r"^```pycon\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(block, {}, PAGE.name, None, 0))
    assert outcome.attempted
    assert not outcome.failed


@pytest.fixture(params=["worst perimeter", "mean texture", "mean concavity", "worst symmetry", "area error"])
def cancer(request):
    """A column of the Wisconsin breast-cancer data (Wolberg, Street and Mangasarian). True is malignant."""
    data = load_breast_cancer()
    return data.data[:, list(data.feature_names).index(request.param)], data.target == 0


def test_scikit_learns_roc_curve_and_figures(cancer):
    x, y = cancer
    result = mw.fit(x, y, **YOUDEN)
    found, called = result.certificate, result.rule.predict(x)
    fpr, tpr, _ = metrics.roc_curve(y, x)
    assert found.youden.observed == pytest.approx(max(tpr - fpr))
    assert found.f1.observed == pytest.approx(metrics.f1_score(y, called))
    ratios = found.lr_positive.observed, found.lr_negative.observed
    assert ratios == pytest.approx(metrics.class_likelihood_ratios(y, called))
    for most in 0.05, 0.1, 0.5, 1:
        part = result.partial_auc(specificity=(1 - most, 1))
        assert part.standardized == pytest.approx(metrics.roc_auc_score(y, x, max_fpr=most))


@pytest.mark.parametrize("target", [0.6, 0.95])
def test_scikit_learns_best_recall_at_a_precision(cancer, target):
    x, y = cancer
    precision, recall, _ = metrics.precision_recall_curve(y, x)
    best = recall[precision >= target].max()
    if best == 0:
        with pytest.raises(mw.InputError):
            mw.fit(x, y, min_precision=target, observed_targets=True)
    else:
        result = mw.fit(x, y, min_precision=target, observed_targets=True)
        assert result.certificate.sensitivity.observed == pytest.approx(best)


def test_no_stump_makes_fewer_errors(cancer):
    x, y = cancer
    called = DecisionTreeClassifier(max_depth=1).fit(x[:, None], y).predict(x[:, None])
    assert mw.fit(x, y, method="min-error").certificate.misclassified <= np.sum(called != y)
