"""The prevalences that the sizes of the classes do not rule out, for the bounds that mix the two classes."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import betainc, betaincc

from maxwidth._base.compiled import Array
from maxwidth._bounds.binomial import exact_interval

_CELLS = 32


class Prevalences(NamedTuple):
    """An interval for the true share of a class, and the ends of its cells, each with the `room` left for ln(K L)."""

    low: float
    high: float
    shares: Array
    room: Array


@lru_cache(maxsize=256)
def prevalences(size: float, rows: float, delta: float, rare: float = 0.0) -> Prevalences:
    """Both ends of a cell get the most room that any share in it leaves. No cell is nearer than `rare` to 0 or 1."""
    low, high = exact_interval(round(size), round(rows), delta / 10)
    first, last = max(low, rare), min(high, 1 - rare)
    if first > last:
        return Prevalences(low, high, np.empty(0), np.empty(0))
    shares = np.sort(np.append(np.linspace(first, last, _CELLS), min(max(size / rows, first), last)))
    at_most = betaincc(size + 1, rows - size, shares) if size < rows else 1.0
    at_least = betainc(size, rows - size + 1, shares) if size else 1.0
    p_values = np.clip(2 * np.minimum(at_most, at_least), 1e-300, 1)
    # A tenth of delta went on the interval. This function of a p-value has mean 1, so it joins the product of K and L.
    room = -math.log(0.9 * delta) - np.log(0.6 + 0.1 * p_values**-0.75)
    most = np.maximum(room[:-1], room[1:])
    return Prevalences(low, high, np.append(shares[:-1], shares[1:]), np.append(most, most))
