"""A rule on the best single column, as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted, validate_data

from maxwidth._estimators.base import RuleClassifier
from maxwidth._fitting.array_source import ArraySource
from maxwidth._fitting.options import Options, read_margins
from maxwidth._fitting.pipeline import fit_source
from maxwidth._fitting.result import Fit
from maxwidth._fitting.screening import Candidates, screen_columns
from maxwidth._values.compiled import Array
from maxwidth._values.rows import read_rows


class WidthClassifier(RuleClassifier):
    """A cut-off or range on the column with the best guarantee. Its certificate pays for that search.

    The parameters are those of `maxwidth.fit`, except that `pos_label` is `classes_[1]` by default. In a
    pipeline, the guarantee stands only if the earlier steps did not learn from these rows, or keep the order
    within each column, as a scaler does; with a margin, they must not rescale by what they learned either.

    Attributes
    ----------
    feature_ : int
        The index of the chosen column. `rule_.feature` is its name.
    cuts_, rule_, certificate_, result_
        Its cuts, `Rule`, `Certificate` and whole `Fit`.

    Examples
    --------
    >>> model = WidthClassifier().fit([[5, 1], [3, 2], [4, 8], [4, 9]], ["no", "no", "yes", "yes"])
    >>> model.feature_, model.cuts_.tolist(), model.predict([[0, 7]]).tolist()
    (1, [5.0], ['yes'])
    """

    def __init__(
        self,
        *,
        method: str = "auto",
        max_cuts: int | None = None,
        direction: str | None = None,
        objective: str = "error",
        margin: float = 0.0,
        pos_label: Any = None,
        confidence: float = 0.95,
        cost_ratio: float | None = None,
        prevalence: float | None = None,
        min_sensitivity: float | None = None,
        min_specificity: float | None = None,
        min_ppv: float | None = None,
        min_npv: float | None = None,
        holdout: float | None = None,
        seed: int = 0,
        domain: tuple[float, float] | None = None,
    ) -> None:
        self.method, self.max_cuts, self.direction, self.objective = method, max_cuts, direction, objective
        self.margin, self.pos_label, self.confidence = margin, pos_label, confidence
        self.cost_ratio, self.prevalence = cost_ratio, prevalence
        self.min_sensitivity, self.min_specificity = min_sensitivity, min_specificity
        self.min_ppv, self.min_npv = min_ppv, min_npv
        self.holdout, self.seed, self.domain = holdout, seed, domain

    def fit(self, X: Any, y: Any, counts: Any = None) -> Self:
        """Fit to columns of shape (rows, features). `counts` is as in `maxwidth.fit`."""
        X, y = validate_data(self, X, y)
        classes = self._read_classes(y)
        names = list(getattr(self, "feature_names_in_", (f"x{index}" for index in range(X.shape[1]))))

        def fit_column(name: str, options: Options) -> Fit:
            rows = read_rows(X[:, names.index(name)], y, lambda _: classes, counts, feature=name)
            return fit_source(ArraySource(rows), options)

        options, margins = read_margins(False, self._fit_options())
        self._keep(screen_columns(Candidates(names, True, margins=margins), fit_column, options).best)
        self.feature_ = names.index(self.rule_.feature)
        return self

    def _values(self, X: Any) -> Array:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, reset=False)[:, self.feature_])
