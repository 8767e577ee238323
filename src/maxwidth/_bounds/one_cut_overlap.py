"""Bounds on the overlap, tp / (tp + fp + fn), that hold for every cut of one direction at once. F1 is a function of it.

Each is the overlap's extreme among the error rates and prevalences that the rows do not rule out together.
docs/proofs/bounds.md has the proof. Callers have validated.
"""

import math

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._bounds.mixtures import kept_mixture, lost_mixture, worst_loss
from maxwidth._bounds.prevalences import prevalences

# The weights' centre, power and share for k = 0: of K, and then of L.
_FOR_LEAST = (4.0, 3, 0.03), (0.5, 3, 0.03)
_FOR_MOST = (0.5, 2, 0.03), (5.0, 2, 0.03)


def least_overlap(
    tp: float, fp: float, fn: float, tn: float, delta: float, prevalence: float | None = None
) -> float:
    """With a prevalence p, a share a of the positives missed and b of the negatives flagged, 1 minus the overlap is
    (a + b r) / (1 + b r), where r = (1 - p) / p.
    """
    shares, room = _prevalences(tp + fn, fp + tn, delta, prevalence)
    if not tp or not shares.all():
        return 0.0
    odds = (1 - shares) / shares
    kept = kept_mixture(tp, tp + fn, *_FOR_LEAST[0])
    lost = lost_mixture(fp, fp + tn, *_FOR_LEAST[1])
    return max(0.0, 1 - worst_loss(kept, lost, np.column_stack([np.ones(len(odds)), odds, room, odds])))


def most_overlap(
    tp: float, fp: float, fn: float, tn: float, delta: float, prevalence: float | None = None
) -> float:
    """With a sensitivity a and a specificity b, the overlap is p a / (1 - (1 - p) b)."""
    shares, room = _prevalences(tp + fn, fp + tn, delta, prevalence)
    kept = kept_mixture(fn, tp + fn, *_FOR_MOST[0])
    lost = lost_mixture(tn, fp + tn, *_FOR_MOST[1])
    return min(1.0, worst_loss(kept, lost, np.column_stack([shares, 0 * shares, room, shares - 1])))


def _prevalences(
    positives: float, negatives: float, delta: float, stated: float | None
) -> tuple[Array, Array]:
    if stated is not None:
        return np.array([stated]), np.array([-math.log(delta)])
    return prevalences(positives, positives + negatives, delta)[2:]
