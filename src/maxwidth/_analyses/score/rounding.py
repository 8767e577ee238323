"""Round smooth curves to whole points. A cut falls where a curve passes half a point."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from maxwidth._analyses.score.curves import Curve
from maxwidth._analyses.wide.binning import MISSING, NEVER
from maxwidth._analyses.wide.request import Shape
from maxwidth._base.compiled import Array

# A point is worth at least this much in the log odds, so that weak columns give a small score.
_LEAST_UNIT = 0.2
_MOST_RANGES = 7
# Two ranges are joined if that loses less than about so much log likelihood.
_SLIGHT = 0.1
# The units that are tried are so many times as fine as that at which the whole curves fit.
_FINER = (1, 1.25, 1.5, 1.8, 2.2)
# With at most two points for each curve, those may all be too coarse for any curve to take a step near its middle.
_FINER_STILL = (3, 4, 6, 9, 14)
_SHIFTS = np.arange(10) / 10


class Stepped(NamedTuple):
    """The points of each code of a curve's column. The fewest that a row can get are 0."""

    curve: Curve
    points: Array


def rounded(curves: Sequence[Curve], most_points: int, shape: Shape) -> list[Stepped]:
    """The steps that stay nearest to the curves, with totals from 0 to at most `most_points`.

    A finer unit follows the curves better where calls are close, but its points run out before their ends. So several
    are tried. A column that gets no step is dropped.
    """
    whole_range = sum(np.ptp(one.logits[_in_use(one)]) for one in curves)
    times = _FINER if most_points > 2 * len(curves) else _FINER + _FINER_STILL
    units = sorted({max(whole_range / most_points / finer, _LEAST_UNIT) for finer in times}, reverse=True)
    tried = {unit: _at_unit(curves, unit, most_points, shape) for unit in units}
    best = min(units, key=lambda unit: sum(_loss(one.points * unit, one.curve) for one in tried[unit]))
    return [one for one in tried[best] if one.points.any()]


def _in_use(curve: Curve) -> Array:
    """The codes that rows had and, in a column of categories, that for any other."""
    used = curve.weights > 0
    used[NEVER] = curve.column.is_names
    return used


def _loss(logits: Array, curve: Curve) -> Array:
    """The weighted squared distance to the curve, whatever the level of the `logits`. They may be several."""
    errors = logits - curve.logits
    return errors**2 @ curve.weights - (errors @ curve.weights) ** 2 / curve.weights.sum()


def _at_unit(curves: Sequence[Curve], unit: float, most_points: int, shape: Shape) -> list[Stepped]:
    exact = []
    for one in curves:
        shifted = one.logits / unit + _SHIFTS[:, None]
        exact.append(shifted[_loss(np.round(shifted) * unit, one).argmin()])
    least = [int(one.column.name in shape.required) for one in curves]
    found = []
    for one, own, ends in zip(curves, exact, _ends(curves, exact, most_points, least), strict=True):
        column, used = one.column, _in_use(one)
        own = own.clip(*ends)
        points = np.round(own)
        if not column.is_names and column.bins:
            points[: column.bins] = _in_few_ranges(own[: column.bins], one.weights[: column.bins] * unit**2)
        if column.name in shape.required and not np.ptp(points[used]):
            points = _one_step(one, shape.directions.get(column.name))
        found.append(Stepped(one, np.where(used, points - points[used].min(), 0).astype(np.int64)))
    return found


def _ends(curves: Sequence[Curve], exact: Sequence[Array], most_points: int, least: Sequence[int]) -> Array:
    """The fewest points of each column, and the most. While they are too far apart, the end that costs least moves in.

    A column keeps room for its `least` points.
    """
    ends = np.array(
        [[own[_in_use(one)].min(), own[_in_use(one)].max()] for one, own in zip(curves, exact, strict=True)]
    )
    ends = np.round(ends).reshape(-1, 2)
    values, weights = np.array(exact), np.array([one.weights for one in curves])
    while (spans := np.maximum(ends[:, 1] - ends[:, 0], least)).sum() > most_points:
        beyond = np.array([ends[:, :1] - values, values - ends[:, 1:]])
        costs = ((2 * beyond + 1).clip(0) * weights).sum(axis=2).T
        costs[spans <= least] = np.inf
        column, side = np.unravel_index(costs.argmin(), costs.shape)
        ends[column, side] += -1 if side else 1
    return ends


def _in_few_ranges(exact: Array, weights: Array) -> Array:
    """Join the neighbouring ranges that differ least, and give each range the points nearest to its mean."""
    ends = [0, *(np.flatnonzero(np.diff(np.round(exact))) + 1).tolist(), len(exact)]
    while True:
        sizes = np.add.reduceat(weights, ends[:-1])
        means = np.add.reduceat(weights * exact, ends[:-1]) / sizes
        losses = np.diff(means) ** 2 / (1 / sizes[1:] + 1 / sizes[:-1]) / 2
        if len(sizes) == 1 or (len(sizes) <= _MOST_RANGES and losses.min() >= _SLIGHT):
            return np.repeat(np.round(means), np.diff(ends))
        del ends[1 + int(losses.argmin())]


def _one_step(curve: Curve, direction: str | None) -> Array:
    """A required column that shows next to nothing still gets one point, for its riskier half."""
    column = curve.column
    points = np.zeros(len(curve.logits))
    if column.bins < 2:
        points[MISSING] = 1 if curve.logits[MISSING] > 0 else -1
        return points
    running = column.mass[: column.bins].sum(axis=1).cumsum()
    half = 1 + int(np.abs(running[:-1] - running[-1] / 2).argmin())
    rises = (
        direction == "higher"
        if direction
        else curve.logits[half : column.bins].mean() >= curve.logits[:half].mean()
    )
    points[half : column.bins] = 1 if rises else -1
    return points
