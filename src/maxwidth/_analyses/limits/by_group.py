"""Limits in each group of rows, beside those for all."""

from dataclasses import replace

from maxwidth._analyses.groups.each_group import open_group
from maxwidth._analyses.limits.result import Limits
from maxwidth._analyses.limits.tolerance import Asked, tolerance_limits
from maxwidth._base.errors import InputError, notice_of
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.text import group_text
from maxwidth._sources.source import GroupSources


def with_groups(pooled: Limits, sources: GroupSources, by: str, asked: Asked) -> Limits:
    groups, notices = {}, list(pooled.notices)
    for name, source in sources.each.items():
        where = f"For {group_text(by, name)}"
        try:
            groups[name] = tolerance_limits(open_group(source), asked)
        except InputError as error:
            text = f"{where}, the limits for all the rows are used, and are not guaranteed there. "
            notices.append(notice_of(error)._within("pooled_cut", text))
            continue
        own = (one for one in groups[name].notices if one.code in ("outliers", "open_end"))
        notices += [one._within(one.code, f"{where}: ") for one in own]
    if not groups:
        raise InputError(f"No group has enough rows for limits of its own. {notices[-1]}")
    rule = GroupRule({name: one.rule for name, one in groups.items()}, pooled.rule, by)._read_as(
        sources.coding
    )
    return replace(pooled, groups=groups, group_rule=rule, notices=tuple(notices))
