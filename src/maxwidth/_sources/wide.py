"""Rows with several columns, for a panel: how they are split, and how a panel is counted on them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._columns.codes import Codes
from maxwidth._columns.coding import Coding
from maxwidth._columns.column import Column
from maxwidth._columns.margin import Margin
from maxwidth._columns.names import Names
from maxwidth._evidence.counts import Counts
from maxwidth._rules.panel import Panel
from maxwidth._rules.panel_condition import Condition
from maxwidth._sources.clusters import ClusterCounts, count_kinds
from maxwidth._sources.source import changed_table
from maxwidth._tally.dealing import Deck, nothing_apart
from maxwidth._tally.rows import ChooseClasses, ColumnInfo, Rows, read_rows

Margins: TypeAlias = Mapping[str, Margin]


class PanelCount(NamedTuple):
    """Without clusters, `counted` has one pattern. `unseen` are the rows of each column that have a new category.

    The rows that are `uncalled` get no call from the first panel, and are in no other count.
    """

    counted: ClusterCounts
    unseen: dict[str, int]
    uncalled: int

    def less(self, part: "PanelCount", clustered: bool) -> "PanelCount":
        """The count on the other rows, given that on some of the rows, or of the clusters."""
        own, their = (np.column_stack(one.counted.counts) for one in (self, part))
        if clustered:
            patterns, which = np.unique(np.vstack([own, their]), axis=0, return_inverse=True)
            signed = np.append(self.counted.times, -part.counted.times)
            times = np.bincount(which.ravel(), signed).astype(np.int64)
        else:
            patterns, times = own - their, self.counted.times
        if (times < 0).any() or (patterns < 0).any():
            raise changed_table()
        unseen = {name: rows - part.unseen[name] for name, rows in self.unseen.items()}
        counted = ClusterCounts(Counts(*patterns[times > 0].T), times[times > 0])
        return PanelCount(counted, unseen, self.uncalled)


class WideSource(Protocol):
    """`lines` have a label, and `missing` rows lack one."""

    lines: int
    missing: int

    def sample(self, seed: int) -> "WideRows":
        """All the rows if they fit in memory. Otherwise a draw of rows, or of clusters, that ignores their values."""

    def count(self, panels: Sequence[Panel], margins: Margins) -> list[PanelCount]: ...


@dataclass
class WideRows:
    """Rows in memory, each with a label and a count above 0."""

    columns: Mapping[str, Column | Names]
    positive: Array
    counts: Array | None
    clusters: Array | None
    labels: tuple[Any, Any]
    codes: Codes  # those for every column
    codings: Mapping[str, Coding]
    missing: int
    lines: int

    @property
    def sizes(self) -> Array:
        return np.ones(self.lines) if self.counts is None else self.counts

    @property
    def rows(self) -> int:
        return round(self.sizes.sum())

    def sample(self, seed: int) -> "WideRows":
        return self

    def count(self, panels: Sequence[Panel], margins: Margins) -> list[PanelCount]:
        clusters = np.zeros(self.lines, dtype=np.int64) if self.clusters is None else self.clusters
        uncalled = panels[0]._has_no_call(self.columns, np.int64, 0 * clusters)
        sizes = self.sizes * ~uncalled
        found = []
        for panel in panels:
            kinds = panel_kind(panel, self.columns, margins, self.positive.astype(np.int64), np.int64)
            unseen = {name: round(sizes @ rows) for name, rows in panel._unseen(self.columns).items()}
            counted = count_kinds(clusters, kinds, sizes)
            found.append(PanelCount(counted, unseen, round(self.sizes @ uncalled)))
        return found

    def with_counts(self, counts: Array) -> "WideRows":
        """The same lines with other counts, less those that now have none."""
        kept = np.flatnonzero(counts)
        clusters = None if self.clusters is None else np.unique(self.clusters[kept], return_inverse=True)[1]
        return replace(
            self,
            columns={name: cells.among(kept) for name, cells in self.columns.items()},
            positive=self.positive[kept],
            counts=None if self.counts is None else counts[kept].astype(np.float64),
            clusters=clusters,
            lines=len(kept),
        )

    def generator(self, seed: int) -> np.random.Generator:
        columns = (cells.keys for _, cells in sorted(self.columns.items()) if isinstance(cells, Column))
        return self._deck.generator(seed, *columns)

    def split(self, share: float, rng: np.random.Generator) -> tuple["WideRows", "WideRows"]:
        """The rest, and this share of the rows or of the clusters."""
        drawn = self._deck.draw(share, rng)
        if not (drawn.any() and (self.sizes - drawn).any()):
            raise nothing_apart(share, self._deck)
        return self.with_counts(self.sizes - drawn), self.with_counts(drawn)

    @property
    def _deck(self) -> Deck:
        return Deck(self.positive, self.counts, self.clusters)

    def panel(self, conditions: Sequence[Condition], at_least: int) -> Panel:
        """A panel for such rows."""
        return Panel(conditions, at_least, self.labels, self.codes)._read_as(self.codings)

    def of_one_column(self, column: Column) -> Rows:
        """The rows that have a value in a column."""
        info = ColumnInfo(column.scale, self.labels, None, self.missing, weighted=False, unmeasured=(0, 0))
        rows = Rows(column.keys, self.positive, self.counts, weights=None, info=info, clusters=self.clusters)
        absent = column.absent()
        return rows.among(~absent) if absent.any() else rows


def read_wide(
    columns: Mapping[str, Column | Names],
    size: int,
    y: Any,
    choose: ChooseClasses,
    codes: Codes,
    codings: Mapping[str, Coding],
    counts: Any = None,
    cluster: Any = None,
) -> WideRows:
    labelled = read_rows(np.arange(size, dtype=np.float64), y, choose, counts, cluster=cluster)
    info = labelled.info
    kept = labelled.keys.astype(np.int64)
    columns = columns if len(kept) == size else {name: cells.among(kept) for name, cells in columns.items()}
    return WideRows(
        columns=columns,
        positive=labelled.positive,
        counts=labelled.counts,
        clusters=labelled.clusters,
        labels=info.labels,
        codes=codes,
        codings={name: _as_seen(cells, codings[name]) for name, cells in columns.items()},
        missing=info.missing,
        lines=len(kept),
    )


def _as_seen(cells: Column | Names, coding: Coding) -> Coding:
    coding = coding.knowing(cells.names) if isinstance(cells, Names) else coding
    return replace(coding, complete=not cells.absent().any())


def panel_kind(
    panel: Panel, cells: Mapping[str, Any], margins: Margins, positive: Any, whole: Callable[[Any], Any]
) -> Any:
    """Number each row as `row_kind` does. It is clear of the margins if no move within them could change its call."""
    held = [one._held(cells[one.feature], margins.get(one.feature, Margin())) for one in panel.conditions]
    met, surely, perhaps = (
        whole(sum((whole(one[way]) for one in held), positive * 0) >= panel.at_least) for way in range(3)
    )
    return positive * 4 + met * 2 + (1 if not margins else surely + 1 - perhaps)
