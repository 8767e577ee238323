"""The bound for one cut on the rows of one class, from order statistics."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import gammaln

from maxwidth._bounds.roots import falling_root
from maxwidth._bounds.search import cuts_share, search_bound

MOST_ROWS = 10_000


def one_cut_bound(errors: int, rows: int, delta: float) -> float:
    """An upper bound on the share of one class that any single cut gets wrong. The caller has validated."""
    if rows > MOST_ROWS:
        return search_bound(errors, rows, 1, delta)
    if errors >= rows:
        return 1.0
    return float(np.sin(_angle(errors, rows, _height(rows, delta))) ** 2)


def _angle(errors: Any, rows: int, z: float) -> Any:
    return np.minimum(np.pi / 2, np.arcsin(np.sqrt((errors + 1) / (rows + 1))) + z / (2 * math.sqrt(rows)))


@lru_cache(maxsize=1024)
def _height(rows: int, delta: float) -> float:
    """The z at which the chance that the order statistics ever cross the boundary uses up its level."""
    errors = np.arange(rows)
    log_choose = gammaln(rows + 1) - gammaln(errors + 1) - gammaln(rows - errors + 1)
    log_level = math.log(delta) + math.log(cuts_share(1) / 2)

    def excess(z: float) -> float:
        angle = _angle(errors, rows, z)
        terms = log_choose + 2 * (rows - errors) * np.log(np.cos(angle))
        terms[1:] += 2 * errors[1:] * np.log(np.sin(angle[:-1]))
        terms[angle >= np.pi / 2] = -np.inf
        largest = terms.max()
        if largest == -np.inf:
            return -math.inf
        return float(largest + np.log(np.exp(terms - largest).sum())) - log_level

    return falling_root(excess, 0.0, min(math.pi * math.sqrt(rows), 3 + 2 * math.sqrt(-log_level)))
