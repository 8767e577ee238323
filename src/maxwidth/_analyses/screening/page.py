"""The page of a `Screening`: that of its best column, under the ranking of them all."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from maxwidth._base.notice import Notice
from maxwidth._base.text_layout import Notes, Part, TextTable
from maxwidth._base.wording import listed
from maxwidth._evidence.text import small_print
from maxwidth._show.brief import HEADLINE, headline_cells, short_rule
from maxwidth._show.page import Page, Section

if TYPE_CHECKING:
    from maxwidth._analyses.screening.result import Screening


# How many columns are listed, of very many.
_FIRST_COLUMNS = 50


def screening_page(screening: Screening) -> Page:
    before = [Section("All columns", _ranking(screening))]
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
