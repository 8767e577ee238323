"""How a column was read in a fit. A rule keeps that, so that every route reads new rows in the same way."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, choice, switch
from maxwidth._base.wording import listed, shown
from maxwidth._columns.codes import Codes, read_codes
from maxwidth._columns.groups import group_name, spelling
from maxwidth._columns.ranges import range_names, read_edges
from maxwidth._columns.spellings import MISSING_WORDS, category_identity

# What a cell that shows 7.5% was read as: 7.5, as from text, or 0.075, as a workbook stores it.
POINTS, FRACTION = "points", "fraction"
# Fewer values than this may all be extreme.
_TELLING = 3
# A reader such as DuckDB's takes a column of either pair for truth values, and a database may write those so.
_TRUTH_WORDS = ({"yes": True, "no": False}, {"t": True, "f": False})


@dataclass(frozen=True)
class Coding:
    """Each field is empty where there was nothing to remember, as for a plain column of numbers.

    Attributes
    ----------
    codes, real
        The values that stand for a missing one, and those that only look as if they did.
    levels
        Those of an ordered category, which is measured by their places: 0, 1, 2.
    by_value
        Whether it was an ordered category that was measured by the numbers that its levels spell.
    by_place
        Whether it may have been such a category in an earlier format, which measured it by place all the same.
    per_cent
        `POINTS` or `FRACTION`, if it was written in per cent.
    categories
        Each one, with its other spellings.
    complete
        Whether no row lacked a value, so that a panel could not learn what a blank means.
    edges
        Those of the ranges that are its groups, if it is a number.
    """

    codes: Codes = ()
    real: Codes = ()
    levels: tuple[str, ...] = ()
    by_value: bool = False
    by_place: bool = False
    per_cent: str | None = None
    categories: Mapping[Any, tuple[str, ...]] = field(default_factory=dict)
    complete: bool = False
    edges: tuple[float, ...] = ()

    def with_codes(self, codes: Iterable[Any], real: Iterable[Any] = ()) -> "Coding":
        return replace(self, codes=read_codes([*self.codes, *codes]), real=read_codes([*self.real, *real]))

    def knowing(self, names: Iterable[Any]) -> "Coding":
        """Add these names to the categories, which are sorted so that the order of the rows plays no part."""
        spelt = set(map(spelling, self.categories))
        new = {name: () for name in names if name is not None and spelling(name) not in spelt}
        if not new:
            return self
        return replace(self, categories=dict(sorted({**self.categories, **new}.items(), key=str)))

    def category_of(self, cell: Any) -> Any:
        """The known category that a cell spells, None if it is missing, and otherwise the cell's own name.

        A spelling that the fit saw decides. Any other counts if it differs from just one category's, and only in such
        things as letter case and spaces. So "temp " is "Temp", while "mM" and "mm" stay apart if the fit saw both.
        """
        if (name := group_name(cell)) is None:
            return None
        if (text := spelling(name)) in self._by_spelling:
            return self._by_spelling[text]
        if self.edges and isinstance(name, int | float):
            return None if name in self.codes else range_names(self.edges)[bisect_right(self.edges, name)]
        if (alike := category_identity(name)) in self._by_identity:
            return self._by_identity[alike]
        if _is_padded(alike) and type(self._by_spelling.get(str(int(alike)))) is int:
            return int(alike)
        return None if alike in self._blanks else name

    def check_unit(self, values: Array, cuts: Array, column: Any) -> None:
        """A plain number may be a share in either unit. Refuse values that could only be in the other."""
        if not (self.per_cent and len(cuts)) or len(values := values[~np.isnan(values)]) < _TELLING:
            return
        if self.per_cent == POINTS:
            read = "7.5"
            is_other = cuts.min() > 1 and 0 < 10 * values.max() < cuts.min()
        else:
            read = "0.075"
            is_other = cuts.max() < 1 < values.min() and values.min() > 10 * cuts.max()
        if is_other:
            raise InputError(
                f"The rule takes 7.5% as {read}, but {column} runs from {values.min():g} to {values.max():g}, which "
                "seems to be the other unit. Convert it."
            )

    def check_kind(self, found: Iterable[Any], column: Any) -> None:
        """Refuse codes in place of names, or names in place of codes: every row would pass for a new category."""
        present = [name for name in found if name is not None]
        known, new = (
            {str(spelling(name)).lstrip("-").isdigit() for name in names}
            for names in (self.categories, present)
        )
        if len(present) > 1 and known and not known & new:
            raise InputError(
                f"Column {shown(column)} holds {listed(present, 3)}, but the rule knows {listed(self.categories, 3)}. "
                "Has its type changed?"
            )

    def check_spelling(self, found: Iterable[Any], column: Any) -> None:
        """Refuse two new names in place of the only two, as with M and F for male and female."""
        present = {category_identity(name): name for name in map(self.category_of, found) if name is not None}
        if len(present) == len(self.categories) == 2 and not self.categories.keys() & present.values():
            raise InputError(
                f"Column {shown(column)} holds {listed(present.values())}, but the rule knows "
                f"{listed(self.categories)}. Spell them as the rule does."
            )

    def texts_of(self, names: Iterable[Any]) -> tuple[list[str], list[str]]:
        """For code that cannot call `category_of`: the exact texts that spell some categories, and the loose ones.

        A cell is compared with the loose ones in lower case, and without the spaces around it.
        """
        wanted = set(map(spelling, names))
        exact = [text for text, name in self._by_spelling.items() if spelling(name) in wanted]
        loose = (text.strip().lower() for text in exact if category_identity(text) in self._by_identity)
        return exact, list(dict.fromkeys(loose))

    @property
    def spellings(self) -> list[str]:
        """Every text that is known to spell a category."""
        return list(self._by_spelling)

    @property
    def missing_texts(self) -> list[str]:
        """The loose texts that stand for a missing value."""
        texts = (*MISSING_WORDS, *(str(code).strip().lower() for code in self.codes))
        return [text for text in dict.fromkeys(texts) if category_identity(text) in self._blanks]

    @property
    def holds_truth_values(self) -> bool:
        return bool(self.categories) and set(map(category_identity, self.categories)) <= {"true", "false"}

    @cached_property
    def of_levels(self) -> "Coding":
        """The levels as categories, so that they are recognised in the same way."""
        return Coding(self.codes).knowing(self.levels)

    def to_dict(self) -> dict[str, Any]:
        """The fields that are not empty, as a saved rule holds them."""
        saved = {
            "missing_codes": list(self.codes),
            "real": list(self.real),
            "levels": list(self.levels),
            "by_value": self.by_value,
            "by_place": self.by_place,
            "per_cent": self.per_cent,
            "categories": [[name, *others] for name, others in self.categories.items()],
            "complete": self.complete,
            "edges": list(self.edges),
        }
        return {name: value for name, value in saved.items() if value}

    @classmethod
    def from_dict(cls, saved: Any) -> "Coding":
        if not isinstance(saved, dict):
            raise InputError(f"read_as must be a JSON object; got {shown(saved)}.")
        known = (
            "missing_codes",
            "real",
            "levels",
            "by_value",
            "by_place",
            "per_cent",
            "categories",
            "complete",
            "edges",
        )
        if unknown := [name for name in saved if name not in known]:
            raise InputError(f"read_as has the unknown field {listed(unknown)}; it may have {listed(known)}.")
        levels = saved.get("levels", [])
        categories = saved.get("categories", [])
        per_cent = saved.get("per_cent")
        if not _is_texts(levels) or len(set(levels)) < len(levels):
            raise InputError(f"levels must be a list of different texts; got {shown(levels)}.")
        if not isinstance(categories, list) or not all(map(_is_category, categories)):
            raise InputError(
                f"categories must list each name with its other spellings; got {shown(categories)}."
            )
        return cls(
            codes=read_codes(saved.get("missing_codes", ())),
            real=read_codes(saved.get("real", ()), "real"),
            levels=tuple(levels),
            by_value=switch("by_value", saved.get("by_value", False)),
            by_place=switch("by_place", saved.get("by_place", False)),
            per_cent=None if per_cent is None else choice("per_cent", per_cent, (POINTS, FRACTION)),
            categories={name: tuple(others) for name, *others in categories},
            complete=switch("complete", saved.get("complete", False)),
            edges=read_edges(saved["edges"]) if "edges" in saved else (),
        )

    @cached_property
    def _by_spelling(self) -> dict[Any, Any]:
        known = {spelling(text): name for name, others in self.categories.items() for text in others}
        if self.holds_truth_values:  # which SQLite and MySQL keep as 1 and 0
            known |= {"1" if category_identity(name) == "true" else "0": name for name in self.categories}
        elif set(map(spelling, self.categories)) <= {"0", "1"}:  # as a statistical file keeps truth values
            known |= {str(spelling(name) == "1"): name for name in self.categories}
        known = self._as_truth_values | {spelling(name): name for name in self.categories} | known
        # Most readers of a file take the site 01 for the number 1.
        padded = [(str(int(str(text))), name) for text, name in known.items() if _is_padded(text)]
        times = Counter(number for number, _ in padded)
        return known | {number: name for number, name in padded if times[number] == 1 and number not in known}

    @property
    def _as_truth_values(self) -> dict[Any, Any]:
        """Yes and no may come back as True and False, and the reverse."""
        named = {category_identity(name): name for name in self.categories}
        if len(named) < len(self.categories):
            return {}
        if self.holds_truth_values:
            truths = {word: str(truth).lower() for pair in _TRUTH_WORDS for word, truth in pair.items()}
            return {word: named[truth] for word, truth in truths.items() if truth in named}
        pair = next((pair for pair in _TRUTH_WORDS if pair.keys() <= named.keys()), {})
        return {} if named.keys() & {"true", "false"} else {str(pair[word]): named[word] for word in pair}

    @cached_property
    def _by_identity(self) -> dict[Any, Any]:
        """Each category by its loose spelling, leaving out any such spelling that two categories share."""
        pairs = {(category_identity(text), spelling(name)): name for text, name in self._by_spelling.items()}
        times = Counter(alike for alike, _ in pairs)
        return {alike: name for (alike, _), name in pairs.items() if times[alike] == 1}

    @cached_property
    def _blanks(self) -> set[Any]:
        words = set(map(category_identity, (*MISSING_WORDS, *self.codes)))
        return words - set(map(category_identity, (*self._by_spelling, *self.real)))


PLAIN = Coding()


def _is_padded(text: Any) -> bool:
    return isinstance(text, str) and bool(re.fullmatch("0[0-9]{1,17}", text))


def _is_texts(saved: Any) -> bool:
    return isinstance(saved, list) and all(isinstance(one, str) for one in saved)


def _is_category(saved: Any) -> bool:
    if not (isinstance(saved, list) and saved):
        return False
    return isinstance(saved[0], str | int | float) and _is_texts(saved[1:])
