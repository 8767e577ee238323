"""Limits in each group of rows, beside those for all."""

from dataclasses import replace

from maxwidth._analyses.groups.each_group import open_group
from maxwidth._analyses.limits.result import Limits
from maxwidth._analyses.limits.tolerance import Asked, tolerance_limits
from maxwidth._base.errors import InputError, notice_of
from maxwidth._fit.refining import even_tally
from maxwidth._rules.by_group import GroupRule
from maxwidth._show.small_groups import named_groups
from maxwidth._sources.source import GroupSources


def with_groups(pooled: Limits, sources: GroupSources, by: str, asked: Asked) -> Limits:
    groups, notices = {}, list(pooled.notices)
    for name, source in sources.each.items():
        opened = None
        try:
            opened = open_group(source)
            groups[name] = tolerance_limits(opened, asked)
        except InputError as error:
            rows = even_tally(opened).rows if opened else 0
            text = ", the limits for all the rows are used, and are not guaranteed there. "
            start = named_groups({name: rows}, by)._within("pooled_cut", "For ", text)
            notices.append(notice_of(error)._within(start.code, start))
            continue
        start = named_groups({name: groups[name].rows}, by)._within("group", "For ", ": ")
        own = (one for one in groups[name].notices if one.code in ("outliers", "open_end"))
        notices += [one._within(one.code, start) for one in own]
    if not groups:
        raise InputError(f"No group has enough rows for limits of its own. {notices[-1]}")
    rule = GroupRule({name: one.rule for name, one in groups.items()}, pooled.rule, by)._read_as(
        sources.coding
    )
    return replace(pooled, groups=groups, group_rule=rule, notices=tuple(notices))
