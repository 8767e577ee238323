"""Refuse files that hold the same rows, which would count twice as evidence.

Rows are compared by what their cells mean, so that a copy is found in another format too. `repeats.py` tells a copy
from chance.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import polars as pl

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._files.cells.measurement import kind_of, read_measurement
from maxwidth._files.cells.text import cell_text
from maxwidth._files.table.table import Table, key
from maxwidth._sources.repeats import contained, overlapping, shared_rows

# The search begins on so many columns. What it finds there is confirmed on them all.
_MOST_COLUMNS = 200
_MOST_COLUMNS_IF_LARGE = 8
_MOST_ROWS = 500_000
# pandas and R write the numbers of the rows under such names, and number them anew in a sorted copy.
_ROW_NUMBERS = ("", "Unnamed: 0")
_NEARLY_ALL = 0.9
# Two tallies of fewer observations, in few lines, may be the same by chance.
_TELLING_COUNT = 100


def refuse_copies(table: Table, counts: str | None) -> None:
    """With `counts`, each file is a tally whose lines never repeat, so two files share many lines by chance."""
    if "file" not in table.schema:
        return
    every = range(len(table.names))
    columns = [index for index in every if table.names[index].strip() not in _ROW_NUMBERS] or list(every)
    some = columns[:: math.ceil(len(columns) / (_MOST_COLUMNS_IF_LARGE if table.large else _MOST_COLUMNS))]
    pair = _twins(table, some, counts)
    if pair and some != columns:
        pair = _twins(table, columns, counts)
    if pair:
        raise shared_rows(*pair)


def row_marks(table: Table, cells: Sequence[pl.Expr], one_in: int = 1) -> tuple[Array, Array, list[str]]:
    """Each row's mark, the number of its file, and the files' names.

    Of the different rows, `one_in` so many is kept, with all its copies.
    """
    file = pl.col("file") if "file" in table.schema else pl.lit("")
    marked = table.frame.select(mark=pl.struct(cells).hash(), file=file)
    found = table.collect(marked.filter(pl.col("mark") % one_in == 0))
    names = found["file"].unique(maintain_order=True).to_list()
    return found["mark"].to_numpy(), found["file"].rle_id().to_numpy(), names


def _twins(table: Table, columns: list[int], counts: str | None) -> list[str] | None:
    cells = {key(index): _meaning(table, index).alias(key(index)) for index in columns}
    marks, files, names = row_marks(table, list(cells.values()), _thinning(table))
    if pair := contained(marks, files):
        return [names[one] for one in pair]
    if counts is not None:
        return _same_tallies(table, table.find(counts), list(cells.values()))
    if pair := overlapping(marks, files):
        both = [names[one] for one in pair]
        frame = table.frame.filter(pl.col("file").is_in(both)).select(*cells.values(), "file")
        return None if _share_only_a_plan(replace(table, frame=frame), list(cells)) else both
    return None


def _thinning(table: Table) -> int:
    return max(math.ceil(table.rows / _MOST_ROWS), 1)


def _meaning(table: Table, index: int) -> pl.Expr:
    """A cell in one spelling. A fraction keeps 32 bits, which every format preserves."""
    column = pl.col(key(index))
    dtype = table.dtype(index)
    if dtype.is_float():
        return _rounded(column.cast(pl.Float64).fill_nan(None))
    if dtype != pl.String:
        return column
    if (table.mixed or table.form == "workbook") and kind_of(table, index) in ("times", "durations"):
        for order in (table.reading.dates, "day-first", "month-first"):
            with suppress(InputError):
                return read_measurement(
                    replace(table, reading=replace(table.reading, dates=order)), index
                ).values
    text = pl.field("text")
    number = text.str.replace(",", ".", literal=True).str.strip_suffix("%").cast(pl.Float64, strict=False)
    if index in table.shown_as_per_cent:
        number = pl.when(text.str.ends_with("%")).then(number / 100).otherwise(number)
    # As fields of one struct, the text and the number are each computed only once.
    both = pl.struct(text=cell_text(table, index)).struct.with_fields(number=number)
    mark = (
        pl.when(pl.field("number").is_null()).then(text.hash()).otherwise(_rounded(pl.field("number")).hash())
    )
    return both.struct.with_fields(mark=mark).struct.field("mark")


def _rounded(number: pl.Expr) -> pl.Expr:
    return pl.when(number == number.floor()).then(number).otherwise(number.cast(pl.Float32))


def _same_tallies(table: Table, counts: int, cells: list[pl.Expr]) -> list[str] | None:
    """Files with the same lines and many observations. A table of two by two has too few lines for `contained`."""
    files = table.frame.group_by("file", maintain_order=True).agg(
        lines=pl.struct(cells).hash().sort(),
        total=pl.col(key(counts)).cast(pl.String).str.strip_chars().cast(pl.Float64, strict=False).sum(),
    )
    telling = files.filter(pl.col("total") >= _TELLING_COUNT, pl.col("lines").list.len() >= 4)
    alike = table.collect(telling.group_by("lines", maintain_order=True).agg("file"))["file"].to_list()
    return next((names[:2] for names in alike if len(names) > 1), None)


def _share_only_a_plan(two: Table, columns: list[str]) -> bool:
    """Whether two files share rows only since both run through the same doses, days or serial numbers.

    The most varied column stands for that plan. In a copy, rows that agree in it agree in the other columns too. If
    one file has nearly all the other's values of it, the other columns must also show the copy by themselves.
    """
    variety = two.survey(**{name: pl.col(name).hash().approx_n_unique() for name in columns})
    plan = max(columns, key=variety.__getitem__)

    def shared(names: list[str]) -> tuple[int, int]:
        """How many different rows both files have, and how many the poorer has."""
        marks = two.frame.select("file", mark=pl.struct(names).hash()).unique()
        sizes = two.collect(marks.group_by("file").len())["len"].to_list()
        return sum(sizes) - two.collect(marks.select(pl.col("mark").n_unique())).item(), min(sizes)

    steps, fewest = shared([plan])
    if shared(columns)[0] < _NEARLY_ALL * steps:
        return True
    if steps < _NEARLY_ALL * fewest:
        return False
    others = [pl.col(name) for name in columns if name != plan]
    return not others or not overlapping(*row_marks(two, others, _thinning(two))[:2])
