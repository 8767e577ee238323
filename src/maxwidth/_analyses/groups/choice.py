"""Which rule each group gets: its own, the pooled one or, where that breaks a target, one label for all its rows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from scipy.special import bdtrc

from maxwidth._analyses.cutoff.result import Fit
from maxwidth._analyses.cutoff.steps import fit_source
from maxwidth._analyses.groups.chosen import FEWEST_IN_A_CLASS, Choice
from maxwidth._analyses.groups.each_group import Group, in_groups
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.wording import counted
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._fit.certifying import certify_source
from maxwidth._fit.options import Options
from maxwidth._fit.targeting import targets_text
from maxwidth._learners.targets import BUDGET, TARGETS
from maxwidth._rules.cuts import rule_of, segments_of
from maxwidth._rules.segments import no_cut
from maxwidth._rules.text import group_text
from maxwidth._sources.source import GroupSources, Source

_ROUNDING = 1e-12


def choose_in_groups(pooled: Fit, sources: GroupSources, by: str, options: Options) -> list[Choice]:
    """The bounds of a search hold for every rule at once, so also for the pooled rule within a group."""
    terms = options.terms
    try_pooled = partial(certify_source, segments_of(pooled.rule), terms=terms)
    groups = in_groups(sources, try_pooled, partial(fit_source, options=options))
    return [_choice(group, sources.each[group.name], pooled, by, terms) for group in groups]


def _choice(
    group: Group[Fit, Certificate],
    source: Callable[[], Source],
    pooled: Fit,
    by: str,
    terms: GuaranteeTerms,
) -> Choice:
    reason = _why_not_its_own(group)
    targets = pooled._options.targets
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


def _why_not_its_own(group: Group[Fit, Certificate]) -> Notice | None:
    if group.fit is None:
        return group.reason
    found, sizes = group.fit.certificate, group.fit._tally.class_rows
    by_cluster = found.negative_clusters or 0, found.positive_clusters or 0
    fewest, unit = (min(by_cluster), "cluster") if found.clusters else (min(sizes), "row")
    if 0 in sizes:
        return Notice("one_class", "It has only one class.")
    if fewest < FEWEST_IN_A_CLASS:
        return Notice("few_rows", f"A cut of its own takes {counted(FEWEST_IN_A_CLASS, unit)} of each class.")
    return None


def _breaks(found: Certificate, name: str, options: Options) -> bool:
    """Whether a group's rows fall short of a target. For a guaranteed one, chance must not explain that."""
    if (observed := getattr(found, name).observed) is None:
        return False
    level = options.targets[name]
    reached = 1 - observed if name == BUDGET else observed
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
