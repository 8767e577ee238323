"""Any finite hypothesis set, given by its dichotomies."""

import math
from itertools import combinations
from typing import Any

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, whole
from maxwidth._base.wording import shown
from maxwidth.theory._checks import refuse_if_large
from maxwidth.theory._hypotheses import HypothesisSet, checked_dichotomies

# How much work is done before a search is refused as too large.
_FIRST_STEPS = 2_000_000


class FiniteSet(HypothesisSet):
    """A matrix with a row for each hypothesis and a column for each point, of -1 and 1 or of 0 and 1.

    A point is the index of its column. The growth function and the VC dimension come from a search of the
    subsets of columns, so they are exact wherever they are not refused. To get them for another set on given
    points, pass its dichotomies.

    Examples
    --------
    >>> puzzle = FiniteSet([[0, 0, 0], [0, 0, 1], [0, 1, 0], [1, 0, 0]])
    >>> puzzle.growth(2), puzzle.break_point(), puzzle.shatters([2])
    (3, 2, True)
    """

    def __init__(self, dichotomies: Any) -> None:
        self._matrix = checked_dichotomies(dichotomies)
        self._columns = self._matrix.shape[1]
        self._rows = self._positive_sets(np.arange(self._columns))
        self._bits = [1 << int(column) for column in np.unique(self._matrix, axis=1, return_index=True)[1]]

    def __repr__(self) -> str:
        return f"<FiniteSet of {len(self._rows):,} dichotomies on {self._columns:,} points>"

    def _checked(self, points: Any) -> Array:
        if not isinstance(points, list | tuple | range | np.ndarray):
            raise InputError(f"points must be a list of column indexes; got {shown(points)}.")
        return np.array([whole("A point", point, 0, self._columns - 1) for point in points], dtype=np.int64)

    def _positive_sets(self, points: Array) -> set[int]:
        packed = np.packbits(self._matrix[:, points] > 0, axis=1, bitorder="little")
        return {int.from_bytes(row.tobytes(), "little") for row in packed}

    def _may_shatter(self, n: int) -> bool:
        return 2**n <= len(self._rows)

    def _growth(self, n: int) -> int:
        n = min(n, len(self._bits))
        best = 0
        most = min(2**n, len(self._rows))
        each = 5 + len(self._rows) * (2 + self._columns // 128)
        for tried, subset in enumerate(map(sum, combinations(self._bits, n)), 1):
            best = max(best, len({row & subset for row in self._rows}))
            if best == most:
                break
            # Easy cases end before this, however many subsets there are.
            if tried == 1 + _FIRST_STEPS // each:
                refuse_if_large("subsets of the points", math.comb(len(self._bits), n), each)
        return best

    def vc_dimension(self) -> int:
        size = 0
        while self._may_shatter(size + 1) and self._growth(size + 1) == 2 ** (size + 1):
            size += 1
        return size
