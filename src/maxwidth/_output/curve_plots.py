"""The ROC curve, and the error against the width."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from maxwidth._base.percent import stated_percent
from maxwidth._columns.margin import Margin
from maxwidth._evidence.roc import flagged_rows
from maxwidth._evidence.widths import row_widths
from maxwidth._fit.evaluation import Evaluation
from maxwidth._output.drawing import INK, NEGATIVE, POSITIVE, axes_or_new, duration_unit, label, legend
from maxwidth._rules.cuts import segments_of

_SIZE = (4.6, 4.2)


def plot_roc(result: Evaluation, ax: Axes | None) -> Axes:
    ax, tally, auc = axes_or_new(ax, _SIZE), result._tally, result.auc
    ax.plot([0, 1], [0, 1], color="lightgrey", linewidth=1)
    ax.set(xlim=(-0.02, 1), ylim=(0, 1.02))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    label(
        ax,
        f"ROC curve, AUC {auc.value:.3f}" if auc else "No ROC curve: one class",
        "1 − specificity",
        "sensitivity",
        tally,
    )
    if auc is None:
        return ax
    curve = flagged_rows(tally.count, tally, auc.direction == "higher") / tally.count[-1]
    of_all = "" if result.certificate.rows == tally.rows else ", held-out rows and others together"
    entries: list[tuple[Any, str]] = [(ax.plot(*curve.T, color=NEGATIVE)[0], f"every single cut{of_all}")]
    found, hits, passes = result.certificate, result.certificate.sensitivity, result.certificate.specificity
    if hits.observed is not None and passes.observed is not None:
        # Each row counts once, as in the curve, even where the figures weigh clusters.
        point = 1 - found.tn / (found.fp + found.tn), found.tp / (found.tp + found.fn)
        entries.append((ax.plot(*point, "o", color=INK, clip_on=False)[0], "the rule"))
    if hits.bound is not None and passes.bound is not None:
        ax.fill_between([0, 1 - passes.bound], hits.bound, 1, color=POSITIVE, alpha=0.15, linewidth=0)
        corner = ax.plot(1 - passes.bound, hits.bound, "s", color=POSITIVE, markersize=5, clip_on=False)[0]
        weighing = ", by cluster" if found.clusters else ""
        entries.append((corner, f"guaranteed corner ({stated_percent(found.confidence)} each{weighing})"))
    legend(ax, entries, loc="lower right")
    return ax


def plot_width(result: Evaluation, ax: Axes | None) -> Axes:
    ax, tally = axes_or_new(ax, _SIZE), result._tally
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
