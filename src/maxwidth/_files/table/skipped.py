"""The lines of a file that are no rows of data, and the notices that name them."""

import os
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from maxwidth._base.notice import Notice
from maxwidth._base.wording import counted, listed

# What one such line is, and what several are.
_KINDS = {
    "title": ("is a title", "are titles"),
    "heading": ("holds units or a further header", "hold units or further headers"),
    "repeat": ("repeats the header", "repeat the header"),
    "summary": ("is a summary", "are summaries"),
    "total": ("is a total", "are totals"),
    "note": ("is a note", "are notes"),
}
_MOST_RUNS = 20


class Skipped(NamedTuple):
    """`text` is how the line begins. `file` is there if several were read."""

    row: int
    kind: str
    text: str
    file: str = ""

    @classmethod
    def of(cls, kind: str, row: int, cells: Sequence[str]) -> "Skipped":
        text = " ".join(" ".join(cells).split())
        return cls(row, kind, text if len(text) <= 40 else f"{text[:37]}...")


def skipped_notices(lines: Sequence[Skipped]) -> Iterator[Notice]:
    """One notice for each kind of line."""
    for kind in _KINDS:
        if found := [line for line in lines if line.kind == kind]:
            yield _notice(kind, found)


def _notice(kind: str, lines: list[Skipped]) -> Notice:
    """It names the lines of the first file that has any, and counts those of the other files."""
    file = lines[0].file
    own = [line for line in lines if line.file == file]
    one, several = _KINDS[kind]

    def finding(file_name: str) -> str:
        place = _ranges([line.row for line in own])
        if file_name:
            place += f" of {file_name}"
        if len(own) == 1:
            return f"Row {place} {one}, and was left out"
        return f"Rows {place} {several}, and were left out"

    quoted = "" if kind in ("total", "repeat") else f": {listed([line.text for line in own], 4)}"
    elsewhere = ""
    if rest := len(lines) - len(own):
        verb = "was" if rest == 1 else "were"
        rows = "was the last row" if kind == "total" else f"{verb} {counted(rest, 'row')}"
        other_files = len({line.file for line in lines}) - 1
        elsewhere = f" So {rows} of {counted(other_files, 'other file')}."
    return Notice(
        f"{kind}_rows",
        f"{finding(file)}{quoted}.{elsewhere}",
        in_a_report=f"{finding(os.path.basename(file))}.{elsewhere}",
    )


def _ranges(rows: list[int]) -> str:
    """Such as "1 to 3, 15, 16"."""
    # Along a run of consecutive rows, a row's number less its place in the list stays the same.
    runs = [[row for _, row in run] for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0])]
    texts = [f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs]
    more = sum(map(len, runs[_MOST_RUNS:]))
    return ", ".join(texts[:_MOST_RUNS]) + (f" and {more:,} more" if more else "")
