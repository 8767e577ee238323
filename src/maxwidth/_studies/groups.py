"""A rule for each group of rows, beside the pooled rule."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from maxwidth._base.errors import InputError
from maxwidth._evidence.certificate import Certificate
from maxwidth._fit.certifying import certify_source
from maxwidth._fit.evaluation import Learned
from maxwidth._fit.steps import fit_source
from maxwidth._rules.cuts import segments_of
from maxwidth._rules.saved import json_value
from maxwidth._sources.source import Source


@dataclass(frozen=True)
class Group:
    """A group's own fit, or the reason that it has none, and how the pooled rule does on its rows."""

    name: Any
    fit: Learned | None
    pooled: Certificate | None
    reason: str | None

    def to_dict(self) -> dict[str, Any]:
        fit, pooled = self.fit and self.fit.to_dict(), self.pooled and self.pooled.to_dict()
        return {"group": json_value(self.name), "fit": fit, "pooled": pooled, "reason": self.reason}


def fit_groups(pooled: Learned, sources: Mapping[Any, Callable[[], Source]]) -> list[Group]:
    """The search bounds hold for every rule at once, so also for the pooled rule within a group."""
    groups = []
    for name, open_source in sources.items():
        certificate = None
        try:
            source = open_source()
            certificate = certify_source(segments_of(pooled.rule), source, pooled._options.terms)
            groups.append(Group(name, fit_source(source, pooled._options), certificate, None))
        except InputError as error:
            groups.append(Group(name, None, certificate, str(error)))
    return groups
