"""Count a rule's calls in each batch of a data frame: in memory, or with one grouped scan of its engine."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

import narwhals as nw
import numpy as np
import polars as pl

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.progress import ScanDisplay
from maxwidth._base.wording import counted, shown
from maxwidth._columns.groups import read_groups, spelling
from maxwidth._columns.labels import read_labels
from maxwidth._columns.levels import levels_of
from maxwidth._columns.names import Names
from maxwidth._columns.time_order import in_doubt, period_start, time_order
from maxwidth._rules.bands import Bands
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._rules.kind import ColumnUse
from maxwidth._rules.kinds import AnyRule
from maxwidth._rules.panel import Panel
from maxwidth._sources.calls import Calls, PlaceLabels
from maxwidth._sources.engines.cells import as_whole, lazy_cells
from maxwidth._sources.engines.frames import Frame
from maxwidth._sources.engines.grouping import amounts, grouped
from maxwidth._sources.engines.lazy_calls import lazy_call
from maxwidth._sources.engines.numbers import Lazy, rounded
from maxwidth._sources.engines.survey import is_bad
from maxwidth._sources.repeats import copied, doubled_rows, looks_doubled, shared_rows
from maxwidth._tally.clusters import NAME_EACH_CLUSTER, read_clusters
from maxwidth._tally.rows import bad_amount, read_amounts

MOST_BATCHES = 100_000
_MOST_LINES = 2**25
_WHOLE_TABLE = "all"
_ADVICE = "Name them by dates such as 2024-03, or by numbers, or make the column an ordered category."

_Lines = dict[str, Any]
# Given which lines to take, the distances from the cut to their readings, and the rows at each.
_Distances = Callable[[Array], tuple[Array, Array]]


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


def count_calls(frame: Frame, rule: AnyRule, asked: Watched) -> Calls:
    roles = {role: name for role, name in asked.roles.items() if name is not None}
    columns = [f"x{place}" for place in range(len(asked.features))]
    for name in {*asked.features, *roles.values()} & set(frame.nested()):
        raise InputError(f"Column {shown(name)} cannot be used, since its cells are no single values.")
    named = [*(("x", name) for name in asked.features), *roles.items()]
    table = (
        frame.select(named, [*columns, *roles])
        if named
        else frame.select([("x", next(iter(frame.kinds())))], ["any"])
    )
    dtype = table.collect_schema().get("batch")
    if dtype == nw.Duration:
        raise InputError(
            f"Column {shown(roles['batch'])} holds durations. Name the batches by dates or numbers."
        )
    for column, name, use in zip(columns, asked.features, rule._uses, strict=True):
        _refuse_truth_values(table.collect_schema()[column], name, use)
    searched = isinstance(table, nw.DataFrame) and "cluster" not in roles
    if searched and asked.repeats and looks_doubled(_marks(table)):
        raise doubled_rows()
    if asked.period and dtype == nw.Datetime:
        table = table.with_columns(nw.col("batch").dt.truncate("1d"))
    count = _in_memory if isinstance(table, nw.DataFrame) else _in_engine
    try:
        lines, distances = count(table, rule, columns, asked)
    except _Unusable as error:
        raise InputError(f"Column {shown(asked.features[0])} cannot be used. {error}") from None
    batches, batch = _batches(lines, asked, levels_of(dtype) if dtype == nw.Enum else ())
    compared = searched and asked.batches is None and len(batches) > 1 and len(table.columns) > 1
    if compared and (pair := copied(_marks(table.drop("batch")), batch)):
        first, second = (shown(batches[place]) for place in pair)
        raise shared_rows(f"Batches {first}", second)
    size, rows = len(batch), lines["rows"]
    truth, groups = np.full(size, -1), Names([None], np.zeros(size, dtype=np.int64))
    if "y" in lines:
        labels = read_labels(lines["y"])
        truth = np.array([*asked.place_labels(labels.found), -1])[labels.codes]
    if isinstance(rule, GroupRule):
        groups = Names(*read_groups(lines.get("group_name", lines.get("x1"))))
        _refuse_other_groups(rule, groups.names, asked.features[1])
    unseen = {
        name.removeprefix("new "): round(rows @ new) for name, new in lines.items() if name.startswith("new ")
    }
    for name, new in unseen.items():
        if 0 < new == round(rows @ lines[f"has {name}"]):
            raise InputError(
                f"Column {shown(name)} has none of the categories that the rule knows. Has its type changed?"
            )
    parts = {
        "batch": batch,
        "truth": truth,
        "call": lines["call"],
        "lacks": lines.get("lacks", lines["call"] < 0),
    }
    parts |= {"group": groups.places, **({"cluster": _clusters(lines, roles)} if "cluster" in lines else {})}
    merged = (
        pl.DataFrame(parts | {"rows": rows}).group_by(*parts).sum().filter(pl.col("rows") > 0).sort(*parts)
    )
    arrays: Any = {"cluster": None} | {column.name: column.to_numpy() for column in merged}
    arrays["lacks"] = arrays["lacks"].astype(bool)
    return Calls(
        batches, groups.names, **arrays, unseen=unseen, distances=lambda first: distances(batch >= first)
    )


class _Unusable(InputError):
    """The one measurement is not of the rule's kind."""


