"""Guess how a text file separates its cells: by commas, semicolons, tabs, bars or spaces.

Each way, or *dialect*, is tried on the first lines, and the one that makes the most plausible table wins.
"""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from maxwidth._base.errors import InputError
from maxwidth._files.layout.header import Layout, find_layout
from maxwidth._files.layout.profile import SAMPLED_COLUMNS, likely_data
from maxwidth._files.table.reading import Reading

SEPARATORS = (",", ";", "\t", "|")

_QUOTED = r'"(?:[^"\\]|""|\\.)*+"(?!\S)'
_DATE = r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}|\d\d? +[a-z]{3,9} +\d{4}|[a-z]{3,9} +\d\d?, +\d{4}"
_CLOCK = r" +\d\d?:\d\d[\d:.,z+-]*(?: ?[ap]m)?(?: utc| [+-]\d\d:\d\d| [+-][01]\d[03]0(?= ))?"
_WITH_TIMES = re.compile(rf"{_QUOTED}|(?:{_DATE}){_CLOCK}(?!\S)|\S+", re.IGNORECASE)
_WORDS = re.compile(rf"{_QUOTED}|\S+")
_ALIGNED = re.compile(rf"{_QUOTED}(?! \S)|\S+(?: \S+)*")


class Dialect(NamedTuple):
    """Cells lie between `separator`s or, if that is a space, are the matches of `cell`."""

    separator: str
    spaced: bool = False  # whether spaces come between a separator and an opening quote
    cell: re.Pattern[str] | None = None

    def rows(self, lines: Iterable[str], strict: bool = False) -> Iterator[list[str]]:
        if (cell := self.cell) is None:
            return csv.reader(lines, delimiter=self.separator, skipinitialspace=self.spaced, strict=strict)
        return (
            [*map(_unquoted, cell.findall(line))] if '"' in line else cell.findall(line) for line in lines
        )

    def closes_quotes(self, lines: Iterable[str], rows: int | None = None) -> bool:
        """Whether each quote ends where a cell does, in the first `rows` rows or in all."""
        try:
            return all(True for _ in islice(self.rows(lines, strict=True), rows))
        except csv.Error:
            return False


def find_dialect(lines: Sequence[str], wanted: Sequence[str], reading: Reading) -> tuple[Dialect, Layout]:
    hinted = re.fullmatch(r'"?sep=([,;\t|])"?\s*', lines[0]) if lines else None
    text = "".join(lines)
    ranked = []
    for dialect in [_separated(text, hinted[1])] if hinted else _candidates(text):
        layout = find_layout(list(dialect.rows(lines)), wanted, reading, bool(dialect.cell) or '\n"' in text)
        # Only a header can show that a date and the time after it are two columns.
        if layout and (layout.has_header or dialect.cell is not _WORDS):
            ranked.append((_rank(dialect, layout, lines, reading), dialect, layout))
            telling = len(wanted) > 1 or len(layout.names) > SAMPLED_COLUMNS
            if telling and layout.named == len(wanted) > 0 and _share_that_fits(layout) == 1:
                break
    if not ranked:
        stated = reading.header_row
        raise InputError(f"Row {stated} is empty, so it is no header." if stated else "The file is empty.")
    return max(ranked, key=lambda entry: entry[0])[1:]


def _candidates(text: str) -> Iterator[Dialect]:
    """Each separator that occurs; the first that does not, for a file of one column; and then runs of spaces."""
    absent = [separator for separator in SEPARATORS if separator not in text]
    yield from (_separated(text, separator) for separator in SEPARATORS if separator not in absent[1:])
    if " " in text or "\t" in text:
        yield from (Dialect(" ", cell=cell) for cell in (_WITH_TIMES, _WORDS, _ALIGNED))


def _rank(dialect: Dialect, layout: Layout, lines: Sequence[str], reading: Reading) -> tuple[Any, ...]:
    """A sort key for a dialect. The best finds the most wanted columns, then fits its header, then has more values."""
    fitting = _share_that_fits(layout)
    width = len(layout.names)
    values = len(layout.profile.values)
    separates = dialect.cell is None and width > 1
    return (
        layout.found,
        layout.measures,
        fitting > 0.5,
        bool(layout.named or values),
        round(fitting, 2) if layout.named else 0,
        bool(layout.named) and separates and not layout.row_names,
        dialect.closes_quotes(lines),
        not layout.row_names or not values,
        not (dialect.separator == "," and separates and reading.decimal == "comma"),
        values,
        fitting,
        values / width if dialect.cell or width == 1 else 1,
        separates and dialect.separator != ",",  # the others seldom stand inside a cell
        width,
    )


def _share_that_fits(layout: Layout) -> float:
    """The share of the rows with a value that have the header's cells, and nothing beyond them."""
    width = len(layout.names)
    rows = likely_data(layout.head)
    return sum(len(row) >= width and not any(row[width:]) for row in rows) / len(rows) if rows else 1


def _separated(text: str, separator: str) -> Dialect:
    """The dialect for a separator. It skips spaces after one only if they lead to an opening quote, as in a, "b"."""
    start = rf"(?<![^{re.escape(separator)}\r\n])"
    opens = ' "' in text and re.search(rf'{start} +"', re.sub(rf'{start}"(?:[^"]|"")*+(?:"|$)', "q", text))
    return Dialect(separator, bool(opens))


def _unquoted(cell: str) -> str:
    """R escapes a quote with a backslash, and others double it."""
    return re.sub(r'["\\]"', '"', cell[1:-1]) if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell
