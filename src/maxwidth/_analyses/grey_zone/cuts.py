"""The grey zone: a cut that rules out, a cut that rules in, and "retest" between them."""

from dataclasses import replace

import numpy as np

from maxwidth._analyses.grey_zone.calls import END_TARGETS, end_targets
from maxwidth._analyses.grey_zone.result import GreyZone
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.roc import area_under_curve
from maxwidth._fit.certifying import certify_source
from maxwidth._fit.notices.missing import row_notices
from maxwidth._fit.options import Options
from maxwidth._fit.refining import tally_for_fit
from maxwidth._fit.shape import needed_range
from maxwidth._fit.targeting import in_units, out_of_reach
from maxwidth._fit.units import for_learning
from maxwidth._learners.gaps import Gaps
from maxwidth._learners.placement import place
from maxwidth._learners.problem import Cuts, Problem, allowed_shapes
from maxwidth._learners.targets import CLASS_TARGETS, ChosenRule, TargetTest, meet_targets, passing_gaps
from maxwidth._rules.cuts import segments_of
from maxwidth._rules.segments import no_cut
from maxwidth._sources.source import Source
from maxwidth._tally.tally import Tally


def grey_zone_of(source: Source, options: Options) -> GreyZone:
    to_learn_from, options = for_learning(source, options)
    info = source.info
    _check_targets(options)
    if options.domain or options.holdout or info.weighted:
        raise InputError("A grey zone takes no domain, no holdout and no sample_weight.")
    alone = _each_alone(options)
    by_class = options.targets.keys() == set(CLASS_TARGETS)
    first = options if by_class else next(one for one in alone if one.targets.keys() & {"ppv", "npv"})
    tally, coarseness, _ = tally_for_fit(to_learn_from, first, alone)
    scale = info.scale
    notices = [*row_notices(info, tally), *coarseness]
    if options.direction is None and (where := needed_range(tally, scale, options)):
        raise InputError(
            f"The positives lie {where} a range, and a grey zone lies between low values and high ones. Fit the range "
            "with one target at a time or, for one side of it, state the direction."
        )
    area = area_under_curve(tally, options.direction, options.confidence)
    if area is None or (choices := zone_cuts(tally, scale, options, area.direction)) is None:
        raise _too_few_rows(tally, options) if by_class else _out_of_reach_alone(tally, scale, alone)
    # A guaranteed target has paid for its partner. Limits from a search hold together at half of delta each.
    terms = options.terms.shared(2 if options.observed_targets else 1)
    rule_out, rule_in = (info.rule(one.segments) for one in choices)
    out, into = (
        certify_source(one.segments, source, terms, tally=tally, targets=one.bounds) for one in choices
    )
    if choices[0] is choices[1]:
        notices.append(
            Notice(
                "no_grey_zone",
                "One cut meets both targets, so there is no grey zone. Use it alone, or raise a target.",
            )
        )
    notices += [
        Notice(
            "no_cut", f"No cut can rule anything {verb} at this target. Lower the {target}, or get more rows."
        )
        for rule, verb, target in zip((rule_out, rule_in), ("out", "in"), end_targets(options), strict=True)
        if not len(rule.cuts)
    ]
    return GreyZone(
        rule_out=rule_out,
        rule_in=rule_in,
        rule_out_certificate=out,
        rule_in_certificate=into,
        direction=area.direction,
        undecided=_undecided(out, into),
        notices=tuple(notices),
        _tally=tally.compact(),
        _scale=scale,
        _options=options,
        _unmeasured=info.unmeasured,
        _roles=info.roles,
        _censored=info.is_censored,
    )


def _check_targets(options: Options) -> None:
    names = options.targets.keys()
    one_each = len(names) == 2 and all(len(names & set(pair)) == 1 for pair in END_TARGETS)
    if not one_each or options.max_cuts != 1:
        raise InputError(
            "A grey zone takes min_sensitivity or min_npv to rule out, min_specificity or min_ppv to rule in, no other "
            "target, and no range."
        )
    if any(one.target_test is None for one in _each_alone(options)):
        raise InputError(
            "With clusters or a stated prevalence, a grey zone takes min_sensitivity and min_specificity: the test "
            "for a ppv or an npv needs independent rows from the population itself."
        )


