"""Tell rows that were given twice from rows that are alike by chance. A *mark* is a hash of a row's cells."""

from collections import Counter
from itertools import pairwise

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError

# So many different rows do not come twice in the same order, or in the same numbers, by chance.
_TELLING = 6
_FIRST_ROWS = 50


def looks_doubled(marks: Array) -> bool:
    """Whether too many rows occur exactly twice, or exactly three times.

    Let f(k) rows occur k times. For independent draws from any population, k! f(k) is about log-convex in k. Where most
    rows are alike anyway, nothing can be told.
    """
    times = np.unique(marks, return_counts=True)[1]
    found = np.bincount(times, minlength=5)[1:5]
    least, most = ((found + sign * (3 * np.sqrt(found) + 3)).clip(0) * [1, 2, 6, 24] for sign in (-1, 1))
    return 3 * len(times) >= len(marks) and bool((least[1:3] ** 2 > most[:2] * most[2:]).any())


def overlapping(marks: Array, files: Array) -> tuple[int, int] | None:
    """Two files that share rows beyond chance. `files` has each row's file as a number, and never falls."""
    numbers, starts = np.unique(files, return_index=True)
    own = {
        int(number): marks[a:b]
        for number, (a, b) in zip(numbers, pairwise([*starts, len(marks)]), strict=True)
    }
    first_with: dict[bytes, int] = {}
    distinct = {number: np.unique(rows, return_counts=True) for number, rows in own.items()}
    for number, rows in own.items():
        for content in (rows[:_FIRST_ROWS], np.sort(rows)):
            telling = len(np.unique(content)) >= _TELLING
            if telling and (twin := first_with.setdefault(content.tobytes(), number)) != number:
                return twin, number
    if len(own) < 2:
        return None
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


def doubled_rows() -> InputError:
    return InputError(
        "Many rows occur twice, more than chance allows, and would count twice as evidence. Drop the copies or, "
        "if they "
        "are repeated readings of one patient or part, name its column as the cluster."
    )
