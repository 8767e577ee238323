"""Plot each condition of a panel: the two classes in its column, with the part that meets it shaded."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes

from maxwidth._analyses.cutoff.class_plot import draw_rule
from maxwidth._analyses.panel.profiles import Profile
from maxwidth._base.wording import counted
from maxwidth._columns.groups import NO_GROUP, spelling
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._fit.round_cuts import FEWEST_ROWS
from maxwidth._rules.cuts import rule_of
from maxwidth._rules.panel_condition import Condition
from maxwidth._show.blurring import blurred
from maxwidth._show.drawing import (
    INK,
    NEGATIVE,
    POSITIVE,
    WIDE,
    Ruler,
    axes_or_new,
    label,
    legend,
    name_ticks,
)
from maxwidth._show.page import Plot
from maxwidth._tally.tally import Tally

if TYPE_CHECKING:
    from maxwidth._analyses.panel.result import PanelFit

_MOST_CATEGORIES = 14


def panel_plots(found: PanelFit) -> dict[str, Plot]:
    words = "The two classes in the column of each condition"
    return {"conditions": Plot.of_rows(_draw_panel, found, _size(found), words)}


def _size(found: PanelFit) -> tuple[float, float]:
    return 8, 0.4 + 2.3 * max(len(found.rule.conditions), 1)


def _draw_panel(found: PanelFit, ax: Axes | None, blur: bool = False) -> Axes:
    """The conditions are drawn one above the other, in the room of `ax`."""
    rule = found.rule
    ax = axes_or_new(ax, _size(found))
    ax.set_axis_off()
    if not rule.conditions:
        label(ax, f"No conditions: {rule}", "", "", None)
        return ax
    room = (ax.get_subplotspec() or ax.figure.add_gridspec()[0]).subgridspec(len(rule.conditions), 1)
    for place, condition in enumerate(rule.conditions):
        profile = Profile(*found._profiles[rule.features.index(condition.feature)])
        own = axes_or_new(ax.figure.add_subplot(room[place]), WIDE)
        if condition.direction and profile.scale and profile.high is not None:
            margins = found.certificate.margin if isinstance(found.certificate.margin, dict) else {}
            tally = Tally.of_cells(profile.low, profile.high, profile.rows)
            scale = Scale(*profile.scale)
            if blur:
                tally = blurred(tally, scale, condition._cut)
            ruler = Ruler(tally, scale, condition.feature)
            cut = rule_of(condition._cut, rule.labels, condition.feature)
            if profile.missing.any():
                ruler.name += f" (missing in {counted(round(profile.missing.sum()), 'row')})"
            draw_rule(own, tally, ruler, cut, Margin.of(margins.get(condition.feature, 0)), str(condition))
        else:
            _draw_categories(own, condition, profile, rule.labels, FEWEST_ROWS if blur else 0)
    return ax


def _draw_categories(
    ax: Axes, condition: Condition, profile: Profile, labels: tuple[Any, Any], fewest: int
) -> None:
    """A category of under `fewest` rows is not drawn, since its name may be that of one person."""
    names, rows = (
        (profile.low, profile.rows)
        if profile.scale is None
        else (["has a value"], profile.rows.sum(axis=0, keepdims=True))
    )
    inside = set(map(spelling, condition.one_of or ()))
    common = np.argsort(-rows.sum(axis=1), kind="stable")[:_MOST_CATEGORIES]
    common = common[rows[common].sum(axis=1) >= fewest]
    bars = [(spelling(names[place]) in inside, str(names[place]), rows[place]) for place in common]
    if profile.missing.any():
        bars.append((condition.missing, NO_GROUP, profile.missing))
    if not bars:
        label(ax, str(condition), f"{condition.feature}; each category has too few rows to draw", "", None)
        return
    met, texts, sizes = zip(*sorted(bars, key=lambda bar: bar[:2]), strict=True)
    shares = np.array(sizes) / np.maximum(rows.sum(axis=0) + profile.missing, 1)
    entries = []
    for side, colour in ((1, POSITIVE), (0, NEGATIVE)):
        entries.append(
            (
                ax.bar(range(len(met)), shares[:, side] * (2 * side - 1), color=colour, alpha=0.8),
                str(labels[side]),
            )
        )
    ax.axvspan(len(met) - sum(met) - 0.5, len(met) - 0.5, color=POSITIVE, alpha=0.06, linewidth=0, zorder=0)
    ax.set_xlim(-0.5, len(met) - 0.5)
    ax.axhline(0, color=INK, linewidth=0.6)
    ax.yaxis.set_major_formatter(lambda share, _: f"{abs(share) * 100:.3g}%")
    slant: Any = {"rotation": 25, "ha": "right"} if len(met) > 6 else {}
    name_ticks(ax.xaxis, texts, 24 if slant else 72 // len(met), **slant)
    more = f"; the {len(common)} commonest categories" if len(names) > len(common) else ""
    label(ax, str(condition), condition.feature + more, "share of the class", None)
    legend(ax, entries, loc="best")
