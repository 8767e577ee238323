"""Which columns have anything to do with the label. Where none has, a search would find only noise.

The p-values are approximations that steer the learner. No guarantee rests on them.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtrc, xlogy

from maxwidth._analyses.wide.binning import MISSING, Binned
from maxwidth._base.compiled import Array

# No column counts unless one stands out at this level. Then this share of those that count may be noise.
_ANY_SIGNAL, _FALSE_DISCOVERIES = 0.1, 0.2
# Trying every cut of a column is about as lucky as trying this many unrelated ones.
_MOST_CHANCES = 25


def associated(columns: Sequence[Binned]) -> set[str]:
    """The columns that bear on the label, by Simes' test and then Benjamini and Hochberg's procedure."""
    p_values = np.array([p_value(column) for column in columns])
    ranked = np.sort(p_values)
    adjusted = ranked * len(ranked) / np.arange(1, len(ranked) + 1)
    most = ranked[adjusted <= _FALSE_DISCOVERIES].max() if (adjusted <= _ANY_SIGNAL).any() else -1
    return {column.name for column, p in zip(columns, p_values, strict=True) if p <= most}


def p_value(column: Binned) -> float:
    """The least of those for a step, for a trend and for being missing, times their number."""
    mass, missing = column.mass[: column.bins], column.mass[MISSING]
    tests = [_pearson(np.array([column.mass.sum(axis=0) - missing, missing]))] if missing.any() else []
    tests += _tests(mass, is_ordered=not column.is_names)
    return min(tests, default=1.0) * max(len(tests), 1)


def rises_or_falls(mass: Array) -> bool:
    """The same test for one measurement, given the (negative, positive) weight in each of its bins."""
    tests = _tests(mass, is_ordered=True)
    return bool(tests) and min(tests) * len(tests) <= _ANY_SIGNAL


def _tests(mass: Array, is_ordered: bool) -> list[float]:
    if len(mass) < 2 or not mass.sum(axis=0).all():
        return []
    return [_step(mass), _trend(mass)] if is_ordered and len(mass) > 2 else [_pearson(mass)]


def _pearson(table: Array) -> float:
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    if not expected.all():
        return 1.0
    return float(chdtrc(len(table) - 1, ((table - expected) ** 2 / expected).sum()))


def _step(mass: Array) -> float:
    """The likelihood ratio test at the best gap."""

    def fit(rows: Array) -> Array:
        return xlogy(rows, rows / rows.sum(axis=-1, keepdims=True)).sum(axis=-1)

    below, above = mass.cumsum(axis=0)[:-1], mass[::-1].cumsum(axis=0)[-2::-1]
    gain = (fit(below) + fit(above)).max() - fit(mass.sum(axis=0))
    return float(chdtrc(1, max(2 * gain, 0))) * min(len(below), _MOST_CHANCES)


def _trend(mass: Array) -> float:
    """Wilcoxon's test."""
    sizes = mass.sum(axis=1)
    negatives, positives = mass.sum(axis=0)
    ranks = sizes.cumsum() - sizes / 2 - sizes.sum() / 2
    variance = ranks**2 @ sizes * negatives * positives / sizes.sum() ** 2
    return float(chdtrc(1, (ranks @ mass[:, 1]) ** 2 / variance))
