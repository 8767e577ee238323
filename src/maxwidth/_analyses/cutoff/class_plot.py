"""Plot a histogram of each class along x, with a rule's cuts drawn over them."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes

from maxwidth._base.compiled import Array
from maxwidth._base.wording import counted
from maxwidth._columns.margin import Margin
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._show.bars import bar_edges
from maxwidth._show.drawing import INK, NEGATIVE, POSITIVE, WIDE, Ruler, axes_or_new, label, legend
from maxwidth._show.value_axis import axis_name, choose_axis, spread_values
from maxwidth._tally.tally import Tally

if TYPE_CHECKING:
    from maxwidth._analyses.cutoff.result import Fit

_MOST_CUTS_DRAWN = 200


def ruler_of(result: Fit, tally: Tally) -> Ruler:
    return Ruler(tally, result._scale, result.rule.feature or "x")


def plot_classes(result: Fit, ax: Axes | None, tally: Tally | None = None) -> Axes:
    """A report gives a `tally` to draw in the place of the result's own."""
    margin = Margin.of(result.certificate.margin)
    tally = tally or result._tally
    title = (
        f"{result.rule} (rows estimated from the weights)"
        if result.certificate.max_weight
        else str(result.rule)
    )
    return draw_rule(axes_or_new(ax, WIDE), tally, ruler_of(result, tally), result.rule, margin, title)


def draw_rule(ax: Axes, tally: Tally, ruler: Ruler, rule: Rule, margin: Margin, title: str) -> Axes:
    segments = segments_of(rule)
    cuts = np.array([ruler.place(amount) for amount in segments.amounts()])
    entries = draw_classes(ax, tally, ruler, rule, cuts, title)
    left, right = ax.get_xlim()
    if len(cuts) <= _MOST_CUTS_DRAWN:
        for ends in list(pairwise([left, *cuts, right]))[not segments.starts_positive :: 2]:
            ax.axvspan(*ends, color=POSITIVE, alpha=0.06, linewidth=0, zorder=0)
        entries += [(ax.axvline(cut, color=INK, linewidth=1.3), "cut") for cut in cuts][:1]
        if margin:
            reach = float(margin.amount) / ruler.unit
            bands = [ax.axvspan(cut - reach, cut + reach, color=INK, alpha=0.2, linewidth=0) for cut in cuts]
            entries += [(band, f"margin, ±{margin}") for band in bands[:1]]
    ax.set_xlim(left, right)
    legend(ax, entries, loc="best")
    return ax


def draw_classes(
    ax: Axes, tally: Tally, ruler: Ruler, rule: Rule, cuts: Array, title: str
) -> list[tuple[Any, str]]:
    """Positives above the axis and negatives below it, and each bar the share of its class that lies in it."""
    values, rows = spread_values(tally, ruler)
    inside = choose_axis(ax, values, rows, cuts, ruler)
    beyond = tally.rows - round(rows[inside].sum())
    values = values[inside]
    rows = rows[inside]
    transform = ax.xaxis.get_transform()
    edges = transform.inverted().transform(bar_edges(transform.transform(values), rows))
    bar = np.searchsorted(edges[1:-1], values, side="right")
    ax.set_xlim(min(edges[0], cuts.min(initial=np.inf)), max(edges[-1], cuts.max(initial=-np.inf)))

    entries: list[tuple[Any, str]] = []
    for side, colour in ((1, POSITIVE), (0, NEGATIVE)):
        shares = np.bincount(bar, rows[:, side], len(edges) - 1) / max(tally.class_rows[side], 1)
        bars = ax.stairs(shares if side else -shares, edges, fill=True, color=colour, alpha=0.8)
        entries.append((bars, f"{rule.labels[side]} ({counted(tally.class_rows[side], 'row')})"))
    ax.axhline(0, color=INK, linewidth=0.6)
    ax.yaxis.set_major_formatter(lambda share, _: f"{abs(share) * 100:.3g}%")
    name = axis_name(ax, ruler) + (f"; {counted(beyond, 'row')} beyond the axis" if beyond else "")
    label(ax, title, name, "share of the class", tally)
    return entries
