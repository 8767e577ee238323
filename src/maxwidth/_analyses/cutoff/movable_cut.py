"""What a report shows at each cut to which its reader can move. The page's script only looks these up."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from maxwidth._analyses.cutoff.curve_plots import roc_points
from maxwidth._analyses.cutoff.other_cuts import OtherCut
from maxwidth._analyses.cutoff.summary import rule_line
from maxwidth._base.percent import stated_percent
from maxwidth._base.text_layout import TextTable
from maxwidth._base.wording import isolated, shortened
from maxwidth._columns.durations import NANOSECONDS, SPELLINGS
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.bases.target import Target
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.text import asked_table, figure_table, small_print, two_by_two
from maxwidth._rules.cuts import segments_of
from maxwidth._show.brief import asked_figures
from maxwidth._show.drawing import Ruler
from maxwidth._show.pictures import Picture

if TYPE_CHECKING:
    from maxwidth._analyses.cutoff.result import Fit

# So that long names cannot swell the page, which has a rule for each stop.
_LONGEST_RULE = 400


def stops(
    result: Fit, others: Sequence[OtherCut], along: Sequence[Picture], ruler: Ruler, roc: Picture
) -> dict[str, Any]:
    """The result's own cut among the `others`. `along` are pictures that have the `ruler` as their axis."""
    chosen = OtherCut(result.rule, result.certificate)
    cuts = sorted([chosen, *others], key=lambda cut: segments_of(cut.rule).amounts())
    places = [ruler.place(segments_of(cut.rule).amounts()[0]) for cut in cuts]
    across = [[x for x, _ in one.place(places, np.zeros(len(places)))] for one in along]
    return {
        "chosen": next(place for place, cut in enumerate(cuts) if cut is chosen),
        "kind": result._scale.kind,
        "zoned": result._scale.timezone is not None,
        "units": {name: float(NANOSECONDS[unit]) for unit, names in SPELLINGS.items() for name in names},
        "stops": [_stop(result, cut, roc) | {"across": xs} for cut, *xs in zip(cuts, *across, strict=True)],
    }


def front_tables(result: Fit, found: Certificate) -> list[TextTable]:
    names = asked_figures(result._asked)
    return [two_by_two(found, result.rule.labels), asked_table(found, names, long_names=True)]


def _stop(result: Fit, cut: OtherCut, roc: Picture) -> dict[str, Any]:
    segments = segments_of(cut.rule)
    line = rule_line(result, cut.rule)
    text = segments.scale.text(segments.keys[0])
    tables = [*front_tables(result, cut.certificate), figure_table(cut.certificate, in_full=True)]
    return {
        "cut": text,
        "operator": (("<=", "<") if cut.rule.starts_positive else (">", ">="))[cut.rule.equal == ("above",)],
        "value": float(segments.amounts()[0]),
        "rule": isolated(shortened(line, _LONGEST_RULE)),
        "cells": [cell for table in tables for row in table.rows[1:] for cell in row[1:]],
        "roc": [point and roc.place(*point)[0] for point in roc_points(cut.certificate)],
    }


def moved_print(result: Fit, other: OtherCut) -> str:
    """The small print that takes the place of the result's own once the cut has moved."""
    found = result.certificate
    text = small_print(other.certificate)
    bases = {figure.basis for _, figure in found._figures()}
    if not text or bases == {Search.name}:
        return text
    own, rows = ("target", "") if Target.name in bases else ("held-out", ", on the same rows")
    both = stated_percent(max(0.0, round(2 * found.confidence - 1, 12)))
    return (
        f"The {own} limits hold only for the original cut, so these are the limits of a search{rows}. If you choose "
        f"between the two after seeing both, you can claim only {both} confidence (1 − 2δ). {text}"
    )
