"""Tell rows that were given twice from rows that are alike by chance. A *mark* is a hash of a row's cells."""

import math
from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np
from scipy.special import gammaln

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError

# A copy has at least so many different rows, since the first rows of two sorted files are often alike.
_TELLING = 6
_FIRST_ROWS = 50
# How seldom any two of the parts may be alike by chance, if they are to be called copies.
_BY_CHANCE = 1e-4


def looks_doubled(marks: Array) -> bool:
    """Whether too many rows occur exactly twice, or exactly three times.

    Let f(k) rows occur k times. For independent draws from any population, k! f(k) is about log-convex in k. Where most
    rows are alike anyway, nothing can be told.
    """
    times = np.unique(marks, return_counts=True)[1]
    found = np.bincount(times, minlength=5)[1:5]
    least, most = ((found + sign * (3 * np.sqrt(found) + 3)).clip(0) * [1, 2, 6, 24] for sign in (-1, 1))
    return 3 * len(times) >= len(marks) and bool((least[1:3] ** 2 > most[:2] * most[2:]).any())


def copied(marks: Array, parts: Array) -> tuple[int, int] | None:
    """Two files or batches that begin with the same rows, or hold the same rows in any order, beyond chance.

    `parts` has each row's part as a number. Among many small parts with coarse readings, some are alike by chance.
    """
    own, first_with = _split(marks, parts), dict[tuple[bool, bytes], int]()
    frequencies = cache(lambda: np.unique(marks, return_counts=True))

    def is_unlikely(rows: Array, shuffled: bool) -> bool:
        (kinds, times), (every, overall) = np.unique(rows, return_counts=True), frequencies()
        log_chance = times @ np.log(overall[np.searchsorted(every, kinds)] / len(marks))
        log_orders = gammaln(len(rows) + 1) - gammaln(times + 1).sum() if shuffled else 0
        rare = log_chance + log_orders < math.log(_BY_CHANCE / math.comb(len(own), 2))
        return len(kinds) >= _TELLING and bool(rare)

    for number, rows in own.items():
        for shuffled, content in ((False, rows[:_FIRST_ROWS]), (True, np.sort(rows))):
            twin = first_with.setdefault((shuffled, content.tobytes()), number)
            if twin != number and is_unlikely(content, shuffled):
                return twin, number
    return None


def overlapping(marks: Array, files: Array) -> tuple[int, int] | None:
    """Two files that share rows beyond chance. `files` has each row's file as a number."""
    if len(own := _split(marks, files)) < 2:
        return None
    numbers = list(own)
    distinct = {number: np.unique(rows, return_counts=True) for number, rows in own.items()}
    every = np.concatenate([kinds for kinds, _ in distinct.values()])
    holder = np.repeat(numbers, [len(kinds) for kinds, _ in distinct.values()])[
        order := np.argsort(every, kind="stable")
    ]
    shared = np.flatnonzero(np.diff(every[order]) == 0)
    for pair, both in Counter(zip(holder[shared].tolist(), holder[shared + 1].tolist(), strict=True)).items():
        # Rows of two files are alike by chance no more often than rows of one file are.
        alike = sum(float(distinct[one][1] @ (distinct[one][1] - 1)) for one in pair) + 2
        sizes = [len(own[one]) for one in pair]
        if both > 10 + 10 * alike * sizes[0] * sizes[1] / sum(size**2 for size in sizes):
            return pair
    return None


def _split(marks: Array, parts: Array) -> dict[int, Array]:
    order = np.argsort(parts, kind="stable")
    marks, (numbers, starts) = marks[order], np.unique(parts[order], return_index=True)
    ends = pairwise([*starts, len(marks)])
    return {int(number): marks[a:b] for number, (a, b) in zip(numbers, ends, strict=True)}


def shared_rows(first: str, second: str) -> InputError:
    return InputError(
        f"{first} and {second} share rows, which would count twice as evidence. Give each row once."
    )


def doubled_rows() -> InputError:
    return InputError(
        "Many rows occur twice, more than chance allows, and would count twice as evidence. Drop the copies or, "
        "if they are repeated readings of one patient or part, name its column as the cluster."
    )
