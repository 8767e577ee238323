"""`Condition`, one line of a panel's checklist."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, switch
from maxwidth._base.wording import listed, printable, shown
from maxwidth._columns.coding import PLAIN, Coding
from maxwidth._columns.column import Column
from maxwidth._columns.groups import group_name
from maxwidth._columns.keys import Key
from maxwidth._columns.margin import Margin
from maxwidth._columns.names import Names
from maxwidth._columns.scale import Scale
from maxwidth._rules.conditions import Conditions, Vote
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._rules.one_column import usable_labels
from maxwidth._rules.prediction import signed_widths
from maxwidth._rules.saved import check_fields, read_segments, write_cuts
from maxwidth._rules.segments import Segments, no_cut

_SIGNS = {"above": ">", "at_least": ">=", "below": "<", "at_most": "<="}


class Held(NamedTuple):
    """Which rows meet a condition: as they are, after the margin's worst move against it, and after its best."""

    met: Any
    surely: Any
    perhaps: Any


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Condition:
    """A test on one column: a cut, a set of categories, or only that its value is missing.

    Parameters
    ----------
    feature
        The name of the column.
    above, at_least, below, at_most
        One limit, as in `Rule.where`: a number, a time or a duration.
    one_of
        In place of a limit, the categories that meet it. No other does.
    missing
        Whether a missing value meets it. With no limit and no categories, nothing else does.
    unit
        The distance from the limit that counts as a width of 1. By default it is 1, or a second. A fit sets it to the
        column's margin or, if it has none, to its spread.
    others
        The other categories that are known, so that a new one can be noticed.

    Examples
    --------
    >>> print(Condition("age", at_least=65), Condition("job", one_of=["none"], missing=True), sep="; ")
    age >= 65; job is 'none', or is missing
    """

    __module__ = "maxwidth"

    feature: str
    missing: bool
    one_of: tuple[Any, ...] | None
    others: tuple[Any, ...]
    _cut: Segments  # with one key, or none
    _unit: Margin

    def __init__(
        self,
        feature: str,
        *,
        above: Any = None,
        at_least: Any = None,
        below: Any = None,
        at_most: Any = None,
        one_of: Sequence[Any] | None = None,
        missing: bool = False,
        unit: Any = None,
        others: Sequence[Any] = (),
    ) -> None:
        limits = {"above": above, "at_least": at_least, "below": below, "at_most": at_most}
        limits = {name: limit for name, limit in limits.items() if limit is not None}
        if len(limits) + (one_of is not None) > 1 or not (limits or one_of is not None or missing):
            raise InputError(
                f"A condition takes one of {listed([*_SIGNS, 'one_of'])}, or missing=True alone. A range is "
                "two conditions."
            )
        cut = segments_of(Rule.where(**limits)) if limits else no_cut(Scale())
        self._set(feature, cut, missing, one_of=one_of, others=others, unit=unit)

    @classmethod
    def _of(cls, feature: Any, cut: Segments, missing: Any, **more: Any) -> "Condition":
        """Make one whose cut is a key already. The arguments are those of `_set`."""
        condition = cls.__new__(cls)
        condition._set(feature, cut, missing, **more)
        return condition

    def _set(
        self,
        feature: Any,
        cut: Segments,
        missing: Any,
        *,
        one_of: Any = None,
        others: Any = (),
        unit: Any = None,
    ) -> None:
        if not isinstance(feature, str):
            raise InputError(f"A condition's feature must be the name of a column; got {shown(feature)}.")
        unit = Margin.of(("1 s" if cut.scale.unit else 1) if unit is None else unit, "unit")
        if not unit or unit.is_duration != bool(cut.scale.unit):
            raise InputError(f"unit must be a distance above 0 between {cut.scale.kind}; got {unit}.")
        sets = {
            "one_of": None if one_of is None else read_categories("one_of", one_of),
            "others": read_categories("others", others),
        }
        vars(self).update(sets, feature=feature, _cut=cut, missing=switch("missing", missing), _unit=unit)

    @property
    def cut(self) -> Any:
        """The limit, or None if it has none."""
        return next(iter(self._cut.scale.user_values(self._cut.keys)), None)

    @property
    def direction(self) -> str | None:
        """Which values meet the limit: the "higher" or the "lower" ones."""
        return ("higher", "lower")[self._cut.starts_positive] if len(self._cut.keys) else None

    def to_dict(self) -> dict[str, Any]:
        """The saved form, which the manual's reference describes."""
        saved: dict[str, Any] = {"feature": self.feature, "missing": self.missing}
        if self.one_of is not None:
            return saved | {"one_of": list(self.one_of), "others": list(self.others)}
        cuts = write_cuts(self._cut, (0, 1), None, PLAIN)
        if self.direction:
            unit = str(self._unit) if self._unit.is_duration else self._unit.value
            saved |= {self._limit: cuts["cuts"][0], "unit": unit}
        return saved | {name: cuts[name] for name in cuts.keys() & {"dtype"}}

    @classmethod
    def _from_dict(cls, saved: Any) -> "Condition":
        if not isinstance(saved, dict):
            raise InputError(f"A saved condition must be a JSON object; got {shown(saved)}.")
        check_fields(saved, ("feature", "missing"), (*_SIGNS, "one_of", "others", "unit", "dtype"))
        if len(given := [name for name in (*_SIGNS, "one_of") if name in saved]) > 1:
            raise InputError(f"A saved condition has both {listed(given)}.")
        limits = [name for name in given if name in _SIGNS]
        cuts = {
            "cuts": [saved[name] for name in limits],
            "equal": ["above" if name in ("at_least", "below") else "below" for name in limits],
            "dtype": saved.get("dtype"),
        }
        cut = read_segments(cuts, limits in (["below"], ["at_most"]))
        more = {name: saved[name] for name in ("one_of", "others", "unit") if name in saved}
        return cls._of(saved["feature"], cut, saved["missing"], **more)

    @property
    def _limit(self) -> str:
        names = ("at_most", "below") if self._cut.starts_positive else ("above", "at_least")
        return names[int(self._cut.equal_above[0])]

    def _moved_to(self, key: Key) -> "Condition":
        cut = replace(self._cut, keys=self._cut.scale.as_keys([key]))
        return self._of(self.feature, cut, self.missing, unit=self._unit)

    def _test(self, coding: Coding) -> Vote:
        if_missing = None if coding.complete else int(self.missing)
        if self.one_of is not None:
            return Vote(self.feature, dict.fromkeys(self.one_of, 1), if_missing, coding)
        outcomes = (0,) if not self.direction else (1, 0) if self._cut.starts_positive else (0, 1)
        test = Conditions(self.feature, self._cut, outcomes, (0, 1), coding)
        return Vote(self.feature, test, if_missing, coding)

    def _held(self, cells: Any, margin: Margin) -> Held:
        """`cells` are a `Column`, `Names`, or an engine's column with the same methods."""
        absent = cells.absent()
        by_missing = absent if self.missing else absent & ~absent
        if not self.direction:
            met = by_missing | cells.is_one_of(self.one_of) if self.one_of else by_missing
            return Held(met, met, met)
        try:
            edges = self._cut.edges(cells.scale, margin)
        except InputError as error:
            raise InputError(f"Column {shown(self.feature)} cannot be used. {error}") from None
        cut, below, above = (cells.above(edge[0].item()) if len(edge) else ~absent for edge in edges)
        if self._cut.starts_positive:
            return Held(*((~absent & ~side) | by_missing for side in (cut, below, above)))
        return Held(*(side | by_missing for side in (cut, above, below)))

    def _widths(self, cells: Column | Names) -> Array:
        """A category and a missing value are infinitely far from the boundary."""
        far = np.where(self._held(cells, Margin()).met, np.inf, -np.inf)
        if not self.direction or isinstance(cells, Names):
            return far
        widths = signed_widths(self._cut, cells)
        distances = widths / np.timedelta64(1, "s") * 1e9 if widths.dtype.kind == "m" else widths
        with np.errstate(over="ignore"):
            return np.where(cells.absent(), far, distances / float(self._unit.amount))

    def __str__(self) -> str:
        if self.direction:
            test = f"{_SIGNS[self._limit]} {self._cut.scale.text(self._cut.keys[0])}"
        elif self.one_of:
            test = f"{'is one of' if len(self.one_of) > 1 else 'is'} {listed(self.one_of, len(self.one_of))}"
        else:
            return printable(f"{self.feature} is {'missing' if self.missing else 'one of no categories'}")
        return printable(f"{self.feature} {test}{', or is missing' if self.missing else ''}")

    def __repr__(self) -> str:
        return f"<Condition: {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Condition) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(self.feature)

    def __getstate__(self) -> dict[str, Any]:
        return self.to_dict()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(self._from_dict(state)))


def read_categories(argument: str, names: Any) -> tuple[Any, ...]:
    names = sorted(names, key=str) if isinstance(names, set | frozenset) else names
    if not isinstance(names, list | tuple | np.ndarray) or (len(names) and not usable_labels(names)):
        raise InputError(
            f"{argument} must be a list of categories, none of them missing; got {shown(names)}."
        )
    return tuple(dict.fromkeys(map(group_name, names)))
