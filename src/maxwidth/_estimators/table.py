"""What the estimators on several columns share."""

from typing import Any

import narwhals as nw
import numpy as np
from sklearn.utils.validation import (
    assert_all_finite,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from maxwidth._analyses.wide.request import Shape, check_named
from maxwidth._base.compiled import Array
from maxwidth._base.errors import ChoiceError, InputError
from maxwidth._columns.coding import PLAIN
from maxwidth._columns.names import read_by_type
from maxwidth._estimators.base import RuleClassifier
from maxwidth._sources.wide import WideRows, read_wide


class TableClassifier(RuleClassifier):
    """It takes NaN, and data frames with text, times and categories."""

    def _rows(self, X: Any, y: Any, counts: Any, groups: Any, shape: Shape) -> WideRows:
        columns = self._columns(X, reset=True)
        y = column_or_1d(y, warn=True)
        assert_all_finite(y, input_name="y")
        check_consistent_length(X, y)
        classes = self._read_classes(y)
        if len(self.classes_) < 2:
            raise InputError("It takes two classes to learn from; y has 1 class.")
        check_named(shape, list(columns))
        self._check_independent(X, y, counts, groups)
        try:
            read = {name: read_by_type(cells, name, PLAIN) for name, cells in columns.items()}
        except ChoiceError as error:
            raise InputError(f"{error.args[0]} Make it a column of numbers, or a category.") from None
        codings = dict.fromkeys(read, PLAIN)
        return read_wide(read, len(y), y, lambda _: classes, (), codings, counts=counts, cluster=groups)

    def _refuse_uncalled(self, figures: Array) -> None:
        if uncalled := int(np.isnan(figures).sum()):
            raise InputError(
                f"{self.rule_._no_call_text(uncalled)} Fill the blanks in, as with SimpleImputer, or use "
                "rule_.predict(X, missing=None)."
            )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _values(self, X: Any) -> Any:
        check_is_fitted(self)
        return self._columns(X, reset=False)

    def _columns(self, X: Any, reset: bool) -> dict[str, Any]:
        frame = nw.from_native(X, eager_only=True, pass_through=True)
        if (
            isinstance(frame, nw.DataFrame)
            and all(isinstance(name, str) for name in frame.columns)
            and (reset or hasattr(self, "feature_names_in_"))
        ):
            if reset:
                validate_data(self, X, skip_check_array=True)
            return {column.name: column for column in frame.iter_columns()}
        X = validate_data(self, X, reset=reset, ensure_all_finite="allow-nan")
        names = getattr(self, "feature_names_in_", (f"x{index}" for index in range(X.shape[1])))
        return dict(zip(names, X.T, strict=True))
