"""The interval that holds every possible value of x, which the bounds of Anthony and Ratsaby need.

It must be fixed before the rows are seen. Its length is their B.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._columns.column import read_column
from maxwidth._columns.keys import LARGEST_FLOAT, Key
from maxwidth._columns.scale import Scale


@dataclass(frozen=True)
class Domain:
    low: Key
    high: Key
    scale: Scale

    @classmethod
    def of(cls, ends: Any) -> "Domain":
        column = read_column(ends, "domain")
        keys = column.keys
        if len(keys) != 2 or column.missing is not None or not np.isfinite(keys).all() or keys[0] >= keys[1]:
            raise InputError(f"domain must be two finite values (a, b) with a < b; got {shown(ends)}.")
        domain = cls(keys[0].item(), keys[1].item(), column.scale)
        if domain.length > LARGEST_FLOAT:
            raise InputError(f"The length of the domain {domain} is beyond the largest float.")
        return domain

    def __str__(self) -> str:
        return f"{self.scale.text(self.low)} to {self.scale.text(self.high)}"

    @property
    def length(self) -> Fraction:
        """B, in nanoseconds for times."""
        return self.exact(self.high) - self.exact(self.low)

    def exact(self, key: Key) -> Fraction:
        return as_typed(key) if self.scale.is_float else self.scale.amount(key)

    def check(self, least: Key, greatest: Key, scale: Scale, what: str = "x") -> None:
        if scale.kind != self.scale.kind:
            raise InputError(f"{what} holds {scale.kind}, but domain holds {self.scale.kind}.")
        low, high = self.scale.amount(self.low), self.scale.amount(self.high)
        for key in (least, greatest):
            if not np.isfinite(key) or not low <= scale.amount(key) <= high:
                raise InputError(
                    f"{what} holds {scale.text(key)}, which is outside the domain {self}. "
                    "The domain must hold every value that could occur."
                )


def as_typed(number: float) -> Fraction:
    """The shortest decimal that gives a float, so that 0.3 / 0.1 is exactly 3."""
    return Fraction(repr(float(number)))
