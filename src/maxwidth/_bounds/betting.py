"""A bound for units, such as clusters or weighted rows, that each carry some wrong mass and some right mass.

Bet on each unit in turn that the wrong share is less than some rate. A rate at which the wealth would have grown by
1/alpha is ruled out. docs/proofs/units.md has the proof.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logsumexp

from maxwidth._base.compiled import Array

_MOST_LOG_ODDS = 40.0
_STEP, _HIGHEST = 0.6, 5.0
# The stakes gather at this many times the one that suits units of the greatest variance, and so widely in log odds.
_CENTRE, _SPREAD = 4.0, 1.2
# This part of the weight goes to the highest stake, which is the best where no unit has much wrong mass.
_FOR_THE_HIGHEST = 0.1
_GRID = 1024


class Masses(NamedTuple):
    """`times` units have each pair of masses, which add up to at most 1.

    The stakes follow from the number of `units`, which may count some with no mass and must not depend on the rule.
    """

    wrong: Array
    right: Array
    times: Array
    units: float

    @classmethod
    def of_losses(cls, losses: Array) -> "Masses":
        """Each loss, from 0 to 1, is spread over its two neighbours on a grid. That can only add to a bound."""
        places = losses * _GRID
        below = np.minimum(places.astype(np.int64), _GRID - 1)
        moved = np.bincount(below, places - below, _GRID)
        times = np.append(np.bincount(below, minlength=_GRID) - moved, 0) + np.append(0, moved)
        grid = np.arange(_GRID + 1) / _GRID
        return cls(grid, 1 - grid, times, len(losses))

    @property
    def opposite(self) -> "Masses":
        return self._replace(wrong=self.right, right=self.wrong)

    def limit(self, log_alpha: float) -> float:
        """B: an upper bound on the true wrong share of the mass, for a rule that was fixed beforehand."""
        kept = (self.times > 0) & (self.wrong + self.right > 0)
        wrong, right, times = self.wrong[kept], self.right[kept], self.times[kept]
        pairs, which = np.unique(wrong + 1j * right, return_inverse=True)  # many units have the same two
        wrong, right, times = pairs.real, pairs.imag, np.bincount(which, times)
        stakes, log_weights = _stakes(self.units, log_alpha)

        def excess(log_odds: float) -> float:
            log_wealth = np.log1p(np.outer(stakes, right * math.exp(log_odds) - wrong)) @ times
            return float(np.logaddexp.reduce(log_wealth + log_weights)) + log_alpha

        if excess(_MOST_LOG_ODDS) <= 0:
            return 1.0
        if excess(-_MOST_LOG_ODDS) >= 0:
            return float(expit(-_MOST_LOG_ODDS))
        return float(expit(brentq(excess, -_MOST_LOG_ODDS, _MOST_LOG_ODDS, xtol=1e-10) + 1e-9))


def _stakes(units: float, log_alpha: float) -> tuple[Array, Array]:
    """The stakes, and the logs of their weights, which add up to 1."""
    least = min(math.log(-2 * log_alpha / max(units, 1)) / 2, 1.0) if log_alpha < 0 else 0.0
    log_odds = np.arange(_HIGHEST, least - 3, -_STEP)
    log_weights = -(((log_odds - least - math.log(_CENTRE)) / _SPREAD) ** 2) / 2
    weights = (1 - _FOR_THE_HIGHEST) * np.exp(log_weights - logsumexp(log_weights))
    weights[0] += _FOR_THE_HIGHEST
    return expit(log_odds), np.log(weights)
