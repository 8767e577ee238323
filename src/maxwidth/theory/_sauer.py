"""Sauer's lemma: B(N, k), the most dichotomies on N points of which no k points are shattered, and its bounds."""

import math
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, whole
from maxwidth.theory._checks import binomial_sum, refuse_if_large
from maxwidth.theory._hypotheses import checked_dichotomies, sign_rows


class Split(NamedTuple):
    """The prefixes, all points but the last, that occur once (`alpha`) and with both endings (`beta`)."""

    alpha: Array
    beta: Array


def sauer_bound(n: int, break_point: int) -> int:
    """B(n, k) by its formula: the sum of C(n, i) for i < k, which is 2^n when k > n.

    Examples
    --------
    >>> sauer_bound(n=4, break_point=3)
    11
    """
    return binomial_sum(whole("n", n), whole("break_point", break_point, 1))


def sauer_recursion(n: int, break_point: int) -> int:
    """B(n, k) by B(n, k) = B(n - 1, k) + B(n - 1, k - 1), from B(n, 1) = B(0, k) = 1.

    Examples
    --------
    >>> [sauer_recursion(6, k) for k in range(1, 7)]
    [1, 7, 22, 42, 57, 63]
    """
    n = whole("n", n)
    columns = min(whole("break_point", break_point, 1), n + 1)
    refuse_if_large("entries of the table", n * columns, 2 + min(n, columns * n.bit_length()) // 2000)
    row = [1] * columns
    for _ in range(n):
        row[1:] = map(int.__add__, row[1:], row[:-1])
    return row[-1]


def sauer_dichotomies(n: int, break_point: int) -> Array:
    """B(n, k) dichotomies that shatter no k points: all those with fewer than k points at +1.

    Examples
    --------
    >>> sauer_dichotomies(n=2, break_point=2).tolist()
    [[-1, -1], [1, -1], [-1, 1]]
    """
    size = sauer_bound(n, break_point)
    n = int(n)
    refuse_if_large("dichotomies", size, 20 + n // 2)
    subsets = (chosen for k in range(min(int(break_point), n + 1)) for chosen in combinations(range(n), k))
    return sign_rows([sum(1 << point for point in chosen) for chosen in subsets], n)


def split_dichotomies(dichotomies: Any) -> Split:
    """The split that proves the recursion. A list of distinct rows has len(alpha) + 2 len(beta) of them.

    If the list shatters no k points, neither do alpha and beta together, so they number at most B(N - 1, k).
    Beta shatters no k - 1, or the last point would make k, so it numbers at most B(N - 1, k - 1).

    Examples
    --------
    >>> [len(part) for part in split_dichotomies(sauer_dichotomies(4, 3))]
    [3, 4]
    """
    distinct = np.unique(checked_dichotomies(dichotomies), axis=0)
    prefixes = distinct[:, :-1]
    twice = (prefixes[1:] == prefixes[:-1]).all(axis=1)
    return Split(prefixes[~np.append(twice, False) & ~np.append(False, twice)], prefixes[1:][twice])


def polynomial_bound(n: int, dimension: int) -> int:
    """n^d + 1, which is at least B(n, d + 1).

    Examples
    --------
    >>> polynomial_bound(n=10, dimension=3)
    1001
    """
    n, dimension = whole("n", n, 1), whole("dimension", dimension)
    refuse_if_large("binary digits", dimension * (n - 1).bit_length(), 40)
    return n**dimension + 1


def sharp_polynomial_bound(n: int, dimension: int) -> float:
    """(e n / d)^d, which is at least B(n, d + 1) for n >= d >= 1. Past the largest float it is infinite.

    Examples
    --------
    >>> round(sharp_polynomial_bound(n=10, dimension=3))
    744
    """
    n, dimension = whole("n", n, 1), whole("dimension", dimension, 1)
    if n < dimension:
        raise InputError(f"(en/d)^d is a bound only if n is at least dimension; got {n} and {dimension}.")
    exponent = dimension * (1 + math.log(n / dimension))
    return math.exp(exponent) if exponent < 709 else math.inf
