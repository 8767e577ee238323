"""Read a user's column of numbers, times or durations as keys (see `scale.py`), without losing a digit."""

import numbers
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._columns.durations import NANOSECONDS
from maxwidth._columns.keys import LARGEST_FLOAT, LARGEST_INT, LEAST_INT, Key
from maxwidth._columns.scale import EPOCH, Scale, zone_name
from maxwidth._columns.series import Plain, as_places, is_missing, plain
from maxwidth._columns.spellings import censoring_advice

# Every integer up to here is a float64.
EXACT_INTEGERS = 2**53


@dataclass(frozen=True)
class Column:
    """Contiguous keys, which may be the caller's own array and so are never written to.

    A missing float is NaN. Other scales have the mask `missing`, or None when nothing is missing.
    """

    keys: Array
    scale: Scale
    missing: Array | None = None
    name: str | None = None
    levels: tuple[Any, ...] = ()  # of an ordered category, whose keys are their places

    def among(self, rows: Array) -> "Column":
        return replace(
            self, keys=self.keys[rows], missing=None if self.missing is None else self.missing[rows]
        )

    def above(self, key: Key) -> Array:
        """Which rows have a value, and one greater than this."""
        return self.keys > key if self.missing is None else (self.keys > key) & ~self.missing

    def absent(self) -> Array:
        """Which rows have no value."""
        if self.scale.is_float:
            return np.isnan(self.keys)
        return np.zeros(len(self.keys), dtype=bool) if self.missing is None else self.missing


def read_column(data: Any, name: str) -> Column:
    """Read numbers, times, durations or an ordered category. `name` is what messages call them."""
    data, levels = as_places(data)
    return column_of(plain(data, name), name, levels)


def column_of(given: Plain, name: str, levels: tuple[Any, ...]) -> Column:
    values, missing, title, timezone = given
    if values.dtype.kind not in "fiubMm":
        values, missing, timezone = _from_objects(values.astype(object), missing, name)
    if values.dtype.kind in "Mm":
        values = _in_known_unit(values, name)
        missing = np.isnat(values) if missing is None else missing | np.isnat(values)
        keys = values.view(np.int64)
        scale = Scale(str(values.dtype), timezone and zone_name(timezone))
    elif values.dtype.kind in "iu" and _needs_every_digit(values if missing is None else values[~missing]):
        scale = Scale(values.dtype.name)
        keys = values.astype(scale.dtype, copy=False).view(np.int64)
        keys = keys ^ np.int64(LEAST_INT) if scale.offset else keys
    else:
        keys = np.ascontiguousarray(values, dtype=np.float64)
        keys = keys if missing is None else np.where(missing, np.nan, keys)
        return Column(keys, Scale(), name=title, levels=levels)
    missing = missing if missing is not None and missing.any() else None
    return Column(np.ascontiguousarray(keys), scale, missing, title)


def _needs_every_digit(integers: Array) -> bool:
    """Whether some integer is too large for a float64 to be sure of holding it exactly."""
    if integers.itemsize < 8 or not len(integers):
        return False
    return int(integers.max()) > EXACT_INTEGERS or int(integers.min()) < -EXACT_INTEGERS


def _in_known_unit(times: Array, name: str) -> Array:
    unit = np.datetime_data(times.dtype)[0]
    if unit == "W" or (times.dtype.kind == "M" and unit in ("Y", "M", "generic")):
        unit = "D"
    if unit not in NANOSECONDS:
        raise InputError(f"{name} has the type {times.dtype}; use a unit from days to nanoseconds.")
    return times.astype(f"{times.dtype.kind}8[{unit}]", copy=False)


