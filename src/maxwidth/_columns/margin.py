"""The safety margin: a number, or a duration on a column of times."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction
from typing import Any

import numpy as np

from maxwidth._base.errors import InputError, real
from maxwidth._base.wording import shown
from maxwidth._columns.column import read_column
from maxwidth._columns.durations import NANOSECONDS, coarsest_unit, duration_text, parse_duration
from maxwidth._columns.keys import LARGEST_INT, Key
from maxwidth._columns.scale import Scale


@dataclass(frozen=True)
class Margin:
    """An exact amount, in nanoseconds if it is a duration."""

    amount: Fraction = Fraction(0)
    is_duration: bool = False

    @classmethod
    def of(cls, value: Any, name: str = "margin") -> "Margin":
        """Check what a user passed: a number, a timedelta, or a text such as "90 min"."""
        if isinstance(value, Margin):
            return value
        if isinstance(value, str) and not value.strip()[-1:].isalpha():
            raise InputError(
                f"{name} must be a number such as 0.5, or a duration; got the text {shown(value)}."
            )
        if isinstance(value, str):
            margin = cls(Fraction(parse_duration(name, value)), True)
        elif isinstance(value, timedelta | np.timedelta64):
            column = read_column([value], name)
            if column.missing is not None:
                raise InputError(f"{name} must be a duration; got {value}.")
            margin = cls(column.scale.amount(column.keys[0]), True)
        else:
            number = real(name, value)
            margin = cls(Fraction(int(value) if isinstance(value, int | np.integer) else number))
        if margin.amount < 0:
            raise InputError(f"{name} must be 0 or more; got {shown(value)}.")
        return margin

    def __bool__(self) -> bool:
        return self.amount > 0

    def __str__(self) -> str:
        return duration_text(int(self.amount)) if self.is_duration else Scale().text(self.amount)

    @property
    def value(self) -> Any:
        """A float, or a `numpy.timedelta64`. An integer that no float equals stays an integer."""
        if not self.is_duration:
            return float(self.amount) if float(self.amount) == self.amount else int(self.amount)
        unit: Any = coarsest_unit(int(self.amount))
        return np.timedelta64(int(self.amount) // NANOSECONDS[unit], unit)

    def key(self, scale: Scale) -> Key:
        """The margin in a column's keys. For integer keys it is rounded up, since rows are whole ticks apart."""
        if self and self.is_duration != (scale.unit is not None):
            wanted = "a duration, such as '90 min'" if scale.unit else "a number"
            raise InputError(f"x holds {scale.kind}, so margin must be {wanted}; got {self}.")
        return float(self.amount) if scale.is_float else min(math.ceil(self.amount / scale.tick), LARGEST_INT)


def margin_text(recorded: Any) -> str:
    """A certificate's margin in words, or nothing if it has none. That of a panel is a mapping from its columns."""
    if isinstance(recorded, Mapping):
        return "its column's margin" if recorded else ""
    return str(margin) if (margin := Margin.of(recorded)) else ""
