"""Turn the gaps that a learner chose into thresholds that are pleasant to read.

Any value in a gap makes the same calls on the rows. Between 4.7 and 5.4 the cut becomes 5, and not the
midpoint 5.05.
"""

import numpy as np

from maxwidth._base.errors import InputError
from maxwidth._columns.durations import NANOSECONDS
from maxwidth._columns.keys import LARGEST_FLOAT, Key, highest_cut, lowest_cut, midpoint, midpoints
from maxwidth._columns.scale import Scale
from maxwidth._learners.problem import Cuts
from maxwidth._rules.segments import Segments
from maxwidth._tally.tally import Tally


def place(cuts: Cuts, tally: Tally, scale: Scale, margin: Key, *, rounded: bool = True) -> Segments:
    """Put each cut in the middle of its gap or, if `rounded`, on the roundest value near the middle."""
    low, high = tally.high[cuts.left], tally.low[cuts.right]
    if rounded:
        pairs = zip(low.tolist(), high.tolist(), strict=True)
        keys = scale.as_keys([round_cut(*pair, scale, margin) for pair in pairs])
    else:
        keys = midpoints(low, high)
    # No finite float lies between -inf and the least float, so that cut sits on the value above it.
    on_least_float = keys == -np.inf
    if on_least_float.any():
        keys[0] = -LARGEST_FLOAT
        if len(keys) > 1 and keys[1] == keys[0]:
            raise InputError(
                f"No two finite cuts can set the value {keys[0]} apart from both its neighbours."
            )
    return Segments(keys, scale, cuts.starts_positive, on_least_float)


def round_cut(low: Key, high: Key, scale: Scale, margin: Key) -> Key:
    """The shortest value within a tenth of the gap from its middle that keeps both ends clear."""
    least = lowest_cut(low, margin)
    most = highest_cut(high, margin)
    middle = min(max(midpoint(low, high), least), most)
    if scale.is_float:
        tenth = min(high, LARGEST_FLOAT) / 10 - max(low, -LARGEST_FLOAT) / 10
        choices = (float(f"{middle:.{digits}e}") if digits >= 0 else 0.0 for digits in range(-1, 17))
    else:
        tenth = (high - low) // 10
        amount = middle + scale.offset
        choices = ((amount + step // 2) // step * step - scale.offset for step in round_steps(scale))
    return next((cut for cut in choices if least <= cut <= most and abs(cut - middle) <= tenth), middle)


def round_steps(scale: Scale) -> list[int]:
    if scale.unit is None:
        return [10**power for power in range(19, 0, -1)]
    return [size // scale.tick for size in NANOSECONDS.values() if size > scale.tick]
