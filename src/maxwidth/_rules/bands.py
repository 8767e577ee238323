"""`Bands`, the rule with a label for each segment of one measurement: grades, or a grey zone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.wording import listed, shown
from maxwidth._columns.coding import Coding
from maxwidth._columns.column import Column, read_column
from maxwidth._columns.names import Names
from maxwidth._columns.ranges import range_names
from maxwidth._rules.conditions import Conditions
from maxwidth._rules.cuts import Rule, rule_of, segments_of
from maxwidth._rules.kind import Question
from maxwidth._rules.one_column import OneColumnRule, usable_labels
from maxwidth._rules.prediction import segment_places
from maxwidth._rules.saved import read_bands, read_coding, write_bands
from maxwidth._rules.segments import Segments

UNDECIDED = "retest"


class OtherLabelsError(InputError):
    """None of the labels is a class of the order."""


class Bands(OneColumnRule):
    """A rule with one label for each segment between its cuts, such as low, middle and high.

    Parameters
    ----------
    cuts, feature, equal, missing_codes
        As in `Rule`.
    labels
        One more than there are cuts, from the lowest values up.
    order
        All the classes, lowest first, by which the rule is certified. By default they are the labels as they come. It
        matters if lower values mean a later class, or if a class is never called.

    Examples
    --------
    >>> rule = Bands([100, 126], ["normal", "raised", "diabetic"], "glucose", equal=["above", "above"])
    >>> print(rule)
    raised when 100 <= glucose < 126, diabetic when glucose >= 126, otherwise normal
    >>> rule.predict([90, 126]).tolist(), rule.width([90, 120]).tolist()
    (['normal', 'diabetic'], [10.0, 6.0])
    """

    __module__ = "maxwidth"

    kind = "bands"
    order: tuple[Any, ...]

    def __init__(
        self,
        cuts: Any,
        labels: Sequence[Any],
        feature: str | None = None,
        equal: Sequence[str] | None = None,
        order: Sequence[Any] | None = None,
        missing_codes: Sequence[Any] | Coding = (),
    ) -> None:
        if not isinstance(cuts, Segments):
            cuts = Segments.checked(read_column(cuts, "cuts"), False, equal)
        if len(own := usable_labels(labels)) != len(cuts.keys) + 1:
            raise InputError(
                f"labels must have one label for each of the {len(cuts.keys) + 1:,} segments; got {shown(labels)}."
            )
        classes = tuple(dict.fromkeys(own)) if order is None else read_order(order)
        check_in_order(own, classes)
        self._set(cuts, own, feature, missing_codes, order=classes)

    def boundary(self, label: Any) -> Rule:
        """The yes/no rule "the call is this class, or a later one"."""
        if label not in self.order[1:]:
            raise InputError(f"The classes with a boundary are {listed(self.order[1:])}; got {shown(label)}.")
        later = set(self.order[self.order.index(label) :])
        own = self._segments
        positive = np.array([one in later for one in self.labels])
        kept = positive[1:] != positive[:-1]
        segments = Segments(own.keys[kept], own.scale, bool(positive[0]), own.equal_above[kept])
        return rule_of(segments, boundary_labels(self.order, label), self.feature, self._coding)

    def to_dict(self) -> dict[str, Any]:
        """The saved form, which the manual's reference describes."""
        return write_bands(self._segments, self.labels, self.feature, self.order, self._coding)

    @classmethod
    def _from_dict(cls, saved: dict[str, Any]) -> Self:
        coding = read_coding(saved)
        cuts = read_bands(saved)
        return cls(
            cuts, saved["labels"], saved.get("feature"), order=saved.get("order"), missing_codes=coding
        )

    @property
    def _conditions(self) -> Conditions:
        called = tuple(label for label in self.order if label in self.labels)
        return Conditions(self.feature, self._segments, self.labels, called, self._coding)

    @property
    def _classes(self) -> tuple[Any, ...]:
        return self.order

    @property
    def _two_classes(self) -> tuple[Any, Any] | None:
        """The negative and the positive label, if this is a grey zone."""
        return (self.order[0], self.order[2]) if len(self.order) == 3 and self.order[1] == UNDECIDED else None

    @property
    def _questions(self) -> list[Question]:
        return [Question(self._boundary_name(label), place) for place, label in enumerate(self.order[1:], 1)]

    def _answering(self, place: int, group: tuple[Any, ...]) -> tuple[Question, Rule]:
        return self._questions[place - 1], self.boundary(self.order[place])

    def _boundary_name(self, label: Any) -> str:
        """Such as "moderate or later". The boundaries of a grey zone are named for what they do."""
        if self._two_classes:
            return "not ruled out" if label == UNDECIDED else "ruled in"
        return str(label) if label == self.order[-1] else f"{label} or later"

    def _calls(self, column: Column) -> Array:
        return segment_places(self._segments, column)

    def _widths(self, column: Column) -> Array:
        return np.abs(super()._widths(column))


