import pickle

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import IsolationForest
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import maxwidth as mw

X, Y = load_breast_cancer(return_X_y=True, as_frame=True)


@parametrize_with_checks([mw.WidthClassifier(), mw.WidthThresholdClassifier(LogisticRegression())])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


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
    assert np.isfinite(mw.WidthClassifier(max_cuts=0).fit(X, Y).decision_function(X).sum())


@pytest.mark.parametrize(
    "last", [mw.WidthClassifier(), mw.WidthThresholdClassifier(LinearSVC(), pos_label=0)]
)
def test_pipelines_and_grid_search(last):
    pipeline = make_pipeline(StandardScaler(), last)
    grid = {f"{pipeline.steps[-1][0]}__margin": [0, 0.1]}
    assert GridSearchCV(pipeline, grid, cv=2, scoring="roc_auc").fit(X, Y).best_score_ > 0.9


def test_the_threshold_is_chosen_on_rows_that_the_model_never_saw():
    rng = np.random.default_rng(0)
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


@pytest.mark.parametrize("model", [IsolationForest(n_estimators=3), LinearRegression()])
def test_a_frozen_model_must_be_a_classifier(model):
    with pytest.raises(mw.InputError, match=f"The frozen {type(model).__name__} has no classes_"):
        mw.WidthThresholdClassifier(FrozenEstimator(model.fit(X, Y))).fit(X, Y)
