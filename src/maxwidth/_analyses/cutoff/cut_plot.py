"""Plot some figures against the place of the cut, each with its guaranteed band."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from maxwidth._analyses.cutoff.class_plot import ruler_of
from maxwidth._analyses.cutoff.other_cuts import OtherCut
from maxwidth._base.errors import choice
from maxwidth._base.percent import stated_percent
from maxwidth._columns.margin import Margin
from maxwidth._evidence.certificate import FIGURES
from maxwidth._evidence.text import small_print
from maxwidth._rules.cuts import segments_of
from maxwidth._show.drawing import INK, NEGATIVE, POSITIVE, WIDE, axes_or_new, label, legend
from maxwidth._show.value_axis import axis_name, choose_axis, spread_values
from maxwidth._tally.tally import Tally

if TYPE_CHECKING:
    from maxwidth._analyses.cutoff.result import Fit

CLASS_RATES, PREDICTIVE_VALUES = ("sensitivity", "specificity"), ("ppv", "npv")

_COLOURS = (POSITIVE, NEGATIVE, "#009e73", "#cc79a7")
# The ratios have no upper end, so they cannot share an axis with these.
_DRAWN = [name for name in FIGURES if not name.startswith("lr_")]


def plot_cuts(
    result: Fit,
    cuts: Sequence[OtherCut],
    ax: Axes | None,
    figures: Sequence[str] = CLASS_RATES,
    tally: Tally | None = None,
) -> Axes:
    """A band is the two-sided guarantee. It holds at every cut at once, and with a margin it is for the worst case.

    A report gives a `tally` for the axis. Its cuts lie several rows apart, so nothing is drawn between them.
    """
    names = [
        choice("A figure to draw", name, _DRAWN)
        for name in ([figures] if isinstance(figures, str) else figures)
    ]
    in_report, tally = tally is not None, tally or result._tally
    ax = axes_or_new(ax, WIDE)
    ruler = ruler_of(result, tally)
    found = result.certificate
    places = ruler.positions(np.concatenate([segments_of(cut.rule).keys for cut in cuts]))
    chosen = ruler.positions(segments_of(result.rule).keys)
    values, rows = spread_values(tally, ruler)
    shown = np.append(values[choose_axis(ax, values, rows, chosen, ruler)], chosen)
    along = np.concatenate([[min(shown.min(), places[0])], places, [max(shown.max(), places[-1])]])
    entries: list[tuple[Any, str]] = []
    for name, colour in zip(names, cycle(_COLOURS), strict=False):
        own = [getattr(cut.certificate, name) for cut in cuts]
        ends = np.array([(one.worst_case, *(one.interval or (None, None))) for one in own], float)
        if in_report:
            ax.vlines(places, ends[:, 1], ends[:, 2], color=colour, alpha=0.2, linewidth=3)
            line = ax.plot(places, ends[:, 0], "o", color=colour, markersize=2.5)[0]
        else:
            middle, low, high = np.pad(ends, ((1, 1), (0, 0)), "edge").T
            ax.fill_between(along, low, high, step="mid", color=colour, alpha=0.2, linewidth=0)
            line = ax.step(along, middle, where="mid", color=colour)[0]
        entries.append((line, FIGURES[name].short or name))
    entries += [(ax.axvline(cut, color=INK, linewidth=1.3), "the rule") for cut in chosen[:6]][:1]
    if shown.min() < shown.max():
        ax.set_xlim(shown.min(), shown.max())
    ax.set_ylim(min(0, ax.get_ylim()[0]) if "youden" in names else 0, 1.02)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    margin = Margin.of(found.margin)
    side = "below" if cuts[0].rule.starts_positive else "above"
    title = f"Guaranteed {stated_percent(found.confidence)} bands" if small_print(found) else "Along the cut"
    where = "held-out rows" if result._held_out else "these rows"
    y = f"on {where}" + (f", if off by under {margin}" if margin else "")
    label(ax, title, f"cut on {axis_name(ax, ruler)}; positive {side} it", y, None)
    legend(ax, entries, loc="best")
    return ax
