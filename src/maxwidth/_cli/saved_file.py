"""Find the columns that a saved rule reads in a file, and read the file as the rule's own rows were read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from maxwidth._base.errors import InputError
from maxwidth._base.wording import folded
from maxwidth._evidence.saved import Evidence
from maxwidth._files.roles import Roles
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.table import Table
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.kinds import AnyRule
from maxwidth._rules.panel import Panel


def columns_for(rule: AnyRule, feature: str | None, group_column: str | None) -> list[str]:
    """One for each of the rule's features."""
    if isinstance(rule, Panel):
        if feature or group_column:
            raise InputError(
                "A panel finds its columns by their names, so it takes no --feature or --group-column."
            )
        return list(map(str, rule.features))
    first, *others = rule.features
    if group_column and not isinstance(rule, GroupRule):
        raise InputError("--group-column is only for a rule that has a cut for each group.")
    if not (first := feature or first):
        raise InputError("The rule does not name its column. Say which it is with --feature.")
    return [first, *(group_column or str(name) for name in others)]


def reading_for(rule: AnyRule, columns: Sequence[str], given: Mapping[str, Any]) -> Reading:
    """With the rule's codes for missing values."""
    reading = Reading.of(given)
    for column, use in zip(columns, rule._uses, strict=True):
        reading = reading.with_codes(column, use.coding.codes)
    return reading


def with_saved_roles(roles: Roles, evidence: Evidence, table: Table) -> Roles:
    """With the saved columns of counts and clusters, where the user names none."""
    present = set(map(folded, table.names))
    saved = (evidence.roles.get(role) for role in ("counts", "cluster"))
    names = [*table.names, *(name for name in saved if name and folded(name) in present)]
    return replace(
        roles,
        counts=evidence.column("counts", roles.counts, names),
        cluster=evidence.cluster(roles.cluster, names, table.reading.independent),
    )
