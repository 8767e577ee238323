"""Find where the data of a section end, and its summaries (Total, Mean, N) or notes begin.

No one sign is enough: a patient may be called Max, and a row may have nothing but its identifier. So each line is
given a number of signs, and the footer begins at the highest line that has two, with no line below that has none.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from maxwidth._files.profile import Profile, count_filled, is_value
from maxwidth._files.skipped import Skipped
from maxwidth._files.table import folded

_TOTAL = r"(grand |sub-? ?)?(totals?|sum|summe|gesamt|somme)"
_SUMMARY = re.compile(
    rf"({_TOTAL}|(geo(metric)? ?)?mean|average|avg|median|(std?|standard)\.? ?(dev|err)\w*|std|variance|minimum"
    r"|maximum|count|mittelwert|moyenne)( ?[(±/].*)?"
)
_SUMMARY_OR_NAME = re.compile(
    r"n|s\.?d|s\.?e\.?m?|%? ?(cv|rsd) ?%?|min|max|var|mode|range|iqr|q[13]|all|missing"
)


class Line(NamedTuple):
    """A row's number and cells. Unless it `fits`, it has too many cells or too few to be set under the header."""

    row: int
    cells: Sequence[str]
    fits: bool


def footer(upwards: Iterable[Line], profile: Profile, *, last: bool, titled: bool) -> list[Skipped]:
    """`upwards` are a section's lines from its end. If the section is `titled`, the next one's title may be here."""
    run, sure, total = list[Skipped](), 0, False
    for line, above in pairwise(chain(upwards, [None])):
        assert line is not None
        set_off = above is not None and above.row < line.row - 1
        summary = _summary_signs(line, profile, set_off or (bool(run) and run[-1].kind == "summary"))
        note = _note_signs(line, profile, set_off, titled and not last)
        if not summary and not note:
            break
        run.append(Skipped.of("summary" if summary >= note else "note", line.row, line.cells))
        if max(summary, note) >= 2:
            sure, total = (
                len(run),
                last and len(run) == 1 and bool(re.fullmatch(_TOTAL, _lead(line.cells)[1])),
            )
    return [run[0]._replace(kind="total")] if total else run[:sure]


def _summary_signs(line: Line, profile: Profile, borne_out: bool) -> int:
    """A summary's word; a word among values; a new label; and for a doubtful word, its place or its length."""
    (index, lead), found = _lead(line.cells), profile.likeness(line.cells)
    column = profile.cells.get(index)
    # In a column of ratings, "average" is one of them.
    recurs = column is not None and column[lead] > 1 and 2 * len(column) <= column.total()
    word = 0 if recurs else 2 if _SUMMARY.fullmatch(lead) else int(bool(_SUMMARY_OR_NAME.fullmatch(lead)))
    odd = (index in found.words) + bool(found.new - {index}) if line.fits and found.like else 0
    return word + odd + bool(word and (borne_out or not line.fits))


def _note_signs(line: Line, profile: Profile, set_off: bool, title_due: bool) -> int:
    """Nothing like the data; an empty row above, or a title's place; and one cell that reads as a sentence."""
    if not line.fits:
        return 2 * (profile.is_sentence(line.cells) or (title_due and not is_value(line.cells[0])))
    (index, lead), found = _lead(line.cells), profile.likeness(line.cells)
    if not lead or found.like:
        return 2 * (title_due and index in found.words and index in found.new)
    spaces_are_usual = sum(times for text, times in profile.cells.get(index, {}).items() if " " in text) > 1
    sentence = count_filled(line.cells) == 1 and (
        lead[:1] in ("#", "*") or (" " in lead and not spaces_are_usual)
    )
    return 1 + (set_off or title_due) + sentence


def _lead(cells: Sequence[str]) -> tuple[int, str]:
    """The first cell that is not blank, and where it is."""
    index = next((index for index, cell in enumerate(cells) if cell.strip()), 0)
    return index, folded(cells[index]).rstrip(":.")
