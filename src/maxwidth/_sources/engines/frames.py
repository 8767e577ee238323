"""The columns of any data frame as a source of rows."""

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
from maxwidth._columns.codes import Codes
from maxwidth._columns.column import EXACT_INTEGERS
from maxwidth._columns.groups import MOST_GROUPS, group_name, read_groups, too_many_groups
from maxwidth._columns.ordering import in_natural_order
from maxwidth._columns.series import is_missing
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.block import FEWEST_IN_A_BLOCK, MOST_ROWS_IN_A_BLOCK, Block
from maxwidth._sources.engines.engine_source import EngineSource
from maxwidth._sources.engines.grouping import collected
from maxwidth._sources.engines.numbers import has_value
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

    def __init__(self, frame: Any) -> None:
        native, names = _with_safe_names(nw.to_native(frame, pass_through=True))
        self._table = nw.from_native(native, pass_through=True)
        if not isinstance(self._table, nw.DataFrame | nw.LazyFrame):
            raise InputError(
                "frame must be a data frame of pandas, Polars, PyArrow, DuckDB, Dask or Spark; "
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
        return {name: _kind(dtype) for name, dtype in self._schema.items()}

    def check(self, role: str, name: Any) -> None:
        if not isinstance(name, str | int | float | tuple):
            raise InputError(
                f"{_ARGUMENTS.get(role, role)} must be the name of a column; got a {type(name).__name__}."
            )
        if name not in self._schema:
            raise unknown_name("column", name, self._schema.names())

    def source(self, choose: ChooseClasses, x: Any, y: Any, codes: Codes = (), **amounts: Any) -> Source:
        """Each argument but `codes` names a column.

        `amounts` are `counts`, `sample_weight` and `cluster`, any of which may be None. With `UNLABELLED` for `y`, all
        the rows are negative.
        """
        given = {"x": x} | ({} if y is UNLABELLED else {"y": y})
        names = given | {role: name for role, name in amounts.items() if name is not None}
        places = {role: self._place(role, name) for role, name in names.items()}
        if isinstance(self._table, nw.DataFrame):
            columns: dict[str, Any] = {role: self._table.get_column(name) for role, name in names.items()}
            columns.setdefault("y", UNLABELLED)
            return ArraySource(read_rows(choose=choose, feature=str(x), codes=codes, **columns))
        chosen = self._table.select(**{role: nw.nth(place) for role, place in places.items()})
        chosen = chosen.with_columns(y=nw.lit(False)) if y is UNLABELLED else chosen
        return EngineSource(
            chosen, {"y": "label"} | {role: str(name) for role, name in names.items()}, choose, codes=codes
        )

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
        exact = np.fmax(np.fmax.reduce(values, axis=1), -np.fmin.reduce(values, axis=1)) < EXACT_INTEGERS
        with suppress(InputError):  # about the labels, which each column's fit will then give as its reason
            return Block(
                list(compress(plain, exact)),
                values if exact.all() else values[exact],
                table.get_column(label),
                choose,
            )
        return None

    def groups(self, by: Any) -> dict[Any, Callable[[], "Frame"]]:
        """The rows of each value of a column, in its natural order. Those with none come last, under None."""
        place = self._place("by", by)
        if isinstance(table := self._table, nw.DataFrame):
            names, codes = read_groups(table.get_column(by))
            tests: dict[Any, Any] = {
                name: np.flatnonzero(codes == code) for code, name in enumerate(names[: MOST_GROUPS + 1])
            }
            tests = {name: rows for name, rows in tests.items() if len(rows)}
        else:
            distinct = collected(table.select(by=nw.nth(place)).unique().head(MOST_GROUPS + 1), nullcontext)[
                "by"
            ]
            column = table.collect_schema().names()[place]
            tests = {
                group_name(value): nw.nth(place) == value
                for value in distinct.to_list()
                if not is_missing(value)
            }
            tests |= {None: ~has_value(table, column)} if len(tests) < len(distinct) else {}
        if len(tests) > MOST_GROUPS:
            raise too_many_groups(by)
        named = in_natural_order([name for name in tests if name is not None])
        return {name: partial(self._among, tests[name]) for name in (*named, None) if name in tests}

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
        return frame.select("*").select(", ".join(columns)), frame.columns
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
