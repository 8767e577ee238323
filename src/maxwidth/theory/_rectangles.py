"""The hypothesis set of rectangles in the plane, whose growth function is found by exhaustive search."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import combinations, count
from typing import Any, ClassVar

import numpy as np

from maxwidth._base.compiled import Array, kernel
from maxwidth._base.errors import InputError
from maxwidth.theory._checks import refuse_if_large
from maxwidth.theory._hypotheses import HypothesisSet, coordinates, prefix_sets


@dataclass(frozen=True)
class PositiveRectangles(HypothesisSet):
    """+1 inside a rectangle whose sides are parallel to the axes.

    The growth function has no closed form. Only the order of the points along each axis matters, and ties
    never add a dichotomy, so a search of all n! orders is exact. It is refused beyond `EXACT_UP_TO` points;
    there, `sauer_bound(n, 5)` is an upper bound.

    Examples
    --------
    >>> [PositiveRectangles().growth(n) for n in range(1, 8)]
    [2, 4, 8, 16, 28, 49, 77]
    """

    EXACT_UP_TO: ClassVar[int] = 11

    def _checked(self, points: Any) -> Array:
        return coordinates(points, 2)

    def _positive_sets(self, points: Array) -> set[int]:
        runs = [math.comb(len(set(axis.tolist())) + 1, 2) for axis in points.T]
        refuse_if_large("rectangles", runs[0] * runs[1], 4 + len(points) // 16)
        across, up = ([low ^ high for low, high in combinations(prefix_sets(axis), 2)] for axis in points.T)
        return {0} | {columns & rows for columns in across for rows in up}

    def _growth(self, n: int) -> int:
        if n > self.EXACT_UP_TO:
            size = f" = {math.factorial(n):,}" if n <= 20 else ""
            raise InputError(
                f"That means {n}!{size} orders of the points, which would take more than about a minute. The growth "
                f"function of rectangles is exact up to {self.EXACT_UP_TO} points; sauer_bound({n}, 5) bounds it."
            )
        return _searched(n)

    def vc_dimension(self) -> int:
        return next(n for n in count() if self.growth(n + 1) < 2 ** (n + 1))


@cache
def _searched(n: int) -> int:
    height = np.full(n, -1)
    boxes = np.ones(n + 1, dtype=np.int64)
    best = 0
    last = 0
    used = 0
    while last >= 0:
        best, last, used = _most_boxes(height, boxes, best, last, used)
    return int(best)


@kernel
def _most_boxes(height: Array, boxes: Array, best: int, last: int, used: int) -> tuple[int, int, int]:
    """Place the points from left to right in every order of heights, counting the subsets as they arise.

    A subset is fixed by its leftmost, rightmost, lowest and highest points. `boxes[i]` counts the subsets of
    the first i points. It pauses after a million moves, so that Ctrl-C is heard, and returns where it got to.
    """
    n, moves = len(height), 0
    while last >= 0 and moves < 2**20:
        moves += 1
        if height[last] >= 0:
            used ^= 1 << height[last]
        height[last] += 1
        while height[last] < n and used >> height[last] & 1:
            height[last] += 1
        if height[last] == n:
            last -= 1
            continue
        used |= 1 << height[last]
        boxes[last + 1] = boxes[last] + 1
        for first in range(last):
            bottoms = tops = 1
            for between in range(first + 1, last):
                bottoms += height[between] < min(height[first], height[last])
                tops += height[between] > max(height[first], height[last])
            boxes[last + 1] += bottoms * tops
        if last == n - 1:
            best = max(best, boxes[n])
        else:
            last += 1
            height[last] = -1
    return best, last, used
