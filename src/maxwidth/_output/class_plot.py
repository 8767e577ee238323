"""Plot a histogram of each class along x, with a rule's cuts or a grey zone drawn over them."""

from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib import dates, ticker
from matplotlib.axes import Axes

from maxwidth._base.compiled import Array
from maxwidth._base.percent import percent
from maxwidth._base.wording import counted
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import zone
from maxwidth._fit.evaluation import Evaluation
from maxwidth._output.bars import MOST_BARS, bar_edges
from maxwidth._output.drawing import INK, NEGATIVE, POSITIVE, Ruler, axes_or_new, label, legend
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._studies.grey_zone import Zone
from maxwidth._tally.tally import Tally

_SIZE = (8, 4)
_MOST_CUTS_DRAWN = 200
# The share of the rows at each end that may be left out, so that a wild value does not squash the rest.
_TAIL = 0.005
# Over a wider range, matplotlib's ticks on a log scale can overflow.
_WIDEST_LOG = 1e100


def plot_classes(result: Evaluation, ax: Axes | None) -> Axes:
    ax, segments = axes_or_new(ax, _SIZE), segments_of(result.rule)
    ruler = Ruler(result._tally, result._scale, result.rule.feature or "x")
    cuts, margin = ruler.positions(segments.keys), Margin.of(result.certificate.margin)
    entries = _draw_classes(ax, result._tally, ruler, result.rule, cuts, str(result.rule))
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


def plot_grey_zone(grey: Zone, ax: Axes | None) -> Axes:
    ax, ruler = axes_or_new(ax, _SIZE), Ruler(grey._tally, grey._scale, grey.rule_in.feature or "x")
    ends = [ruler.positions(segments_of(grey._rule_at(low)).keys) for low in (True, False)]
    title = f"Grey zone, with {percent(grey.undecided)} of the rows"
    entries = _draw_classes(ax, grey._tally, ruler, grey.rule_in, np.concatenate(ends), title)
    limits = ax.get_xlim()
    low, high = (cuts[0] if len(cuts) else limit for cuts, limit in zip(ends, limits, strict=True))
    entries.append((ax.axvspan(low, high, facecolor=(0, 0, 0, 0.15), edgecolor=INK), "retest"))
    ax.set_xlim(*limits)
    legend(ax, entries, loc="best")
    return ax


def _draw_classes(
    ax: Axes, tally: Tally, ruler: Ruler, rule: Rule, cuts: Array, title: str
) -> list[tuple[Any, str]]:
    """Positives above the axis and negatives below it, and each bar the share of its class that lies in it."""
    values, rows = _spread(tally, ruler)
    inside = _choose_axis(ax, values, rows, cuts, ruler)
    beyond = tally.rows - round(rows[inside].sum())
    values, rows, transform = values[inside], rows[inside], ax.xaxis.get_transform()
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
    name = ruler.name + ("" if ax.get_xscale() == "linear" else ", on a log scale")
    name += f"; {counted(beyond, 'row')} beyond the axis" if beyond else ""
    label(ax, title, name, "share of the class", tally)
    return entries


def _spread(tally: Tally, ruler: Ruler) -> tuple[Array, Array]:
    """Places to draw, with their rows. A coarse cell gets several, since it may span several bars."""
    finite = np.isfinite(tally.low) & np.isfinite(tally.high)
    if not finite.any():
        return np.zeros(1), np.zeros((1, 2))
    sizes = tally.sizes()
    parts_if_coarse = np.ceil(np.minimum(sizes, sizes / tally.rows * 2**17))
    parts = np.where(tally.coarse, parts_if_coarse, 1).astype(int) * finite
    cell = np.repeat(np.arange(len(tally)), parts)
    along = (np.arange(len(cell)) - (np.cumsum(parts) - parts)[cell] + 0.5) / parts[cell]
    low, high = ruler.positions(tally.low)[cell], ruler.positions(tally.high)[cell]
    return low + along * (high - low), tally.cell_rows()[cell] / parts[cell, None]


def _choose_axis(ax: Axes, values: Array, rows: Array, cuts: Array, ruler: Ruler) -> Array:
    """Set a scale that suits the values, and return which of them to draw."""
    running = np.cumsum((rows / np.maximum(rows.sum(axis=0), 1)).sum(axis=1))  # a rare class weighs as much

    def quantile(share: float) -> float:
        return float(values[np.searchsorted(running, share * running[-1])])

    low, high = min([quantile(_TAIL), *cuts[:1]]), max([quantile(1 - _TAIL), *cuts[-1:]])
    inside = (values >= low - (high - low) / 2) & (values <= high + (high - low) / 2)
    if ruler.dates:
        timezone = zone(ruler.scale.timezone or "UTC")
        locator = dates.AutoDateLocator(tz=timezone)
        ax.xaxis.set(major_locator=locator, major_formatter=dates.ConciseDateFormatter(locator, tz=timezone))
    elif len(values) > MOST_BARS and 0 < 5 * (quantile(0.75) - low) < high - low < _WIDEST_LOG:
        if values[0] > 0:
            ax.set_xscale("log")
        else:
            quartiles = [quantile(0.25), quantile(0.5), quantile(0.75)]
            typical = max(float(np.median(np.abs(quartiles))), (high - low) / 1e4)
            ax.set_xscale("symlog", linthresh=10 ** np.ceil(np.log10(typical)))
        ax.xaxis.set_major_formatter("{x:,g}")
        ax.xaxis.set_minor_formatter(ticker.NullFormatter())
    return inside
