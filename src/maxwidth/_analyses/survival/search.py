"""Maximally selected log-rank statistics (Lausen and Schumacher, Biometrics 48, 1992), and their shuffles.

A cut's statistic is the sum of the scores below it, over that sum's standard deviation under shuffling. It is positive
where the higher values have more events. Of equal cuts the lowest is taken. For n rows, d columns and R shuffles the
search takes time n d R, and the memory of n d integers.
"""

import math
from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array, kernel, steps
from maxwidth._base.progress import Progress
from maxwidth._base.threads import in_threads

# So many shuffles are worked out side by side, or fewer if their scores would then be more than so many numbers.
_ABREAST, _MOST_SCORES = 64, 2**23
# Between reports of progress, each of two threads takes about so many steps.
_WORK = 2**25
# A shuffle that falls short of the real statistic by only so much rounding counts as reaching it.
ROUNDING = 1e-9


class Ranks(NamedTuple):
    """For each column, its rows from the lowest value up, and how many have a value.

    A row after which no cut may come has its bits inverted. `signs` are the two by which a statistic may be multiplied.
    """

    rows: Array
    sizes: Array
    signs: tuple[float, float]

    @classmethod
    def of(cls, values: Array, min_share: float, direction: str | None) -> "Ranks":
        """`values` has a line for each column, with NaN for a blank."""
        rows = np.empty(values.shape, dtype=np.int32)
        sizes = values.shape[1] - np.isnan(values).sum(axis=1)
        below = np.arange(1, values.shape[1] + 1)
        for start, stop in steps(len(values), 16 * values.shape[1]):
            order = np.argsort(values[start:stop], axis=1)
            ranked = np.take_along_axis(values[start:stop], order, axis=1)
            own = sizes[start:stop, None]
            may_cut = np.minimum(below, own - below) >= np.maximum(min_share * own * (1 - 1e-12), 1)
            may_cut[:, :-1] &= ranked[:, :-1] < ranked[:, 1:]
            rows[start:stop] = np.where(may_cut, order, ~order)
        return cls(rows, sizes, {None: (1.0, -1.0), "higher": (1.0, 1.0), "lower": (-1.0, -1.0)}[direction])

    @property
    def have_cuts(self) -> Array:
        return self.rows.max(axis=1) >= 0

    def among(self, columns: Array) -> "Ranks":
        return self._replace(rows=self.rows[columns], sizes=self.sizes[columns])


class Cuts(NamedTuple):
    """Some cuts: the row that has each one's value, its signed statistic, and that in the direction asked for."""

    rows: Array
    statistics: Array
    sizes: Array


class Shuffles(NamedTuple):
    """Each shuffle's `best` statistic in any column. For each column, how many shuffles `reached` its own in it."""

    best: Array
    reached: Array

    def p_values(self, sizes: Array) -> Array:
        """The real order counts as one of the shuffles."""
        short = np.searchsorted(np.sort(self.best), sizes - ROUNDING)
        return (len(self.best) - short + 1) / (len(self.best) + 1)


def every_cut(ranks: Ranks, column: int, scores: Array) -> Cuts:
    [rows], [statistics], [sizes] = _scanned(ranks.among(np.array([column])), scores)
    return Cuts(rows[rows >= 0], statistics[rows >= 0], sizes[rows >= 0])


def best_cuts(ranks: Ranks, scores: Array) -> Cuts:
    """One for each column."""
    parts = []
    for start, stop in steps(len(ranks.rows), 16 * len(scores)):
        every = _scanned(ranks.among(np.arange(start, stop)), scores)
        best = (every.sizes >= every.sizes.max(axis=1, keepdims=True) - ROUNDING).argmax(axis=1)
        parts.append([one[np.arange(stop - start), best] for one in every])
    return Cuts(*map(np.concatenate, zip(*parts, strict=True)))


def _scanned(ranks: Ranks, scores: Array) -> Cuts:
    below, sizes = np.arange(1, len(scores) + 1), ranks.sizes[:, None]
    has_value = below <= sizes
    own = scores[np.where(ranks.rows < 0, ~ranks.rows, ranks.rows)] * has_value
    own = (own - own.sum(axis=1, keepdims=True) / sizes) * has_value
    variance = (own**2).sum(axis=1, keepdims=True) / (sizes - 1)
    spread = np.sqrt(variance * (below * (sizes - below) / sizes).clip(1e-300))
    statistics = np.divide(-own.cumsum(axis=1), spread, out=np.zeros_like(own), where=variance > 1e-20)
    in_direction = np.maximum(*(sign * statistics for sign in ranks.signs))
    return Cuts(ranks.rows, statistics, np.where(ranks.rows >= 0, in_direction, -np.inf))


