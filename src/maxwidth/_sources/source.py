"""A source of rows: all that a fit knows of arrays, files and clusters."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._columns.coding import Coding
from maxwidth._columns.margin import Margin
from maxwidth._rules.segments import Segments
from maxwidth._sources.clusters import ClusterCounts
from maxwidth._tally.rows import ColumnInfo, Rows
from maxwidth._tally.tally import EdgeTotals, Tally


class Clusters(Protocol):
    """What a fit needs of rows that come in clusters."""

    def weighed(self, by_class: bool) -> "Source":
        """The rows with weights that add up to 1 in each cluster or, `by_class`, in each class of each cluster."""

    def count(self, rule: Segments, margin: Margin) -> ClusterCounts: ...

    def in_memory(self) -> Rows | None:
        """The rows, to hold out or resample whole clusters, unless there are too many."""


class Source(Protocol):
    """Rows that can be tallied and counted. Only which are held out may depend on their order."""

    info: ColumnInfo

    @property
    def clusters(self) -> Clusters | None: ...

    def apart(self, share: float, seed: int) -> "tuple[Source, Source] | None":
        """The rest, and this share of the rows or clusters, drawn by their places. None if that cannot be done."""

    def tally(self, *, exact: bool, recount: bool) -> Tally:
        """All the rows, in cells: coarse ones if that is quicker, or single values if `exact` and affordable.

        `recount` says whether `totals_at` may follow, as it does for a margin or a given rule.
        """

    def refine(self, tally: Tally, wanted: Array, urgent: Array) -> Tally | None:
        """Its last tally with the `wanted` cells split, or None if it will not read the rows again for that.

        Where splitting them all is costly, it may split only those of them that are `urgent`.
        """

    def totals_at(self, edges: Array) -> EdgeTotals:
        """Count the rows exactly, in one pass."""


class GroupSources(NamedTuple):
    """A function that opens the rows of each group, and how the column of groups was read."""

    each: Mapping[Any, Callable[[], Source]]
    coding: Coding


def exact_totals(edges: Array, source: Source, tally: Tally | None) -> EdgeTotals:
    """Count the rows up to each edge: in the source's tally where that is exact, and else in the source."""
    return (source if tally is None or tally.splits_a_cell(edges) else tally).totals_at(edges)


def not_screened(kind: str | None) -> Notice:
    """Why a column of "times", "durations" or "truth values", or of anything else, is left out."""
    reason = f"It holds {kind}. Name it as a feature to try it." if kind else "It holds no measurements."
    return Notice("no_measurement", reason)


class ChangedTableError(InputError):
    """Two scans did not agree."""


def changed_table() -> InputError:
    return ChangedTableError(
        "The table gave different rows in two scans. If it is being written to, or is a random sample, "
        "save or cache it first."
    )
