"""The hypothesis sets on the real line: rays, and unions of intervals."""

from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from operator import xor
from typing import Any

from maxwidth._base.compiled import Array
from maxwidth._base.errors import whole
from maxwidth.theory._checks import binomial_sum, refuse_if_large
from maxwidth.theory._hypotheses import HypothesisSet, coordinates, prefix_sets


@dataclass(frozen=True)
class PositiveRays(HypothesisSet):
    """+1 beyond a point. The growth function is n + 1.

    Examples
    --------
    >>> PositiveRays().dichotomies([5, 7, 5]).tolist()
    [[-1, -1, -1], [-1, 1, -1], [1, 1, 1]]
    """

    def _checked(self, points: Any) -> Array:
        return coordinates(points, 1)[:, 0]

    def _positive_sets(self, points: Array) -> list[int]:
        refuse_if_large("dichotomies", len(points) + 1, len(points) // 4)
        return prefix_sets(-points)

    def _growth(self, n: int) -> int:
        return n + 1

    def vc_dimension(self) -> int:
        return 1


@dataclass(frozen=True)
class Intervals(HypothesisSet):
    """+1 on a union of at most k intervals. The growth function is the sum of C(n, i) for i <= 2k.

    Examples
    --------
    >>> len(Intervals(1).dichotomies([1, 2, 3])), Intervals(2).break_point()
    (7, 5)
    """

    k: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "k", whole("k", self.k, 1))

    def _checked(self, points: Any) -> Array:
        return coordinates(points, 1)[:, 0]

    def _positive_sets(self, points: Array) -> list[int]:
        refuse_if_large("dichotomies", self._growth(len(set(points.tolist()))), 20 + len(points) // 4)
        prefixes = prefix_sets(points)
        sizes = range(0, min(2 * self.k, len(prefixes)) + 1, 2)
        return [reduce(xor, ends, 0) for size in sizes for ends in combinations(prefixes, size)]

    def shatters(self, points: Any) -> bool:
        """Whether the set gives these points every labelling: just when they are distinct and at most 2k."""
        points = self._checked(points)
        return len(set(points.tolist())) == len(points) <= 2 * self.k

    def _growth(self, n: int) -> int:
        return binomial_sum(n, 2 * self.k + 1)

    def vc_dimension(self) -> int:
        return 2 * self.k
