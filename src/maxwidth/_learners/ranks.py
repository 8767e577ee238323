"""Cuts on a few fixed order statistics, each with a guaranteed ppv or npv. docs/targets.md has the proof."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._bounds.binomial import upper_limit
from maxwidth._columns.keys import LARGEST_INT, LEAST_INT, Key
from maxwidth._tally.tally import Tally


class RankCut(NamedTuple):
    """A cut on a value that lies from `low` to `high`, and the (negative, positive) rows that it loses.

    Unless it is `settled`, coarse cells hide the value or the counts, and `bound` and `lost` are the best
    that they could be.
    """

    low: Key
    high: Key
    rises: bool
    from_top: bool
    settled: bool
    bound: float
    lost: tuple[int, int]


def tested_ranks(rows: int) -> list[int]:
    """ceil(10 * 1.25^i) while below the number of rows, and as many from the other end; the largest first."""
    steps = (-(-10 * 5**power // 4**power) for power in range(math.ceil(math.log(rows, 1.25))))
    return sorted({rank for step in steps if step < rows for rank in (step, rows - step)}, reverse=True)


def rank_cuts(tally: Tally, margin: Key, rises: bool, for_ppv: bool, delta: float) -> Iterator[RankCut]:
    """For each rank j, the cut on the (j + 1)-th value from the end at which the wanted class lies."""
    ranks, from_top, wanted = tested_ranks(tally.rows), rises == for_ppv, int(for_ppv)
    places = [tally.rows - 1 - rank if from_top else rank for rank in ranks]
    lows = _shifted(tally.low, margin, rises)
    highs = lows if tally.exact else _shifted(tally.high, margin, rises)
    least = _order_statistics(lows, tally, places)
    greatest = least if tally.exact else _order_statistics(highs, tally, places)

    def beyond(label: int, low: Key, high: Key, at_most: bool) -> int:
        ends, cut = (highs[label], low) if at_most == from_top else (lows[label], high)
        before = tally.count[np.searchsorted(ends, cut, side="right" if from_top else "left"), label]
        return int(tally.count[-1, label] - before if from_top else before)

    for low, high in zip(least, greatest, strict=True):
        right, wrong = beyond(wanted, low, high, True), beyond(1 - wanted, low, high, False)
        certain = (right, wrong) == (beyond(wanted, low, high, False), beyond(1 - wanted, low, high, True))
        if right and (low != high or np.isfinite(low)):
            bound = 1 - upper_limit(wrong, right + wrong, math.log(delta / len(ranks)))
            missed = tally.class_rows[wanted] - right
            lost = (wrong, missed) if for_ppv else (missed, wrong)
            yield RankCut(low, high, rises, from_top, bool(low == high) and certain, bound, lost)


def hiding_cells(tally: Tally, margin: Key, cut: RankCut) -> Array:
    """The cells that must be single values for a cut to be settled."""
    pairs = zip(_shifted(tally.low, margin, cut.rises), _shifted(tally.high, margin, cut.rises), strict=True)
    return np.any([(low <= cut.high) & (cut.low <= high) for low, high in pairs], axis=0)


def _shifted(keys: Array, margin: Key, rises: bool) -> tuple[Array, Array]:
    """The keys of the negatives and of the positives, each moved towards the other class by the margin."""
    if keys.dtype.kind == "f":
        with np.errstate(over="ignore"):
            up, down = keys + margin, keys - margin
    else:
        up, down = (
            np.minimum(keys, LARGEST_INT - margin) + margin,
            np.maximum(keys, LEAST_INT + margin) - margin,
        )
    return (up, down) if rises else (down, up)


def _order_statistics(keys: tuple[Array, Array], tally: Tally, places: list[int]) -> Array:
    both = np.concatenate(keys)
    order = np.argsort(both, kind="stable")
    running = np.cumsum(np.diff(tally.count, axis=0).T.ravel()[order])
    return both[order[np.searchsorted(running, places, side="right")]]
