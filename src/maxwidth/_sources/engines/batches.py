"""Count a rule's calls in each batch of a data frame: in memory, or with one grouped scan of its engine.

A frame in memory is counted by NumPy alone: a query of Polars would wait for ever in a forked process.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import narwhals as nw
import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.progress import ScanDisplay
from maxwidth._base.wording import counted, shown
from maxwidth._columns.column import read_column
from maxwidth._columns.groups import read_groups
from maxwidth._columns.labels import read_labels
from maxwidth._columns.levels import levels_of
from maxwidth._columns.names import Names
from maxwidth._columns.series import plain
from maxwidth._columns.time_order import in_doubt, period_start, time_order
from maxwidth._rules.kind import ColumnUse
from maxwidth._rules.kinds import AnyRule
from maxwidth._rules.segments import Segments
from maxwidth._sources.calls import Amounts, Calls, PlaceLabels, Readings
from maxwidth._sources.engines.cells import as_whole, lazy_cells
from maxwidth._sources.engines.frames import Frame
from maxwidth._sources.engines.grouping import amounts, collected, grouped
from maxwidth._sources.engines.numbers import Lazy, rounded
from maxwidth._sources.engines.survey import is_bad
from maxwidth._sources.repeats import copied, doubled_rows, looks_doubled, shared_rows
from maxwidth._tally.clusters import NAME_EACH_CLUSTER, read_clusters
from maxwidth._tally.rows import bad_amount, read_amounts

MOST_BATCHES = 100_000
_MOST_LINES = 2**25
# Of a table with more rows than this, an engine gives only the readings that are repeated enough to matter.
_MOST_READINGS = 2**22
_WHOLE_TABLE = "all"
_ADVICE = "Name them by dates such as 2024-03, or by numbers, or make the column an ordered category."

_Lines = dict[str, Any]


class _Counted(NamedTuple):
    lines: _Lines
    # Given a cut and which lines to take, the distances from the cut to their readings, and the rows at each.
    distances: Callable[[Segments, Array], tuple[Array, Array]]
    # Lines that also have the reading, as "value", and say whether it is "present".
    readings: Callable[[], _Lines]


@dataclass(frozen=True)
class Watched:
    """The frame's name for each of the rule's `features`, and for the `roles` "batch", "y", "counts" and "cluster".

    `batches` lists them in order, if the caller knows it. `repeats` says whether to look for rows given twice
    in a batch. Batches that the caller does not list are always searched for copies, if they are in memory.
    """

    features: Sequence[Any]
    roles: Mapping[str, Any]
    place_labels: PlaceLabels
    period: str | None = None
    batches: Sequence[Any] | None = None
    repeats: bool = True
    display: ScanDisplay = nullcontext
    amounts: Amounts | None = None  # whose columns are among the `roles` too


def count_calls(frame: Frame, rule: AnyRule, asked: Watched) -> Calls:
    roles = {role: name for role, name in asked.roles.items() if name is not None}
    columns = [f"x{place}" for place in range(len(asked.features))]
    for name in {*asked.features, *roles.values()} & set(frame.nested()):
        raise InputError(f"Column {shown(name)} cannot be used, since its cells are no single values.")
    named = [*(("x", name) for name in asked.features), *roles.items()]
    aliases = [*columns, *roles]
    if not named:
        named, aliases = [("x", next(iter(frame.kinds())))], ["any"]
    if (series := frame.columns(named)) is None:
        table = frame.select(named, aliases)
        schema = table.collect_schema()
    else:
        table = dict(zip(aliases, series, strict=True))
        schema = {alias: column.dtype for alias, column in table.items()}
    dtype = schema.get("batch")
    if dtype == nw.Duration:
        raise InputError(
            f"Column {shown(roles['batch'])} holds durations. Name the batches by dates or numbers."
        )
    for column, name, use in zip(columns, asked.features, rule._uses, strict=True):
        _refuse_truth_values(schema[column], name, use)
    searched = series is not None and "cluster" not in roles
    if searched and asked.repeats and looks_doubled(_marks(list(table.values()))):
        raise doubled_rows()
    count = _in_engine if series is None else _in_memory
    lines, distances, read_again = count(table, rule, columns, asked)
    batches, batch = _batches(lines, asked, levels_of(dtype) if dtype == nw.Enum else ())
    compared = searched and asked.batches is None and len(batches) > 1 and len(table) > 1
    if compared and (pair := copied(_marks([table[name] for name in table if name != "batch"]), batch)):
        first, second = (shown(batches[place]) for place in pair)
        raise shared_rows(f"Batches {first}", second)
    size = len(batch)
    rows = lines["rows"]
    truth = np.full(size, -1)
    groups = Names([None], np.zeros(size, dtype=np.int64))
    if "y" in lines:
        labels = read_labels(lines["y"])
        truth = np.array([*asked.place_labels(labels.found), -1])[labels.codes]
    if rule._by is not None:
        groups = rule._groups_in(lines.get("group_name", lines.get("x1")))
    unseen = {
        name.removeprefix("new "): round(rows @ new) for name, new in lines.items() if name.startswith("new ")
    }
    for name, new in unseen.items():
        if 0 < new == round(rows @ lines[f"has {name}"]):
            raise InputError(
                f"Column {shown(name)} has none of the categories that the rule knows. Has its type changed?"
            )
    lacks = lines.get("lacks", lines["call"] < 0)
    parts = {"batch": batch, "truth": truth, "call": lines["call"], "lacks": lacks, "group": groups.places}
    parts["band"] = lines.get("band", 0 * batch)
    if "cluster" in lines:
        parts["cluster"] = _clusters(lines, roles)
    each_row = {}
    if asked.amounts:
        read = {role: read_column(lines[role], role).keys for role in asked.amounts.columns if role in roles}
        each_row = asked.amounts.of_rows(read, lines["call"], truth)
    arrays: Any = {"cluster": None} | _merged(parts, rows, each_row)
    arrays["lacks"] = arrays["lacks"].astype(bool)

    def readings() -> Readings:
        own = read_again()
        taken = own["present"] & (own["rows"] > 0)
        return Readings(
            _batches(own, replace(asked, batches=batches), ())[1][taken],
            np.unique(own["value"][taken], return_inverse=True)[1],
            _clusters(own, roles)[taken] if "cluster" in own else None,
            own["rows"][taken],
        )

    return Calls(
        batches,
        groups.names,
        **arrays,
        unseen=unseen,
        distances=lambda cut, first: distances(cut, batch >= first),
        readings=readings,
    )


def _merged(parts: Mapping[str, Array], rows: Array, each_row: Mapping[str, Array]) -> dict[str, Any]:
    """One line for each combination that has rows, in rising order. No part has a code below -1."""
    codes = [part.astype(np.int64) + 1 for part in parts.values()]
    shape = [int(one.max(initial=0)) + 1 for one in codes]
    keys = np.ravel_multi_index(codes, shape)
    if math.prod(shape) <= 8 * len(keys):
        distinct = np.arange(math.prod(shape))
        which = keys
    else:
        distinct, which = np.unique(keys, return_inverse=True)
    totals = np.bincount(which, rows, len(distinct))
    found = np.unravel_index(distinct[totals > 0], shape)
    sums = {name: np.bincount(which, rows * one, len(distinct))[totals > 0] for name, one in each_row.items()}
    merged: dict[str, Any] = {name: one - 1 for name, one in zip(parts, found, strict=True)}
    return merged | {"rows": totals[totals > 0], "sums": sums}


def _unusable(error: InputError, rule: AnyRule, asked: Watched) -> InputError:
    """An error from reading the rule's columns, with the name of the one at fault."""
    if rule._names_its_columns:
        return error
    return InputError(f"Column {shown(asked.features[0])} cannot be used. {error}")


