"""The rule that a group was given, and the notices that say why."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

from maxwidth._analyses.cutoff.result import Fit
from maxwidth._analyses.groups.each_group import Group
from maxwidth._base.notice import Notice
from maxwidth._evidence.certificate import Certificate
from maxwidth._fit.options import Options
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.cuts import Rule
from maxwidth._show.small_groups import named_groups

# A group with fewer rows, or clusters, of either class than this takes the pooled cut.
FEWEST_IN_A_CLASS = 10


class Choice(NamedTuple):
    """`rule` is None for the pooled one. `reason` says why it is not the group's own fit, if it is not."""

    group: Group[Fit, Certificate]
    rule: Rule | None
    certificate: Certificate | None
    reason: Notice | None = None

    def to_dict(self) -> dict[str, Any]:
        used = {
            "uses": "own" if self.rule else "pooled",
            "certificate": self.certificate and self.certificate.to_dict(),
        }
        return self.group.to_dict() | used

    def plain(self) -> tuple[Any, ...]:
        """As a result keeps it, so that its pickle names no private class."""
        return tuple(self.group), *self[1:]

    @classmethod
    def of_plain(cls, plain: tuple[Any, ...]) -> Self:
        return cls(Group(*plain[0]), *plain[1:])


def uses(rule: GroupRule, name: Any) -> str:
    return "pooled" if rule.rule_for(name) is rule.pooled else "own"


def choice_notices(choices: Sequence[Choice], by: str, options: Options) -> Iterator[Notice]:
    by_reason: dict[Notice, dict[Any, int]] = {}
    for group, rule, _, reason in choices:
        if reason is None:
            continue
        if rule:
            flagged = "every row is" if rule.starts_positive else "no row is"
            reason = reason._within(
                "one_label", f"{flagged} flagged, since the pooled cut breaks the target there. "
            )
        else:
            caveat = " The target is not guaranteed there." if options.targets else ""
            reason = reason._within("pooled_cut", "the pooled cut is used. ", caveat)
        by_reason.setdefault(reason, {})[group.name] = group.rows
    for reason, rows in by_reason.items():
        yield reason._within(reason.code, named_groups(rows, by)._within(reason.code, "For ", ", "))
