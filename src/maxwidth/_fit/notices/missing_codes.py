"""Find values that probably stand for "missing": -999, a survey's -9, -8 and -7, or a failed instrument's 0.

They lie at an end of the column, beyond a gap. The less a value looks like a code, the wider the gap must be. An
unmistakable code stops the analysis, and a doubtful one gets a notice. `benchmarks/codes.py` counts how often honest
columns are suspected.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import ChoiceError, Way
from maxwidth._base.notice import Notice
from maxwidth._base.wording import counted, series, shown
from maxwidth._columns.codes import code_keys
from maxwidth._columns.scale import Scale
from maxwidth._tally.rows import ColumnInfo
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


def _suspects(tally: Tally, real: Any) -> tuple[list[list[_Value]], list[list[_Value]]]:
    """The likely codes at each end, less the `real` keys, and those of the ends that have an unmistakable one."""
    if len(tally) < 3:
        return [], []
    # Each end is judged without the other's codes, which would make the rest look wide.
    lower = _codes(tally, range(len(tally)))
    upper = _codes(tally, range(len(tally) - 1, len(lower) - 1, -1))
    if upper:
        lower = _codes(tally, range(len(tally) - len(upper)))
    lower = lower or _sentinel(tally)
    ends = [[code for code in end if code.value not in real] for end in (lower, upper[::-1])]
    if not any(ends):
        return [], []
    found = [code.value for code in (*lower, *upper)]
    rest = np.flatnonzero(~np.isin(tally.low, found) & ~np.isin(tally.high, found))
    return ends, [end for end in ends if any(_is_unmistakable(code, tally, rest) for code in end)]


def has_unmistakable_code(tally: Tally) -> bool:
    return bool(_suspects(tally, ())[1])


def code_notices(tally: Tally, info: ColumnInfo) -> Iterator[Notice]:
    if not info.scale.is_float:
        return
    ends, sure = _suspects(tally, code_keys(info.coding.real, info.scale))
    if not ends:
        return
    stops = info.asks and bool(sure)
    codes = [code for end in sure for code in end if code.value] if stops else [*ends[0], *ends[1]]
    values = [
        int(code.value) if abs(code.value) < 1e15 and code.value.is_integer() else code.value
        for code in codes
    ]
    where = counted(sum(code.rows for code in codes), "row")
    if info.feature:
        where += f" of {shown(info.feature)}"
    texts = series([info.scale.text(code.value) for code in codes])
    if len(codes) > 1:
        apart = f"in {where}, lie apart from the others and look like codes for missing values."
        finding = f"The values {texts}, {apart}"
        in_a_report = f"Some values, {apart}"
        if_code, if_real = "If they are", "If they are readings"
    else:
        apart = f"in {where}, lies apart from the others and looks like a code for a missing value."
        finding = f"The value {texts}, {apart}"
        in_a_report = f"A value, {apart}"
        if_code, if_real = "If it is", "If it is a reading"
    if stops:
        raise ChoiceError(
            Notice("possible_codes", finding, in_a_report),
            Way(if_code, "missing", values, info.feature),
            Way(if_real, "real", values, info.feature),
        )
    yield Notice("possible_codes", f"{finding} {if_code}, declare that with missing={values}.", in_a_report)


def refuse_codes(tally: Tally, info: ColumnInfo) -> None:
    """Stop at an unmistakable code, and say nothing of a doubtful one."""
    list(code_notices(tally, info))


def could_be_codes(least: Array, greatest: Array) -> Array:
    """For each of many columns, whether an unmistakable code could be at an end of it."""
    low_and_whole = (least <= -9) & (4 * least % 1 == 0)
    ends = np.maximum(np.abs(least), np.abs(greatest)) >= 77
    usual = [
        bool(far and any(_USUAL_CODE.fullmatch(Scale().text(end)) for end in pair))
        for far, *pair in zip(ends.tolist(), least.tolist(), greatest.tolist(), strict=True)
    ]
    return low_and_whole | np.array(usual, dtype=bool)


def _sentinel(tally: Tally) -> list[_Value]:
    """The one negative value of a column, where it is common and far below. A long upper tail would hide its gap."""
    value = float(tally.low[0])
    rows = int(tally.count[1].sum())
    is_alone = -np.inf < value == tally.high[0] <= -9 and tally.low[1] >= 0 and len(tally) > _NEIGHBOURS
    is_far = is_alone and rows >= 3 and -value > _quantile(tally, range(1, len(tally)), 0.25)
    return [_Value(value, rows, single=True)] if is_far else []


def _is_unmistakable(code: _Value, tally: Tally, rest: Array) -> bool:
    """`rest` are the cells that hold no code."""
    low, high = tally.low[rest[0]].item(), tally.high[rest[-1]].item()
    if code.value <= -9 and low >= 0:
        # A survey has a few codes between -7 and 0. With more, -9 may just end a run of readings, such as delays.
        ends_a_run = np.count_nonzero((tally.low > -7) & (tally.low < 0)) > 2
        is_sure = code.value < -9 or (code.rows >= 3 and not ends_a_run)
        return (_is_usual(code) and is_sure) or code in _sentinel(tally)
    gap = max(low - code.value, code.value - high)
    # A handful of rows can span so little by chance that an honest 95 lies far beyond them.
    # And one 99 may be a wild reading, as 99.9 may be a share.
    least = (
        77 if code.rows > 1 and code.value.is_integer() and tally.sizes()[rest].sum() >= _NEIGHBOURS else 777
    )
    return _is_usual(code) and abs(code.value) >= least and gap > (high - low) * (1 if code.rows > 1 else 3)


def _codes(tally: Tally, cells: range) -> list[_Value]:
    """The most values at the start of `cells`, which run inwards from one end, that all look like codes."""
    ends = tally.low if cells.step > 0 else tally.high
    first = np.array(cells[: _MOST_CODES + _NEIGHBOURS], dtype=np.int64)
    rows = (tally.count[first + 1] - tally.count[first]).sum(axis=1)
    single = tally.low[first] == tally.high[first]
    outer = list(map(_Value, ends[first].tolist(), rows.astype(np.int64).tolist(), single.tolist()))
    found: list[_Value] = []
    for size in range(1, min(_MOST_CODES, len(cells) - 2) + 1):
        if not outer[size - 1].single:
            break
        inner = outer[size - 1]
        near = outer[size : size + _NEIGHBOURS]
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
    edge = near[0].value
    inner = codes[-1]
    rows = sum(code.rows for code in codes)
    gap = abs(edge - inner.value)
    step = median(abs(a.value - b.value) for a, b in pairwise(near))
    usual = all(_is_usual(code) or code.value == 0 for code in codes)
    many = len(rest) >= _NEIGHBOURS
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
