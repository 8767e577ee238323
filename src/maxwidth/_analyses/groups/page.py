"""How a rule with a cut for each group is shown."""

from dataclasses import replace

from maxwidth._analyses.cutoff.methods import (
    given_sentences,
    interval_sentences,
    learned_sentences,
    rows_sentences,
)
from maxwidth._analyses.groups.choice import FEWEST_IN_A_CLASS
from maxwidth._analyses.groups.fitting import GroupCuts, Grouped, uses
from maxwidth._base.text_layout import Notes, TextTable
from maxwidth._base.wording import counted, printable
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.text import small_print
from maxwidth._rules.text import group_text
from maxwidth._show.brief import headline_cells, rates_text, scope_text, short_rule, shown_group, with_targets
from maxwidth._show.call import certify_call, spelt_options
from maxwidth._show.page import Presentation, rows_plot, size_for
from maxwidth._show.section import Plot

_MOST_IN_A_PARAGRAPH = 12


def present_groups(grouped: Grouped) -> Presentation:
    rule, found = grouped.rule, grouped.certificates
    first, overall = found[next(iter(grouped.fits or found))], grouped.overall
    options = grouped.pooled._options if grouped.pooled else None
    figures = with_targets(options)
    prints = dict.fromkeys(small_print(_for_all(one), beside_usual=False) for one in (first, *found.values()))
    rows = [
        [
            shown_group(name),
            f"{one.rows:,}",
            short_rule(rule.rule_for(name)),
            uses(rule, name),
            *headline_cells(one, figures),
        ]
        for name, one in found.items()
    ]
    rows += [["all", f"{overall.rows:,}", "", "", *headline_cells(overall, figures)]] if overall else []
    names = f"feature={rule.feature!r}, label=label, by={rule.by!r}, pos_label={rule.labels[1]!r}"
    joint = ", joint=True" * grouped.joint
    return Presentation(
        printable(f"{rule.labels[1]} by a cut on {rule.feature} for each {rule.by}"),
        printable(
            f"{counted(grouped._tally.rows, 'row')} in {counted(len(found), 'group')}. Other groups: {rule.pooled}"
        ),
        [
            TextTable(
                [[rule.by, "rows counted", "positive when", "cut", *figures], *rows],
                "<><<" + ">" * len(figures),
                "Each group",
            ),
            small_print(first) and scope_text(grouped.joint, first),
            *prints,
            Notes(grouped.notices),
        ],
        {"classes": groups_plot(GroupCuts(rule, grouped._tally, grouped._scale, grouped._profiles))},
        _methods(grouped, first),
        " ".join(
            f"For {group_text(rule.by, name)} ({counted(one.rows, 'observation')}), the rule was "
            f'"{rule.rule_for(name)}"; {rates_text(one)}.'
            for name, one in list(found.items())[:_MOST_IN_A_PARAGRAPH]
        )
        + " The table has the other groups." * (len(found) > _MOST_IN_A_PARAGRAPH),
        f"maxwidth.fit_by(frame, {names}{spelt_options(options, first)}{joint})"
        if options
        else certify_call(f"frame, label=label{joint}", first),
        seed=options.seed if options else 0,
        broken=[
            f"For {group_text(rule.by, name)}: {text}" for name, one in found.items() for text in one.broken
        ],
    )


def groups_plot(groups: GroupCuts) -> Plot:
    return rows_plot(
        "_show.ridge_plot",
        "plot_groups",
        groups,
        size_for(len(groups.profiles)),
        "The classes in each group, with its cut",
    )


def _for_all(one: Certificate) -> Certificate:
    """The small print of a table of groups cannot count one group's clusters."""
    return replace(one, positive_clusters=None)


def _methods(grouped: Grouped, first: Certificate) -> str:
    rule, pooled = grouped.rule, grouped.pooled
    if pooled:
        instead = " or, if that broke the target there, one call for all" if pooled._options.targets else ""
        choice = [
            *learned_sentences(pooled),
            f"This was done in each group of {rule.by}. A group with fewer than {FEWEST_IN_A_CLASS} "
            f"{'clusters' if first.clusters else 'observations'} of either class"
            f"{', or in which the target was out of reach,' * bool(pooled._options.targets)} "
            "took the cut-off of the pooled data"
            f"{instead}.",
        ]
    else:
        choice = list(given_sentences(rule, first))
    scope = " For one figure at a time, they hold in all the groups at once, by a Bonferroni correction." * (
        grouped.joint and bool(small_print(first))
    )
    return " ".join([*choice, *rows_sentences(first), *interval_sentences(first, 1, with_auc=False)]) + scope
