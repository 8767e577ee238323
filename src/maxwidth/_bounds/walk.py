"""Which cuts are sure to meet a ppv target: walk down the rows from the top, testing at each rank.

A test that passes hands its level on to the next rank, so a long run of passes costs one test. After a failure the
walk waits for the next of a few starting ranks, which share delta. docs/proofs/targets.md has the proof. It takes time
in proportion to the logarithm of the rows for each start, since whole blocks of ranks are passed at once.
"""

import math
from collections import defaultdict

import numpy as np
from scipy.special import betaincc, rel_entr

from maxwidth._base.compiled import Array
from maxwidth._bounds.binomial import rows_for_no_errors

# The shares of delta: for the least rank that can pass, for a few ranks that forgive some wrong calls, and for many
# that catch a walk which has failed at all of those. They were tuned by simulation, and any others would be as valid.
_FIRST_SHARE, _MAIN_SHARE, _SPARE_SHARE = 0.45, 0.5, 0.05
_BLOCKS = 256


def starts(rows: int, target: float, delta: float) -> list[tuple[int, float]]:
    """The starting ranks and their levels, which add up to delta. They depend on nothing but these arguments."""
    first = rows_for_no_errors(target, _FIRST_SHARE * delta)
    if 8 * first > rows:  # too few rows for a second chance to be worth its price
        return [(rank, delta) for rank in [rows_for_no_errors(target, delta)] if rank < rows]
    # A start beyond the best cut wastes its level, so the main ones keep to the top third.
    second = min(7 * first // 2, rows // 3)
    main = [(second * 2**step, 0.75**step) for step in range((rows // 3 // second).bit_length())]
    steps = range(math.ceil(math.log(rows / first, 1.25)))
    spare = [(rank, 1 / (step + 1)) for step in steps if (rank := int(0.95 * rows / 1.25**step)) > first]
    levels = defaultdict(float, {first: _FIRST_SHARE * delta})
    for share, weighted in ((_MAIN_SHARE, main), (_SPARE_SHARE, spare)):
        total = sum(weight for _, weight in weighted)
        for rank, weight in weighted:
            levels[rank] += share * delta * weight / total
    return sorted(levels.items())


def passing_ranks(ranks: Array, wrongs: Array, target: float, delta: float) -> list[tuple[int, int]]:
    """The runs (first, last) of the numbers of rows that a cut may flag.

    `wrongs[i]` of the first `ranks[i]` rows are wrong calls, and between two such points all are, or none.
    """
    plan = starts(int(ranks[-1]), target, delta)
    runs = list[tuple[int, int]]()
    level = 0.0

    def first_failure(start: int, end: int, level: float) -> int:
        bounds = np.unique(np.linspace(start, end, min(_BLOCKS, end - start) + 1).round())
        # No rank of a block is worse than its first rank's right calls with its last one's wrong calls.
        right = bounds[:-1] - np.interp(bounds[:-1], ranks, wrongs)
        wrong = np.interp(bounds[1:] - 1, ranks, wrongs)
        for block in np.flatnonzero(~passes(right, wrong, target, level)):
            low, high = int(bounds[block]), int(bounds[block + 1])
            if (found := low if high == low + 1 else first_failure(low, high, level)) < high:
                return found
        return end

    for (start, share), end in zip(plan, [*(rank for rank, _ in plan[1:]), int(ranks[-1])], strict=False):
        carried = level > 0 and first_failure(start, start + 1, level) > start
        level = level + share if carried else share
        stop = first_failure(start, end, level)
        # A fresh start vouches only for the ranks after it.
        first = runs.pop()[0] if carried else start + 1
        runs.append((first, stop - 1))
        level = level if stop == end else 0.0
    return [(first, last) for first, last in runs if first <= last]


def passes(right: Array, wrong: Array, target: float, level: float) -> Array:
    """Whether so few wrong calls have a chance of at most `level`, were the share of right ones only `target`.

    The exact chance is slow to work out, and Chernoff's bound on either tail settles all but the close cases.
    """
    right = np.maximum(right, 0)
    rows = right + wrong
    tail = np.exp(-rel_entr(right, rows * target) - rel_entr(wrong, rows * (1 - target)))
    passed = right > rows * target
    close = (right > 0) & (2 * tail > np.where(passed, level, 1 - level))
    passed[close] = betaincc(wrong[close] + 1, np.maximum(right[close], 1), 1 - target) <= level
    return passed
