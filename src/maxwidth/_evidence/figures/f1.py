"""F1, the harmonic mean of sensitivity and ppv.

It is 2s / (1 + s), where the *overlap* s is the share of true positives among the rows that are positive or flagged.
"""

from typing import Any

from maxwidth._bounds.one_cut_overlap import least_overlap, most_overlap
from maxwidth._bounds.search import predictive_bound
from maxwidth._evidence.counts import TwoByTwo
from maxwidth._evidence.figures.measure import SearchLevel, Share


class F1(Share):
    name, short, title = "f1", "F1", "F1 score"
    needs_prevalence = True
    rows_depend_on_rule = True
    uses_both_classes = True
    places = 3

    def calls(self, table: TwoByTwo) -> tuple[Any, Any]:
        return table.tp, table.fp + table.fn

    def of_share(self, share: float) -> float:
        return 2 * share / (1 + share)

    def opposite(self, table: TwoByTwo, prevalence: float | None) -> tuple[Share, TwoByTwo, float | None]:
        return _Opposite(), table, prevalence

    def most_wrong(self, table: TwoByTwo, level: SearchLevel) -> float:
        if level.cuts == 1:
            return self._most_wrong_of_one_cut(table, level)
        return 1 - predictive_bound(
            *self.calls(table), round(sum(table)), level.cuts, level.for_grid, level.shifted
        )

    def _most_wrong_of_one_cut(self, table: TwoByTwo, level: SearchLevel) -> float:
        return 1 - least_overlap(*table, level.read, level.prevalence)


class _Opposite(F1):
    """Its wrong calls are the true positives, so its bound is the good end of F1's interval."""

    def calls(self, table: TwoByTwo) -> tuple[Any, Any]:
        return super().calls(table)[::-1]

    def _most_wrong_of_one_cut(self, table: TwoByTwo, level: SearchLevel) -> float:
        return most_overlap(*table, level.read, level.prevalence)
