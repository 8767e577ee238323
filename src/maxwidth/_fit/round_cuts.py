"""Choose the cuts at which a report may count the rows, so that its figures cannot give a row back.

The counts at two cuts tell how many rows of each class lie between them, so there are always several. A cut in the
middle of a gap would tell the sum of two rows' values, so each is a round value that no row has.
"""

import math
from bisect import bisect_left, insort
from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import pairwise

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._columns.durations import NANOSECONDS
from maxwidth._columns.keys import midpoints
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._rules.segments import Segments
from maxwidth._tally.tally import EdgeTotals, Tally

FEWEST_ROWS = 5
MOST_CUTS = 600

# In nanoseconds. Each is a multiple of the one before.
_CLOCK_STEPS = (
    *(times * 10**power for power in range(10) for times in (1, 5)),
    30 * NANOSECONDS["s"],
    *(times * NANOSECONDS["m"] for times in (1, 5, 30)),
    *(times * NANOSECONDS["h"] for times in (1, 6, 12)),
    *(times * NANOSECONDS["D"] for times in (1, 5, 10, 50, 100, 500, 1000)),
)


def round_cuts(tally: Tally, scale: Scale, fixed: Array, most: int = MOST_CUTS) -> Array:
    """Rising keys. Each has `FEWEST_ROWS` rows on either side, before the next key, `fixed` edge or end.

    The fullest stretch, in which both classes weigh the same, is split at its roundest value until there are `most`.
    """
    keys, steps = _roundest(tally.high[:-1], tally.low[1:], scale)
    rows = tally.count.sum(axis=1)
    passed = (tally.count / np.maximum(tally.count[-1], 1)).sum(axis=1)

    def split(start: int, stop: int) -> int | None:
        """The cell before which to cut the cells from `start` up to `stop`."""
        size = rows[stop] - rows[start]
        cells = np.arange(
            np.searchsorted(rows, rows[start] + FEWEST_ROWS),
            np.searchsorted(rows, rows[stop] - FEWEST_ROWS, side="right"),
        )
        if not len(cells):
            return None
        # A cut that needs many more digits than the rows' spacing does would pin its two neighbours down.
        quartiles = np.searchsorted(rows, rows[start] + size * np.array([0.25, 0.75])) - 1
        lower, upper = tally.low[quartiles].tolist()
        spacing = 0 if math.isinf(lower) or math.isinf(upper) else (upper - lower) / size
        cells = cells[steps[cells - 1] > spacing]
        off_centre = np.abs((passed[cells] - passed[start]) / (passed[stop] - passed[start]) - 0.5)
        best = np.lexsort((off_centre, -steps[cells - 1], off_centre > 0.4))[:1]
        return int(cells[best[0]]) if len(best) else None

    around = (np.searchsorted(ends, fixed, side="right") for ends in (tally.low, tally.high))
    bounds = np.unique(np.concatenate([[0, len(tally)], *around])).tolist()
    stretches = sorted((passed[start] - passed[stop], start, stop) for start, stop in pairwise(bounds))
    gaps: list[int] = []
    while stretches and len(gaps) < most:
        _, start, stop = heappop(stretches)
        if (cell := split(start, stop)) is not None:
            gaps.append(cell - 1)
            heappush(stretches, (passed[start] - passed[cell], start, cell))
            heappush(stretches, (passed[cell] - passed[stop], cell, stop))
    return keys[sorted(gaps)]


def well_spaced(
    keys: Array, own: Segments, scale: Scale, margin: Margin, totals_at: Callable[[Array], EdgeTotals]
) -> Array:
    """Which cuts a report can show beside its `own`.

    A margin counts the rows at two more edges of each cut. Between any two edges there must be no rows, or enough.
    """

    def rows_up_to(edges: Array) -> list[float]:
        """The last is the total."""
        return list(totals_at(edges).rows_up_to(edges).sum(axis=1))

    taken = sorted({0.0, *rows_up_to(own.edges(scale, margin).points)})
    cuts = [0.0, *rows_up_to(own.cut_edges(scale))]
    kept = np.zeros(len(keys), dtype=bool)
    for place in range(len(keys)):
        cut = Segments(keys[place : place + 1], scale, False, np.zeros(1, dtype=bool))
        below = rows_up_to(cut.keys)[0]
        new = sorted(set(rows_up_to(cut.edges(scale, margin).points)) - set(taken))
        nearby = (taken[bisect_left(taken, rows) - 1 :][:2] for rows in new)
        apart = [abs(rows - other) for rows, near in zip(new, nearby, strict=True) for other in near]
        if min([*apart, *np.diff(new), *(abs(below - other) for other in cuts)]) >= FEWEST_ROWS:
            kept[place] = True
            cuts.append(below)
            for rows in new:
                insort(taken, rows)
    return kept


def _roundest(low: Array, high: Array, scale: Scale) -> tuple[Array, Array]:
    """The roundest key strictly inside each gap, and the step of which it is a multiple.

    Where no key lies inside, as between two days, it is the lower end. A gap with an infinite end has the step 0.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        keys = low.copy()
        middle = midpoints(low, high)
        finite = np.isfinite(low) & np.isfinite(high)
        steps = np.where(finite, 0.9 * np.spacing(np.abs(low)) if scale.is_float else 0.9, 0.0)
        choices = _decimals(middle, low[finite], high[finite]) if scale.is_float else _whole(middle, scale)
        for step, nearest in choices:
            inside = finite & (low < nearest) & (nearest < high)
            keys[inside], steps[inside] = nearest[inside], step
    return keys, np.nan_to_num(steps)


def _decimals(middle: Array, low: Array, high: Array) -> Iterator[tuple[float, Array]]:
    """Rising steps, each with its multiples that are nearest to the `middle`."""
    if not len(low):
        return
    finest, coarsest = np.log10(np.clip([(high - low).min(), max(-low[0], high[-1])], 1e-300, 1e307))
    for power in range(math.floor(finest) - 1, math.ceil(coarsest) + 1):
        for times in (1, 5):
            step = times * 10.0**power
            units = np.round(middle / step) * times + 0.0
            yield step, units * 10.0**power if power >= 0 else units / 10.0**-power


def _whole(middle: Array, scale: Scale) -> Iterator[tuple[float, Array]]:
    """As `_decimals`, for int64 keys."""
    amounts = _CLOCK_STEPS if scale.unit else [times * 10**power for power in range(18) for times in (1, 5)]
    for step in (amount // scale.tick for amount in amounts if amount >= scale.tick):
        past = (middle % step + scale.offset % step) % step
        yield step, middle - past + np.where(2 * past >= step, step, 0)