def _each_alone(options: Options) -> list[Options]:
    """Each end's own options, at the level at which it is tested beside the other."""
    halved = replace(options, searches=2 * options.searches)
    out, into = end_targets(options)
    return [replace(halved, **dict.fromkeys([f"min_{other}"])) for other in (into, out)]  # type: ignore[arg-type]


def zone_cuts(tally: Tally, scale: Scale, options: Options, direction: str) -> list[ChosenRule] | None:
    """The rules that rule out and in, which are one if a cut meets both targets. None if there are too few rows."""
    units = in_units(tally, options)
    problem = replace(options.problem(units, scale), allowed=allowed_shapes(1, direction))
    tests = [one.target_test for one in _each_alone(options)]
    if (both := options.target_test) and not both.predictive:
        if min(both.allowances(units)) < 0:
            return None
        single = meet_targets(units, problem, both)
        # Neither is None, since a rule with no cuts meets one target.
        return [one for test in tests if test and (one := single or meet_targets(units, problem, test))]
    return _with_predictive_targets(units, problem, [test for test in tests if test], direction == "higher")


def _with_predictive_targets(
    units: Tally, problem: Problem, tests: list[TargetTest], rises: bool
) -> list[ChosenRule] | None:
    """The cuts that pass need not be one run, so the narrowest zone is sought among all their pairs."""
    out, into = (passing_gaps(units, problem, test, rises) for test in tests)
    if not len(out.left) and not len(into.left):
        return None
    # How far each gap lies towards the end at which rows are ruled in.
    ahead_out, ahead_in = (gaps.left if rises else -gaps.left for gaps in (out, into))

    def rule(gaps: Gaps, place_: int | None, tests_met: list[TargetTest], if_none: bool) -> ChosenRule:
        if place_ is None:
            return ChosenRule(replace(no_cut(problem.scale), starts_positive=if_none), {})
        cuts = Cuts(not rises, gaps.left[[place_]], gaps.right[[place_]])
        bounds = {name: bound for test in tests_met for name, bound in test.bounds(units).items()}
        return ChosenRule(place(cuts, units, problem.scale, problem.margin), bounds)

    if len(common := np.flatnonzero(np.isin(ahead_out, ahead_in))):
        loss = problem.prices.negative * out.lost[0, common] + problem.prices.positive * out.lost[1, common]
        return [rule(out, int(common[loss.argmin()]), tests, True)] * 2
    order = np.argsort(ahead_in)
    next_in = np.searchsorted(ahead_in[order], ahead_out)
    if len(paired := np.flatnonzero(next_in < len(order))):
        best = paired[(ahead_in[order[next_in[paired]]] - ahead_out[paired]).argmin()]
        return [
            rule(out, int(best), tests[:1], True),
            rule(into, int(order[next_in[best]]), tests[1:], False),
        ]
    if len(ahead_out):
        return [rule(out, int(ahead_out.argmax()), tests[:1], True), rule(into, None, [], False)]
    return [rule(out, None, [], True), rule(into, int(ahead_in.argmin()), tests[1:], False)]


def zone_on_other_rows(zone: GreyZone, options: Options, source: Source) -> GreyZone:
    """The same cuts, with the limits of a search on these rows, which hold together."""
    out, into = (
        certify_source(segments_of(rule), source, options.terms.shared(2))
        for rule in (zone.rule_out, zone.rule_in)
    )
    return replace(
        zone, rule_out_certificate=out, rule_in_certificate=into, undecided=_undecided(out, into), notices=()
    )


def _undecided(out: Certificate, into: Certificate) -> float:
    return (out.tp + out.fp - into.tp - into.fp) / out.rows


def _too_few_rows(tally: Tally, options: Options) -> InputError:
    """Each cut has only its own target to meet, so as much is within reach as if the classes lay apart."""
    values = np.array([0.0, 1.0])
    apart = Tally.of_cells(values, values, *(np.diag(total[-1]) for total in tally.totals))
    return out_of_reach(apart, Scale(), replace(options, margin=Margin(), shapes=allowed_shapes(1)))


def _out_of_reach_alone(tally: Tally, scale: Scale, alone: list[Options]) -> InputError:
    return InputError(" ".join(str(out_of_reach(tally, scale, one)) for one in alone))
