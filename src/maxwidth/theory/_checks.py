"""The checks that the functions of `theory` share."""

import math
from collections.abc import Callable
from fractions import Fraction

from maxwidth._base.errors import InputError, positive_number, whole
from maxwidth._columns.domain import as_typed

MOST_ROWS = 10**18
# About a minute of plain Python, and a few GB of results.
MOST_STEPS = 400_000_000


def errors_among(errors: int, m: int) -> tuple[int, int]:
    m = whole("m", m, 1)
    return whole("errors", errors, 0, m), m


def exact_ratio(length: float, gamma: float) -> Fraction:
    """B / gamma on the decimals as typed, for floors and ceilings."""
    return as_typed(positive_number("length", length)) / as_typed(positive_number("gamma", gamma))


def float_ratio(length: float, gamma: float) -> float:
    return positive_number("length", length) / positive_number("gamma", gamma)


def refuse_if_large(what: str, size: int, steps_each: int = 1) -> None:
    """Stop an enumeration before it starts, if it would run for more than about a minute."""
    if size * steps_each > MOST_STEPS:
        count = f"{size:,}" if size < 10**15 else f"about 10^{round(math.log10(size))}"
        raise InputError(
            f"That means {count} {what}, which would take more than about a minute. Ask for fewer."
        )


def binomial_sum(n: int, terms: int) -> int:
    """C(n, 0) + ... + C(n, terms - 1)."""
    if terms > n:
        refuse_if_large("binary digits", n, 40)
        return 2**n
    refuse_if_large("binomial coefficients", terms, 1 + terms * n.bit_length() // 1000)
    total, term = 0, 1
    for index in range(terms):
        total += term
        term = term * (n - index) // (index + 1)
    return total


def least_rows(enough: Callable[[int], bool], most: int = MOST_ROWS) -> int | None:
    """A number of rows that is enough when one fewer is not, by bisection; None if `most` is too few."""
    low, high = 0, 1
    while not enough(high):
        if high == most:
            return None
        low = high
        high = min(2 * high, most)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if enough(middle) else (middle, high)
    return high
