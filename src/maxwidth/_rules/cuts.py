"""`Rule`, the yes/no rule on one measurement: a threshold, a range, or any number of cuts."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.wording import listed, shown
from maxwidth._columns.codes import read_codes
from maxwidth._columns.coding import PLAIN, Coding
from maxwidth._columns.column import Column, read_column
from maxwidth._rules.conditions import Conditions
from maxwidth._rules.one_column import OneColumnRule, usable_labels
from maxwidth._rules.prediction import flagged, predict_labels
from maxwidth._rules.saved import read_coding, read_cuts, write_cuts
from maxwidth._rules.segments import Segments


class Rule(OneColumnRule):
    """A yes/no rule on one measurement: its cuts split the line into segments whose labels alternate.

    Parameters
    ----------
    cuts
        Finite numbers, times or durations that rise strictly. There may be none.
    starts_positive
        Whether the lowest segment has the positive label.
    labels
        The negative and the positive label.
    feature
        The name of the measurement.
    equal
        For each cut, "below" or "above": the segment to which a value equal to the cut belongs.
        By default it is "below".
    missing_codes
        Values that stand for a missing one, such as -999. A fit keeps those of `missing`.

    Examples
    --------
    >>> rule = Rule([5.5], False, labels=("fine", "hot"), feature="heat")
    >>> print(rule)
    hot when heat > 5.5, otherwise fine
    >>> rule.predict([5.5, 6]).tolist(), rule.width([5, 8]).tolist()
    (['fine', 'hot'], [-0.5, 2.5])
    """

    __module__ = "maxwidth"

    kind = "cuts"
    labels: tuple[Any, Any]

    def __init__(
        self,
        cuts: Any,
        starts_positive: bool,
        labels: Sequence[Any] = (0, 1),
        feature: str | None = None,
        equal: Sequence[str] | None = None,
        missing_codes: Sequence[Any] | Coding = (),
    ) -> None:
        if not isinstance(cuts, Segments):
            cuts = Segments.checked(read_column(cuts, "cuts"), starts_positive, equal)
        self._set(cuts, read_pair("labels", labels), feature, missing_codes)

    @classmethod
    def where(
        cls,
        *,
        above: Any = None,
        at_least: Any = None,
        below: Any = None,
        at_most: Any = None,
        outside: bool = False,
        labels: Sequence[Any] = (0, 1),
        feature: str | None = None,
        missing_codes: Sequence[Any] = (),
    ) -> "Rule":
        """Write a limit or a range that you already have, by saying where the positives lie.

        `at_least` and `at_most` include the limit; `above` and `below` do not. Two limits make a range
        in which both hold or, with `outside=True`, two tails in which either does.

        Examples
        --------
        >>> print(Rule.where(at_least=126, feature="glucose", labels=("healthy", "diabetic")))
        diabetic when glucose >= 126, otherwise healthy
        >>> print(Rule.where(below=9.9, above=10.1, outside=True))
        1 when x < 9.9 or x > 10.1, otherwise 0
        """
        given = {"above": above, "at_least": at_least, "below": below, "at_most": at_most}
        names = [name for name, limit in given.items() if limit is not None]
        if not names:
            raise InputError(f"Give a limit: one or two of {listed(given)}.")
        for first, second in (("above", "at_least"), ("below", "at_most")):
            if first in names and second in names:
                raise InputError(f"{first} and {second} contradict each other; give one of them.")
        if outside and len(names) == 1:
            raise InputError(f"outside needs a lower and an upper limit; got only {names[0]}.")
        names = names[::-1] if outside else names
        limits = read_column([given[name] for name in names], " and ".join(names))
        if len(names) == 2 and limits.keys[0] >= limits.keys[1]:
            raise InputError(
                f"{names[0]} ({given[names[0]]}) must be less than {names[1]} ({given[names[1]]})."
                + ("" if outside else " For the two tails beyond a range, use outside=True.")
            )
        equal = ["below" if name in ("above", "at_most") else "above" for name in names]
        segments = Segments.checked(limits, names[0] in ("below", "at_most"), equal)
        return rule_of(segments, labels, feature, Coding(read_codes(missing_codes)))

    @property
    def starts_positive(self) -> bool:
        return self._segments.starts_positive

    @property
    def direction(self) -> str | None:
        """Where the positives lie: "higher", "lower", "inside" or "outside"; None for 0 or over 2 cuts."""
        names = {1: ("higher", "lower"), 2: ("inside", "outside")}.get(len(self._segments.keys))
        return names[self.starts_positive] if names else None

    def to_dict(self) -> dict[str, Any]:
        """The saved form, which the manual's reference describes."""
        return write_cuts(self._segments, self.labels, self.feature, self._coding)

    @classmethod
    def _from_dict(cls, saved: dict[str, Any]) -> Self:
        cuts = read_cuts(saved)
        coding = read_coding(saved)
        return cls(cuts, cuts.starts_positive, saved["labels"], saved.get("feature"), missing_codes=coding)

    @property
    def _conditions(self) -> Conditions:
        places = range(len(self._segments.keys) + 1)
        outcomes = tuple(self.labels[(self.starts_positive + place) % 2] for place in places)
        return Conditions(self.feature, self._segments, outcomes, self.labels, self._coding)

    @property
    def _flagging_cuts(self) -> Segments:
        return self._segments

    def _calls(self, column: Column) -> Array:
        return flagged(self._segments, column).astype(np.int64)

    def _predict(self, column: Column, missing: Any) -> Array:
        return predict_labels(self._segments, column, self.labels, missing)


def read_pair(argument: str, labels: Any) -> tuple[Any, ...]:
    if len(pair := usable_labels(labels)) != 2 or pair[0] == pair[1]:
        raise InputError(
            f"{argument} must be two different labels, (negative, positive); got {shown(labels)}."
        )
    return pair


def rule_of(segments: Segments, labels: Sequence[Any], feature: str | None, coding: Coding = PLAIN) -> Rule:
    """A rule whose cuts are keys already."""
    return Rule(segments, segments.starts_positive, labels, feature, missing_codes=coding)


def segments_of(rule: Rule) -> Segments:
    """A rule's cuts as keys. This is also where an argument that must be a rule is checked."""
    if not isinstance(rule, Rule):
        raise InputError(f"rule must be a Rule, such as result.rule; got a {type(rule).__name__}.")
    return rule._segments
