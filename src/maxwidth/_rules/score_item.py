"""`Item`, the points that one column gives in a score."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, whole
from maxwidth._base.wording import printable, shown
from maxwidth._columns.coding import PLAIN, Coding
from maxwidth._columns.column import read_column
from maxwidth._columns.groups import spelling
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._columns.series import is_missing
from maxwidth._rules.conditions import Conditions, Vote
from maxwidth._rules.panel_condition import Condition, read_categories
from maxwidth._rules.saved import check_fields, read_segments, write_cuts
from maxwidth._rules.segments import Segments, no_cut
from maxwidth._rules.text import segment_text

_MOST_POINTS = 1_000
_MOST_CUTS = 50


class Line(NamedTuple):
    """A line of the printed card: when it applies, and its points."""

    when: str
    points: int


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Item:
    """The points that one column gives in a `Score`: by the range of a measurement, or by a category.

    Parameters
    ----------
    feature
        The name of the column.
    points
        Whole numbers. For a measurement, a list with one for each range, from the lowest values up. For categories, a
        mapping from their names.
    cuts, equal
        The cuts between the ranges, as in `Rule`. A value on a cut belongs below it, unless `equal` says "above".
    missing
        The points for a missing value. With None, such a row gets no total.
    otherwise
        The points for any category that is not named.
    unit, others
        As in `Condition`.

    Examples
    --------
    >>> print(Item("rate", [3, 0, 2], cuts=[8, 20]))
    rate <= 8: 3; 8 < rate <= 20: 0; rate > 20: 2
    >>> print(Item("confused", {"yes": 1}, missing=0))
    confused is 'yes': 1; confused is anything else: 0; confused is missing: 0
    """

    __module__ = "maxwidth"

    feature: str
    missing: int | None
    _points: tuple[int, ...]  # for each range; or for any other category, and then for each set of them
    _tests: tuple[Condition, ...]  # "above this cut" for each cut, or "is one of" for each set
    _cuts: Segments | None  # None for categories

    def __init__(
        self,
        feature: str,
        points: Sequence[int] | Mapping[Any, int],
        *,
        cuts: Any = (),
        equal: str | Sequence[str] | None = None,
        missing: int | None = None,
        otherwise: int = 0,
        unit: Any = None,
        others: Sequence[Any] = (),
    ) -> None:
        vars(self).update(feature=feature, missing=None if missing is None else _read_points(missing))
        if not isinstance(cuts, Segments):
            column = read_column(cuts, "cuts")
            sides = [equal] * len(column.keys) if isinstance(equal, str) else equal
            cuts = Segments.checked(column, False, sides)
        if not isinstance(points, Mapping):
            if _read_points(otherwise) or read_categories("others", others):
                raise InputError("otherwise and others are for categories, whose points are a mapping.")
            self._set_ranges(points, cuts, unit)
        elif len(cuts.keys) or unit is not None:
            raise InputError(
                f"The points of {shown(feature)} are for categories, so it takes no cuts and no unit."
            )
        else:
            self._set_categories(points, otherwise, others)

    def _set_ranges(self, points: Any, cuts: Segments, unit: Any) -> None:
        ranges = len(cuts.keys) + 1
        if not isinstance(points, list | tuple | np.ndarray) or len(points) != ranges:
            raise InputError(
                f"The points of {shown(self.feature)} must be a list with one for each of its {ranges} ranges, or a "
                f"mapping from categories; got {shown(points)}."
            )
        if len(cuts.keys) > _MOST_CUTS:
            raise InputError(f"An item may have at most {_MOST_CUTS} cuts; got {len(cuts.keys):,}.")
        each = [
            replace(cuts, keys=cuts.keys[place : place + 1], equal_above=cuts.equal_above[place : place + 1])
            for place in range(len(cuts.keys))
        ]
        tests = [Condition._of(self.feature, cut, False, unit=unit) for cut in each or [cuts]]
        vars(self).update(_points=tuple(map(_read_points, points)), _tests=tuple(tests), _cuts=cuts)

    def _set_categories(self, points: Mapping[Any, int], otherwise: int, others: Sequence[Any]) -> None:
        if not points:
            raise InputError(f"The points of {shown(self.feature)} name no category.")
        if any(map(is_missing, points)):
            raise InputError(
                f"The points of {shown(self.feature)} name a missing value as a category. Give its points as missing=."
            )
        sets: dict[int, list[Any]] = {}
        for name, given in points.items():
            sets.setdefault(_read_points(given), []).append(name)
        tests = [
            Condition._of(self.feature, no_cut(Scale()), False, one_of=sets[given], others=others)
            for given in sorted(sets)
        ]
        names = [spelling(name) for test in tests for name in test.one_of or ()]
        if len(set(names)) < len(names):
            raise InputError(f"The points of {shown(self.feature)} name one category twice.")
        vars(self).update(_points=(_read_points(otherwise), *sorted(sets)), _tests=tuple(tests), _cuts=None)

    @property
    def cuts(self) -> Array:
        """The cuts between its ranges. There are none for categories."""
        cuts = self._cuts or no_cut(Scale())
        return cuts.scale.user_values(cuts.keys)

    @property
    def points(self) -> tuple[int, ...] | dict[Any, int]:
        """Those of each range, or of each category that is named."""
        if self._cuts is not None:
            return self._points
        sets = zip(self._tests, self._points[1:], strict=True)
        return {name: points for test, points in sets for name in test.one_of or ()}

    def to_dict(self) -> dict[str, Any]:
        """The saved form, which the manual's reference describes."""
        saved: dict[str, Any] = {"feature": self.feature, "missing": self.missing}
        if isinstance(points := self.points, dict):
            categories = {"categories": list(points), "points": list(points.values())}
            return saved | categories | {"otherwise": self._points[0], "others": list(self._tests[0].others)}
        assert self._cuts is not None
        cuts = write_cuts(self._cuts, (0, 1), None, PLAIN)
        saved |= {name: cuts[name] for name in ("cuts", "equal", "dtype") if name in cuts}
        return saved | {"points": list(points), "unit": self._tests[0].to_dict().get("unit")}

    @classmethod
    def _from_dict(cls, saved: Any) -> "Item":
        if not isinstance(saved, dict):
            raise InputError(f"A saved item must be a JSON object; got {shown(saved)}.")
        if "categories" not in saved:
            check_fields(saved, ("feature", "missing", "cuts", "points"), ("equal", "dtype", "unit"))
            cuts = read_segments(saved, False)
            return cls(
                saved["feature"], saved["points"], cuts=cuts, missing=saved["missing"], unit=saved.get("unit")
            )
        check_fields(saved, ("feature", "missing", "categories", "points", "otherwise", "others"))
        names, points = read_categories("categories", saved["categories"]), saved["points"]
        if not isinstance(points, list) or not len(names) == len(saved["categories"]) == len(points):
            raise InputError("A saved item must list each category once, and have a list of as many points.")
        more = {name: saved[name] for name in ("missing", "otherwise", "others")}
        return cls(saved["feature"], dict(zip(names, points, strict=True)), **more)

    @property
    def _ends(self) -> tuple[int, int]:
        """The fewest points that it can give, and the most."""
        every = self._points if self.missing is None else (*self._points, self.missing)
        return min(every), max(every)

    def _lines(self) -> list[Line]:
        """In the order of `_rows_of_lines`."""
        name = self.feature
        if self._cuts is None:
            lines = [
                Line(str(test), points) for test, points in zip(self._tests, self._points[1:], strict=True)
            ]
            lines.append(Line(f"{name} is anything else", self._points[0]))
        elif len(self._cuts.keys):
            lines = [
                Line(segment_text(self._cuts, place, name), one) for place, one in enumerate(self._points)
            ]
        else:
            lines = [Line(f"{name} has a value", self._points[0])]
        if self.missing is not None:
            lines.append(Line(f"{name} is missing", self.missing))
        return [Line(printable(line.when), line.points) for line in lines]

    def _shown_lines(self) -> list[Line]:
        """A column of truth values has nothing else, so its card needs no line for that."""
        lines, points = self._lines(), self.points
        if isinstance(points, dict) and len(points) == 2 and all(isinstance(name, bool) for name in points):
            del lines[len(self._tests)]
        return lines

    def _rows_of_lines(self, cells: Any, margin: Margin) -> list[Any]:
        """For each line, the rows to which it applies, or could apply after a move of less than the margin.

        `cells` are a `Column`, `Names`, or an engine's column with the same methods.
        """
        absent = cells.absent()
        held = [test._held(cells, margin) for test in self._tests]
        if self._cuts is None:
            rows = [one.met for one in held]
            rows.append(~reduce(or_, rows, absent))
        elif len(self._cuts.keys):
            between = [lower.perhaps & ~upper.surely for lower, upper in pairwise(held)]
            rows = [~absent & ~held[0].surely, *between, held[-1].perhaps]
        else:
            rows = [~absent]
        return rows if self.missing is None else [*rows, absent]

    def _most(self, cells: Any, margin: Margin, sign: int, whole: Callable[[Any], Any], zero: Any) -> Any:
        """The most points that each row could get after such a move or, with a `sign` of -1, the fewest."""
        lines = list(zip(self._lines(), self._rows_of_lines(cells, margin), strict=True))
        levels = sorted({sign * line.points for line, _ in lines})
        most = zero + levels[0]
        if not margin:  # so at most one line applies to a row, and an engine gets a far shorter expression
            gains = [(sign * line.points - levels[0], rows) for line, rows in lines]
            return sum((whole(rows) * gain for gain, rows in gains if gain), most) * sign
        for below, level in pairwise(levels):
            reached = reduce(or_, (rows for line, rows in lines if sign * line.points >= level))
            most = most + whole(reached) * (level - below)
        return most * sign

    def _distances(self, cells: Any) -> Array:
        """For each line (down), how many units each row's reading (across) must move for that line to apply."""
        distances = np.where(self._rows_of_lines(cells, Margin()), 0.0, np.inf)
        if self._cuts is not None and len(self._cuts.keys):
            above = np.array([test._widths(cells) for test in self._tests])
            far = np.full((1, above.shape[1]), np.inf)
            to_range = np.maximum(-np.vstack([far, above]), np.vstack([above, -far])).clip(0)
            distances[: len(to_range)] = np.where(cells.absent(), np.inf, to_range)
        return distances

    def _vote(self, coding: Coding) -> Vote:
        points = self.points
        if isinstance(points, dict):
            return Vote(self.feature, points, self.missing, coding, self._points[0])
        assert self._cuts is not None
        test = Conditions(self.feature, self._cuts, points, tuple(dict.fromkeys(points)), coding)
        return Vote(self.feature, test, self.missing, coding, points[0])

    def __str__(self) -> str:
        return "; ".join(f"{when}: {points}" for when, points in self._shown_lines())

    def __repr__(self) -> str:
        return f"<Item: {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Item) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(self.feature)

    def __getstate__(self) -> dict[str, Any]:
        return self.to_dict()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(self._from_dict(state)))


def _read_points(points: Any) -> int:
    return whole("Points", points, -_MOST_POINTS, _MOST_POINTS)
