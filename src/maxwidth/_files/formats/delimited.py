"""Open CSV, TSV or text in spaced columns as a table of text cells.

Polars reads a well-formed file in place. It would silently misread a stray quote, a lone carriage return or a row
with too many cells, so any other file is first rewritten by Python's `csv` module to a temporary copy.
"""

import csv
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

from maxwidth._base.compiled import Array, kernel
from maxwidth._base.errors import InputError
from maxwidth._files.formats.decoding import LONGEST_LINE, text_lines
from maxwidth._files.formats.dialects import Dialect, find_dialect
from maxwidth._files.layout.body import misfit_error
from maxwidth._files.layout.header import HEAD_ROWS, Layout
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.scratch import Scratch
from maxwidth._files.table.table import Table, key

# Lines that fit no header are kept until it is known whether they are notes, but not without end.
_MOST_MISFITS = 100_000
# Polars would take a file that starts like this for a compressed one.
_ZLIB = (b"x\x01", b"x^", b"x\x9c", b"x\xda")
_QUOTE, _RETURN, _NEWLINE = b'"\r\n'
_JUST_OPENED = 2


def open_delimited(
    path: Path, reading: Reading, wanted: Sequence[str], scratch: Scratch
) -> tuple[Table, Layout, dict[int, list[str]]]:
    """The lines under the header, their layout, and by row the cells of those that do not fit it."""
    csv.field_size_limit(LONGEST_LINE)
    try:
        with text_lines(path) as lines:
            head = list(islice(lines, HEAD_ROWS + (reading.header_row or 0)))
        dialect, layout = find_dialect(head, wanted, reading)
        in_place = dialect.cell is None and len(layout.top) == layout.has_header and not layout.row_names
        top = len(layout.top)
        misfits = {}
        if not (in_place and is_tidy(path, dialect.separator, len(layout.names))):
            with text_lines(path) as lines:
                top = 1
                misfits = _write_tidily(lines, dialect, layout, path := scratch())
    except csv.Error:
        raise InputError(
            f"A quoted cell runs for over {LONGEST_LINE:,} characters. Close its quote."
        ) from None
    schema = {key(index): pl.String for index in range(len(layout.names))}
    frame = pl.scan_csv(path, has_header=False, separator=dialect.separator, schema=schema, glob=False)
    frame = frame.with_row_index("row", len(layout.top) + 1 - top).slice(top)
    table = Table(
        frame, layout.names, reading, separator=dialect.separator, decimal_commas=layout.decimal_commas
    )
    return table, layout, misfits


def is_tidy(path: Path, separator: str, width: int) -> bool:
    """Whether quotes enclose whole cells, and each line is blank or has `width` cells."""
    state = np.array([0, 1, 0, _NEWLINE])
    with path.open("rb") as file:
        if file.peek().startswith(_ZLIB):
            return False
        while block := file.read(2**22):
            if not _stays_tidy(np.frombuffer(block, np.uint8), ord(separator), width, state):
                return False
    if state[3] == _RETURN:
        return False
    last_line_fits = _stays_tidy(np.frombuffer(b"\n", np.uint8), ord(separator), width, state)
    return last_line_fits and not state[0]  # and no quote is left open


def _write_tidily(
    lines: Iterator[str], dialect: Dialect, layout: Layout, target: Path
) -> dict[int, list[str]]:
    """Write a header, and one row for each row under `layout.top`, so that they keep their numbers.

    A short row is filled up, unless spaces or row names leave it unclear which of its cells is lacking.
    """
    width = len(layout.names)
    misfits = dict[int, list[str]]()
    named = max(index + 1 for index, name in enumerate(layout.names) if name.strip())
    least = width if dialect.cell or layout.row_names else 0
    with target.open("w", encoding="utf-8", newline="") as copy:
        writer = csv.writer(copy, delimiter=dialect.separator)
        writer.writerow(map(key, range(width)))
        body = islice(_rows(lines, dialect), len(layout.top), None)
        for number, row in enumerate(body, len(layout.top) + 1):
            unplaced = row[named:] if len(row) > width else row if len(row) < least else ()
            if any(map(str.strip, unplaced)):
                if len(misfits) == _MOST_MISFITS:
                    raise misfit_error(number, row, layout, dialect.separator)
                misfits[number] = row
                row = ["?"]
            writer.writerow(row and row[:width] + [""] * (width - len(row)))
    return misfits


def _rows(lines: Iterator[str], dialect: Dialect) -> Iterator[list[str]]:
    """Split lines into cells. A stray quote is forgiven, unless it swallows the lines after it."""
    taken: list[str] = []

    def recorded() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    for number, row in enumerate(dialect.rows(recorded()), 1):
        if len(taken) > 1 and not dialect.closes_quotes(taken, rows=1):
            raise InputError(f"Row {number} opens a quote that is not closed at the end of a cell.")
        if len(taken) > 1 and any(_lies_between_dittos(cell, dialect.separator, len(row)) for cell in row):
            raise InputError(
                f'Row {number} has a lone " for a cell, and so has a later row. All that lies between them would be '
                "read as one cell. If they are ditto marks, write the values out."
            )
        taken.clear()
        yield row


def _lies_between_dittos(cell: str, separator: str, width: int) -> bool:
    """Whether a quoted cell is really the rest of one row, any rows after it, and the start of another."""
    ends = (separator, "\r", "\n")
    spans = "\n" in cell or "\r" in cell
    holds_a_row = cell.count(separator) >= max(width - 1, 1) and sum(map(str.isalnum, cell)) > 1
    return spans and holds_a_row and cell.startswith(ends) and cell.endswith(ends)


@kernel
def _stays_tidy(block: Array, separator: int, width: int, state: Array) -> bool:
    """Check the next block of a file for `is_tidy`, and return False at the first fault.

    `state` carries over between blocks: whether a quote is open, the line's cells and bytes so far, and the last
    byte.
    """
    quoted, cells, length, before = state[0], state[1], state[2], state[3]
    for byte in block:
        length += 1
        if quoted == _JUST_OPENED and byte in (separator, _RETURN, _NEWLINE):  # it may be a ditto mark
            return False
        if quoted:
            quoted = byte != _QUOTE
        elif byte == _NEWLINE:
            if length > LONGEST_LINE or (cells != width and length > 1 + (before == _RETURN)):
                return False
            cells, length = 1, 0
        elif before == _RETURN:
            return False
        elif byte == separator:
            cells += 1
        elif byte == _QUOTE:
            if before != separator and before != _NEWLINE and before != _QUOTE:
                return False
            quoted = 1 if before == _QUOTE else _JUST_OPENED
        elif before == _QUOTE and byte != _RETURN:
            return False
        before = byte
    state[0], state[1], state[2], state[3] = quoted, cells, length, before
    return True
