"""How the result of `grade`, or of certifying `Bands`, is shown."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from maxwidth._analyses.cutoff.methods import (
    direction_text,
    given_sentences,
    how_chosen,
    interval_sentences,
    rows_sentences,
)
from maxwidth._analyses.cutoff.summary import class_names
from maxwidth._base.percent import percent, stated_percent
from maxwidth._base.text_layout import Notes, TextTable
from maxwidth._base.wording import counted, series
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.text import figure_table, small_print
from maxwidth._show.brief import HEADLINE, headline_cells, rates_text, short_rule
from maxwidth._show.development import development_sections
from maxwidth._show.page import Page, Plot, Section

if TYPE_CHECKING:
    from maxwidth._analyses.grades.result import Grades


def grades_page(graded: Grades) -> Page:
    rule = graded.rule
    options = graded._options
    first = next(iter(graded.boundaries.values()))
    present = [(str(name), rows) for name, rows in zip(rule.order, graded.table, strict=True) if rows.any()]
    calls = [
        ["", *(f"called {name}" for name in rule.order)],
        *([name, *(f"{n:,}" for n in rows)] for name, rows in present),
    ]
    sizes = ", ".join(f"{rows.sum():,} {class_names((name, name))[0]}" for name, rows in present)
    lines = [
        [rule._boundary_name(name), short_rule(rule.boundary(name)), *headline_cells(one)]
        for name, one in graded.boundaries.items()
    ]
    each = [
        figure_table(one, in_full=True)._replace(caption=rule._boundary_name(name))
        for name, one in graded.boundaries.items()
    ]
    clusters = f" in {counted(first.clusters, 'cluster')}" if first.clusters else ""
    explanation = "Each boundary is a yes/no question."
    if small_print(first):
        level = stated_percent(first.confidence)
        explanation += f" Each figure is followed by its {level} limit, which holds on its own."
    return Page(
        title=str(rule),
        rows=f"{counted(first.rows, 'row')}{clusters}: {sizes}",
        parts=[
            TextTable(calls, "<" + ">" * len(rule.order), "True class by call"),
            explanation,
            TextTable([["is it", "yes when", *HEADLINE], *lines], "<<>>>", "The boundaries"),
            small_print(first, beside_usual=False),
            Notes(graded.notices),
        ],
        plots=partial(_plots, graded),
        methods=_methods(graded, first),
        findings=_findings(graded, first),
        after=development_sections(graded._development),
        details=[Section("Each boundary in full", each)],
        seed=options.seed if options else 0,
        broken=[
            f"For {rule._boundary_name(label)}: {text}"
            for label, one in graded.boundaries.items()
            for text in one.broken
        ],
    )


def _methods(graded: Grades, first: Certificate) -> str:
    rule, options = graded.rule, graded._options
    if options:
        choice = [
            f"We derived cut-offs on {rule.feature or 'the measurement'} to grade observations as "
            f"{series(list(map(str, rule.order)))}, in that order.",
            "Each boundary was treated as the question of whether an observation has that class or a later one. Its "
            f"cut-off was chosen {how_chosen(options)}; {direction_text(options)}.",
        ]
    else:
        choice = list(given_sentences(rule, first))
    return " ".join([*choice, *rows_sentences(first), *interval_sentences(first, 1, with_auc=False)])


def _findings(graded: Grades, first: Certificate) -> str:
    table, rule = graded.table, graded.rule
    if rule._two_classes:
        opening = (
            f"Of {first.rows:,} observations, {percent(table[:, 1].sum() / first.rows)} were left undecided."
        )
    else:
        near = sum(np.trace(table, step) for step in (-1, 0, 1))
        opening = (
            f"Of {first.rows:,} observations, {percent(np.trace(table) / first.rows)} were given their own class, and "
            f"{percent(near / first.rows)} that or a neighbouring one."
        )
    each = (f"For {rule._boundary_name(name)}, {rates_text(one)}." for name, one in graded.boundaries.items())
    return " ".join([f'The rule was "{rule}".', opening, *each])


def _plots(result: Grades) -> dict[str, Plot]:
    from maxwidth._analyses.grades.plot import grades_plots

    return grades_plots(result)
