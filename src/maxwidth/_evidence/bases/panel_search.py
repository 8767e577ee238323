"""Bounds for a panel that was chosen on the same rows. They hold for every panel on so many columns at once."""

from dataclasses import dataclass
from typing import Any

from maxwidth._bounds.panels import panel_lists
from maxwidth._bounds.search import Cover, predictive_bound, search_bound
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.counts import Counts, TwoByTwo
from maxwidth._evidence.figures.measure import Share
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._rules.kind import RuleKind


@dataclass(frozen=True)
class PanelSearch(Basis):
    name, small_print, in_methods = Search.name, Search.small_print, Search.in_methods

    cuts_each: tuple[int, ...]
    columns: int

    @classmethod
    def of_panel(cls, panel: RuleKind, columns: int) -> "PanelSearch":
        return cls(panel._cuts_each, max(columns, len(panel.features)))

    def most_wrong(self, share: Share, table: TwoByTwo, terms: GuaranteeTerms, upper: bool) -> float:
        wrong, rows = share.whole_calls(table)
        shape = self.cover(share, terms)
        if share.rows_depend_on_rule:
            return 1 - predictive_bound(rows - wrong, wrong, round(sum(table)), *shape)
        return search_bound(wrong, rows, *shape)

    def cover(self, share: Share, terms: GuaranteeTerms) -> Cover:
        return Cover(sum(self.cuts_each), terms.delta, False, panel_lists(self.cuts_each, self.columns))

    def recorded(self, terms: GuaranteeTerms, counts: Counts) -> dict[str, Any]:
        return {"searched": self.columns, "cuts": sum(self.cuts_each)}
