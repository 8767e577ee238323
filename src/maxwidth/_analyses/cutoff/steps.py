"""The steps of a fit, and of judging a given rule. They are the same for arrays, engines and files."""

from contextlib import suppress
from dataclasses import replace

from maxwidth._analyses.cutoff.other_cuts import cluster_rows, counted_cuts
from maxwidth._analyses.cutoff.result import GIVEN, Fit
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._evidence.widths import paper_bounds
from maxwidth._fit.certifying import certify_source
from maxwidth._fit.learning import best_on_rows, choose
from maxwidth._fit.notices.alternatives import alternative_notices
from maxwidth._fit.notices.budget import budget_notices
from maxwidth._fit.notices.evidence import evidence_notices, option_notices, paper_notices
from maxwidth._fit.notices.missing import row_notices
from maxwidth._fit.options import Options
from maxwidth._fit.refining import RefinedTally, even_tally, tally_for_fit
from maxwidth._fit.shape import lost_shape, needed_range, with_range
from maxwidth._fit.targeting import out_of_reach
from maxwidth._fit.units import for_learning, has_units
from maxwidth._learners.targets import ChosenRule
from maxwidth._rules.cuts import Rule, rule_of, segments_of
from maxwidth._rules.segments import Segments
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.source import ChangedTableError, Source
from maxwidth._tally.tally import Tally


def fit_source(source: Source, options: Options) -> Fit:
    """Tally the rows, choose a rule, count it, bound its figures, and say what deserves a second look."""
    # An engine draws rows by their place. If that differs between scans, as after a join, none can be held out.
    with suppress(ChangedTableError):
        if options.holdout and (apart := source.apart(options.holdout, options.seed)):
            return _fit(source, options, apart)
    return _fit(source, options, None)


def _fit(source: Source, options: Options, apart: tuple[Source, Source] | None) -> Fit:
    info, scale = source.info, source.info.scale
    if options.targets and options.direction is None and options.fixed_cuts is None:
        options = replace(options, read_shape="one cut")
    seen, unseen = apart or (source, None)
    options, refined = _tallied(seen, options)
    terms = options.terms
    whole = _whole_tally(source, options) if unseen else refined.tally
    on_the_rows = tuple(row_notices(info, whole))
    if options.domain:
        options.domain.check(whole.low[0], whole.high[-1], scale)
    if unseen and 0 in refined.tally.class_rows:
        # Then all the rows choose. The held-out ones are still independent draws, so a search's limits hold on them.
        seen = source
        options, refined = _tallied(seen, options)
    tally, coarse_notices, learned = refined

    chosen = ChosenRule(learned, {}) if learned else choose(tally, scale, options, seen)
    if chosen is None:
        raise out_of_reach(tally, scale, options, seen, coarse_notices)
    rule = info.rule(chosen.segments)
    best = best_on_rows(chosen.segments, tally, scale, options, seen)
    compact = whole.compact()
    chosen_on = tally.compact() if unseen else compact
    lost = lost_shape(rule, chosen_on, scale, options)

    counted, counted_tally = (unseen, _whole_tally(unseen, options)) if unseen else (source, tally)
    held_out = counted_tally.compact() if unseen else None
    totals, kept = None, None
    # The tally that the result keeps could not count another cut's margin, so the pass that counts this one does.
    coarse = terms.margin and not (held_out or compact).exact
    if coarse and not has_units(source) and (counted_tally.exact or isinstance(counted, ArraySource)):
        cuts, totals = counted_cuts(chosen.segments, counted, counted_tally, terms.margin)
        kept = cuts, *totals
    certificate = certify_source(
        chosen.segments,
        counted,
        terms,
        held_out=seen is not source,
        tally=counted_tally,
        targets=chosen.bounds,
        totals=totals,
    )
    on_the_budget = tuple(budget_notices(rule, certificate, compact, scale, options))
    if lost and info.asks:
        raise InputError(" ".join(on_the_budget) or lost)
    paper = None
    if options.domain:
        paper = paper_bounds(chosen.segments, whole, scale, float(options.domain.length), terms.delta)
    notices = (
        *on_the_rows,
        *evidence_notices(certificate, info, options, has_both=0 not in whole.class_rows),
        *coarse_notices,
        *option_notices(certificate, tally.rows, options),
        *([Notice("lost_shape", lost)] if lost else alternative_notices(rule, chosen_on, scale, options)),
        *on_the_budget,
        *paper_notices(paper),
    )
    return Fit(
        rule=rule,
        certificate=certificate,
        method=options.method,
        notices=notices,
        paper=paper,
        best_observed=_if_answerable(best, source),
        _options=options,
        _tally=compact,
        _scale=scale,
        _censored=info.is_censored,
        _unmeasured=info.unmeasured,
        _held_out=held_out,
        _cluster_rows=cluster_rows(counted),
        _counted_cuts=kept,
        _roles=info.roles,
    )


def _tallied(source: Source, options: Options) -> tuple[Options, RefinedTally]:
    """Where a target leaves the shape of the rule to the rows, the options gain a range if those need one."""
    source, options = for_learning(source, options)
    refined = tally_for_fit(source, options)
    is_open = (
        options.targets
        and not options.sampled
        and options.direction is None
        and options.fixed_cuts not in (0, 1)
    )
    if is_open and (where := needed_range(refined.tally, source.info.scale, options)):
        options = with_range(options, where)
        refined = tally_for_fit(source, options)
    return options, refined


def _whole_tally(source: Source, options: Options) -> Tally:
    """Of rows that are to be drawn or counted, and not learned from."""
    source = for_learning(source, options)[0]
    return source.tally(exact=True, recount=True) if options.domain else even_tally(source)


def _if_answerable(rule: Segments, source: Source) -> Rule | None:
    """None if a cut lies beyond an instrument's range, where censored readings cannot show how it does."""
    try:
        return source.info.rule(rule)
    except InputError:
        return None


def evaluate(rule: Rule, source: Source, options: Options, held_out: bool = False) -> Fit:
    """A given rule on these rows, under the names that they use."""
    info = source.info
    options = for_learning(source, options)[1] if info.max_weight else options
    tally = even_tally(source.clusters.weighed(False) if source.clusters else source)
    info.settled(rule)  # refuses a rule that censored readings cannot answer
    certificate = certify_source(segments_of(rule), source, options.terms, held_out=held_out, tally=tally)
    notices = (*row_notices(info, tally), *evidence_notices(certificate, info))
    rule = rule_of(segments_of(rule), info.labels, info.feature, info.coding)
    return Fit(
        rule=rule,
        certificate=certificate,
        method=GIVEN,
        notices=notices,
        paper=None,
        _options=options,
        _tally=tally.compact(),
        _scale=info.scale,
        _censored=info.is_censored,
        _unmeasured=info.unmeasured,
        _cluster_rows=cluster_rows(source),
        _roles=info.roles,
    )
