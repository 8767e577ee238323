"""The best ranges that lose no more rows of each class than its target allows.

What a range loses is a sum of one term for its lower cut and one for its upper cut. So for each lower cut, the upper
cuts that are allowed form a window, and the best is that window's least. It takes O(n log n) time for n cells.
"""

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._learners.gaps import gaps_of
from maxwidth._learners.problem import Problem
from maxwidth._tally.tally import Tally


def best_ranges(
    tally: Tally, problem: Problem, between: int, allowed: list[float], prices: tuple[float, float]
) -> tuple[Array, Array, Array]:
    """For each lower cut that has one, its best range: the `left` and `right` cells of both cuts, and the rows lost.

    The class `between` lies between the cuts.
    """
    outer = 1 - between
    whole = tally.count[-1, 1 - between]
    counted_twice = np.where(np.arange(2) == outer, whole, 0.0)[:, None]
    lower, upper = gaps_of(tally, problem, rises=bool(between)), gaps_of(tally, problem, rises=not between)
    # As the upper cut rises it loses less of the class between, and more of the other.
    first = np.searchsorted(-upper.lost[between], lower.lost[between] - allowed[between])
    first = np.maximum(first, np.searchsorted(upper.left, lower.right))
    end = np.searchsorted(upper.lost[outer], allowed[outer] + whole - lower.lost[outer], side="right")
    low = np.flatnonzero(first < end)
    high = _least_in_windows(prices[0] * upper.lost[0] + prices[1] * upper.lost[1], first[low], end[low])
    lost = lower.lost[:, low] + upper.lost[:, high] - counted_twice
    left = np.array([lower.left[low], upper.left[high]])
    right = np.array([lower.right[low], upper.right[high]])
    return left, right, lost


def _least_in_windows(values: Array, first: Array, end: Array) -> Array:
    """The index of the least value in each window. Any window is covered by two whose length is a power of 2."""
    best = first.copy()
    least = np.arange(len(values))
    length = 1

    def lesser(one: Array, other: Array) -> Array:
        return np.where(values[other] < values[one], other, one)

    while (long := end - first >= length).any():
        best[long] = lesser(least[first[long]], least[end[long] - length])
        least = lesser(least[:-length], least[length:])
        length = 2 * length
    return best
