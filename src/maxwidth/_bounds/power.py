"""How many independent trials it takes to pass a test on their failures, with a stated chance.

That chance does not rise steadily with the trials: it falls with each further one, and jumps whenever the test allows
one more failure. So the answer is the least number that is enough together with every larger one.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from functools import cache, partial
from typing import TypeAlias

import numpy as np
from scipy.special import betainc, betaincc, rel_entr

# Whether so many failures in so many trials pass. Fewer failures, or more trials, must pass too.
Passes: TypeAlias = Callable[[int, int], bool]

# The chance over a random number of trials is summed at no more than this many of them, evenly spaced.
_MOST_TERMS = 300


def surely_enough(rate: float, bound: float, delta: float, power: float) -> int:
    """By Chernoff's bound, from here on a true `rate` of failures is shown, at level `delta`, to be below `bound`."""
    between = np.linspace(rate, bound, 101)[1:-1]
    to_bound, to_rate = (rel_entr(between, end) + rel_entr(1 - between, 1 - end) for end in (bound, rate))
    return math.ceil(np.maximum(-math.log(delta) / to_bound, -math.log1p(-power) / to_rate).min())


def fewest_trials(passes: Passes, rate: float, power: float, enough: int) -> int:
    """Step down from a number that is known to be `enough`.

    If n trials have at most k failures with the chance `power`, so have fewer. So every number down to the least that
    allows k failures is enough too.
    """
    trials = enough
    while trials:
        failures = bisect_left(range(trials), True, key=lambda most: _at_most(most, trials, rate) >= power)
        if not passes(failures, trials):
            break
        trials = failures + bisect_left(range(failures + 1, trials), True, key=partial(passes, failures))
    return trials + 1


def chance_of_passing(passes: Passes, rate: float, trials: int) -> float:
    allowed = bisect_left(range(trials), True, key=lambda failures: not passes(failures, trials)) - 1
    return _at_most(allowed, trials, rate)


def fewest_draws(passes: Passes, rate: float, power: float, trials: int, share: float) -> int:
    """The draws to make if only a `share` of them are trials: enough for `trials` on average, and for the power."""
    chance = cache(partial(chance_of_passing, passes, rate))

    def overall(draws: int) -> float:
        mean = draws * share
        reach = 6 * math.sqrt(draws * share * (1 - share)) + 6
        step = math.ceil(2 * reach / _MOST_TERMS)
        sizes = np.arange(max(int(mean - reach) // step * step, 0), min(int(mean + reach), draws) + 1, step)
        below = betainc(np.maximum(draws - sizes + 1, 1), np.maximum(sizes, 1), 1 - share) * (sizes > 0)
        return float(np.diff(below, append=1.0) @ [chance(size) for size in sizes.tolist()])

    draws = math.ceil(round(trials / share, 6))
    while overall(draws) < power:
        draws += math.ceil(draws / 200)
    return draws


def _at_most(failures: int, trials: int, rate: float) -> float:
    if not 0 <= failures < trials:
        return float(failures >= 0)
    return float(betaincc(failures + 1, trials - failures, rate))
