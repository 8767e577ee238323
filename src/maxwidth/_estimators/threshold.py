"""A guaranteed threshold for any scoring model."""

import math
from typing import Any, Self

import numpy as np
from sklearn.base import MetaEstimatorMixin, clone
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.utils import _safe_indexing, check_random_state, get_tags, indexable
from sklearn.utils.validation import assert_all_finite, check_is_fitted, column_or_1d

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, choice, share
from maxwidth._base.wording import counted, listed
from maxwidth._estimators.base import RuleClassifier
from maxwidth._fit.options import read_options
from maxwidth._fit.steps import fit_source
from maxwidth._sources.arrays import ArraySource
from maxwidth._tally.clusters import read_clusters
from maxwidth._tally.rows import read_rows

_RESPONSES = ("predict_proba", "decision_function")
# The options of `fit` that a threshold has no use for, or has its own for.
_DECIDED = ("max_cuts", "direction", "holdout", "seed", "domain")


class WidthThresholdClassifier(MetaEstimatorMixin, RuleClassifier, without=_DECIDED):  # type: ignore[misc]
    """Choose a model's threshold, with a guarantee, on rows that the model was not trained on.

    Parameters
    ----------
    estimator
        A classifier with `predict_proba` or `decision_function`; logistic regression by default. One wrapped in
        `sklearn.frozen.FrozenEstimator` is used as it is, and then every row given to `fit` must be new to it.
    holdout
        The share of the rows that is kept from the model, to choose the threshold on.
    response_method
        "predict_proba" or "decision_function". "auto" takes the first of these that the model has.
    random_state
        Seeds the split.
    method, objective, margin, pos_label, confidence, cost_ratio, prevalence, min_sensitivity, ...
        As in `maxwidth.fit`. Higher scores are positive, and `pos_label` is `classes_[1]` by default.

    Attributes
    ----------
    estimator_
        The fitted model. It is not refitted on all the rows, which would void the guarantee.
    threshold_ : float
        A row is positive when its score is greater than this, or equal if `rule_.equal` says "above".
    cuts_, rule_, certificate_, result_
        The cuts, `Rule`, `Certificate` and whole `Fit`, on the scores.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(1000, random_state=0)
    >>> WidthThresholdClassifier(min_sensitivity=0.9).fit(X, y).certificate_.sensitivity.bound >= 0.9
    True
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        holdout: float = 0.3,
        response_method: str = "auto",
        random_state: Any = 0,
        pos_label: Any = None,
    ) -> None:
        self.estimator, self.holdout, self.pos_label = estimator, holdout, pos_label
        self.response_method, self.random_state = response_method, random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """`groups` names each row's cluster, as `cluster` does in `maxwidth.fit`. Whole clusters are held out."""
        for name in [name for name in vars(self) if name.endswith("_") and not name.startswith("_")]:
            delattr(self, name)
        self._fitted_response = choice("response_method", self.response_method, ("auto", *_RESPONSES))
        options = read_options(False, direction="higher", **self._fit_options())
        y = column_or_1d(y, warn=True)
        assert_all_finite(y, input_name="y")
        X, y = indexable(X, y)
        groups = None if groups is None else np.unique(read_clusters(groups, len(y)), return_inverse=True)[1]
        classes = self._read_classes(y)
        if isinstance(self.estimator, FrozenEstimator):
            # A wrapper of its own, since set_params can put another model into the caller's.
            self.estimator_ = FrozenEstimator(self.estimator.estimator)
            classes = self._read_classes(self._frozen_classes())
        else:
            held, train = self._split(y, groups)
            self.estimator_ = clone(self._model()).fit(_safe_indexing(X, train), y[train])
            X, y, groups = _safe_indexing(X, held), y[held], None if groups is None else groups[held]
        for name in ("n_features_in_", "feature_names_in_"):
            if hasattr(self.estimator_, name):
                setattr(self, name, getattr(self.estimator_, name))
        rows = read_rows(
            self._scores(X, classes.labels[1]), y, lambda _: classes, feature="score", cluster=groups
        )
        try:
            self._keep(fit_source(ArraySource(rows), options))
        except InputError as error:
            if isinstance(self.estimator, FrozenEstimator):
                raise
            raise InputError(
                f"{error} These are only the rows held out from training: raise holdout, or divide what is "
                f"lacking by {self.holdout:g} for the rows to add."
            ) from None
        self.threshold_ = (
            float(self.cuts_[0]) if len(self.cuts_) else -math.inf if self.rule_.starts_positive else math.inf
        )
        return self

    def __sklearn_tags__(self) -> Any:
        tags, inner = super().__sklearn_tags__(), get_tags(self._model()).input_tags
        tags.input_tags.sparse, tags.input_tags.allow_nan = inner.sparse, inner.allow_nan
        return tags

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Older pickles have only the parameter."""
        super().__setstate__({"_fitted_response": state["response_method"]} | state)

    def _frozen_classes(self) -> Array:
        if (known := getattr(self.estimator_, "classes_", None)) is None:
            raise InputError(
                f"The frozen {type(self.estimator_.estimator).__name__} has no classes_, so it is not known which "
                "class its scores favour. Freeze a fitted classifier, or pass the scores to maxwidth.fit."
            )
        if len(known) != 2 or np.ndim(known[0]) or not np.isin(self.classes_, known).all():
            raise InputError(f"The model's classes are {listed(known)}, but y has {listed(self.classes_)}.")
        return known

    def _model(self) -> Any:
        return LogisticRegression() if self.estimator is None else self.estimator

    def _split(self, y: Array, groups: Array | None) -> tuple[Array, Array]:
        """A plain random split, since a stratified one would not leave independent rows."""
        if len(self.classes_) < 2:
            raise InputError(f"A model needs two classes to learn from; y has {len(self.classes_)} class.")
        units = len(y) if groups is None else groups.max() + 1
        rng, size = check_random_state(self.random_state), math.ceil(share("holdout", self.holdout) * units)
        for _ in range(100):  # only a handful of rows in a class can need a second draw
            order = rng.permutation(units)
            held, train = (
                part if groups is None else np.flatnonzero(np.isin(groups, part))
                for part in np.split(order, [size])
            )
            if len(np.unique(y[train])) == 2:
                if groups is not None and len(np.unique(y[held])) < 2:
                    raise InputError(
                        f"The {counted(size, 'group')} that were held out have only one class. Raise holdout."
                    )
                return held, train
        raise InputError(f"holdout={self.holdout} of {len(y):,} rows leaves the model without both classes.")

    def _values(self, X: Any) -> Array:
        check_is_fitted(self)
        return self._scores(X, self.rule_.labels[1])

    def _scores(self, X: Any, positive: Any) -> Array:
        """The score of the positive class. It reads no parameter, since those may have changed since `fit`."""
        method = self._fitted_response
        found = [name for name in _RESPONSES if method in ("auto", name) and hasattr(self.estimator_, name)]
        if not found:
            raise InputError(f"The model has no {' or '.join(_RESPONSES) if method == 'auto' else method}.")
        scores = getattr(self.estimator_, found[0])(X)
        second = bool(positive == self.classes_[1])
        return scores[:, int(second)] if scores.ndim == 2 else scores if second else -scores
