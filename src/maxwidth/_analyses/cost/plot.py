"""Plot the mean cost against the share of the rows that is flagged."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from matplotlib.axes import Axes

from maxwidth._show.drawing import INK, NEGATIVE, POSITIVE, WIDE, axes_or_new, label, legend
from maxwidth._show.page import Plot

if TYPE_CHECKING:
    from maxwidth._analyses.cost.result import LeastCost

_TITLE = "The mean cost, as more rows are flagged"


def cost_plot(found: LeastCost) -> Plot:
    return Plot(partial(_draw, found), WIDE, _TITLE)


def _draw(found: LeastCost, ax: Axes | None) -> Axes:
    ax = axes_or_new(ax, WIDE)
    shares, costs = found._curve
    is_split = bool(found.learned_on and found.cap)
    [curve] = ax.plot(100 * shares, costs, color=NEGATIVE)
    flagged = 100 * (found.flagged.observed or 0)
    [point] = ax.plot(flagged, found.cost.observed or 0, "o", color=INK, clip_on=False)
    entries: list[tuple[Any, str]] = [
        (curve, "every cut, on the rows that chose it" if is_split else "every cut"),
        (point, "the rule, on the held-out rows" if is_split else "the rule"),
    ]
    if found.cost.bound is not None:
        entries.append(
            (ax.plot(flagged, found.cost.bound, "s", color=POSITIVE, clip_on=False)[0], "guaranteed at most")
        )
    ax.set_xlim(0, 100)
    ax.set_ylim(bottom=0)
    legend(ax, entries, loc="best")
    label(ax, _TITLE, "rows flagged, in per cent", "mean cost of a row", None)
    return ax
