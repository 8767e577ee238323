"""Choose a few bands whose risk only rises, or only falls. docs/proofs/scores.md describes the method.

Of the ways to join neighbouring steps of the isotonic fit, it finds the one with the greatest log likelihood less a
price for each band. For K bands and B steps that takes time K B². Of equal ways it takes the one with fewer bands.
"""

from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import xlogy

from maxwidth._analyses.wide.association import rises_or_falls
from maxwidth._analyses.wide.round_edges import round_edge
from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, choice, real, whole
from maxwidth._columns.keys import Key
from maxwidth._columns.scale import Scale
from maxwidth._tally.tally import Tally

# Two neighbours stay apart only if a likelihood ratio test at 5% would tell them apart.
_PRICE = 1.92
_MOST_BANDS = 20
_MOST_CELLS, _MOST_STEPS = 4096, 256
# A rounder edge may cost this much log likelihood, or this share of all that the bands gain if that is more.
_ROUNDING, _ROUNDING_SHARE = 0.5, 0.002
# A turn of the risk is looked for in so many cells. It must gain this much log likelihood over a risk
# that does not turn, and this share of all that it gains over a constant one.
_TURN_CELLS, _TURN, _TURN_SHARE = 20, 10.0, 0.05


class BandLimits(NamedTuple):
    """At most so many bands, each with at least this share of the rows. `direction` is where the higher risks lie."""

    most: int = 5
    min_share: float = 0.05
    direction: str | None = None


def read_limits(max_bands: Any, min_share: Any, direction: Any) -> BandLimits:
    if not 0 <= (least := real("min_share", min_share)) <= 0.5:
        raise InputError(f"min_share must lie from 0 to 0.5; got {least:g}. For 5%, pass 0.05.")
    way = None if direction is None else choice("direction", direction, ("higher", "lower"))
    return BandLimits(whole("max_bands", max_bands, 1, _MOST_BANDS), least, way)


class Banding(NamedTuple):
    """The number of cells below each edge, and whether the risk rises from left to right."""

    gaps: list[int]
    rises: bool


def best_bands(tally: Tally, limits: BandLimits) -> Banding:
    ends = _even_ends(tally.mass, _MOST_CELLS)
    ways = [True, False] if limits.direction is None else [limits.direction == "higher"]
    if not rises_or_falls(np.diff(tally.mass[ends], axis=0)):
        return Banding([], ways[0])
    found = []
    for rises in ways:
        cells = np.diff(tally.mass[ends], axis=0)
        sizes = cells.sum(axis=1)
        blocks = isotonic_regression(cells[:, 1] / sizes, weights=sizes, increasing=rises).blocks
        steps = ends[blocks]
        steps = steps[_even_ends(tally.mass[steps], _MOST_STEPS)]
        value, kept = joined(tally.mass[steps], limits.most, _fewest(tally, limits))
        found.append((value, Banding(steps[kept].tolist(), rises)))
    return max(found, key=lambda one: one[0])[1]


def joined(totals: Array, most: int, fewest: float) -> tuple[float, list[int]]:
    """The best value, and the places among the running `totals` at which one band ends and the next begins."""
    between = (totals[None] - totals[:, None]).clip(0)
    sizes = between.sum(axis=2)
    values = np.where((sizes >= fewest) & (sizes > 0), _log_likelihood(between) - _PRICE, -np.inf)
    best, starts = [values[0]], []
    for _ in range(most - 1):
        tried = best[-1][:, None] + values
        starts.append(tried.argmax(axis=0))
        best.append(tried.max(axis=0))
    edges = int(np.argmax([one[-1] for one in best]))
    places = [len(totals) - 1]
    for start in reversed(starts[:edges]):
        places.append(int(start[places[-1]]))
    return float(best[edges][-1]), places[:0:-1]


def round_edges(tally: Tally, scale: Scale, banding: Banding, limits: BandLimits) -> list[Key]:
    """Round each edge in turn, as far as the bands keep their sizes, their order and nearly all their likelihood."""
    ends = [0, *banding.gaps, len(tally)]
    totals, fewest = tally.mass, _fewest(tally, limits)

    def fit(ends: list[int]) -> float:
        if any(first >= stop for first, stop in pairwise(ends)):
            return -np.inf
        bands = np.diff(totals[ends], axis=0)
        # An expected risk counts up to half a row for a class that its band lacks, and must keep the order too.
        softened = np.where(bands > 0, bands, 0.5)
        rises = np.diff(softened[:, 1] / softened.sum(axis=1)) * (1 if banding.rises else -1)
        allowed = (rises > 0).all() and (bands.sum(axis=1) >= fewest).all()
        return float(_log_likelihood(bands).sum()) if allowed else -np.inf

    slack = max(_ROUNDING, _ROUNDING_SHARE * (fit(ends) - float(_log_likelihood(totals[-1]))))

    def will_do(place: int, gap: int) -> bool:
        return fit([*ends[:place], gap, *ends[place + 1 :]]) > fit(ends) - slack

    keys = []
    for place in range(1, len(ends) - 1):
        key, ends[place] = round_edge(tally, scale, ends[place], partial(will_do, place))
        keys.append(key)
    return keys


def turn_of(tally: Tally) -> str | None:
    """Whether the risk is clearly "high" at both ends, or "low" at both, which such bands cannot show.

    The best risk that turns once is compared with the best that only rises or only falls.
    """
    totals = tally.mass[_even_ends(tally.mass, _TURN_CELLS)]
    cells = np.diff(totals, axis=0)
    flat = float(_log_likelihood(totals[-1]))
    monotone = max(_isotonic_fit(cells, True), _isotonic_fit(cells, False))
    turning = [
        (_isotonic_fit(cells[:place], rises) + _isotonic_fit(cells[place:], not rises), ends)
        for rises, ends in ((False, "high"), (True, "low"))
        for place in range(1, len(cells))
    ]
    best, ends = max(turning, default=(flat, ""))
    return ends if best - monotone > max(_TURN, _TURN_SHARE * (best - flat)) else None


def _isotonic_fit(cells: Array, rises: bool) -> float:
    """The log likelihood of the best risk that only rises, or only falls."""
    sizes = cells.sum(axis=1)
    blocks = isotonic_regression(cells[:, 1] / sizes, weights=sizes, increasing=rises).blocks
    return float(_log_likelihood(np.add.reduceat(cells, blocks[:-1])).sum())


def _fewest(tally: Tally, limits: BandLimits) -> float:
    """A little less than the share, so that 5% of 300 rows is 15."""
    return float(tally.mass[-1].sum()) * limits.min_share * (1 - 1e-12)


def _even_ends(totals: Array, most: int) -> Array:
    """The places among the running `totals` that divide them into at most so many runs, of about equal weight."""
    if len(totals) <= most + 1:
        return np.arange(len(totals))
    running = totals[:, 0] + totals[:, 1]
    places = np.searchsorted(running, running[-1] * np.arange(1, most) / most)
    return np.unique(np.concatenate([[0, len(totals) - 1], places]))


def _log_likelihood(rows: Array) -> Array:
    sizes = rows.sum(axis=-1)
    return xlogy(rows, rows).sum(axis=-1) - xlogy(sizes, sizes)
