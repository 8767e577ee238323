"""A rule on the best single column, as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted, validate_data

from maxwidth._base.compiled import Array
from maxwidth._estimators.base import RuleClassifier
from maxwidth._fit.options import read_margins
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.source import Source
from maxwidth._studies.screening import Candidates, screen_columns
from maxwidth._tally.rows import read_rows


class WidthClassifier(RuleClassifier, without=()):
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

    def __init__(self, *, pos_label: Any = None) -> None:
        self.pos_label = pos_label

    def fit(self, X: Any, y: Any, counts: Any = None, groups: Any = None) -> Self:
        """Fit to columns of shape (rows, features). `counts` is as in `maxwidth.fit`, and `groups` is its `cluster`."""
        X, y = validate_data(self, X, y)
        classes = self._read_classes(y)
        names = list(getattr(self, "feature_names_in_", (f"x{index}" for index in range(X.shape[1]))))

        def source(name: str) -> Source:
            return ArraySource(
                read_rows(X[:, names.index(name)], y, lambda _: classes, counts, feature=name, cluster=groups)
            )

        options, margins = read_margins(False, self._fit_options())
        self._keep(screen_columns(Candidates(names, True, margins=margins), source, options).fits[0])
        self.feature_ = names.index(self.rule_.feature)
        return self

    def _values(self, X: Any) -> Array:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, reset=False)[:, self.feature_])
