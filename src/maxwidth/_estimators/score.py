"""A score as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np

from maxwidth._analyses.score.fitting import fit_score_on, read_score_request
from maxwidth._base.compiled import Array
from maxwidth._estimators.base import warn_of
from maxwidth._estimators.table import TableClassifier
from maxwidth._fit.options import ONE_COLUMN_ONLY


class ScoreClassifier(TableClassifier, without=(*ONE_COLUMN_ONLY, "prevalence")):
    """A table of points over a few columns. It takes NaN, and data frames with text, times and categories.

    The parameters are those of `maxwidth.fit_score`, as far as `PanelClassifier` has those of `fit_panel`. `predict`
    goes by the passing total, which has a risk of one half only with `objective="error"`.

    Attributes
    ----------
    rule_, certificate_, result_
        The `Score`, its `Certificate`, and the whole `ScoreFit`.

    Examples
    --------
    >>> X = [[row % 2, row // 2 % 2] for row in range(400)]
    >>> y = [place // 4 % 10 < 1 + 4 * sum(row) for place, row in enumerate(X)]
    >>> model = ScoreClassifier(max_points=2, holdout=None).fit(X, y)
    >>> model.predict_proba([[0, 0], [1, 0], [1, 1]])[:, 1].round(1).tolist()
    [0.1, 0.5, 0.9]
    """

    def __init__(
        self,
        *,
        max_columns: int = 6,
        max_points: int = 20,
        holdout: float | None = 0.3,
        direction: Any = None,
        require: Any = (),
        pos_label: Any = None,
        independent: bool = False,
    ) -> None:
        self.max_columns = max_columns
        self.max_points = max_points
        self.holdout = holdout
        self.direction = direction
        self.require = require
        self.pos_label = pos_label
        self.independent = independent

    def fit(self, X: Any, y: Any, counts: Any = None, groups: Any = None) -> Self:
        """`counts` is as in `maxwidth.fit`, and `groups` is its `cluster`."""
        request, most_points = read_score_request(
            self.max_columns, self.max_points, self.direction, self.require, self.holdout, self._fit_options()
        )
        self.result_ = fit_score_on(
            self._rows(X, y, counts, groups, request.shape), request, most_points, False
        )
        warn_of(self.result_.notices)
        self.rule_, self.certificate_ = self.result_.rule, self.result_.certificate
        return self

    def decision_function(self, X: Any) -> Array:
        """How far the total lies beyond the passing mark, which is half a point below the passing total.

        It is positive exactly for `classes_[1]`. A row that gets no total is an error.
        """
        columns = self._values(X)
        self._refuse_uncalled(points := self.rule_.points(columns))
        return (points - self.rule_.at_least + 0.5) * (1 if self._flags_second else -1)

    def predict_proba(self, X: Any) -> Array:
        """The risk of each row's total, in the column of the positive class. It is an estimate, with no guarantee."""
        columns = self._values(X)
        self._refuse_uncalled(risks := self.rule_.risk(columns))
        return np.column_stack([1 - risks, risks] if self._flags_second else [risks, 1 - risks])

    @property
    def _flags_second(self) -> bool:
        return bool(self.rule_.labels[1] == self.classes_[1])
