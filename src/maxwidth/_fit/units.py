"""What changes in a fit when its independent units are clusters, or rows with sampling weights."""

from dataclasses import dataclass, replace

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.bases.units import Clustered, Sampled, Units
from maxwidth._evidence.counts import Counts
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._fit.options import Options
from maxwidth._rules.segments import Segments
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.source import Source
from maxwidth._tally.rows import ColumnInfo
from maxwidth._tally.tally import EdgeTotals, Tally


def for_learning(source: Source, options: Options) -> tuple[Source, Options]:
    """The source to learn from, and the options. For plain rows they are as they were."""
    if source.info.max_weight:
        return source, _for_a_sample(options)
    if source.clusters is None:
        return source, options
    options = replace(options, clustered=True)
    return _Weighed(source.clusters.weighed(options.weighs_classes), source.info), options


@dataclass
class _Weighed:
    """Rows whose variance is that of their clusters, as if those of one cluster were all right or all wrong.

    Otherwise `auto` would take the quirks of a few patients for further cuts.
    """

    source: Source
    info: ColumnInfo
    clusters = None

    def apart(self, share: float, seed: int) -> None:
        return None

    def tally(self, *, exact: bool, recount: bool) -> Tally:
        tally = self.source.tally(exact=exact, recount=recount)
        return replace(tally, square=tally.weight)

    def refine(self, tally: Tally, wanted: Array, urgent: Array) -> Tally | None:
        finer = self.source.refine(tally, wanted, urgent)
        return finer and replace(finer, square=finer.weight)

    def totals_at(self, edges: Array) -> EdgeTotals:
        return self.source.totals_at(edges)


def _for_a_sample(options: Options) -> Options:
    """A target then takes one cut, and its own test."""
    if options.prevalence is not None:
        raise InputError(
            "prevalence and sampling_weight contradict each other: the weights give the prevalence."
        )
    if not options.guarantees_targets:
        return replace(options, sampled=True)
    if options.targets.keys() & {"ppv", "npv"} or (options.max_cuts or 0) > 1:
        raise InputError(
            "With sampling_weight, a target is guaranteed for one cut, on the sensitivity, the specificity or the "
            "share flagged. For any other, pass observed_targets=True and read the bound."
        )
    return replace(options, sampled=True, fixed_cuts=None if options.direction else 1, read_shape=None)


def has_units(source: Source) -> bool:
    return bool(source.clusters or source.info.max_weight)


def counted_in_units(
    rule: Segments, source: Source, terms: GuaranteeTerms, held_out: bool = False
) -> tuple[Counts, Units]:
    """For a source that `has_units`."""

    def basis(counts: Counts) -> Basis:
        return HeldOut() if held_out else Search.of_rule(rule, terms, counts, None)

    if source.clusters:
        counts, times = source.clusters.count(rule, terms.margin)
        return counts, Clustered(basis(counts), times)
    assert isinstance(source, ArraySource)
    assert source.info.max_weight
    (counts, times), weights = source.count_by_weight(rule, terms.margin)
    return counts, Sampled(basis(counts), times, weights, source.info.max_weight)