def _refuse_truth_values(dtype: Any, name: Any, use: ColumnUse) -> None:
    """They are read as 0 and 1, which suits only a rule that cuts between those."""
    cuts = [float(cut) for own in use.cuts for cut in own.keys]
    if dtype == nw.Boolean and cuts and not any(0 <= cut <= 1 for cut in cuts):
        raise InputError(
            f"Column {shown(name)} holds truth values, but the rule cuts a measurement. Has its type changed?"
        )


def _refuse_other_groups(rule: GroupRule, found: Sequence[Any], column: Any) -> None:
    """A new group takes the pooled cut. So would every row, if codes had taken the place of names."""
    known, new = (
        {str(spelling(name)).lstrip("-").isdigit() for name in names if name is not None}
        for names in (rule.rules, found)
    )
    if known and new and not known & new:
        raise InputError(
            f"Column {shown(column)} has none of the groups that the rule knows. Has its type changed?"
        )


def _marks(table: Any) -> Array:
    """A hash of each row of a frame in memory."""
    if isinstance(native := table.to_native(), pl.DataFrame) and pl.Object not in native.dtypes:
        return native.hash_rows().to_numpy()
    numbered = (
        column.to_numpy() if column.dtype.is_float() else read_labels(_as_names(column)).codes
        for column in table.iter_columns()
    )
    return pl.DataFrame(list(numbered)).hash_rows().to_numpy()


def _as_names(column: nw.Series[Any]) -> nw.Series[Any]:
    return column.dt.total_nanoseconds() if column.dtype == nw.Duration else column.cast(nw.String)


def _in_memory(table: Any, rule: AnyRule, columns: list[str], asked: Watched) -> tuple[_Lines, _Distances]:
    lines: _Lines = {name: table[name] for name in table.columns}
    counts = read_amounts(lines.get("counts"), "counts", len(table))
    lines["rows"] = np.ones(len(table)) if counts is None else counts
    values = [lines[name] for name in columns] or [lines["rows"]]
    if isinstance(rule, Panel):
        cells = rule._read(values)
        lines |= {"call": rule._answers(values).calls, **_panel_keys(rule, cells)}
    else:
        try:
            calls = rule._answers(values).calls
        except InputError as error:
            raise _Unusable(error) from None
        lines["call"] = (
            np.array([*map(rule.order.index, rule.labels), -1])[calls] if isinstance(rule, Bands) else calls
        )

    def distances(taken: Array) -> tuple[Array, Array]:
        assert isinstance(rule, Rule)
        column = rule._read(values[0])
        taken = taken & ~column.absent()
        away = (column.keys[taken] - float(segments_of(rule).cut_edges(column.scale)[0])) * column.scale.tick
        distinct, which = np.unique(away, return_inverse=True)
        return distinct, np.bincount(which, lines["rows"][taken], len(distinct))

    return lines, distances


