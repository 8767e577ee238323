"""The reference interval of CLSI EP28: percentiles by ranks, their 90% intervals, and Reed's test for outliers."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from scipy.special import bdtr

from maxwidth._columns.keys import Key
from maxwidth._columns.scale import Scale
from maxwidth._evidence.figure import Figure
from maxwidth._rules.saved import json_value

_EACH_TAIL = 0.05
# So many of the most extreme rows at each end are tested as a block, lest one outlier hide another.
_SUSPECTS = 3
_FEWEST_TO_TEST = 20


@dataclass(frozen=True)
class Percentiles:
    """The reference interval of CLSI EP28, which estimates the central share that was asked for and guarantees none.

    Attributes
    ----------
    low, high
        A `Figure` each. `observed` is the value at the rank p(n + 1), interpolated. `interval` is its 90% confidence
        interval from the ranks, which for the central 95% takes 119 rows, and is else None. An end is None itself if
        it was not asked for, or lies beyond the instrument's range, and its interval is None if that reaches there.
    tail
        The share that lies beyond each, such as 0.025.
    outliers
        The values that Reed's test marks: a gap of a third of the range lies between them and the rest. No row is
        left out.
    """

    __module__ = "maxwidth"

    low: Figure | None
    high: Figure | None
    tail: float
    outliers: tuple[Any, ...]

    def to_dict(self) -> dict[str, Any]:
        def end(figure: Figure | None) -> dict[str, Any] | None:
            if figure is None:
                return None
            interval = figure.interval and list(map(json_value, figure.interval))
            return {"observed": json_value(figure.observed), "interval": interval}

        return {
            "low": end(self.low),
            "high": end(self.high),
            "tail": self.tail,
            "outliers": list(map(json_value, self.outliers)),
        }


@dataclass(frozen=True)
class Ranks:
    """Those of the percentile that has the share `tail` of so many `rows` beyond it, counted from its own end."""

    rows: int
    tail: Fraction

    @property
    def estimate(self) -> Fraction:
        return self.tail * (self.rows + 1)

    @property
    def exist(self) -> bool:
        return 1 <= self.estimate <= self.rows

    @property
    def interval(self) -> tuple[int, ...]:
        """The percentile lies before the first with a chance of at most 5%, and likewise after the second."""
        counts, tail = range(self.rows + 1), float(self.tail)
        first = bisect_left(counts, True, key=lambda count: bdtr(count, self.rows, tail) > _EACH_TAIL)
        last = 1 + bisect_left(counts, True, key=lambda count: bdtr(count, self.rows, tail) >= 1 - _EACH_TAIL)
        return (first, last) if first >= 1 and last <= self.rows else ()

    @property
    def needed(self) -> list[int]:
        """Every rank whose value is needed, counted from the lowest."""
        own = [math.floor(self.estimate), math.ceil(self.estimate), *self.interval, *range(1, _SUSPECTS + 2)]
        return [place for rank in own if 1 <= rank <= self.rows for place in (rank, self.rows + 1 - rank)]


def percentile_key(ranks: Ranks, keys: Mapping[int, Key], upper: bool, scale: Scale) -> Key:
    """`keys` are the values at the `needed` ranks."""
    rank = ranks.rows + 1 - ranks.estimate if upper else ranks.estimate
    before, after = keys[math.floor(rank)], keys[math.ceil(rank)]
    if not (math.isfinite(before) and math.isfinite(after)):
        return after if upper else before
    low, high = Fraction(repr(before)), Fraction(repr(after))
    exact = low + rank % 1 * (high - low)
    return float(exact) if scale.is_float else round(exact)


def percentile(ranks: Ranks, keys: Mapping[int, Key], upper: bool, scale: Scale) -> Figure:
    ends = sorted(keys[ranks.rows + 1 - rank if upper else rank] for rank in ranks.interval)
    value, *interval = values_of([percentile_key(ranks, keys, upper, scale), *ends], scale)
    both: Any = tuple(interval) or None
    return Figure(value, value, None, "ranks", both, both)


def outlier_keys(rows: int, keys: Mapping[int, Key]) -> Iterator[Key]:
    """Each end's most extreme rows, from the innermost that lies apart."""
    if rows < _FEWEST_TO_TEST:
        return
    for places in (range(1, _SUSPECTS + 2), range(rows, rows - _SUSPECTS - 1, -1)):
        values, other_end = [keys[place] for place in places], keys[rows + 1 - places[0]]
        apart = [
            count
            for count in range(1, _SUSPECTS + 1)
            if 0 < abs(values[count - 1] - other_end) <= 3 * abs(values[count - 1] - values[count])
        ]
        yield from sorted(values[: max(apart, default=0)])


def values_of(keys: list[Key], scale: Scale) -> list[Any]:
    values = scale.values(scale.as_keys(keys))
    return list(values) if scale.unit else np.asarray(values).tolist()
