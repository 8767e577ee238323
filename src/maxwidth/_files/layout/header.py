"""Find the header among the first rows of a text file or a sheet, or find that there is none.

The first of these rules that applies decides. `profile.py` defines their terms.

1. `header_row` says which row it is, or with 0 that there is none.
2. It is the row that holds the most of the names asked for. A plain row of data that follows another never is.
3. It is the fullest row above the first plain row that spans the table and is unlike the data.
4. There is none. The columns are #1, #2 and so on.

Lines above the header, or above the data if there is none, are titles. `body.py` accounts for the lines below.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

from maxwidth._base.errors import InputError
from maxwidth._base.wording import folded
from maxwidth._files.layout.profile import Profile, count_filled, is_value
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.table import column_number

HEAD_ROWS = 200
MOST_COLUMNS = 100_000

Rows: TypeAlias = Sequence[Sequence[str]]

_DECIMAL_COMMA = re.compile(r"\W*(0,\d+|[\d.]+,(\d\d?|\d{4,}))\W*")


@dataclass(frozen=True, eq=False)
class Layout:
    """Where a table's data begin, and what its columns are called.

    `top` are the rows before the data, the last of which is the header if there is one. `head` are the first rows
    after them. `named` counts the wanted columns that the header names, and `found` adds those that were asked for
    by a number, such as #3, and exist.
    """

    top: Rows
    head: Rows
    names: list[str]
    profile: Profile
    has_header: bool
    found: int
    measures: bool  # whether one of those is a column of values
    named: int = 0
    row_names: bool = False  # whether each row begins with a name that has no cell in the header
    in_doubt: bool = False  # whether the header could be a row of data

    @property
    def decimal_commas(self) -> bool:
        return any(_DECIMAL_COMMA.fullmatch(cell) for row in self.head for cell in row if "," in cell)


def find_layout(rows: Rows, wanted: Sequence[str], reading: Reading, like_r: bool = False) -> Layout | None:
    """Find the header among a file's first rows. None if they are all empty, or the row that `header_row` names is.

    `wanted` are the columns that the user asked for. `like_r` says that cells are quoted or spaced as R writes
    them.
    """
    stated = reading.header_row
    names = set(map(folded, wanted))
    filled = [place for place, row in enumerate(rows) if any(map(str.strip, row))]
    if not filled or (stated and stated - 1 not in filled):
        return None
    numbered = {number - 1 for number in map(column_number, wanted) if number}
    profile = Profile.of(rows, reading.missing_words, numbered)
    first_plain = next((place for place in filled if profile.is_plain(rows[place])), len(rows))
    if stated is not None:
        header = stated - 1 if stated else None
    elif (header := _by_names(rows, filled, names, profile, first_plain)) is None:
        header = _by_shape(rows[:first_plain], numbered, profile, like_r)
    if header is None:
        start = next((place for place in filled if _begins_data(rows[place], profile)), filled[0])
        width = _checked_width(profile.width)
        return Layout(
            top=rows[:start],
            head=rows[start:],
            names=[f"#{index + 1}" for index in range(width)],
            profile=profile,
            has_header=False,
            found=sum(index < width for index in numbered),
            measures=bool(numbered & profile.values),
        )

    cells = list(rows[header])
    head = rows[header + 1 :]
    asked = [index for index, cell in enumerate(cells) if folded(cell) in names]
    around_asked = {index + shift for index in asked for shift in (-1, 0, 1)}
    profile = Profile.of(head, reading.missing_words, numbered | around_asked)
    if cells[0] == "#" and len(cells) == profile.width + 1:  # a header that is written as a comment
        del cells[0]
    row_names = _has_row_names(len(cells), head, profile, like_r)
    cells = ["", *cells] if row_names else cells
    named = len(names.intersection(map(folded, cells)))
    likeness = profile.likeness(cells)
    guessed = not named and stated is None
    in_doubt = named < 2 and bool(likeness.like & profile.values) and (guessed or profile.is_plain(cells))
    found = named + len(numbered.intersection(range(_checked_width(len(cells)))))
    wanted_columns = {index for index, cell in enumerate(cells) if index in numbered or folded(cell) in names}
    return Layout(
        top=rows[: header + 1],
        head=head,
        names=cells,
        profile=profile,
        has_header=True,
        found=found,
        measures=bool(wanted_columns & profile.values),
        named=named,
        row_names=row_names,
        in_doubt=in_doubt,
    )


def _by_names(
    rows: Rows, filled: list[int], names: set[str], profile: Profile, first_plain: int
) -> int | None:
    """The row that holds the most of the wanted names, if any does.

    Ties go to a row that spans the table, then to one with no data above it, and then to the one with more words.
    """
    ranks = {}
    for place in filled:
        row = rows[place]
        line = folded(" ".join(row))  # which spares folding each cell of a wide table
        if any(name in line for name in names) and (matches := len(names.intersection(map(folded, row)))):
            plain = profile.is_plain(row)
            early = place <= first_plain
            if early or not _is_data(row, profile):
                words = sum(not is_value(cell) and folded(cell) not in profile.missing for cell in row)
                fits = abs(len(row) - profile.width) <= 1 and profile.spans(row)
                ranks[place] = matches, fits, early, not plain, words, -place
    return max(ranks, key=ranks.__getitem__, default=None)


def _by_shape(rows: Rows, asked: Collection[int], profile: Profile, like_r: bool) -> int | None:
    """The fullest of the rows that span the table and are unlike the data, if there is one.

    A row that mixes words and values qualifies if it is at least half unlike, or has a word in a column that was
    `asked` for. In a file like R's, a line that begins with a lone # is a comment.
    """

    def is_header(row: Sequence[str]) -> bool:
        if not profile.spans(row) or (like_r and row[0] == "#"):
            return False
        found = profile.likeness(row)
        unlike = found.unlike - found.like
        like = found.like - found.new
        if len(found.unlike) >= len(like) or profile.is_far(row):
            return True
        return any(index in asked for index in unlike) or not profile.values

    filled = {place: count_filled(row) for place, row in enumerate(rows) if is_header(row)}
    return max(filled, key=lambda place: min(filled[place], profile.width), default=None)


def _is_data(row: Sequence[str], profile: Profile) -> bool:
    found = profile.likeness(row)
    return len(row) == profile.width and len(found.like) > len(found.words)


def _begins_data(row: Sequence[str], profile: Profile) -> bool:
    """A line that could be a row with cells missing is taken as one, so that no row is lost as a title."""
    found = profile.likeness(row)
    if len(row) > profile.width or (len(row) < profile.width and found.words):
        return False
    return bool(found.like) or profile.spans(row)


def _has_row_names(width: int, head: Rows, profile: Profile, like_r: bool) -> bool:
    """Whether each row starts with a name that has no cell in the header, as R's `write.table` does.

    An unquoted decimal comma also gives a row one cell too many. So unless the file looks like R's, the names must
    be words, or count upwards.
    """
    rows = [row for row in head if len(row) == width + 1]
    names = [row[0].strip() for row in rows]
    numbers = [int(name) for name in names if name.isdecimal()]
    falls = sum(after <= before for before, after in pairwise(numbers))
    return (
        profile.width == width + 1
        and len(rows) > 2 * sum(len(row) == width and any(map(is_value, row)) for row in head)
        and not any(re.fullmatch(r"-?\d*\.\d+", name) for name in names[:1])
        and (like_r or 10 * falls <= len(numbers))
        and 3 * len(set(names)) > len(names)
        and 2 * sum(bool(row[-1].strip()) for row in rows) > len(rows)
    )


def _checked_width(width: int) -> int:
    if width > MOST_COLUMNS:
        raise InputError(f"The file has {width:,} columns; at most {MOST_COLUMNS:,} can be read.")
    return width
