"""How a panel is shown."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from maxwidth._analyses.cutoff.methods import (
    given_sentences,
    interval_sentences,
    loss_text,
    rows_sentences,
    targets_phrase,
    to_tell,
)
from maxwidth._analyses.cutoff.summary import rows_line
from maxwidth._analyses.wide.evidence import conditions_text
from maxwidth._analyses.wide.suspects import with_skipped
from maxwidth._base.percent import percent
from maxwidth._base.text_layout import Notes, Part, TextTable
from maxwidth._base.wording import counted
from maxwidth._evidence.text import asked_table, two_by_two
from maxwidth._show.brief import HEADLINE, asked_figures, headline_cells, rates_text
from maxwidth._show.page import Page, Plot, Section

if TYPE_CHECKING:
    from maxwidth._analyses.panel.result import PanelFit, PanelStability


def panel_page(found: PanelFit) -> Page:
    rule, certificate, options = found.rule, found.certificate, found._options
    title, *checklist = str(rule).splitlines()
    rows = rows_line(certificate, rule.labels)
    if found.learned_on and found._asked["holdout"]:
        rows += f". They were held out from the {found.learned_on:,} that chose the conditions."
        if not certificate._is_held_out:
            rows += " They set how strict the cuts are."
    further = []
    if found.stability:
        page = found.stability._page()
        further.append(Section("Stability", page.parts, page.methods, page.findings))
    return Page(
        title=title,
        rows=rows,
        parts=[
            two_by_two(certificate, rule.labels),
            asked_table(certificate, asked_figures(options)),
            conditions_text(certificate),
            *_beside_one_column(found),
            Notes(with_skipped(found.notices, found.skipped)),
        ],
        plots=partial(_plots, found),
        methods=_methods(found),
        findings=_findings(found),
        after=further,
        seed=options.seed if options else 0,
        broken=certificate.broken,
        checklist=checklist,
    )


def stability_page(found: PanelStability) -> Page:
    parts = _choices(found)
    return Page(
        title="How often each column is chosen",
        head=[],
        parts=parts,
        plots=partial(_stability_plots, found),
        methods=f"The choice of columns was repeated on {found.repeats:,} random halves of the observations.",
        findings=str(parts[0]),
    )


def _choices(found: PanelStability) -> list[Part]:
    sizes = ", ".join(
        f"{counted(size, 'condition')} in {percent(share)}" for size, share in found.sizes.items()
    )
    opening = f"Over {found.repeats:,} random halves of the rows the fit chose {sizes}."
    if not found.columns:
        return [opening]
    return [
        opening,
        TextTable(
            [
                ["column", "chosen in"],
                *([name, percent(share)] for name, share in list(found.columns.items())[:15]),
            ],
            "<>",
            "How often each column is chosen",
        ),
        "Columns that say much the same take turns, which need not change the calls. These are estimates, "
        "not guarantees.",
    ]


def _beside_one_column(found: PanelFit) -> list[Part]:
    if found._options is None:
        return []
    if found.single is None or found.single_certificate is None:
        return ["No single column meets the targets."]
    rows = [
        ["the panel", *headline_cells(found.certificate)],
        [found.single._test_text(), *headline_cells(found.single_certificate)],
    ]
    return [
        "Beside the best single column, on the same rows; each figure is followed by its limit",
        TextTable([["positive when", *HEADLINE], *rows], "<>>>"),
    ]


def _methods(found: PanelFit) -> str:
    rule, certificate, options = found.rule, found.certificate, found._options
    if options is None:
        choice = list(given_sentences(rule._sentence(), certificate))
    else:
        aim = (
            f"as the best of the tested rules {targets_phrase(options)}"
            if options.targets
            else f"by minimising {loss_text(options)}"
        )
        choice = [
            f"We derived a rule of at most {counted(found._asked['max_conditions'], 'condition')}, a set "
            "number of which "
            f"must hold, {to_tell(rule.labels)}.",
            f"It was not pre-specified. It was chosen on {counted(found.learned_on or 0, 'observation')} {aim}, by a "
            "beam search over the columns that were associated with the label, with a penalty on further conditions.",
        ]
        if found._asked["holdout"]:
            moved = "to move its cut-offs together until the targets were met, and "
            use = "" if certificate._is_held_out else moved
            choice.append(
                f"The other observations (a random draw, seed {options.seed}) were used {use}to measure its accuracy."
            )
    missing = "Each condition states whether a missing value meets it."
    if certificate.missing:
        missing += " Observations with no label were excluded."
    return " ".join(
        [
            *choice,
            missing,
            *rows_sentences(replace(certificate, missing=0)),
            *interval_sentences(certificate, 1, with_auc=False, is_panel=True),
        ]
    )


def _findings(found: PanelFit) -> str:
    rows = counted(found.certificate.rows, "observation")
    text = f'The rule was "{found.rule._sentence()}". On {rows}, {rates_text(found.certificate, found._options)}.'
    if found.single and found.single_certificate and found.single != found.rule:
        text += f" With {found.single._test_text()} alone, {rates_text(found.single_certificate)}."
    return text


def _plots(result: PanelFit) -> dict[str, Plot]:
    from maxwidth._analyses.panel.plot import panel_plots

    return panel_plots(result)


def _stability_plots(found: PanelStability) -> dict[str, Plot]:
    from maxwidth._show.bar_plot import bar_plot

    shares = {name: 100 * share for name, share in found.columns.items()}
    return {"columns": bar_plot("How often each column is chosen", "per cent of the random halves", shares)}
