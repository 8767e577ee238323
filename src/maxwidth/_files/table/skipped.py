"""The lines of a file that are no rows of data, and the notices that name them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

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


def skipped_notices(lines: Sequence[Skipped]) -> Iterator[str]:
    """One notice for each kind. It names the lines of the first file that has them, and counts those of the rest."""
    for kind, (one, several) in _KINDS.items():
        if not (found := [line for line in lines if line.kind == kind]):
            continue
        own = [line for line in found if line.file == found[0].file]
        place = _ranges([line.row for line in own]) + (f" of {own[0].file}" if own[0].file else "")
        texts = "" if kind in ("total", "repeat") else f": {listed([line.text for line in own], 4)}"
        notice = f"Row {place} {one}, and was" if len(own) == 1 else f"Rows {place} {several}, and were"
        notice += f" left out{texts}."
        if rest := len(found) - len(own):
            rows = f"{'was' if rest == 1 else 'were'} {counted(rest, 'row')}"
            rows = "was the last row" if kind == "total" else rows
            notice += f" So {rows} of {counted(len({line.file for line in found}) - 1, 'other file')}."
        yield notice


def _ranges(rows: list[int]) -> str:
    """Such as "1 to 3, 15, 16"."""
    # Along a run of consecutive rows, a row's number less its place in the list stays the same.
    runs = [[row for _, row in run] for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0])]
    texts = [f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs]
    more = sum(map(len, runs[_MOST_RUNS:]))
    return ", ".join(texts[:_MOST_RUNS]) + (f" and {more:,} more" if more else "")
