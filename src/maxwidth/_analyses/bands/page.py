"""How risk bands are shown."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from maxwidth._analyses.cutoff.summary import class_names
from maxwidth._base.percent import percent, stated_percent
from maxwidth._base.text_layout import Notes, TextTable
from maxwidth._base.wording import counted, printable, series
from maxwidth._evidence.band_risks import BandRisk
from maxwidth._evidence.bases.basis import ASSUMPTION
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._fit.round_cuts import FEWEST_ROWS
from maxwidth._show.development import development_sections
from maxwidth._show.page import Page, Plot

if TYPE_CHECKING:
    from maxwidth._analyses.bands.result import RiskBands


def bands_page(found: RiskBands) -> Page:
    rule, each = found.rule, found._each
    negative, positive = class_names(rule.outcomes)
    rows, positives = sum(one.rows for one in each), sum(one.positives for one in each)
    line = f"{counted(rows, 'row')}: {positives:,} {positive}, {rows - positives:,} {negative}"
    if found.clusters:
        line += f"; {counted(found.clusters, 'cluster')}"
    if found.learned_on and found.basis == HeldOut.name:
        line += f". They were held out from the {found.learned_on:,} that chose the bands."
    return Page(
        title=printable(
            f"The risk of {outcome_text(found)} in {counted(len(each), 'band')} of {rule.feature or 'x'}"
        ),
        rows=printable(line),
        broken=found.broken,
        parts=[risk_table(found), small_print(found), Notes(found.notices)],
        plots=partial(_plots, found),
        methods=f"{_how_chosen(found)} {bounds_sentence(found)}",
        findings=f"There were {counted(rows, 'observation')}. {risks_sentence(found)}",
        after=development_sections(found._development),
        seed=found._seed,
    )


def outcome_text(found: RiskBands) -> str:
    """Such as "died = 1"."""
    label, positive = found._roles.get("label"), found.rule.outcomes[1]
    return f"{label} = {positive}" if label else f"the label {positive}"


def risk_table(found: RiskBands, of_totals: bool = False) -> TextTable:
    """The bands of a score are named by their totals, so they need no other words."""
    each, level = found._each, stated_percent(found.confidence)
    columns = {"total" if of_totals else "band": [printable(str(one.band)) for one in each]}
    if not of_totals:
        columns["when"] = [found.rule._band_text(one.band) for one in each]
    align = "<" * len(columns)
    if any(one.risk not in (None, one.observed) for one in each):
        columns["expected"] = [percent(one.risk) for one in each]
    columns["rows"] = [f"{one.rows:,}" for one in each]
    columns["positive"] = [f"{one.positives:,}" for one in each]
    columns["observed"] = [percent(one.observed) for one in each]
    if found.basis:
        columns[f"guaranteed ({level})"] = list(map(_bounds_text, each))
    if not of_totals:
        columns["woe"] = ["-" if one.woe is None else f"{one.woe:z.2f}" for one in each]
    rows = [list(columns), *map(list, zip(*columns.values(), strict=True))]
    return TextTable(rows, align.ljust(len(columns), ">"), "The risk in each band")


def _bounds_text(band: BandRisk) -> str:
    return f"{percent(band.low, 'down')} to {percent(band.high, 'up')}"


def small_print(found: RiskBands) -> str:
    assumption = ASSUMPTION.format(units="clusters" if found.clusters else "rows")
    how = "that these rows played no part in choosing the bands, and are "
    if found.basis != HeldOut.name:
        how = ""
        assumption += ", and allows for the bands having been chosen on these rows"
    expected = ""
    if found.learned_on and found.basis == HeldOut.name:
        expected = " The expected risk and the weight of evidence (woe) are of the rows that chose the bands."
    weighed = " Each cluster weighs the same." if found.clusters else ""
    return f"Each band's guarantee holds on its own. It assumes {how}{assumption}.{weighed}{expected}"


def _how_chosen(found: RiskBands) -> str:
    feature = found.rule.feature or "x"
    if found.learned_on is None:
        return f"We evaluated given bands of {feature} ({found.rule})."
    text = (
        f"We divided {feature} into bands on {counted(found.learned_on, 'observation')}, by joining the steps of an "
        "isotonic regression so as to maximise a penalised likelihood, and rounded their edges."
    )
    if found.rule.if_missing is not None:
        text += " Missing values formed a band of their own."
    if found.basis == HeldOut.name:
        text += f" The other observations (a random draw, seed {found._seed}) were used to measure the risks."
    return text


def bounds_sentence(found: RiskBands) -> str:
    if found.basis is None:
        return ""
    if found.clusters:
        method = "betting bounds (Waudby-Smith and Ramdas), with each cluster as one unit"
    else:
        method = "exact binomial bounds" if found.basis == HeldOut.name else "bounds"
    chosen = (
        "" if found.basis == HeldOut.name else ", which allow for the bands having been chosen on these data"
    )
    return (
        f"The risk in each band is given with two-sided {stated_percent(found.confidence)} {method}{chosen}."
    )


def risks_sentence(found: RiskBands, of_totals: bool = False) -> str:
    clauses = []
    for one in found._each:
        if one.rows:
            where = f"for a total of {one.band}" if of_totals else f"where {found.rule._band_text(one.band)}"
            bounds = f"; guaranteed {_bounds_text(one)}" if found.basis else ""
            counts = f"{'unweighted, ' if found.clusters else ''}{one.positives:,} of {one.rows:,}"
            clauses.append(f"{percent(one.observed)} ({counts}{bounds}) {where}")
    opening = "With each cluster weighing the same, the" if found.clusters else "The"
    return f"{opening} risk of {outcome_text(found)} was {series(clauses)}."


def risks_plot(found: RiskBands, of_totals: bool = False) -> Plot:
    blurred = _bars(found, of_totals, FEWEST_ROWS).draw
    has_small_band = any(0 < one.rows < FEWEST_ROWS for one in found._each)
    return _bars(found, of_totals, 0)._replace(blurred=blurred if has_small_band else None)


def _bars(found: RiskBands, of_totals: bool, fewest: int) -> Plot:
    """A band of under `fewest` rows gets no bar, which would show their labels."""
    from maxwidth._show.bar_plot import bar_plot

    risks: dict[str, float] = {}
    ranges = {}
    for one in found._each:
        name = f"total {one.band}" if of_totals else f"{one.band}: {found.rule._band_text(one.band)}"
        if 0 < one.rows < fewest:
            risks[f"(under {fewest} rows) {name}"] = 0
            continue
        if one.observed is None:
            name = f"(no rows) {name}"
        risks[name] = 100 * (one.observed or 0)
        if one.low is not None and one.high is not None:
            ranges[name] = 100 * one.low, 100 * one.high
    axis = "observed risk"
    if found.basis:
        axis += f" and its {stated_percent(found.confidence)} guarantee"
    return bar_plot(f"The risk of {outcome_text(found)} in each band", f"{axis}, in per cent", risks, ranges)


def _plots(found: RiskBands) -> dict[str, Plot]:
    return {"bands": risks_plot(found)}
