"""Try a result in each group of rows, beside the group's own."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import Any, Generic, NamedTuple, TypeVar

from maxwidth._base.errors import InputError, notice_of, switch
from maxwidth._base.notice import Notice
from maxwidth._columns.groups import NO_GROUP, group_name
from maxwidth._evidence.certificate import Certificate
from maxwidth._fit.options import Options
from maxwidth._rules.saved import json_value
from maxwidth._show.result import Result
from maxwidth._show.small_groups import named_groups
from maxwidth._sources.source import GroupSources, Source

_Own = TypeVar("_Own", bound=Result)
_Pooled = TypeVar("_Pooled", bound=Certificate | Result)


class Group(NamedTuple, Generic[_Own, _Pooled]):
    """A group's own fit, and how the pooled rule does on its rows. `reason` says why one is lacking."""

    name: Any
    fit: _Own | None
    pooled: _Pooled | None
    reason: Notice | None

    @property
    def rows(self) -> int:
        """How many could be used."""
        certificate: Any = getattr(self.pooled, "rule_out_certificate", self.pooled)  # a grey zone has two
        return certificate.rows if certificate else 0

    def lacking(self, what: str, by: str) -> Notice:
        """Its `reason`, in a notice that it has no `what`."""
        assert self.reason is not None
        start = named_groups({self.name: self.rows}, by)._within("group_skipped", f"No {what} for ", ". ")
        return self.reason._within(start.code, start)

    @property
    def saved_name(self) -> Any:
        return saved_name(self.name)

    def to_dict(self) -> dict[str, Any]:
        fit = self.fit and self.fit.to_dict()
        pooled = self.pooled and self.pooled.to_dict()
        return {"group": self.saved_name, "fit": fit, "pooled": pooled, "reason": self.reason}


def saved_name(name: Any) -> Any:
    # A rule looks a time up by its spelling in UTC.
    name = group_name(name) if isinstance(name, datetime) else name
    return NO_GROUP if name is None else json_value(name)


def open_group(open_source: Callable[[], Source]) -> Source:
    """Any choice was put to the user for all the rows together. A group whose labels are uneven gets no figures."""
    source = open_source()
    source.info.refuse_uneven_labels()
    source.info = replace(source.info, asks=False)
    return source


def in_groups(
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
            groups.append(Group(name, None, pooled, notice_of(error)))
    return groups


def two_bases(options: Options) -> bool:
    """Whether a group's own limits rest on another theorem than the pooled cut's do, so that either may be wrong."""
    return bool(options.holdout or (options.targets and not options.observed_targets))


def group_options(options: Options, groups: int, joint: bool) -> Options:
    """For limits that hold in all the groups at once."""
    bases = 2 if two_bases(options) else 1
    return replace(options, groups=groups * bases) if joint else options


def check_joint(joint: Any, by: Any) -> bool:
    if switch("joint", joint) and by is None:
        raise InputError("joint=True needs by=, with the column of groups.")
    return joint