def _from_objects(objects: Array, masked: Array | None, name: str) -> tuple[Array, Array, Any]:
    missing = np.fromiter(map(is_missing, objects), dtype=bool, count=len(objects))
    if masked is not None:
        missing |= masked
    present = objects[~missing].tolist()
    kinds = [_kind(value) for value in present]
    for position, value, kind in zip(np.flatnonzero(~missing), present, kinds, strict=True):
        if kind is None:
            problem = (
                f"{name} must hold numbers, times or durations; position {position} holds {shown(value)}"
            )
            if not isinstance(value, str):
                raise InputError(f"{problem}.")
            advice = censoring_advice(value) or "If it is a code, name it in missing."
            raise InputError(f"{problem}, which is text. {advice}")
        if kind != kinds[0]:
            raise InputError(f"{name} mixes {kinds[0]} with {kind}: position {position} holds {value}.")
    known = _numbers(present, name) if not present or kinds[0] == "numbers" else _times(present, name)
    values = np.zeros(len(objects), known.dtype)
    values[~missing] = known
    return values, missing, getattr(present[0], "tzinfo", None) if present else None


def _kind(value: object) -> str | None:
    if isinstance(value, timedelta | np.timedelta64):
        return "durations"
    if isinstance(value, date | np.datetime64):
        return "times with a time zone" if getattr(value, "tzinfo", None) else "times without a time zone"
    return "numbers" if isinstance(value, numbers.Real | Decimal | np.bool_) else None


def _numbers(present: list[Any], name: str) -> Array:
    """Python numbers as floats or, if they are whole and too large for floats, as 64-bit integers."""
    exact: list[Any] = [value for value in present if isinstance(value, numbers.Rational | Decimal)]
    large = next((value for value in exact if EXACT_INTEGERS < abs(value) < float("inf")), None)
    if large is not None and all(abs(value) <= 2**64 and value == int(value) for value in present):
        integers = [int(value) for value in present]
        if min(integers) >= LEAST_INT and max(integers) <= LARGEST_INT:
            return np.array(integers, dtype=np.int64)
        if min(integers) >= 0 and max(integers) < 2**64:
            return np.array(integers, dtype=np.uint64)
    for value in exact:
        if LARGEST_FLOAT < abs(value) < float("inf") or _loses_digits(value):
            raise InputError(
                f"{name} holds {shown(value)}, and no 64-bit type holds it and the other values with every "
                "digit. Subtract a constant, or convert the column to floats."
            )
    return np.array([float(value) for value in present], dtype=np.float64)


def _loses_digits(value: Any) -> bool:
    """Whether a float would round a whole number. A decimal such as 6.022e23 has only the digits that it shows."""
    if not EXACT_INTEGERS < abs(value) <= LARGEST_FLOAT or value != int(value):
        return False
    return int(value) != (Decimal(repr(float(value))) if isinstance(value, Decimal) else float(value))


def _times(present: list[Any], name: str) -> Array:
    """In the finest unit among them, converted here because NumPy would overflow in silence."""
    ticks = [_ticks(value, name) for value in present]
    unit = min((unit for _, unit in ticks), key=NANOSECONDS.__getitem__)
    keys = [count * NANOSECONDS[own] // NANOSECONDS[unit] for count, own in ticks]
    dtype = f"{'timedelta64' if _kind(present[0]) == 'durations' else 'datetime64'}[{unit}]"
    for key, value in zip(keys, present, strict=True):
        if abs(key) > LARGEST_INT:
            raise InputError(f"{name} holds {value}, which is beyond the range of {dtype}.")
    return np.array(keys, dtype=np.int64).view(dtype)


def _ticks(value: Any, name: str) -> tuple[int, str]:
    if hasattr(value, "to_numpy"):  # pandas, which keeps nanoseconds
        value = value.to_numpy()
    elif isinstance(value, datetime):
        value -= EPOCH if value.tzinfo else EPOCH.replace(tzinfo=None)
    if isinstance(value, timedelta):
        return value // timedelta(microseconds=1), "us"
    exact = _in_known_unit(np.array(np.datetime64(value) if isinstance(value, date) else value), name)
    return int(exact.view(np.int64)), np.datetime_data(exact.dtype)[0]
