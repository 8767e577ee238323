"""Choose the edges of a histogram's bars, so that rounded data do not look jagged.

Bars of equal width over whole numbers may hold two values and three in turn, which draws a comb that is not in the
data. So the edges are moved to the gaps between values.
"""

import numpy as np

from maxwidth._base.compiled import Array

MOST_BARS = 60
_LEAST_BARS = 8
# A gap between values that is wider than this many bars stays empty. A narrower one is put down to rounding.
_WIDEST_ROUNDING = 6


def bar_edges(places: Array, rows: Array, sets: int = 1) -> Array:
    """`places` are rising positions along the axis, and `rows` the (negative, positive) rows at each.

    The bars are wider if the rows are to be drawn as several `sets`.
    """
    gaps = np.diff(places)
    half = float(np.median(gaps)) / 2 if gaps.any() else max(abs(float(places[0])) / 100, 0.5)
    span = places[-1] - places[0]
    if len(places) <= MOST_BARS and len(places) * 4 * half > span and gaps.min(initial=np.inf) > half:
        reach = 0.4 * gaps.min(initial=2 * half)  # one bar for each value, with space between
        return np.column_stack([places - reach, places + reach]).ravel()
    sizes = rows.sum(axis=1)
    before = np.append(0, np.cumsum(sizes))

    def roughness(edges: Array) -> float:
        return np.abs(np.diff(before[np.searchsorted(places, edges)], 3)).sum()

    # Some widths suit the values better than others, such as whole weeks for working days.
    most = int(np.clip(1.5 * np.sqrt(before[-1] / sets), _LEAST_BARS, MOST_BARS))
    counts = np.arange(most, max(most / 2, _LEAST_BARS) - 0.25, -0.5)
    choices = (_stepped(places, sizes > 1, half, (span + 2 * half) / count) for count in counts)
    return min(choices, key=roughness)


def _stepped(places: Array, tied: Array, half: float, width: float) -> Array:
    """Edges about `width` apart. One that falls beside a repeated value moves to the middle of its gap.

    The next step starts from there, so every bar over evenly rounded values holds equally many of them.
    """
    edges = [places[0] - half]
    while edges[-1] <= places[-1]:
        edge = max(edges[-1] + width, np.nextafter(edges[-1], np.inf))
        # The gap that the edge falls in or, if the bar would then hold no value, the one after.
        after = max(np.searchsorted(places, edge), np.searchsorted(places, edges[-1]) + 1)
        if after < len(places) and tied[after - 1 : after + 1].any():
            middle = places[after - 1] / 2 + places[after] / 2
            if middle > edges[-1] and abs(middle - edge) <= _WIDEST_ROUNDING / 2 * width:
                edge = middle
        edges.append(edge)
    return np.array(edges)
