"""A forest plot: some figures side by side, each with its interval in every group."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from matplotlib.axes import Axes

from maxwidth._base.wording import printable
from maxwidth._show.drawing import INK, NEGATIVE, axes_or_new, height_of_names, label, name_ticks
from maxwidth._show.page import Plot

_MOST_GROUPS, _NAME_WIDTH = 24, 30
# Each figure has the axis from 0 to 1, and this much room before the next.
_GAP = 0.25


class Estimate(NamedTuple):
    value: float
    interval: tuple[float, float] | None


def forest_plot(
    title: str, names: Sequence[str], columns: Mapping[str, Sequence[Estimate | None]], notes: Sequence[str]
) -> Plot:
    """Each column has a share for each of the `names`, and one of the `notes` under its heading."""
    if len(names) > _MOST_GROUPS:
        title, names = f"{title}; the first {_MOST_GROUPS}", names[:_MOST_GROUPS]
    size = 8, 1.9 + height_of_names(names, _NAME_WIDTH) * len(names)
    return Plot(partial(_draw, title, names, columns, notes, size), size, title)


def _draw(
    title: str,
    names: Sequence[str],
    columns: Mapping[str, Sequence[Estimate | None]],
    notes: Sequence[str],
    size: tuple[float, float],
    ax: Axes | None,
) -> Axes:
    ax = axes_or_new(ax, size)
    starts = [place * (1 + _GAP) for place in range(len(columns))]
    for start, (heading, estimates), note in zip(starts, columns.items(), notes, strict=True):
        ax.axvspan(start, start + 1, color=INK, alpha=0.04, linewidth=0)
        ax.axvline(start + 0.5, color="white")
        text = f"{heading}\n{note}".strip()
        below = {
            "xycoords": ax.get_xaxis_transform(),
            "textcoords": "offset points",
            "ha": "center",
            "va": "top",
        }
        ax.annotate(text, (start + 0.5, 0), (0, -22), **below)  # type: ignore[arg-type]
        for line, one in enumerate(estimates[: len(names)]):
            if one:
                ax.plot(start + one.value, line, "s", color=NEGATIVE, zorder=3)
            if one and one.interval:
                ax.hlines(line, start + one.interval[0], start + one.interval[1], color=INK, linewidth=1.3)
    ax.set_xticks([start + at for start in starts for at in (0, 0.5, 1)], ["0", "0.5", "1"] * len(starts))
    name_ticks(ax.yaxis, names, _NAME_WIDTH)
    ax.set(xlim=(-0.05, starts[-1] + 1.05), ylim=(len(names) - 0.5, -0.5))
    label(ax, printable(title), "", "", None)
    return ax
