"""Open a sheet of an .xlsx workbook as a table of text cells, with its numbers kept exactly."""

import zipfile
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
import polars as pl

from maxwidth._base.errors import InputError, unknown_name
from maxwidth._base.wording import folded, listed, shown
from maxwidth._files.formats.sheet_formats import SheetFormats, sheet_formats
from maxwidth._files.formats.sheet_xml import repaired
from maxwidth._files.layout.body import data_rows
from maxwidth._files.layout.header import HEAD_ROWS, Layout, find_layout
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.table import Table, key, number_key

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, ParseError)


def open_workbook(path: Path, reading: Reading, wanted: Sequence[str]) -> Table:
    """The rows of data of one sheet."""
    import fastexcel

    try:
        content, true_rows = repaired(path, HEAD_ROWS + (reading.header_row or 0))
        book = fastexcel.read_excel(content)
        sheet, text, layout = _choose_sheet(book, reading, wanted)
        top = len(layout.top)
        formats = sheet_formats(content, sheet, _first_column(book, sheet))
        cells = _exact_cells(book, sheet, text.slice(top), top, formats).with_row_index("row", top + 1)
    except (fastexcel.FastExcelError, *_DAMAGE) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"The file is no .xlsx workbook, or is damaged: {cause}") from None
    per_cent = frozenset(
        index for index, rows in formats.per_cent.items() if _are_most_numbers(cells, index, rows)
    )
    if true_rows:
        cells = cells.with_columns(row=pl.Series(true_rows[top : top + len(cells)], dtype=pl.UInt32))
    table = Table(
        cells.lazy(),
        layout.names,
        reading,
        decimal_commas=layout.decimal_commas,
        form="workbook",
        shown_as_per_cent=per_cent,
    )
    return _unmerged(data_rows(table, layout, {}), formats.merged)


def _unmerged(table: Table, merged: dict[int, list[tuple[int, int]]]) -> Table:
    """Give a merged cell to each row that it spans.

    The table has only its rows of data by now. So a merged header stays out of them, and a row that is merged in all
    its columns counts once.
    """
    if not merged:
        return table
    cells = table.frame.collect()
    rows = cells["row"].to_list()
    for index in merged.keys() & range(len(table.names)):
        sources = np.arange(len(rows))
        for first, last in merged[index]:
            start, end = bisect_left(rows, first), bisect_right(rows, last)
            if start < end and rows[start] == first:
                sources[start:end] = start
        cells = cells.with_columns(pl.col(key(index), number_key(index)).gather(sources))
    return replace(table, frame=cells.lazy())


def _first_column(book: Any, sheet: str) -> int:
    """How many empty columns fastexcel leaves out on the left."""
    first = book.load_sheet(sheet, header_row=None, n_rows=1, dtypes="string").selected_columns[0]
    return int(first.absolute_index)


def _are_most_numbers(cells: pl.DataFrame, index: int, rows: list[int]) -> bool:
    """Whether `rows` hold most of a column's numbers."""
    if number_key(index) not in cells.columns:
        return False
    among = cells["row"].filter(cells[number_key(index)].is_not_null()).is_in(rows)
    return 2 * among.sum() > len(among)


def _choose_sheet(book: Any, reading: Reading, wanted: Sequence[str]) -> tuple[str, pl.DataFrame, Layout]:
    """The sheet that was named, or else the only one with the wanted columns."""
    names = book.sheet_names
    if reading.sheet is not None:
        names = [name for name in names if folded(name) == folded(reading.sheet)]
        if not names:
            raise unknown_name("sheet", reading.sheet, book.sheet_names)
    found = []
    for name in names:
        text = _load(book, name, "string")
        head = text.head(HEAD_ROWS + (reading.header_row or 0)).fill_null("").rows()
        if layout := find_layout(head, wanted, reading):
            found.append((name, text, layout))
    if not found:
        raise InputError(f"There is no header in the sheet {listed(names)}.")
    most = max(layout.found for _, _, layout in found)
    best = [one for one in found if one[2].found == most]
    if len(best) > 1:
        raise InputError(
            f"The workbook has the sheets {listed([one[0] for one in best])}. "
            f"Say which to read, as in sheet={best[0][0]!r}."
        )._offering("sheet", {f"The sheet {shown(one[0])}": one[0] for one in best})
    return best[0]


def _load(book: Any, sheet: str, kind: str, skip: int = 0) -> pl.DataFrame:
    """Every cell read as one type, with null where it is none."""
    cells: pl.DataFrame = book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes=kind).to_polars()
    return cells.rename(dict(zip(cells.columns, map(key, range(cells.width)), strict=True))).slice(skip)


def _exact_cells(
    book: Any, sheet: str, texts: pl.DataFrame, skip: int, formats: SheetFormats
) -> pl.DataFrame:
    """Each column as text, with its stored numbers beside it.

    fastexcel's own text rounds numbers, and gives a duration or a time of day as an early date, so both are read
    again.
    """
    floats = _load(book, sheet, "float", skip)
    truths = _load(book, sheet, "boolean", skip)
    durations = cache(lambda: _load(book, sheet, "duration", skip))
    rows = pl.int_range(skip + 1, skip + 1 + len(texts), eager=True)
    columns = []
    for index, text in enumerate(texts):
        # Only a stored number or truth value has a truth, whereas a text such as "007" also reads as a float.
        stored = truths[text.name].is_not_null() & ~text.is_in(["true", "false"])
        number = pl.when(stored).then(floats[text.name])
        spelt = text.str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "$1")
        timed = _are_durations(text, rows, formats.elapsed.get(index, []), formats.clock.get(index, []))
        if timed.any():
            clock = pl.when(timed).then(_clock(pl.lit(durations()[text.name])))
            spelt = pl.select(pl.coalesce(clock, spelt)).to_series()
        exact = pl.coalesce(number.cast(pl.String).str.strip_suffix(".0"), spelt)
        columns += [exact.alias(key(index)), number.alias(number_key(index))]
    return pl.select(columns)


def _are_durations(text: pl.Series, rows: pl.Series, elapsed: list[int], clock: list[int]) -> pl.Series:
    """Which of the cells that were read as dates are durations: by their format, or since all lie on day 0.

    A clock's format may also hide the date of a real moment, which is then far from day 0.
    """
    dated = text.str.contains(r"^\d{4}-\d\d-\d\d [\d:.]+$").fill_null(False)
    if text.filter(dated).str.contains("^(?:1899-12-3|1904-01-01)").all():
        return dated
    return dated & (rows.is_in(elapsed) | (rows.is_in(clock) & (text < "1930")))


def _clock(duration: pl.Expr) -> pl.Expr:
    ticks = duration.dt.total_milliseconds().abs()
    sign = pl.when(duration.to_physical() < 0).then(pl.lit("-")).otherwise(pl.lit(""))
    parts = [(ticks // 60_000 % 60, 2), (ticks // 1000 % 60, 2), (ticks % 1000, 3)]
    padded = (part.cast(pl.String).str.zfill(digits) for part, digits in parts)
    return pl.format("{}{}:{}:{}.{}", sign, ticks // 3_600_000, *padded).str.strip_suffix(".000")
