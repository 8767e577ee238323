"""The exact tally of rows in memory, by sorting them."""

import numpy as np

from maxwidth._base.compiled import Array, kernel
from maxwidth._base.threads import in_threads
from maxwidth._tally.rows import Rows
from maxwidth._tally.tally import Tally


def sorted_tally(rows: Rows) -> Tally:
    """One cell for each distinct value."""
    if rows.counts is None and rows.weights is None:
        both = np.empty_like(rows.keys)
        negatives = len(rows.keys) - int(np.count_nonzero(rows.positive))
        _fill_from_both_ends(rows.keys, rows.positive, both)
        return tally_of_classes(both[:negatives], both[negatives:])
    # In a thread, since an argsort of many rows takes seconds and cannot be interrupted.
    return in_threads(_weighted_tally, [rows], len(rows.keys))[0]


def _weighted_tally(rows: Rows) -> Tally:
    """The tally of rows that have counts or weights, which must be sorted along with the keys."""
    counts = np.ones(len(rows.keys)) if rows.counts is None else rows.counts
    amounts = [counts] if rows.weights is None else [counts, counts * rows.weights, counts * rows.weights**2]
    keys = rows.keys[order := np.argsort(rows.keys)]
    starts_cell = np.append(True, keys[1:] != keys[:-1])
    if rows.weights is not None:
        # Rounding depends on the order of a sum, and the order of the rows must play no part.
        tied = order[places := np.flatnonzero(~(starts_cell & np.append(starts_cell[1:], True)))]
        order[places] = tied[np.lexsort((counts[tied], rows.weights[tied], keys[places]))]
    slot = 2 * (np.cumsum(starts_cell) - 1) + rows.positive[order]
    values = keys[starts_cell] + 0  # no negative zero
    sums = (np.bincount(slot, amount[order], 2 * len(values)).reshape(-1, 2) for amount in amounts)
    return Tally.of_cells(values, values, *sums)


def tally_of_classes(negatives: Array, positives: Array) -> Tally:
    """Sort each class's keys in place and merge them, which is several times faster than an argsort."""
    rows = len(negatives) + len(positives)
    in_threads(np.ndarray.sort, [negatives, positives], rows)
    values, count = np.empty(rows, negatives.dtype), np.empty((rows + 1, 2))
    cells = merge_classes(negatives, positives, values, count)
    values, count = values[:cells], count[: cells + 1]
    if 2 * cells < rows:  # let go of the room that was not needed
        values, count = values.copy(), count.copy()
    return Tally(values, values, count)


@kernel
def _fill_from_both_ends(keys: Array, positive: Array, both: Array) -> None:
    front, back = 0, len(keys) - 1
    for row in range(len(keys)):
        # Writing to both ends spares a branch that the processor could not predict.
        both[front] = both[back] = keys[row]
        back -= positive[row]
        front += 1 - positive[row]


@kernel
def merge_classes(negatives: Array, positives: Array, values: Array, count: Array) -> int:
    """Fill in the distinct values and the running counts, and return how many values there are."""
    count[0, 0] = count[0, 1] = 0
    cells = i = j = 0
    while i < len(negatives) or j < len(positives):
        take_negative = j == len(positives) or (i < len(negatives) and negatives[i] <= positives[j])
        key = negatives[i] if take_negative else positives[j]
        i += take_negative
        j += 1 - take_negative
        cells += cells == 0 or key != values[cells - 1]
        values[cells - 1] = key + 0  # no negative zero
        count[cells, 0], count[cells, 1] = i, j
    return cells
