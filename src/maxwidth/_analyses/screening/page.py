"""The page of a `Screening`: that of its best column, under the ranking of them all."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from maxwidth._base.compiled import Array
from maxwidth._base.notice import Notice
from maxwidth._base.percent import stated_percent
from maxwidth._base.text_layout import Notes, Part, TextTable
from maxwidth._base.wording import listed, series
from maxwidth._evidence.roc import curve_of
from maxwidth._evidence.text import small_print
from maxwidth._rules.cuts import segments_of
from maxwidth._show.blurring import blurred
from maxwidth._show.brief import HEADLINE, area_text, headline_cells, short_rule
from maxwidth._show.page import Page, Plot, Section

if TYPE_CHECKING:
    from maxwidth._analyses.cutoff.result import Fit
    from maxwidth._analyses.screening.result import Screening


# How many columns are listed, of very many.
_FIRST_COLUMNS = 50
_FIRST_DRAWN = 6


def screening_page(screening: Screening) -> Page:
    before = [
        Section(
            "All columns",
            _ranking(screening),
            findings=_findings(screening),
            plots=partial(_plots, screening),
        )
    ]
    if screening.comparison:
        compared = screening.comparison._page()
        before.append(Section("The AUCs", compared.parts, compared.methods, compared.findings))
    elif screening._not_compared:
        before.append(
            Section(
                "The AUCs",
                [Notes([screening._not_compared._within("not_compared", "The AUCs were not compared. ")])],
            )
        )
    best = screening.best._page()
    return replace(best, before=before, head=["The best column:", *(best.head or ())])


def _best_few(screening: Screening) -> dict[str, Fit]:
    return {str(fit.rule.feature): fit for fit in screening[:_FIRST_DRAWN] if fit.auc}


def _findings(screening: Screening) -> str:
    level = stated_percent(screening.best.certificate.confidence)
    areas = [f"{area_text(fit.auc, f'{level} CI ')} for {name}" for name, fit in _best_few(screening).items()]
    return (
        f"Among the {len(screening):,} measurements, the AUC was {series(areas)}." if len(areas) > 1 else ""
    )


def _plots(screening: Screening) -> dict[str, Plot]:
    from maxwidth._show.roc_plot import Curves, rocs_plot

    fits = _best_few(screening)
    aucs = {name: fit.auc for name, fit in fits.items() if fit.auc}
    flagged = {name: curve_of(fits[name]._tally, auc.direction) for name, auc in aucs.items()}
    curves = Curves(flagged, aucs, screening.best.certificate.confidence)

    def for_a_report() -> dict[str, Array]:
        tallies = {name: blurred(fit._tally, fit._scale, segments_of(fit.rule)) for name, fit in fits.items()}
        return {name: curve_of(tallies[name], auc.direction) for name, auc in aucs.items()}

    return {"roc": rocs_plot(curves, for_a_report)} if len(aucs) > 1 else {}


def _ranking(screening: Screening) -> list[Part]:
    by_reason: dict[Notice, list[str]] = {}
    for name, reason in screening.skipped:
        by_reason.setdefault(reason, []).append(name)
    ranked = screening._ranked
    listed_columns = len(ranked.names) if len(ranked.names) <= 2 * _FIRST_COLUMNS else _FIRST_COLUMNS
    rest = len(ranked.names) - listed_columns
    rows = [
        [short_rule(fit.rule), f"{fit.certificate.rows:,}", *headline_cells(fit.certificate)]
        for fit in map(ranked.fit, range(listed_columns))
    ]
    return [
        "Columns, the best guarantee first; each figure is followed by its limit in the population"
        if small_print(ranked.fit(0).certificate)
        else "Columns, the best first",
        TextTable([["positive when", "rows", *HEADLINE], *rows], "<>>>>"),
        f"{rest:,} more columns follow. The result, and its JSON, have them all." if rest else "",
        Notes(
            [
                reason._within(reason.code, f"Skipped {listed(names, 20)}. ")
                for reason, names in by_reason.items()
            ]
        ),
    ]
