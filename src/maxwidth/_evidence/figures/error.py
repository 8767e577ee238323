"""The error: the share of all the rows that get the wrong label."""

from typing import Any

from maxwidth._bounds.search import search_bound
from maxwidth._evidence.counts import Counts, TwoByTwo
from maxwidth._evidence.figures.measure import Share
from maxwidth._evidence.terms import GuaranteeTerms


class Error(Share):
    name, higher_is_better, needs_prevalence = "error", False, True

    def calls(self, table: TwoByTwo) -> tuple[Any, Any]:
        return table.tp + table.tn, table.fp + table.fn

    def most_wrong(self, counts: Counts, cuts: int, terms: GuaranteeTerms) -> float:
        return search_bound(self.calls(counts.worst)[1], counts.rows, cuts, terms.delta, bool(terms.margin))
