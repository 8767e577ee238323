"""Certify a list of single cuts on the terms of a result: for its owner, or round ones for a report's movable cut.

The limits of a search hold for every cut at once, so they hold for whichever of these a reader prefers. Each cut is
counted exactly. A result's tally is enough for that, except with clusters, or with a margin on a coarse tally. For
those a fit keeps a little more, and where that would cost too much, the rows must be read again.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._columns.keys import LARGEST_FLOAT
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._evidence.certificate import Certificate
from maxwidth._fit.certifying import certify_source, certify_totals
from maxwidth._fit.round_cuts import MOST_CUTS, round_cuts, well_spaced
from maxwidth._learners.placement import place
from maxwidth._learners.problem import Cuts
from maxwidth._rules.cuts import Rule, rule_of, segments_of
from maxwidth._rules.segments import Segments
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.source import Source, exact_totals
from maxwidth._tally.rows import ColumnInfo, Rows
from maxwidth._tally.tally import MOST_CELLS, EdgeTotals, Tally

if TYPE_CHECKING:
    from maxwidth._analyses.cutoff.result import Fit

# How many cuts to list: from a tally, by one pass over rows in memory, in clusters, and where each costs a scan.
_FROM_A_TALLY, _IN_ONE_PASS, _IN_CLUSTERS, _AT_A_COST = MOST_CUTS, 100, 60, 24
_MOST_CLUSTER_ROWS = 2 * MOST_CELLS


class OtherCut(NamedTuple):
    rule: Rule
    certificate: Certificate


def counted_cuts(rule: Segments, source: Source, tally: Tally, margin: Margin) -> tuple[Array, EdgeTotals]:
    """Some round cuts, with the totals at their edges and at those of `rule`, so that one pass counts them all."""
    scale = source.info.scale
    most = _IN_ONE_PASS if isinstance(source, ArraySource) else _AT_A_COST
    keys = round_cuts(tally.compact(), scale, rule.cut_edges(scale), most)
    cuts = Segments(keys, scale, False, np.zeros(len(keys), dtype=bool))
    edges = np.union1d(*(one.edges(scale, margin).points for one in (cuts, rule)))
    return cuts.keys, exact_totals(edges, source, tally)


def cluster_rows(source: Source) -> tuple[Array, Array, Array | None, Array] | None:
    """A copy of the rows, if they come in clusters and are few. The clusters are only numbered."""
    if (
        not isinstance(source, ArraySource)
        or (rows := source.rows).clusters is None
        or len(rows.keys) > _MOST_CLUSTER_ROWS
    ):
        return None
    return (
        rows.keys.copy(),
        rows.positive.copy(),
        None if rows.counts is None else rows.counts.copy(),
        rows.clusters,
    )


def with_source(result: Fit, source: Callable[[], Source] | None) -> Fit:
    """The result with a way back to its rows, if there is one, and if what it keeps cannot count another cut."""
    if result.certificate.clusters:
        keeps_enough = result._cluster_rows is not None
    else:
        keeps_enough = result._tally.exact or not result._options.margin or result._counted_cuts is not None
    return result if keeps_enough and not result._censored else replace(result, _source_again=source)


def other_cuts(result: Fit) -> list[OtherCut]:
    """In rising order, and in the direction of the rule or else of the AUC."""
    tally = _counted_rows(result)
    source = result._source_again() if result._source_again else None
    counted = _counting(result, tally, source, partial(_listed, tally, result._scale))
    return _certified(result, tally, source, counted)


def report_cuts(result: Fit) -> list[OtherCut]:
    """As `other_cuts`, but only those from which the reader of a report could not work out a row."""
    tally = _counted_rows(result)
    scale = result._scale
    own = segments_of(result.rule)
    source = result._source_again() if result._source_again else None
    cells = tally
    if (
        result._held_out and result._tally.exact
    ):  # a cut must also avoid the values of the rows that chose the rule
        values = result._tally.low
        cells = Tally(values, values, np.vstack([[0, 0], tally.rows_up_to(values)[:-1]]))
    counted = _counting(result, tally, source, partial(round_cuts, cells, scale, own.cut_edges(scale)))
    keys = counted.keys[
        well_spaced(counted.keys, own, scale, result._options.terms.margin, counted.totals_at)
    ]
    if not (found := _certified(result, tally, source, counted._replace(keys=keys))):
        raise InputError("There are so few rows that the figures at another cut could give one away.")
    return found


class _Counted(NamedTuple):
    keys: Array
    certify: Callable[[Segments], Certificate]
    totals_at: Callable[[Array], EdgeTotals]


# The keys of at most so many cuts.
_Listing: TypeAlias = Callable[[int], Array]


def refuse_a_sample(result: Fit) -> None:
    if result.certificate.max_weight:
        raise InputError(
            "With sampling weights there is no list of other cuts. Certify each one that you want."
        )


def _counted_rows(result: Fit) -> Tally:
    refuse_a_sample(result)
    tally = result._held_out or result._tally
    if result.auc is None or len(tally) < 2 or result._options.terms.max_cuts == 0:
        raise InputError(
            "There is no cut to try: that takes two classes, two different values, and room for a cut."
        )
    if tally.rows != result.certificate.rows and not result.certificate.clusters:
        raise _needs_rows("was saved by an earlier release, which did not keep the held-out rows apart")
    return tally


def _counting(result: Fit, tally: Tally, source: Source | None, listing: _Listing) -> _Counted:
    return (_in_clusters if result.certificate.clusters else _on_rows)(result, tally, source, listing)


def _certified(result: Fit, tally: Tally, source: Source | None, counted: _Counted) -> list[OtherCut]:
    terms, auc, (keys, certify, _) = result._options.terms, result.auc, counted
    assert auc is not None
    falls = (terms.direction if terms.direction in ("higher", "lower") else auc.direction) == "lower"
    # Beside "at least 126", the others are written in the same way.
    keeps_the_limit, found = result.rule.equal == ("above",) and result._scale.is_float, []
    for key, gap in zip(keys, np.searchsorted(tally.high, keys, side="right"), strict=True):
        equal_above = keeps_the_limit and key > tally.high[gap - 1]
        cut = Segments(np.array([key]), result._scale, falls, np.array([equal_above]))
        rule = rule_of(cut, result.rule.labels, result.rule.feature, result.rule._coding)
        with suppress(InputError):  # a cut beyond an instrument's range, which its readings cannot answer
            rule = source.info.settled(rule) if source else rule
            found.append(OtherCut(rule, certify(segments_of(rule))))
    return found


def _on_rows(result: Fit, tally: Tally, source: Source | None, listing: _Listing) -> _Counted:
    terms, scale = result._options.terms, result._scale
    if tally.exact or not terms.margin:
        keys, totals_at = listing(_FROM_A_TALLY), tally.totals_at
    else:
        if result._counted_cuts:
            keys = result._counted_cuts[0]
            totals = EdgeTotals(*result._counted_cuts[1:])
        elif source and not result._held_out:
            keys, totals = counted_cuts(segments_of(result.rule), source, tally, terms.margin)
        else:
            raise _needs_rows("keeps too coarse a tally to count the rows within a margin of another cut")

        def totals_at(edges: Array) -> EdgeTotals:
            return totals

    def certify(cut: Segments) -> Certificate:
        edges = cut.edges(scale, terms.margin)
        return certify_totals(
            cut, edges, totals_at(edges.points), terms, result.certificate.missing, lambda: tally
        )

    return _Counted(keys, certify, totals_at)


def _in_clusters(result: Fit, tally: Tally, source: Source | None, listing: _Listing) -> _Counted:
    if result._cluster_rows:
        keys, positive, counts, clusters = result._cluster_rows
        info = ColumnInfo(result._scale, result.rule.labels, None, result.certificate.missing, False, (0, 0))
        source = ArraySource(Rows(keys, positive, counts, None, info, clusters))
    elif source is None:
        raise _needs_rows("does not keep its rows, which are needed to count another cut in their clusters")
    elif share := result._options.holdout:
        source = (source.apart(share, result._options.seed) or (source, source))[1]
    keys = listing(_IN_CLUSTERS if result._cluster_rows else _AT_A_COST)
    return _Counted(
        keys, partial(certify_source, source=source, terms=result._options.terms), tally.totals_at
    )


def _listed(tally: Tally, scale: Scale, most: int) -> Array:
    """A cut in each gap between two cells or, if there are too many, in gaps that divide both classes evenly."""
    gaps = np.flatnonzero(tally.low[1:] > -LARGEST_FLOAT)
    if len(gaps) > most:
        passed = (tally.count[gaps + 1] / np.maximum(tally.count[-1], 1)).sum(axis=1)
        gaps = gaps[np.unique(np.searchsorted(passed[:-1], np.linspace(passed[0], passed[-1], most)))]
    return place(Cuts(False, gaps, gaps + 1), tally, scale, Margin().key(scale)).keys


def _needs_rows(reason: str) -> InputError:
    return InputError(
        f"This result {reason}. Fit the same rows from a file, where they can be counted afresh."
    )
