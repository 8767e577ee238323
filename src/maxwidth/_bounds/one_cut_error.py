"""A bound on the error that holds for every cut of one direction at once. docs/proofs/bounds.md has the proof.

The error mixes the two classes' error rates by the prevalence. The bound is its worst value among the rates and
prevalences that the rows do not rule out together. Callers have validated.
"""

import math
from typing import Any

import numpy as np

from maxwidth._bounds.mixtures import kept_mixture, lost_mixture, worst_loss
from maxwidth._bounds.prevalences import prevalences

# The weights' centre, power and share for k = 0: of K and L, and then of both when a class is rare.
FOR_FEW_ERRORS = (3.0, 3, 0.03), (0.5, 3, 0.03), (10.0, 2, 0.03), (0.45, 2, 0.03)
FOR_MANY_ERRORS = (0.6, 3, 0.03), (3.5, 3, 0.03), (0.5, 2, 0.03), (0.8, 2, 0.03)
# A class is rare if its true share is below this.
_RARE = 0.25


def error_bound(
    tp: float,
    fp: float,
    fn: float,
    tn: float,
    delta: float,
    prevalence: float | None = None,
    shapes: tuple[Any, ...] = FOR_FEW_ERRORS,
) -> float:
    """At a stated `prevalence` it is a bound on p (1 - sensitivity) + (1 - p)(1 - specificity)."""
    rows = tp + fp + fn + tn
    swap = tp + fn > tn + fp
    # K is on the smaller class, and L on the larger.
    (right, wrong), (other_right, other_wrong) = ((tn, fp), (tp, fn)) if swap else ((tp, fn), (tn, fp))
    for_kept, for_lost, for_common, for_rare = shapes
    kept = kept_mixture(right, right + wrong, *for_kept)
    lost = lost_mixture(other_wrong, other_right + other_wrong, *for_lost)
    if prevalence is not None:
        share = 1 - prevalence if swap else prevalence
        return worst_loss(kept, lost, np.array([[share, 1 - share, -math.log(delta), 0.0]]))

    low, high, shares, room = prevalences(right + wrong, rows, delta, _RARE)
    bounds = (
        [worst_loss(kept, lost, np.column_stack([shares, 1 - shares, room, 0 * room]))] if len(room) else []
    )
    for rare_wrong, common_right, common_rows, common_share in (
        (wrong, other_right, other_right + other_wrong, 1 - low),
        (other_wrong, right, right + wrong, high),
    ):
        if common_share > 1 - _RARE:  # L then counts the rare class's errors among all the rows
            common = kept_mixture(common_right, common_rows, *for_common)
            rare = lost_mixture(rare_wrong, rows, *for_rare)
            case = [common_share, 1.0, -math.log(0.9 * delta), 0.0]
            bounds.append(worst_loss(common, rare, np.array([case])))
    return min(1.0, max(bounds))
