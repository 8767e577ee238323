"""The page of a `Fit`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from maxwidth._analyses.cutoff.findings import findings_text
from maxwidth._analyses.cutoff.methods import methods_text
from maxwidth._analyses.cutoff.summary import beside_the_figures, partial_auc_text, rows_line, rule_line
from maxwidth._base.text_layout import Lines
from maxwidth._evidence.text import asked_table, small_print, two_by_two
from maxwidth._show.brief import asked_figures
from maxwidth._show.page import Page, Plot, Section

if TYPE_CHECKING:
    from maxwidth._analyses.cutoff.result import Fit
    from maxwidth._show.report import Front


def fit_page(result: Fit) -> Page:
    found, labels = result.certificate, result.rule.labels
    title = rule_line(result, result.rule)
    rows = rows_line(found, labels)
    return Page(
        title=title,
        rows=f"{rows} (held out from {result._tally.rows:,})" if result._is_split else rows,
        head=[Lines(f"{title}\n{rows}")],
        broken=found.broken,
        parts=[
            two_by_two(found, labels),
            asked_table(found, asked_figures(result._asked)),
            small_print(found),
            *beside_the_figures(result, with_gamma=True),
        ],
        plots=partial(_plots, result),
        front=None if found.max_weight else partial(_front, result),
        methods=methods_text(result),
        findings=findings_text(result),
        after=_further_answers(result),
        seed=result._options.seed,
    )


def _further_answers(result: Fit) -> list[Section]:
    sections = []
    if result._roc_part:
        text = partial_auc_text(result._asked_area)
        sections.append(Section("Partial AUC", [text], findings=text))
    if result.groups:
        sections += result.groups._sections()
    if result.stability:
        sections.append(result.stability._section())
    return sections


def _plots(result: Fit) -> dict[str, Plot]:
    from maxwidth._analyses.cutoff.plots import fit_plots

    return fit_plots(result)


def _front(result: Fit) -> Front:
    from maxwidth._analyses.cutoff.plots import fit_front

    return fit_front(result)
