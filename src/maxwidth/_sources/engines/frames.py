"""The columns of any data frame as a source of rows."""

import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from copy import copy
from functools import partial
from itertools import compress
from operator import methodcaller
from typing import Any

import narwhals as nw
import numpy as np
from narwhals import dependencies

from maxwidth._base.errors import InputError, unknown_name
from maxwidth._base.wording import shown
from maxwidth._columns.codes import code_keys
from maxwidth._columns.coding import PLAIN, Coding
from maxwidth._columns.column import EXACT_INTEGERS
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.groups import MOST_GROUPS, group_name, too_many_groups
from maxwidth._columns.identifiers import SAMPLED_ROWS, is_named_as_id
from maxwidth._columns.names import read_names
from maxwidth._columns.ordering import in_natural_order
from maxwidth._columns.scale import Scale
from maxwidth._columns.series import is_missing
from maxwidth._columns.stray_words import holds_readings, refuse_other_text
from maxwidth._rules.bands import Bands, names_by_range
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.block import FEWEST_IN_A_BLOCK, MOST_ROWS_IN_A_BLOCK, Block
from maxwidth._sources.engines.cells import as_whole, lazy_cells
from maxwidth._sources.engines.engine_source import EngineSource
from maxwidth._sources.engines.grouping import collected
from maxwidth._sources.engines.numbers import has_value, without_statistics
from maxwidth._sources.source import Source
from maxwidth._tally.rows import UNLABELLED, ChooseClasses, read_rows

_ARGUMENTS = {"x": "feature", "y": "label"}
_PLAIN = {
    nw.Float32,
    nw.Float64,
    nw.Int8,
    nw.Int16,
    nw.Int32,
    nw.Int64,
    nw.UInt8,
    nw.UInt16,
    nw.UInt32,
    nw.UInt64,
}


