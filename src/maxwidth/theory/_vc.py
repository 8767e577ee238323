"""The VC bound in its three forms. `growth` is the growth function at 2n, and may be any size of integer."""

import math
import numbers

from maxwidth._base.errors import InputError, positive_number, real, share, whole
from maxwidth._base.wording import shown
from maxwidth.theory._checks import least_rows


def vc_probability(n: int, growth: int, epsilon: float) -> float:
    """4 growth exp(-epsilon^2 n / 8), or 1 if that is more.

    It bounds the chance that any hypothesis has errors in and out of the sample more than epsilon apart.

    Examples
    --------
    >>> round(vc_probability(n=10_000, growth=20_001, epsilon=0.1), 3)
    0.298
    """
    epsilon = positive_number("epsilon", epsilon)
    return math.exp(min(0.0, math.log(4) + _log_growth(growth) - epsilon * epsilon * whole("n", n, 1) / 8))


def vc_epsilon(n: int, growth: int, delta: float) -> float:
    """sqrt(8/n * ln(4 growth / delta)): the error bar that holds for all hypotheses with probability 1 - delta.

    Examples
    --------
    >>> round(vc_epsilon(n=100, growth=201, delta=0.1), 3)
    0.848
    """
    return _epsilon(whole("n", n, 1), _log_growth(growth), share("delta", delta))


def vc_sample_size(epsilon: float, delta: float, dimension: int) -> int:
    """The least n whose `vc_epsilon` is at most epsilon, with the growth function taken as (2n)^d + 1.

    Examples
    --------
    >>> vc_sample_size(epsilon=0.1, delta=0.1, dimension=3)
    29300
    """
    epsilon = positive_number("epsilon", epsilon)
    delta = share("delta", delta)
    dimension = whole("dimension", dimension)

    def enough(n: int) -> bool:
        log_power = dimension * math.log(2 * n)
        return _epsilon(n, log_power + math.log1p(math.exp(-log_power)), delta) <= epsilon

    if (size := least_rows(enough, 10**300)) is None:
        raise InputError(f"epsilon = {epsilon} needs more than 10^300 rows.")
    return size


def _epsilon(n: int, log_growth: float, delta: float) -> float:
    return math.sqrt(8 / n * (math.log(4) + log_growth - math.log(delta)))


def _log_growth(growth: int) -> float:
    exact = isinstance(growth, numbers.Integral) and not isinstance(growth, bool)
    if (growth if exact else real("growth", growth)) < 1:
        raise InputError(f"growth must be at least 1; got {shown(growth)}.")
    return math.log(growth)
