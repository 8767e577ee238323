"""The base class of the hypothesis sets, with their dichotomies, growth function and VC dimension.

A *dichotomy* is a labelling of some points by -1 and +1. The points are *shattered* if a set gives them all 2^n.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, whole
from maxwidth._base.wording import shown


class HypothesisSet(ABC):
    """A set of functions to -1 and +1. Points may repeat, and need not be in general position."""

    @abstractmethod
    def _positive_sets(self, points: Array) -> Collection[int]:
        """The distinct dichotomies on checked points, each an integer whose bit i is set if point i is +1."""

    @abstractmethod
    def _checked(self, points: Any) -> Array: ...

    @abstractmethod
    def _growth(self, n: int) -> int: ...

    @abstractmethod
    def vc_dimension(self) -> int:
        """The most points that can be shattered."""

    def dichotomies(self, points: Any) -> Array:
        """The distinct labellings that the set gives these points, one in each row."""
        points = self._checked(points)
        return sign_rows(sorted(self._positive_sets(points)), len(points))

    def shatters(self, points: Any) -> bool:
        """Whether the set gives these points every labelling."""
        points = self._checked(points)
        return self._may_shatter(len(points)) and len(self._positive_sets(points)) == 2 ** len(points)

    def growth(self, n: int) -> int:
        """The growth function: the most dichotomies on any n points."""
        return self._growth(n) if (n := whole("n", n)) else 1

    def break_point(self) -> int:
        """The least k for which no k points are shattered."""
        return self.vc_dimension() + 1

    def _may_shatter(self, n: int) -> bool:
        return n <= self.vc_dimension()


def coordinates(points: Any, dimension: int) -> Array:
    """Finite points as an array with one row for each."""
    try:
        given = np.array(points)
        kind = given.dtype.kind
        if kind not in "biufO" or (kind != "f" and np.abs(given).max(initial=0) > 2**53):
            raise TypeError(given.dtype)
        # Through text, a float32 keeps the decimal that was typed.
        array = (given.astype(str) if given.dtype == np.float32 else given).astype(np.float64)
    except (OverflowError, TypeError, ValueError):
        array = np.array(np.nan)
    if array.ndim == 1 and (dimension == 1 or not array.size):
        array = array.reshape(-1, dimension)
    if array.shape[1:] != (dimension,) or not np.isfinite(array).all():
        each = "finite numbers" if dimension == 1 else f"rows of {dimension} finite numbers"
        raise InputError(f"points must be a list of {each} that floats can hold; got {shown(points)}.")
    return array


def prefix_sets(values: Array) -> list[int]:
    """The sets of the points that have the lowest 0, 1, 2, ... distinct values."""
    sets, last = [0], None
    for point in np.argsort(values).tolist():
        if values[point] != last:
            sets.append(sets[-1])
        sets[-1] |= 1 << point
        last = values[point]
    return sets


def sign_rows(sets: Collection[int], points: int) -> Array:
    """A row of -1 and +1 for each set, in which point i is +1 if the set's bit i is."""
    size = (points + 7) // 8
    packed = np.frombuffer(b"".join(bits.to_bytes(size, "little") for bits in sets), dtype=np.uint8)
    bits = np.unpackbits(packed.reshape(len(sets), size), axis=1, count=points, bitorder="little")
    return 2 * bits.astype(np.int8) - 1


def checked_dichotomies(matrix: Any) -> Array:
    """A matrix of -1/+1, 0/1 or booleans, as -1 and +1."""
    try:
        array = np.array(matrix, dtype=np.float64)
    except (OverflowError, TypeError, ValueError):
        array = np.empty(0)
    if array.ndim != 2 or not array.size or not any(np.isin(array, (low, 1)).all() for low in (-1, 0)):
        raise InputError(
            "Dichotomies must be a matrix of -1 and 1, or of 0 and 1, with a row for each and a column for each point."
        )
    return np.where(array == 1, 1, -1).astype(np.int8)
