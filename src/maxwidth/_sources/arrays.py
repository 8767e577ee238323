"""Rows in memory as a source."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.threads import in_parts
from maxwidth._columns.margin import Margin
from maxwidth._rules.segments import Segments
from maxwidth._sources.clusters import ClusterCounts, count_kinds, counts_of_kinds, row_kind
from maxwidth._tally.between import count_between, look_up_between
from maxwidth._tally.binning import Bins
from maxwidth._tally.clusters import cluster_weights
from maxwidth._tally.dealing import Deck, nothing_apart
from maxwidth._tally.hashing import hashed_tally
from maxwidth._tally.rows import Rows
from maxwidth._tally.sorting import sorted_tally
from maxwidth._tally.tally import EdgeTotals, Tally

# Fewer rows than this are sorted as quickly as they are binned.
FEWEST_BINNED = 2**17


class ArraySource:
    def __init__(self, rows: Rows) -> None:
        self.rows, self.info = rows, rows.info

    @property
    def clusters(self) -> "ArraySource | None":
        return None if self.rows.clusters is None else self

    def weighed(self, by_class: bool) -> "ArraySource":
        rows = self.rows
        assert rows.clusters is not None
        return ArraySource(
            replace(rows, weights=cluster_weights(rows.clusters, rows.positive, rows.counts, by_class))
        )

    def count(self, rule: Segments, margin: Margin) -> ClusterCounts:
        rows = self.rows
        assert rows.clusters is not None
        return count_kinds(rows.clusters, self._kinds(rule, margin), rows.counts)

    def count_by_weight(self, rule: Segments, margin: Margin) -> tuple[ClusterCounts, Array]:
        """A pattern for each weight and kind of row that there is, and each pattern's weight."""
        weights, places = self._distinct_weights
        times = np.bincount(8 * places + self._kinds(rule, margin))
        found = np.flatnonzero(times)
        return ClusterCounts(counts_of_kinds(np.eye(8, dtype=np.int64)[found % 8].T), times[found]), weights[
            found // 8
        ]

    @cached_property
    def _distinct_weights(self) -> tuple[Array, Array]:
        assert self.rows.weights is not None
        return np.unique(self.rows.weights, return_inverse=True)

    def _kinds(self, rule: Segments, margin: Margin) -> Array:
        rows, edges = self.rows, rule.edges(self.info.scale, margin)
        points = edges.points

        def passed(keys: Array) -> Array:
            return np.append(np.searchsorted(keys, points), len(keys))

        # A row's kind follows from its class and from how many of the points lie below it.
        kinds = row_kind(rule, edges, np.array([[0], [1]]), passed, np.int64)
        found = np.empty(len(rows.keys), dtype=np.uint8)
        look_up_between(rows.keys, rows.positive, points, kinds, found)
        return found

    def in_memory(self) -> Rows:
        return self.rows

    def apart(self, share: float, seed: int) -> tuple["ArraySource", "ArraySource"]:
        rows = replace(self.rows, info=self.info)
        deck = rows.deck or Deck(rows.positive, rows.counts, rows.clusters)
        drawn = deck.draw(share, deck.generator(seed, rows.keys))
        rest = ~drawn if rows.counts is None else rows.counts - drawn
        if not (drawn.any() and rest.any()):
            raise nothing_apart(share, deck)
        return ArraySource(rows.with_counts(rest)), ArraySource(rows.with_counts(drawn))

    def tally(self, *, exact: bool, recount: bool) -> Tally:
        rows = self.rows
        if len(rows.keys) < FEWEST_BINNED:
            return sorted_tally(rows)
        if (few := hashed_tally(rows)) and rows.counts is None and rows.weights is None:
            return few
        if (exact and not few) or not self._bins.keeps_weights:
            return sorted_tally(rows)
        binned = self._bins.tally
        return self.refine(binned, binned.coarse, binned.coarse) if few and not binned.exact else binned

    def refine(self, tally: Tally, wanted: Array, urgent: Array) -> Tally:
        # In pure noise a cut may lie almost anywhere, and it is quicker to sort all the rows than to pick out most.
        if 2 * tally.sizes()[wanted].sum() > tally.rows:
            return sorted_tally(self.rows)
        return tally.refined(wanted, sorted_tally(self._bins.rows_in(tally.low[wanted])))

    @cached_property
    def _bins(self) -> Bins:
        return Bins(self.rows)

    def totals_at(self, edges: Array) -> EdgeTotals:
        rows = self.rows
        if rows.weights is not None:  # whose sum must not depend on the order of the rows
            tally = self.tally(exact=False, recount=False)
            split = tally.overlapping(edges, edges) & tally.coarse
            return (self.refine(tally, split, split) if split.any() else tally).totals_at(edges)

        def count(part: slice) -> Array:
            between = np.zeros((len(edges) + 1, 2))
            counts = None if rows.counts is None else rows.counts[part]
            count_between(rows.keys[part], rows.positive[part], counts, edges, between)
            return between

        return EdgeTotals(edges, np.sum(in_parts(count, len(rows.keys)), axis=0).cumsum(axis=0))
