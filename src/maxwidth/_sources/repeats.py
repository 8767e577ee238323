"""Tell rows that were given twice from rows that are alike by chance. A *mark* is a hash of a row's cells."""

import math
from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np
from scipy.special import bdtr, gammaln

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError

# A copy has at least so many different rows, since the first rows of two sorted files are often alike.
_TELLING = 6
_FIRST_ROWS = 50
# How seldom any two of the parts may be alike by chance, if they are to be called copies.
_BY_CHANCE = 1e-4
# The same for rows that may be sorted. It is laxer, since a few rows overstate each one's share many times over.
_IF_SORTED = 0.02
# Of the files that may hold another's rows, so many of the smallest are tried.
_MOST_HOLDERS = 3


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
    own = _split(marks, parts)
    first_with = dict[tuple[bool, bytes], int]()
    frequencies = cache(lambda: np.unique(marks, return_counts=True))

    for number, rows in own.items():
        for shuffled, content in ((False, rows[:_FIRST_ROWS]), (True, np.sort(rows))):
            twin = first_with.setdefault((shuffled, content.tobytes()), number)
            if twin != number and len(kinds := np.unique(content)) >= _TELLING:
                every, overall = frequencies()
                shares = overall[np.searchsorted(every, kinds)] / len(marks)
                if _is_unlikely(content, shares, math.comb(len(own), 2), shuffled):
                    return twin, number
    return None


def contained(marks: Array, files: Array) -> tuple[int, int] | None:
    """Two files of which one has all the other's rows, in any order, beyond chance.

    `files` has each row's file as a number, counted from 0.
    """
    from scipy.sparse import csr_array

    if len(own := _split(marks, files)) < 2:
        return None
    every, places, overall = np.unique(marks, return_inverse=True, return_counts=True)
    held = csr_array((np.ones(len(marks), np.int64), (places, files)))  # how often each file has each row
    pairs = math.comb(len(own), 2)
    for number, rows in own.items():
        kinds, times = np.unique(rows, return_counts=True)
        kinds = np.searchsorted(every, kinds)
        if (overall[kinds] < 2 * times).any():
            continue
        rarest = np.argsort(overall[kinds])[:_FIRST_ROWS]
        has_them = (held[kinds[rarest]].toarray() >= times[rarest, None]).all(axis=0)
        holders = set(np.flatnonzero(has_them).tolist())
        for other in sorted(holders - {number}, key=lambda one: len(own[one]))[:_MOST_HOLDERS]:
            if _is_copied_into(rows, own[other], overall[kinds] / len(marks), pairs):
                return min(number, other), max(number, other)
    return None


def _is_copied_into(rows: Array, holder: Array, shares: Array, pairs: int) -> bool:
    """Whether `holder` has all the `rows`, and by chance would not: in one stretch, as all its own, or scattered."""
    places = len(holder) - len(rows) + 1
    if rows.tobytes() in holder.tobytes() and _is_unlikely(rows, shares, pairs * places, shuffled=False):
        return True
    kinds, which = np.unique(np.concatenate([rows, holder]), return_inverse=True)
    inner, outer = (np.bincount(part, minlength=len(kinds)) for part in np.split(which, [len(rows)]))
    if (inner > outer).any() or (inner == outer).sum() < _TELLING:
        return False
    if len(rows) == len(holder):
        return _is_unlikely(rows, shares, pairs, shuffled=True)
    # Deal each row to the smaller file with its share of them. It seldom gets at most half of every kind.
    chances = bdtr((inner + outer) // 2, inner + outer, len(rows) / len(which))
    return bool(np.log(chances).sum() < math.log(_BY_CHANCE / 2 / pairs))


def _is_unlikely(rows: Array, shares: Array, tries: int, shuffled: bool) -> bool:
    """Whether so many tries would seldom give these rows again. `shares` has each kind's share of all the rows.

    Their order counts in full only if they are plainly not sorted, since sorted rows that are alike have one order.
    """
    times = np.unique(rows, return_counts=True)[1]
    in_order = times @ np.log(shares) + math.log(tries)
    any_order = in_order + gammaln(len(rows) + 1) - gammaln(times + 1).sum()
    if shuffled:
        return bool(any_order < math.log(_BY_CHANCE))
    unsorted = np.count_nonzero(rows[1:] != rows[:-1]) >= 2 * max(len(times), _TELLING)
    rare_if_sorted = len(times) >= _TELLING and any_order < math.log(_IF_SORTED)
    return bool(in_order < math.log(_BY_CHANCE) and (unsorted or rare_if_sorted))


def overlapping(marks: Array, files: Array) -> tuple[int, int] | None:
    """Two files that share rows beyond chance. `files` has each row's file as a number."""
    if len(own := _split(marks, files)) < 2:
        return None
    numbers = list(own)
    distinct = {number: np.unique(rows, return_counts=True) for number, rows in own.items()}
    every = np.concatenate([kinds for kinds, _ in distinct.values()])
    order = np.argsort(every, kind="stable")
    holder = np.repeat(numbers, [len(kinds) for kinds, _ in distinct.values()])[order]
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
    marks = marks[order]
    numbers, starts = np.unique(parts[order], return_index=True)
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
