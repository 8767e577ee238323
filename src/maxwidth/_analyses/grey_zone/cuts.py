"""The grey zone: a cut that rules out, a cut that rules in, and "retest" between them."""

from dataclasses import replace

import numpy as np

from maxwidth._analyses.grey_zone.result import GreyZone
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.roc import area_under_curve
from maxwidth._fit.certifying import certify_source
from maxwidth._fit.clustering import for_learning
from maxwidth._fit.notices.missing import row_notices
from maxwidth._fit.options import Options
from maxwidth._fit.refining import tally_for_fit
from maxwidth._fit.shape import needed_range
from maxwidth._fit.targeting import in_units, out_of_reach
from maxwidth._learners.problem import allowed_shapes
from maxwidth._learners.targets import CLASS_TARGETS, ChosenRule, meet_targets
from maxwidth._rules.cuts import segments_of
from maxwidth._sources.source import Source
from maxwidth._tally.tally import Tally


def grey_zone_of(source: Source, options: Options) -> GreyZone:
    to_learn_from, options = for_learning(source, options)
    request, info = options.target_test, source.info
    if request is None or request.between is not None or set(request.levels) != set(CLASS_TARGETS):
        raise InputError(
            "A grey zone takes min_sensitivity and min_specificity, no other target, and no range."
        )
    if options.domain or options.holdout or info.weighted:
        raise InputError("A grey zone takes no domain, no holdout and no sample_weight.")
    tally, coarseness, _ = tally_for_fit(to_learn_from, options, _each_alone(options))
    scale = info.scale
    notices = [*row_notices(info, tally), *coarseness]
    if options.direction is None and (where := needed_range(tally, scale, options)):
        raise InputError(
            f"The positives lie {where} a range, and a grey zone lies between low values and high ones. Fit the range "
            "with one target at a time or, for one side of it, state the direction."
        )
    area = area_under_curve(tally, options.direction, options.confidence)
    if area is None or (choices := zone_cuts(tally, scale, options, area.direction)) is None:
        raise _too_few_rows(tally, options)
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
        Notice("no_cut", f"No cut can rule anything {verb} at this target. Lower {target}, or get more rows.")
        for rule, verb, target in ((rule_out, "out", "the sensitivity"), (rule_in, "in", "the specificity"))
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


def _each_alone(options: Options) -> list[Options]:
    """Each target's own options, at the level at which it is tested beside the other."""
    halved = replace(options, searches=2 * options.searches)
    return [replace(halved, min_sensitivity=None), replace(halved, min_specificity=None)]


def zone_cuts(tally: Tally, scale: Scale, options: Options, direction: str) -> list[ChosenRule] | None:
    """The rules that rule out and in, which are one if a cut meets both targets. None if a class is too small."""
    request = options.target_test
    units = in_units(tally, options)
    if request is None or min(request.allowances(units)) < 0:
        return None
    problem = replace(options.problem(units, scale), allowed=allowed_shapes(1, direction))
    single = meet_targets(units, problem, request)
    choices = (
        single or meet_targets(units, problem, replace(request, levels={name: request.levels[name]}))
        for name in ("sensitivity", "specificity")
    )
    return list(filter(None, choices))  # neither is None, since a rule with no cuts meets one target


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
