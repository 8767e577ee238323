"""Write rows as an Excel workbook, in which no text can become a formula and no digit is lost."""

import io
import math
from collections.abc import Iterable, Sequence
from functools import cache
from tempfile import TemporaryDirectory
from typing import BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from maxwidth._base.errors import InputError
from maxwidth._files.table.scratch import naming_scratch
from maxwidth._files.writing.sheet_cells import Cells

# Excel's own limits. The names of the columns take a row.
MOST_SHEET_ROWS = 1_048_575
_MOST_COLUMNS = 16_384


class _Exact(float):
    """XlsxWriter formats a number to 16 digits, and a float may need 17."""

    def __format__(self, _: str) -> str:
        return repr(self).removesuffix(".0")


def write_sheet(output: BinaryIO, names: Sequence[str], rows: int, columns: Iterable[Cells]) -> None:
    """The workbook is packed in memory, so that a failure names the disk that is full."""
    if rows > MOST_SHEET_ROWS or len(names) > _MOST_COLUMNS:
        raise InputError(
            f"A sheet holds {MOST_SHEET_ROWS:,} rows and {_MOST_COLUMNS:,} columns. Write a .csv or .parquet file."
        )
    columns = list(columns)
    packed = io.BytesIO()
    with naming_scratch(), TemporaryDirectory(prefix="maxwidth-") as folder:
        book = Workbook(packed, {"constant_memory": True, "tmpdir": folder})
        _fill(book, names, columns)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    output.write(packed.getbuffer())


def _fill(book: Workbook, names: Sequence[str], columns: Sequence[Cells]) -> None:
    sheet = book.add_worksheet()
    style = cache(lambda form: book.add_format({"num_format": form}))
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(names) - 1, 20)  # a number or a time that does not fit would show as ####

    def write_text(line: int, place: int, text: str) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):  # which XlsxWriter would take for its own markup
            sheet.write_rich_string(line, place, text[0], text[1], text[2:])
        else:
            sheet.write_string(line, place, text)

    for place, name in enumerate(names):
        write_text(0, place, name)
    for line, row in enumerate(zip(*columns, strict=True), 1):
        for place, (cell, form) in enumerate(row):
            if isinstance(cell, str) or (isinstance(cell, float) and not math.isfinite(cell)):
                write_text(line, place, str(cell))
            elif isinstance(cell, float):
                sheet.write_number(line, place, _Exact(cell), style(form))
            elif cell is not None:
                sheet.write(line, place, cell, style(form))
