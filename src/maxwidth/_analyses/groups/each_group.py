"""Try a result in each group of rows, beside the group's own."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any, Generic, TypeVar

from maxwidth._analyses.cutoff.result import Evaluation, Learned
from maxwidth._analyses.cutoff.steps import fit_source
from maxwidth._analyses.grey_zone.cuts import Zone, grey_zone_of, zone_on_other_rows
from maxwidth._base.errors import InputError
from maxwidth._columns.groups import NO_GROUP, group_name
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._fit.certifying import certify_source
from maxwidth._fit.options import Options
from maxwidth._rules.cuts import segments_of
from maxwidth._rules.saved import json_value
from maxwidth._sources.source import GroupSources, Source

_Own = TypeVar("_Own", bound=Learned | Zone)
_Pooled = TypeVar("_Pooled", bound=Certificate | Zone)


@dataclass(frozen=True)
class Group(Generic[_Own, _Pooled]):
    """A group's own fit, and how the pooled rule does on its rows. `reason` says why one is lacking."""

    name: Any
    fit: _Own | None
    pooled: _Pooled | None
    reason: str | None

    @property
    def saved_name(self) -> Any:
        # A rule looks a time up by its spelling in UTC.
        name = group_name(self.name) if isinstance(self.name, datetime) else self.name
        return NO_GROUP if name is None else json_value(name)

    def to_dict(self) -> dict[str, Any]:
        fit, pooled = self.fit and self.fit.to_dict(), self.pooled and self.pooled.to_dict()
        return {"group": self.saved_name, "fit": fit, "pooled": pooled, "reason": self.reason}


def fit_groups(
    pooled: Learned, sources: GroupSources, options: Options, terms: GuaranteeTerms
) -> list[Group[Learned, Certificate]]:
    """The search bounds hold for every rule at once, so also for the pooled rule within a group, on these `terms`."""
    try_pooled = partial(certify_source, segments_of(pooled.rule), terms=terms)
    return _in_groups(sources, try_pooled, partial(fit_source, options=options))


def certify_groups(given: Evaluation, sources: GroupSources) -> list[Group[Learned, Certificate]]:
    held_out = given.certificate._is_held_out
    return _in_groups(
        sources, partial(certify_source, segments_of(given.rule), terms=given._terms, held_out=held_out), None
    )


def zone_groups(pooled: Zone, options: Options, sources: GroupSources) -> list[Group[Zone, Zone]]:
    return _in_groups(
        sources, partial(zone_on_other_rows, pooled, options), partial(grey_zone_of, options=options)
    )


def open_group(open_source: Callable[[], Source]) -> Source:
    """Any choice was put to the user for all the rows together."""
    source = open_source()
    source.info = replace(source.info, asks=False)
    return source


def _in_groups(
    sources: GroupSources, try_pooled: Callable[[Source], _Pooled], fit: Callable[[Source], _Own] | None
) -> list[Group[_Own, _Pooled]]:
    groups: list[Group[_Own, _Pooled]] = []
    for name, open_source in sources.each.items():
        pooled = None
        try:
            source = open_group(open_source)
            pooled = try_pooled(source)
            groups.append(Group(name, fit(source) if fit else None, pooled, None))
        except InputError as error:
            groups.append(Group(name, None, pooled, str(error)))
    return groups
