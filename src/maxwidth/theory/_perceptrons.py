"""List the labellings that a hyperplane can give to some points, in any dimension and in exact arithmetic.

Point x becomes the vector (1, x), and a dichotomy is a region of the weights that no vector's hyperplane cuts.
Every region has a wall on some hyperplane, and the walls are the regions of the same problem within that
hyperplane. The recursion needs no general position, and takes the points as the decimals that were typed.
"""

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

from maxwidth._base.compiled import Array
from maxwidth._base.errors import whole
from maxwidth._columns.domain import as_typed
from maxwidth.theory._checks import binomial_sum, refuse_if_large
from maxwidth.theory._hypotheses import HypothesisSet, coordinates

# The vectors that are not yet zero, by their points' bits.
_Vectors: TypeAlias = dict[int, list[int]]


@dataclass(frozen=True)
class Perceptrons(HypothesisSet):
    """+1 on one side of a hyperplane. The growth function is twice the sum of C(n - 1, i) for i <= d.

    Examples
    --------
    >>> plane = Perceptrons(2)
    >>> plane.growth(4), len(plane.dichotomies([(0, 0), (0.1, 0.3), (0.2, 0.6)]))
    (14, 6)
    """

    dimension: int = 2

    def __post_init__(self) -> None:
        object.__setattr__(self, "dimension", whole("dimension", self.dimension, 1))

    def _checked(self, points: Any) -> Array:
        return coordinates(points, self.dimension)

    def shatters(self, points: Any) -> bool:
        """Whether the set gives these points every labelling: just when they are affinely independent."""
        points = self._checked(points)
        return self._may_shatter(len(points)) and self._rank(points) == len(points)

    def _positive_sets(self, points: Array) -> set[int]:
        n = len({tuple(point) for point in points.tolist()})
        rank = self._rank(points)
        regions = 2 * binomial_sum(n - 1, rank) if n else 1
        refuse_if_large("dichotomies", regions)
        walls = sum(
            math.comb(n, depth) * (n - depth) * binomial_sum(n - depth - 1, rank - depth)
            for depth in range(rank)
        )
        restrictions = n * binomial_sum(n, max(rank - 1, 0))
        work = walls + restrictions * len(points) * (20 + 4 * self.dimension)
        refuse_if_large("dichotomies", regions, work // regions)
        return _regions(_vectors(points), {})

    def _growth(self, n: int) -> int:
        return 2 * binomial_sum(n - 1, self.dimension + 1)

    def vc_dimension(self) -> int:
        return self.dimension + 1

    def _rank(self, points: Array) -> int:
        most = min(len(points), self.dimension + 1)
        operations = most * len(points) * (self.dimension + 1)
        refuse_if_large("operations on exact numbers", operations, 10 + most**2 // 16)
        vectors = _vectors(points)
        rank = 0
        while vectors:
            vectors = _within(vectors, next(iter(vectors.values())))[0]
            rank = rank + 1
        return rank


def _vectors(points: Array) -> _Vectors:
    vectors = {}
    for index, point in enumerate(points.tolist()):
        exact = [as_typed(value) for value in (1, *point)]
        common = math.lcm(*(value.denominator for value in exact))
        vectors[1 << index] = [int(value * common) for value in exact]
    return vectors


def _regions(vectors: _Vectors, known: dict[int, set[int]]) -> set[int]:
    if not vectors:
        return {0}
    everyone = sum(vectors)
    if everyone not in known:
        found: set[int] = set()
        done = 0
        for bit, normal in vectors.items():
            if not bit & done:
                rest, along, against = _within(vectors, normal)
                done |= along | against
                found.update(wall | side for wall in _regions(rest, known) for side in (along, against))
        known[everyone] = found
    return known[everyone]


def _within(vectors: _Vectors, normal: list[int]) -> tuple[_Vectors, int, int]:
    """The vectors as seen by weights orthogonal to `normal`, and the points along it and against it."""
    axis = next(index for index, value in enumerate(normal) if value)
    sign = 1 if normal[axis] > 0 else -1
    rest, along, against = {}, 0, 0
    for bit, vector in vectors.items():
        pairs = zip(vector, normal, strict=True)
        reduced = [sign * (normal[axis] * own - vector[axis] * other) for own, other in pairs]
        if divisor := math.gcd(*reduced):
            rest[bit] = [value // divisor for value in reduced]
        elif sign * vector[axis] > 0:
            along |= bit
        else:
            against |= bit
    return rest, along, against