def _in_engine(table: Lazy, rule: AnyRule, columns: list[str], asked: Watched) -> tuple[_Lines, _Distances]:
    uses = dict(zip(columns, rule._uses, strict=True))
    if isinstance(rule, GroupRule):  # not "group", which DuckDB would take for the word of SQL
        table = table.with_columns(group_name=nw.col("x1"))
    try:
        table, cells = lazy_cells(table, uses, rule.missing_codes)
        tests = {"call": lazy_call(rule, cells)}
    except InputError as error:
        raise error if isinstance(rule, Panel) else _Unusable(error) from None
    if isinstance(rule, Panel):
        tests |= {name: as_whole(test) for name, test in _panel_keys(rule, cells).items()}
    schema, checks = table.collect_schema(), {}
    kept = [name for name in ("batch", "y", "cluster", "group_name") if name in schema]
    if "counts" in schema:
        if not schema["counts"].is_numeric():
            raise bad_amount(
                "counts", f"column {shown(asked.roles['counts'])} has the type {schema['counts']}"
            )
        table = table.with_columns(nw.col("counts").cast(nw.Float64).fill_null(-1.0))
        table, checks = table.with_columns(bad=as_whole(is_bad("counts"))), {"worst": nw.col("bad").max()}
    keys = {f"key{place}": test for place, test in enumerate(tests.values())}
    found = grouped(table, keys | {name: nw.col(name) for name in kept}, asked.display, _MOST_LINES, **checks)
    if found is None:
        raise InputError(
            f"There are over {_MOST_LINES:,} clusters, batches and labels. Watch fewer at a time."
        )
    if checks and found["worst"].to_numpy().any():
        raise bad_amount("counts", f"column {shown(asked.roles['counts'])} holds others")
    lines: _Lines = {
        name: found[key].to_numpy().astype(np.int64) for name, key in zip(tests, keys, strict=True)
    }
    lines |= {name: found[name] for name in kept} | {"rows": amounts(found)[0]}

    def distances(taken: Array) -> tuple[Array, Array]:
        """One more scan, of those batches alone."""
        assert isinstance(rule, Rule)
        values, part = cells[str(rule.feature)], table
        if not taken.all():
            own = lines["batch"][np.flatnonzero(taken)].unique().to_list()
            ordered = schema["batch"].is_numeric() or schema["batch"].is_temporal()
            part = part.filter(nw.col("batch") >= min(own) if ordered else nw.col("batch").is_in(own))
        edge = segments_of(rule).cut_edges(values.scale)[0].item() + values.scale.offset
        away = rounded(values.value.cast(nw.Float64) - float(edge), 10)
        bands = grouped(part.filter(values.present), {"away": away}, asked.display, _MOST_LINES)
        assert bands is not None
        bands = bands.sort("away")
        return bands["away"].to_numpy() * values.scale.tick, amounts(bands)[0]

    return lines, distances


def _panel_keys(rule: Panel, cells: Mapping[str, Any]) -> _Lines:
    """Whether a row lacks any value and, for each column of known categories, whether it has one and if that is new."""
    keys = {"lacks": reduce(or_, (one.absent() for one in cells.values()))} if cells else {}
    for name, new in rule._unseen(cells).items():
        keys |= {f"new {name}": new, f"has {name}": ~cells[name].absent()}
    return keys


def _batches(lines: _Lines, asked: Watched, levels: Sequence[Any]) -> tuple[list[Any], Array]:
    """Their names in the order of time, and each line's place among them."""
    if "batch" not in lines:
        return list(asked.batches or [_WHOLE_TABLE]), np.zeros(len(lines["rows"]), dtype=np.int64)
    column, cells = asked.roles["batch"], lines["batch"]
    known, codes = read_groups(cells) if len(cells) else ([None], np.zeros(0, dtype=np.int64))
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
