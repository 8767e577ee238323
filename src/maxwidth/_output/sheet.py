"""Write rows as an Excel workbook, in which no text can become a formula and no digit is lost."""

import math
from collections.abc import Collection, Sequence
from itertools import chain
from typing import BinaryIO

import polars as pl
from xlsxwriter import Workbook

from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._sources.files.cells.durations import duration_texts
from maxwidth._sources.files.table.reading import MISSING_WORDS

# Excel's own limits. The names of the columns take a row.
MOST_SHEET_ROWS, _MOST_COLUMNS, _LONGEST_TEXT, _MOST_DIGITS = 1_048_575, 16_384, 32_767, 15
_FORMATS = {pl.Date: "yyyy-mm-dd", pl.Datetime: "yyyy-mm-dd hh:mm:ss", pl.Time: "hh:mm:ss"}


def write_sheet(
    output: BinaryIO, names: Sequence[str], rows: pl.DataFrame, untyped: Collection[str], mark: str
) -> None:
    """The `untyped` columns were read as text. Those of them that hold only plain numbers become numbers."""
    if len(rows) > MOST_SHEET_ROWS or len(names) > _MOST_COLUMNS:
        raise InputError(
            f"A sheet holds {MOST_SHEET_ROWS:,} rows and {_MOST_COLUMNS:,} columns. Write a .csv or .parquet file."
        )
    columns = [
        _for_excel(name, cells, cells.name in untyped, mark)
        for name, cells in zip(names, rows.iter_columns(), strict=True)
    ]
    with Workbook(output, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        styles = [
            book.add_format({"num_format": _FORMATS.get(one.dtype.base_type(), "General")}) for one in columns
        ]
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(names) - 1, 14)
        for line, row in enumerate(chain([names], zip(*columns, strict=True))):
            for place, cell in enumerate(row):
                if isinstance(cell, str) or (isinstance(cell, float) and not math.isfinite(cell)):
                    sheet.write_string(line, place, str(cell))
                elif cell is not None:
                    sheet.write(line, place, cell, styles[place])


def _for_excel(name: str, cells: pl.Series, untyped: bool, mark: str) -> pl.Series:
    dtype = cells.dtype
    if dtype.is_nested() or dtype == pl.Binary:
        raise InputError(f"A sheet cannot hold the type of column {shown(name)}. Use --output FILE.parquet.")
    if isinstance(dtype, pl.Duration):
        return pl.select(duration_texts(pl.lit(cells), dtype.time_unit)).to_series()
    if dtype.is_float() or dtype == pl.Boolean or (dtype.is_temporal() and _is_excel_time(cells)):
        return cells
    texts = cells.cast(pl.String)
    if (texts.str.len_chars() > _LONGEST_TEXT).any():
        raise InputError(
            f"Column {shown(name)} has a text of over {_LONGEST_TEXT:,} characters, which a sheet cannot hold."
        )
    if not (untyped or dtype.is_numeric()):
        return texts
    mark = mark if dtype == pl.String else "."
    # A code such as 007 stays text, as does a whole number that Excel would round.
    plain = rf"^(-?(0|[1-9][0-9]{{0,{_MOST_DIGITS - 1}}})([{mark}][0-9]+)?([eE][+-]?[0-9]{{1,2}})?)$"
    number = texts.str.contains(plain)
    if not (number | texts.str.to_lowercase().is_in(MISSING_WORDS)).all():
        return texts
    numbers = texts.str.replace(",", ".").cast(pl.Float64, strict=False)
    return pl.Series(
        [value if fits else text or None for value, fits, text in zip(numbers, number, texts, strict=True)],
        dtype=pl.Object,
    )


def _is_excel_time(cells: pl.Series) -> bool:
    """Excel has no time zones, nothing finer than a millisecond, and no dates before March 1900."""
    if getattr(cells.dtype, "time_zone", None) or (
        cells.dtype != pl.Date and (cells.dt.nanosecond() % 10**6 > 0).any()
    ):
        return False
    return cells.dtype == pl.Time or bool(cells.dt.year().is_between(1901, 9999).all())
