"""The page of a `GroupFit`, and the section that it adds to that of the pooled fit."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from maxwidth._analyses.cutoff.methods import (
    given_sentences,
    interval_sentences,
    learned_sentences,
    rows_sentences,
)
from maxwidth._analyses.groups.chosen import FEWEST_IN_A_CLASS, Choice, choice_notices, uses
from maxwidth._analyses.groups.differences_section import differences_section
from maxwidth._base.text_layout import Notes, Part, TextTable
from maxwidth._base.wording import counted, printable
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.text import small_print
from maxwidth._show.brief import (
    MOST_IN_A_PARAGRAPH,
    headline_cells,
    rates_text,
    scope_text,
    short_rule,
    with_targets,
)
from maxwidth._show.development import development_sections
from maxwidth._show.page import Page, Plot, Section
from maxwidth._show.small_groups import shown_group

if TYPE_CHECKING:
    from maxwidth._analyses.groups.result import GroupFit


def groups_page(grouped: GroupFit) -> Page:
    rule, found = grouped.rule, grouped.certificates
    first = found[next(iter(grouped.fits or found))]
    overall = grouped.overall
    options = grouped.pooled._options if grouped.pooled else None
    figures = with_targets(options)
    prints = dict.fromkeys(small_print(_for_all(one), beside_usual=False) for one in (first, *found.values()))
    rows = [
        [
            shown_group(name, one.rows),
            f"{one.rows:,}",
            short_rule(rule.rule_for(name)),
            uses(rule, name),
            *headline_cells(one, figures),
        ]
        for name, one in found.items()
    ]
    rows += [["all", f"{overall.rows:,}", "", "", *headline_cells(overall, figures)]] if overall else []
    return Page(
        title=printable(f"{rule.labels[1]} by a cut on {rule.feature} for each {rule.by}"),
        rows=printable(
            f"{counted(grouped._tally.rows, 'row')} in {counted(len(found), 'group')}. Other groups: {rule.pooled}"
        ),
        parts=[
            TextTable(
                [[rule.by, "rows counted", "positive when", "cut", *figures], *rows],
                "<><<" + ">" * len(figures),
                "Each group",
            ),
            small_print(first) and scope_text(grouped.joint, first),
            *prints,
            Notes(grouped.notices),
        ],
        plots=partial(_plots, grouped, "classes"),
        methods=_methods(grouped, first),
        findings=_findings(grouped),
        after=[*development_sections(grouped._development), *how_they_differ(grouped)],
        seed=options.seed if options else 0,
        broken=[
            f"For {shown_group(name, one.rows, rule.by)}: {text}"
            for name, one in found.items()
            for text in one.broken
        ],
    )


def groups_section(grouped: GroupFit) -> Section:
    assert grouped.pooled is not None
    by, options = grouped.rule.by, grouped.pooled._options
    choices = list(map(Choice.of_plain, grouped._choices))
    rows, figures = [], with_targets(options)
    for group, own, found, _ in choices:
        if own and found:
            rows.append(
                [
                    shown_group(group.name, found.rows),
                    f"{found.rows:,}",
                    short_rule(own),
                    *headline_cells(found, figures),
                ]
            )
        if group.pooled:
            head = ["" if own else shown_group(group.name, group.rows), f"{group.pooled.rows:,}"]
            rows.append([*head, "the pooled rule", *headline_cells(group.pooled, figures)])
    limited = [group.pooled for group, *_ in choices if group.pooled and small_print(group.pooled)]
    parts: list[Part] = [
        " ".join(
            [
                "Each group's own rule, which is the one that is saved, and the pooled rule.",
                *(scope_text(grouped.joint, one) for one in limited[:1]),
            ]
        ),
        TextTable([[by, "rows", "positive when", *figures], *rows], "<><" + ">" * len(figures)),
        Notes(list(choice_notices(choices, by, options))),
    ]
    methods = f"The analysis was repeated in each group of {by}."
    return Section("Groups", parts, methods, _findings(grouped), partial(_plots, grouped, "groups"))


def how_they_differ(grouped: GroupFit) -> list[Section]:
    cut = "at the pooled cut" if grouped.pooled else "at each group's cut"
    return [differences_section(grouped.differences, grouped.rule.by, cut)] if grouped.differences else []


def _plots(grouped: GroupFit, kind: str) -> dict[str, Plot]:
    from maxwidth._analyses.groups.plot import groups_plot

    return {kind: groups_plot(grouped)}


def _for_all(one: Certificate) -> Certificate:
    """The small print of a table of groups cannot count one group's clusters."""
    return replace(one, positive_clusters=None)


def _methods(grouped: GroupFit, first: Certificate) -> str:
    rule, pooled = grouped.rule, grouped.pooled
    if pooled:
        units = "clusters" if first.clusters else "observations"
        fallback = "took the cut-off of the pooled data"
        if pooled._options.targets:
            fallback = (
                f", or in which the target was out of reach, {fallback} or, if that broke the target there, one call "
                "for all"
            )
        else:
            fallback = f" {fallback}"
        sentences = [
            *learned_sentences(pooled),
            f"This was done in each group of {rule.by}.",
            f"A group with fewer than {FEWEST_IN_A_CLASS} {units} of either class{fallback}.",
        ]
    else:
        sentences = list(given_sentences(rule, first))
    sentences += [*rows_sentences(first), *interval_sentences(first, 1, with_auc=False)]
    if grouped.joint and small_print(first):
        sentences.append(
            "For one figure at a time, they hold in all the groups at once, by a Bonferroni correction."
        )
    return " ".join(sentences)


def _findings(grouped: GroupFit) -> str:
    rule, options = grouped.rule, grouped.pooled._options if grouped.pooled else None
    sentences = [
        f"For {shown_group(name, one.rows, rule.by)} ({counted(one.rows, 'observation')}), the rule was "
        f'"{rule.rule_for(name)}"; {rates_text(one, options)}.'
        for name, one in list(grouped.certificates.items())[:MOST_IN_A_PARAGRAPH]
    ]
    if len(grouped.certificates) > MOST_IN_A_PARAGRAPH:
        sentences.append("The table has the other groups.")
    return " ".join(sentences)
