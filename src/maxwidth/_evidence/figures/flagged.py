"""The share of all the rows that a rule calls positive: the workload of whoever follows them up."""

from typing import Any

from maxwidth._bounds.rays import ANY_SHARE
from maxwidth._evidence.counts import Counts, TwoByTwo
from maxwidth._evidence.figures.class_rates import lost_share
from maxwidth._evidence.figures.measure import SearchLevel, Share


class Flagged(Share):
    name = "flagged"
    higher_is_better = False
    needs_prevalence = True
    better_with_sensitivity = False
    title = "share called positive"

    def worst(self, counts: Counts) -> TwoByTwo:
        """Every row moves towards being flagged, whatever its label."""
        return counts.worst._replace(tp=counts.width_tp, fn=counts.positives - counts.width_tp)

    def calls(self, table: TwoByTwo) -> tuple[Any, Any]:
        return table.fn + table.tn, table.tp + table.fp

    def most_wrong(self, table: TwoByTwo, level: SearchLevel) -> float:
        # Its theorem is not conditional on the sizes of the classes, so it cannot spend what they allow.
        return lost_share(*self.whole_calls(table), level._replace(read=level.delta), ANY_SHARE)
