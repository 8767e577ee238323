"""The exact counts of a rule on some rows."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from maxwidth._base.compiled import Array, identical
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._rules.segments import Edges, Segments
from maxwidth._tally.tally import EdgeTotals, Tally

# Given sorted edges, the (negative, positive) rows at or below each, and then all rows.
RowsUpTo: TypeAlias = Callable[[Array], Array]


class TwoByTwo(NamedTuple):
    """Rows, or shares of a population, by their true class and their call."""

    tp: float
    fp: float
    fn: float
    tn: float

    @classmethod
    def of_rates(cls, sensitivity: float, specificity: float, prevalence: float) -> "TwoByTwo":
        negatives = 1 - prevalence
        return cls(
            sensitivity * prevalence,
            (1 - specificity) * negatives,
            (1 - sensitivity) * prevalence,
            specificity * negatives,
        )


class Counts(NamedTuple):
    """The 2x2 table, and how many negatives (`width_fp`) and positives (`width_fn`) are width errors.

    `width_tp` counts the positives that are flagged, or within the margin of being so.
    """

    tp: int
    fp: int
    fn: int
    tn: int
    width_fp: int
    width_fn: int
    width_tp: int

    @property
    def positives(self) -> int:
        return self.tp + self.fn

    @property
    def negatives(self) -> int:
        return self.tn + self.fp

    @property
    def rows(self) -> int:
        return self.positives + self.negatives

    @property
    def observed(self) -> TwoByTwo:
        return TwoByTwo(self.tp, self.fp, self.fn, self.tn)

    @property
    def worst(self) -> TwoByTwo:
        """The table with every width error as a wrong call."""
        return TwoByTwo(
            self.positives - self.width_fn, self.width_fp, self.width_fn, self.negatives - self.width_fp
        )


def count_rule(segments: Segments, edges: Edges, rows_up_to: RowsUpTo) -> Counts:
    """Count a rule with one request for running totals, whatever holds the rows."""
    margin = edges.above is not edges.cut
    points = edges.points
    totals = rows_up_to(points)
    negatives, positives = totals[-1]

    def running(keys: Array) -> Array:
        """Totals at the start of the line, at each cut's edge, and at the end of the line."""
        padded = np.zeros((len(segments.keys) + 2, 2))
        padded[len(padded) - 1 - len(keys) :] = totals[np.append(np.searchsorted(points, keys), -1)]
        return padded

    def calls(starts: Array, ends: Array) -> tuple[int, int, int]:
        """The true negatives, true positives and false negatives that lie between these edges."""
        inside = np.maximum(ends[1:] - starts[:-1], 0)
        first_positive = int(not segments.starts_positive)
        tn, fn = inside[1 - first_positive :: 2].sum(axis=0).tolist()
        tp = inside[first_positive::2, 1].sum()
        return round(tn), round(tp), round(fn)

    at_cuts = running(edges.cut)
    tn, tp, fn = calls(at_cuts, at_cuts)
    clear_tn, clear_tp, clear_fn = tn, tp, fn
    if margin:
        clear_tn, clear_tp, clear_fn = calls(running(edges.above), running(edges.below))
    n, p = round(negatives), round(positives)
    return Counts(tp, n - tn, p - tp, tn, width_fp=n - clear_tn, width_fn=p - clear_tp, width_tp=p - clear_fn)


def weigh_rule(segments: Segments, edges: Edges, totals: EdgeTotals) -> TwoByTwo | None:
    """The table in which each row counts by its weight. None if the rows have none."""
    if totals.weight is None:
        return None
    between = np.diff(EdgeTotals(totals.edges, totals.weight).rows_up_to(edges.cut), axis=0, prepend=0)[::-1]
    last_negative = (segments.starts_positive + len(segments.keys) + 1) % 2
    fp, tp = between[last_negative::2].sum(axis=0).tolist()
    tn, fn = between[1 - last_negative :: 2].sum(axis=0).tolist()
    return TwoByTwo(tp, fp, fn, tn)


def count_on_tally(segments: Segments, scale: Scale, margin: Margin, tally: Tally) -> Counts:
    """A coarse cell counts as above a cut that splits it, and as lost if it reaches into the margin."""
    edges = segments.edges(scale, margin)
    if margin and not tally.exact:
        cell = np.maximum(np.searchsorted(tally.low, edges.above, side="right") - 1, 0)
        split = (tally.low[cell] <= edges.above) & (edges.above < tally.high[cell])
        edges = edges._replace(above=np.where(split, tally.high[cell], edges.above))
    return count_rule(segments, edges, tally.rows_up_to)


def same_calls(first: Rule, second: Rule, tally: Tally, scale: Scale) -> bool:
    below = [tally.rows_up_to(segments_of(rule).cut_edges(scale)) for rule in (first, second)]
    return first.starts_positive == second.starts_positive and identical(below[0], below[1])
