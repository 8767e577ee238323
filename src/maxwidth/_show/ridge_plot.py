"""Plot several sets of rows along one measurement, one above the other: classes with their grades, or groups."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from maxwidth._base.compiled import Array
from maxwidth._base.wording import counted, printable
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._fit.round_cuts import FEWEST_ROWS
from maxwidth._rules.segments import Segments
from maxwidth._show.bars import bar_edges
from maxwidth._show.blurring import Blur
from maxwidth._show.drawing import INK, NEGATIVE, POSITIVE, Ruler, label
from maxwidth._show.lettering import wrapped
from maxwidth._show.value_axis import axis_name, choose_axis, spread_values
from maxwidth._tally.tally import Tally

MOST_RIDGES = 24
_HEIGHT = 0.85
# The share of the axis that a segment's name takes when it is written upright.
_NAME_ROOM = 0.028


class Ridge(NamedTuple):
    """`rows` are the (negative, positive) rows in each cell of the tally that all the ridges share."""

    name: str
    rows: Array
    cuts: Segments | None = None
    hidden: bool = False


def size_for(ridges: int) -> tuple[float, float]:
    """In inches, for a plot of so many sets of rows."""
    return 8, max(3.2, 1.5 + 0.55 * min(ridges, MOST_RIDGES))


def blurred_ridges(
    cells: Tally, scale: Scale, ridges: Sequence[Ridge], cuts: Segments
) -> tuple[Tally, list[Ridge]]:
    blur = Blur.of(cells, scale, [cuts])
    return blur.tally(cells), [
        ridge._replace(rows=blur.rows(ridge.rows), hidden=ridge.rows.sum() < FEWEST_ROWS) for ridge in ridges
    ]


def draw_ridges(
    ax: Axes, cells: Tally, ruler: Ruler, ridges: Sequence[Ridge], cuts: Array, title: str
) -> tuple[dict[int, Any], list[Any]]:
    """Each histogram is scaled to its own peak. Return the bars of each class, and the ridges' own cuts."""
    values, rows = spread_values(cells, ruler)
    own = [ruler.positions(ridge.cuts.keys) if ridge.cuts else cuts[:0] for ridge in ridges]
    cuts = np.sort(np.concatenate([cuts, *own]))
    inside = choose_axis(ax, values, rows, cuts, ruler)
    transform = ax.xaxis.get_transform()
    beyond = cells.rows - round(rows[inside].sum())
    edges = transform.inverted().transform(
        bar_edges(transform.transform(values[inside]), rows[inside], len(ridges))
    )
    bars, lines = {}, []
    for level, (ridge, places) in enumerate(zip(ridges[::-1], own[::-1], strict=True)):
        values, rows = spread_values(Tally.of_cells(cells.low, cells.high, ridge.rows), ruler)
        for side, colour in enumerate(() if ridge.hidden else (NEGATIVE, POSITIVE)):
            if (heights := np.histogram(values, edges, weights=rows[:, side])[0]).any():
                tops = level + _HEIGHT * heights / heights.max()
                bars[side] = ax.stairs(tops, edges, baseline=level, fill=True, color=colour, alpha=0.6)
        ax.axhline(level, color=INK, linewidth=0.5)
        if len(places):
            lines.append(ax.vlines(places, level, level + 0.95, color=INK, linewidth=1.8))
    ends = transform.transform(np.array([min([edges[0], *cuts[:1]]), max([edges[-1], *cuts[-1:]])]))
    ax.set_xlim(*transform.inverted().transform(ends + np.array([-0.06, 0.06]) * (ends[1] - ends[0])))
    names = [
        f"{printable(ridge.name)}\n{counted(round(ridge.rows.sum()), 'row')}".strip()
        for ridge in ridges[::-1]
    ]
    ax.set_yticks([])
    beside: Any = {"transform": ax.get_yaxis_transform(), "ha": "right", "va": "center", "size": 9}
    _letter([ax.text(-0.01, level + _HEIGHT / 2, "", **beside) for level in range(len(ridges))], names)
    name = axis_name(ax, ruler) + (f"; {counted(beyond, 'row')} beyond the axis" if beyond else "")
    label(ax, title, name, "", None)
    return bars, lines


def name_segments(
    ax: Axes, cuts: Array, calls: Sequence[Any], ridges: int, margin: Margin, ruler: Ruler
) -> None:
    limits = ax.get_xlim()
    transform = ax.xaxis.get_transform()
    reach = float(margin.amount) / ruler.unit
    for cut in cuts:
        ax.axvline(cut, color=INK, linewidth=1.3)
        if margin:
            ax.axvspan(cut - reach, cut + reach, color=INK, alpha=0.2, linewidth=0)
    ends = transform.transform(np.array([limits[0], *cuts, limits[1]]))
    middles = _spaced((ends[1:] + ends[:-1]) / 2, _NAME_ROOM * (ends[-1] - ends[0]))
    middles = transform.inverted().transform(middles)
    narrow = np.diff(ends) / (ends[-1] - ends[0])
    texts = [
        ax.text(
            middle,
            0.99,
            "",
            transform=ax.get_xaxis_transform(),
            ha="center",
            va="top",
            size=9,
            rotation=90 if room < min(len(str(call)), 28) / 75 else 0,
            bbox={"facecolor": "white", "linewidth": 0, "pad": 1},
        )
        for middle, room, call in zip(middles, narrow, calls, strict=True)
    ]
    _letter(texts, [printable(str(call)) for call in calls])
    ax.set(xlim=limits, ylim=(-0.03, ridges * 1.08))


def _spaced(places: Array, room: float) -> Array:
    """Rising places, with those that are nearer than `room` pushed apart to both sides."""
    steps = room * np.arange(len(places))
    pushed_up = np.maximum.accumulate(places - steps)
    pushed_down = np.minimum.accumulate((places - steps)[::-1])
    return (pushed_up + pushed_down[::-1]) / 2 + steps


def _letter(texts: Sequence[Any], names: Sequence[str]) -> None:
    for text, name in zip(texts, names, strict=True):
        text.set(**wrapped(name, 28))
