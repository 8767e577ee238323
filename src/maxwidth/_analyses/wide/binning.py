"""Put a column's rows in at most 254 ordered bins, so that a condition is "the bins above a gap", or below it.

Categories are ordered by their share of positives, as in a decision tree.
"""

from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array, kernel
from maxwidth._columns.column import Column
from maxwidth._columns.keys import LARGEST_FLOAT, LARGEST_INT, LEAST_INT, distance
from maxwidth._columns.margin import Margin
from maxwidth._columns.names import Names
from maxwidth._columns.scale import Scale
from maxwidth._rules.prediction import edges_below

BINS, MISSING, NEVER = 254, 254, 255
# A category with fewer rows than this is in no set, since chance would decide which.
_FEWEST_OF_A_CATEGORY = 3
# A search sees at most this many lines of each class.
_MOST_SEARCHED = 20_000


class Binned(NamedTuple):
    """`mass` is the (negative, positive) weight of each of the 256 codes, of which the first `bins` are ordered.

    `sides` says whether the bins above a gap, and those below it, may make a condition. `ends` are each bin's least and
    greatest key or, for categories, its place among the names.
    """

    name: str
    codes: Array
    bins: int
    mass: Array
    sides: tuple[bool, bool]
    ends: Array
    is_names: bool = False

    @property
    def varies(self) -> bool:
        return self.bins > 1 or bool(0 < self.mass[MISSING].sum() < self.mass.sum())


def binned_values(
    name: str, column: Column, positive: Array, mass: Array, sides: tuple[bool, bool]
) -> Binned:
    absent = column.absent()
    keys = column.keys[~absent] if absent.any() else column.keys
    ranked = np.sort(keys)
    lasts = ranked[np.append(ranked[1:] != ranked[:-1], True)] if len(ranked) else ranked
    if len(lasts) > BINS:
        # A third of the bins follow the rarer class, whose cut may lie far out in a tail.
        rare = np.sort(column.keys[~absent & (positive == (2 * positive.sum() < len(positive)))])
        parts = ((ranked, 2 * BINS // 3), (rare, BINS // 3))
        ends = [some[np.arange(1, size + 1) * len(some) // size - 1] for some, size in parts if len(some)]
        lasts = np.unique(np.concatenate(ends))
    codes = codes_among(lasts, column)
    firsts = ranked[np.append(0, np.searchsorted(ranked, lasts[:-1], side="right"))[: len(lasts)]]
    masses = _masses(codes, positive, mass, 256)
    return Binned(name, codes, len(lasts), masses, sides, ends=np.column_stack([firsts, lasts]))


def codes_among(lasts: Array, column: Column) -> Array:
    """Each row's bin, given the greatest key of each bin."""
    codes = np.empty(len(column.keys), dtype=np.uint8)
    _fill_codes(column.keys, np.ascontiguousarray(lasts), codes)
    codes[column.absent()] = MISSING
    return codes


def binned_names(name: str, column: Names, positive: Array, mass: Array) -> Binned:
    each = _masses(column.places, positive, mass, len(column.names))[:-1]
    sizes = each.sum(axis=1)
    spelt = np.array(list(map(str, column.names[:-1])), dtype=object).argsort().argsort()
    common = np.lexsort((spelt, -sizes))[:BINS]
    common = common[sizes[common] >= _FEWEST_OF_A_CATEGORY]
    shares = (each[common, 1] + 2 * mass @ positive / mass.sum()) / (sizes[common] + 2)
    order = common[np.argsort(shares, kind="stable")]
    code_of = np.full(len(column.names), NEVER, dtype=np.uint8)
    code_of[order] = np.arange(len(order))
    code_of[-1] = MISSING
    codes = code_of[column.places]
    masses = _masses(codes, positive, mass, 256)
    return Binned(name, codes, len(order), masses, sides=(True, True), ends=order, is_names=True)


def moved(column: Column, upwards: Array, margin: Margin) -> Column:
    """Each reading after a move by the margin."""
    step = margin.key(column.scale)
    keys = column.keys if column.scale.is_float else column.keys.clip(LEAST_INT + step, LARGEST_INT - step)
    with np.errstate(over="ignore"):
        return replace(column, keys=np.where(upwards, keys + step, keys - step))


def _masses(codes: Array, positive: Array, mass: Array, size: int) -> Array:
    return np.bincount(2 * codes.astype(np.int64) + positive, mass, 2 * size).reshape(-1, 2)


@kernel
def _fill_codes(keys: Array, lasts: Array, codes: Array) -> None:
    for row in range(len(keys)):
        codes[row] = edges_below(lasts, keys[row])


def spread(binned: Binned, scale: Scale) -> Any:
    """The interquartile range to two digits or, if that is 0, the whole finite range."""
    running = binned.mass[: binned.bins].sum(axis=1).cumsum()
    quartiles = binned.ends[np.searchsorted(running, running[-1] * np.array([0.25, 0.75])), 1]
    finite = binned.ends[np.isfinite(binned.ends)]
    spans = (distance(*pair) for pair in (quartiles, finite[[0, -1]] if len(finite) else quartiles))
    span = next((span for span in spans if 0 < span < LARGEST_FLOAT / 2), 1.0)
    rounded = float(f"{span:.2g}")
    return Margin(Fraction(round(rounded) * scale.tick), True) if scale.unit else rounded


def thinned(positive: Array, mass: Array, seed: int) -> tuple[Array, Array]:
    """The lines to search, and their weights, under which the classes keep their shares."""
    rng = np.random.default_rng(seed)
    sizes = np.bincount(positive, minlength=2)
    chances = np.minimum(1, _MOST_SEARCHED / np.maximum(sizes, 1))[positive.astype(np.int64)]
    kept = np.flatnonzero(rng.random(len(positive)) < chances)
    weights = mass[kept] / chances[kept]
    return kept, weights * mass[kept].sum() / weights.sum()
