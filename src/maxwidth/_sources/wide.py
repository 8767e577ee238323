"""Rows with several columns, any of which may be blank: how they are split, and how a rule is counted on them."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._columns.codes import Codes
from maxwidth._columns.coding import Coding
from maxwidth._columns.column import Column
from maxwidth._columns.margin import Margin
from maxwidth._columns.names import Names
from maxwidth._rules.kind import RuleKind
from maxwidth._rules.panel import Panel
from maxwidth._rules.panel_condition import Condition
from maxwidth._rules.several_columns import SeveralColumnsRule
from maxwidth._sources.clusters import ClusterCounts, count_kinds
from maxwidth._sources.source import changed_table
from maxwidth._tally.clusters import cluster_weights
from maxwidth._tally.dealing import Deck, nothing_apart
from maxwidth._tally.labelling import UnevenLabels
from maxwidth._tally.rows import ChooseClasses, ColumnInfo, Rows, read_rows
from maxwidth._tally.sorting import sorted_tally
from maxwidth._tally.tally import Tally

Margins: TypeAlias = Mapping[str, Margin]


class CallCount(NamedTuple):
    """Without clusters, `counted` has one pattern. `unseen` are the rows of each column that have a new category.

    The rows that are `uncalled` get no call from the first rule, and are in no other count.
    """

    counted: ClusterCounts
    unseen: dict[str, int]
    uncalled: int


class LevelCount(NamedTuple):
    """The (negative, positive) `rows` at each of a rule's levels, and how many rows have no level.

    With clusters, each band is also counted `in_clusters`, as a rule that flags the rows of that band.
    """

    rows: Array
    in_clusters: list[ClusterCounts]
    uncalled: int


class Countable(Protocol):
    """Rows on which rules can be counted."""

    def count(self, rules: Sequence[SeveralColumnsRule], margins: Margins) -> list[CallCount]: ...

    def count_levels(self, rule: RuleKind) -> LevelCount: ...


class WideSource(Countable, Protocol):
    """`lines` have a label, and `missing` rows lack one."""

    lines: int
    missing: int

    def sample(self, seed: int) -> "WideRows":
        """All the rows if they fit in memory. Otherwise a draw of rows, or of clusters, that ignores their values."""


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
    uneven_labels: Mapping[str, UnevenLabels | None]  # by the name of a column

    @property
    def sizes(self) -> Array:
        return np.ones(self.lines) if self.counts is None else self.counts

    @property
    def has_both_classes(self) -> bool:
        return bool(self.positive.any() and not self.positive.all())

    @property
    def zeros(self) -> Array:
        return np.zeros(self.lines, dtype=np.int64)

    @property
    def rows(self) -> int:
        return self.lines if self.counts is None else round(self.counts.sum())

    def mass(self, by_class: bool = False) -> Array:
        """Each line's weight in independent rows. A cluster weighs 1 or, `by_class`, each class of it does."""
        if self.clusters is None:
            return self.sizes
        return self.sizes * cluster_weights(self.clusters, self.positive, self.counts, by_class)

    def sample(self, seed: int) -> "WideRows":
        return self

    def count(self, rules: Sequence[SeveralColumnsRule], margins: Margins) -> list[CallCount]:
        clusters = self.zeros if self.clusters is None else self.clusters
        uncalled = rules[0]._has_no_call(self.columns, np.int64, self.zeros)
        sizes = self.sizes * ~uncalled
        found = []
        for rule in rules:
            kinds = call_kind(rule, self.columns, margins, self.positive.astype(np.int64), np.int64)
            unseen = {name: round(sizes @ rows) for name, rows in rule._unseen(self.columns).items()}
            counted = count_kinds(clusters, kinds, sizes)
            found.append(CallCount(counted, unseen, round(self.sizes @ uncalled)))
        return found

    def count_levels(self, rule: RuleKind) -> LevelCount:
        uncalled = rule._has_no_call(self.columns, np.int64, self.zeros)
        sizes = self.sizes * ~uncalled if uncalled.any() else self.counts
        level = rule._level(self.columns, np.int64, self.zeros)
        rows = np.bincount(2 * level + self.positive, sizes, 2 * rule._band_levels[-1]).reshape(-1, 2)
        in_clusters = []
        if self.clusters is not None:
            kinds = band_kinds(rule, level, self.positive.astype(np.int64), np.int64)
            in_clusters = [count_kinds(self.clusters, kind, sizes) for kind in kinds]
        return LevelCount(rows.astype(np.int64), in_clusters, self.rows - round(rows.sum()))

    def mass_of_levels(self, rule: RuleKind) -> Array:
        """The (negative, positive) `mass` at each of the levels of a rule that has one for every row."""
        level = rule._level(self.columns, np.int64, self.zeros)
        return np.bincount(2 * level + self.positive, self.mass(), 2 * rule._band_levels[-1]).reshape(-1, 2)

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

    def folds(self, number: int, rng: np.random.Generator) -> Iterator[tuple["WideRows", "WideRows"]]:
        """The same for each fold of a cross-validation that has rows on both sides."""
        for drawn in self._deck.folds(number, rng):
            if drawn.any() and (self.sizes - drawn).any():
                yield self.with_counts(self.sizes - drawn), self.with_counts(drawn)

    @property
    def _deck(self) -> Deck:
        return Deck(self.positive, self.counts, self.clusters)

    def without(self, names: Collection[str]) -> "WideRows":
        return replace(self, columns={name: one for name, one in self.columns.items() if name not in names})

    def panel(self, conditions: Sequence[Condition], at_least: int) -> Panel:
        """A panel for such rows."""
        return Panel(conditions, at_least, self.labels, self.codes)._read_as(self.codings)

    def tally_of(self, column: Column) -> Tally:
        """Each value of a column. With clusters, its weights are those of `mass`."""
        rows = self.of_one_column(column)
        if self.clusters is not None:
            weights = (self.mass() / self.sizes)[~column.absent()]
            rows = replace(rows, weights=weights)
        return sorted_tally(rows)

    def of_one_column(self, column: Column) -> Rows:
        """The rows that have a value in a column."""
        info = ColumnInfo(column.scale, self.labels, None, self.missing, weighted=False, unmeasured=(0, 0))
        rows = Rows(column.keys, self.positive, self.counts, weights=None, info=info, clusters=self.clusters)
        absent = column.absent()
        return rows.among(~absent) if absent.any() else rows


