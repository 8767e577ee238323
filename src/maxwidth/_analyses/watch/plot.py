"""A control chart of each check along the batches."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from maxwidth._analyses.watch.findings import Check
from maxwidth._analyses.watch.sentences import batch_text
from maxwidth._analyses.watch.shown_checks import charted, promise_text
from maxwidth._show.drawing import INK, NEGATIVE, POSITIVE, WIDE, axes_or_new, label, legend
from maxwidth._show.lettering import lettered
from maxwidth._show.page import Plot

if TYPE_CHECKING:
    from maxwidth._analyses.watch.result import Watch


def watch_plots(seen: Watch) -> dict[str, Plot]:
    size = 8, 0.6 + 1.9 * len(charted(seen))
    words = "Each check along the batches, with its promise and any alarm"
    return {"checks": Plot(partial(_draw_checks, seen, size), size, words)}


def _draw_checks(seen: Watch, size: tuple[float, float], ax: Axes | None) -> Axes:
    checks = charted(seen)
    ax = axes_or_new(ax, size)
    ax.set_axis_off()
    room = (ax.get_subplotspec() or ax.figure.add_gridspec()[0]).subgridspec(len(checks), 1)
    for place, check in enumerate(checks):
        _draw_check(axes_or_new(ax.figure.add_subplot(room[place]), WIDE), seen, check)
    return ax


def _draw_check(ax: Axes, seen: Watch, check: Check) -> None:
    batches = seen._columns["batch"]
    shares = seen._column(check.title)
    known = np.flatnonzero(~np.isnan(shares))
    entries = list[tuple[Any, str]]()
    ax.plot(
        known,
        shares[known],
        color=NEGATIVE,
        linewidth=1,
        marker="o",
        markersize=3.5 if len(batches) <= 120 else 0.5,
    )
    lines = [
        ax.axhline(end, color=INK, linewidth=1, linestyle="--")
        for end in (check.low, check.high)
        if end is not None
    ]
    entries += [(line, "promise") for line in lines[:1]]
    for alarm in seen.alarms:
        if (alarm.check, alarm.part) == (check.name, check.part):
            first = batches.index(alarm.began)
            last = batches.index(alarm.batch)
            entries.append(
                (
                    ax.axvspan(first - 0.5, last + 0.5, color=POSITIVE, alpha=0.12, linewidth=0),
                    "since it began",
                )
            )
            entries.append((ax.axvline(last, color=POSITIVE, linewidth=1.5), "alarm"))
    ticks = [
        int(at)
        for at in MaxNLocator(6, integer=True).tick_values(0, max(len(batches) - 1, 1))
        if 0 <= at < len(batches)
    ]
    drawn = [
        lettered(batch_text(batches[at], seen._period).removeprefix("the week of ")[-16:]) for at in ticks
    ]
    families = list(dict.fromkeys(family for _, own in drawn for family in own)) or None
    ax.set_xticks(ticks, [text for text, _ in drawn], fontfamily=families, fontsize=9, parse_math=False)
    ax.set_xlim(-0.5, max(len(batches), 1) - 0.5)
    ax.margins(y=0.15)
    if check.name != "cost":
        ax.yaxis.set_major_formatter(
            lambda share, _: f"{share * 100:.4g}%" if 0 <= round(share, 9) <= 1 else ""
        )
    label(ax, f"{check.title}: promised {promise_text(check)}", "", "", None)
    legend(ax, entries, loc="upper left", bbox_to_anchor=(1, 1))
