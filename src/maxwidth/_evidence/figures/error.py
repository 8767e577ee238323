"""The error: the share of all the rows that get the wrong label."""

from typing import Any

from maxwidth._bounds.one_cut_error import FOR_FEW_ERRORS, FOR_MANY_ERRORS, error_bound
from maxwidth._bounds.search import search_bound
from maxwidth._evidence.counts import TwoByTwo
from maxwidth._evidence.figures.measure import SearchLevel, Share

# With fewer rows than this the search bound is the tighter one for one cut too.
FEWEST_FOR_MIXTURES = 100


class Error(Share):
    name = "error"
    higher_is_better = False
    needs_prevalence = True
    uses_both_classes = True
    title = "error rate"

    def calls(self, table: TwoByTwo) -> tuple[Any, Any]:
        return table.tp + table.tn, table.fp + table.fn

    def most_wrong(self, table: TwoByTwo, level: SearchLevel) -> float:
        wrong, rows = self.whole_calls(table)
        if level.cuts == 1 and (level.prevalence or rows >= FEWEST_FOR_MIXTURES):
            return error_bound(
                *table, level.read, level.prevalence, FOR_FEW_ERRORS if level.upper else FOR_MANY_ERRORS
            )
        return search_bound(wrong, rows, level.cuts, level.for_grid, level.shifted)
