"""Open a sheet of an .xlsx workbook as a table of text cells, with its numbers kept exactly."""

import zipfile
import zlib
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import polars as pl

from maxwidth._base.errors import InputError, unknown_name
from maxwidth._base.wording import listed, shown
from maxwidth._sources.files.formats.sheet_formats import per_cent_cells
from maxwidth._sources.files.formats.sheet_xml import repaired
from maxwidth._sources.files.layout.header import HEAD_ROWS, Layout, find_layout
from maxwidth._sources.files.table.reading import Reading
from maxwidth._sources.files.table.table import Table, folded, key, number_key

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ParseError)


def open_workbook(path: Path, reading: Reading, wanted: Sequence[str]) -> tuple[Table, Layout]:
    """The rows under the header, and their layout."""
    import fastexcel

    try:
        content, true_rows = repaired(path, HEAD_ROWS + (reading.header_row or 0))
        book = fastexcel.read_excel(content)
        sheet, text, layout = _choose_sheet(book, reading, wanted)
        top = len(layout.top)
        cells = _exact_cells(book, sheet, text.slice(top), top).with_row_index("row", top + 1)
        left = _first_column(book, sheet)
        per_cents = {column - left: rows for column, rows in per_cent_cells(content, sheet).items()}
        shown_as_per_cent = frozenset(
            index for index, rows in per_cents.items() if _are_most_numbers(cells, index, rows)
        )
    except (fastexcel.FastExcelError, *_DAMAGE) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"The file is no .xlsx workbook, or is damaged: {cause}") from None
    if true_rows:
        cells = cells.with_columns(row=pl.Series(true_rows[top : top + len(cells)], dtype=pl.UInt32))
    table = Table(
        cells.lazy(),
        layout.names,
        reading,
        decimal_commas=layout.decimal_commas,
        form="workbook",
        shown_as_per_cent=shown_as_per_cent,
    )
    return table, layout


def _first_column(book: Any, sheet: str) -> int:
    """How many empty columns fastexcel leaves out on the left."""
    first = book.load_sheet(sheet, header_row=None, n_rows=1, dtypes="string").selected_columns[0]
    return int(first.absolute_index)


def _are_most_numbers(cells: pl.DataFrame, index: int, rows: list[int]) -> bool:
    """Whether `rows`, counted from 0, hold most of a column's numbers."""
    if number_key(index) not in cells.columns:
        return False
    among = (cells["row"] - 1).filter(cells[number_key(index)].is_not_null()).is_in(rows)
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
            f"Say which to read, as in --sheet {shown(best[0][0])}."
        )
    return best[0]


def _load(book: Any, sheet: str, kind: str, skip: int = 0) -> pl.DataFrame:
    """Every cell read as one type, with null where it is none."""
    cells: pl.DataFrame = book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes=kind).to_polars()
    return cells.rename(dict(zip(cells.columns, map(key, range(cells.width)), strict=True))).slice(skip)


def _exact_cells(book: Any, sheet: str, texts: pl.DataFrame, skip: int) -> pl.DataFrame:
    """Each column as text, with its stored numbers beside it.

    fastexcel's own text rounds numbers, and gives a duration or a time of day as an early date, so both are read
    again.
    """
    floats, truths = _load(book, sheet, "float", skip), _load(book, sheet, "boolean", skip)
    durations = cache(lambda: _load(book, sheet, "duration", skip))
    inferred = partial(book.load_sheet, sheet, header_row=None, skip_rows=skip, schema_sample_rows=None)
    kinds = cache(lambda: inferred().selected_columns)
    columns = []
    for index, text in enumerate(texts):
        # Only a stored number or truth value has a truth, whereas a text such as "007" also reads as a float.
        stored = truths[text.name].is_not_null() & ~text.is_in(["true", "false"])
        number = pl.when(stored).then(floats[text.name])
        spelt = text.str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "$1")
        dated = text.filter(text.str.contains(r"^\d{4}-\d\d-\d\d [\d:.]+$"))
        if (dated < "1930").any() and _are_durations(dated, kinds()[index].dtype):
            spelt = pl.select(pl.coalesce(_clock(pl.lit(durations()[text.name])), spelt)).to_series()
        exact = pl.coalesce(number.cast(pl.String).str.strip_suffix(".0"), spelt)
        columns += [exact.alias(key(index)), number.alias(number_key(index))]
    return pl.select(columns)


def _are_durations(dated: pl.Series, kind: str) -> bool:
    """Whether cells read as dates are durations: by their format or, if text hides that, by lying near day 0."""
    days = "1899-12-3|1904-01-01" if kind == "datetime" else "1899|1900|1904-01"
    return kind == "duration" or dated.str.contains(f"^(?:{days})").all()


def _clock(duration: pl.Expr) -> pl.Expr:
    ticks = duration.dt.total_milliseconds().abs()
    sign = pl.when(duration.to_physical() < 0).then(pl.lit("-")).otherwise(pl.lit(""))
    parts = [(ticks // 60_000 % 60, 2), (ticks // 1000 % 60, 2), (ticks % 1000, 3)]
    padded = (part.cast(pl.String).str.zfill(digits) for part, digits in parts)
    return pl.format("{}{}:{}:{}.{}", sign, ticks // 3_600_000, *padded).str.strip_suffix(".000")