def _refuse_truth_values(dtype: Any, name: Any, use: ColumnUse) -> None:
    """Truth values are read as 0 and 1, which suits only a rule that cuts between those."""
    cuts = [float(cut) for own in use.cuts for cut in own.keys]
    if dtype == nw.Boolean and cuts and not any(0 <= cut <= 1 for cut in cuts):
        raise InputError(
            f"Column {shown(name)} holds truth values, but the rule cuts a measurement. Has its type changed?"
        )


def _marks(columns: Sequence[Any]) -> Array:
    """A hash of each row of some columns in memory."""
    marks = np.zeros(len(columns[0]), dtype=np.uint64)
    for column in columns:
        values, missing, _, _ = plain(column, "A column")
        if values.dtype.kind in "fiubMm":
            numbers = values.astype(np.float64 if values.dtype.kind == "f" else np.int64).view(np.int64)
            numbers = numbers if missing is None else np.where(missing, np.iinfo(np.int64).min, numbers)
        else:
            numbers = read_labels(values if missing is None else np.ma.array(values, mask=missing)).codes
        marks ^= numbers.astype(np.uint64)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):  # SplitMix64
            marks = (marks ^ marks >> np.uint64(shift)) * np.uint64(factor)
    return marks


def _in_memory(table: _Lines, rule: AnyRule, columns: list[str], asked: Watched) -> _Counted:
    lines = dict(table)
    size = len(next(iter(table.values())))
    counts = read_amounts(lines.get("counts"), "counts", size)
    lines["rows"] = np.ones(size) if counts is None else counts
    values = [lines[name] for name in columns] or [lines["rows"]]
    try:
        calls, _, cells = rule._answers(values)
    except InputError as error:
        raise _unusable(error, rule, asked) from None
    lines |= {"call": rule._class_places(calls), **_keys_of_cells(rule, cells)}
    if rule._band_names:
        lines["band"] = rule._band(cells, np.int64, 0 * calls)

    def distances(cut: Segments, taken: Array) -> tuple[Array, Array]:
        [column] = cells.values()
        taken = taken & ~column.absent()
        away = (column.keys[taken] - float(cut.cut_edges(column.scale)[0])) * column.scale.tick
        distinct, which = np.unique(away, return_inverse=True)
        return distinct, np.bincount(which, lines["rows"][taken], len(distinct))

    def readings() -> _Lines:
        [column] = cells.values()
        return lines | {"value": column.keys, "present": ~column.absent()}

    return _Counted(lines, distances, readings)


