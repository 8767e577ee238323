"""A limit on the error that holds for every cut of one direction at once. docs/guarantee.md has the proof.

The error mixes the two classes' error rates by the prevalence. The limit is its worst value among the rates and
prevalences that the rows do not rule out together. Callers have validated.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import betainc, betaincc

from maxwidth._base.compiled import Array
from maxwidth._bounds.binomial import exact_interval
from maxwidth._bounds.mixtures import kept_mixture, lost_mixture, worst_loss

# The weights' centre, power and share for k = 0: of K and L, and then of both when a class is rare.
FOR_FEW_ERRORS = (3.0, 3, 0.03), (0.5, 3, 0.03), (10.0, 2, 0.03), (0.45, 2, 0.03)
FOR_MANY_ERRORS = (0.6, 3, 0.03), (3.5, 3, 0.03), (0.5, 2, 0.03), (0.8, 2, 0.03)
# A class is rare if its true share is below this.
_RARE = 0.25
_PREVALENCE_CELLS = 32


def error_bound(
    tp: float,
    fp: float,
    fn: float,
    tn: float,
    delta: float,
    prevalence: float | None = None,
    shapes: tuple[Any, ...] = FOR_FEW_ERRORS,
) -> float:
    """At a stated `prevalence` it is a limit on p (1 - sensitivity) + (1 - p)(1 - specificity)."""
    rows, swap = tp + fp + fn + tn, tp + fn > tn + fp
    # K is on the smaller class, and L on the larger.
    (right, wrong), (other_right, other_wrong) = ((tn, fp), (tp, fn)) if swap else ((tp, fn), (tn, fp))
    for_kept, for_lost, for_common, for_rare = shapes
    kept, lost = (
        kept_mixture(right, right + wrong, *for_kept),
        lost_mixture(other_wrong, other_right + other_wrong, *for_lost),
    )
    if prevalence is not None:
        share = 1 - prevalence if swap else prevalence
        return worst_loss(kept, lost, np.array([[share, 1 - share, -math.log(delta)]]))

    low, high, cases = _prevalences(right + wrong, rows, delta)
    limits = [worst_loss(kept, lost, cases)] if len(cases) else []
    for rare_wrong, common_right, common_rows, common_share in (
        (wrong, other_right, other_right + other_wrong, 1 - low),
        (other_wrong, right, right + wrong, high),
    ):
        if common_share > 1 - _RARE:  # L then counts the rare class's errors among all the rows
            common, rare = (
                kept_mixture(common_right, common_rows, *for_common),
                lost_mixture(rare_wrong, rows, *for_rare),
            )
            limits.append(worst_loss(common, rare, np.array([[common_share, 1.0, -math.log(0.9 * delta)]])))
    return min(1.0, max(limits))


@lru_cache(maxsize=256)
def _prevalences(size: float, rows: float, delta: float) -> tuple[float, float, Array]:
    """An interval for the true share of a class of this size, and the cases of `worst_loss` in which neither is rare.

    Each cell of shares gives two cases, its ends, with the most room that any share in it leaves.
    """
    low, high = exact_interval(round(size), round(rows), delta / 10)
    first, last = max(low, _RARE), min(high, 1 - _RARE)
    if first > last:
        return low, high, np.empty((0, 3))
    shares = np.sort(
        np.append(np.linspace(first, last, _PREVALENCE_CELLS), min(max(size / rows, first), last))
    )
    at_most = betaincc(size + 1, rows - size, shares) if size < rows else 1.0
    at_least = betainc(size, rows - size + 1, shares) if size else 1.0
    p_values = np.minimum(1, 2 * np.minimum(at_most, at_least))
    # A tenth of delta went on the interval. This function of a p-value has mean 1, so it joins the product of K and L.
    room = -math.log(0.9 * delta) - np.log(0.6 + 0.1 * p_values**-0.75)
    ends, most = np.append(shares[:-1], shares[1:]), np.maximum(room[:-1], room[1:])
    return low, high, np.column_stack([ends, 1 - ends, np.append(most, most)])
