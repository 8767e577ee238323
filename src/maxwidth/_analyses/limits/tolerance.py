"""Limits from one class alone, which hold a stated share of its future rows: Wilks' tolerance limits.

How many rows may lie beyond them is fixed from the number of rows alone. docs/proofs/targets.md has the proof.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from itertools import compress
from typing import NamedTuple

import numpy as np

from maxwidth._analyses.limits.percentiles import (
    Percentiles,
    Ranks,
    outlier_keys,
    percentile,
    percentile_key,
    values_of,
)
from maxwidth._analyses.limits.result import SIDES, Limits
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.percent import percent, stated_percent
from maxwidth._base.wording import counted, series
from maxwidth._bounds.binomial import upper_limit
from maxwidth._bounds.class_targets import Kept, most_errors, target_bound
from maxwidth._columns.keys import Key, highest_cut, lowest_cut
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._evidence.counts import count_rule
from maxwidth._evidence.figure import Figure
from maxwidth._evidence.figures.measure import ROUNDING
from maxwidth._fit.notices.missing import row_notices
from maxwidth._rules.segments import Segments, no_cut
from maxwidth._sources.source import Source, exact_totals
from maxwidth._tally.profiles import common_cells
from maxwidth._tally.rows import ColumnInfo
from maxwidth._tally.tally import Tally

LABELS = ("within", "beyond")

_LEAST_DIGITS = 4
# No one value is promised a smaller share than this, so that a digit less in later readings does not break the promise.
_LEAST_REPEATED = 0.05


class Asked(NamedTuple):
    """The checked arguments of `limits`."""

    coverage: float
    direction: str
    confidence: float
    margin: Margin
    by_percentiles: bool = False


def tolerance_limits(source: Source, asked: Asked) -> Limits:
    coverage, direction, confidence, margin, by_percentiles = asked
    lower, upper = SIDES[direction]
    info = source.info
    margin.key(info.scale)  # refuses a margin in the wrong unit
    weighed = source.clusters.weighed(False) if source.clusters else source
    tally = weighed.tally(exact=False, recount=False)
    units = tally.rows if source.clusters is None else _count_clusters(source)
    ranks = Ranks(units, (1 - Fraction(repr(coverage))) / (lower + upper))
    if by_percentiles:
        allowed, guaranteed = _of_percentiles(ranks, lower + upper, asked, source.clusters is not None)
    else:
        allowed, guaranteed = _allowance(
            units, coverage, confidence, lower and upper, source.clusters is not None
        )
    below = allowed // 2 if lower and upper else allowed * lower
    needed = ranks.needed if ranks.exist and source.clusters is None else []
    while True:
        mass = tally.mass[:, 0] * (units / tally.mass[-1, 0])
        first = int(np.searchsorted(mass, below + ROUNDING, side="right")) - 1
        last = int(np.searchsorted(mass, units - (allowed - below) - ROUNDING)) - 1
        cells = (np.searchsorted(mass, np.array(needed) - ROUNDING) - 1).tolist()
        wanted = tally.coarse & np.isin(
            np.arange(len(tally)), [*compress((first, last), (lower, upper)), *cells]
        )
        if not wanted.any() or (finer := weighed.refine(tally, wanted, wanted)) is None:
            break
        tally = finer
    at_ranks = {
        rank: (tally.high if 2 * rank > units else tally.low)[cell].item()
        for rank, cell in zip(needed, cells, strict=True)
    }

    def limit(rises: bool) -> Key:
        if by_percentiles:
            return percentile_key(ranks, at_ranks, rises, info.scale)
        return _outwards(tally, last if rises else first, rises, info.scale, margin)

    notices = list(row_notices(info, tally))
    percentiles = _percentiles(ranks, at_ranks, SIDES[direction], info) if needed else None
    if percentiles and percentiles.outliers:
        notices.append(_outliers_notice(list(outlier_keys(units, at_ranks)), info.scale))
    least, greatest = info.measured
    # A limit that lies beyond the instrument's range is left open, which can only add to the coverage.
    open_ends = (
        least is not None and limit(False) <= least,
        greatest is not None and limit(True) >= greatest,
    )
    if lower and upper and any(open_ends) and not all(open_ends):
        lower, upper = not open_ends[0], not open_ends[1]
        direction = "higher" if lower else "lower"
        notices.append(
            Notice(
                "open_end",
                f"So many readings lie {'above' if lower else 'below'} the instrument's range that the "
                f"{'upper' if lower else 'lower'} limit does too. That end is left open.",
            )
        )
    ends = list(compress((False, True), (lower, upper)))
    keys = info.scale.as_keys(list(map(limit, ends)))
    if not np.isfinite(keys).all():
        raise InputError(
            "So many values are infinite that no finite limit holds the rest. Lower the coverage."
        )
    if len(keys) == 2 and keys[0] == keys[1]:  # a rule's cuts must differ, and this makes the same calls
        keys[1] = np.nextafter(keys[1], np.inf) if info.scale.is_float else keys[1] + 1
        equal_above = np.array([True, True])
    else:
        equal_above = np.array([not rises for rises in ends])
    segments = Segments(keys, info.scale, lower, equal_above)
    edges = segments.edges(info.scale, Margin())
    beyond = count_rule(segments, edges, exact_totals(edges.points, source, tally).rows_up_to).fp
    if wanted.any():
        notices.append(
            Notice(
                "coarse_cells",
                "The table has too many distinct values to find the exact rank, so a limit lies a little further out.",
            )
        )
    if not allowed and not by_percentiles:
        notices.append(
            Notice(
                "extreme_row",
                "Each limit rests on the most extreme row, so check that row. More rows would make it steadier.",
            )
        )
    return Limits(
        rule=info.rule(segments, LABELS),
        coverage=guaranteed,
        confidence=confidence,
        direction=direction,
        margin=margin.value,
        rows=tally.rows,
        beyond=beyond,
        missing=info.missing,
        clusters=units if source.clusters else None,
        notices=tuple(notices),
        repeated=_most_repeated(tally, units, confidence, source.clusters is not None),
        percentiles=percentiles,
        _by_percentiles=by_percentiles,
        _tally=common_cells(tally),
        _scale=info.scale,
        _asked=coverage,
        _roles=info.roles,
        _censored=info.is_censored,
    )


def _of_percentiles(ranks: Ranks, ends: int, asked: Asked, clustered: bool) -> tuple[int, float]:
    """As `_allowance`. The percentiles hold all the rows between two ranks that the number of rows fixes."""
    if clustered or asked.margin:
        raise InputError(
            "Percentiles take one row for each individual, and no margin. Leave out percentiles=True."
        )
    if not ranks.exist:
        raise InputError(
            f"Those percentiles take {counted(math.ceil(1 / ranks.tail) - 1, 'row')}, and there "
            f"{'is' if ranks.rows == 1 else 'are'} {ranks.rows:,}."
        )
    outside = ends * (math.ceil(ranks.estimate) - 1)
    return outside, 1 - target_bound(outside + ends - 1, ranks.rows, 1 - asked.confidence)


def _percentiles(
    ranks: Ranks, keys: dict[int, Key], sides: tuple[bool, bool], info: ColumnInfo
) -> Percentiles:
    least, greatest = info.measured

    def are_measured(places: Iterable[int], upper: bool) -> bool:
        values = [keys[ranks.rows + 1 - place if upper else place] for place in places]
        lowest, highest = -math.inf if least is None else least, math.inf if greatest is None else greatest
        return all(lowest < value < highest for value in values)

    def end(upper: bool) -> Figure | None:
        """None unless it was asked for, and rests on readings that were measured."""
        if not sides[upper] or not are_measured(
            [math.floor(ranks.estimate), math.ceil(ranks.estimate)], upper
        ):
            return None
        figure = percentile(ranks, keys, upper, info.scale)
        return (
            figure if are_measured(ranks.interval, upper) else replace(figure, interval=None, unadjusted=None)
        )

    apart = [key for key in outlier_keys(ranks.rows, keys) if math.isfinite(key)]
    return Percentiles(end(False), end(True), float(ranks.tail), tuple(values_of(apart, info.scale)))


def _outliers_notice(keys: list[Key], scale: Scale) -> Notice:
    found = f"Reed's test marks {counted(len(keys), 'outlier')}"
    texts = series(list(map(scale.text, keys)))
    advice = "No row was left out. If one is a mistake, correct or delete its row."
    return Notice("outliers", f"{found}: {texts}. {advice}", f"{found}. No row was left out.")


def _most_repeated(tally: Tally, units: int, confidence: float, clustered: bool) -> float:
    """A limit on the share of future rows that have any one value. docs/proofs/watch.md has the proof."""
    fullest = math.ceil(np.diff(tally.mass[:, 0]).max() * units / tally.mass[-1, 0] - ROUNDING)
    delta = (1 - confidence) / (2 if clustered else 1)
    return max(upper_limit(fullest, units, math.log(delta)), _LEAST_REPEATED)


def _count_clusters(source: Source) -> int:
    assert source.clusters is not None
    scale = source.info.scale
    return int(source.clusters.count(no_cut(scale), Margin()).times.sum())


def _allowance(
    units: int, coverage: float, confidence: float, both: bool, clustered: bool
) -> tuple[int, float]:
    """How many rows, or clusters' worth of them, may lie beyond the limits, and the share that is then within."""
    delta = (1 - confidence) / (2 if clustered else 1)
    # Two limits at fixed ranks lose one more gap. Those of clusters must allow for any two ranks.
    kept: Kept = "between" if both and clustered else "beside"
    extra = int(both and not clustered)

    def lost(errors: int, size: int) -> float:
        return target_bound(errors + extra, size, delta, kept)

    if (allowed := most_errors(units, coverage, delta, kept) - extra) < 0:
        needed = bisect_left(range(2**62), True, key=lambda size: lost(0, size) <= 1 - coverage)
        unit = "cluster" if clustered else "row"
        raise InputError(
            f"{'Two limits that hold' if both else 'A limit that holds'} {stated_percent(coverage)} of future rows "
            f"with {stated_percent(confidence)} confidence {'need' if both else 'needs'} {counted(needed, unit)}, "
            f"and there {'is' if units == 1 else 'are'} {units:,}. "
            f"These can guarantee {percent(1 - lost(0, units), 'down')}."
        )
    return allowed, 1 - lost(allowed, units)


def _outwards(tally: Tally, cell: int, rises: bool, scale: Scale, margin: Margin) -> Key:
    """The outer end of a cell, moved out by the margin and then, short of the next value, to a round number."""
    key = (tally.high if rises else tally.low)[cell].item()
    key = (
        (lowest_cut(key, margin.key(scale)) if rises else highest_cut(key, margin.key(scale)))
        if margin
        else key
    )
    if not scale.is_float or not math.isfinite(key):
        return key
    near = slice(max(cell - 1, 0), cell + 2)
    gaps = [
        low - high for high, low in zip(tally.high[near].tolist(), tally.low[near][1:].tolist(), strict=False)
    ]
    room = min(gaps, default=0.0) / 2
    exact = Decimal(repr(key))
    rounded = (
        float(Context(digits, ROUND_CEILING if rises else ROUND_FLOOR).plus(exact))
        for digits in range(_LEAST_DIGITS, 18)
    )
    return next((limit for limit in rounded if abs(limit - key) < room), key)
