"""What a result keeps of the search, to describe it and to plot the statistic against the cut."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._columns.scale import Scale
from maxwidth._fit.round_cuts import round_cuts
from maxwidth._tally.tally import Tally

if TYPE_CHECKING:
    from maxwidth._analyses.survival.fitting import Request
    from maxwidth._analyses.survival.markers import Markers
    from maxwidth._analyses.survival.search import Cuts

# A summary lists so many columns.
SHOWN = 10
_MOST_POINTS = 2000


class Searched(NamedTuple):
    """The best column's statistic at its `cuts`, and at `round_cuts`, from which no row can be read."""

    cuts: Array
    sizes: Array
    round_cuts: Array
    round_sizes: Array
    chance: float  # what the best cut of a shuffle passes in 1 - confidence of them
    repeats: int
    min_share: float
    direction: str | None

    @classmethod
    def of(
        cls, markers: Markers, column: int, values: Array, curve: Cuts, shuffles: Array, asked: Request
    ) -> Searched:
        there = np.sort(values[~np.isnan(values)])
        cuts = values[curve.rows]
        scale = Scale()
        if (name := markers.names[column]) in markers.exact:
            keys, scale = markers.exact[name]
            there, cuts = keys[there.astype(np.int64)], keys[cuts.astype(np.int64)]
        best = curve.sizes.argmax()
        tally = Tally.of_groups(
            there, there, np.zeros(len(there), dtype=np.int64), np.ones(len(there))
        ).compact()
        rounded = np.union1d(round_cuts(tally, scale, cuts[best : best + 1]), cuts[best])
        # A round cut parts the rows as the highest value at or below it does.
        below = there[np.searchsorted(there, rounded, side="right") - 1]
        allowed = np.isin(below, cuts)
        kept = np.union1d(np.arange(0, len(cuts), 1 + len(cuts) // _MOST_POINTS), best)
        round_sizes = curve.sizes[np.searchsorted(cuts, below[allowed])]
        return cls(
            cuts=cuts[kept],
            sizes=curve.sizes[kept],
            round_cuts=rounded[allowed],
            round_sizes=round_sizes,
            chance=float(np.quantile(shuffles, asked.confidence, method="higher")),
            repeats=len(shuffles),
            min_share=asked.min_share,
            direction=asked.direction,
        )
