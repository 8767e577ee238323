"""Plot how far each cut moves between resamples."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from maxwidth._base.percent import stated_percent
from maxwidth._rules.cuts import segments_of
from maxwidth._show.drawing import INK, NEGATIVE, WIDE, Ruler, axes_or_new, label, legend
from maxwidth._show.page import Plot
from maxwidth._tally.tally import Tally

if TYPE_CHECKING:
    from maxwidth._analyses.stability.result import Stability

_BARS = 15


def cuts_plot(stability: Stability) -> Plot:
    return Plot(partial(_draw, stability), WIDE, "The cuts of the resamples, beside those of the rule")


def _draw(stability: Stability, ax: Axes | None) -> Axes:
    """Only the middle range is drawn, whose ends the summary gives anyway."""
    ax, own = axes_or_new(ax, WIDE), segments_of(stability.rule)
    intervals = stability._interval_keys()
    ends = np.unique(np.append(intervals, own.keys))
    ruler = Ruler(
        Tally.of_cells(ends, ends, np.ones((len(ends), 2))), own.scale, stability.rule.feature or "x"
    )
    for keys, interval in zip(stability._keys.T, intervals, strict=True):
        low, high = ruler.positions(interval)
        counts, edges = np.histogram(ruler.positions(keys), _BARS, (low, high))
        bars = ax.stairs(100 * counts / stability.repeats, edges, fill=True, color=NEGATIVE, alpha=0.6)
    lines = [ax.axvline(cut, color=INK, linewidth=1.3) for cut in ruler.positions(own.keys)]
    if ruler.dates:
        ax.xaxis_date()
    middle = f"the middle {stated_percent(stability.confidence)} of the resamples"
    legend(ax, [(bars, middle), (lines[0], "the rule's cut")], loc="best")
    label(ax, "How far the cuts move", ruler.name, "per cent of the resamples", None)
    return ax