def shuffled(
    ranks: Ranks,
    scores: Array,
    real: Array,
    repeats: int,
    rng: np.random.Generator,
    progress: Progress | None,
) -> Shuffles:
    """Shuffle the scores against whole rows. `real` is each column's best statistic in the real order."""
    columns, rows = ranks.rows.shape
    abreast = max(1, min(_ABREAST, _MOST_SCORES // rows))
    blocks = [min(abreast, repeats - done) for done in range(0, repeats, abreast)]
    variance, enough = float(scores.var(ddof=1)), real - ROUNDING

    def run(job: tuple[int, np.random.Generator]) -> Shuffles:
        size, own = job
        dealt = own.random((rows, size))
        _deal(scores, dealt)
        found = Shuffles(np.full(size, -np.inf), np.zeros(columns, dtype=np.int64))
        for start, stop in steps(columns, rows * size):
            part = slice(start, stop)
            _search(
                ranks.rows[part],
                ranks.sizes[part],
                *ranks.signs,
                dealt,
                variance,
                enough[part],
                found.best,
                found.reached[part],
            )
        return found

    jobs = list(zip(blocks, rng.spawn(len(blocks)), strict=True))
    best, reached = [], np.zeros(columns, dtype=np.int64)
    at_once = 2 * max(1, _WORK // (rows * columns * abreast))
    for first in range(0, len(jobs), at_once):
        some = jobs[first : first + at_once]
        for found in in_threads(run, some, rows * columns * abreast * len(some)):
            best.append(found.best)
            reached += found.reached
        if progress:
            progress(sum(blocks[: first + at_once]), repeats)
    return Shuffles(np.concatenate(best), reached)


@kernel
def _deal(scores: Array, dealt: Array) -> None:
    """Turn each column of uniform numbers into a shuffle of the scores, by Fisher and Yates's method."""
    for row in range(len(scores)):
        for shuffle in range(dealt.shape[1]):
            other = min(int(dealt[row, shuffle] * (row + 1)), row)
            dealt[row, shuffle] = dealt[other, shuffle]
            dealt[other, shuffle] = scores[row]


@kernel
def _search(
    ranked: Array,
    sizes: Array,
    sign: float,
    other_sign: float,
    dealt: Array,
    variance: float,
    enough: Array,
    best: Array,
    reached: Array,
) -> None:
    """Raise `best` to each column's best statistic, and count the shuffles in which that is `enough`."""
    rows, abreast = dealt.shape
    sums, most = np.empty(abreast), np.empty(abreast)
    means, variances = np.empty(abreast), np.empty(abreast)
    for column in range(len(ranked)):
        size = sizes[column]
        means[:], variances[:], sums[:], most[:] = 0.0, variance, 0.0, -np.inf
        if size < rows:
            _moments(ranked[column, :size], dealt, means, variances)
        for rank in range(size - 1):
            row = ranked[column, rank]
            if row < 0:
                for at in range(abreast):
                    sums[at] += means[at] - dealt[~row, at]
                continue
            weight = math.sqrt(size / ((rank + 1.0) * (size - rank - 1.0)))
            one, other = sign * weight, other_sign * weight
            for at in range(abreast):
                total = sums[at] + (means[at] - dealt[row, at])
                sums[at] = total
                most[at] = max(most[at], max(total * one, total * other))
        for at in range(abreast):
            statistic = most[at] / math.sqrt(variances[at]) if variances[at] > 1e-20 else 0.0
            best[at] = max(best[at], statistic)
            reached[column] += statistic >= enough[column]


@kernel
def _moments(ranked: Array, dealt: Array, means: Array, variances: Array) -> None:
    """Of each shuffle's scores in the rows that have a value."""
    variances[:] = 0.0
    for count, row in enumerate(ranked):
        for at in range(dealt.shape[1]):
            score = dealt[row if row >= 0 else ~row, at]
            away = score - means[at]
            means[at] += away * (1 / (count + 1))
            variances[at] += away * (score - means[at])
    variances /= len(ranked) - 1
