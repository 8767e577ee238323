"""A cut for each group as one rule: fit it, or certify one that was given.

It is as many searches as there are groups, so each group is certified on its own rows. A limit for one cut on the
summed counts would be false.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from maxwidth._analyses.cutoff.result import Learned
from maxwidth._analyses.cutoff.steps import evaluate, fit_source
from maxwidth._analyses.groups.choice import Choice, choice_notices, choose_in_groups, some_groups
from maxwidth._analyses.groups.each_group import open_group
from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._columns.groups import group_name
from maxwidth._columns.scale import Scale
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.certificate import Certificate, build_certificate
from maxwidth._evidence.counts import Counts
from maxwidth._evidence.saved import Evidence
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._fit.notices.evidence import weight_notices
from maxwidth._fit.notices.missing import row_notices
from maxwidth._fit.options import Options
from maxwidth._fit.refining import even_tally
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.text import group_text
from maxwidth._sources.source import GroupSources, Source
from maxwidth._tally.profiles import common_cells, rows_in
from maxwidth._tally.tally import Tally

_NO_LIMITS = "With a target or a hold-out, a group that takes the pooled cut has limits only if you ask for joint ones."


class GroupCuts(NamedTuple):
    """What a plot of the groups needs. `profiles` has each group's (negative, positive) rows in each of the `cells`."""

    rule: GroupRule
    cells: Tally
    scale: Scale
    profiles: dict[Any, Array]


@dataclass(frozen=True, eq=False, repr=False)
class Grouped:
    """The fields of `GroupFit`, which describes them."""

    rule: GroupRule
    certificates: dict[Any, Certificate]
    joint: bool
    fits: dict[Any, Learned]
    pooled: Learned | None
    overall: Certificate | None
    notices: tuple[str, ...]
    _tally: Tally
    _scale: Scale
    _profiles: dict[Any, Array]
    _roles: Mapping[str, Any] | None = None

    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON, which `maxwidth.load` also reads."""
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
            "notices": list(self.notices),
            "roles": dict(self._roles or {}),
        }


def uses(rule: GroupRule, name: Any) -> str:
    return "pooled" if rule.rule_for(name) is rule.pooled else "own"


def _two_bases(options: Options) -> bool:
    """Whether a group's own limits rest on another theorem than the pooled cut's do, so that either may be wrong."""
    return bool(options.holdout or (options.targets and not options.observed_targets))


def group_options(options: Options, groups: int, joint: bool) -> Options:
    """For limits that hold in all the groups at once."""
    return replace(options, groups=groups * (1 + _two_bases(options))) if joint else options


def fit_group_rule(source: Source, sources: GroupSources, by: str, options: Options, joint: bool) -> Grouped:
    pooled = fit_source(source, options)
    # Without `joint` a group's own limits spend all of delta, which leaves none for a fallback on another basis.
    bare = _two_bases(options) and not joint
    choices = choose_in_groups(
        pooled, sources, by, group_options(options, len(sources.each), joint), void=bare
    )
    rule, cells, scale, profiles = group_cuts(pooled, choices, sources, by)
    fits = {one.group.name: one.group.fit for one in choices if one.group.fit and not one.reason}
    notices = [
        *row_notices(source.info, pooled._tally),
        *weight_notices(source.info),
        *choice_notices(choices, by, options),
    ]
    if bare and len(fits) < len(choices):
        notices.append(_NO_LIMITS)
    certificates = {one.group.name: one.certificate for one in choices if one.certificate}
    return Grouped(
        rule,
        certificates,
        joint,
        fits,
        pooled,
        None,
        tuple(notices),
        cells,
        scale,
        profiles,
        source.info.roles,
    )


def group_cuts(pooled: Learned, choices: Sequence[Choice], sources: GroupSources, by: str) -> GroupCuts:
    rule = GroupRule({one.group.name: one.rule for one in choices if one.rule}, pooled.rule, by)
    cells = common_cells(pooled._tally)
    profiles = {
        group.name: rows_in(cells, group.fit._tally if group.fit else even_tally(sources.each[group.name]()))
        for group, *_ in choices
        if group.pooled
    }
    return GroupCuts(rule._read_as(sources.coding), cells, pooled._scale, profiles)


def certify_group_rule(
    evidence: Evidence,
    source: Source,
    sources: GroupSources,
    terms: GuaranteeTerms,
    held_out: bool,
    joint: bool,
) -> Grouped:
    rule = evidence.rule
    assert isinstance(rule, GroupRule)
    info, tally = source.info, even_tally(source)
    cells, each = common_cells(tally), replace(terms, groups=len(sources.each)) if joint else terms
    notices, certificates, profiles = [*row_notices(info, tally), *weight_notices(info)], {}, {}
    for name, open_source in sources.each.items():
        try:
            own = open_group(open_source)
        except InputError as error:
            notices.append(f"There are no figures for {group_text(rule.by, name)}. {error}")
            continue
        found = evaluate(rule.rule_for(name), own, each, held_out)
        certificates[name], profiles[name] = (
            evidence.judged(found.certificate, group=(name,)),
            rows_in(cells, found._tally),
        )
    if new := [group_text(rule.by, name) for name in certificates if uses(rule, name) == "pooled"]:
        notices.append(f"The pooled cut is used for {some_groups(new)}.")
    if not certificates:
        raise InputError(notices[-1])
    overall = None
    if held_out and not (source.clusters or info.weighted):
        counts = Counts(
            *(sum(getattr(one, name) for one in certificates.values()) for name in Counts._fields)
        )
        overall = build_certificate(counts, HeldOut(), terms, info.missing)
    return Grouped(
        rule, certificates, joint, {}, None, overall, tuple(notices), cells, info.scale, profiles, info.roles
    )
