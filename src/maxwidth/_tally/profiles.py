"""How several sets of rows lie along one measurement: all that a result keeps of them, for its plot."""

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._tally.tally import Tally

_CELLS = 2048


def common_cells(tally: Tally) -> Tally:
    """The same rows in few enough cells to count each set on."""
    return tally.merged(np.arange(_CELLS) * len(tally) // _CELLS) if len(tally) > _CELLS else tally


def rows_in(cells: Tally, own: Tally) -> Array:
    """The (negative, positive) rows of another tally in each of the `cells`. One of its coarse cells is not split."""
    return np.diff(own.rows_up_to(cells.high[:-1]), axis=0, prepend=0)
