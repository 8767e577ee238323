"""The plots of a score: its calibration, its decision curve, and the risk in each band."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes

from maxwidth._analyses.bands.page import risks_plot
from maxwidth._base.compiled import Array
from maxwidth._base.percent import stated_percent
from maxwidth._evidence.band_risks import by_band
from maxwidth._fit.round_cuts import FEWEST_ROWS
from maxwidth._show.decision_plot import decision_plot, thresholds
from maxwidth._show.drawing import INK, NEGATIVE, POSITIVE, SQUARE, axes_or_new, label, legend
from maxwidth._show.page import Plot

if TYPE_CHECKING:
    from maxwidth._analyses.score.result import ScoreFit


def score_plots(found: ScoreFit) -> dict[str, Plot]:
    """A score that states no risks has no calibration, and only its passing total has a decision curve."""
    rule, levels, certificate = found.rule, found._levels, found.certificate
    classes = levels.sum(axis=0)
    plots = {}
    flagged = {f"act on a total of {rule.at_least} or more": np.array([certificate.fp, certificate.tp])}
    if rule.risks:
        words = "The observed risk against the score's own"
        plots["calibration"] = Plot(partial(_calibration, found), SQUARE, words)
        stated, rows = _pooled(found)
        flagged = {"act on the total's risk": (stated > thresholds(classes)[:, None]) @ rows} | flagged
    return plots | {
        "bands": risks_plot(found.bands, of_totals=True),
        "decision-curve": decision_plot(flagged, classes),
    }


def _stated(found: ScoreFit) -> Array:
    return np.array(list((found.rule.risks or {}).values()))


def _pooled(found: ScoreFit) -> tuple[Array, Array]:
    """The mean stated risk and the rows in runs of totals, each so large that no single row can be read from it."""
    sizes = found._levels.sum(axis=1)
    starts, waiting, left = [0], 0, sizes.sum()
    for place, size in enumerate(sizes.tolist()):
        if waiting >= FEWEST_ROWS and left >= FEWEST_ROWS:
            starts.append(place)
            waiting = 0
        waiting, left = waiting + size, left - size
    rows = np.add.reduceat(found._levels, starts)
    return np.add.reduceat(sizes * _stated(found), starts) / rows.sum(axis=1), rows


def _calibration(found: ScoreFit, ax: Axes | None) -> Axes:
    ax = axes_or_new(ax, SQUARE)
    stated, rows = _pooled(found)
    sizes = rows.sum(axis=1)
    observed = rows[:, 1] / sizes
    dots = ax.scatter(
        100 * stated, 100 * observed, 8 + 60 * sizes / sizes.max(), NEGATIVE, alpha=0.45, linewidths=0
    )
    entries: list[tuple[Any, str]] = [(dots, "totals")]
    at_each = found._levels.sum(axis=1)
    expected = by_band(found.rule, at_each * _stated(found)) / by_band(found.rule, at_each).clip(1)
    top = max(stated.max(), observed.max())
    for band, mean in zip(found.bands._each, expected, strict=True):
        if band.observed is not None and band.rows >= FEWEST_ROWS:
            [mark] = ax.plot(100 * mean, 100 * band.observed, "s", color=POSITIVE, markersize=5)
            if band.low is not None and band.high is not None:
                ax.vlines(100 * mean, 100 * band.low, 100 * band.high, color=POSITIVE)
                top = max(top, band.high)
            level = stated_percent(found.bands.confidence)
            entries[1:] = [(mark, f"bands, with {level} guarantee" if found.bands.basis else "bands")]
    [diagonal] = ax.plot([0, 100 * top], [0, 100 * top], color=INK, linestyle="--", linewidth=1)
    legend(ax, [*entries, (diagonal, "as stated")], loc="best")
    title = "Calibration, cross-validated" if found.cross_validated else "Calibration"
    label(ax, title, "the score's risk, in per cent", "observed risk, in per cent", None)
    return ax
