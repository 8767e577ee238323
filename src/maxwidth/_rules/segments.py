"""A rule's cuts in the form in which they are compared with a column, exactly, whatever the types of the two.

Each cut is turned into an *edge*: the highest key of the column that lies below it. On a column of dates, a cut at
noon on 3 March has the edge 3 March. After that, `key > edge` is the only test that a kernel needs.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, choice
from maxwidth._base.wording import shown
from maxwidth._columns.column import Column
from maxwidth._columns.keys import LARGEST_INT, LEAST_INT, clearance
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale

SIDES = ("below", "above")


class Edges(NamedTuple):
    """For each cut, three keys of a column. Leading edges that lie below every int64 are left out."""

    cut: Array  # keys up to this are below the cut
    below: Array  # keys up to this are below it and clear of the margin
    above: Array  # keys beyond this are above it and clear of the margin

    @property
    def points(self) -> Array:
        """The keys of all three fields together, rising."""
        return self.cut if self.above is self.cut else np.unique(np.concatenate(self))


@dataclass(frozen=True, eq=False)
class Segments:
    """Strictly rising finite keys. `equal_above[i]` says that a value on cut i belongs above it."""

    keys: Array
    scale: Scale
    starts_positive: bool
    equal_above: Array

    @classmethod
    def checked(cls, cuts: Column, starts_positive: Any, equal: Any) -> "Segments":
        keys = cuts.keys.copy()
        if cuts.missing is not None or not np.isfinite(keys).all():
            raise InputError("cuts must be finite, and none may be missing.")
        if (falls := np.flatnonzero(keys[1:] <= keys[:-1])).size:
            first, second = map(cuts.scale.text, keys[falls[0] : falls[0] + 2])
            raise InputError(f"cuts must rise strictly; {second} follows {first}.")
        if not isinstance(starts_positive, bool | np.bool_):
            raise InputError(f"starts_positive must be true or false; got {shown(starts_positive)}.")
        equal = [SIDES[0]] * len(keys) if equal is None else equal
        if not isinstance(equal, list | tuple | np.ndarray) or len(equal) != len(keys):
            raise InputError(
                f"equal must list one side for each of the {len(keys)} cuts; got {shown(equal)}."
            )
        above = np.array([choice("equal", side, SIDES) == "above" for side in equal], dtype=bool)
        return cls(keys, cuts.scale, bool(starts_positive), above)

    @property
    def equal(self) -> tuple[str, ...]:
        return tuple(SIDES[above] for above in self.equal_above.tolist())

    def cut_edges(self, scale: Scale) -> Array:
        """For each cut, the highest key of `scale` that lies below it."""
        if not len(self.keys):
            return scale.as_keys([])
        if scale.kind != self.scale.kind:
            raise InputError(f"The rule's cuts are {self.scale.kind}, but x holds {scale.kind}.")
        if scale.is_float and self.scale.is_float:
            edges = self.keys.copy()
            with np.errstate(over="ignore"):
                edges[self.equal_above] = np.nextafter(edges[self.equal_above], -np.inf)
            return edges
        pairs = zip(self.amounts(), self.equal_above, strict=True)
        return _in_range([scale.floor(cut, strictly=above) for cut, above in pairs], scale)

    def edges(self, scale: Scale, margin: Margin) -> Edges:
        cut = self.cut_edges(scale)
        width = margin.key(scale)
        if not margin:
            return Edges(cut, cut, cut)
        if scale.is_float:
            below, above = clearance(scale.as_keys([float(amount) for amount in self.amounts()]), width)
            return Edges(cut, np.minimum(below, cut), np.maximum(above, cut))
        lower = [scale.floor(amount - margin.amount) for amount in self.amounts()]
        upper = [scale.floor(amount + margin.amount, strictly=True) for amount in self.amounts()]
        return Edges(cut, _in_range(lower, scale), _in_range(upper, scale))

    def amounts(self) -> list[Fraction]:
        return [self.scale.amount(key) for key in self.keys]


def _in_range(edges: list[Any], scale: Scale) -> Array:
    if scale.is_float:
        return scale.as_keys(edges)
    return scale.as_keys([min(edge, LARGEST_INT) for edge in edges if edge >= LEAST_INT])


def no_cut(scale: Scale) -> Segments:
    return Segments(scale.as_keys([]), scale, False, np.zeros(0, dtype=bool))
