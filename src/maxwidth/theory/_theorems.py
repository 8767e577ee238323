"""The theorems of Anthony and Ratsaby, and a sharper one of the same kind.

Throughout, m rows are drawn independently from a domain whose `length` B was fixed beforehand, and each
statement holds with probability at least 1 - `delta`.
"""

import math

from maxwidth._base.errors import InputError, share, whole
from maxwidth._bounds.width import sharp_bound, theorem_1_epsilon, theorem_2_epsilon, theorem_3_bound
from maxwidth.theory._checks import errors_among, exact_ratio, float_ratio


def regular_epsilon(m: int, gamma: float, delta: float, length: float) -> float:
    """Theorem 1: how far the true error of any gamma-regular rule can exceed its error on the rows.

    It is sqrt(8/m * (2k ln(em/k) + ln(2^(k+2) / delta))), with k = floor(B / 4 gamma + 1/2), for
    0 < gamma <= B/2. With fewer than 2k rows the theorem does not hold, and the answer is infinity.

    Examples
    --------
    >>> round(regular_epsilon(m=1000, gamma=0.1, delta=0.05, length=1), 3)
    0.615
    """
    ratio = exact_ratio(length, gamma)
    if ratio < 2:
        raise InputError(
            f"gamma must be at most half of length, as no rule is more regular; got {gamma} and {length}."
        )
    return theorem_1_epsilon(whole("m", m, 1), math.floor((ratio + 2) / 4), share("delta", delta))


def width_epsilon(m: int, gamma: float, delta: float, length: float, fixed: bool = False) -> float:
    """Theorem 2: how far the true error of any rule can exceed its width error, at every gamma at once.

    It is sqrt(8/m * (2B/gamma ln 3 + ln(32B / (delta gamma)))). With `fixed`, for a gamma chosen beforehand,
    it is equation 11: sqrt(8/m * (B/gamma ln 3 + ln(16 / delta))). A gamma beyond B counts as B.

    Examples
    --------
    >>> round(width_epsilon(m=1000, gamma=0.1, delta=0.05, length=1), 3)
    0.496
    """
    epsilon = theorem_2_epsilon(whole("m", m, 1), float_ratio(length, gamma), share("delta", delta), fixed)
    return float(epsilon)


def zero_error_bound(m: int, gamma: float, delta: float, length: float, fixed: bool = False) -> float:
    """Theorems 3 and 4: a bound on the true error of any rule with no width errors at gamma.

    It is 2/m * (2B/gamma ln 3 + ln(32B / (delta gamma))). With `fixed`, for a gamma chosen beforehand, it is
    2/m * (B/gamma ln 3 + ln(16 / delta)). A gamma beyond B counts as B.

    Examples
    --------
    >>> round(zero_error_bound(m=1000, gamma=0.1, delta=0.05, length=1), 3)
    0.061
    """
    return theorem_3_bound(whole("m", m, 1), float_ratio(length, gamma), share("delta", delta), fixed)


def sharp_width_bound(errors: int, m: int, gamma: float, delta: float, length: float) -> float:
    """A bound on the true error of any rule with this many width errors, at every gamma at once.

    It is U(errors, m, delta / (N (N+1) 3^N)), with N = floor(B/gamma) + 1 and U the exact binomial bound.

    Examples
    --------
    >>> round(sharp_width_bound(errors=0, m=1000, gamma=0.1, delta=0.05, length=1), 3)
    0.02
    """
    errors, m = errors_among(errors, m)
    return sharp_bound(errors, m, math.floor(exact_ratio(length, gamma)) + 1, share("delta", delta))
