"""Move a cut to a number that people can remember, such as 65 for 63.5, even if a few rows change sides."""

import math
from collections.abc import Callable, Iterator
from decimal import Decimal

import numpy as np

from maxwidth._columns.keys import LARGEST_FLOAT, Key
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._learners.placement import round_cut, round_steps
from maxwidth._rules.segments import Segments
from maxwidth._tally.tally import Tally

# In a column that spans fewer gaps than this, such as a grade from 1 to 3, a cut stays in the middle of its gap.
_FEWEST_GAPS = 5


def round_edge(
    tally: Tally, scale: Scale, gap: int, will_do: Callable[[int], bool], on_a_value: bool = True
) -> tuple[Key, int]:
    """The roundest cut near a `gap` that `will_do`, and its own gap. A gap is the number of cells below it."""
    low, high = tally.high[gap - 1].item(), tally.low[gap].item()
    middle = max(round_cut(low, high, scale, Margin().key(scale)), -LARGEST_FLOAT)
    finite = tally.low[int(tally.low[0] == -np.inf) : len(tally) - int(tally.low[-1] == np.inf)]
    span = min(finite[-1].item() - finite[0].item(), LARGEST_FLOAT) if len(finite) else 0
    if math.isinf(low) != math.isinf(high):
        return _beside_infinity(low, high, span, middle), gap
    if span >= _FEWEST_GAPS * (high - low):
        for key in _round_keys(middle, high - low, span, scale):
            if not tally.low[0].item() <= key < tally.high[-1].item():
                continue
            moved = int(np.searchsorted(tally.high, key, side="right"))
            if (on_a_value or tally.high[moved - 1] != key) and will_do(moved):
                return key, moved
    return middle, gap


def cuts_at(keys: list[Key], scale: Scale) -> Segments:
    return Segments(scale.as_keys(keys), scale, False, np.zeros(len(keys), dtype=bool))


def _beside_infinity(low: float, high: float, span: float, middle: Key) -> Key:
    """A round number just beyond the finite values. The `middle` of such a gap has over 300 digits."""
    end, outwards = (low, 1) if math.isinf(high) else (high, -1)
    step = Decimal(1).scaleb(math.floor(math.log10(span or abs(end) or 1)))
    key = float((math.floor(outwards * Decimal(repr(end)) / step) + 1) * outwards * step)
    return key if low < key < high else middle


def _round_keys(near: Key, least: Key, most: Key, scale: Scale) -> Iterator[Key]:
    """For each round step from `most` down to `least`, its two multiples beside `near`, the nearer first."""
    steps: list[Decimal]
    if scale.is_float:
        powers = range(math.floor(math.log10(most)), math.floor(math.log10(least)) - 1, -1)
        steps = [Decimal(digit).scaleb(power) for power in powers[:17] for digit in (5, 1)]
    else:
        steps = list(map(Decimal, round_steps(scale)))
        if (
            scale.unit
        ):  # whose steps lie so far apart that a gap of two hours would else be cut at an odd minute
            least = next((int(step) for step in steps if step <= least), least)
    amount = Decimal(near + scale.offset)
    for step in steps:
        if 0.99 * least <= step <= most:  # the gap between 0.3 and 0.4 is a little over 0.1
            below = math.floor(amount / step) * step
            for one in sorted([below, below + step], key=lambda one: abs(one - amount)):
                yield float(one) if scale.is_float else int(one) - scale.offset
