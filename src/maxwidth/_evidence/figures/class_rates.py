"""Sensitivity and specificity: the share of the positives, and of the negatives, that get the right label."""

from typing import Any

from maxwidth._bounds.one_cut import one_cut_bound
from maxwidth._bounds.search import search_bound
from maxwidth._evidence.counts import Counts, TwoByTwo
from maxwidth._evidence.figures.measure import Share
from maxwidth._evidence.terms import GuaranteeTerms


class _ClassRate(Share):
    def most_wrong(self, counts: Counts, cuts: int, terms: GuaranteeTerms) -> float:
        right, wrong = self.calls(counts.worst)
        if cuts == 1:
            return one_cut_bound(wrong, right + wrong, terms.delta)
        return search_bound(wrong, right + wrong, cuts, terms.delta)


class Sensitivity(_ClassRate):
    name = "sensitivity"

    def calls(self, table: TwoByTwo) -> tuple[Any, Any]:
        return table.tp, table.fn


class Specificity(_ClassRate):
    name = "specificity"

    def calls(self, table: TwoByTwo) -> tuple[Any, Any]:
        return table.tn, table.fp
