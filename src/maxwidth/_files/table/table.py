"""`Table`, an opened file of any format: find its columns, scan them, and point to a bad cell in a message."""

import os
import re
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import polars as pl

from maxwidth._base.errors import InputError, unknown_name
from maxwidth._base.notice import Notice
from maxwidth._base.progress import ScanDisplay
from maxwidth._base.wording import folded, listed, shown
from maxwidth._columns.declarations import ByColumn
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.skipped import Skipped, skipped_notices


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` has one column for each of `names`, which may repeat, so its own names are `key(i)`.

    It also has "row", counted as a spreadsheet does, and "file" if there are several. A workbook's cells are
    text, and those that it stores as numbers are in `number_key(i)` too.
    """

    frame: pl.LazyFrame
    names: list[str]
    reading: Reading
    separator: str = ","
    decimal_commas: bool = False  # whether some cell near the start is like 1,5
    form: str = "text"  # or "workbook", or the name of a format whose columns have names and types
    mixed: bool = False  # whether its files differ in form, and so perhaps in their conventions
    large: bool = False  # whether it is to be streamed
    display: ScanDisplay = nullcontext  # around each scan of a large table
    value_labels: Mapping[int, Mapping[Any, str]] = field(default_factory=dict)  # by column: each code's name
    nominal: frozenset[int] = frozenset()  # the columns whose numbers only name categories
    # By column: the codes that the file declares missing. Their cells are null in `frame`.
    declared_missing: Mapping[int, tuple[int | float | str, ...]] = field(default_factory=dict)
    weight: int | None = None  # the column by which the file says that its rows are weighted
    shown_as_per_cent: frozenset[int] = frozenset()  # the columns in which a stored 0.075 is shown as 7.5%
    notices: tuple[Notice, ...] = ()
    skipped: tuple[Skipped, ...] = ()

    @property
    def is_text(self) -> bool:
        """Whether it is a grid of text cells, which has a layout to be found."""
        return self.form in ("text", "workbook")

    @property
    def cell_keys(self) -> list[str]:
        """The frame's names for the file's own columns, in order."""
        return [key(index) for index in range(len(self.names))]

    def account(self) -> tuple[Notice, ...]:
        """Notices on how the file was read, which name every line that is no row."""
        return *skipped_notices(self.skipped), *self.notices

    @cached_property
    def schema(self) -> pl.Schema:
        return self.frame.collect_schema()

    @cached_property
    def rows(self) -> int:
        return self.survey(rows=pl.len())["rows"]

    @cached_property
    def _indexes(self) -> dict[str, list[int]]:
        indexes: dict[str, list[int]] = {}
        for index, name in enumerate(self.names):
            indexes.setdefault(folded(name), []).append(index)
        return indexes

    def find(self, name: str) -> int:
        """The index of a column. An exact name wins; otherwise spaces and letter case do not matter."""
        found = self._indexes.get(folded(name), [])
        found = [index for index in found if self.names[index] == name] or found
        if not found and 0 < column_number(name) <= len(self.names):
            return column_number(name) - 1
        if not found and self.names == [f"#{index + 1}" for index in range(len(self.names))]:
            raise InputError(
                f"There is no column {shown(name)}. The file has no header, so its columns are '#1' to "
                f"'#{len(self.names)}'. If it has one, say which row that is with header_row=."
            )
        if not found:
            raise unknown_name("column", name, [known for known in self.names if known.strip()])
        if len(found) > 1:
            raise InputError(
                f"Columns {listed([index + 1 for index in found])} are all named {shown(name)}. "
                f"Say which by its number, as in '#{found[0] + 1}'."
            )
        return found[0]

    def codes(self, index: int) -> list[str]:
        """The codes that the user declared for missing values in a column."""
        return self.declared_for(self.reading.missing, index)

    def label_codes(self, index: int) -> list[str]:
        """As `Declarations.label_codes`, for a column that may be named in any of its ways."""
        named = tuple(pair for pair in self.reading.missing if pair[0] is not None)
        return [*map(str, self.reading.label_codes(None)), *self.declared_for(named, index)]

    def declared_for(self, values: ByColumn, index: int) -> list[str]:
        return [str(one) for name, own in values if name is None or self._is(name, index) for one in own]

    def is_categories(self, index: int) -> bool:
        """Whether the user says that a column's numbers are names."""
        return any(self._is(name, index) for name in self.reading.categories)

    def without_codes(self) -> "Table":
        return replace(self, reading=replace(self.reading, missing=()))

    def _is(self, name: str, index: int) -> bool:
        return self.find(name) == index

    def name(self, index: int) -> str:
        return self.names[index].strip() or f"#{index + 1}"

    def unique_name(self, index: int) -> str:
        """A name by which `find` gives this column and no other."""
        alike = self._indexes[folded(self.names[index])]
        twins = [other for other in alike if self.name(other) == self.name(index)]
        return self.name(index) if len(twins) == 1 else f"#{index + 1}"

    def dtype(self, index: int) -> pl.DataType:
        return self.schema[key(index)]

    def collect(self, query: pl.LazyFrame) -> pl.DataFrame:
        with self.display():
            return query.collect(engine="streaming" if self.large else "in-memory")

    def survey(self, *columns: pl.Expr, **figures: pl.Expr) -> dict[str, Any]:
        """Several aggregates of the whole table, in one scan. They may use `columns`, each computed only once."""
        return self.collect(self.frame.with_columns(columns).select(**figures)).row(0, named=True)

    def survey_fields(self, struct: pl.Expr, **conditions: pl.Expr) -> dict[str, bool]:
        """Whether any row meets each condition on the fields of a struct, which is computed only once."""
        met = self.frame.select(met=struct.struct.with_fields(**conditions)).unnest("met")
        return self.collect(met.select(pl.col(list(conditions)).any())).row(0, named=True)

    def first_where(self, index: int, condition: pl.Expr) -> "Cell":
        """A column's cell in the first row that meets a condition."""
        columns = [name for name in (key(index), "row", "file") if name in self.schema]
        return Cell(*self.collect(self.frame.filter(condition).select(columns).head(1)).row(0))

    def bad_cell(self, index: int, condition: pl.Expr, problem: str) -> InputError:
        """An error that quotes the first cell to meet a condition: "Row 7 of column 'x' holds 'abc', <problem>"."""
        cell = self.first_where(index, condition)
        column = f"column {shown(self.name(index))}"
        held = "nothing" if cell.value is None else shown(cell.value)
        without_folders = cell._replace(file=os.path.basename(cell.file))
        return InputError(
            Notice(
                "bad_cell",
                f"Row {cell.place} of {column} holds {held}, {problem}",
                in_a_report=f"Row {without_folders.place} of {column} could not be used.",
            )
        )

    def clash(self, index: int, first: pl.Expr, second: pl.Expr, problem: str) -> InputError:
        """An error that quotes two cells which disagree, the first to meet each condition."""
        other = self.first_where(index, second)
        return self.bad_cell(index, first, f"but row {other.place} holds {shown(other.value)}. {problem}")


class Cell(NamedTuple):
    """`file` is there if several were read."""

    value: Any
    row: int
    file: str = ""

    @property
    def place(self) -> str:
        """Such as "12" or "12 of a.csv"."""
        return f"{self.row} of {self.file}" if self.file else str(self.row)


def key(index: int) -> str:
    """The frame's name for a column. A user's name could be empty, repeat, or be read as a pattern."""
    return f"column_{index + 1}"


def column_number(name: str) -> int:
    """3 for "#3", and 0 for a name of another form."""
    return int(name[1:]) if re.fullmatch(r"#[1-9][0-9]{0,6}", name) else 0


def number_key(index: int) -> str:
    return f"number_{index + 1}"


def blank(index: int) -> pl.Expr:
    return ~pl.col(key(index)).str.contains(r"^\s*\S").fill_null(False)
