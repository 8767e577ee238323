"""Columns that predict the label without measuring anything: row numbers, identifiers and copies of the label."""

import math

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.notice import Notice
from maxwidth._columns.identifiers import identifies
from maxwidth._columns.scale import Scale
from maxwidth._tally.tally import Tally

# The most often that measurements may be taken for row numbers.
_CHANCE = 1e-3
_LOOKED_AT = 100


def leak(name: str, tally: Tally, scale: Scale, labels: int = 2) -> Notice | None:
    """What a column seems to be, if it is no measurement. `labels` is how many different ones the rows have."""
    if 1 < len(tally) <= labels and tally.rows > len(tally) and _each_value_has_one_label(tally):
        return Notice("copy_of_label", "a copy of the label")
    ends = (tally.low, tally.high) if scale.is_float else ()
    if scale.unit or any((np.floor(keys) != keys).any() or not np.isfinite(keys).all() for keys in ends):
        return None
    if identifies(name, tally.low[:_LOOKED_AT].tolist(), tally.rows * min(1, _LOOKED_AT / len(tally))):
        return Notice("identifier", "an identifier")
    return Notice("row_numbers", "row numbers") if _numbers_the_rows(tally) else None


def skipped_as_leak(kind: Notice) -> Notice:
    return kind._within(kind.code, "It looks like ", ". Name it as a feature to try it.")


def could_leak(columns: Array, labels: int) -> Array:
    """For each line of sorted floats, whether it has few values or begins with whole ones. `leak` finds no other."""
    first = columns[:, :8]
    few = (columns[:, 1:] > columns[:, :-1]).sum(axis=1) < labels
    return few | ~(np.floor(first) < first).any(axis=1)


def _each_value_has_one_label(tally: Tally) -> bool:
    return tally.exact and not tally.cell_rows().all(axis=1).any()


def _numbers_the_rows(tally: Tally) -> bool:
    """Whether the values are whole numbers that never repeat, though so dense that real measurements would.

    This is the birthday problem. The order of the rows plays no part, since a file may have been shuffled or
    filtered after it was numbered.
    """
    sizes = tally.sizes()
    places = int(tally.high[-1]) - int(tally.low[0]) + 1
    rows = len(tally) if tally.exact else tally.rows
    if len(tally) >= 20 and _each_value_has_one_label(tally):
        # A few rows may have been entered twice, or every patient may have as many rows, under one label.
        sizes = np.ones(1) if np.mean(sizes == np.median(sizes)) >= 0.9 else sizes
    if places > rows**2 or (sizes > tally.high - tally.low + 1).any():
        return False
    if not tally.exact:  # ties inside a cell cannot be seen, so only an unbroken run will do
        return places == rows
    log_chance = math.lgamma(places + 1) - math.lgamma(places - rows + 1) - rows * math.log(places)
    return log_chance < math.log(_CHANCE)
