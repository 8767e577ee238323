"""A decision curve: the net benefit of acting on a rule, for each risk at which one would just choose to act.

Vickers and Elkin, Medical Decision Making 26 (2006).
"""

from collections.abc import Mapping
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from maxwidth._base.compiled import Array
from maxwidth._show.drawing import INK, NEGATIVE, POSITIVE, WIDE, axes_or_new, label, legend
from maxwidth._show.page import Plot

_TITLE = "Decision curve: the gain from acting on the calls"


def thresholds(classes: Array) -> Array:
    """The risks to draw for so many (negative, positive) rows. They reach well past the share of positives."""
    most = min(0.99, max(0.05, 4 * classes[1] / classes.sum()))
    return np.linspace(0, most, 200)


def net_benefit(flagged: Array, classes: Array, risks: Array) -> Array:
    """The true positives, less the false ones at the odds of each risk, as a share of all the rows."""
    return (flagged[..., 1] - flagged[..., 0] * risks / (1 - risks)) / classes.sum()


def decision_plot(flagged: Mapping[str, Array], classes: Array, size: tuple[float, float] = WIDE) -> Plot:
    """For each of one or two rules, the (negative, positive) rows that it flags: always, or at each threshold."""
    return Plot(partial(_draw, flagged, classes, size), size, _TITLE)


def _draw(flagged: Mapping[str, Array], classes: Array, size: tuple[float, float], ax: Axes | None) -> Axes:
    ax = axes_or_new(ax, size)
    risks = thresholds(classes)
    entries = []
    for (name, rows), colour in zip(flagged.items(), (POSITIVE, NEGATIVE), strict=False):
        entries.append((ax.plot(100 * risks, 100 * net_benefit(rows, classes, risks), color=colour)[0], name))
    everyone = 100 * net_benefit(classes, classes, risks)
    entries.append(
        (ax.plot(100 * risks, everyone, color=INK, linestyle="--", linewidth=1)[0], "act on every row")
    )
    entries.append((ax.axhline(0, color=INK, linewidth=1), "act on none"))
    top = max(everyone[0], 0.1)
    ax.set(xlim=(0, 100 * risks[-1]), ylim=(-0.15 * top, 1.1 * top))
    legend(ax, entries, loc="best")
    label(ax, _TITLE, "the risk at which one would act (%)", "net benefit, per 100 rows", None)
    return ax
