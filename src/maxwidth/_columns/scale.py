"""Convert between a column's values and its keys, the float64 or int64 form in which kernels see them.

A float would round a 64-bit identifier or a time in nanoseconds, so those keep integer keys, and a `Scale` records
what the keys stand for.
"""

import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from fractions import Fraction
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._columns.durations import NANOSECONDS, duration_text, parse_duration
from maxwidth._columns.keys import LARGEST_INT, LEAST_INT, Key

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Python's datetime ends at the years 1 and 9999. Within a day of those, and beyond, times stay in UTC.
_LOCAL_SECONDS = range(-62_135_510_400, 253_402_214_400)
_TIME = re.compile(r"(-?\d{1,9}-\d\d-\d\d)(?:[T ]([\d:]+)(?:\.(\d{1,9}))?)? ?(Z|[+-]\d\d:\d\d(?::\d\d)?)?")


@dataclass(frozen=True)
class Scale:
    """The type of a column or of a rule's cuts.

    Floats are their own keys. All else has int64 keys: the ticks of a time (in UTC, if it has a zone) or
    of a duration, an int64 itself, or a uint64 less 2**63. An *amount* is the exact value of a key, in
    nanoseconds for times, so that two scales of one kind can be compared.
    """

    dtype: str = "float64"
    timezone: str | None = None

    @property
    def is_float(self) -> bool:
        return self.dtype == "float64"

    @property
    def unit(self) -> str | None:
        """NumPy's unit for a time or a duration, and None for a number."""
        return self.dtype.partition("[")[2].removesuffix("]") or None

    @property
    def is_datetime(self) -> bool:
        return self.dtype.startswith("datetime")

    @property
    def kind(self) -> str:
        """What the values are, in words. Scales of one kind can be compared."""
        if self.is_datetime:
            return "times with a time zone" if self.timezone else "times without a time zone"
        return "durations" if self.unit else "numbers"

    @property
    def tick(self) -> int:
        """The amount between neighbouring int64 keys."""
        return NANOSECONDS[self.unit] if self.unit else 1

    @property
    def offset(self) -> int:
        """The amount of the key 0."""
        return 2**63 if self.dtype == "uint64" else 0

    def amount(self, key: Key) -> Fraction:
        return Fraction(float(key)) if self.is_float else Fraction(int(key) * self.tick + self.offset)

    def floor(self, amount: Fraction, *, strictly: bool = False) -> Key:
        """The highest key at or, if `strictly`, below an amount. An integer may lie outside int64."""
        if self.is_float:
            key = float(amount)
            return math.nextafter(key, -math.inf) if key > amount or (strictly and key == amount) else key
        ticks = (amount - self.offset) / self.tick
        return math.ceil(ticks) - 1 if strictly else math.floor(ticks)

    def as_keys(self, keys: Any) -> Array:
        return np.array(keys, dtype=np.float64 if self.is_float else np.int64)

    def values(self, keys: Array) -> Array:
        """Keys as the NumPy values that they stand for; times with a zone come in UTC."""
        return (keys ^ np.int64(LEAST_INT) if self.offset else keys).view(self.dtype)

    def user_values(self, keys: Array) -> Array:
        """As `values`, but times with a zone, which NumPy cannot hold, come as objects that have it."""
        if self.timezone is None:
            return self.values(keys)
        return np.array([self._zoned(int(key) * self.tick) for key in keys], dtype=object)

    def text(self, key: Key) -> str:
        """The shortest text from which `parse` gets the key back."""
        if self.is_float:
            return repr(float(key) + 0.0).removesuffix(".0")
        amount = int(self.amount(key))
        if not self.is_datetime:
            return duration_text(amount) if self.unit else str(amount)
        if self.unit == "D":
            return str(np.datetime64(int(key), "D"))
        seconds, nanoseconds = divmod(amount, 10**9)
        fraction = f".{nanoseconds:09}".rstrip("0").rstrip(".")
        if self.timezone is None or seconds not in _LOCAL_SECONDS:
            return f"{np.datetime64(seconds, 's')}{fraction}{'Z' if self.timezone else ''}"
        local = (EPOCH + timedelta(seconds=seconds)).astimezone(zone(self.timezone)).isoformat()
        return f"{local[:19]}{fraction}{local[19:]}"

    def parse(self, name: str, text: str) -> int:
        """The int64 key that a text stands for exactly."""
        if self.is_datetime:
            amount, zoned = parse_time(name, text)
            if zoned != (self.timezone is not None):
                raise InputError(f"{name} must hold {self.kind}; got {shown(text)}.")
        elif self.unit:
            amount = parse_duration(name, text)
        elif re.fullmatch(r"-?[0-9]{1,20}", text):
            amount = int(text)
        else:
            raise InputError(f"{name} must hold whole numbers; got {shown(text)}.")
        key, rest = divmod(amount - self.offset, self.tick)
        if rest or not LEAST_INT + bool(self.unit) <= key <= LARGEST_INT:
            raise InputError(f"{name} holds {shown(text)}, which {self.dtype} cannot hold.")
        return key

    def _zoned(self, nanoseconds: int) -> Any:
        assert self.timezone is not None
        if nanoseconds // 10**9 not in _LOCAL_SECONDS:
            return np.datetime64(nanoseconds // self.tick, self.unit)  # type: ignore[call-overload]
        if nanoseconds % 1000:
            import pandas  # only its Timestamp has both a zone and nanoseconds

            return pandas.Timestamp(nanoseconds, tz="UTC").tz_convert(zone(self.timezone))
        return (EPOCH + timedelta(microseconds=nanoseconds // 1000)).astimezone(zone(self.timezone))


def zone(name: str) -> tzinfo:
    """The time zone of a name such as "Europe/Paris" or "+01:00"."""
    try:
        if name.startswith(("+", "-")):
            return datetime.strptime(name, "%z").tzinfo or UTC
        return UTC if name == "UTC" else ZoneInfo(name)
    except (KeyError, OSError, ValueError):
        raise InputError(f"There is no time zone {shown(name)}.") from None


def zone_name(spelt: object) -> str:
    """The name to store for a library's time zone. One that has no standard name becomes UTC."""
    name = re.sub(r"^UTC(?=[+-])", "", str(spelt))
    try:
        zone(name)
    except InputError:
        return "UTC"
    return name


def parse_time(name: str, text: str) -> tuple[int, bool]:
    """The nanoseconds since 1970 of an ISO 8601 time, and whether it had an offset from UTC."""
    found = _TIME.fullmatch(text.strip())
    try:
        if not found:
            raise ValueError(text)
        day, clock, fraction, offset = found.groups()
        seconds = int(np.datetime64(f"{day}T{clock or '00'}", "s").astype(np.int64))
        if offset and offset != "Z":
            seconds -= int(EPOCH.astimezone(zone(offset)).utcoffset().total_seconds())  # type: ignore[union-attr]
    except ValueError:
        raise InputError(f"{name} must hold times such as 2024-03-01T12:30:00; got {shown(text)}.") from None
    return seconds * 10**9 + int((fraction or "").ljust(9, "0")), offset is not None
