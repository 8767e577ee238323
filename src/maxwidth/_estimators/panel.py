"""A panel as a scikit-learn classifier."""

from typing import Any, Self

from maxwidth._analyses.panel.fitting import fit_panel_on
from maxwidth._analyses.wide.request import PANEL, read_request
from maxwidth._base.compiled import Array
from maxwidth._estimators.base import warn_of
from maxwidth._estimators.table import TableClassifier


class PanelClassifier(TableClassifier, without=("method", "max_cuts", "direction", "domain", "holdout")):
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
            PANEL, self.max_conditions, self.direction, self.require, self.holdout, self._fit_options()
        )
        rows = self._rows(X, y, counts, groups, request.shape)
        self.result_ = fit_panel_on(rows, request, False, {})
        warn_of(self.result_.notices)
        self.rule_, self.certificate_ = self.result_.rule, self.result_.certificate
        return self

    def decision_function(self, X: Any) -> Array:
        """The width, kept finite, and positive exactly for `classes_[1]`. A row that gets no call is an error."""
        columns = self._values(X)
        self._refuse_uncalled(self.rule_.width(columns))
        return super().decision_function(X)
