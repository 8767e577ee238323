"""Plot the risk against the coverage: the error among the accepted answers, as more are accepted."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes

from maxwidth._rules.segments import no_cut
from maxwidth._show.blurring import blurred
from maxwidth._show.drawing import INK, NEGATIVE, POSITIVE, WIDE, axes_or_new, label, legend
from maxwidth._show.page import Plot

if TYPE_CHECKING:
    from maxwidth._analyses.abstain.result import Abstention


def coverage_plot(found: Abstention) -> Plot:
    return Plot.of_rows(
        _draw, found, WIDE, "The error among the accepted answers, against the share accepted"
    )


def _draw(found: Abstention, ax: Axes | None, blur: bool = False) -> Axes:
    ax = axes_or_new(ax, WIDE)
    tally = blurred(found._tally, found._scale, no_cut(found._scale)) if blur else found._tally
    wrong, right = (tally.count[-1] - tally.count[:-1]).T
    accepted = np.maximum(wrong + right, 1e-300)
    errors = 100 * wrong / accepted
    [curve] = ax.plot(100 * accepted / accepted[0], errors, color=NEGATIVE)
    entries: list[tuple[Any, str]] = [
        (curve, "one cut for all the classes" if found.classes else "every cut")
    ]
    error, bound = 100 * (found.error.observed or 0), 100 * (found.error.bound or 0)
    if found.error.observed is not None:
        [point] = ax.plot(100 * (found.accepted.observed or 0), error, "o", color=INK, clip_on=False)
        entries += [
            (point, "the rule"),
            (ax.axhline(bound, color=POSITIVE, linestyle="--"), "guaranteed at most"),
        ]
    ax.set(xlim=(0, 100), ylim=(0, 1.2 * max(errors[0], error, bound, 0.1)))
    legend(ax, entries, loc="best")
    label(
        ax, "Risk against coverage", "answers accepted, in per cent", "error among those, in per cent", None
    )
    return ax
