"""Exact arithmetic on keys: midpoints, distances, and which cuts keep a margin from a value.

Kernels see every measurement as a *key*, a float64 or an int64 that sorts as the values do; `scale.py` converts. A
key equal to a cut belongs below it. A key is *clear* of a cut if it is at least the margin away, and a margin has
the type of the keys.
"""

import math
import sys
from typing import Any, TypeAlias

import numpy as np

from maxwidth._base.compiled import Array, kernel, steps

Key: TypeAlias = Any

LARGEST_FLOAT = sys.float_info.max
LEAST_INT = -(2**63)
LARGEST_INT = 2**63 - 1

# A distance may fall short of the margin by this share of the cut and of the margin, two to four ulps of
# each. That covers the rounding of three decimals, so 5.1 and 5.2 are both 0.05 from 5.15.
_SLACK = 2.0**-51
# The most steps that two bisections over all the floats can take.
_MOST_HALVINGS = 4200


@kernel
def lowest_cut(key: Key, margin: Key) -> Key:
    """The lowest cut that leaves `key` below it and clear of the margin. It never falls as `key` rises."""
    if isinstance(key, float):
        reach = key + margin * (1 - _SLACK)
        return max(key, reach * (1 - _SLACK if reach > 0 else 1 + _SLACK))
    return key + margin if key <= LARGEST_INT - margin else LARGEST_INT


@kernel
def highest_cut(key: Key, margin: Key) -> Key:
    """The highest cut that leaves `key` above it and clear of the margin. It never falls as `key` rises."""
    if isinstance(key, float):
        reach = -lowest_cut(-key, margin)
        return reach if reach < key else np.nextafter(key, -math.inf)
    step = max(margin, 1)
    return key - step if key >= LEAST_INT + step else LEAST_INT


@kernel
def apart(low: Key, high: Key, margin: Key) -> bool | np.bool_:
    """Whether one cut can leave `low` below it and `high` above it, both clear of the margin."""
    if isinstance(low, float):
        return low < high and lowest_cut(low, margin) <= highest_cut(high, margin)
    return low < high and np.uint64(high) - np.uint64(low) >= np.uint64(margin) + np.uint64(margin)


@kernel
def distance(low: Key, high: Key) -> float:
    """`high - low` for `low <= high`. Integers are subtracted before they are rounded."""
    if isinstance(low, float):
        return high - low if low < high else 0.0
    return float(np.uint64(high) - np.uint64(low))


@kernel
def midpoint(low: Key, high: Key) -> Key:
    """The middle of a gap, with `low <= middle < high`. An infinite end counts as the largest float."""
    if isinstance(low, float):
        middle = max(low, -LARGEST_FLOAT) / 2 + min(high, LARGEST_FLOAT) / 2
        return middle if low <= middle < high else low
    return (low >> 1) + (high >> 1) + (low & high & 1)


def midpoints(low: Array, high: Array) -> Array:
    middle = np.empty_like(low)
    _fill_midpoints(low, high, middle)
    return middle


def clearance(cuts: Array, margin: float) -> tuple[Array, Array]:
    """For each float cut, the highest key that is clear below it and the highest that is not clear above.

    These invert `lowest_cut` and `highest_cut` by bisection, so that a count agrees with the learners
    to the last bit.
    """
    below, above = np.empty(len(cuts)), np.empty(len(cuts))
    for start, stop in steps(len(cuts), _MOST_HALVINGS):
        _fill_clearance(cuts[start:stop], margin, below[start:stop], above[start:stop])
    return below, above


@kernel
def _fill_midpoints(low: Array, high: Array, middle: Array) -> None:
    for gap in range(len(low)):
        middle[gap] = midpoint(low[gap], high[gap])


@kernel
def _fill_clearance(cuts: Array, margin: float, below: Array, above: Array) -> None:
    for index in range(len(cuts)):
        below[index] = _last_key(cuts[index], margin, True)
        above[index] = _last_key(cuts[index], margin, False)


@kernel
def _last_key(cut: float, margin: float, below: bool) -> float:
    """By bisection, the highest float that is clear below a cut or, unless `below`, that is not clear above it."""
    low, high = (-math.inf, np.nextafter(cut, math.inf)) if below else (cut, math.inf)
    while np.nextafter(low, math.inf) < high:
        key = max(midpoint(low, high), np.nextafter(low, math.inf))
        if lowest_cut(key, margin) <= cut if below else highest_cut(key, margin) < cut:
            low = key
        else:
            high = key
    return low
