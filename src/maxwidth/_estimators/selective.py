"""Any classifier, with a guarantee on the answers that it is sure of."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.utils import _safe_indexing, get_tags, indexable
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, check_is_fitted, column_or_1d

from maxwidth._analyses.abstain.fitting import LABELS, choose_cuts
from maxwidth._analyses.abstain.function import answers, target_options
from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, switch
from maxwidth._base.wording import listed
from maxwidth._columns.declarations import Declarations
from maxwidth._data.roles import Roles
from maxwidth._estimators.base import warn_of
from maxwidth._estimators.scores import RESPONSES, split_rows, trained, unrouted
from maxwidth._tally.clusters import read_clusters


class SelectiveClassifier(MetaEstimatorMixin, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier of any number of classes, which says which of its answers may stand without a second look.

    `predict` gives the model's answer for every row. Of those that it `accepts`, at most `max_error` are wrong, with
    the guarantee of `maxwidth.abstain`.

    Parameters
    ----------
    estimator
        A classifier with `predict_proba` or `decision_function`; logistic regression by default. One that is wrapped in
        `sklearn.frozen.FrozenEstimator` is used as it is, and then every row given to `fit` must be new to it.
    max_error, confidence
        As in `maxwidth.abstain`.
    by_class
        Whether each predicted class gets its own cut, so that the target holds in each.
    holdout, random_state
        The share of the rows that is kept from the model to choose the cut on, and the seed of that draw.

    Attributes
    ----------
    estimator_
        The fitted model. It is not refitted on all the rows, which would void the guarantee.
    rule_, result_
        The rule on the model's score for its own answer, and the whole `Abstention`.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, y = make_blobs(2000, centers=3, random_state=0)
    >>> model = SelectiveClassifier(max_error=0.05).fit(X, y)
    >>> stands = model.accepts(X)
    >>> bool((model.predict(X) != y)[stands].mean() < 0.05)
    True
    """

    __module__ = "maxwidth"
    # Clusters that went unnoticed would break the guarantee, so they are taken whenever they are offered.
    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        estimator: Any = None,
        *,
        max_error: float = 0.05,
        by_class: bool = False,
        holdout: float = 0.3,
        confidence: float = 0.95,
        random_state: Any = 0,
    ) -> None:
        self.estimator = estimator
        self.max_error = max_error
        self.by_class = by_class
        self.holdout = holdout
        self.confidence = confidence
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """`groups` names each row's cluster, as `cluster` does in `maxwidth.abstain`. Whole clusters are held out."""
        self.__dict__.pop("rule_", None)
        options = target_options(self.max_error, self.confidence, 0)
        y = column_or_1d(y, warn=True)
        assert_all_finite(y, input_name="y")
        check_classification_targets(y)
        X, y = indexable(X, y)
        groups = None if groups is None else np.unique(read_clusters(groups, len(y)), return_inverse=True)[1]
        model, held = self._model(), np.arange(len(y))
        if isinstance(model, FrozenEstimator):
            self.estimator_ = FrozenEstimator(model.estimator)
        elif len(np.unique(y)) < 2:
            raise InputError(f"A model needs two classes to learn from; y has {len(np.unique(y))} class.")
        else:
            held, train = split_rows(X, len(y), y, groups, self.holdout, self.random_state)
            self.estimator_ = trained(model, X, y, unrouted(model, None, groups), train, len(y))
        for name in ("classes_", "n_features_in_", "feature_names_in_"):
            if hasattr(self.estimator_, name):
                setattr(self, name, getattr(self.estimator_, name))
        rows = self._answers(_safe_indexing(X, held))
        if set(self.classes_).isdisjoint(y):
            raise InputError(
                f"y has none of the model's classes, which are {listed(self.classes_.tolist())}. Give the labels as "
                "the model was trained on them."
            )
        by = rows["class"] if switch("by_class", self.by_class) else None
        roles = Roles(by=by, cluster=None if groups is None else groups[held])
        data = answers(rows["score"], rows["class"] == y[held], roles, Declarations())
        try:
            self.result_ = choose_cuts(data, self.max_error, options, len(self.classes_))
        except InputError as error:
            hint = "" if len(held) == len(y) else " These are only the rows that were held out from training."
            raise InputError(f"{error}{hint}") from None
        warn_of([one for one in self.result_.notices if one.code == "always_deferred"])
        self.rule_ = self.result_.rule
        return self

    def predict(self, X: Any) -> Array:
        """The model's answer for every row, whether or not it is accepted."""
        check_is_fitted(self)
        return self.estimator_.predict(X)

    def accepts(self, X: Any) -> Array:
        """For each row, whether its answer may stand."""
        check_is_fitted(self)
        rows = self._answers(X)
        return self.rule_.predict(rows if self.rule_._by else rows["score"]) == LABELS[1]

    @available_if(lambda self: hasattr(getattr(self, "estimator_", self._model()), "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Array:
        """The model's own probabilities."""
        check_is_fitted(self)
        return self.estimator_.predict_proba(X)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "rule_")

    def __sklearn_tags__(self) -> Any:
        tags, inner = super().__sklearn_tags__(), get_tags(self._model()).input_tags
        tags.input_tags.sparse, tags.input_tags.allow_nan = inner.sparse, inner.allow_nan
        return tags

    def _model(self) -> Any:
        return LogisticRegression() if self.estimator is None else self.estimator

    def _answers(self, X: Any) -> dict[str, Array]:
        """Each row's class, and its greatest probability or, failing that, its lead over the next class."""
        model = self.estimator_
        if hasattr(model, RESPONSES[0]):
            scores = model.predict_proba(X).max(axis=1)
        elif not hasattr(model, RESPONSES[1]):
            raise InputError(f"The model has no {' or '.join(RESPONSES)}.")
        elif (decisions := model.decision_function(X)).ndim == 1:
            scores = np.abs(decisions)
        else:
            scores = np.diff(np.sort(decisions, axis=1)[:, -2:], axis=1)[:, 0]
        return {"score": scores.astype(np.float64), "class": np.ravel(model.predict(X))}
