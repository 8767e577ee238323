"""A plot of a few named numbers, for a result that has no rows to draw."""

from collections.abc import Mapping
from functools import partial

from matplotlib.axes import Axes

from maxwidth._show.drawing import INK, NEGATIVE, axes_or_new, height_of_names, label, name_ticks
from maxwidth._show.page import Plot

_MOST_BARS = 20
_NAME_WIDTH = 36
# Where the longest bar is so many times the shortest, the axis is logarithmic.
_LOG_FROM = 30


def bar_plot(
    title: str,
    axis: str,
    values: Mapping[str, float],
    ranges: Mapping[str, tuple[float, float]] | None = None,
) -> Plot:
    """A bar for each of the first `values`, and over it a line for its range if it has one."""
    values = dict(list(values.items())[:_MOST_BARS])
    size = 8, 1.4 + height_of_names(values, _NAME_WIDTH) * max(len(values), 1)
    return Plot(partial(_draw, title, axis, values, ranges or {}, size), size, title)


def _draw(
    title: str,
    axis: str,
    values: Mapping[str, float],
    ranges: Mapping[str, tuple[float, float]],
    size: tuple[float, float],
    ax: Axes | None,
) -> Axes:
    ax = axes_or_new(ax, size)
    lengths = list(values.values())
    is_wide = not ranges and 0 < _LOG_FROM * min(lengths, default=0) < max(lengths, default=0)
    bars = ax.barh(range(len(values)), lengths, height=0.6, color=NEGATIVE, alpha=0.6, log=is_wide)
    if not ranges:
        ax.bar_label(bars, [f"{length:,.0f}" for length in lengths], padding=3, size=9)
        ax.margins(x=0.1)
    name_ticks(ax.yaxis, list(values), _NAME_WIDTH)
    for place, name in enumerate(values):
        if name in ranges:
            ax.hlines(place, *ranges[name], color=INK, linewidth=1.8)
    ax.invert_yaxis()
    label(ax, title, f"{axis}, on a log scale" if is_wide else axis, "", None)
    return ax
