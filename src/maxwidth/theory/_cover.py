"""Covers of the width functions (Anthony and Ratsaby, section 3.2): build one, and bound how small one can be.

A rule's *width function* is the signed distance to its nearest cut. A *cover* is a finite set of functions such
that each width function lies within gamma / 2 of one of them. Its size is what Theorems 2 to 4 pay for.
"""

import math
from collections import Counter
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, positive_number, whole
from maxwidth._columns.domain import as_typed
from maxwidth._rules.cuts import Rule
from maxwidth.theory._checks import exact_ratio, refuse_if_large
from maxwidth.theory._hypotheses import coordinates
from maxwidth.theory._sample import number_domain, number_segments


class CoverMember(NamedTuple):
    """A width function whose roots lie on the grid. It is no `Rule`, since a root may stand twice."""

    roots: Array
    starts_positive: bool

    def width(self, x: Any) -> Array:
        """The distance to the nearest root, with a sign that changes at each root, so not at a double one."""
        values = coordinates(np.atleast_1d(x), 1)[:, 0]
        sign = np.where((np.searchsorted(self.roots, values) + self.starts_positive) % 2, 1, -1)
        return sign * np.abs(values[:, None] - self.roots).min(axis=1, initial=np.inf)


def snap(rule: Rule, gamma: float, length: float) -> CoverMember:
    """The member of the cover within gamma / 2 of a rule's width function, everywhere on [0, length].

    Each cut moves to the nearest multiple of gamma. Cuts that land on one point become a single root if
    their number is odd, and a double root if it is even.

    Examples
    --------
    >>> snap(Rule([2.9, 3.2, 6.4], False), gamma=1, length=10).roots.tolist()
    [3.0, 3.0, 6.0]
    """
    segments = number_segments(rule)
    last = math.ceil(exact_ratio(length, gamma))
    step = as_typed(gamma)
    if len(segments.keys):
        number_domain((0, length)).check(segments.keys[0], segments.keys[-1], segments.scale, "The rule")
    positive_number("The last point of the grid", last * step)
    landed = Counter(round(cut / step) for cut in segments.amounts())
    repeats = {point: 1 if cuts % 2 or point in (0, last) else 2 for point, cuts in landed.items()}
    roots = [float(point * step) for point in Counter(repeats).elements()]
    # On the domain, a double root at 0 is a single one with the other first sign.
    flipped = landed[0] > 0 and landed[0] % 2 == 0
    return CoverMember(np.array(roots), segments.starts_positive != flipped)


def cover_size(gamma: float, length: float) -> int:
    """Equation 9: 8 * 3^(ceil(B/gamma) - 1), an upper bound on the size of the least gamma/2-cover.

    Examples
    --------
    >>> cover_size(gamma=0.1, length=0.3)
    72
    """
    steps = math.ceil(exact_ratio(length, gamma))
    refuse_if_large("grid points", steps, 40)
    return 8 * 3 ** (steps - 1)


def cover(gamma: float, length: float) -> list[CoverMember]:
    """All `cover_size` members. Some may coincide on [0, length] when gamma does not divide it.

    Examples
    --------
    >>> len(cover(gamma=0.5, length=1))
    24
    """
    steps = math.ceil(exact_ratio(length, gamma))
    if steps > 1000:
        raise InputError(f"That means 8 * 3^{steps - 1:,} members of the cover, far too many to list.")
    refuse_if_large("members of the cover", cover_size(gamma, length), 80)
    grid = np.array([float(point * as_typed(gamma)) for point in range(steps + 1)])
    root_counts = product((0, 1), *[(0, 1, 2)] * (steps - 1), (0, 1))
    return [CoverMember(roots, start) for roots in map(grid.repeat, root_counts) for start in (False, True)]


def cover_lower_bound(gamma: float, length: float, m: int | None = None) -> float:
    """Equation 10: every gamma/2-cover on m points has at least exp(floor(B / 16 gamma) / 8) members.

    It needs m >= fat_shattering(8 gamma), which is checked if m is given. Past the largest float it is infinite.

    Examples
    --------
    >>> round(cover_lower_bound(gamma=1, length=128), 3)
    2.718
    """
    floor = math.floor(exact_ratio(length, gamma) / 16)
    if m is not None and whole("m", m, 1) <= floor:
        raise InputError(f"Equation 10 needs m of at least fat(8 gamma) = {floor + 1:,}; got {m}.")
    return math.exp(floor / 8) if floor < 8 * 709 else math.inf


def fat_shattering(gamma: float, length: float) -> int:
    """The fat-shattering dimension of the width functions: floor(B / 2 gamma) + 1.

    Examples
    --------
    >>> fat_shattering(gamma=0.25, length=1)
    3
    """
    return math.floor(exact_ratio(length, gamma) / 2) + 1


def fat_shattered_set(gamma: float, length: float) -> Array:
    """That many points, 2 gamma apart. Algorithm MW fits any labels on them with no width error at gamma.

    Examples
    --------
    >>> fat_shattered_set(gamma=0.25, length=1).tolist()
    [0.0, 0.5, 1.0]
    """
    size = fat_shattering(gamma, length)
    refuse_if_large("points", size, 20)
    step: Fraction = 2 * as_typed(positive_number("gamma", gamma))
    return np.array([float(point * step) for point in range(size)])
