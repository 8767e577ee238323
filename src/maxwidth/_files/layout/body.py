"""Remove the lines under the header that are not data, and record each so that the user can be told.

    dose,result     the header, which `header.py` found
    mg,             a heading: words where the column holds values
    5,yes
    7,no
    Mean,0.5        a footer, which `footers.py` finds
    dose,result     a repeated header, which starts a new section
    6,yes

A line between two rows of data is data, unless its first cell plainly marks a subtotal. `profile.py` defines the
terms. Empty rows are dropped and counted. In a table of one column they are kept, as its missing values.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.wording import counted, folded, listed
from maxwidth._files.layout.footers import Line, footer, subtotals
from maxwidth._files.layout.header import HEAD_ROWS, Layout
from maxwidth._files.layout.profile import Profile, is_value
from maxwidth._files.table.skipped import Skipped
from maxwidth._files.table.table import Table, blank, key

# Where files were joined end to end, a header may still have its byte order mark, and then its quotes.
_PADDING = ' \t"\ufeff'
# An empty line, or Excel's hint at the separator.
_SAYS_NOTHING = re.compile(r"\s*(sep=.?\s*)?")
# How many lines are looked at before a repeated header, and after it.
_AROUND = 30


def data_rows(table: Table, layout: Layout, misfits: Mapping[int, Sequence[str]]) -> Table:
    """The table with only its rows of data, and with notices of what was left out.

    `table` has the lines under `layout.top`. `misfits` has, by row, the cells of lines with too many cells or too
    few. Any of those that is not a heading or a footer is an error.
    """
    table, repeats, rows = _without_empty_rows(table, layout)
    marks = sorted({*repeats, *misfits})
    lines = _Lines(table, rows, marks, misfits)
    headers = [line for line in map(lines.at, marks) if layout.has_header and _repeats(line, layout.top[-1])]
    titles = layout.top[:-1] if layout.has_header else layout.top
    skipped = [
        Skipped.of("title", row, cells)
        for row, cells in enumerate(titles, 1)
        if not _SAYS_NOTHING.fullmatch("".join(cells))
    ]
    titled = bool(skipped)
    profile = lines.profile(layout)
    skipped += [Skipped.of("repeat", line.row, line.cells) for line in headers]
    for start, end in pairwise([len(layout.top), *(line.row for line in headers), lines.end]):
        top = list(takewhile(lambda line: _is_heading(line, profile), lines.between(start, end)))
        skipped += [Skipped.of("heading", line.row, line.cells) for line in top]
        upwards = lines.between(top[-1].row if top else start, end, upwards=True)
        skipped += footer(upwards, profile, last=end == lines.end, titled=titled)
    named = {line.row for line in skipped}
    skipped += [line for line in subtotals(table, profile) if line.row not in named]

    gone = {line.row for line in skipped if line.row > len(layout.top)}
    if stray := sorted(misfits.keys() - gone):
        raise misfit_error(stray[0], misfits[stray[0]], layout, table.separator)
    if gone:
        table = replace(table, frame=table.frame.filter(~pl.col("row").is_in(sorted(gone))))
    last = lines.last_but(gone) or len(layout.top)
    empty = last - len(layout.top) - (rows - sum(row > last for row in gone))
    notices = tuple(_notices(layout, empty, table.reading.header_row is None))
    return replace(_without_empty_columns(table), notices=notices, skipped=tuple(sorted(skipped)))


def misfit_error(row: int, cells: Sequence[str], layout: Layout, separator: str) -> InputError:
    width = len(layout.names)
    others = "the header has" if layout.has_header and not layout.row_names else "the other rows have"
    advice = f"A cell that holds {separator!r} must be in quotes."
    return InputError(
        f"Row {row} has {counted(len(cells), 'cell')}, but {others} {width:,}. "
        + (advice if len(cells) > width else "Nothing shows which is lacking; write NA for a missing value.")
    )


class _Lines:
    """The lines at each end of a table and around some marked rows. No others are collected."""

    def __init__(
        self, table: Table, rows: int, marks: Sequence[int], misfits: Mapping[int, Sequence[str]]
    ) -> None:
        frame = table.frame.select("row", *table.cell_keys)
        parts = [frame.head(HEAD_ROWS), frame.slice(max(rows - HEAD_ROWS, 0), HEAD_ROWS)]
        if marks:
            near = {row for mark in marks for row in range(max(mark - _AROUND, 0), mark + _AROUND)}
            parts.append(frame.filter(pl.col("row").is_in(sorted(near))))
        self._frame = pl.concat(map(table.collect, parts))
        self._places = {row: place for place, row in enumerate(self._frame["row"].to_list())}
        self._rows = sorted(self._places)
        self._misfits = misfits
        self.end = self._rows[-1] + 1 if self._rows else 0

    def at(self, row: int) -> Line:
        if row in self._misfits:
            return Line(row, self._misfits[row], fits=False)
        return Line(row, [cell or "" for cell in self._frame.row(self._places[row])[1:]], fits=True)

    def between(self, start: int, end: int, upwards: bool = False) -> Iterator[Line]:
        rows = self._rows[bisect_right(self._rows, start) : bisect_left(self._rows, end)]
        return map(self.at, reversed(rows) if upwards else rows)

    def last_but(self, gone: set[int]) -> int | None:
        return next((row for row in reversed(self._rows) if row not in gone), None)

    def profile(self, layout: Layout) -> Profile:
        """A profile of both ends of the table, since a file sorted by label has other labels at its end."""
        known = layout.profile
        head_end = len(layout.top) + len(layout.head)
        tail = [self.at(row).cells for row in self._rows[-_AROUND:] if row > head_end]
        return Profile.of([*layout.head, *tail], known.missing, known.cells) if tail else known


def _without_empty_rows(table: Table, layout: Layout) -> tuple[Table, list[int], int]:
    """The table less its empty rows, the numbers of the rows that may repeat the header, and how many rows are left."""
    names = [name.strip(_PADDING) for name in table.names]
    row = pl.col("row")
    repeats = {}
    if layout.has_header and not layout.in_doubt and not all(is_value(name) or not name for name in names):
        # Searching one column is enough. Prefer one whose name is not among its own cells, as "case" may be.
        cells = layout.profile.cells
        flaws = [(not name, cells.get(at, Counter())[name.lower()] > 4) for at, name in enumerate(names)]
        index = flaws.index(min(flaws))
        spellings = "|".join(pl.escape_regex(name) for name in {names[index], *names[:20]} if name)
        is_name = pl.col(key(index)).str.contains(f"(?i)^[{_PADDING}]*(?:{spellings})[{_PADDING}]*$")
        repeats["repeats"] = row.filter(is_name).implode()
    found = table.survey(gaps=blank(0).any(), rows=pl.len(), **repeats)
    if found["gaps"]:
        kept = pl.concat_str(table.cell_keys, ignore_nulls=True).str.strip_chars() != ""
        if len(table.names) == 1:
            kept = row <= (table.survey(last=row.filter(kept).max())["last"] or 0)
        table = replace(table, frame=table.frame.filter(kept))
        found |= table.survey(rows=pl.len())
    return table, found.get("repeats", []), found["rows"]


def _without_empty_columns(table: Table) -> Table:
    """Drop the nameless columns at the end that hold nothing."""
    names = list(table.names)
    named = [index for index, name in enumerate(names) if name.strip() and name != f"#{index + 1}"]
    nameless = range(max(named, default=0) + 1, len(names))
    found = table.survey(**{key(index): blank(index).all() for index in nameless}) if nameless else {}
    while found.get(key(len(names) - 1)):
        names.pop()
    return replace(table, names=names)


def _repeats(line: Line, header: Sequence[str]) -> bool:
    names = [folded(name.strip(_PADDING)) for name in header if name.strip()]
    cells = [folded(cell.strip(_PADDING)) for cell in line.cells if cell.strip()]
    if cells != names and sorted(cells) == sorted(names):
        raise InputError(
            f"Row {line.row} repeats the header with its columns in another order. Save each table as a file of "
            "its own, and give them all: the columns of several files are matched by name."
        )
    return cells == names


def _is_heading(line: Line, profile: Profile) -> bool:
    if not line.fits:
        return profile.is_sentence(line.cells)
    found = profile.likeness(line.cells)
    return bool(found.words) and not found.like


def _notices(layout: Layout, empty: int, guessed: bool) -> Iterator[Notice]:
    row = len(layout.top)
    if guessed and not layout.has_header:
        yield Notice(
            "no_header",
            f"The file has no header, so its columns are #1, #2 and so on, and row {row + 1} is data. "
            f"If that row holds their names, say header_row={row + 1}.",
        )
    if layout.in_doubt:
        doubt = "was taken as the header, but looks like data. If the file has no header, say header_row=0."
        yield Notice(
            "header_in_doubt", f"Row {row} ({listed(layout.names)}) {doubt}", in_a_report=f"Row {row} {doubt}"
        )
    if layout.row_names:
        yield Notice(
            "row_names",
            "Each row has one cell more than the header, so its first cell was taken as its name, as in R.",
        )
    if empty:
        yield Notice(
            "empty_rows",
            f"{counted(empty, 'empty row')} among the data {'was' if empty == 1 else 'were'} left out.",
        )
