"""Where a falling function crosses zero. `scipy.optimize` takes longer to import than a fit takes."""

import math
from collections.abc import Callable

_PRECISION = 1e-13


def falling_root(function: Callable[[float], float], low: float, high: float) -> float:
    """A point just at or past the root, where `function` is at most 0, so that a bound errs outwards.

    The caller knows that `function(low) > 0 >= function(high)`. This is the Illinois method, with a
    bisection every fourth step, which bounds the time and copes with infinite values.
    """
    at_low, at_high = function(low), function(high)
    step, moved_low = 0, None
    while high - low > _PRECISION * high and at_high != 0:
        step += 1
        point = high - at_high * (high - low) / (at_high - at_low) if at_high != at_low else math.nan
        if step % 4 == 0 or not low < point < high:
            point = (low + high) / 2
        value = function(point)
        if value <= 0:
            at_low /= 2 if moved_low is False else 1
            high, at_high, moved_low = point, value, False
        else:
            at_high /= 2 if moved_low else 1
            low, at_low, moved_low = point, value, True
    return high
