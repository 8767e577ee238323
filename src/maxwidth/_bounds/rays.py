"""Bounds on a share, or a ratio of two, that hold for every cut of one direction at once.

Each is wrong with a chance of at most `delta`. docs/proofs/bounds.md has the proofs. Callers have validated.
"""

import math

from maxwidth._bounds.mixtures import Mixture, kept_mixture, solve, weights

# A shift of about this many times sqrt(rows) suits a share of the rows that is small, middling or large.
SMALL_SHARE, ANY_SHARE, LARGE_SHARE = 6.0, 3.0, 1.3
_FOR_RATIOS = 0.45


def ray_bound(errors: float, rows: float, delta: float, centre: float = SMALL_SHARE) -> float:
    """An upper bound on the true share of a ray that holds `errors` of the rows."""
    if errors >= rows:
        return 1.0
    return -math.expm1(-solve(kept_mixture(rows - errors, rows, centre), -math.log(delta)))


def arc_bound(errors: float, rows: float, delta: float, centre: float = SMALL_SHARE) -> float:
    """The same for every interval, and every complement of one: seen from the row before it, each is a ray."""
    return ray_bound(errors, rows - 1, delta / rows, 5 / 3 * centre)


def odds_bound(right: float, wrong: float, rows: float, delta: float) -> float:
    """An upper bound on the true odds of wrong calls to right ones, among those that a cut flags out of `rows`."""
    mixture = Mixture(*weights(rows, _FOR_RATIOS), float(right), -1.0, float(wrong), -1.0)
    return math.exp(solve(mixture, -math.log(delta)))


def ratio_bound(right: float, positives: float, wrong: float, negatives: float, delta: float) -> float:
    """A lower bound on the true share of the positives that a cut flags, over that of the negatives."""
    counts = float(right), float(positives), float(wrong), float(negatives)
    return math.exp(-solve(Mixture(*weights(positives + negatives, _FOR_RATIOS), *counts), -math.log(delta)))
