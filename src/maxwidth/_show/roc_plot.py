"""The ROC curves of several measurements in one plot."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import cycle
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from maxwidth._base.compiled import Array
from maxwidth._base.percent import stated_percent
from maxwidth._evidence.roc import Auc
from maxwidth._fit.round_cuts import FEWEST_ROWS
from maxwidth._show.brief import area_text
from maxwidth._show.drawing import INK, NEGATIVE, POSITIVE, axes_or_new, label, legend
from maxwidth._show.page import Plot

_COLOURS = (NEGATIVE, POSITIVE, "#009e73", "#cc79a7", "#e69f00", INK)
_SIZE = 8, 4.4


class Curves(NamedTuple):
    """For each measurement, the (negative, positive) rows that are flagged at each cut, from none to all."""

    flagged: Mapping[str, Array]
    aucs: Mapping[str, Auc]
    confidence: float


def rocs_plot(curves: Curves, for_a_report: Callable[[], Mapping[str, Array]] | None = None) -> Plot:
    """A report that draws the same rows elsewhere gives its own blocks, since two sets of them would tell more."""

    def blurred(ax: Axes | None) -> Axes:
        flagged = (
            for_a_report()
            if for_a_report
            else {name: _in_blocks(rows) for name, rows in curves.flagged.items()}
        )
        return _draw(curves._replace(flagged=flagged), ax)

    return Plot(partial(_draw, curves), _SIZE, "The ROC curve of each measurement, with its AUC", blurred)


def unit_square(ax: Axes) -> Axes:
    ax.set(xlim=(-0.02, 1), ylim=(0, 1.02))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    return ax


def _draw(curves: Curves, ax: Axes | None) -> Axes:
    ax = unit_square(axes_or_new(ax, _SIZE))
    ax.plot([0, 1], [0, 1], color="lightgrey", linewidth=1)
    entries = []
    for (name, rows), colour, style in zip(curves.flagged.items(), _COLOURS, cycle(("-", "--", "-."))):
        shares = rows / rows[-1]
        [line] = ax.plot(*shares.T, color=colour, linestyle=style)
        entries.append((line, f"{name}: {area_text(curves.aucs[name])}"))
    title = f"ROC curves, with each AUC and its approximate {stated_percent(curves.confidence)} interval"
    label(ax, title, "1 − specificity", "sensitivity", None)
    legend(ax, entries, 36, loc="lower left", bbox_to_anchor=(1.02, 0), frameon=False)
    return ax


def _in_blocks(rows: Array) -> Array:
    """Only so many points that no single row can be read from them."""
    totals, kept = rows.sum(axis=1), [0]
    while (end := int(np.searchsorted(totals, totals[kept[-1]] + FEWEST_ROWS))) < len(rows):
        kept.append(end)
    return rows[[*kept[: max(len(kept) - 1, 1)], -1]]
