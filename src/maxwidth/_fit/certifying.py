"""Count a rule on a source's rows, and give its figures the limits that fit how it was chosen."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from maxwidth._base.errors import whole
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.bases.target import Target
from maxwidth._evidence.certificate import Certificate, build_certificate
from maxwidth._evidence.counts import count_rule, weigh_rule
from maxwidth._evidence.saved import Evidence
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._fit.options import Options
from maxwidth._fit.refining import even_tally
from maxwidth._fit.units import counted_in_units, has_units
from maxwidth._rules.segments import Edges, Segments
from maxwidth._sources.source import Source, exact_totals
from maxwidth._tally.tally import EdgeTotals, Tally


def certify_source(
    rule: Segments,
    source: Source,
    terms: GuaranteeTerms,
    *,
    held_out: bool = False,
    tally: Tally | None = None,
    targets: Mapping[str, float] | None = None,
    totals: EdgeTotals | None = None,
) -> Certificate:
    """`tally` is the source's, and `totals` are at the rule's edges, if those were made.

    `targets` are the bounds that the rule was chosen to meet.
    """
    if has_units(source):
        counts, basis = counted_in_units(rule, source, terms, held_out)
        return build_certificate(
            counts, Target(targets, basis) if targets else basis, terms, source.info.missing
        )
    edges = rule.edges(source.info.scale, terms.margin)
    return certify_totals(
        rule,
        edges,
        totals or exact_totals(edges.points, source, tally),
        terms,
        source.info.missing,
        None if held_out else lambda: (tally or even_tally(source)).compact(),
        targets,
    )


def certify_totals(
    rule: Segments,
    edges: Edges,
    totals: EdgeTotals,
    terms: GuaranteeTerms,
    missing: int,
    searched: Callable[[], Tally] | None,
    targets: Mapping[str, float] | None = None,
) -> Certificate:
    """`searched` gives the tally of the rows, unless they were held out."""
    counts = count_rule(rule, edges, totals.rows_up_to)
    basis = Search.of_rule(rule, terms, counts, searched) if searched else HeldOut()
    return build_certificate(
        counts, Target(targets, basis) if targets else basis, terms, missing, weigh_rule(rule, edges, totals)
    )


def with_search(options: Options, searched: Any, evidence: Evidence, held_out: bool) -> Options:
    """The options for a given rule. Where the user is silent, its evidence says how many columns were tried."""
    searched = whole("searched", evidence.searched if searched is None else searched, 1)
    return replace(options, searches=1 if held_out else searched)
