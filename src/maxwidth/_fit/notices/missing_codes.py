"""Warn of values that probably stand for "missing": -999, a survey's -9, -8 and -7, or a failed instrument's 0.

They lie at an end of the column, beyond a gap. The less a value looks like a code, the wider the gap must be.
`benchmarks/codes.py` counts how often honest columns are suspected.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from maxwidth._base.wording import counted
from maxwidth._columns.scale import Scale
from maxwidth._tally.tally import Tally

_USUAL_CODE = re.compile(
    r"-?(9{2,}(\.9+|\.25)?|9+[5-8]|([678])\3+(\.\3+)?|32767|32768|65535|214748364[78]|[19](\.9+)?e\+\d+|3\.40\d*e\+38)|-[1-9]"
)
_MOST_CODES = 6
# How many of the other values, nearest to a gap, show what spacing and counts are usual there.
_NEIGHBOURS = 10


class _Value(NamedTuple):
    value: float
    rows: int
    single: bool  # whether its cell holds no other value


def code_notices(tally: Tally, scale: Scale) -> Iterator[str]:
    if not scale.is_float or len(tally) < 3:
        return
    # Each end is judged without the other's codes, which would make the rest look wide.
    lower = _codes(tally, range(len(tally)))
    upper = _codes(tally, range(len(tally) - 1, len(lower) - 1, -1))
    if upper:
        lower = _codes(tally, range(len(tally) - len(upper)))
    if not (codes := [*lower, *upper[::-1]]):
        return
    *firsts, last = texts = [scale.text(code.value) for code in codes]
    rows = counted(sum(code.rows for code in codes), "row")
    flags = " ".join(f"--missing={text}" for text in texts)
    if firsts:
        yield (
            f"The values {', '.join(firsts)} and {last}, in {rows}, lie apart from the others and look like codes for "
            f"missing values. If they are, make them missing; on the command line, with {flags}."
        )
    else:
        yield (
            f"The value {last}, in {rows}, lies apart from the others and looks like a code for a "
            f"missing value. If it is, make it missing; on the command line, with {flags}."
        )


def _codes(tally: Tally, cells: range) -> list[_Value]:
    """The most values at the start of `cells`, which run inwards from one end, that all look like codes."""
    ends = tally.low if cells.step > 0 else tally.high
    first = np.array(cells[: _MOST_CODES + _NEIGHBOURS], dtype=np.int64)
    rows, single = (
        (tally.count[first + 1] - tally.count[first]).sum(axis=1),
        tally.low[first] == tally.high[first],
    )
    outer = list(map(_Value, ends[first].tolist(), rows.astype(np.int64).tolist(), single.tolist()))
    found: list[_Value] = []
    for size in range(1, min(_MOST_CODES, len(cells) - 2) + 1):
        if not outer[size - 1].single:
            break
        inner, near = outer[size - 1], outer[size : size + _NEIGHBOURS]
        is_plain = inner.rows < 3 and inner.value not in (0, 8, 9) and not _is_usual(inner)
        if is_plain and abs(near[0].value - inner.value) <= abs(near[-1].value - near[0].value):
            continue  # an ordinary reading beside its neighbours, which spares most columns the rest
        # A wild reading beyond a code must not hide it.
        likely = [code for code in outer[:size] if code.rows >= 3 or _is_usual(code) or code.value == 0]
        codes = likely if inner in likely else outer[:size]
        if _lie_apart(codes, near, tally, cells[size:]):
            found = [*(code for code in found if code not in codes), *codes]
    return found


def _lie_apart(codes: list[_Value], near: list[_Value], tally: Tally, rest: range) -> bool:
    """Whether the gap between `codes` and the rest of the column is too wide for them to be real readings.

    `rest` are the other cells, running inwards, and `near` are the first few of them. The gap is compared with the
    usual step between those, and with the distances to quantiles of the rest.
    """
    edge, inner, rows = near[0].value, codes[-1], sum(code.rows for code in codes)
    gap, step = abs(edge - inner.value), median(abs(a.value - b.value) for a, b in pairwise(near))
    usual, many = all(_is_usual(code) or code.value == 0 for code in codes), len(rest) >= _NEIGHBOURS
    heavy = rows >= max(3, 2 * median(value.rows for value in near))
    if usual and rest.step > 0 and inner.value < 0 <= edge:  # the only negative values
        odd = codes[0].value <= -9 or not all(value.value.is_integer() for value in near)
        repeated = rows > 2 * len(codes) and (gap > 2.5 * step or (many and 2 * rows >= near[0].rows))
        if (gap > 1 and odd) or repeated:
            return True
    if not gap > 2.5 * step:
        return False
    tail, quarter, half, span = (abs(_quantile(tally, rest, share) - edge) for share in (0.05, 0.25, 0.5, 1))
    if inner.value == 0 and len(codes) == 1:
        if not heavy or 3 * rows > tally.rows:  # so many zeros are mostly honest
            return many and gap > (half if heavy else span)
        return many and (gap > 0.4 * quarter or gap + tail > half - tail)
    if usual or (rows > 1 and codes[0].value in (8, 9)):  # the second as on a scale of 1 to 5
        return gap > span / 2 or (heavy and rows > 2 * len(codes) and gap > quarter / 4)
    if all(code.rows >= 3 for code in codes):
        return many and gap > span
    return many and gap > 10 * span and span < 20 * half  # a long tail has wide gaps of its own


def _is_usual(code: _Value) -> bool:
    return bool(_USUAL_CODE.fullmatch(Scale().text(code.value)))


def _quantile(tally: Tally, cells: range, share: float) -> float:
    """The value by which this share of the rows of `cells` has been passed."""
    start, ahead = (cells[0], 1) if cells.step > 0 else (cells[0] + 1, 0)

    def passed(cell: int) -> float:
        return abs(sum(tally.count[cell + ahead].tolist()) - sum(tally.count[start].tolist()))

    return float(tally.low[cells[bisect_left(cells, share * passed(cells[-1]), key=passed)]])
