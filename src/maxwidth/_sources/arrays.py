"""Rows in memory as a source."""

from dataclasses import replace

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.threads import in_parts
from maxwidth._columns.margin import Margin
from maxwidth._rules.segments import Segments
from maxwidth._sources.clusters import ClusterCounts, count_kinds, row_kind
from maxwidth._tally.between import count_between
from maxwidth._tally.binning import binned_tally, sorted_bins
from maxwidth._tally.clusters import cluster_weights
from maxwidth._tally.hashing import hashed_tally
from maxwidth._tally.rows import Rows
from maxwidth._tally.sorting import sorted_tally
from maxwidth._tally.tally import EdgeTotals, Tally

# Fewer rows than this are sorted as quickly as they are binned.
FEWEST_BINNED = 2**17
# Where more than this share of the rows would have to be picked out and sorted, all are sorted.
MOST_GATHERED = 0.25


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
        rows, edges = self.rows, rule.edges(self.info.scale, margin)
        assert rows.clusters is not None
        kinds = row_kind(rule, edges, rows.positive, lambda keys: np.searchsorted(keys, rows.keys), np.int64)
        return count_kinds(rows.clusters, kinds, rows.counts)

    def in_memory(self) -> Rows:
        return self.rows

    def tally(self, *, exact: bool, recount: bool) -> Tally:
        rows = self.rows
        if len(rows.keys) < FEWEST_BINNED or rows.counts is not None or rows.weights is not None:
            return sorted_tally(rows)
        return hashed_tally(rows) or (None if exact else binned_tally(rows)) or sorted_tally(rows)

    def refine(self, tally: Tally, wanted: Array, urgent: Array) -> Tally:
        if tally.sizes()[wanted].sum() > MOST_GATHERED * tally.rows:
            return sorted_tally(self.rows)
        return tally.refined(wanted, sorted_bins(self.rows, tally, wanted))

    def totals_at(self, edges: Array) -> EdgeTotals:
        keys, positive, counts, weights = (
            self.rows.keys,
            self.rows.positive,
            self.rows.counts,
            self.rows.weights,
        )

        def total(amounts: Array | None) -> Array:
            def count(part: slice) -> Array:
                between = np.zeros((len(edges) + 1, 2))
                count_between(
                    keys[part], positive[part], None if amounts is None else amounts[part], edges, between
                )
                return between

            return np.sum(in_parts(count, len(keys)), axis=0).cumsum(axis=0)

        weight = None if weights is None else total(weights if counts is None else weights * counts)
        return EdgeTotals(edges, total(counts), weight)
