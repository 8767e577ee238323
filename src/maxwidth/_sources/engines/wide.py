"""A data frame as rows with several columns. A large lazy one gives a sample to learn from, and its engine counts."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import reduce
from operator import and_
from typing import Any, NamedTuple, TypeAlias

import narwhals as nw
import numpy as np

from maxwidth._base.errors import InputError
from maxwidth._base.progress import ScanDisplay
from maxwidth._columns.codes import Codes
from maxwidth._columns.coding import PLAIN, Coding
from maxwidth._columns.column import Column
from maxwidth._columns.labels import Classes
from maxwidth._columns.names import Names, read_either, read_for_fit
from maxwidth._rules.kind import ColumnUse, RuleKind
from maxwidth._rules.several_columns import SeveralColumnsRule, read_as
from maxwidth._sources.clusters import count_kinds
from maxwidth._sources.engines.cells import LazyCells, as_whole, lazy_cells
from maxwidth._sources.engines.clusters import check_names, count_by_cluster
from maxwidth._sources.engines.frames import Frame
from maxwidth._sources.engines.grouping import amounts, collected, grouped
from maxwidth._sources.engines.numbers import Lazy, has_value
from maxwidth._sources.engines.sampling import sampled, seed_for
from maxwidth._sources.engines.survey import survey, without_labels
from maxwidth._sources.wide import (
    CallCount,
    LevelCount,
    Margins,
    WideRows,
    WideSource,
    band_kinds,
    call_kind,
    read_wide,
)
from maxwidth._tally.labelling import UnevenLabels, uneven_labels
from maxwidth._tally.rows import ChooseClasses

# A lazy frame with more lines than this is sampled: so many are drawn, or half if that is fewer.
SAMPLE = 200_000


def wide_source(
    frame: Frame,
    features: Mapping[Any, ColumnUse | Coding],
    roles: Mapping[str, Any],
    choose: ChooseClasses,
    codes: Codes,
    display: ScanDisplay = nullcontext,
    *,
    measured: bool = False,
) -> WideSource:
    """`features` are read as a rule uses them or, for a fit, as their type suggests. `roles` name "y" and the rest.

    A fit's column is one of names if the user said so, or if its coding has categories already. Truth values and
    ordered categories are names too, unless they are to be `measured`.
    """
    roles = {role: name for role, name in roles.items() if name is not None or role == "y"}
    places = {f"x{place}": name for place, name in enumerate(features)}
    table = frame.select([*(("x", name) for name in features), *roles.items()], [*places, *roles])
    reading = {
        column: _Asked(str(name), features[name], str(name) in frame.declared.categories, measured)
        for column, name in places.items()
    }
    if isinstance(table, nw.DataFrame):
        return _in_memory(table, reading, choose, codes)
    if len(first := collected(table.head(SAMPLE + 1), display)) <= SAMPLE:
        return _in_memory(first, reading, choose, codes)
    names = {role: str(name) for role, name in roles.items()}
    return _LazyWide(table, reading, names, choose, codes, display)


class _Asked(NamedTuple):
    name: str
    how: ColumnUse | Coding
    is_names: bool
    measured: bool

    @property
    def coding(self) -> Coding:
        return self.how.coding if isinstance(self.how, ColumnUse) else self.how

    def read(self, cells: Any) -> Column | Names:
        if isinstance(self.how, ColumnUse):
            return read_as(self.how, cells)
        if self.measured and not (self.is_names or self.how.categories):
            return read_either(cells, self.name, self.how)
        return read_for_fit(cells, self.name, self.how, self.is_names)


_Reading: TypeAlias = Mapping[str, _Asked]


def _in_memory(table: nw.DataFrame[Any], reading: _Reading, choose: ChooseClasses, codes: Codes) -> WideRows:
    columns = {asked.name: asked.read(table[column]) for column, asked in reading.items()}
    codings = {asked.name: asked.coding for asked in reading.values()}
    others = {role: table[role] for role in ("counts", "cluster") if role in table.columns}
    return read_wide(columns, len(table), table["y"], choose, codes, codings, **others)


class _LazyWide:
    def __init__(
        self,
        table: Lazy,
        reading: _Reading,
        names: dict[str, str],
        choose: ChooseClasses,
        codes: Codes,
        display: ScanDisplay,
    ) -> None:
        self._reading, self._codes, self._display = reading, codes, display
        # The survey of a column that is all 0 checks the labels and the counts, as for any fit.
        labels = table.select(*names).with_columns(x=nw.lit(0.0))
        if "cluster" in names:
            check_names(labels, names | {"x": "the value"}, display)
        found = survey(labels, names | {"x": "x"}, choose, display, PLAIN)
        self._labels = found.info.labels
        self.lines = found.lines
        self.missing = found.info.missing
        known = (nw.col("y") != label for label in found.info.unknown)
        self._every_row = table.with_columns(
            y=reduce(and_, known, has_value(table, "y"))
        )  # whether it has a label
        table = without_labels(table.filter(has_value(table, "y")), found.info.unknown)
        table = table.with_columns(y=found.is_positive)
        self._class_sizes = found.tally.count[-1]
        self._table = table.filter(nw.col("counts") > 0) if "counts" in names else table

    def sample(self, seed: int) -> WideRows:
        seed = seed_for(seed, self._table, self._class_sizes, self._display)
        drawn = collected(sampled(self._table, min(0.5, SAMPLE / self.lines), seed), self._display)
        if not len(drawn):
            raise InputError("The table has too few clusters to draw a sample of them. Pass it in memory.")
        rows = _in_memory(drawn, self._reading, lambda _: Classes(self._labels, (True,)), self._codes)
        return replace(rows, missing=self.missing, uneven_labels=self._uneven_labels(seed))

    def _uneven_labels(self, seed: int) -> dict[str, UnevenLabels | None]:
        """From a sample of its own, which has the rows with no label too."""
        if not self.missing:
            return {}
        share = min(1, SAMPLE / (self.lines + self.missing))
        drawn = collected(sampled(self._every_row, share, seed), self._display)
        if not len(drawn):
            return {}
        labelled = drawn["y"].to_numpy().astype(bool)
        counts = drawn["counts"].to_numpy().astype(np.float64) if "counts" in drawn.columns else None
        rows = len(drawn) if counts is None else counts.sum()
        rows_a_unit = rows / drawn["cluster"].n_unique() if "cluster" in drawn.columns else 1
        return {
            asked.name: uneven_labels(asked.read(drawn[column]), labelled, counts, rows_a_unit)
            for column, asked in self._reading.items()
        }

    def count(self, rules: Sequence[SeveralColumnsRule], margins: Margins) -> list[CallCount]:
        """Count all the rules in one scan. With clusters, each rule takes one more."""
        frame, cells = self._cells(rules)
        kinds = [call_kind(rule, cells, margins, as_whole(nw.col("y")), as_whole) for rule in rules]
        unseen = rules[0]._unseen(cells)
        uncalled = rules[0]._has_no_call(cells, as_whole, as_whole(nw.col("y")) * 0)
        tests = [*kinds, *map(as_whole, (*unseen.values(), uncalled))]
        keys = {f"key{place}": test for place, test in enumerate(tests)}
        groups = grouped(frame, keys, self._display, 2**20)
        assert groups is not None
        digits = np.array([groups[key].to_numpy() for key in keys], dtype=np.int64)
        rows = amounts(groups)[0]
        lacking = round(rows @ digits[-1])
        rows = rows * (1 - digits[-1])
        new = {name: round(rows @ digit) for name, digit in zip(unseen, digits[len(kinds) : -1], strict=True)}
        if "cluster" in frame.collect_schema():
            called = frame.filter(~uncalled) if lacking else frame
            counted = [count_by_cluster(called, kind, self._display) for kind in kinds]
        else:
            counted = [count_kinds(0 * digit, digit, rows) for digit in digits[: len(kinds)]]
        return [CallCount(one, {} if place else new, lacking) for place, one in enumerate(counted)]

    def count_levels(self, rule: RuleKind) -> LevelCount:
        """One scan. With clusters, each band takes one more."""
        frame, cells = self._cells([rule])
        positive = as_whole(nw.col("y"))
        level = rule._level(cells, as_whole, positive * 0)
        uncalled = rule._has_no_call(cells, as_whole, positive * 0)
        groups = grouped(
            frame, {"key": level * 2 + positive, "lacks": as_whole(uncalled)}, self._display, 2**20
        )
        assert groups is not None
        key, lacks = (groups[name].to_numpy().astype(np.int64) for name in ("key", "lacks"))
        sizes = amounts(groups)[0]
        rows = np.bincount(key, sizes * (1 - lacks), 2 * rule._band_levels[-1]).reshape(-1, 2)
        in_clusters = []
        if "cluster" in frame.collect_schema():
            called = frame.filter(~uncalled) if lacks.any() else frame
            kinds = band_kinds(rule, level, positive, as_whole)
            in_clusters = [count_by_cluster(called, kind, self._display) for kind in kinds]
        return LevelCount(rows.astype(np.int64), in_clusters, round(sizes[lacks > 0].sum()))

    def _cells(self, rules: Sequence[RuleKind]) -> tuple[Lazy, dict[str, LazyCells]]:
        """Where several rules use a column, it is read as by the one that cuts it most."""
        every = [use for rule in rules for use in rule._uses]
        every.sort(key=lambda use: sum(len(cut.keys) for cut in use.cuts))
        uses = {use.name: use for use in every}
        wanted = {column: uses[one.name] for column, one in self._reading.items() if one.name in uses}
        return lazy_cells(self._table, wanted)
