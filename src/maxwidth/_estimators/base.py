"""What the estimators share."""

import inspect
import warnings
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import wraps
from typing import Any, ClassVar

import narwhals as nw
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets, type_of_target

from maxwidth._analyses.cutoff.result import Fit
from maxwidth._base.compiled import Array
from maxwidth._base.declared import options_of
from maxwidth._base.errors import ChoiceError, InputError, switch
from maxwidth._base.notice import Notice
from maxwidth._base.wording import listed, shown, unused_name
from maxwidth._columns.column import EXACT_INTEGERS
from maxwidth._columns.keys import LARGEST_FLOAT
from maxwidth._columns.labels import Classes, python_label, rest_label
from maxwidth._evidence.certificate import Certificate
from maxwidth._fit.options import Options
from maxwidth._sources.engines.frames import Frame
from maxwidth._sources.engines.identifiers import check_independent
from maxwidth._tally.rows import read_amounts

# These notices only say what follows from the parameters, so they are no warnings.
_ASKED_FOR = (
    "no_guarantee",
    "held_out",
    "no_paper_bounds",
    "columns_searched",
)


class RuleClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A binary classifier that applies a rule to one number for each row."""

    pos_label: Any
    independent: bool
    # Clusters that went unnoticed would break the guarantee, so they are taken whenever they are offered.
    __metadata_request__fit: ClassVar = {"groups": True}
    _options: ClassVar[list[str]]
    _largest_width: ClassVar[float] = LARGEST_FLOAT
    certificate_: Certificate | None
    rule_: Any

    def __init_subclass__(cls, without: Collection[str] | None = None, **others: Any) -> None:
        """Given `without`, add the other options of `fit` to the constructor, where scikit-learn looks for them.

        After `class Model(RuleClassifier, without=["seed"])`, `Model(margin=1)` works, and `Model(seed=1)` does not.
        """
        super().__init_subclass__(**others)
        if without is None:
            return
        defaults = {name: one.default for name, one in options_of(Options).items() if name not in without}
        own = cls.__init__
        signature = inspect.signature(cls.__init__)

        @wraps(own)
        def __init__(self: Any, *arguments: Any, **given: Any) -> None:
            vars(self).update({name: given.pop(name, default) for name, default in defaults.items()})
            own(self, *arguments, **given)

        added = (
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=value)
            for name, value in defaults.items()
        )
        vars(__init__)["__signature__"] = signature.replace(
            parameters=[*signature.parameters.values(), *added]
        )
        cls.__init__, cls._options, cls.__module__ = __init__, list(defaults), "maxwidth"  # type: ignore[method-assign]

    def decision_function(self, X: Any) -> Array:
        """The width: the distance to the nearest cut, kept finite, and positive exactly for `classes_[1]`."""
        values = self._values(X)
        sign = np.where(self.rule_.predict(values) == self.classes_[0], -1.0, 1.0)
        distance = np.abs(self.rule_.width(values)) if len(getattr(self, "cuts_", [0])) else 1.0
        return sign * np.clip(distance, np.finfo(float).tiny, self._largest_width)

    def predict(self, X: Any) -> Array:
        second = self.decision_function(X) > 0
        return self.classes_[second.astype(int)]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "rule_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _values(self, X: Any) -> Any:
        raise NotImplementedError

    def _read_classes(self, y: Array) -> Classes:
        """This drops any earlier rule, so that a fit that fails cannot leave it beside the new classes."""
        self.__dict__.pop("rule_", None)
        if not len(y):
            raise InputError("There are no rows.")
        check_classification_targets(y)
        if (kind := type_of_target(y, input_name="y")) != "binary":
            raise InputError(f"Only binary classification is supported. The type of the target is {kind}.")
        self.classes_ = np.unique(y)
        found = [python_label(label) for label in self.classes_]
        positive = self._usual_positive(found) if self.pos_label is None else self.pos_label
        others = [label for label in found if label != positive]
        if len(others) == 2:
            raise InputError(f"pos_label is {shown(positive)}, but the labels are {listed(found)}.")
        return Classes((others[0] if others else rest_label(positive), positive), (positive,))

    def _check_independent(self, X: Any, y: Array, counts: Any, groups: Any) -> None:
        """A data frame may have an identifier among its columns."""
        if groups is not None or switch("independent", self.independent):
            return
        if not isinstance(frame := nw.from_native(X, eager_only=True, pass_through=True), nw.DataFrame):
            return
        label, sizes = (unused_name(name, frame.columns) for name in ("y", "counts"))
        added: dict[str, Any] = {label: np.unique(y, return_inverse=True)[1]}
        added |= {} if counts is None else {sizes: read_amounts(counts, "counts", len(y))}
        columns = (
            nw.new_series(name, values, backend=frame.implementation) for name, values in added.items()
        )
        try:
            whole = nw.maybe_reset_index(frame).with_columns(*columns)
            check_independent(Frame(whole), label, (), None if counts is None else sizes, None)
        except ChoiceError as error:
            raise InputError(f"{error.args[0]} Pass it to fit as groups, or set independent=True.") from None

    def _usual_positive(self, found: list[Any]) -> Any:
        return found[-1]

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An option that was added after the pickle was written has its default."""
        super().__setstate__(vars(type(self)()) | state)

    def _fit_options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._options}

    def _keep(self, result: Fit, notices: Sequence[Notice]) -> None:
        self.result_: Any = replace(result, notices=tuple(dict.fromkeys([*notices, *result.notices])))
        self.rule_, self.certificate_, self.cuts_ = result.rule, result.certificate, result.rule.cuts
        warn_of([notice for notice in result.notices if notice.code not in _ASKED_FOR])


def warn_of(notices: Sequence[Notice]) -> None:
    """Nobody prints an estimator's result, so its notices become warnings."""
    for notice in notices:
        warnings.warn(notice, UserWarning, stacklevel=3)


def repeats_or_weights(counts: Any, sample_weight: Any, rows: int) -> tuple[Any, Array | None]:
    """The counts and the weights. In scikit-learn, a whole weight is as good as so many copies of the row."""
    if (weights := read_amounts(sample_weight, "sample_weight", rows)) is None:
        return counts, None
    if not weights.any():
        raise InputError("Every sample_weight is zero.")
    whole = counts is None and (weights % 1 == 0).all() and weights.sum() < EXACT_INTEGERS
    return (weights, None) if whole else (counts, weights)
