"""The steps of a fit, and of judging a given rule, on any source."""

from dataclasses import replace

from maxwidth._certificate.counts import count_on_tally
from maxwidth._certificate.figures import Terms, build_certificate
from maxwidth._certificate.result import Certificate
from maxwidth._certificate.widths import paper_bounds
from maxwidth._fitting.alternatives import alternative_notices
from maxwidth._fitting.holdout import split
from maxwidth._fitting.learning import choose
from maxwidth._fitting.missing import missing_notices
from maxwidth._fitting.notices import evidence_notices, option_notices, paper_notices
from maxwidth._fitting.options import Options
from maxwidth._fitting.refining import detailed_tally, even_tally
from maxwidth._fitting.result import Fit
from maxwidth._fitting.source import Source, count_exactly
from maxwidth._fitting.targeting import out_of_reach
from maxwidth._learners.targets import Choice
from maxwidth._values.errors import InputError
from maxwidth._values.rule import Rule, rule_of, segments_of
from maxwidth._values.tally import Tally


def fit_source(source: Source, options: Options) -> Fit:
    subject, scale, terms = source.subject, source.subject.scale, options.terms
    tally, coarseness, choice = detailed_tally(source, options)
    kept = tally.compact()
    if options.domain:
        options.domain.check(tally.low[0], tally.high[-1], scale)

    # The ends of coarse cells depend on all the rows, so none could be held out from them.
    holds_out = options.holdout and tally.exact
    seen, unseen = split(tally, options.holdout or 0, options.seed) if holds_out else (tally, None)
    choice = choice or choose(seen, scale, options)
    if choice is None:
        raise InputError(" ".join([str(out_of_reach(seen, scale, options)), *coarseness]))
    rule = rule_of(choice.segments, subject.labels, subject.feature)

    if unseen is None:
        certificate = certify_choice(choice, source, terms, tally)
    else:
        counts = count_on_tally(choice.segments, scale, terms.margin, unseen)
        held_out = replace(terms, held_out=True)
        certificate = build_certificate(counts, len(rule.cuts), held_out, subject.missing, subject.weighted)
    paper = None
    if options.domain:
        paper = paper_bounds(choice.segments, tally, scale, float(options.domain.length), terms.delta)
    notices = (
        *missing_notices(subject, tally),
        *evidence_notices(certificate, subject),
        *coarseness,
        *option_notices(certificate, seen.rows, options),
        *alternative_notices(rule, certificate, kept if unseen is None else seen.compact(), scale, options),
        *paper_notices(paper),
    )
    return Fit(rule, certificate, options.method, notices, paper, kept, scale, options, subject.unmeasured)


def certify_choice(choice: Choice, source: Source, terms: Terms, tally: Tally | None) -> Certificate:
    subject = source.subject
    counts = count_exactly(choice.segments, terms.margin, source, tally)
    certificate = build_certificate(
        counts, len(choice.segments.keys), terms, subject.missing, subject.weighted
    )
    for name, bound in choice.bounds.items():
        certificate = replace(
            certificate, **{name: replace(getattr(certificate, name), bound=bound, basis="target")}
        )
    return certificate


def certify_source(rule: Rule, source: Source, terms: Terms, tally: Tally | None = None) -> Certificate:
    return certify_choice(Choice(segments_of(rule), {}), source, terms, tally)


def judge_source(rule: Rule, source: Source, terms: Terms) -> Fit:
    """The result of a fit for a rule that was given, so that it is shown in the same way."""
    tally = even_tally(source)
    certificate = certify_source(rule, source, terms, tally)
    notices = (*missing_notices(source.subject, tally), *evidence_notices(certificate, source.subject))
    return Fit(rule, certificate, "given", notices, None, tally.compact(), source.subject.scale, None)
