"""Which rule each group gets: its own, the pooled one or, where that breaks a target, one label for all its rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from scipy.special import bdtrc

from maxwidth._analyses.cutoff.result import Learned
from maxwidth._analyses.groups.each_group import Group, fit_groups
from maxwidth._base.errors import InputError
from maxwidth._base.wording import counted, series
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._fit.certifying import certify_source
from maxwidth._fit.options import Options
from maxwidth._fit.targeting import targets_text
from maxwidth._learners.targets import BUDGET, TARGETS
from maxwidth._rules.cuts import Rule, rule_of
from maxwidth._rules.segments import no_cut
from maxwidth._rules.text import group_text
from maxwidth._sources.source import GroupSources, Source

# A group with fewer rows, or clusters, of either class than this takes the pooled cut.
FEWEST_IN_A_CLASS = 10
_ROUNDING = 1e-12


class Choice(NamedTuple):
    """`rule` is None for the pooled one. `reason` says why it is not the group's own fit, if it is not."""

    group: Group[Learned, Certificate]
    rule: Rule | None
    certificate: Certificate | None
    reason: str | None = None

    def to_dict(self) -> dict[str, Any]:
        used = {
            "uses": "own" if self.rule else "pooled",
            "certificate": self.certificate and self.certificate.to_dict(),
        }
        return self.group.to_dict() | used


def choose_in_groups(
    pooled: Learned, sources: GroupSources, by: str, options: Options, void: bool = False
) -> list[Choice]:
    """If `void`, only a group's own fit has limits."""
    terms = replace(options.terms, void=void or options.void)
    groups = fit_groups(pooled, sources, options, terms)
    return [_choice(group, sources.each[group.name], pooled, by, terms) for group in groups]


def choice_notices(choices: Sequence[Choice], by: str, options: Options) -> Iterator[str]:
    by_reason: dict[str, list[str]] = {}
    for group, rule, _, reason in choices:
        if rule and reason:
            flagged = "every row is" if rule.starts_positive else "no row is"
            reason = f"{flagged} flagged, since the pooled cut breaks the target there. {reason}"
        elif reason:
            caveat = " The target is not guaranteed there." if options.targets else ""
            reason = f"the pooled cut is used. {reason}{caveat}"
        if reason:
            by_reason.setdefault(reason, []).append(group_text(by, group.name))
    for reason, names in by_reason.items():
        yield f"For {some_groups(names)}, {reason}"


def some_groups(names: list[str]) -> str:
    return series(names if len(names) <= 10 else [*names[:10], f"{len(names) - 10:,} more"])


def _choice(
    group: Group[Learned, Certificate],
    source: Callable[[], Source],
    pooled: Learned,
    by: str,
    terms: GuaranteeTerms,
) -> Choice:
    reason, targets = _why_not_its_own(group), pooled._options.targets
    breaks = group.pooled is not None and any(
        _breaks(group.pooled, name, pooled._options) for name in targets
    )
    if group.fit and (breaks or not reason):
        return Choice(group, group.fit.rule, group.fit.certificate)
    if not breaks:
        return Choice(group, None, group.pooled, reason)
    if len(guarded := {TARGETS[name] for name in targets}) > 1:
        raise InputError(
            f"For {group_text(by, group.name)}, the pooled cut does not have {targets_text(targets)}, and no other "
            f"can be given. {reason} Lower a target, or leave that group out."
        )
    rows = source()
    constant = replace(no_cut(rows.info.scale), starts_positive=guarded == {1})
    rule = rule_of(constant, pooled.rule.labels, pooled.rule.feature, pooled.rule._coding)
    return Choice(group, rule, certify_source(constant, rows, terms), reason)


def _why_not_its_own(group: Group[Learned, Certificate]) -> str | None:
    if group.fit is None:
        return group.reason
    found, sizes = group.fit.certificate, group.fit._tally.class_rows
    by_cluster = found.negative_clusters or 0, found.positive_clusters or 0
    fewest, unit = (min(by_cluster), "cluster") if found.clusters else (min(sizes), "row")
    if 0 in sizes:
        return "It has only one class."
    if fewest < FEWEST_IN_A_CLASS:
        return f"A cut of its own takes {counted(FEWEST_IN_A_CLASS, unit)} of each class."
    return None


def _breaks(found: Certificate, name: str, options: Options) -> bool:
    """Whether a group's rows fall short of a target. For a guaranteed one, chance must not explain that."""
    if (observed := getattr(found, name).observed) is None:
        return False
    level, reached = options.targets[name], 1 - observed if name == BUDGET else observed
    if options.observed_targets or reached >= level:
        return reached < level - _ROUNDING
    rows = {
        "sensitivity": found.tp + found.fn,
        "specificity": found.tn + found.fp,
        "ppv": found.tp + found.fp,
        "npv": found.tn + found.fn,
    }.get(name, found.rows)
    units = min(rows, found.clusters or rows)
    return bdtrc(round(units * (1 - reached)) - 1, units, 1 - level) < 1 - found.confidence
