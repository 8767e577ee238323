"""Count a rule's risk bands, and bound the risk in each."""

from typing import Any

from maxwidth._analyses.bands.result import RiskBands
from maxwidth._base.compiled import Array
from maxwidth._evidence.band_risks import BandRisk, band_counts, rates, weights_of_evidence, with_bounds
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.bases.units import Clustered
from maxwidth._evidence.counts import Counts
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._rules.risk_rule import RiskRule
from maxwidth._sources.wide import LevelCount


def bounded_bands(
    rule: RiskRule,
    count: LevelCount,
    terms: GuaranteeTerms,
    *,
    held_out: bool,
    learned_from: Array | None = None,
    unlabelled: int = 0,
) -> RiskBands:
    """`count` has a level for each band. `learned_from` are the (negative, positive) rows in each that chose it."""
    rows = count.rows
    risks = rule.risks or [None] * len(rows)
    woes = weights_of_evidence(rows if learned_from is None else learned_from)
    bands = []
    for place, (name, observed) in enumerate(zip(rule._band_names, rates(rows), strict=True)):
        size, positives = int(rows[place].sum()), int(rows[place, 1])
        band = BandRisk(name, size, positives, risks[place], observed, low=None, high=None, woe=woes[place])
        counts = band_counts(rows, place)
        basis = HeldOut() if held_out else _searched(rule, name, terms, counts)
        if count.in_clusters:
            counts, times = count.in_clusters[place]
            basis = Clustered(basis, times)
        bands.append(with_bounds(band, counts, basis, terms))
    return RiskBands(
        rule=rule,
        confidence=terms.confidence,
        basis=None if terms.void else HeldOut.name if held_out else Search.name,
        clusters=int(count.in_clusters[0].times.sum()) if count.in_clusters else None,
        missing=unlabelled + count.uncalled,
        learned_on=None,
        _bands=tuple(map(tuple, bands)),
    )


def _searched(rule: RiskRule, band: Any, terms: GuaranteeTerms, counts: Counts) -> Basis:
    """The bounds for every rule of a band's shape. The blanks count as lying beyond one end, outside the band."""
    if band == rule.if_missing:
        return HeldOut()  # no rows chose this band
    shape = rule._band_cuts(band)
    cuts, starts_inside = len(shape.keys), shape.starts_positive
    if (
        rule.if_missing is not None and starts_inside and cuts % 2 == 0
    ):  # it has both ends, so they take a cut
        cuts, starts_inside = cuts + 1, False
    return Search.of_shape(cuts, starts_inside, terms, counts, None)
