"""Lay a measurement along a plot's axis: on a scale that suits it, and without its wildest values."""

import numpy as np
from matplotlib import dates, ticker
from matplotlib.axes import Axes

from maxwidth._base.compiled import Array
from maxwidth._columns.scale import zone
from maxwidth._show.bars import MOST_BARS
from maxwidth._show.drawing import Ruler
from maxwidth._tally.tally import Tally

# The share of the rows at each end that may be left out, so that a wild value does not squash the rest.
_TAIL = 0.005
# Over a wider range, matplotlib's ticks on a log scale can overflow.
_WIDEST_LOG = 1e100


def spread_values(tally: Tally, ruler: Ruler) -> tuple[Array, Array]:
    """Places to draw, with their rows. A coarse cell gets several, since it may span several bars."""
    finite = np.isfinite(tally.low) & np.isfinite(tally.high)
    if not finite.any():
        return np.zeros(1), np.zeros((1, 2))
    sizes = tally.sizes()
    parts_if_coarse = np.ceil(np.minimum(sizes, sizes / tally.rows * 2**17))
    parts = np.where(tally.coarse, parts_if_coarse, 1).astype(int) * finite
    cell = np.repeat(np.arange(len(tally)), parts)
    along = (np.arange(len(cell)) - (np.cumsum(parts) - parts)[cell] + 0.5) / parts[cell]
    low = ruler.positions(tally.low)[cell]
    high = ruler.positions(tally.high)[cell]
    return low + along * (high - low), np.diff(tally.count, axis=0)[cell] / parts[cell, None]


def choose_axis(ax: Axes, values: Array, rows: Array, cuts: Array, ruler: Ruler) -> Array:
    """Set a scale that suits the values, and return which of them to draw."""
    running = np.cumsum((rows / np.maximum(rows.sum(axis=0), 1)).sum(axis=1))  # a rare class weighs as much

    def quantile(share: float) -> float:
        return float(values[np.searchsorted(running, share * running[-1])])

    low = min([quantile(_TAIL), *cuts[:1]])
    high = max([quantile(1 - _TAIL), *cuts[-1:]])
    inside = (values >= low - (high - low) / 2) & (values <= high + (high - low) / 2)
    if ruler.dates:
        timezone = zone(ruler.scale.timezone or "UTC")
        locator = dates.AutoDateLocator(tz=timezone)
        ax.xaxis.set(major_locator=locator, major_formatter=dates.ConciseDateFormatter(locator, tz=timezone))
    elif len(values) > MOST_BARS and 0 < 5 * (quantile(0.75) - low) < high - low < _WIDEST_LOG:
        if values[0] > 0:
            ax.set_xscale("log")
        else:
            quartiles = [quantile(0.25), quantile(0.5), quantile(0.75)]
            typical = max(float(np.median(np.abs(quartiles))), (high - low) / 1e4)
            ax.set_xscale("symlog", linthresh=10 ** np.ceil(np.log10(typical)))
        ax.xaxis.set_major_formatter("{x:,g}")
        ax.xaxis.set_minor_formatter(ticker.NullFormatter())
    return inside


def axis_name(ax: Axes, ruler: Ruler) -> str:
    return ruler.name + ("" if ax.get_xscale() == "linear" else ", on a log scale")
