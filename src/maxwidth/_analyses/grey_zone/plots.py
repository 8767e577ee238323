"""The plots of a `GreyZone`: on their own, and as its report lays them out."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from maxwidth._analyses.cutoff.class_plot import draw_classes
from maxwidth._analyses.cutoff.flow import Flow, flow_of, flow_table, plot_flow
from maxwidth._analyses.cutoff.plots import along_the_axis, flow_picture
from maxwidth._analyses.grey_zone.calls import zone_calls
from maxwidth._base.percent import percent
from maxwidth._base.text_layout import Part
from maxwidth._rules.cuts import segments_of
from maxwidth._show.blurring import blurred
from maxwidth._show.drawing import INK, SQUARE, WIDE, Ruler, axes_or_new, legend
from maxwidth._show.page import Plot
from maxwidth._show.report import Front
from maxwidth._tally.tally import Tally

if TYPE_CHECKING:
    from maxwidth._analyses.grey_zone.result import GreyZone


def zone_plots(zone: GreyZone) -> dict[str, Plot]:
    return {
        "classes": Plot(partial(_draw, zone), WIDE),
        "flow": Plot(partial(plot_flow, _flow(zone)), SQUARE),
    }


def zone_front(zone: GreyZone, calls: Part, conditions: Part, notes: Part) -> Front:
    names = " ".join(map(str, (zone.rule_in.feature, *zone.rule_in.labels)))
    tally = blurred(zone._tally, zone._scale, segments_of(zone.rule_out), segments_of(zone.rule_in))
    flow = _flow(zone)
    return Front(
        along=along_the_axis(partial(_draw, zone, tally=tally), (9, 3.6), names),
        tables=[calls],
        small_print=conditions,
        remarks=[notes],
        flow=flow_table(flow),
        diagram=flow_picture(flow, names),
    )


def _flow(zone: GreyZone) -> Flow:
    return flow_of(
        zone._tally, zone._unmeasured, zone.rule_out_certificate, zone.rule_in.labels, zone_calls(zone)
    )


def _draw(grey: GreyZone, ax: Axes | None, tally: Tally | None = None) -> Axes:
    tally = tally or grey._tally
    ax = axes_or_new(ax, WIDE)
    ruler = Ruler(tally, grey._scale, grey.rule_in.feature or "x")
    ends = [ruler.positions(segments_of(grey._rule_at(low)).keys) for low in (True, False)]
    title = f"Grey zone, with {percent(grey.undecided)} of the rows"
    entries = draw_classes(ax, tally, ruler, grey.rule_in, np.concatenate(ends), title)
    limits = ax.get_xlim()
    low, high = (cuts[0] if len(cuts) else limit for cuts, limit in zip(ends, limits, strict=True))
    entries.append((ax.axvspan(low, high, facecolor=(0, 0, 0, 0.15), edgecolor=INK), "retest"))
    ax.set_xlim(*limits)
    legend(ax, entries, loc="best")
    return ax
