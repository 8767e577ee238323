"""Tally a long column with few distinct values, such as ages, by counting them in a hash table instead of sorting."""

import numpy as np

from maxwidth._base.compiled import Array, kernel
from maxwidth._base.threads import in_parts
from maxwidth._tally.rows import Rows
from maxwidth._tally.tally import MOST_CELLS, Tally

_BITS = 17
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def hashed_tally(rows: Rows) -> Tally | None:
    """Each line counts once.

    None if there are more than `MOST_CELLS` distinct values, which the first rows usually show.
    """
    first = np.sort(rows.keys[: MOST_CELLS * 9 // 8])
    if np.count_nonzero(first[1:] != first[:-1]) >= MOST_CELLS:
        return None

    def count(part: slice) -> Array | None:
        table = np.zeros((2**_BITS, 3), dtype=np.int64)
        # The two zeros have different bits, so there is room for one more.
        fits = _count(rows.keys[part].view(np.int64), rows.positive[part], table, MOST_CELLS + 1)
        return table[table[:, 1] + table[:, 2] > 0] if fits else None

    parts = in_parts(count, len(rows.keys))
    tables = [part for part in parts if part is not None]
    if len(tables) < len(parts):
        return None
    table = np.concatenate(tables)
    keys = np.repeat(table[:, 0], 2).view(rows.keys.dtype)
    positive = np.tile([0, 1], len(table))
    tally = Tally.of_groups(keys, keys, positive, table[:, 1:].ravel())
    return tally if len(tally) <= MOST_CELLS else None


@kernel
def _count(bits: Array, positive: Array, table: Array, most: int) -> bool:
    """Count into a hash table with linear probing, whose lines are (a key's bits, negative rows, positive rows).

    Give up, and return False, on meeting more than `most` distinct keys.
    """
    for row in range(len(bits)):
        key = bits[row]
        line = np.int64(np.uint64(key ^ (key >> 32)) * _GOLDEN_RATIO >> np.uint64(64 - _BITS))
        while table[line, 0] != key and table[line, 1] | table[line, 2]:
            line = (line + 1) & (len(table) - 1)
        if not table[line, 1] | table[line, 2]:
            table[line, 0] = key
            most -= 1
            if most < 0:
                return False
        table[line, 1 + positive[row]] += 1
    return True
