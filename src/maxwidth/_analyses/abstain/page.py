"""How a rule for accepting answers is shown."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from maxwidth._base.percent import percent, stated_percent
from maxwidth._base.text_layout import Notes, Part, TextTable
from maxwidth._base.wording import counted, printable
from maxwidth._evidence.bases.basis import ASSUMPTION
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.bases.target import Target
from maxwidth._evidence.figure import Figure
from maxwidth._rules.cuts import Rule
from maxwidth._show.brief import short_rule
from maxwidth._show.development import development_sections
from maxwidth._show.page import Page, Plot
from maxwidth._show.small_groups import shown_group

if TYPE_CHECKING:
    from maxwidth._analyses.abstain.result import Abstention


def abstention_page(found: Abstention) -> Page:
    counts, level = found.counts, stated_percent(found.confidence)
    answers = counted(sum(counts.values()), "answer")
    wrong = counts["accepted_wrong"] + counts["deferred_wrong"]
    clusters = f" in {counted(found.clusters, 'cluster')}" if found.clusters else ""
    calls = [
        [call, *(f"{counts[f'{call}_{kind}']:,}" for kind in ("right", "wrong"))]
        for call in ("accepted", "deferred")
    ]
    figures = [
        ["", "on these rows", f"usual {level} interval", f"guaranteed ({level})"],
        ["error among the accepted", *_cells(found.error), _error_bound(found)],
        ["share accepted", *_cells(found.accepted), _accepted_bound(found)],
    ]
    weighed = "With each cluster weighing the same, of" if found.clusters else "Of"
    return Page(
        title=_title(found),
        rows=f"{answers}{clusters}, of which {wrong:,} were wrong",
        broken=found.broken,
        parts=[
            TextTable([["", "right", "wrong"], *calls], "<>>", "The answers, by what is done with them"),
            TextTable(figures, "<>><", "The figures"),
            *_classes(found),
            _small_print(found),
            Notes(found.notices),
        ],
        plots=partial(_plots, found),
        methods=_methods(found),
        findings=(
            f'The rule was "{_title(found)}". '
            f"{weighed} {answers}, {percent(found.accepted.observed)} were accepted (guaranteed "
            f"{_accepted_bound(found)}). The error among those was "
            f"{percent(found.error.observed)} (guaranteed {_error_bound(found)})."
        ),
        after=development_sections(found._development),
        seed=found._seed,
    )


def _title(found: Abstention) -> str:
    if isinstance(found.rule, Rule):
        return str(found.rule)
    return printable(
        f"accept when {found.rule.feature} is above the cut for its {found.rule.by}, otherwise defer"
    )


def _cells(figure: Figure) -> list[str]:
    return [percent(figure.observed), " to ".join(map(percent, figure.unadjusted or ())) or "-"]


def _error_bound(found: Abstention) -> str:
    if found.error.bound is None:
        return "-"
    return f"at most {percent(found.error.bound, 'up')}"


def _accepted_bound(found: Abstention) -> str:
    return f"at least {percent(found.accepted.bound, 'down')}"


def _classes(found: Abstention) -> Iterator[Part]:
    rows = []
    for name, own in found.classes.items():
        rule = found.rule._answering(1, (name,))[1]
        assert isinstance(rule, Rule)
        accepted, total = own["accepted_right"] + own["accepted_wrong"], sum(own.values())
        error = own["accepted_wrong"] / accepted if accepted else None
        when = short_rule(rule) if len(rule.cuts) else "always" if rule.starts_positive else "never"
        rows.append(
            [
                printable(shown_group(name, total)),
                printable(when),
                f"{total:,}",
                percent(accepted / total),
                percent(error),
            ]
        )
    if rows:
        header = [printable(str(found.rule._by)), "accept when", "answers", "accepted", "error among those"]
        yield TextTable([header, *rows], "<<>>>", "Each class")


def _small_print(found: Abstention) -> str:
    assumption = ASSUMPTION.format(units="clusters" if found.clusters else "rows")
    how = "allows for the rule having been chosen on these rows. It assumes"
    if found.accepted.basis == HeldOut.name:
        how = "assumes that these rows played no part in choosing the rule, and are"
    each = (
        " The target holds in all the classes at once."
        if found.classes and found.error.basis == Target.name
        else ""
    )
    return f"Each guarantee {how} {assumption}, on which the model was not trained.{each}"


def _methods(found: Abstention) -> str:
    level = stated_percent(found.confidence)
    if found.max_error is None:
        return f"We evaluated a given rule for accepting a model's answers, with one-sided {level} bounds."
    each = ", for each predicted class with a Bonferroni correction," if found.classes else ""
    test = (
        "bounds that hold for every threshold at once"
        if found.clusters
        else "sequential exact binomial tests"
    )
    return (
        f"We chose a threshold on the model's score{each} to accept as many answers as possible while guaranteeing, "
        f"with {level} confidence, an error rate of at most {stated_percent(found.max_error)} among them, by {test}. "
        f"The guarantee assumes independent {'clusters' if found.clusters else 'observations'} that were not used to "
        "train the model."
    )


def _plots(found: Abstention) -> dict[str, Plot]:
    from maxwidth._analyses.abstain.plot import coverage_plot

    return {"risk-coverage": coverage_plot(found)}
