"""Plot the classes in each group, one above the other, with their cuts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from matplotlib.axes import Axes

from maxwidth._analyses.groups.chosen import uses
from maxwidth._rules.cuts import segments_of
from maxwidth._show.drawing import INK, Ruler, axes_or_new, legend
from maxwidth._show.page import Plot
from maxwidth._show.ridge_plot import MOST_RIDGES, Ridge, blurred_ridges, draw_ridges, size_for
from maxwidth._show.small_groups import shown_group

if TYPE_CHECKING:
    from maxwidth._analyses.groups.result import GroupFit


def groups_plot(groups: GroupFit) -> Plot:
    size = size_for(len(groups._profiles))
    return Plot.of_rows(_draw, groups, size, "The classes in each group, with its cut")


def _draw(groups: GroupFit, ax: Axes | None, blur: bool = False) -> Axes:
    rule, profiles = groups.rule, groups._profiles
    cells, scale = groups._tally, groups._scale
    largest = sorted(profiles, key=lambda name: -profiles[name].sum())[:MOST_RIDGES]
    ridges = [
        Ridge(
            shown_group(name, rows.sum()),
            rows,
            segments_of(rule.rule_for(name)) if uses(rule, name) == "own" else None,
        )
        for name, rows in profiles.items()
        if name in largest
    ]
    if blur:
        cells, ridges = blurred_ridges(cells, scale, ridges, segments_of(rule.pooled))
    ax = axes_or_new(ax, size_for(len(ridges)))
    ruler = Ruler(cells, scale, rule.feature or "x")
    pooled = ruler.positions(segments_of(rule.pooled).keys)
    which = (
        f"each {rule.by}"
        if len(ridges) == len(profiles)
        else f"the {len(ridges)} largest groups of {rule.by}"
    )
    bars, own = draw_ridges(ax, cells, ruler, ridges, pooled, f"The classes and the cut in {which}")
    lines = [ax.axvline(cut, color=INK, linewidth=0.8, linestyle=":") for cut in pooled[:6]]
    entries = [(bar, str(rule.labels[side])) for side, bar in sorted(bars.items(), reverse=True)]
    entries += [
        (line, name)
        for some, name in ((own, "the group's cut"), (lines, "the pooled cut"))
        for line in some[:1]
    ]
    ax.set_ylim(-0.1, len(ridges))
    legend(ax, entries, 24, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return ax
