"""Durations as whole nanoseconds, to and from text."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction

from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown

# NumPy's units, from the coarsest.
NANOSECONDS = {
    "D": 86_400 * 10**9,
    "h": 3_600 * 10**9,
    "m": 60 * 10**9,
    "s": 10**9,
    "ms": 10**6,
    "us": 10**3,
    "ns": 1,
}
# The first spelling of each unit is the one that is written.
SPELLINGS = {
    "D": ("d", "day", "days"),
    "h": ("h", "hr", "hour", "hours"),
    "m": ("min", "mins", "minute", "minutes"),
    "s": ("s", "sec", "second", "seconds"),
    "ms": ("ms", "millisecond", "milliseconds"),
    "us": ("us", "microsecond", "microseconds"),
    "ns": ("ns", "nanosecond", "nanoseconds"),
}


def coarsest_unit(nanoseconds: int) -> str:
    """The coarsest unit that divides a duration."""
    return next(unit for unit, size in NANOSECONDS.items() if nanoseconds % size == 0)


def duration_text(nanoseconds: int) -> str:
    """Such as "90 min", with every digit."""
    unit = coarsest_unit(nanoseconds)
    return f"{nanoseconds // NANOSECONDS[unit]} {SPELLINGS[unit][0]}"


def duration_texts(nanoseconds: Sequence[int]) -> list[str]:
    """All in one unit, such as "24 h" and "30 h", unless that takes a number of over four digits."""
    unit = coarsest_unit(math.gcd(*nanoseconds))
    numbers = [one // NANOSECONDS[unit] for one in nanoseconds]
    if any(abs(number) >= 10_000 for number in numbers):
        return list(map(duration_text, nanoseconds))
    return [f"{number} {SPELLINGS[unit][0]}" for number in numbers]


def parse_duration(name: str, text: str) -> int:
    """The nanoseconds in a text such as "90 min" or "1.5h"."""
    found = re.fullmatch(r"(-?[0-9]{1,30}(?:\.[0-9]{1,30})?) ?([a-z]+)", text.strip().lower())
    for unit, spellings in SPELLINGS.items():
        if found and found[2] in spellings:
            return round(Fraction(found[1]) * NANOSECONDS[unit])
    units = ", ".join(spellings[0] for spellings in SPELLINGS.values())
    raise InputError(f"{name} must be a duration such as '90 min', in {units}; got {shown(text)}.")
