"""Draw bootstrap resamples as tallies, which needs no sorting: of single rows, or of whole clusters."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.seeds import generator
from maxwidth._columns.scale import Scale
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.bases.units import Clustered
from maxwidth._evidence.certificate import FIGURES
from maxwidth._evidence.counts import count_on_tally
from maxwidth._fit.options import Options
from maxwidth._rules.segments import Segments
from maxwidth._sources.arrays import ArraySource
from maxwidth._tally.clusters import cluster_weights
from maxwidth._tally.rows import Rows
from maxwidth._tally.tally import Tally

# Up to here it is quicker to draw rows one by one than to draw a count for each cell.
_FEW_ROWS = 100_000

# Gives the tally of a resample, and a function from a rule to its figures on what the resample left out.
Resampler: TypeAlias = Callable[[], tuple[Tally, Callable[[Segments], list[float | None]]]]


def of_rows(tally: Tally, scale: Scale, options: Options) -> Resampler:
    draw = _resampler(tally.cell_rows().ravel(), generator(options.seed, tally.count))

    def figures(left_out: Array, rule: Segments) -> list[float | None]:
        counts = count_on_tally(
            rule, scale, options.margin, Tally.of_cells(tally.low, tally.high, left_out.reshape(-1, 2))
        )
        return [measure.at(measure.worst(counts), options.prevalence) for measure in FIGURES.values()]

    def resample() -> tuple[Tally, Callable[[Segments], list[float | None]]]:
        drawn, left_out = draw()
        return _with_rows(tally, drawn), partial(figures, left_out)

    return resample


def of_clusters(rows: Rows, tally: Tally, options: Options) -> Resampler:
    """A cluster that is drawn twice counts as two."""
    clusters = rows.clusters
    rng = generator(options.seed, tally.count)
    assert clusters is not None
    total = clusters.max() + 1
    slot = 2 * np.searchsorted(tally.high, rows.keys) + rows.positive
    counts = 1.0 if rows.counts is None else rows.counts
    weights = counts * cluster_weights(clusters, rows.positive, rows.counts, options.weighs_classes)

    def figures(left_out: Array, rule: Segments) -> list[float | None]:
        if not left_out.any():
            return [None] * len(FIGURES)
        counted, times = ArraySource(rows.among(left_out)).count(rule, options.margin)
        basis = Clustered(HeldOut(), times)
        return [basis.value(measure, measure.worst(counted), options.terms) for measure in FIGURES.values()]

    def resample() -> tuple[Tally, Callable[[Segments], list[float | None]]]:
        times = np.bincount(rng.integers(0, total, total), minlength=total)[clusters]
        count, weight = (
            np.bincount(slot, times * each, 2 * len(tally)).reshape(-1, 2) for each in (counts, weights)
        )
        used = count.any(axis=1)
        drawn = Tally.of_cells(tally.low[used], tally.high[used], count[used], weight[used], weight[used])
        return drawn, partial(figures, times == 0)

    return resample


def _resampler(rows: Array, rng: np.random.Generator) -> Callable[[], tuple[Array, Array]]:
    """A function that gives, for each cell and class, how often its rows are drawn and how many never are."""
    total = int(rows.sum())
    slot = np.repeat(np.arange(len(rows)), rows) if total <= _FEW_ROWS else None

    def resample() -> tuple[Array, Array]:
        if slot is not None:
            times = np.bincount(rng.integers(0, total, total), minlength=total)
            return np.bincount(slot, times, len(rows)), np.bincount(slot, times == 0, len(rows))
        # Poisson draws stand in for the multinomial, from which they differ by 1 / sqrt(rows) in the total.
        seen = rng.binomial(rows, -np.expm1(-1))
        return _zero_free_poisson(seen, rng), rows - seen

    return resample


def _zero_free_poisson(rows: Array, rng: np.random.Generator) -> Array:
    """For each cell, the total draws of this many rows, each Poisson(1) given that it is at least 1."""
    total = rows.copy()
    still = rows
    tail = -np.expm1(-1)
    chance = np.exp(-1)
    for draws in range(1, 16):
        chance /= draws
        still = rng.binomial(still, (tail - chance) / tail)
        tail -= chance
        total += still
        if not still.any():
            break
    return total


def _with_rows(tally: Tally, rows: Array) -> Tally:
    """The same cells with other counts, less those that are now empty. Each class of a cell keeps its mean weight."""
    rows = rows.reshape(-1, 2)
    used = np.flatnonzero(rows[:, 0] + rows[:, 1] > 0)
    amounts = [rows := rows.take(used, axis=0)]
    if tally.weight is not None:
        own, *weights = (total.take(used + 1, axis=0) - total.take(used, axis=0) for total in tally.totals)
        amounts += [weight * rows / np.maximum(own, 1) for weight in weights]
    low = tally.low[used]
    return Tally.of_cells(low, low if tally.exact else tally.high[used], *amounts)
