"""Learn what a table's rows of data look like, so that a header, a title or a footer can be told from them.

A *value* is a number, a time or a duration, and a *word* is any other cell that is not missing. A column of values
has a value in most of its cells. A column of labels repeats a few cells. A cell is *like* its column if it is a
value among values, one of those few, or an identifier such as P7 among P1 and P2. It is *unlike* if it is a word
among values, or is new among labels.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import median_low
from typing import NamedTuple

from maxwidth._columns.dates import ANY_DATE
from maxwidth._files.cells import durations, numbers

# Enough columns to judge a row by. A gene table may have 20,000.
SAMPLED_COLUMNS = 40
_MOST_LABELS = 4
# The cell readers' own patterns. Python's `re` has no class for currency signs.
_VALUE = re.compile("|".join([numbers.LOOKS, ANY_DATE, durations.LOOKS]).replace(r"\p{Sc}", "[$¢-¥₠-₿]"))


@lru_cache(maxsize=2**14)
def is_value(cell: str) -> bool:
    return len(cell) < 100 and bool(_VALUE.match(cell.strip().lower()))


class Likeness(NamedTuple):
    """The columns in which a row's cell is like the others, is a word among values, or is a new label."""

    like: set[int]
    words: set[int]
    new: set[int]

    @property
    def unlike(self) -> set[int]:
        return self.words | self.new


@dataclass(frozen=True)
class Profile:
    """What is usual in each column of a sample of rows.

    A typical row has `width` cells, of which `filled` are not blank. `values` are the indexes of the columns of
    values, `cells` counts each column's texts, and `missing` are the texts that stand for no value.
    """

    width: int
    filled: int
    values: frozenset[int]
    cells: dict[int, Counter[str]]
    missing: frozenset[str]
    serials: dict[int, str]  # the form of each column of identifiers, such as P1, P2, P3

    @classmethod
    def of(
        cls, rows: Sequence[Sequence[str]], missing: Collection[str], also: Collection[int] = ()
    ) -> "Profile":
        """Profile the rows that hold a value. Of a wide table, use the first columns, the last, and those in `also`."""
        body = likely_data(rows)
        later = body[len(body) // 2 :]  # clear of a long preamble
        widths = Counter(map(len, later))
        width = max(widths, key=lambda size: (widths[size], sum(len(row) == size for row in body)), default=0)
        body = [row for row in body if len(row) == width]
        absent = frozenset([*missing, "?"])
        cells = {}
        values = set()
        serials = {}
        for index in {*range(SAMPLED_COLUMNS), width - 1, *also}.intersection(range(width)):
            texts = (row[index].strip().lower() for row in body)
            cells[index] = found = Counter(text for text in texts if text not in absent)
            if 2 * sum(times for text, times in found.items() if is_value(text)) > found.total():
                values.add(index)
            elif found:
                form, times = Counter(map(_form, found)).most_common(1)[0]
                if "0" in form and times > 2:
                    serials[index] = form
        filled = median_low([count_filled(row) for row in body[-21:]] or [0])
        return cls(width, filled, values=frozenset(values), cells=cells, missing=absent, serials=serials)

    def labels(self, index: int) -> Collection[str]:
        """The few cells that make up most of a column, if it is such a column."""
        found = self.cells[index]
        usual = {text for text, times in found.items() if times > 1}
        few = len(usual) <= _MOST_LABELS and 3 * sum(found[text] for text in usual) >= 2 * found.total()
        return usual if few and found.total() >= 4 else ()

    def is_required(self, index: int) -> bool:
        """Whether nearly every row fills a column, as it would not one of remarks."""
        return self.cells[index].total() >= 0.9 * max(found.total() for found in self.cells.values())

    def likeness(self, row: Sequence[str]) -> Likeness:
        found = Likeness(set(), set(), set())
        for index in self.cells:
            if index < len(row) and (text := row[index].strip().lower()) not in self.missing:
                labels = self.labels(index)
                if text in labels or (index in self.values and is_value(text)):
                    found.like.add(index)
                elif index in self.values:
                    found.words.add(index)
                elif self.serials.get(index) == _form(text):
                    found.like.add(index)
                if labels and text not in labels:
                    found.new.add(index)
        return found

    def is_plain(self, row: Sequence[str]) -> bool:
        """Whether a row is data beyond doubt: as full as the others, with values and nothing out of place."""
        if len(row) != self.width or count_filled(row) < self.filled:
            return False
        found = self.likeness(row)
        return bool(found.like & self.values) and not found.unlike - found.like and not self.is_far(row)

    def is_far(self, row: Sequence[str]) -> bool:
        """Whether all of a row's numbers, two or more, lie far above their columns, as years or wavelengths do."""
        far = 0
        for index in self.values.intersection(range(len(row))):
            if own := _numbers([row[index]]):
                value = own[0]
                others = _numbers(self.cells[index].elements())
                if len(others) < 4 or value < others[-1] or value - others[-2] < 3 * (others[-2] - others[0]):
                    return False
                far += 1
        return far > 1

    def is_sentence(self, cells: Sequence[str]) -> bool:
        """Whether a line with the wrong number of cells is prose, and not data with a cell too many or too few."""
        values = sum(map(is_value, cells))
        labels = {text for index in self.cells for text in self.labels(index)}
        has_label = any(cell.strip().lower() in labels and not is_value(cell) for cell in cells)
        return 2 * values < len(cells) and values < len(self.values) and not has_label

    def spans(self, row: Sequence[str]) -> bool:
        """Whether a row reaches across the table, as a header does and a title does not."""
        return 2 * count_filled(row) > self.filled and count_filled(row) <= self.width + 1


def likely_data(rows: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    """The rows that hold a value or, if none does, all those with any cell."""
    return [row for row in rows if any(map(is_value, row[:SAMPLED_COLUMNS]))] or [row for row in rows if row]


def count_filled(row: Sequence[str]) -> int:
    return sum(map(bool, map(str.strip, row)))


def _form(text: str) -> str:
    """The pattern of an identifier: both "p7" and "pt12" have the form "a0"."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", text))


def _numbers(texts: Iterable[str]) -> list[float]:
    return sorted(float(text) for text in texts if re.fullmatch(r"\s*-?\d+(\.\d+)?\s*", text))
