"""Sensitivity and specificity: the share of the positives, and of the negatives, that get the right label."""

from typing import Any

from maxwidth._bounds.rays import LARGE_SHARE, SMALL_SHARE, arc_bound, ray_bound
from maxwidth._bounds.search import search_bound
from maxwidth._evidence.counts import TwoByTwo
from maxwidth._evidence.figures.measure import SearchLevel, Share


def lost_share(wrong: int, rows: int, level: SearchLevel, centre: float) -> float:
    """An upper bound on the share of one population that lies in a ray, an arc, or some intervals."""
    if level.cuts == 1:
        return ray_bound(wrong, rows, level.read, centre)
    if level.cuts == 2:
        return arc_bound(wrong, rows, level.read, centre)
    return search_bound(wrong, rows, level.cuts, level.for_grid)


class _ClassRate(Share):
    def most_wrong(self, table: TwoByTwo, level: SearchLevel) -> float:
        return lost_share(*self.whole_calls(table), level, SMALL_SHARE if level.upper else LARGE_SHARE)


class Sensitivity(_ClassRate):
    name = "sensitivity"

    def calls(self, table: TwoByTwo) -> tuple[Any, Any]:
        return table.tp, table.fn


class Specificity(_ClassRate):
    name = "specificity"

    def calls(self, table: TwoByTwo) -> tuple[Any, Any]:
        return table.tn, table.fp
