"""The steps of a fit, and of judging a given rule. They are the same for arrays, engines and files."""

from contextlib import suppress
from dataclasses import replace

from maxwidth._base.errors import InputError
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._evidence.widths import paper_bounds
from maxwidth._fit.certifying import certify_source
from maxwidth._fit.clustering import for_learning, split_source
from maxwidth._fit.evaluation import Learned, Validated
from maxwidth._fit.holdout import split
from maxwidth._fit.learning import best_on_rows, choose
from maxwidth._fit.notices.alternatives import alternative_notices
from maxwidth._fit.notices.budget import budget_notices
from maxwidth._fit.notices.evidence import evidence_notices, option_notices, paper_notices
from maxwidth._fit.notices.missing import row_notices
from maxwidth._fit.options import Options
from maxwidth._fit.other_cuts import cluster_rows, counted_cuts
from maxwidth._fit.refining import even_tally, tally_for_fit
from maxwidth._fit.targeting import out_of_reach
from maxwidth._learners.targets import ChosenRule
from maxwidth._rules.cuts import Rule, rule_of, segments_of
from maxwidth._rules.segments import Segments
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.source import ChangedTableError, Source


def fit_source(source: Source, options: Options) -> Learned:
    """Tally the rows, choose a rule, count it, bound its figures, and say what deserves a second look."""
    # An engine draws rows by their place. If that differs between scans, as after a join, none can be held out.
    with suppress(ChangedTableError):
        if apart := split_source(source, options):
            return _fit(source, options, apart)
    return _fit(source, options, None)


def _fit(source: Source, options: Options, apart: tuple[Source, Source] | None) -> Learned:
    info, scale, terms = source.info, source.info.scale, options.terms
    to_learn_from, options = for_learning(apart[0] if apart else source, options)
    tally, coarse_notices, learned = tally_for_fit(
        to_learn_from, replace(options, holdout=None) if apart else options
    )
    compact = tally.compact()
    if options.domain:
        options.domain.check(tally.low[0], tally.high[-1], scale)

    # The ends of coarse cells depend on all the rows, so none could be held out from them.
    holds_out_rows = options.holdout and tally.exact and not (apart or options.clustered)
    seen, unseen = split(tally, options.holdout or 0, options.seed) if holds_out_rows else (tally, None)
    chosen = ChosenRule(learned, {}) if learned else choose(seen, scale, options, source)
    if chosen is None:
        raise InputError(" ".join([str(out_of_reach(seen, scale, options, source)), *coarse_notices]))
    rule, best = info.rule(chosen.segments), best_on_rows(chosen.segments, seen, scale, options, source)

    held_out, totals, kept = unseen and unseen.compact(), None, None
    # The tally that the result keeps could not count another cut's margin, so the pass that counts this one does.
    coarse = terms.margin and not (held_out or compact).exact
    if coarse and not (apart or options.clustered) and (tally.exact or isinstance(source, ArraySource)):
        cuts, totals = counted_cuts(chosen.segments, source, unseen or tally, terms.margin)
        kept = cuts, *totals
    if apart:
        certificate = certify_source(chosen.segments, apart[1], terms, held_out=True)
        compact, held_out = (
            even_tally(for_learning(one, options)[0]).compact() for one in (source, apart[1])
        )
    else:
        certificate = certify_source(
            chosen.segments,
            source,
            terms,
            held_out=bool(unseen),
            tally=unseen or tally,
            targets=chosen.bounds,
            totals=totals,
        )
    paper = None
    if options.domain:
        paper = paper_bounds(chosen.segments, tally, scale, float(options.domain.length), terms.delta)
    notices = (
        *row_notices(info, tally),
        *evidence_notices(certificate, info, options),
        *coarse_notices,
        *option_notices(certificate, seen.rows, options),
        *alternative_notices(
            rule, certificate, compact if unseen is None else seen.compact(), scale, options
        ),
        *budget_notices(rule, certificate, compact, scale, options),
        *paper_notices(paper),
    )
    return Learned(
        rule,
        certificate,
        notices,
        compact,
        scale,
        options.method,
        paper,
        options,
        _if_answerable(best, source),
        _unmeasured=info.unmeasured,
        _held_out=held_out,
        _cluster_rows=cluster_rows(apart[1] if apart else source),
        _counted_cuts=kept,
    )


def _if_answerable(rule: Segments, source: Source) -> Rule | None:
    """None if a cut lies beyond an instrument's range, where censored readings cannot show how it does."""
    try:
        return source.info.rule(rule)
    except InputError:
        return None


def evaluate(rule: Rule, source: Source, terms: GuaranteeTerms, held_out: bool = False) -> Validated:
    """A given rule on these rows, under the names that they use."""
    info, tally = source.info, even_tally(source.clusters.weighed(False) if source.clusters else source)
    info.settled(rule)  # refuses a rule that censored readings cannot answer
    certificate = certify_source(segments_of(rule), source, terms, held_out=held_out, tally=tally)
    notices = (*row_notices(info, tally), *evidence_notices(certificate, info))
    rule = rule_of(segments_of(rule), info.labels, info.feature, info.codes)
    return Validated(
        rule,
        certificate,
        notices,
        tally.compact(),
        info.scale,
        terms,
        _unmeasured=info.unmeasured,
        _cluster_rows=cluster_rows(source),
    )
