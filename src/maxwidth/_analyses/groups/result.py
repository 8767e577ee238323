"""`GroupFit`: a cut for each group, with the evidence in each."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from maxwidth._analyses.cutoff.result import Fit
from maxwidth._analyses.groups.chosen import Choice, uses
from maxwidth._analyses.groups.differences import GroupDifferences
from maxwidth._analyses.groups.page import groups_page, groups_section, how_they_differ
from maxwidth._base.compiled import Array
from maxwidth._base.notice import Notice
from maxwidth._columns.groups import group_name
from maxwidth._columns.scale import Scale
from maxwidth._evidence.certificate import Certificate
from maxwidth._rules.by_group import GroupRule
from maxwidth._show.page import Page, Section
from maxwidth._show.result import Result
from maxwidth._tally.tally import Tally


@dataclass(frozen=True, eq=False, repr=False)
class GroupFit(Result):
    """A cut for each group, with the evidence in each. Every mapping is by a group's name, or None for no group.

    Attributes
    ----------
    rule
        The `GroupRule`.
    fits
        The `Fit` of each group that has a cut of its own.
    pooled
        The `Fit` on all the rows, whose cut serves every other group. It is None for a rule that was given.
    certificates
        For every group, the `Certificate` of the cut that it uses.
    joint
        Whether a figure's limits hold in all the groups at once, or in each on its own.
    overall
        The `Certificate` on all the rows together. It needs rows that were held out, with no weights or clusters.
    differences
        The `GroupDifferences`: each group's AUC, and tests that the groups differ.
    """

    __module__ = "maxwidth"
    _tells_labels_apart = True
    _deploys = True

    rule: GroupRule
    certificates: dict[Any, Certificate]
    joint: bool
    fits: dict[Any, Fit]
    pooled: Fit | None
    overall: Certificate | None
    notices: tuple[Notice, ...]
    _tally: Tally
    _scale: Scale
    _profiles: dict[Any, Array]  # each group's (negative, positive) rows in each cell of the tally
    _choices: tuple[tuple[Any, ...], ...] = ()  # each `Choice.plain()`, if the rule was learned
    _roles: Mapping[str, Any] | None = None
    differences: GroupDifferences | None = None

    def to_dict(self) -> dict[str, Any]:
        groups = [
            {"group": group_name(name), "uses": uses(self.rule, name), "certificate": one.to_dict()}
            for name, one in self.certificates.items()
        ]
        return {
            "rule": self.rule.to_dict(),
            "by": self.rule.by,
            "joint": self.joint,
            "groups": groups,
            "pooled": self.pooled and self.pooled.to_dict(),
            "overall": self.overall and self.overall.to_dict(),
            "differences": self.differences and self.differences.to_dict(),
            "notices": list(self.notices),
            "roles": dict(self._roles or {}),
        }

    def _page(self) -> Page:
        return groups_page(self)

    def _beside_pooled(self) -> dict[str, Any]:
        """What the groups add to the JSON of the pooled fit."""
        return {
            "by": self.rule.by,
            "groups": [Choice.of_plain(one).to_dict() for one in self._choices],
            "joint": self.joint,
            "differences": self.differences and self.differences.to_dict(),
            "group_rule": self.rule.to_dict(),
        }

    def _sections(self) -> list[Section]:
        """What they add to its page."""
        return [groups_section(self), *how_they_differ(self)]
