"""Youden's J: sensitivity plus specificity, less 1. It is 0 for a rule that does no better than chance."""

from maxwidth._bounds.one_cut_error import FOR_MANY_ERRORS, error_bound
from maxwidth._evidence.counts import TwoByTwo
from maxwidth._evidence.figures.measure import Measure, SearchLevel


class Youden(Measure):
    name = "youden"
    short = "Youden's J"
    title = "Youden's J"
    least = -1.0
    places = 3

    def value(self, table: TwoByTwo) -> float | None:
        positives, negatives = table.tp + table.fn, table.fp + table.tn
        return table.tp / positives - table.fp / negatives if positives and negatives else None

    def one_cut_bound(self, table: TwoByTwo, level: SearchLevel) -> float:
        """J is 1 less twice the error at a prevalence of a half, and changes its sign with the calls."""
        if level.upper:
            return 1 - 2 * min(1.0, error_bound(*table, level.read, 0.5))
        turned = table.fn, table.tn, table.tp, table.fp
        return 2 * min(1.0, error_bound(*turned, level.read, 0.5, FOR_MANY_ERRORS)) - 1
