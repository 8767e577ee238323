"""A guaranteed threshold for any scoring model."""

import math
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn import get_config
from sklearn.base import MetaEstimatorMixin, is_outlier_detector
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.utils import _safe_indexing, get_tags, indexable
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping, process_routing
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import assert_all_finite, check_is_fitted, column_or_1d

from maxwidth._analyses.cutoff.steps import fit_source
from maxwidth._analyses.limits.tolerance import Asked, tolerance_limits
from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, choice, share
from maxwidth._base.notice import Notice
from maxwidth._base.wording import listed
from maxwidth._columns.labels import Classes
from maxwidth._estimators.base import RuleClassifier
from maxwidth._estimators.scores import RESPONSES, folds, scores_of, split_rows, trained, unrouted
from maxwidth._fit.options import Options, read_options
from maxwidth._learners.targets import BUDGET
from maxwidth._migrations.pickles import upgraded_threshold
from maxwidth._rules.cuts import segments_of
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.source import Source
from maxwidth._tally.clusters import read_clusters
from maxwidth._tally.rows import UNLABELLED, check_not_both, read_amounts, read_rows

# The options of `fit` that a threshold has no use for, or has its own for.
_DECIDED = ("max_cuts", "direction", "holdout", "seed", "domain")
_CROSS_VALIDATED = Notice(
    "cross_validated",
    "The scores are cross-validated, so they are not independent, and not those of the final model. The figures are "
    "estimates, and nothing is guaranteed. For a guarantee, leave cv out, or certify the rule on new rows.",
)