class Frame:
    """A data frame in memory, or a lazy one whose rows stay in its engine."""

    def __init__(self, frame: Any, declared: Declarations | None = None) -> None:
        self.declared = declared or Declarations()
        native, names = _with_safe_names(nw.to_native(frame, pass_through=True))
        self._table = nw.from_native(native, pass_through=True)
        if not isinstance(self._table, nw.DataFrame | nw.LazyFrame):
            raise InputError(
                "A table must be a path, a mapping from names to arrays, or a data frame of pandas, Polars, PyArrow, "
                "DuckDB, Dask or Spark; "
                f"got a {type(frame).__name__}."
            )
        schema = self._table.collect_schema()
        self._names = names or schema.names()
        self._schema = nw.Schema(zip(dict.fromkeys(self._names), schema.dtypes(), strict=True))
        self._times, self._places = (
            Counter(self._names),
            {name: place for place, name in enumerate(self._schema)},
        )

    def kinds(self) -> dict[Any, str | None]:
        """What each column holds: "numbers", "times", "truth values", or None if it is no measurement."""
        # DuckDB makes an ENUM of any category, so the order of its levels means nothing.
        unordered = (nw.Enum,) if self._table.implementation.is_duckdb() else ()
        return {
            name: None if dtype in unordered or str(name) in self.declared.categories else _kind(dtype)
            for name, dtype in self._schema.items()
        }

    def holds_readings(self, name: Any) -> bool:
        """Whether a column of text is a measurement. It stops if that is in doubt."""
        if is_named_as_id(name) or not holds_readings(
            str(name), self._texts(name), self.declared.coding(name)
        ):
            return False
        if self.is_lazy:
            raise InputError(f"Column {shown(name)} holds numbers as text. Cast it first, or drop it.")
        return True

    def refuse_stray_words(self, name: Any) -> None:
        """In a column that was named as a measurement."""
        refuse_other_text(str(name), self._texts(name), self.declared.coding(name))

    def _texts(self, name: Any) -> dict[str, int]:
        """The rows of each distinct text: in all of a column that is in memory, and at the start of any other."""
        is_text = self._schema[name] in (nw.String, nw.Object) and self._times[name] == 1
        if not is_text or str(name) in self.declared.categories:
            return {}
        [cells] = self.first_rows([name], SAMPLED_ROWS if self.is_lazy else sys.maxsize // 2)
        with suppress(InputError):  # such as lists
            return read_names(cells).texts()
        return {}

    @property
    def is_lazy(self) -> bool:
        return isinstance(self._table, nw.LazyFrame)

    def first_rows(
        self, names: Sequence[Any], most: int, sharing: tuple[Any, Sequence[Any]] | None = None
    ) -> list[Any]:
        """The beginning of each of some columns; or of the rows `sharing` one of some values in a named column.

        A frame in memory gets no query, since one of Polars would wait for ever in a forked process.
        """
        roles = [("x", name) for name in names]
        if (columns := self.columns(roles)) is None:
            part = self._among(nw.nth(self._place("x", sharing[0])).is_in(sharing[1])) if sharing else self
            table = part.select(roles, [f"column_{place}" for place in range(len(names))])
            return list(collected(table.head(most), nullcontext).iter_columns())
        if sharing is None:
            return [column.head(most) for column in columns]
        [cells] = self.first_rows([sharing[0]], sys.maxsize // 2)
        shared = np.fromiter(map(set(sharing[1]).__contains__, cells.to_list()), bool, len(cells))
        return [column[np.flatnonzero(shared)[:most]] for column in columns]

    def check(self, role: str, name: Any) -> None:
        if not isinstance(name, str | int | float | tuple):
            raise InputError(
                f"{_ARGUMENTS.get(role, role)} must be the name of a column; got a {type(name).__name__}."
            )
        if name not in self._schema:
            raise unknown_name("column", name, self._schema.names())

    def source(self, choose: ChooseClasses, x: Any, y: Any, known: Coding = PLAIN, **amounts: Any) -> Source:
        """Each argument names a column, but for what a rule has `known` of x.

        `amounts` are `counts`, `sample_weight` and `cluster`, any of which may be None. With `UNLABELLED` for `y`, all
        the rows are negative.
        """
        given = {"x": x} | ({} if y is UNLABELLED else {"y": y})
        names = given | {role: name for role, name in amounts.items() if name is not None}
        places = {role: self._place(role, name) for role, name in names.items()}
        coding = self.declared.coding(x, known)
        if str(x) in self.declared.categories:
            raise InputError(
                f"Column {shown(x)} holds categories, which have no order to cut. A panel takes them."
            )
        if isinstance(self._table, nw.DataFrame):
            columns: dict[str, Any] = {role: self._table.get_column(name) for role, name in names.items()}
            columns.setdefault("y", UNLABELLED)
            return ArraySource(read_rows(choose=choose, feature=str(x), coding=coding, **columns))
        chosen = self._table.select(**{role: nw.nth(place) for role, place in places.items()})
        chosen = chosen.with_columns(y=nw.lit(False)) if y is UNLABELLED else chosen
        spelt = {"y": "label"} | {role: str(name) for role, name in names.items()}
        return EngineSource(chosen, spelt, choose, coding=coding)

    def block(self, columns: Mapping[str, Any], label: Any, choose: ChooseClasses) -> Block | None:
        """Those of the `columns` that floats hold exactly, if they are many, short and in memory."""
        table, schema = self._table, self._schema
        if not isinstance(table, nw.DataFrame) or not 0 < len(table) <= MOST_ROWS_IN_A_BLOCK:
            return None
        plain = {
            text: name
            for text, name in columns.items()
            if self._times[name] == 1 and type(schema[name]) in _PLAIN
        }
        if len(plain) < FEWEST_IN_A_BLOCK:
            return None
        chosen = table[:, [self._places[name] for name in plain.values()]]
        values = np.array(chosen.to_numpy().T, dtype=np.float64, order="C")
        for text, line in zip(plain, values, strict=True) if self.declared.missing else ():
            line[np.isin(line, code_keys(self.declared.coding(text).codes, Scale()))] = np.nan
        exact = np.fmax(np.fmax.reduce(values, axis=1), -np.fmin.reduce(values, axis=1)) < EXACT_INTEGERS
        with suppress(InputError):  # about the labels, which each column's fit will then give as its reason
            return Block(
                list(compress(plain, exact)),
                values if exact.all() else values[exact],
                table.get_column(label),
                choose,
            )
        return None

    def groups(self, by: Any, known: Coding | None = None) -> dict[Any, Callable[[], "Frame"]]:
        """The rows of each value of a column, in its natural order. Those with none come last, under None.

        The values are read as a rule has `known` them, and otherwise as they come.
        """
        place, tests = self._place("by", by), dict[Any, Any]()
        if isinstance(table := self._table, nw.DataFrame):
            cells = read_names(table.get_column(by))
            cells = cells.under(known) if known else cells
            for code, name in enumerate(cells.names[: MOST_GROUPS + 1]):
                if len(rows := np.flatnonzero(cells.places == code)):
                    tests[name] = rows
        else:
            values = collected(table.select(by=nw.nth(place)).unique().head(MOST_GROUPS + 1), nullcontext)[
                "by"
            ]
            lacking = ~has_value(table, table.collect_schema().names()[place])
            for value in values.to_list():
                name = known.category_of(value) if known else group_name(value)
                test = lacking if is_missing(value) else nw.nth(place) == value
                tests[name] = tests[name] | test if name in tests else test
        if len(tests) > MOST_GROUPS:
            raise too_many_groups(by)
        named = in_natural_order([name for name in tests if name is not None])
        return {name: partial(self._among, tests[name]) for name in (*named, None) if name in tests}

    def ranges(self, by: Any, ranges: Bands) -> dict[Any, Callable[[], "Frame"]]:
        """As `groups`, for the ranges of a number."""
        place, names = self._place("by", by), [*ranges.labels, None]
        if isinstance(table := self._table, nw.DataFrame):
            places = names_by_range(ranges, table.get_column(by)).places
            tests: dict[int, Any] = {at: np.flatnonzero(places == at) for at in np.unique(places).tolist()}
        else:
            column = table.collect_schema().names()[place]
            if not table.collect_schema()[column].is_numeric():
                raise InputError(f"Column {shown(by)} must hold numbers, to be grouped by edges.")
            cells = lazy_cells(table, {column: ranges._uses[0]})[1]
            call = ranges._lazy_call(cells, as_whole, nw.lit(0))
            found = collected(table.select(call=call).unique(), nullcontext)["call"].to_list()
            tests = {at: call == at for at in sorted(found, key=lambda at: at % len(names))}
        return {names[at]: partial(self._among, test) for at, test in tests.items()}

    def _among(self, rows: Any) -> "Frame":
        part = copy(self)
        part._table = self._table.filter(rows) if isinstance(rows, nw.Expr) else self._table[rows]
        return part

    def select(self, roles: Sequence[tuple[str, Any]], aliases: Sequence[str]) -> Any:
        """The column of each (role, name), under an alias that is safe in every engine."""
        places = [self._place(role, name) for role, name in roles]
        return self._table.select(
            **{alias: nw.nth(place) for alias, place in zip(aliases, places, strict=True)}
        )

    def columns(self, roles: Sequence[tuple[str, Any]]) -> list[Any] | None:
        """The column of each (role, name), with no query. None for a lazy frame."""
        if isinstance(self._table, nw.LazyFrame):
            return None
        for role, name in roles:
            self._place(role, name)
        return [self._table.get_column(name) for _, name in roles]

    def in_memory(self, roles: Sequence[tuple[str, Any]], most: int) -> list[Any] | None:
        """The column of each (role, name). None if a lazy frame has more than `most` rows."""
        table = self.select(roles, [f"column_{index}" for index in range(len(roles))])
        if isinstance(table, nw.LazyFrame) and len(table := table.head(most + 1).collect()) > most:
            return None
        return list(table.iter_columns())

    def plain_names(self) -> list[Any]:
        """The columns of single values that share their name with no other."""
        nested = set(self.nested())
        return [name for name in self._schema if self._times[name] == 1 and name not in nested]

    def nested(self) -> list[Any]:
        """The columns whose cells are no single values."""
        return [name for name, dtype in self._schema.items() if dtype.is_nested() or dtype == nw.Binary]

    def _place(self, role: str, name: Any) -> int:
        self.check(role, name)
        if (times := self._times[name]) > 1:
            raise InputError(
                f"The frame has {times} columns named {shown(name)}. Rename or drop all but one."
            )
        return self._places[name]


def _kind(dtype: Any) -> str | None:
    if dtype.is_numeric() or dtype == nw.Enum:  # an ordered category is a measurement
        return "numbers"
    return "truth values" if dtype == nw.Boolean else "times" if dtype.is_temporal() else None


def _with_safe_names(frame: Any) -> tuple[Any, list[Any]]:
    """A frame with the first column of each name, and all the names that it had. Other objects pass, with none.

    Narwhals refuses repeated names. DuckDB and Spark also ignore case and read a dot as a path, so their columns
    are named by position.
    """
    if dependencies.is_pyarrow_table(frame):
        return frame.select(_firsts(frame.column_names)), frame.column_names
    if dependencies.is_duckdb_relation(frame):
        columns = (f"#{place + 1} AS column_{place}" for place in _firsts(frame.columns))
        # Without the star, positions would count the shared key of a join twice.
        return without_statistics(frame.select("*").select(", ".join(columns))), frame.columns
    if dependencies.is_pyspark_dataframe(frame) or dependencies.is_pyspark_connect_dataframe(frame):
        numbered = [f"column_{place}" for place in range(len(frame.columns))]
        return frame.toDF(*numbered).select(
            [numbered[place] for place in _firsts(frame.columns)]
        ), frame.columns
    if dask := dependencies.is_dask_dataframe(frame):
        frame = frame.reset_index(drop=True)  # Dask would confuse an index named "x" with the column
    elif not dependencies.is_pandas_like_dataframe(frame):
        return frame, []
    if len(firsts := _firsts(names := list(frame.columns))) == len(names):
        return frame, names
    take = methodcaller("take", firsts, axis=1)
    return frame.map_partitions(take) if dask else take(frame), names


def _firsts(names: list[Any]) -> list[int]:
    return sorted({name: place for place, name in reversed(list(enumerate(names)))}.values())
