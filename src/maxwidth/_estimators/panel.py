"""A panel as a scikit-learn classifier."""

from typing import Any, Self

import narwhals as nw
import numpy as np
from sklearn.utils.validation import (
    assert_all_finite,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from maxwidth._analyses.panel.fitting import fit_panel_on
from maxwidth._analyses.panel.request import check_named, read_request
from maxwidth._base.compiled import Array
from maxwidth._base.errors import ChoiceError, InputError
from maxwidth._columns.coding import PLAIN
from maxwidth._columns.names import read_by_type
from maxwidth._estimators.base import RuleClassifier, warn_of
from maxwidth._sources.wide import read_wide


class PanelClassifier(RuleClassifier, without=("method", "max_cuts", "direction", "domain", "holdout")):
    """A short checklist over several columns. It takes NaN, and data frames with text, times and categories.

    The parameters are those of `maxwidth.fit_panel`, except that `pos_label` is `classes_[1]` by default. Values and
    labels are taken as they come, so there is no `missing`, `real`, `negative` or `categories`. The columns of an array
    are named x0, x1 and so on. Those of a frame are matched by name.

    Attributes
    ----------
    rule_, certificate_, result_
        The `Panel`, its `Certificate`, and the whole `PanelFit`.

    Examples
    --------
    >>> X = [[row % 10, row // 10] for row in range(100)]
    >>> model = PanelClassifier(holdout=None).fit(X, [min(row) > 3 for row in X])
    >>> print(model.rule_)
    True when both of these hold, otherwise False:
      [ ] x0 > 3.5
      [ ] x1 > 3.5
    """

    _largest_width = 1e100  # infinite widths are common here, and sums of widths must stay finite

    def __init__(
        self,
        *,
        max_conditions: int = 3,
        holdout: float | None = 0.3,
        direction: Any = None,
        require: Any = (),
        pos_label: Any = None,
        independent: bool = False,
    ) -> None:
        self.max_conditions, self.holdout, self.pos_label = max_conditions, holdout, pos_label
        self.direction, self.require, self.independent = direction, require, independent

    def fit(self, X: Any, y: Any, counts: Any = None, groups: Any = None) -> Self:
        """`counts` is as in `maxwidth.fit`, and `groups` is its `cluster`."""
        request = read_request(
            self.max_conditions, self.direction, self.require, self.holdout, self._fit_options()
        )
        columns = self._columns(X, reset=True)
        y = column_or_1d(y, warn=True)
        assert_all_finite(y, input_name="y")
        check_consistent_length(X, y)
        classes = self._read_classes(y)
        if len(self.classes_) < 2:
            raise InputError("A panel needs two classes to learn from; y has 1 class.")
        check_named(request.shape, list(columns))
        self._check_independent(X, y, counts, groups)
        try:
            read = {name: read_by_type(cells, name, PLAIN) for name, cells in columns.items()}
        except ChoiceError as error:
            raise InputError(f"{error.args[0]} Make it a column of numbers, or a category.") from None
        codings = dict.fromkeys(read, PLAIN)
        rows = read_wide(read, len(y), y, lambda _: classes, (), codings, counts=counts, cluster=groups)
        self.result_ = fit_panel_on(rows, request, False, {})
        warn_of(self.result_.notices)
        self.rule_, self.certificate_ = self.result_.rule, self.result_.certificate
        return self

    def decision_function(self, X: Any) -> Array:
        """The width, kept finite, and positive exactly for `classes_[1]`. A row that gets no call is an error."""
        columns = self._values(X)
        if uncalled := int(np.isnan(self.rule_.width(columns)).sum()):
            raise InputError(
                f"{self.rule_._no_call_text(uncalled)} Fill the blanks in, as with SimpleImputer, or use "
                "rule_.predict(X, missing=None)."
            )
        return super().decision_function(X)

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