def read_order(order: Any) -> tuple[Any, ...]:
    is_column = isinstance(order, range) or len(getattr(order, "shape", ())) == 1
    if not (classes := usable_labels(np.asarray(order) if is_column else order)):
        raise InputError(f"order must list the classes, lowest first; got {shown(order)}.")
    if twice := [label for label, times in Counter(classes).items() if times > 1]:
        raise InputError(f"order names {listed(twice)} more than once.")
    return classes


def check_in_order(labels: Sequence[Any], order: Sequence[Any]) -> None:
    if others := list(set(labels) - set(order)):
        raise (InputError if set(labels) & set(order) else OtherLabelsError)(
            f"order leaves out {listed(sorted(others, key=str))}. It has {listed(order)}, and must have every class."
        )


def boundary_labels(order: Sequence[Any], label: Any) -> tuple[str, str]:
    place = order.index(label)
    return " or ".join(map(str, order[:place])), " or ".join(map(str, order[place:]))


def ranges_of(by: str, coding: Coding) -> Bands:
    """The rule that gives each value of a number its group, by the `edges` of its coding."""
    measured = replace(coding, categories={}, edges=())
    return Bands(coding.edges, range_names(coding.edges), by, ["above"] * len(coding.edges), None, measured)


def names_by_range(ranges: Bands, cells: Any) -> Names:
    try:
        calls = ranges._answers([cells]).calls
    except InputError as error:
        raise InputError(
            f"Column {shown(ranges.feature)} must hold numbers, to be grouped by edges. {error}"
        ) from None
    return Names([*ranges.labels, None], np.where(calls < 0, len(ranges.labels), calls))


def zone_bands(rule_out: Rule, rule_in: Rule) -> Bands:
    negative, positive = rule_in.labels
    middle = "undecided" if UNDECIDED in rule_in.labels else UNDECIDED
    return bands_of([rule_out, rule_in], (negative, middle, positive))


def bands_of(boundaries: Sequence[Rule], order: Sequence[Any]) -> Bands:
    """Join the rules for each class but the first. Each has at most one cut, and flags all that the next one does."""
    cut = [segments_of(rule) for rule in boundaries if len(rule.cuts)]
    keys, firsts = np.unique([one.keys[0] for one in cut], return_index=True)
    scale = segments_of(boundaries[0]).scale
    equal = np.array([cut[place].equal_above[0] for place in firsts], bool)
    flags = [
        rule.starts_positive
        != (keys >= segments_of(rule).keys[0] if len(rule.cuts) else np.zeros(len(keys), bool))
        for rule in boundaries
    ]
    levels = [sum(rule.starts_positive for rule in boundaries), *np.array(flags).sum(axis=0).tolist()]
    segments = Segments(scale.as_keys(keys), scale, False, equal)
    labels = [order[level] for level in levels]
    return Bands(segments, labels, boundaries[0].feature, order=order, missing_codes=boundaries[0]._coding)