def _in_engine(table: Lazy, rule: AnyRule, columns: list[str], asked: Watched) -> _Counted:
    if asked.period and table.collect_schema().get("batch") == nw.Datetime:
        table = table.with_columns(nw.col("batch").dt.truncate("1d"))
    uses = dict(zip(columns, rule._uses, strict=True))
    if rule._by is not None:  # not "group", which DuckDB would take for the word of SQL
        table = table.with_columns(group_name=nw.col("x1"))
    try:
        table, cells = lazy_cells(table, uses)
        tests = {"call": rule._lazy_call(cells, as_whole, nw.lit(0))}
        if rule._band_names:
            tests["band"] = rule._band(cells, as_whole, nw.lit(0))
    except InputError as error:
        raise _unusable(error, rule, asked) from None
    tests |= {name: as_whole(test) for name, test in _keys_of_cells(rule, cells).items()}
    schema = table.collect_schema()
    checks = {}
    amounts_named = asked.amounts.columns if asked.amounts else ()
    kept = [name for name in ("batch", "y", "cluster", "group_name", *amounts_named) if name in schema]
    if "counts" in schema:
        if not schema["counts"].is_numeric():
            raise bad_amount(
                "counts", f"column {shown(asked.roles['counts'])} has the type {schema['counts']}"
            )
        table = table.with_columns(nw.col("counts").cast(nw.Float64).fill_null(-1.0))
        table = table.with_columns(bad=as_whole(is_bad("counts")))
        checks = {"worst": nw.col("bad").max()}
    keys = {f"key{place}": test for place, test in enumerate(tests.values())}
    found = grouped(table, keys | {name: nw.col(name) for name in kept}, asked.display, _MOST_LINES, **checks)
    if found is None:
        raise _too_many_lines("labels")
    if checks and found["worst"].to_numpy().any():
        raise bad_amount("counts", f"column {shown(asked.roles['counts'])} holds others")
    lines: _Lines = {
        name: found[key].to_numpy().astype(np.int64) for name, key in zip(tests, keys, strict=True)
    }
    lines |= {name: found[name] for name in kept} | {"rows": amounts(found)[0]}

    def distances(cut: Segments, taken: Array) -> tuple[Array, Array]:
        """One more scan, of those batches alone."""
        [values] = cells.values()
        part = table
        if not taken.all():
            own = lines["batch"][np.flatnonzero(taken)].unique().to_list()
            ordered = schema["batch"].is_numeric() or schema["batch"].is_temporal()
            part = part.filter(nw.col("batch") >= min(own) if ordered else nw.col("batch").is_in(own))
        edge = cut.cut_edges(values.scale)[0].item() + values.scale.offset
        away = rounded(values.value.cast(nw.Float64) - float(edge), 10)
        bands = grouped(part.filter(values.present), {"away": away}, asked.display, _MOST_LINES)
        assert bands is not None
        bands = bands.sort("away")
        return bands["away"].to_numpy() * values.scale.tick, amounts(bands)[0]

    def readings() -> _Lines:
        """One more scan. A cluster's share of each value needs all of its rows."""
        values = next(iter(cells.values()))
        by = [name for name in ("batch", "cluster") if name in schema]
        least = 0.0 if "cluster" in schema else float(lines["rows"].sum()) / _MOST_READINGS
        query = (
            table.filter(values.present)
            .with_columns(reading=values.value)
            .group_by(*by, "reading")
            .agg(rows=nw.col("counts").sum() if "counts" in schema else nw.len())
            .filter(nw.col("rows") >= least)
        )
        if len(own := collected(query.head(_MOST_LINES + 1), asked.display)) > _MOST_LINES:
            raise _too_many_lines("readings")
        return {name: own[name] for name in by} | {
            "value": own["reading"].to_numpy(),
            "present": np.ones(len(own), dtype=bool),
            "rows": amounts(own)[0],
        }

    return _Counted(lines, distances, readings)


