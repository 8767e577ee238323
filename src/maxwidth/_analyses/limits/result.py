"""`Limits`: tolerance limits, with the share of future rows that they hold."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from maxwidth._analyses.groups.each_group import saved_name
from maxwidth._analyses.limits.page import limits_page
from maxwidth._analyses.limits.percentiles import Percentiles
from maxwidth._base.notice import Notice
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.cuts import Rule
from maxwidth._show.page import Page
from maxwidth._show.result import Result
from maxwidth._tally.tally import Tally

# For each place where the good rows may lie, whether there is a lower limit and an upper one.
SIDES = {"inside": (True, True), "lower": (False, True), "higher": (True, False)}


@dataclass(frozen=True, eq=False, repr=False)
class Limits(Result):
    """Limits that hold a guaranteed share of the future rows of one class.

    Attributes
    ----------
    rule
        A `Rule` with the labels "within" and "beyond". A value on a limit is within.
    coverage
        The guaranteed share, which is at least the one that was asked for, unless the rule is the `percentiles`.
    rows, beyond, missing, clusters
        How many rows were used, lie beyond the limits, and were left out; and in how many clusters, or None.
    repeated
        A limit on the share of future rows that have any one value, by which `watch` knows a gauge that is stuck.
    percentiles
        The `Percentiles`, or None with clusters.
    groups, group_rule
        With `by`, each group's own `Limits`, and the `GroupRule` that `predict`, `watch` and the saved file then use.
    broken
        From `certify`, a sentence on each saved coverage that these rows show to fail.
    """

    __module__ = "maxwidth"
    _deploys = True

    rule: Rule
    coverage: float
    confidence: float
    direction: str
    margin: Any
    rows: int
    beyond: int
    missing: int
    clusters: int | None
    notices: tuple[Notice, ...]
    _tally: Tally
    _scale: Scale
    _asked: float | None  # the coverage, unless the limits were given
    repeated: float | None = None
    _roles: Mapping[str, Any] | None = None
    percentiles: Percentiles | None = None
    groups: "dict[Any, Limits] | None" = None
    group_rule: GroupRule | None = None
    _by_percentiles: bool = False
    broken: tuple[str, ...] = ()
    _is_held_out: bool = False

    @property
    def _deployed(self) -> Rule | GroupRule:
        return self.group_rule or self.rule

    @property
    def low(self) -> Any:
        """The least value that is within. It is None if there is no lower limit."""
        return self.rule.cuts[0] if SIDES[self.direction][0] else None

    @property
    def high(self) -> Any:
        """The greatest value that is within. It is None if there is no upper limit."""
        return self.rule.cuts[self._high_place] if SIDES[self.direction][1] else None

    @property
    def _high_place(self) -> int:
        """Where only one value is within, the last cut lies just past it, and the first is both limits."""
        return 0 if self.rule.equal[-1] == "above" else -1

    def to_dict(self) -> dict[str, Any]:
        rule = self.rule.to_dict()
        lower, upper = SIDES[self.direction]
        saved = self._public_fields() | {
            "rule": rule,
            "margin": str(Margin.of(self.margin)) if isinstance(self.margin, np.timedelta64) else self.margin,
            "notices": list(self.notices),
            "roles": dict(self._roles or {}),
            "low": rule["cuts"][0] if lower else None,
            "high": rule["cuts"][self._high_place] if upper else None,
            "percentiles": self.percentiles and self.percentiles.to_dict(),
        }
        del saved["groups"], saved["group_rule"], saved["broken"]
        if self.broken:
            saved["broken"] = list(self.broken)
        if self.groups and self.group_rule:
            groups = [
                {"group": saved_name(name), "limits": one.to_dict()} for name, one in self.groups.items()
            ]
            saved |= {"by": self.group_rule.by, "groups": groups, "group_rule": self.group_rule.to_dict()}
        return saved

    def _page(self) -> Page:
        return limits_page(self)
