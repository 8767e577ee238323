"""What changes in a fit when the rows come in clusters: each cluster weighs the same."""

from dataclasses import dataclass, replace

from maxwidth._base.compiled import Array
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.clustered import Clustered
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.counts import Counts
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._fit.options import Options
from maxwidth._rules.segments import Segments
from maxwidth._sources.source import Clusters, Source
from maxwidth._tally.rows import ColumnInfo
from maxwidth._tally.tally import EdgeTotals, Tally


def for_learning(source: Source, options: Options) -> tuple[Source, Options]:
    """The source to learn from, and the options. With no clusters they are as they were."""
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


def counted_in_clusters(
    rule: Segments, clusters: Clusters, terms: GuaranteeTerms, held_out: bool = False
) -> tuple[Counts, Basis]:
    counts, times = clusters.count(rule, terms.margin)
    return counts, Clustered(HeldOut() if held_out else Search.of_rule(rule, terms, counts, None), times)
