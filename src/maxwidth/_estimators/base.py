"""What the two estimators share."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets, type_of_target

from maxwidth._fitting.options import OPTION_NAMES
from maxwidth._fitting.result import Fit
from maxwidth._values.compiled import Array
from maxwidth._values.errors import InputError, listed, shown
from maxwidth._values.keys import LARGEST_FLOAT
from maxwidth._values.labels import Classes, python_label, rest_label


class RuleClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A binary classifier that applies a rule to one number for each row."""

    pos_label: Any

    def decision_function(self, X: Any) -> Array:
        """The width: the distance to the nearest cut, kept finite, and positive exactly for `classes_[1]`."""
        values = self._values(X)
        sign = np.where(self.rule_.predict(values) == self.classes_[0], -1.0, 1.0)
        distance = np.abs(self.rule_.width(values)) if len(self.cuts_) else 1.0
        return sign * np.clip(distance, np.finfo(float).tiny, LARGEST_FLOAT)

    def predict(self, X: Any) -> Array:
        second = self.decision_function(X) > 0
        return self.classes_[second.astype(int)]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "rule_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _values(self, X: Any) -> Array:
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
        positive = found[-1] if self.pos_label is None else self.pos_label
        others = [label for label in found if label != positive]
        if len(others) == 2:
            raise InputError(f"pos_label is {shown(positive)}, but the labels are {listed(found)}.")
        return Classes((others[0] if others else rest_label(positive), positive), (positive,))

    def _fit_options(self, *own: str) -> dict[str, Any]:
        return {
            name: value
            for name, value in self.get_params(deep=False).items()
            if name in OPTION_NAMES and name not in own
        }

    def _keep(self, result: Fit) -> None:
        self.result_, self.rule_, self.certificate_ = result, result.rule, result.certificate
        self.cuts_ = result.rule.cuts
