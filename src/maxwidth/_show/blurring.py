"""Stand-ins for the rows, from which a report draws its pictures so that none shows a single row.

The rows are put into blocks between the report's round cuts. Only a block's counts and its roughly rounded ends are
used: its rows are spread evenly from one end to the other.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._columns.keys import LARGEST_FLOAT, LARGEST_INT, LEAST_INT, Key
from maxwidth._columns.scale import Scale
from maxwidth._fit.round_cuts import FEWEST_ROWS, round_cuts
from maxwidth._rules.segments import Segments
from maxwidth._tally.tally import Tally

# How many places stand for all the rows, and the fewest for one block.
_PLACES, _FEWEST_PLACES = 2**13, 16


class Blur(NamedTuple):
    """The blocks begin at the cells `starts`. Each has its own rising `places`."""

    starts: Array
    places: list[Array]

    @classmethod
    def of(cls, tally: Tally, scale: Scale, rules: Sequence[Segments]) -> "Blur":
        own = np.concatenate([rule.cut_edges(scale) for rule in rules])
        edges = np.union1d(own, round_cuts(tally, scale, own))
        starts = _block_starts(
            tally, np.union1d(edges, [-np.inf, LARGEST_FLOAT]) if scale.is_float else edges
        )
        count = max(_PLACES // len(starts), _FEWEST_PLACES)
        sizes = tally.sizes()
        places = []
        for start, stop in zip(starts, [*starts[1:], len(tally)], strict=True):
            cell = start + int(sizes[start:stop].argmax())
            is_common = sizes[cell] >= FEWEST_ROWS > sizes[start:stop].sum() - sizes[cell]
            if (
                is_common and tally.low[cell] == tally.high[cell]
            ):  # many rows share it, and it hides the few others
                places.append(tally.low[cell : cell + 1])
            else:
                places.append(_spread(tally.low[start:stop], tally.high[start:stop], edges, scale, count))
        return cls(starts, places)

    def rows(self, of_cells: Array) -> Array:
        """The (negative, positive) rows at each place, from those in each cell."""
        counts = np.array([len(own) for own in self.places])
        return np.repeat(np.add.reduceat(of_cells, self.starts) / counts[:, None], counts, axis=0)

    def tally(self, of_rows: Tally) -> Tally:
        places = np.concatenate(self.places)
        return Tally.of_cells(places, places, self.rows(of_rows.cell_rows()))


def blurred(tally: Tally, scale: Scale, *rules: Segments) -> Tally:
    """No stand-in is put on the other side of a cut of the `rules` from all the rows of its block."""
    return Blur.of(tally, scale, rules).tally(tally)


def _block_starts(tally: Tally, edges: Array) -> Array:
    starts, rows = [0], tally.count.sum(axis=1)
    for cell in np.searchsorted(tally.high, edges, side="right").tolist():
        if min(rows[cell] - rows[starts[-1]], rows[-1] - rows[cell]) >= FEWEST_ROWS:
            starts.append(cell)
    return np.array(starts)


def _spread(low: Array, high: Array, edges: Array, scale: Scale, count: int) -> Array:
    """Even places over some cells, whose ends are rounded outwards, though not past an edge or past zero."""
    ends = np.append(low, high)
    if not len(ends := ends[np.isfinite(ends)]):
        return low[:1]
    least, most = ends.min().item(), ends.max().item()
    step = _round_step(
        Fraction(most) - Fraction(least) or (abs(Fraction(most)) if scale.is_float else 0) or 2
    )
    first = (math.ceil(Fraction(least) / step) - 1) * step
    last = (math.floor(Fraction(most) / step) + 1) * step
    floors: list[Key] = [
        -LARGEST_FLOAT if scale.is_float else LEAST_INT + 1,
        *edges[edges < high[0]][-1:].tolist(),
    ]
    ceilings: list[Key] = [
        LARGEST_FLOAT if scale.is_float else LARGEST_INT,
        *edges[edges >= most][:1].tolist(),
    ]
    if least >= 0:
        floors.append(0 if scale.is_float else -1)
    first = max(first, Fraction(max(floors)))
    last = min(last, Fraction(min(ceilings)))
    if scale.is_float:
        shares = (np.arange(count) + 0.5) / count
        return np.unique(float(first) * (1 - shares) + float(last) * shares)
    exact = (first + (last - first) * Fraction(2 * place + 1, 2 * count) for place in range(count))
    return np.unique(scale.as_keys([math.ceil(place) for place in exact]))


def _round_step(span: Fraction | int) -> Fraction:
    """The least of 1, 2 or 5 times a power of ten that is at least half the span."""
    power = Fraction(10) ** math.floor(math.log10(span.numerator) - math.log10(2 * span.denominator))
    return next(times * power for times in (1, 2, 5, 10, 20) if 2 * times * power >= span)
