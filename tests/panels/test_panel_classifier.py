import pickle

import numpy as np
import polars as pl
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

import maxwidth as mw
from planted import SIGNS, checklist, planted

ROWS = planted().with_columns(pl.col("a").replace(9, None), pl.col("job").replace("own", None))
X, Y = ROWS.drop("y"), np.array(["no", "yes"])[ROWS["y"]]


# Their tables are tiny or random, which the estimator rightly points out.
@pytest.mark.filterwarnings(
    "ignore:The guarantee is no better than chance", "ignore:No condition does clearly"
)
@parametrize_with_checks([mw.PanelClassifier()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("frame", [X, X.to_pandas()], ids=["polars", "pandas"])
def test_frames_with_text_and_missing_values_are_matched_by_name(frame):
    model = pickle.loads(pickle.dumps(mw.PanelClassifier().fit(frame, Y)))
    assert checklist(model.rule_) == ["a > 5.5, or is missing", *SIGNS[1:]]
    assert model.certificate_ == mw.fit_panel(ROWS, label="y").certificate
    assert model.predict(frame[["job", "b", "noise", "a"]]).tolist() == Y.tolist()


def test_the_decision_function_is_finite_and_follows_the_classes_whichever_is_positive():
    model = mw.PanelClassifier(pos_label="no").fit(X, Y)
    scores = model.decision_function(X)
    assert model.rule_.labels == ("yes", "no")
    assert np.isfinite(scores.sum())
    assert (scores > 0).tolist() == (Y == "yes").tolist()


def test_the_columns_of_an_array_are_numbered():
    model = mw.PanelClassifier(margin={"x1": 0.1}).fit(X.select("a", "b").to_numpy(), Y)
    assert (model.rule_.features, model.certificate_.margin) == (("x0", "x1"), {"x1": 0.1})


def test_groups_and_a_grid_search():
    assert mw.PanelClassifier().fit(X, Y, groups=np.arange(900) // 3).certificate_.clusters == 90
    search = GridSearchCV(mw.PanelClassifier(), {"max_conditions": [1, 3]}, cv=2).fit(X.to_pandas(), Y)
    assert (search.best_params_, search.best_score_) == ({"max_conditions": 3}, 1)


def test_a_new_blank_is_refused_with_advice_that_works():
    rows = planted().select("a", "b")
    model, blank = mw.PanelClassifier().fit(rows, Y), rows.with_columns(a=None, b=None).cast(pl.Float64)
    with pytest.raises(mw.InputError, match=r"no call for 900 rows.*rule_.predict\(X, missing=None\)"):
        model.predict(blank)
    assert set(model.rule_.predict(blank, missing=None)) == {None}