def _too_many_lines(what: str) -> InputError:
    return InputError(f"There are over {_MOST_LINES:,} clusters, batches and {what}. Watch fewer at a time.")


def _keys_of_cells(rule: AnyRule, cells: Mapping[str, Any]) -> _Lines:
    """Whether a row lacks any value and, for each column of known categories, whether it has one and if that is new."""
    keys = (
        {"lacks": reduce(or_, (one.absent() for one in cells.values()))}
        if rule._calls_blanks and cells
        else {}
    )
    for name, new in rule._unseen(cells).items():
        keys |= {f"new {name}": new, f"has {name}": ~cells[name].absent()}
    return keys


def _batches(lines: _Lines, asked: Watched, levels: Sequence[Any]) -> tuple[list[Any], Array]:
    """The batches' names in the order of time, and each line's place among them."""
    if "batch" not in lines:
        return list(asked.batches or [_WHOLE_TABLE]), np.zeros(len(lines["rows"]), dtype=np.int64)
    column = asked.roles["batch"]
    cells = lines["batch"]
    alike = cells
    if asked.period and cells.dtype == nw.Datetime:  # in any zone, a quarter of an hour lies within one day
        times, missing, _, _ = plain(cells, "The column of batches")
        alike = np.ma.array(times.astype("M8[15m]"), mask=False if missing is None else missing)
    known, codes = read_groups(alike) if len(cells) else ([None], np.zeros(0, dtype=np.int64))
    if lacking := round(lines["rows"] @ (codes == len(known) - 1)):
        raise InputError(
            f"Column {shown(column)} names no batch in {counted(lacking, 'row')}. Fill it in, or drop them."
        )
    rows = np.zeros(len(known), dtype=np.int64)
    rows[codes] = np.arange(len(codes))
    names = cells[rows[:-1]].to_list()
    names = [period_start(name, asked.period, column) for name in names] if asked.period else names
    if len(distinct := list(dict.fromkeys(names))) > MOST_BATCHES:
        raise InputError(
            f"Column {shown(column)} names over {MOST_BATCHES:,} batches. If it holds times, give a period."
        )
    if asked.batches is not None or levels:
        batches = list(asked.batches or [level for level in levels if level in distinct])
    elif (order := time_order(distinct)) is None:
        raise in_doubt(f"the batches in column {shown(column)}", distinct, _ADVICE)
    else:
        batches = [distinct[place] for place in order]
    places = {name: place for place, name in enumerate(batches)}
    return batches, np.array([*map(places.get, names), 0], dtype=np.int64)[codes]


def _clusters(lines: _Lines, roles: Mapping[str, Any]) -> Array:
    try:
        return read_clusters(lines["cluster"], len(lines["rows"]))
    except InputError:
        raise InputError(
            f"Column {shown(roles['cluster'])} does not name a cluster in each row. {NAME_EACH_CLUSTER}"
        ) from None
