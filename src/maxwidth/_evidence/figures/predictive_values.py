"""The ppv and npv: the share of the positive calls, and of the negative calls, that are right."""

from typing import Any

from maxwidth._bounds.search import predictive_bound
from maxwidth._evidence.counts import Counts, TwoByTwo
from maxwidth._evidence.figures.measure import Share
from maxwidth._evidence.terms import GuaranteeTerms


class _PredictiveValue(Share):
    needs_prevalence = True

    def most_wrong(self, counts: Counts, cuts: int, terms: GuaranteeTerms) -> float:
        right, wrong = self.calls(counts.worst)
        return 1 - predictive_bound(right, wrong, counts.rows, cuts, terms.delta, bool(terms.margin))


class Ppv(_PredictiveValue):
    name = "ppv"

    def calls(self, table: TwoByTwo) -> tuple[Any, Any]:
        return table.tp, table.fp


class Npv(_PredictiveValue):
    name = "npv"

    def calls(self, table: TwoByTwo) -> tuple[Any, Any]:
        return table.tn, table.fn
