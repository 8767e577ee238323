"""Plot each true class along the measurement, one above the other, with the cuts."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from maxwidth._columns.margin import Margin
from maxwidth._show.drawing import Ruler, axes_or_new
from maxwidth._show.page import Plot
from maxwidth._show.ridge_plot import Ridge, blurred_ridges, draw_ridges, name_segments, size_for

if TYPE_CHECKING:
    from maxwidth._analyses.grades.result import Grades


def grades_plots(graded: Grades) -> dict[str, Plot]:
    size = size_for(int(graded.table.any(axis=1).sum()))
    return {"classes": Plot.of_rows(_draw, graded, size, "Each class along the measurement, with the cuts")}


def _draw(graded: Grades, ax: Axes | None, blur: bool = False) -> Axes:
    rule = graded.rule
    ridges = [
        Ridge(str(name), np.column_stack([rows, 0 * rows]))
        for name, rows in zip(rule.order, graded._profiles, strict=True)
        if rows.any()
    ]
    ax = axes_or_new(ax, size_for(len(ridges)))
    cells = graded._tally
    if blur:
        cells, ridges = blurred_ridges(cells, graded._scale, ridges, rule._segments)
    ruler = Ruler(cells, graded._scale, rule.feature or "x")
    cuts = ruler.positions(rule._segments.keys)
    draw_ridges(ax, cells, ruler, ridges, cuts, "Each true class, and the calls")
    name_segments(
        ax, cuts, rule.labels, len(ridges), Margin.of(next(iter(graded.boundaries.values())).margin), ruler
    )
    return ax
