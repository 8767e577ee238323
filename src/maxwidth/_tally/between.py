"""Count the rows of each class between some sorted edges, in one pass and with no sort."""

import math

import numpy as np

from maxwidth._base.compiled import Array, kernel
from maxwidth._columns.keys import distance
from maxwidth._rules.prediction import edges_below

# For this many edges, looking up where to start is quicker than a bisection. With more, some slots may be crowded.
_LOOKED_UP = range(9, 1000)
_SLOTS = 8192


def count_between(keys: Array, positive: Array, amounts: Array | None, edges: Array, between: Array) -> None:
    """Add each row's amount, or 1, to `between[edges below it, its class]`."""
    scale = (_SLOTS - 1) / (distance(edges[0], edges[-1]) or math.inf) if len(edges) in _LOOKED_UP else 0.0
    if 0 < scale < math.inf:
        _by_slot(keys, positive, amounts, edges, scale, np.zeros(_SLOTS + 1, dtype=np.uint16), between)
    else:
        _by_bisection(keys, positive, amounts, edges, between)


@kernel
def look_up_between(keys: Array, positive: Array, edges: Array, table: Array, found: Array) -> None:
    """Give each row `table[its class, edges below it]`."""
    for row in range(len(keys)):
        found[row] = table[1 if positive[row] else 0, edges_below(edges, keys[row])]


@kernel
def _by_bisection(keys: Array, positive: Array, amounts: Array | None, edges: Array, between: Array) -> None:
    for row in range(len(keys)):
        between[edges_below(edges, keys[row]), 1 if positive[row] else 0] += (
            1.0 if amounts is None else amounts[row]
        )


@kernel
def _by_slot(
    keys: Array,
    positive: Array,
    amounts: Array | None,
    edges: Array,
    scale: float,
    firsts: Array,
    between: Array,
) -> None:
    """`firsts[slot]` becomes the number of edges in the slots before it. A key's slot never falls as it rises."""
    least, last = edges[0], len(edges) - 1
    for edge in edges:
        firsts[np.uint32(distance(least, edge) * scale) + 1] += 1
    for slot in range(_SLOTS):
        firsts[slot + 1] += firsts[slot]
    for row in range(len(keys)):
        key = keys[row]
        below = np.int64(firsts[np.uint32(distance(least, min(max(key, least), edges[last])) * scale)])
        while below <= last and edges[below] < key:
            below += 1
        between[below, 1 if positive[row] else 0] += 1.0 if amounts is None else amounts[row]