class WidthThresholdClassifier(MetaEstimatorMixin, RuleClassifier, without=_DECIDED):  # type: ignore[misc]
    """Choose a model's threshold, with a guarantee, on rows that the model was not trained on.

    Parameters
    ----------
    estimator
        A classifier with `predict_proba` or `decision_function`; logistic regression by default. Or an anomaly
        detector such as `IsolationForest`, whose score is then minus its `score_samples`. One wrapped in
        `sklearn.frozen.FrozenEstimator` is used as it is, and then every row given to `fit` must be new to it.
    holdout
        The share of the rows that is kept from the model, to choose the threshold on.
    response_method
        "predict_proba" or "decision_function". "auto" takes the first of these that the model has.
    random_state
        Seeds the split.
    cv
        In place of a hold-out, choose the threshold on cross-validated scores, and then train on all the rows. It
        suits small data, but **nothing is guaranteed**, and every bound is None: the scores are not independent, and
        are not those of the final model. It is a number of folds, or a splitter.
    coverage
        For a detector that is fitted with no `y`: the share of future rows to pass, as in `maxwidth.limits`.
        `max_flagged` is the same, from the other side. As in the detector, `predict` gives -1 for an anomaly, else 1.
    method, objective, margin, pos_label, confidence, cost_ratio, prevalence, min_sensitivity, ...
        As in `maxwidth.fit`. Higher scores are positive, and `pos_label` is `classes_[1]` by default, or -1 for a
        detector whose labels are -1 and 1.

    Attributes
    ----------
    estimator_
        The fitted model. Without `cv` it is not refitted on all the rows, which would void the guarantee.
    threshold_ : float
        A row is positive when its score is greater than this, or equal if `rule_.equal` says "above".
    cuts_, rule_, certificate_, result_
        The cuts, `Rule`, `Certificate` and whole `Fit`, on the scores. With no `y`, the last two are None and `Limits`.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(1000, random_state=0)
    >>> WidthThresholdClassifier(min_sensitivity=0.9).fit(X, y).certificate_.sensitivity.bound >= 0.9
    True
    """

    __metadata_request__fit: ClassVar = {"groups": True, "sample_weight": True}

    def __init__(
        self,
        estimator: Any = None,
        *,
        holdout: float = 0.3,
        response_method: str = "auto",
        random_state: Any = 0,
        pos_label: Any = None,
        cv: Any = None,
        coverage: float | None = None,
    ) -> None:
        self.cv, self.coverage = cv, coverage
        self.estimator, self.holdout, self.pos_label = estimator, holdout, pos_label
        self.response_method, self.random_state = response_method, random_state

    def fit(
        self, X: Any, y: Any = None, groups: Any = None, sample_weight: Any = None, **params: Any
    ) -> Self:
        """Train the model, and choose its threshold.

        `groups` names each row's cluster, as `cluster` does in `maxwidth.fit`, and whole clusters are held out. A model
        that takes groups gets them too. `sample_weight` steers the model and the threshold, so that there are no
        bounds. The `params` go to the model. An `eval_set` among them must have none of the rows of `X`.
        """
        for name in [name for name in vars(self) if name.endswith("_") and not name.startswith("_")]:
            delattr(self, name)
        self._fitted_response = choice("response_method", self.response_method, ("auto", *RESPONSES))
        weights = sample_weight
        model = self._model()
        frozen = isinstance(self.estimator, FrozenEstimator)
        options = read_options(weights is not None, direction="higher", **self._fit_options())
        if y is None and is_outlier_detector(model):
            classes = self._for_no_labels(options, weights)
        else:
            y = column_or_1d(y, warn=True)
            assert_all_finite(y, input_name="y")
            classes = self._read_classes(y)
            if self.coverage is not None:
                raise InputError(
                    "coverage is for a detector that is fitted with no y. With labels, use min_specificity."
                )
        X, y = indexable(X, y)
        size = X.shape[0] if hasattr(X, "shape") else len(X)
        check_not_both(weights, groups)
        groups = None if groups is None else np.unique(read_clusters(groups, size), return_inverse=True)[1]
        weights = read_amounts(weights, "sample_weight", size)
        held = np.arange(size)
        if get_config()["enable_metadata_routing"]:
            given = {"groups": groups, "sample_weight": weights}
            own = {name: one for name, one in given.items() if one is not None}
            params = process_routing(self, "fit", **own, **params).estimator.fit
        else:
            params = unrouted(model, weights, groups) | params
        if frozen:
            if self.cv is not None:
                raise InputError("cv and a frozen model contradict each other: it cannot be trained again.")
            # A wrapper of its own, since set_params can put another model into the caller's.
            self.estimator_ = FrozenEstimator(model.estimator)
            classes = classes if is_outlier_detector(model) else self._read_classes(self._frozen_classes())
            scores = self._scores(X, classes.labels[1])
        elif len(self.classes_) < 2:
            raise InputError(f"A model needs two classes to learn from; y has {len(self.classes_)} class.")
        elif self.cv is None:
            held, train = split_rows(X, size, y, groups, self.holdout, self.random_state)
            self.estimator_ = trained(model, X, y, params, train, size)
            scores = self._scores(_safe_indexing(X, held), classes.labels[1])
        else:
            scores = np.empty(size)
            for train, test in folds(self.cv, X, y, groups):
                self.estimator_ = trained(model, X, y, params, train, size)
                scores[test] = self._scores(_safe_indexing(X, test), classes.labels[1])
            self.estimator_ = trained(model, X, y, params, held, size)
        for name in ("n_features_in_", "feature_names_in_"):
            if hasattr(self.estimator_, name):
                setattr(self, name, getattr(self.estimator_, name))
        y, weights, groups = (None if one is None else one[held] for one in (y, weights, groups))
        if weights is not None and not weights.any():
            raise InputError(
                "sample_weight is zero in all the rows that choose the threshold, in either class."
            )
        labels = UNLABELLED if y is None else y
        rows = read_rows(
            scores, labels, lambda _: classes, sample_weight=weights, feature="score", cluster=groups
        )
        try:
            self._choose(ArraySource(rows), options, y is not None)
        except InputError as error:
            if frozen or self.cv is not None:
                raise
            raise InputError(
                f"{error} These are only the rows held out from training: raise holdout, or divide what is "
                f"lacking by {self.holdout:g} for the rows to add."
            ) from None
        return self

    @available_if(lambda self: hasattr(getattr(self, "estimator_", self._model()), "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Array:
        """The model's own probabilities, on which the threshold has no effect."""
        check_is_fitted(self)
        return self.estimator_.predict_proba(X)

    def get_metadata_routing(self) -> Any:
        """Where scikit-learn is to send `groups`, `sample_weight` and whatever the model asks for."""
        mapping = MethodMapping().add(caller="fit", callee="fit")
        router = MetadataRouter(owner=type(self).__name__).add_self_request(self)
        return router.add(estimator=self._model(), method_mapping=mapping)

    def _for_no_labels(self, options: Options, weights: Any) -> Classes:
        if (self.coverage is None) == (self.max_flagged is None) or options.targets.keys() - {BUDGET}:
            raise InputError(
                "With no y, a detector's threshold takes either coverage or max_flagged, and no other target."
            )
        if self.cv is not None or weights is not None:
            raise InputError(
                "With no y, the threshold is a guarantee and nothing else, which cv or weights would void."
            )
        if self.prevalence is not None or self.pos_label is not None:
            raise InputError("With no y there are no classes, so prevalence and pos_label have no meaning.")
        if self.coverage is not None:
            share("coverage", self.coverage)
        self.classes_ = np.array([-1, 1])
        return Classes((1, -1), ())

    def _usual_positive(self, found: list[Any]) -> Any:
        """A detector's own label for an anomaly is -1."""
        return -1 if found == [-1, 1] and is_outlier_detector(self._model()) else found[-1]

    def _choose(self, source: Source, options: Options, labelled: bool) -> None:
        if labelled:
            void = self.cv is not None
            self._keep(fit_source(source, replace(options, void=void)), [_CROSS_VALIDATED] if void else [])
        else:
            coverage = share("coverage", options.targets.get(BUDGET, self.coverage))
            self.result_ = tolerance_limits(
                source, Asked(coverage, "lower", options.confidence, options.margin)
            )
            self.rule_ = source.info.rule(segments_of(self.result_.rule))
            self.certificate_ = None
            self.cuts_ = self.rule_.cuts
        never = -math.inf if self.rule_.starts_positive else math.inf
        self.threshold_ = float(self.cuts_[0]) if len(self.cuts_) else never

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        inner = get_tags(self._model()).input_tags
        tags.input_tags.sparse, tags.input_tags.allow_nan = inner.sparse, inner.allow_nan
        return tags

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(upgraded_threshold(state))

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
        if self.estimator is not None:
            return self.estimator
        routed = get_config()["enable_metadata_routing"]
        return LogisticRegression().set_fit_request(sample_weight=True) if routed else LogisticRegression()

    def _values(self, X: Any) -> Array:
        check_is_fitted(self)
        return self._scores(X, self.rule_.labels[1])

    def _scores(self, X: Any, positive: Any) -> Array:
        """The score of the positive class. It reads no parameter, since those may have changed since `fit`."""
        return scores_of(self.estimator_, X, self._fitted_response, bool(positive == self.classes_[1]))
