"""`Rule`, the yes/no rule on one measurement: a threshold, a range, or any number of cuts."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.wording import listed, shown
from maxwidth._columns.column import Column, read_column
from maxwidth._columns.labels import python_label
from maxwidth._columns.scale import Scale
from maxwidth._columns.series import is_missing
from maxwidth._rules.conditions import Conditions
from maxwidth._rules.kind import RuleKind
from maxwidth._rules.prediction import REFUSE, predict_labels, signed_widths
from maxwidth._rules.saved import read_cuts, write_cuts
from maxwidth._rules.segments import Segments


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Rule(RuleKind):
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

    Examples
    --------
    >>> rule = Rule([5.5], False, labels=("fine", "hot"), feature="heat")
    >>> print(rule)
    hot when heat > 5.5, otherwise fine
    >>> rule.predict([5.5, 6]).tolist(), rule.width([5, 8]).tolist()
    (['fine', 'hot'], [-0.5, 2.5])
    """

    __module__ = "maxwidth"

    _segments: Segments
    labels: tuple[Any, Any]
    feature: str | None

    def __init__(
        self,
        cuts: Any,
        starts_positive: bool,
        labels: Sequence[Any] = (0, 1),
        feature: str | None = None,
        equal: Sequence[str] | None = None,
    ) -> None:
        if not isinstance(cuts, Segments):
            cuts = Segments.checked(read_column(cuts, "cuts"), starts_positive, equal)
        if feature is not None and not isinstance(feature, str):
            raise InputError(f"feature must be a text or None; got {shown(feature)}.")
        object.__setattr__(self, "_segments", cuts)
        object.__setattr__(self, "labels", _checked_labels(labels))
        object.__setattr__(self, "feature", feature)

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
        return rule_of(segments, labels, feature)

    @property
    def cuts(self) -> Array:
        """The cuts, read-only: float64, or the type of the large integers, times or durations."""
        cuts = self._segments.scale.user_values(self._segments.keys).view()
        cuts.flags.writeable = False
        return cuts

    @property
    def starts_positive(self) -> bool:
        return self._segments.starts_positive

    @property
    def equal(self) -> tuple[str, ...]:
        return self._segments.equal

    @property
    def direction(self) -> str | None:
        """Where the positives lie: "higher", "lower", "inside" or "outside"; None for 0 or over 2 cuts."""
        names = {1: ("higher", "lower"), 2: ("inside", "outside")}.get(len(self._segments.keys))
        return names[self.starts_positive] if names else None

    def predict(self, x: Any, *, missing: Any = REFUSE) -> Any:
        """The label of each value, or of a single one.

        A missing value is an error, unless `missing` gives what to return for it.
        """
        labels = predict_labels(self._segments, _read_values(x), self.labels, missing)
        return python_label(labels[0]) if _is_single(x) else labels

    def width(self, x: Any) -> Any:
        """Each value's distance to the nearest cut: positive where the rule gives the positive label.

        It is infinite when there are no cuts, and NaN for a missing value. Times and durations get a
        `numpy.timedelta64` (NaT if missing) as long as there is a cut.
        """
        widths = signed_widths(self._segments, _read_values(x))
        return widths[0] if _is_single(x) else widths

    def to_dict(self) -> dict[str, Any]:
        """The saved form, which the manual's reference describes."""
        return write_cuts(self._segments, self.labels, self.feature)

    @classmethod
    def _from_dict(cls, saved: dict[str, Any]) -> Self:
        return cls(read_cuts(saved), saved["starts_positive"], saved["labels"], saved.get("feature"))

    @property
    def _conditions(self) -> Conditions:
        places = range(len(self._segments.keys) + 1)
        outcomes = tuple(self.labels[(self.starts_positive + place) % 2] for place in places)
        return Conditions(self.feature, self._segments, outcomes, self.labels)

    def __getstate__(self) -> dict[str, Any]:
        """Plain data, so that a pickle names no private class."""
        return vars(self) | {"_segments": asdict(self._segments)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        cuts = state["_segments"]
        vars(self).update(state, _segments=Segments(**cuts | {"scale": Scale(**cuts["scale"])}))


def rule_of(segments: Segments, labels: Sequence[Any], feature: str | None) -> Rule:
    """A rule whose cuts are keys already."""
    return Rule(segments, segments.starts_positive, labels, feature)


def segments_of(rule: Rule) -> Segments:
    """A rule's cuts as keys. This is also where an argument that must be a rule is checked."""
    if not isinstance(rule, Rule):
        raise InputError(f"rule must be a Rule, such as result.rule; got a {type(rule).__name__}.")
    return rule._segments


def _checked_labels(labels: Any) -> tuple[Any, Any]:
    if isinstance(labels, list | tuple | np.ndarray) and len(labels) == 2:
        pair = python_label(labels[0]), python_label(labels[1])
        unusable = any(isinstance(label, list | dict) or is_missing(label) for label in pair)
        if not unusable and pair[0] != pair[1]:
            return pair
    raise InputError(f"labels must be two different labels, (negative, positive); got {shown(labels)}.")


def _is_single(x: Any) -> bool:
    return isinstance(x, str) or not hasattr(x, "__iter__") or getattr(x, "ndim", 1) == 0


def _read_values(x: Any) -> Column:
    return read_column([x[()] if isinstance(x, np.ndarray) else x] if _is_single(x) else x, "x")
