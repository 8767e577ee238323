"""Count a rule in each cluster of rows, in the same way in memory and in an engine."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._evidence.counts import Counts
from maxwidth._rules.segments import Edges, Segments
from maxwidth._tally.clusters import count_in_clusters


class ClusterCounts(NamedTuple):
    """A rule's counts in the clusters. Each field of `counts` is an array, and `times` clusters share each entry."""

    counts: Counts
    times: Array

    @classmethod
    def of(cls, kinds: Array, times: Array) -> "ClusterCounts":
        """From the rows of each `row_kind` in each cluster. The result is the same in any order."""
        # In the narrowest type the sort is by radix, and many times as quick as that of np.unique(axis=0).
        columns = kinds.T.astype(np.min_scalar_type(int(kinds.max(initial=0))), order="C")
        columns = columns[:, order := np.lexsort(columns[::-1])]
        is_new = np.ones(len(order), dtype=bool)
        is_new[1:] = (columns[:, 1:] != columns[:, :-1]).any(axis=0)
        firsts = np.flatnonzero(is_new)
        patterns = columns[:, firsts].astype(np.int64)
        return cls(counts_of_kinds(patterns), np.add.reduceat(times[order], firsts).astype(np.int64))

    def less(self, part: "ClusterCounts", clustered: bool) -> "ClusterCounts | None":
        """The counts on the other clusters or, with one pattern, rows. None if the `part` is no part of these."""
        own, their = (np.column_stack(one.counts) for one in (self, part))
        if clustered:
            patterns, which = np.unique(np.vstack([own, their]), axis=0, return_inverse=True)
            times = np.bincount(which.ravel(), np.append(self.times, -part.times)).astype(np.int64)
        else:
            patterns, times = own - their, self.times
        if (times < 0).any() or (patterns < 0).any():
            return None
        return ClusterCounts(Counts(*patterns[times > 0].T), times[times > 0])


def counts_of_kinds(patterns: Array) -> Counts:
    """From a line for each `row_kind`."""
    near_tn, clear_tn, near_fp, clear_fp, near_fn, clear_fn, near_tp, clear_tp = patterns
    tp, fp, fn, tn = near_tp + clear_tp, near_fp + clear_fp, near_fn + clear_fn, near_tn + clear_tn
    return Counts(tp, fp, fn, tn, width_fp=fp + near_tn, width_fn=fn + near_tp, width_tp=tp + near_fn)


def count_kinds(clusters: Array, kinds: Array, counts: Array | None) -> ClusterCounts:
    table = count_in_clusters(clusters, kinds, 8, counts)
    times = np.ones(len(table), dtype=np.int64)
    if table.max() < 256:  # then a pattern is one 64-bit number, and those are quick to sort
        packed, times = np.unique(table.astype(np.uint8).view(np.uint64), return_counts=True)
        table = packed.view(np.uint8).reshape(-1, 8)
    has_rows = table.any(axis=1)
    return ClusterCounts.of(table[has_rows], times[has_rows])


def row_kind(
    rule: Segments, edges: Edges, positive: Any, passed: Callable[[Array], Any], whole: Callable[[Any], Any]
) -> Any:
    """4 for a positive row, plus 2 if it is flagged, plus 1 if it is clear of the margin.

    It works on arrays and on an engine's expressions. `passed` counts the edges that lie below a row's value, and
    `whole` makes a truth value a number.
    """
    cut, below, above = (passed(keys) + (len(rule.keys) - len(keys)) for keys in edges)
    return positive * 4 + (cut + int(rule.starts_positive)) % 2 * 2 + whole(below == above)
