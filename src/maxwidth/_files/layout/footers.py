"""Find the summaries (Total, Mean, N) and notes under a table's data, so that they are not read as rows.

No one sign is enough: a patient may be called Max, and a row may have nothing but its identifier. So each line is
scored by how many signs of a footer it shows. Going up from the last line, the search stops at a score of 0, and
the footer begins at the highest line on the way that scored 2 or more.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import polars as pl

from maxwidth._base.wording import folded
from maxwidth._files.layout.profile import SAMPLED_COLUMNS, Profile, count_filled, is_value
from maxwidth._files.table.skipped import Skipped
from maxwidth._files.table.table import Table, key

_TOTAL = r"(grand |sub-? ?)?(totals?|sum|summe|gesamt|somme)"
_SUMMARY = re.compile(
    rf"({_TOTAL}|(geo(metric)? ?)?mean|average|avg|median|(std?|standard)\.? ?(dev|err)\w*|std|variance|minimum"
    r"|maximum|count|overall|mittelwert|moyenne)( ?[(±/].*)?"
)
_SUMMARY_OR_NAME = re.compile(
    r"n|s\.?d|s\.?e\.?m?|%? ?(cv|rsd) ?%?|min|max|var|mode|range|iqr|q[13]|[257][05]%|(95% ?)?ci|all|missing"
)


class Line(NamedTuple):
    """A row's number and cells. Unless it `fits`, it has too many cells or too few to be set under the header."""

    row: int
    cells: Sequence[str]
    fits: bool


def footer(upwards: Iterable[Line], profile: Profile, *, last: bool, titled: bool) -> list[Skipped]:
    """The lines of a section's footer. `upwards` are its lines from the end, and `last` says it ends the file.

    If the file is `titled`, the title of the next section may be among them.
    """
    run = list[Skipped]()
    sure = 0
    total = False
    for line, above in pairwise(chain(upwards, [None])):
        assert line is not None
        set_off = above is not None and above.row < line.row - 1
        summary = _summary_score(line, profile, set_off or (bool(run) and run[-1].kind == "summary"))
        note = _note_score(line, profile, set_off, titled and not last)
        if not summary and not note:
            break
        run.append(Skipped.of("summary" if summary >= note else "note", line.row, line.cells))
        if max(summary, note) >= 2:
            sure = len(run)
            total = last and sure == 1 and bool(re.fullmatch(_TOTAL, _lead(line.cells)[1]))
    return [run[0]._replace(kind="total")] if total else run[:sure]


def subtotals(table: Table, profile: Profile) -> list[Skipped]:
    """The summaries among the rows, such as one under each site. Only a first cell that cannot be data marks one.

    That is "Subtotal", or "North Total" under "North" as Excel writes it, or a word such as "Mean" among numbers or
    serial names in a row that lacks the usual labels.
    """
    if len(table.names) < 2:
        return []
    first = pl.col(key(0)).str.strip_chars(" :").str.to_lowercase()
    sure = first.str.contains("^sub-? ?total$") | (first == first.shift() + " total")
    if 0 in profile.values or 0 in profile.serials:
        usual = [
            pl.col(key(index)).str.strip_chars().str.to_lowercase().is_in(list(labels)).fill_null(False)
            for index in profile.cells
            if 0 < index < len(table.names)
            and profile.is_required(index)
            and (labels := profile.labels(index))
        ]
        labelled = pl.all_horizontal(usual) if usual else pl.lit(False)
        sure |= first.str.contains(f"^(?:{_SUMMARY.pattern})$") & ~labelled
    if not table.survey(any=pl.col(key(0)).str.contains(f"(?i){_SUMMARY.pattern}").any())["any"]:
        return []
    lines = table.collect(table.frame.filter(sure).select("row", *table.cell_keys)).fill_null("")
    return [Skipped.of("summary", row, cells) for row, *cells in lines.rows()]


def _summary_score(line: Line, profile: Profile, supported: bool) -> int:
    """Score a line as a summary, from 0 to 2.

    A word such as "Mean" scores 2. One that could be a name, such as "Max", scores 1, or 2 with support: the line
    is `supported` by an empty row above or a summary below, or it has a number in a column of labels, as their mean
    is.
    """
    sampled = {*range(SAMPLED_COLUMNS), *profile.cells}
    texts = {index: folded(line.cells[index]).rstrip(":.") for index in sampled if index < len(line.cells)}
    first, lead = _lead(line.cells)
    found = profile.likeness(line.cells)

    def is_own(index: int) -> bool:
        """In a column of ratings "average" is one of them, and in one of per cents "50%" is."""
        column = profile.cells.get(index, Counter())
        alike = sum(text.endswith("%") for text in column) > 3 and texts[index].endswith("%")
        return alike or (column[texts[index]] > 1 and 2 * len(column) <= column.total())

    # Further along the row, the word must stand where a label should, or it could be anyone's remark.
    new_labels = filter(profile.is_required, found.new) if found.like else ()
    places = texts.keys() & {first, *found.words, *new_labels}
    if any(_SUMMARY.fullmatch(texts[index]) and not is_own(index) for index in places):
        return 2
    numbers = [texts.get(index, "") for index in found.new & profile.values & found.like] if line.fits else []
    if first in texts and _SUMMARY_OR_NAME.fullmatch(lead) and not is_own(first):
        return 2 if supported or not line.fits or numbers or first in found.words else 1
    required = filter(profile.is_required, profile.cells)
    unlabelled = any(profile.labels(index) and not texts.get(index) for index in required)
    if first in found.words and any(not number.isdecimal() for number in numbers):
        return 2
    return int(line.fits and bool(found.like) and (first in found.words or bool(numbers) or unlabelled))


def _note_score(line: Line, profile: Profile, set_off: bool, title_due: bool) -> int:
    """Score a line as a note, from 0 to 3.

    It gets 1 if no cell is like the data, 1 more if an empty row sets it off or a title is due, and 1 more if it is
    a single cell that reads as a sentence.
    """
    if not line.fits:
        is_note = profile.is_sentence(line.cells) or (title_due and not is_value(line.cells[0]))
        return 2 if is_note else 0
    index, lead = _lead(line.cells)
    found = profile.likeness(line.cells)
    if not lead or found.like:
        titles = title_due and index in found.words and index in found.new
        mostly_unlike = len(found.unlike - found.like) > len(found.like) > 0
        return 2 if titles or (set_off and mostly_unlike and lead[0] == "(") else 0
    spaces_are_usual = sum(times for text, times in profile.cells.get(index, {}).items() if " " in text) > 1
    prose = lead[0] in "#*(" or ":" in lead or (lead.count(" ") > 1 and not spaces_are_usual)
    sentence = prose and count_filled(line.cells) == 1
    return 1 + (set_off or title_due) + sentence


def _lead(cells: Sequence[str]) -> tuple[int, str]:
    """The first cell that is not blank, and where it is."""
    index = next((index for index, cell in enumerate(cells) if cell.strip()), 0)
    return index, folded(cells[index]).rstrip(":.")
