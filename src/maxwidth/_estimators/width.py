"""A rule on the best single column, as a scikit-learn classifier."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted, validate_data

from maxwidth._analyses.screening.columns import Candidates, screen_columns
from maxwidth._base.compiled import Array
from maxwidth._columns.identifiers import is_named_as_id
from maxwidth._estimators.base import RuleClassifier, repeats_or_weights
from maxwidth._fit.notices.evidence import NO_GUARANTEE
from maxwidth._fit.options import read_margins
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.block import FEWEST_IN_A_BLOCK, MOST_ROWS_IN_A_BLOCK, Block
from maxwidth._sources.source import Source
from maxwidth._tally.rows import check_not_both, read_rows


class WidthClassifier(RuleClassifier, without=()):
    """A cut-off or range on the column with the best guarantee. Its certificate pays for that search.

    The parameters are those of `maxwidth.fit_table`, except that `pos_label` is `classes_[1]` by default. Values and
    labels are taken as they come, so there is no `missing`, `real` or `negative`.

    In a pipeline, the guarantee stands only if the earlier steps did not learn from these rows, or keep the order
    within each column, as a scaler does; with a margin, they must not rescale by what they learned either.

    Attributes
    ----------
    feature_ : int
        The index of the chosen column. `rule_.feature` is its name.
    cuts_, rule_, certificate_, result_
        Its cuts, `Rule`, `Certificate` and whole `Fit`.

    Examples
    --------
    >>> X, y = [[5, 1], [3, 3], [5, 7], [3, 10]] * 25, ["no", "no", "yes", "yes"] * 25
    >>> model = WidthClassifier().fit(X, y)
    >>> model.feature_, model.cuts_.tolist(), model.predict([[0, 7]]).tolist()
    (1, [5.0], ['yes'])
    """

    def __init__(self, *, pos_label: Any = None, independent: bool = False) -> None:
        self.pos_label, self.independent = pos_label, independent

    def fit(self, X: Any, y: Any, counts: Any = None, groups: Any = None, sample_weight: Any = None) -> Self:
        """Fit to columns of shape (rows, features). `groups` is `cluster` in `maxwidth.fit`, which describes the rest.

        With `sample_weight` there are no bounds. Whole weights choose the rule that repeated rows would.
        """
        given = X
        X, y = validate_data(self, X, y)
        if sample_weight is None:
            self._check_independent(given, y, counts, groups)
        classes = self._read_classes(y)
        weighted = sample_weight is not None
        names = list(getattr(self, "feature_names_in_", (f"x{index}" for index in range(X.shape[1]))))
        check_not_both(sample_weight, groups)
        counts, sample_weight = repeats_or_weights(counts, sample_weight, len(y))

        def source(name: str) -> Source:
            column = X[:, names.index(name)]
            return ArraySource(read_rows(column, y, lambda _: classes, counts, sample_weight, name, groups))

        alone = counts is None and sample_weight is None and groups is None and X.dtype.kind == "f"
        is_block = alone and len(names) >= FEWEST_IN_A_BLOCK and len(X) <= MOST_ROWS_IN_A_BLOCK
        block = Block(names, np.array(X.T, np.float64, order="C"), y, lambda _: classes) if is_block else None
        options, margins = read_margins(weighted, self._fit_options())
        candidates = Candidates(_without_identifiers(names), True, margins=margins)
        best = screen_columns(candidates, source, replace(options, void=weighted), block)[0].fit(0)
        self._keep(best, [NO_GUARANTEE] if weighted else [])
        self.feature_ = names.index(self.rule_.feature)
        return self

    def _values(self, X: Any) -> Array:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, reset=False)[:, self.feature_])


def _without_identifiers(names: list[str]) -> list[str]:
    return [name for name in names if not is_named_as_id(name)] or names
