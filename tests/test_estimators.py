import pickle

import numpy as np
import pytest
import sklearn
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import AdaBoostClassifier, HistGradientBoostingClassifier, IsolationForest
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_predict, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import maxwidth as mw
from planted import planted

X, Y = load_breast_cancer(return_X_y=True, as_frame=True)


def expected_failures(estimator):
    moved = {"check_classifiers_train": "predict follows the threshold, and predict_proba the model"}
    return moved if isinstance(estimator, mw.WidthThresholdClassifier) else {}


# Their tables are tiny or random, and some have one class, which the estimators rightly point out.
@pytest.mark.filterwarnings(
    "ignore:The guarantee is no better than chance",
    "ignore:No cut (helps|does better)",
    "ignore:A range fits clearly better",
    "ignore:There is only one class",
    "ignore:Column .* looks like a copy of the label",
)
@parametrize_with_checks(
    [mw.WidthClassifier(), mw.WidthThresholdClassifier(LogisticRegression())],
    expected_failed_checks=expected_failures,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def expected_failures_when_selective(_):
    return {
        "check_estimators_nan_inf": "its labels are noise, and its six held-out rows can guarantee nothing"
    }


# Their tables have a few dozen rows, which can guarantee only the mildest of targets.
@parametrize_with_checks(
    [mw.SelectiveClassifier(max_error=0.99, confidence=0.6, holdout=0.6)],
    expected_failed_checks=expected_failures_when_selective,
)
def test_scikit_learns_checks_of_a_selective_classifier(estimator, check):
    check(estimator)


def expected_failures_of_a_score(_):
    return {"check_classifiers_train": "predict follows the passing total, whose risk need not be one half"}


@pytest.mark.filterwarnings(
    "ignore:The guarantee is no better than chance",
    "ignore:The score is empty",
    "ignore:Skipped .* record of the outcome",
)
@parametrize_with_checks([mw.ScoreClassifier()], expected_failed_checks=expected_failures_of_a_score)
def test_scikit_learns_checks_of_a_score(estimator, check):
    check(estimator)


@pytest.mark.parametrize("pos_label", ["yes", "no"])
def test_the_score_classifier_is_fit_score_whichever_class_is_positive(pos_label):
    rows = planted(flipped=0.05).to_pandas().replace({"a": {9: np.nan}, "y": {0: "no", 1: "yes"}})
    columns = rows.drop(columns="y")
    model = pickle.loads(pickle.dumps(mw.ScoreClassifier(pos_label=pos_label).fit(columns, rows["y"])))
    found = mw.fit_score(rows, label="y", pos_label=pos_label)
    assert (model.rule_.items, model.certificate_) == (found.rule.items, found.certificate)
    calls = model.predict(columns.iloc[:, ::-1])
    assert calls.tolist() == found.rule.predict(rows).tolist()
    assert ((model.decision_function(columns) > 0) == (calls == "yes")).all()
    risks = model.predict_proba(columns)
    assert risks[:, list(model.classes_).index(pos_label)].tolist() == found.rule.risk(rows).tolist()
    assert risks.sum(axis=1) == pytest.approx(1)
    for method in (model.predict, model.decision_function, model.predict_proba):
        with pytest.raises(mw.InputError, match="no total for 900 rows.*SimpleImputer"):
            method(columns.assign(b=np.nan))


@pytest.mark.parametrize("pos_label", [None, 0])
def test_the_classifier_is_the_best_of_a_screening(pos_label):
    model = mw.WidthClassifier(pos_label=pos_label).fit(X, Y)
    best = mw.screen(X.assign(y=Y), label="y", pos_label=pos_label).best
    assert (X.columns[model.feature_], model.certificate_) == (best.rule.feature, best.certificate)
    on_cut = X.assign(**{best.rule.feature: model.cuts_[0]})
    for rows in (X, on_cut):
        assert model.predict(rows).tolist() == best.rule.predict(rows[best.rule.feature]).tolist()
        assert ((model.decision_function(rows) > 0) == (model.predict(rows) == 1)).all()


def test_the_decision_function_is_finite_with_no_cuts():
    with pytest.warns(UserWarning, match="no better than chance"):
        model = mw.WidthClassifier(max_cuts=0).fit(X, Y)
    assert np.isfinite(model.decision_function(X).sum())


@pytest.mark.parametrize(
    "last", [mw.WidthClassifier(), mw.WidthThresholdClassifier(LinearSVC(), pos_label=0)]
)
@pytest.mark.filterwarnings("ignore:The margin of 0.1 was applied to 30 columns", "ignore:A range fits")
def test_pipelines_and_grid_search(last):
    pipeline = make_pipeline(StandardScaler(), last)
    grid = {f"{pipeline.steps[-1][0]}__margin": [0, 0.1]}
    assert GridSearchCV(pipeline, grid, cv=2, scoring="roc_auc").fit(X, Y).best_score_ > 0.9


def test_the_threshold_is_chosen_on_rows_that_the_model_never_saw():
    rng = np.random.default_rng(0)
    with pytest.warns(UserWarning, match="No cut helps"):
        model = mw.WidthThresholdClassifier(DecisionTreeClassifier(random_state=0)).fit(
            rng.random((1000, 2)), rng.integers(0, 2, 1000)
        )
    assert model.certificate_.rows == 300
    assert model.certificate_.error.bound > 0.5


def test_a_frozen_model_uses_every_row():
    trained = make_pipeline(StandardScaler(), LogisticRegression()).fit(X[:200], Y[:200])
    model = mw.WidthThresholdClassifier(FrozenEstimator(trained), min_sensitivity=0.9, pos_label=0).fit(
        X[200:], Y[200:]
    )
    scores = trained.predict_proba(X[200:])[:, 0]
    assert (
        model.threshold_
        == mw.fit(scores, Y[200:], pos_label=0, direction="higher", min_sensitivity=0.9).rule.cuts[0]
    )
    assert ((model.predict(X[200:]) == 0) == (scores > model.threshold_)).all()


SCALED = (X - X.mean()) / X.std()
CHANGES = [
    {"pos_label": 0},
    {"pos_label": 1},
    {"response_method": "decision_function"},
    {"estimator": LinearSVC()},
]


@pytest.mark.parametrize("pos_label", [None, 0])
@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("older_pickle", [False, True])
def test_parameters_set_after_the_fit_change_no_prediction(pos_label, change, older_pickle):
    model = mw.WidthThresholdClassifier(pos_label=pos_label).fit(SCALED, Y)
    before = model.decision_function(SCALED).tolist()
    if older_pickle:
        del model._fitted_response
        model = pickle.loads(pickle.dumps(model))
    model.set_params(**change)
    for changed in (model, pickle.loads(pickle.dumps(model))):
        assert changed.decision_function(SCALED).tolist() == before


def test_another_frozen_model_set_after_the_fit_changes_no_prediction():
    first, second = (LogisticRegression().fit(SCALED[:200], y[:200]) for y in (Y, 1 - Y))
    model = mw.WidthThresholdClassifier(FrozenEstimator(first)).fit(SCALED[200:], Y[200:])
    before = model.predict(SCALED).tolist()
    assert model.set_params(estimator__estimator=second).predict(SCALED).tolist() == before


@pytest.mark.parametrize("kind", [mw.WidthClassifier, mw.WidthThresholdClassifier])
def test_a_refit_keeps_nothing_of_the_fit_before(kind):
    model = kind().fit(SCALED, Y).fit(SCALED.to_numpy()[:, :5], Y)
    assert (hasattr(model, "feature_names_in_"), model.n_features_in_) == (False, 5)
    with pytest.raises(mw.InputError, match="pos_label is 1"):
        model.set_params(pos_label=1).fit(SCALED, np.where(Y, "a", "b"))
    with pytest.raises(NotFittedError, match="not fitted"):
        model.predict(SCALED)


def test_a_frozen_model_must_be_a_classifier_or_a_detector():
    with pytest.raises(mw.InputError, match="The frozen LinearRegression has no classes_"):
        mw.WidthThresholdClassifier(FrozenEstimator(LinearRegression().fit(X, Y))).fit(X, Y)


@pytest.mark.parametrize("kind", [mw.WidthClassifier, mw.WidthThresholdClassifier])
@pytest.mark.parametrize("weight", [20, 20.5])
def test_weights_steer_the_rule_and_carry_no_guarantee(kind, weight):
    weights = np.where(Y, weight, 1)
    plain, weighed = kind().fit(SCALED, Y), kind().fit(SCALED, Y, sample_weight=weights)
    assert weighed.predict(SCALED).sum() > plain.predict(SCALED).sum()
    assert (weighed.certificate_.error.bound, weighed.result_.notices[0][:26]) == (
        None,
        "Weights carry no guarantee",
    )
    with pytest.raises(mw.InputError, match="weights carry no guarantee"):
        kind(min_sensitivity=0.5).fit(SCALED, Y, sample_weight=weights)


@pytest.mark.parametrize("kind", [mw.WidthClassifier, mw.WidthThresholdClassifier])
def test_groups_are_routed(kind):
    params = {"groups": np.arange(len(Y)) // 2}
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(StandardScaler(), kind())
        found = cross_validate(pipeline, X, Y, cv=GroupKFold(2), params=params, return_estimator=True)
    assert all(one[-1].certificate_.clusters < one[-1].certificate_.rows for one in found["estimator"])


class Stopping(LogisticRegression):
    """Its `fit` is like that of XGBoost."""

    def fit(self, X, y, eval_set=None, margins=None):
        self.given_ = eval_set, len(margins), len(y)
        return super().fit(X, y)


@pytest.mark.parametrize("pairs", [1, 2])
def test_an_eval_set_goes_to_the_model_whole(pairs):
    later = [(SCALED[500:], Y[500:])] * pairs
    model = mw.WidthThresholdClassifier(Stopping()).fit(
        SCALED[:500], Y[:500], eval_set=later, margins=[0] * 500
    )
    assert model.estimator_.given_[0] is later
    assert model.estimator_.given_[1:] == (350, 350)


@pytest.mark.filterwarnings("ignore:No cut helps", "ignore:The guarantee is no better")
@pytest.mark.parametrize("routed", [False, True])
@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("cv", [None, 2])
@pytest.mark.filterwarnings("ignore:No cut helps")  # the labels are noise
def test_groups_reach_an_inner_search(cv, piped, routed):
    """Each row comes three times, so a tree is perfect unless its folds keep the copies together."""
    rows = np.repeat(np.arange(200), 3)
    search = GridSearchCV(DecisionTreeClassifier(random_state=0), {}, cv=GroupKFold(3))
    model = mw.WidthThresholdClassifier(make_pipeline(StandardScaler(), search) if piped else search, cv=cv)
    with sklearn.config_context(enable_metadata_routing=routed):
        inner = model.fit(SCALED.iloc[rows], rows // 2 % 2, groups=rows).estimator_
    assert (inner[-1] if piped else inner).best_score_ < 0.7


@pytest.mark.parametrize(
    "inner",
    [
        GridSearchCV(LogisticRegression(), {}, cv=2),
        make_pipeline("passthrough", AdaBoostClassifier(n_estimators=2)),
    ],
)
def test_a_model_that_takes_no_groups_gets_none(inner):
    model = mw.WidthThresholdClassifier(inner).fit(SCALED, Y, groups=np.arange(len(Y)) // 2)
    assert model.certificate_.clusters == 86


@pytest.mark.parametrize(
    "model",
    [
        mw.WidthClassifier(),
        mw.WidthThresholdClassifier(),
        mw.WidthThresholdClassifier(make_pipeline(StandardScaler(), LogisticRegression())),
    ],
)
def test_a_calibration_passes_its_weights_on(model):
    fitted = CalibratedClassifierCV(model, cv=2).fit(SCALED, Y, sample_weight=np.where(Y, 0.5, 2))
    assert (
        fitted.calibrated_classifiers_[0]
        .estimator.result_.notices[0]
        .startswith("Weights carry no guarantee")
    )


def test_a_fold_that_trains_on_one_class_is_refused():
    with pytest.raises(mw.InputError, match="cv leaves the model with only one class"):
        mw.WidthThresholdClassifier(DecisionTreeClassifier(), cv=2).fit(SCALED, Y, groups=Y)


def test_weights_for_the_model_alone_keep_the_guarantee():
    weights = np.where(Y, 0.01, 1)
    with sklearn.config_context(enable_metadata_routing=True):
        model = mw.WidthThresholdClassifier(
            LogisticRegression().set_fit_request(sample_weight="own"), min_recall=0.9
        )
        model.fit(SCALED, Y, own=weights)
    assert model.certificate_.sensitivity.bound >= 0.9
    assert (
        model.estimator_.intercept_ < mw.WidthThresholdClassifier().fit(SCALED, Y).estimator_.intercept_ - 1
    )


def test_probabilities_and_nan_are_the_models_own():
    holed = X.mask(np.random.default_rng(0).random(X.shape) < 0.1)
    model = mw.WidthThresholdClassifier(HistGradientBoostingClassifier(max_iter=9)).fit(holed, Y)
    assert (model.predict_proba(holed) == model.estimator_.predict_proba(holed)).all()
    assert model.score(holed, Y) > 0.9
    assert not hasattr(mw.WidthThresholdClassifier(LinearSVC()), "predict_proba")


def test_cross_validated_scores_guarantee_nothing():
    model = mw.WidthThresholdClassifier(cv=5, min_sensitivity=0.95).fit(SCALED, Y)
    scores = cross_val_predict(LogisticRegression(), SCALED, Y, cv=5, method="predict_proba")[:, 1]
    assert model.threshold_ == mw.fit(scores, Y, direction="higher", min_sensitivity=0.95).rule.cuts[0]
    assert (model.estimator_.coef_ == LogisticRegression().fit(SCALED, Y).coef_).all()
    assert (model.certificate_.sensitivity.bound, "nothing is guaranteed" in model.result_.notices[0]) == (
        None,
        True,
    )
    assert "guaranteeing" not in model.result_.to_html()
    with pytest.raises(mw.InputError, match="one group on both sides"):
        model.set_params(cv=list(KFold(3).split(X))).fit(SCALED, Y, groups=np.arange(len(Y)) % 7)


@pytest.mark.parametrize("target", [{"coverage": 0.95}, {"max_flagged": 0.05}])
@pytest.mark.parametrize("frozen", [False, True])
def test_a_detectors_threshold_comes_from_rows_that_it_never_saw(target, frozen):
    old, known, new = np.random.default_rng(0).normal(size=(3, 2000, 2))
    detector = IsolationForest(n_estimators=20, random_state=0)
    model = mw.WidthThresholdClassifier(
        FrozenEstimator(detector.fit(old)) if frozen else detector, **target
    ).fit(known)
    assert (model.result_.rows, model.result_.coverage >= 0.95) == (2000 if frozen else 600, True)
    assert 0.02 < (model.predict(new) == -1).mean() < 0.06
    assert pickle.loads(pickle.dumps(model)).predict([[0, 0], [9, 9]]).tolist() == [1, -1]


def test_a_detector_with_labels():
    rows = np.random.default_rng(0).normal(size=(2000, 2))
    model = mw.WidthThresholdClassifier(IsolationForest(n_estimators=20, random_state=0), max_flagged=0.1)
    assert model.fit(rows, (rows**2).sum(axis=1) > 8).certificate_.sensitivity.observed > 0.8
    with pytest.raises(mw.InputError, match="either coverage or max_flagged"):
        model.set_params(max_flagged=None).fit(rows)


def test_a_detector_keeps_minus_one_for_an_anomaly():
    rows = np.random.default_rng(0).normal(size=(2000, 2))
    model = mw.WidthThresholdClassifier(IsolationForest(n_estimators=20, random_state=0), max_flagged=0.1)
    model.fit(rows, np.where((rows**2).sum(axis=1) > 8, -1, 1))
    assert model.predict([[0, 0], [9, 9]]).tolist() == [1, -1]
    with pytest.raises(mw.InputError, match=r"pass 0\.95\.$"):
        model.set_params(max_flagged=None, coverage=95).fit(rows)
