"""`Comparison`: paired tests of the AUCs of some columns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from maxwidth._analyses.comparison.page import comparison_page
from maxwidth._base.compiled import Array
from maxwidth._base.notice import Notice
from maxwidth._base.wording import series
from maxwidth._evidence.partial_auc import PartialAuc
from maxwidth._evidence.roc import Auc
from maxwidth._show.page import Page
from maxwidth._show.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """Paired tests of the AUC of the first column against that of each other. Each mapping is by a column's name.

    Attributes
    ----------
    first
        The column with which the others are compared.
    aucs, directions
        Each column's AUC, and whether that takes "higher" or "lower" values as positive.
    auc_intervals
        Each AUC's approximate interval, or None as for `Auc`. It is None itself in a result from release 0.1.
    differences, intervals
        For each other column, the AUC of the first less its own, on the rows that have both; and its interval.
    z, p_values
        DeLong's statistic and its two-sided p-value. Like the interval, they are None if the rows show no variance.
    rows
        How many rows each column shares with the first. For the first, how many it shares with any other.
    partial_aucs
        Each column's `PartialAuc`, if a range was given.
    """

    __module__ = "maxwidth"
    _tells_labels_apart = True
    _hold_columns = (
        *("first", "aucs", "auc_intervals", "directions", "differences", "intervals"),
        *("z", "p_values", "rows", "partial_aucs", "_curves"),
    )

    first: str
    aucs: dict[str, float]
    directions: dict[str, str]
    differences: dict[str, float]
    intervals: dict[str, tuple[float, float] | None]
    z: dict[str, float | None]
    p_values: dict[str, float | None]
    rows: dict[str, int]
    partial_aucs: dict[str, PartialAuc]
    confidence: float
    clusters: int | None
    notices: tuple[Notice, ...]
    auc_intervals: dict[str, tuple[float, float] | None] | None = None
    _curves: dict[str, Array] | None = None  # as `curve_of` gives them
    _roles: Mapping[str, Any] | None = None

    def to_dict(self) -> dict[str, Any]:
        return self._public_fields() | {
            "intervals": {name: ends and list(ends) for name, ends in self.intervals.items()},
            "auc_intervals": {name: ends and list(ends) for name, ends in (self.auc_intervals or {}).items()},
            "partial_aucs": {name: area.to_dict() for name, area in self.partial_aucs.items()},
            "notices": list(self.notices),
        }

    def _auc(self, name: str) -> Auc:
        return Auc(self.aucs[name], (self.auc_intervals or {}).get(name), self.directions[name], coarse=False)

    def _page(self) -> Page:
        return comparison_page(self)

    def __repr__(self) -> str:
        return f"<Comparison of {self.first} with {series(list(self.p_values))}>"
