"""Plot the rows along the measurement, with the limits."""

from __future__ import annotations

from typing import TYPE_CHECKING

from matplotlib.axes import Axes

from maxwidth._base.percent import stated_percent
from maxwidth._columns.margin import Margin
from maxwidth._rules.cuts import segments_of
from maxwidth._show.drawing import Ruler, axes_or_new
from maxwidth._show.page import Plot
from maxwidth._show.ridge_plot import Ridge, blurred_ridges, draw_ridges, name_segments, size_for

if TYPE_CHECKING:
    from maxwidth._analyses.limits.result import Limits


def limits_plots(found: Limits) -> dict[str, Plot]:
    return {
        "classes": Plot.of_rows(_draw, found, size_for(1), "The rows along the measurement, with the limits")
    }


def _draw(found: Limits, ax: Axes | None, blur: bool = False) -> Axes:
    ax, rule = axes_or_new(ax, size_for(1)), found.rule
    cells = found._tally
    ridges = [Ridge("", found._tally.cell_rows())]
    if blur:
        cells, ridges = blurred_ridges(cells, found._scale, ridges, segments_of(rule))
    ruler = Ruler(cells, found._scale, rule.feature or "x")
    cuts = ruler.positions(segments_of(rule).keys)
    title = f"Limits that hold {stated_percent(found._asked)} of future rows"
    draw_ridges(ax, cells, ruler, ridges, cuts, title)
    name_segments(ax, cuts, rule._conditions.outcomes, 1, Margin(), ruler)
    return ax
