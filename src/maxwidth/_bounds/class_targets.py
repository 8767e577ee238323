"""Bounds for a target on one class. How many of its rows may be lost is fixed from their number alone."""

import math
from bisect import bisect_left
from typing import Literal, TypeAlias

from maxwidth._bounds.binomial import upper_limit

# Where the rows that a rule keeps lie: on one side of a cut, between two cuts, or beyond them.
Kept: TypeAlias = Literal["beside", "between", "beyond"]


def target_bound(errors: float, rows: int, delta: float, kept: Kept = "beside") -> float:
    """An upper bound on the true share that is lost, by every rule at once that loses at most `errors` rows."""
    if kept == "between":  # the errors can be split between the two ends in errors + 1 ways
        return upper_limit(errors + 1, rows, math.log(delta / (errors + 1)))
    return upper_limit(errors, rows, math.log(delta if kept == "beside" else delta / (rows + 1)))


def most_errors(rows: int, level: float, delta: float, kept: Kept = "beside") -> int:
    """The most rows that a rule may lose and still keep a true share of `level`; -1 if there are too few."""
    return (
        bisect_left(range(rows), True, key=lambda errors: target_bound(errors, rows, delta, kept) > 1 - level)
        - 1
    )


def fewest_rows(level: float, delta: float, kept: Kept = "beside") -> int:
    """The fewest rows that can guarantee `level`, when none of them is lost."""
    return bisect_left(range(2**62), True, key=lambda rows: target_bound(0, rows, delta, kept) <= 1 - level)
