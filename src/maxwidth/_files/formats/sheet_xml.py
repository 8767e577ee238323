"""Repair a workbook's XML before fastexcel reads it.

fastexcel allocates every cell up to the farthest, so one stray cell in a small file could fill the memory; wide
gaps are therefore closed up. It also refuses a file with a newer error value, such as #SPILL!, so those become
#N/A. openpyxl could read such sheets, but a sparse one would still have to be found here, before fastexcel sees it.
"""

import io
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

from maxwidth._base.errors import InputError

MOST_UNPACKED = 2**30
MOST_CELLS = 50_000_000

# A sheet that reaches over more cells than this, and holds few of them, has its empty stretches closed up.
_FEW_CELLS = 200_000
_WIDEST_GAP = 20

_CELL = re.compile(rb'(c [^>]{0,200}?\br=")([A-Z]{1,3})(\d{1,9})(?="[^>]{0,200}(?<!/)>)')
_ROW = re.compile(rb'(row [^>]{0,200}?\br=")(\d{1,9})(?="[^>]{0,400}(?<!/)>)')
_MERGED_COLUMN = re.compile(rb'(mergeCell ref=")([A-Z]{1,3})')
_NEW_ERROR = re.compile(rb'( t="e"[^>]*>(?:<(?:\w+:)?f\b[^<]*(?:</(?:\w+:)?f>)?)?<(?:\w+:)?v>)#(?!N/A<)[^<]*')


def repaired(path: Path, head: int) -> tuple[bytes, list[int]]:
    """The workbook's bytes and, if rows were moved up, the true number of each row in its new place.

    The first `head` rows, among which the header is sought, stay where they are.
    """
    with zipfile.ZipFile(path) as archive:
        if not any(name.startswith("xl/") for name in archive.namelist()):
            raise InputError(
                "This is a zip archive, and no .xlsx workbook. Unpack it first or, if it is a spreadsheet of "
                "another kind, save it as .xlsx."
            )
        if (size := sum(entry.file_size for entry in archive.infolist())) > MOST_UNPACKED:
            raise InputError(
                f"The workbook unpacks to {size / 2**20:,.0f} MiB, and the limit is {MOST_UNPACKED // 2**20:,}. "
                "Save the sheet as CSV."
            )
        sheets = {name: archive.read(name) for name in archive.namelist() if "worksheets/" in name}
        mended = {name: _NEW_ERROR.sub(rb"\1#N/A", xml) for name, xml in sheets.items()}
        places: dict[int, int] = {}
        if any(map(_is_sparse, sheets.values())):  # all the sheets then share one numbering of their rows
            rows = (int(row) for xml in sheets.values() for _, _, row in _CELL.findall(xml))
            places = _closed_up(rows, head)
            mended = {name: _moved(xml, places) for name, xml in mended.items()}
        if mended == sheets:
            return path.read_bytes(), []
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as target:
            for name in archive.namelist():
                target.writestr(name, mended.get(name) or archive.read(name))
    true_rows = [0]
    for row, place in places.items():
        true_rows += range(row - place + len(true_rows), row + 1)
    return copy.getvalue(), true_rows[1:]


def _is_sparse(xml: bytes) -> bool:
    last = max((int(row) for _, row in _ROW.findall(xml)), default=0)
    far = set(re.findall(rb'c r="([A-Z]{2,3})\d+"[^>]{0,200}(?<!/)>', xml))
    return last * max(map(column_number, far), default=26) > max(_FEW_CELLS, 30 * xml.count(b"c>"))


def _closed_up(numbers: Iterable[int], kept: int = 0) -> dict[int, int]:
    """A new place for each row or column, in rising order, with no wide gap. Those up to `kept` stay."""
    places = {}
    before = 0
    place = 0
    for number in sorted(set(numbers)):
        places[number] = place = number if number <= kept else place + min(number - before, _WIDEST_GAP)
        before = number
    return places


def _moved(xml: bytes, rows: dict[int, int]) -> bytes:
    cells = _CELL.findall(xml)
    columns = _closed_up(column_number(letters) for _, letters, _ in cells)
    height = max((rows[int(row)] for _, _, row in cells), default=0)
    if height * max(columns.values(), default=0) > MOST_CELLS:
        raise InputError(
            f"A sheet has cells in {height:,} rows and {len(columns):,} columns, and the limit is {MOST_CELLS:,} "
            "cells. Delete any stray cell, or save the sheet as CSV."
        )
    xml = re.sub(rb"<(?:\w+:)?dimension [^>]*/>", b"", xml, count=1)
    # A merged cell moves with its first column. It keeps its true rows.
    xml = _MERGED_COLUMN.sub(lambda cell: cell[1] + _letters(columns.get(column_number(cell[2]), 0)), xml)
    return _CELL.sub(
        lambda cell: b"%s%s%d" % (cell[1], _letters(columns[column_number(cell[2])]), rows[int(cell[3])]),
        xml,
    )


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _letters(number: int) -> bytes:
    return _letters((number - 1) // 26) + bytes([65 + (number - 1) % 26]) if number else b""
