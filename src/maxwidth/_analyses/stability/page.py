"""The page of a `Stability`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from maxwidth._base.percent import percent, stated_percent
from maxwidth._base.text_layout import Notes, Part, TextTable
from maxwidth._base.wording import counted, series
from maxwidth._evidence.certificate import FIGURES
from maxwidth._rules.cuts import segments_of
from maxwidth._show.brief import HEADLINE
from maxwidth._show.page import Page, Plot

if TYPE_CHECKING:
    from maxwidth._analyses.stability.result import Stability


ESTIMATES = "These describe the resamples. They are estimates, not guarantees."


def stability_page(stability: Stability) -> Page:
    parts = _summary(stability)
    moves = [f"the cut at {cut} had a range of {ends}" for cut, ends in cut_cells(stability)]
    ranges = (
        f" In the middle {stated_percent(stability.confidence)} of them, {series(moves)}." if moves else ""
    )
    return Page(
        title=f"The stability of: {stability.rule}",
        head=[],
        parts=parts,
        plots=partial(_plots, stability),
        methods=resampling_text(stability),
        findings=f"{parts[0]}{ranges}",
    )


def resampling_text(stability: Stability) -> str:
    return f"The stability of the cuts was assessed in {counted(stability.repeats, 'bootstrap resample')}."


def _summary(stability: Stability) -> list[Part]:
    level = stated_percent(stability.confidence)
    figures = [spread_cells(name, stability) for name, spread in stability.out_of_bag.items() if spread]
    return [
        f"Over {counted(stability.repeats, 'bootstrap resample')} the fit chose {shapes_text(stability)}.",
        TextTable([["cut", f"{level} interval"], *cut_cells(stability)], "<<", "How far the cuts move"),
        TextTable(
            [["", "out of bag", f"{level} range"], *figures], "<><", "The figures on the rows left out"
        ),
        ESTIMATES,
        Notes(stability.notices),
    ]


def shapes_text(stability: Stability) -> str:
    shares = (f"{counted(size, 'cut')} in {percent(share)}" for size, share in stability.cut_counts.items())
    return ", ".join(shares) or "no rule"


def cut_cells(stability: Stability) -> list[list[str]]:
    segments = segments_of(stability.rule)
    return [
        [segments.scale.text(cut), " to ".join(map(segments.scale.text, ends))]
        for cut, ends in zip(segments.keys, stability._interval_keys(), strict=False)
    ]


def spread_cells(name: str, stability: Stability) -> list[str]:
    measure, spread = FIGURES[name], stability.out_of_bag[name]
    return [
        measure.short or name,
        measure.text(spread and spread.mean),
        measure.usual_text(spread and spread[1:]),
    ]


def _plots(stability: Stability) -> dict[str, Plot]:
    from maxwidth._analyses.stability.plot import cuts_plot
    from maxwidth._show.bar_plot import bar_plot

    every = stability.out_of_bag
    spreads = {name: spread for name in (*HEADLINE, "ppv", "npv") if (spread := every[name])}
    means = {name: 100 * spread.mean for name, spread in spreads.items()}
    ranges = {name: (100 * spread.low, 100 * spread.high) for name, spread in spreads.items()}
    axis = f"mean and {stated_percent(stability.confidence)} range, in per cent"
    figures = bar_plot("The figures on the rows that each resample left out", axis, means, ranges)
    return (
        {"cuts": cuts_plot(stability), "figures": figures} if stability._keys.size else {"figures": figures}
    )
