"""DeLong's variance for an AUC, or for the difference of two on the same rows, with Obuchowski's form for clusters.

A positive row's *placement* is the share of the negatives below it, and a negative row's is the share of the positives
above it, ties counting half. The AUC is the mean placement of either class, so a difference of AUCs is the mean of the
differences of placements. It takes one sort of each column.

DeLong, DeLong and Clarke-Pearson, Biometrics 44 (1988); Obuchowski, Biometrics 53 (1997).
"""

import numpy as np

from maxwidth._base.compiled import Array


def placements(keys: Array, positive: Array, counts: Array) -> Array:
    """Each row's placement, if higher values are positive. Both classes must have rows."""
    cell = np.unique(keys, return_inverse=True)[1]
    rows = np.bincount(2 * cell + positive, counts, 2 * (cell.max() + 1)).reshape(-1, 2)
    below = (rows.cumsum(axis=0) - rows / 2) / rows.sum(axis=0)
    return np.where(positive, below[cell, 0], 1 - below[cell, 1])


def mean_placement(places: Array, positive: Array, counts: Array) -> float:
    return float(np.average(places[positive], weights=counts[positive]))


def variance(places: Array, positive: Array, counts: Array, clusters: Array | None) -> float | None:
    """Of the mean placement. None unless each class has two independent rows, or clusters."""
    apart = places - mean_placement(places, positive, counts)
    total = 0.0
    sums = []
    for own in (counts * positive, counts * ~positive):
        units = own.sum() if clusters is None else np.count_nonzero(np.bincount(clusters, own))
        if units < 2:
            return None
        if clusters is None:
            squares = float(own @ apart**2) / own.sum() ** 2
        else:
            sums.append(np.bincount(clusters, own * apart) / own.sum())
            squares = float(sums[-1] @ sums[-1])
        total += squares * units / (units - 1)
    if clusters is not None:
        units = np.count_nonzero(np.bincount(clusters))
        total += 2 * float(sums[0] @ sums[1]) * units / (units - 1)
    return max(float(total), 0.0)
