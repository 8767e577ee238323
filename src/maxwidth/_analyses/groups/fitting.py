"""A cut for each group as one rule: fit it, or certify one that was given.

It is as many searches as there are groups, so each group is certified on its own rows. A limit for one cut on the
summed counts would be false.
"""

from dataclasses import replace
from typing import Any

from maxwidth._analyses.cutoff.result import Fit
from maxwidth._analyses.cutoff.steps import evaluate
from maxwidth._analyses.groups.choice import choose_in_groups
from maxwidth._analyses.groups.chosen import Choice, choice_notices, uses
from maxwidth._analyses.groups.differences import differences_of
from maxwidth._analyses.groups.each_group import Group, group_options, open_group, two_bases
from maxwidth._analyses.groups.result import GroupFit
from maxwidth._base.errors import InputError, notice_of
from maxwidth._base.notice import Notice
from maxwidth._data.data import TableData
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.certificate import build_certificate
from maxwidth._evidence.counts import Counts
from maxwidth._evidence.saved import Evidence
from maxwidth._fit.notices.evidence import weight_notices
from maxwidth._fit.notices.missing import row_notices
from maxwidth._fit.options import Options
from maxwidth._fit.refining import even_tally
from maxwidth._rules.by_group import GroupRule
from maxwidth._show.small_groups import named_groups
from maxwidth._sources.source import GroupSources
from maxwidth._tally.profiles import common_cells, rows_in
from maxwidth._tally.rows import ColumnInfo

_NO_LIMITS = Notice(
    "no_bounds_for_pooled",
    "With a target or a hold-out, a group that takes the pooled cut has limits only if you ask for joint ones.",
)


def fit_groups(pooled: Fit, info: ColumnInfo, sources: GroupSources, by: str, joint: bool) -> GroupFit:
    """`pooled` was fitted on all the rows, which `info` describes."""
    options = pooled._options
    choices = choose_in_groups(pooled, sources, by, group_options(options, len(sources.each), joint))
    fits = {one.group.name: one.group.fit for one in choices if one.group.fit and not one.reason}
    notices = [
        *row_notices(info, pooled._tally),
        *weight_notices(info),
        *choice_notices(choices, by, options),
    ]
    # Without `joint` a group's own bounds spend all of delta, which leaves none for a fallback on another basis.
    if two_bases(options) and not joint and len(fits) < len(choices):
        choices = [one if one.group.name in fits else _without_bounds(one) for one in choices]
        notices.append(_NO_LIMITS)
    rule = GroupRule({one.group.name: one.rule for one in choices if one.rule}, pooled.rule, by)
    cells = common_cells(pooled._tally)
    tried = {group.name: group.pooled for group, *_ in choices if group.pooled}
    tallies = {
        group.name: group.fit._tally if group.fit else even_tally(sources.each[group.name]())
        for group, *_ in choices
        if group.pooled
    }
    return GroupFit(
        rule=rule._read_as(sources.coding),
        certificates={one.group.name: one.certificate for one in choices if one.certificate},
        joint=joint,
        fits=fits,
        pooled=pooled,
        overall=None,
        notices=tuple(notices),
        _tally=cells,
        _scale=pooled._scale,
        _profiles={name: rows_in(cells, own) for name, own in tallies.items()},
        differences=differences_of(pooled._tally, pooled.rule.direction, tallies, tried),
        _choices=tuple(one.plain() for one in choices),
        _roles=info.roles,
        _censored=info.is_censored,
    )


def _without_bounds(choice: Choice) -> Choice:
    if (found := choice.certificate) is None:
        return choice
    observed: dict[str, Any] = {
        measure.name: replace(figure, bound=None, interval=None, unadjusted=None)
        for measure, figure in found._figures()
    }
    return choice._replace(certificate=replace(found, **observed))


def certify_groups(
    rule: GroupRule, evidence: Evidence, data: TableData, options: Options, held_out: bool, joint: bool
) -> GroupFit:
    source = data.source(data.feature)
    sources = data.groups(data.feature, rule._coding)
    info, tally = source.info, even_tally(source)
    cells = common_cells(tally)
    each = replace(options, groups=len(sources.each)) if joint else options
    notices = [*row_notices(info, tally), *weight_notices(info)]
    certificates = {}
    tallies = {}
    for name, open_source in sources.each.items():
        try:
            own = open_group(open_source)
        except InputError as error:
            notices.append(Group(name, None, None, notice_of(error)).lacking("figures", rule.by))
            continue
        found = evaluate(rule.rule_for(name), own, each, held_out)
        certificates[name] = evidence.judged(found.certificate, group=(name,))
        tallies[name] = found._tally
    if new := {name: one.rows for name, one in certificates.items() if uses(rule, name) == "pooled"}:
        notices.append(named_groups(new, rule.by)._within("pooled_cut", "The pooled cut is used for ", "."))
    if not certificates:
        raise InputError(notices[-1])
    overall = None
    if held_out and not (source.clusters or info.weighted):
        counts = Counts(
            *(sum(getattr(one, name) for one in certificates.values()) for name in Counts._fields)
        )
        overall = build_certificate(counts, HeldOut(), options.terms, info.missing)
    return GroupFit(
        rule=rule,
        certificates=certificates,
        joint=joint,
        fits={},
        pooled=None,
        overall=overall,
        notices=tuple(notices),
        _tally=cells,
        _scale=info.scale,
        _profiles={name: rows_in(cells, own) for name, own in tallies.items()},
        differences=differences_of(tally, rule.pooled.direction, tallies, certificates),
        _roles=info.roles,
        _censored=info.is_censored,
    )
