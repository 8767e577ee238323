"""The ROC curve, the precision-recall curve, and the error against the width.

A report gives each a `tally` to draw in the place of the result's own.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from maxwidth._base.percent import stated_percent
from maxwidth._columns.margin import Margin
from maxwidth._evidence.certificate import FIGURES, Certificate
from maxwidth._evidence.roc import flagged_rows
from maxwidth._evidence.widths import row_widths
from maxwidth._rules.cuts import segments_of
from maxwidth._show.drawing import INK, NEGATIVE, POSITIVE, SQUARE, axes_or_new, duration_unit, label, legend
from maxwidth._show.roc_plot import unit_square
from maxwidth._tally.tally import Tally

if TYPE_CHECKING:
    from maxwidth._analyses.cutoff.result import Fit

Point: TypeAlias = tuple[float, float]


def plot_roc(result: Fit, ax: Axes | None, tally: Tally | None = None) -> Axes:
    ax = unit_square(axes_or_new(ax, SQUARE))
    tally = tally or result._tally
    auc = result.auc
    ax.plot([0, 1], [0, 1], color="lightgrey", linewidth=1)
    title = f"ROC curve, AUC {auc.value:.3f}" if auc else "No ROC curve: one class"
    label(ax, title, "1 − specificity", "sensitivity", tally)
    if auc:
        curve = flagged_rows(tally.count, tally, auc.direction == "higher") / tally.count[-1]
        _mark(
            ax,
            result,
            ax.plot(*curve.T, color=NEGATIVE)[0],
            *roc_points(result.certificate),
            0,
        )
    return ax


def roc_points(found: Certificate) -> tuple[Point | None, Point | None]:
    """A rule's point and its guaranteed corner. In the point each row counts as it does in the curve."""
    if not (found.tp + found.fn and found.fp + found.tn):
        return None, None
    hits, passes = found.sensitivity.bound, found.specificity.bound
    point = 1 - found.tn / (found.fp + found.tn), found.tp / (found.tp + found.fn)
    if found.max_weight:
        point = 1 - (found.specificity.observed or 0), found.sensitivity.observed or 0
    return point, None if hits is None or passes is None else (1 - passes, hits)


def plot_precision_recall(result: Fit, ax: Axes | None, tally: Tally | None = None) -> Axes:
    """The precision is at the stated prevalence, if there is one."""
    ax = unit_square(axes_or_new(ax, SQUARE))
    tally = tally or result._tally
    auc = result.auc
    found = result.certificate
    names = "recall (sensitivity)", "precision (ppv)"
    if auc is None:
        label(ax, "No precision-recall curve: one class", *names, tally)
        return ax
    share, higher = found.prevalence or tally.class_rows[1] / tally.rows, auc.direction == "higher"

    def curve(rows: Tally) -> tuple[Any, Any]:
        rates = flagged_rows(rows.count, rows, higher)[:: -1 if higher else 1][1:] / rows.count[-1]
        return rates[:, 1], share * rates[:, 1] / (rates @ [1 - share, share])

    recall, precision = curve(result._tally)
    label(ax, f"Average precision {np.diff(recall, prepend=0) @ precision:.3f}", *names, tally)
    recall, precision = curve(tally)
    ax.axhline(share, color="lightgrey", linewidth=1)
    line = ax.step(np.append(0, recall), np.append(precision[0], precision), where="pre", color=NEGATIVE)[0]
    hits, right = (FIGURES[name].at(found._table, found.prevalence) for name in ("sensitivity", "ppv"))
    point = None if hits is None or right is None else (hits, right)
    hits, right = found.sensitivity.bound, found.ppv.bound
    _mark(ax, result, line, point, None if hits is None or right is None else (hits, right), 1)
    return ax


def _mark(
    ax: Axes,
    result: Fit,
    curve: Any,
    point: Point | None,
    corner: Point | None,
    best_x: int,
) -> None:
    found = result.certificate
    entries = [(curve, "every single cut, on all the rows" if result._is_split else "every single cut")]
    if point:
        held_out = ", on the held-out rows" if result._is_split else ""
        entries.append((ax.plot(*point, "o", color=INK, clip_on=False)[0], f"the rule{held_out}"))
    if corner:
        ax.fill_between([best_x, corner[0]], corner[1], 1, color=POSITIVE, alpha=0.15, linewidth=0)
        mark = ax.plot(*corner, "s", color=POSITIVE, markersize=5, clip_on=False)[0]
        weighing = ", by cluster" if found.clusters else ""
        entries.append((mark, f"guaranteed corner ({stated_percent(found.confidence)} each{weighing})"))
    legend(ax, entries, loc="best")


def plot_width(result: Fit, ax: Axes | None, tally: Tally | None = None) -> Axes:
    ax, tally = axes_or_new(ax, SQUARE), tally or result._tally
    widths = row_widths(segments_of(result.rule), tally, result._scale)
    margin = float(Margin.of(result.certificate.margin).amount)
    gamma, errors = widths.up_to(1e300)
    shares = errors / widths.rows
    # Far enough to lose a third of the rows that are right.
    reach = gamma[min(int(np.searchsorted(shares, shares[0] + (1 - shares[0]) / 3)), max(len(gamma) - 2, 0))]
    reach = 1.1 * max(1.0 if reach == 1e300 else reach, 1.5 * margin)
    size, unit = duration_unit(reach) if result._scale.unit else (1, "")
    gamma, errors = widths.up_to(reach)
    steps = np.append(0, gamma) / size, np.append(errors[0], errors) / widths.rows
    entries: list[tuple[Any, str]] = [(ax.step(*steps, where="pre", color=NEGATIVE)[0], "on these rows")]
    if margin:
        entries.append((ax.axvline(margin / size, color=INK, linestyle="--", linewidth=1), "margin"))
    if (bound := result.certificate.error.bound) is not None and result.certificate.prevalence is None:
        point = ax.plot(margin / size, bound, "s", color=POSITIVE, markersize=5, clip_on=False)[0]
        entries.append((point, "guaranteed at most"))
    ax.set_xlim(0, reach / size)
    ax.set_ylim(bottom=0)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    label(
        ax,
        "Error against the width",
        f"worst shift in the readings{f' ({unit})' if unit else ''}",
        "rows that are wrong",
        tally,
    )
    legend(ax, entries, loc="best")
    return ax
