"""Plot the rows along the measurement, with the limits."""

from __future__ import annotations

from typing import TYPE_CHECKING

from matplotlib.axes import Axes

from maxwidth._base.percent import stated_percent
from maxwidth._columns.margin import Margin
from maxwidth._rules.cuts import segments_of
from maxwidth._show.drawing import Ruler, axes_or_new
from maxwidth._show.page import Plot
from maxwidth._show.ridge_plot import MOST_RIDGES, Ridge, blurred_ridges, draw_ridges, name_segments, size_for
from maxwidth._show.small_groups import shown_group
from maxwidth._tally.profiles import rows_in

if TYPE_CHECKING:
    from maxwidth._analyses.limits.result import Limits

_EACH_GROUP = "The rows of each group, with its limits"


def limits_plots(found: Limits) -> dict[str, Plot]:
    plots = {
        "classes": Plot.of_rows(_draw, found, size_for(1), "The rows along the measurement, with the limits")
    }
    if found.groups:
        plots["groups"] = Plot.of_rows(_draw_groups, found, size_for(len(found.groups)), _EACH_GROUP)
    if found.groups and found._asked is None:
        del plots["classes"]  # the limits for all the rows are not those in use
    return plots


def _draw_groups(found: Limits, ax: Axes | None, blur: bool = False) -> Axes:
    cells = found._tally
    ridges = [
        Ridge(shown_group(name, one.rows), rows_in(cells, one._tally), segments_of(one.rule))
        for name, one in list((found.groups or {}).items())[:MOST_RIDGES]
    ]
    if blur:
        cells, ridges = blurred_ridges(cells, found._scale, ridges, segments_of(found.rule))
    ax = axes_or_new(ax, size_for(len(ridges)))
    ruler = Ruler(cells, found._scale, found.rule.feature or "x")
    draw_ridges(ax, cells, ruler, ridges, ruler.positions(segments_of(found.rule).keys), _EACH_GROUP)
    return ax


def _draw(found: Limits, ax: Axes | None, blur: bool = False) -> Axes:
    ax, rule = axes_or_new(ax, size_for(1)), found.rule
    cells = found._tally
    ridges = [Ridge("", found._tally.cell_rows())]
    if blur:
        cells, ridges = blurred_ridges(cells, found._scale, ridges, segments_of(rule))
    ruler = Ruler(cells, found._scale, rule.feature or "x")
    cuts = ruler.positions(segments_of(rule).keys)
    if found._asked is None:
        title = "These rows, with the given limits"
    elif found._by_percentiles:
        title = f"The {stated_percent(found._asked)} reference interval"
    else:
        title = f"Limits that hold {stated_percent(found._asked)} of future rows"
    draw_ridges(ax, cells, ruler, ridges, cuts, title)
    name_segments(ax, cuts, rule._conditions.outcomes, 1, Margin(), ruler)
    return ax
