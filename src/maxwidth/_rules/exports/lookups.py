"""A column of categories as lists of texts, so that exported code finds the category that `Coding.category_of` does.

The code does not know the column's type. So it turns each cell into text, and the lists hold each category in every
form in which a number, a time or a truth value may be printed.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, time
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from maxwidth._columns.coded import takes_places
from maxwidth._columns.coding import Coding
from maxwidth._columns.groups import group_name, spelling
from maxwidth._columns.spellings import category_identity
from maxwidth._rules.conditions import Conditions, Switch, Vote

# What the exported code may make of a text before it compares it loosely. That can depend on the database's locale.
Fold: TypeAlias = Callable[[str], list[str]]


class Match(NamedTuple):
    """A cell has this outcome if it is one of the `exact` texts or, once it is folded, one of the `loose` ones.

    `values` are the truth values, fractions and times among them, for code in which those have no fixed text.
    """

    outcome: str
    exact: list[str]
    loose: list[str]
    values: list[Any]


class Lookup(NamedTuple):
    """The outcomes are code, by the spelling of each category. The one under None is for a missing value."""

    coding: Coding
    outcomes: Mapping[str | None, str]
    otherwise: str

    @classmethod
    def of_groups(cls, rule: Switch, code: Callable[[Conditions], str]) -> "Lookup":
        cases = {spelling(name): code(own) for name, own in rule.cases.items()}
        return cls(rule.coding, cases, code(rule.otherwise))

    @classmethod
    def of_levels(cls, rule: Conditions, code: Callable[[Any], str], missing: str, unknown: str) -> "Lookup":
        """`missing` is for a blank, and `unknown` for a cell that is none of the levels."""
        levels, coding = rule.coding.levels, rule.coding.of_levels
        if takes_places(rule.coding):
            coding = replace(coding, categories={level: (str(place),) for place, level in enumerate(levels)})
        above = np.searchsorted(rule.cuts.cut_edges(rule.cuts.scale), np.arange(len(levels))).tolist()
        outcomes = {
            spelling(level): code(rule.outcomes[cuts]) for level, cuts in zip(levels, above, strict=True)
        }
        return cls(coding, outcomes | {None: missing}, unknown)

    @classmethod
    def of_vote(cls, vote: Vote, missing: str, unknown: str) -> "Lookup | None":
        """None for a cut on numbers or times. `unknown` is for what is none of an ordered category's levels."""
        if not isinstance(vote.test, Conditions):
            by_name: dict[str | None, str] = {spelling(name): str(given) for name, given in vote.test.items()}
            return cls(vote.coding, by_name | {None: missing}, str(vote.otherwise))
        if not len(vote.test.cuts.keys):
            return cls(vote.coding, {None: missing}, str(vote.otherwise))
        return cls.of_levels(vote.test, str, missing, unknown) if vote.coding.levels else None

    @property
    def if_missing(self) -> str:
        return self.outcomes.get(None, self.otherwise)

    @property
    def moments(self) -> list[datetime]:
        """The categories that are times."""
        return [value for value in map(_value, self.coding.categories) if isinstance(value, datetime)]

    @property
    def may_end_in_zeros(self) -> bool:
        """Whether a column of decimals or times may print a category or a code with a point and zeros after it."""
        values = map(_value, (*self.coding.categories, *self.coding.codes))
        return any(type(value) in (int, datetime) for value in values)

    def matches(self, fold: Fold) -> list[Match]:
        """One for each outcome but the last resort. No cell fits two, so their order does not matter."""
        texts = list(self._texts())
        outcomes_of: dict[str, set[str]] = {}
        for text, outcome, is_loose in texts:
            for key in fold(text):
                outcomes_of.setdefault(key, set()).update({outcome, outcome if is_loose else self.otherwise})
        found = {outcome: Match(outcome, [], [], []) for _, outcome, _ in texts}
        for text, outcome, _ in texts:
            if all(len(outcomes_of[key]) == 1 for key in fold(text)):
                found[outcome].loose.extend(key for key in fold(text) if key not in found[outcome].loose)
            elif text not in found[outcome].exact:
                found[outcome].exact.append(text)
        for name in (*self.coding.categories, *self.coding.codes):
            if isinstance(value := self._typed(name), bool | float | datetime):
                found[self._outcome(name)].values.append(value)
        return [match for match in found.values() if match.outcome != self.otherwise]

    def _outcome(self, cell: Any) -> str:
        return self.outcomes.get(spelling(self.coding.category_of(cell)), self.otherwise)

    def _typed(self, name: Any) -> Any:
        if self.coding.holds_truth_values and name in self.coding.categories:
            return category_identity(name) == "true"
        return _value(name)

    def _texts(self) -> Iterator[tuple[str, str, bool]]:
        """Each text with its outcome, and whether it keeps that when it is spelt in a way that the fit never saw."""
        coding = self.coding
        seen = coding.spellings
        for text in (*seen, *coding.missing_texts):
            outcome = self._outcome(text)
            is_loose = self._outcome(f"{text}\N{EM SPACE}") == outcome
            yield text, outcome, is_loose
            if is_loose:  # not every database can change the case of a letter such as É
                for form in (text.lower(), text.upper(), text.capitalize(), text.title()):
                    if self._outcome(form) == outcome:
                        yield form, outcome, True
                yield from ((form, outcome, True) for form in _printed(_value(text)) if form not in seen)


def without_zeros(text: str) -> str:
    return re.sub(r"\.0+$", "", text)


def _value(name: Any) -> Any:
    """The number or time that a name spells, and otherwise the name."""
    if isinstance(name, bool):
        return name
    if re.fullmatch(r"-?[1-9][0-9]{0,308}", str(name)):
        return int(name)
    if isinstance(alike := category_identity(name), int):
        return alike
    with suppress(ValueError):
        if re.match(r"\d{4}-\d\d-\d\d($|[T ]\d\d:)", str(name)):
            return datetime.fromisoformat(name)
        if str(number := float(name)) == str(name) and np.isfinite(number):
            return group_name(number)
    return name


def _printed(value: Any) -> list[str]:
    if isinstance(value, int):
        digits = str(abs(value))
        in_java = f"{'-' if value < 0 else ''}{digits[0]}.{digits[1:].rstrip('0') or 0}E{len(digits) - 1}"
        forms = [str(value), f"{value}.0", *(["-0", "-0.0"] if value == 0 else [])]
        if 10**7 <= abs(value) < 1e308 and float(value) == value:  # as a column of floats prints it
            forms += [in_java, str(float(value))]
        return forms
    if isinstance(value, float):
        in_java = np.format_float_scientific(value, trim="0", exp_digits=1).upper()
        is_float32 = abs(value) < 1e38 and float(np.float32(value)) == value
        return [*([str(np.float32(value))] if is_float32 else []), *([in_java] if abs(value) < 1e-3 else [])]
    if not isinstance(value, datetime):
        return []
    moment = value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value
    forms = [moment.isoformat(mark) for mark in " T"]
    if moment.microsecond:
        return [form for whole in forms for form in (whole, whole.rstrip("0"), whole.removesuffix("000"))]
    return [str(moment.date()), *forms] if moment.time() == time() else forms
