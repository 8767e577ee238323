"""A data frame as rows for a panel. A large lazy one gives a sample to learn from, and its engine counts the rest."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, TypeAlias

import narwhals as nw
import numpy as np

from maxwidth._base.errors import InputError
from maxwidth._base.progress import ScanDisplay
from maxwidth._columns.codes import Codes
from maxwidth._columns.labels import Classes
from maxwidth._columns.names import read_by_type
from maxwidth._rules.kind import ColumnUse
from maxwidth._rules.panel import Panel, read_as
from maxwidth._sources.clusters import count_kinds
from maxwidth._sources.engines.cells import as_whole, lazy_cells
from maxwidth._sources.engines.clusters import check_names, count_by_cluster
from maxwidth._sources.engines.frames import Frame
from maxwidth._sources.engines.grouping import amounts, collected, grouped
from maxwidth._sources.engines.numbers import Lazy, has_value
from maxwidth._sources.engines.sampling import sampled
from maxwidth._sources.engines.survey import survey
from maxwidth._sources.wide import Margins, PanelCount, WideRows, WideSource, panel_kind, read_wide
from maxwidth._tally.rows import ChooseClasses

# A lazy frame with more lines than this is sampled: so many are drawn, or half if that is fewer.
SAMPLE = 200_000


def wide_source(
    frame: Frame,
    features: Mapping[Any, ColumnUse | None],
    roles: Mapping[str, Any],
    choose: ChooseClasses,
    codes: Codes,
    display: ScanDisplay = nullcontext,
) -> WideSource:
    """`features` are read as a rule uses them or, with None, as their type suggests. `roles` name "y" and the rest."""
    roles = {role: name for role, name in roles.items() if name is not None or role == "y"}
    places = {f"x{place}": name for place, name in enumerate(features)}
    table = frame.select([*(("x", name) for name in features), *roles.items()], [*places, *roles])
    reading = {column: (str(name), features[name]) for column, name in places.items()}
    if isinstance(table, nw.DataFrame):
        return _in_memory(table, reading, choose, codes)
    if len(first := collected(table.head(SAMPLE + 1), display)) <= SAMPLE:
        return _in_memory(first, reading, choose, codes)
    return _LazyWide(
        table, reading, {role: str(name) for role, name in roles.items()}, choose, codes, display
    )


_Reading: TypeAlias = Mapping[str, tuple[str, ColumnUse | None]]


def _in_memory(table: nw.DataFrame[Any], reading: _Reading, choose: ChooseClasses, codes: Codes) -> WideRows:
    columns = {
        name: read_as(use, table[column], codes) if use else read_by_type(table[column], name, codes)
        for column, (name, use) in reading.items()
    }
    others = {role: table[role] for role in ("counts", "cluster") if role in table.columns}
    return read_wide(columns, len(table), table["y"], choose, codes, **others)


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
        found = survey(labels, names | {"x": "x"}, choose, display, ())
        self._labels, self.lines, self.missing = found.info.labels, found.lines, found.info.missing
        table = table.filter(has_value(table, "y")).with_columns(y=found.is_positive)
        self._table = table.filter(nw.col("counts") > 0) if "counts" in names else table

    def sample(self, seed: int) -> WideRows:
        drawn = collected(sampled(self._table, min(0.5, SAMPLE / self.lines), seed), self._display)
        if not len(drawn):
            raise InputError("The table has too few clusters to draw a sample of them. Pass it in memory.")
        rows = _in_memory(drawn, self._reading, lambda _: Classes(self._labels, (True,)), self._codes)
        return replace(rows, missing=self.missing)

    def count(self, panels: Sequence[Panel], margins: Margins) -> list[PanelCount]:
        """In one scan or, with clusters, in one more for each panel."""
        every = sorted(
            (use for panel in panels for use in panel._uses),
            key=lambda use: sum(len(cut.keys) for cut in use.cuts),
        )
        uses = {use.name: use for use in every}
        wanted = {column: uses[name] for column, (name, _) in self._reading.items() if name in uses}
        frame, cells = lazy_cells(self._table, wanted, self._codes)
        kinds = [panel_kind(panel, cells, margins, as_whole(nw.col("y")), as_whole) for panel in panels]
        unseen = panels[0]._unseen(cells)
        tests = [*kinds, *map(as_whole, unseen.values())]
        key = sum(
            (test.cast(nw.Int64) * 8**place for place, test in enumerate(tests[1:], 1)),
            tests[0].cast(nw.Int64),
        )
        groups = grouped(frame, {"key": key}, self._display, 2**20)
        assert groups is not None
        digits, rows = (
            groups["key"].to_numpy().astype(np.int64) >> 3 * np.arange(len(tests))[:, None] & 7,
            amounts(groups)[0],
        )
        new = {name: round(rows @ digit) for name, digit in zip(unseen, digits[len(kinds) :], strict=True)}
        if "cluster" in frame.collect_schema():
            counted = [count_by_cluster(frame, kind, self._display) for kind in kinds]
        else:
            counted = [count_kinds(0 * digit, digit, rows) for digit in digits[: len(kinds)]]
        return [PanelCount(one, {} if place else new) for place, one in enumerate(counted)]