@dataclass(frozen=True)
class OtherRows:
    """The rows of a large table that are not in its sample. They are counted as all the rows, less the sample."""

    whole: WideSource
    sample: WideRows

    def count(self, rules: Sequence[SeveralColumnsRule], margins: Margins) -> list[CallCount]:
        pairs = zip(self.whole.count(rules, margins), self.sample.count(rules, margins), strict=True)
        return [
            CallCount(
                self._less(whole.counted, part.counted),
                {name: rows - part.unseen[name] for name, rows in whole.unseen.items()},
                whole.uncalled - part.uncalled,
            )
            for whole, part in pairs
        ]

    def count_levels(self, rule: RuleKind) -> LevelCount:
        whole, part = self.whole.count_levels(rule), self.sample.count_levels(rule)
        if (whole.rows < part.rows).any():
            raise changed_table()
        in_clusters = list(map(self._less, whole.in_clusters, part.in_clusters))
        return LevelCount(whole.rows - part.rows, in_clusters, whole.uncalled - part.uncalled)

    def _less(self, whole: ClusterCounts, part: ClusterCounts) -> ClusterCounts:
        if (rest := whole.less(part, self.sample.clusters is not None)) is None:
            raise changed_table()
        return rest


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
    uneven = {name: labelled.uneven_labels_in(cells) for name, cells in columns.items()}
    if (lines := len(labelled.keys)) < size:
        kept = labelled.keys.astype(np.int64)
        columns = {name: cells.among(kept) for name, cells in columns.items()}
    return WideRows(
        columns=columns,
        positive=labelled.positive,
        counts=labelled.counts,
        clusters=labelled.clusters,
        labels=info.labels,
        codes=codes,
        codings={name: _as_seen(cells, codings[name]) for name, cells in columns.items()},
        missing=info.missing,
        lines=lines,
        uneven_labels=uneven,
    )


def _as_seen(cells: Column | Names, coding: Coding) -> Coding:
    if isinstance(cells, Names):
        coding = coding.knowing(cells.names)
    elif cells.levels:
        coding = replace(coding, levels=tuple(map(str, cells.levels)))
    return replace(coding, complete=not cells.absent().any())


def call_kind(
    rule: SeveralColumnsRule,
    cells: Mapping[str, Any],
    margins: Margins,
    positive: Any,
    whole: Callable[[Any], Any],
) -> Any:
    """Number each row as `row_kind` does. It is clear of the margins if no move within them could change its call."""
    met, surely, perhaps = map(whole, rule._flags(cells, margins, whole, positive * 0))
    return positive * 4 + met * 2 + (1 if not margins else surely + 1 - perhaps)


def band_kinds(rule: RuleKind, level: Any, positive: Any, whole: Callable[[Any], Any]) -> Iterator[Any]:
    """The same for each of a rule's bands, where a row is flagged if it is in that band."""
    for first, stop in pairwise(rule._band_levels):
        yield positive * 4 + whole((level >= first) & (level < stop)) * 2 + 1
