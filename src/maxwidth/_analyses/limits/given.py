"""Judge saved limits on new rows of their one class, as a laboratory verifies a reference interval."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from maxwidth._analyses.groups.each_group import Group, open_group
from maxwidth._analyses.limits.result import Limits
from maxwidth._base.errors import InputError, notice_of, switch
from maxwidth._columns.declarations import Declarations
from maxwidth._data.data import TableData
from maxwidth._data.opening import unlabelled_data
from maxwidth._data.read import names_files
from maxwidth._data.roles import Roles
from maxwidth._evidence.saved import Evidence
from maxwidth._fit.certifying import certify_source
from maxwidth._fit.notices.missing import row_notices
from maxwidth._fit.options import Options, read_margins
from maxwidth._fit.refining import even_tally
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._show.small_groups import named_groups
from maxwidth._sources.source import Source
from maxwidth._tally.profiles import common_cells

_OPTIONS = {"confidence", "margin"}
_TAKEN = {*_OPTIONS, "held_out", "feature", "counts", "cluster", "missing", "real", "independent"}
_OF_GROUPS = {"by_group", "group_column"}


def certify_limits(evidence: Evidence, x: Any, given: Mapping[str, Any]) -> Limits:
    """`given` are the other arguments of `certify`, but for those that have their defaults."""
    rule = evidence.rule
    for name in given.keys() - _TAKEN - _OF_GROUPS:
        raise InputError(f"With no labels, limits take no {name}. If some rows are faulty, give label=.")
    is_table = names_files(x) or isinstance(x, Mapping) or hasattr(type(x), "columns")
    columns = rule._columns(given.get("feature"), given.get("group_column")) if is_table else []
    if rule._by is not None and not is_table:
        raise InputError("These limits differ between groups, so give a table.")
    roles = Roles.among(given, features=columns, by=columns[1] if rule._by else None, evidence=evidence)
    data = unlabelled_data(x, roles, evidence.declared(Declarations.among(given), None))
    options, margins = read_margins(False, evidence.options({name: given.get(name) for name in _OPTIONS}))
    options = data.with_own_margin(options, margins)
    held_out = switch("held_out", given.get("held_out", False))
    if isinstance(rule, Rule):
        return _judged(rule, evidence, (), data.source(data.feature), options, held_out)
    assert isinstance(rule, GroupRule)
    assert isinstance(data, TableData)
    pooled = _judged(rule.pooled, evidence, (), data.source(data.feature), options, held_out)
    groups, notices = {}, list(pooled.notices)
    for name, source in data.groups(data.feature, rule._coding).each.items():
        try:
            opened = open_group(source)
        except InputError as error:
            notices.append(Group(name, None, None, notice_of(error)).lacking("figures", rule.by))
            continue
        groups[name] = _judged(rule.rule_for(name), evidence, (name,), opened, options, held_out)
    broken = [
        named_groups({name: one.rows}, rule.by)._within("broken", "For ", f": {text}")
        for name, one in groups.items()
        for text in one.broken
    ]
    return replace(pooled, groups=groups, group_rule=rule, broken=tuple(broken), notices=tuple(notices))


def _judged(
    rule: Rule, evidence: Evidence, group: tuple[Any, ...], source: Source, options: Options, held_out: bool
) -> Limits:
    """Every row is a negative, so the share within is the rule's specificity."""
    info, tally, cuts = source.info, even_tally(source), segments_of(rule)
    found = certify_source(cuts, source, options.terms, held_out=held_out, tally=tally)
    saved = evidence.limits(group) or evidence.whole
    return Limits(
        rule=info.rule(cuts, rule.labels),
        coverage=found.specificity.bound or 0.0,
        confidence=found.confidence,
        direction=saved["direction"],
        margin=options.margin.value,
        rows=found.rows,
        beyond=found.fp,
        missing=info.missing,
        clusters=found.clusters,
        notices=tuple(row_notices(info, tally)),
        broken=evidence.judged(found, group=group).broken,
        _is_held_out=held_out,
        _tally=common_cells(tally),
        _scale=info.scale,
        _asked=None,
        _roles=info.roles,
        _censored=info.is_censored,
    )
