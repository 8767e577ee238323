"""Write a share as a percentage, or a ratio as a decimal, rounded so that a bound never looks better than it is."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from typing import Literal, TypeAlias

Rounding: TypeAlias = Literal["up", "down", "nearest"]

_ROUNDINGS = {"up": ROUND_CEILING, "down": ROUND_FLOOR, "nearest": ROUND_HALF_EVEN}
_WIDE = Context(prec=400)


def percent(share: float | None, rounding: Rounding = "nearest") -> str:
    """One decimal, or enough to show two digits of a share near 0 or 1. Bounds are rounded outwards."""
    if share is None:
        return "-"
    to_end = min(share, 1 - share)
    decimals = min(max(1, -1 - math.floor(math.log10(to_end))), 12) if to_end > 0 else 1
    exact = Decimal(repr(float(share))).scaleb(2)
    return f"{exact.quantize(Decimal(1).scaleb(-decimals), _ROUNDINGS[rounding]):f}%"


def decimal(value: float | None, rounding: Rounding = "nearest", places: int = 2) -> str:
    """So many `places`, or as many more as show two digits."""
    if value is None:
        return "-"
    places = min(max(places, 1 - math.floor(math.log10(value))), 12) if value > 0 else places
    return f"{Decimal(repr(float(value))).quantize(Decimal(1).scaleb(-places), _ROUNDINGS[rounding], _WIDE) + 0:,f}"


def fixed(value: float | None, rounding: Rounding, places: int, per_cent: bool = False) -> str:
    """With just so many `places`, as a paper has it. What is not quite 0, or 100%, is not written as that."""
    if value is None:
        return "-"
    step, mark = Decimal(1).scaleb(-places), "%" if per_cent else ""
    exact = Decimal(repr(float(value))).scaleb(2 if per_cent else 0)
    rounded = exact.quantize(step, _ROUNDINGS[rounding], _WIDE) + 0
    if rounding == "nearest" and exact > 0 == rounded:
        return f"<{step}{mark}"
    if rounding == "nearest" and per_cent and exact < 100 == rounded:
        return f">{100 - step}{mark}"
    return f"{rounded:,f}{mark}"


def stated_percent(share: float) -> str:
    """A share that the user typed, such as a confidence, with the digits that were typed."""
    return f"{Decimal(repr(float(share))).scaleb(2).normalize():f}%"


def p_text(p_value: float | None, repeats: int | None = None) -> str:
    """What follows "p". The least that so many shuffles can give is only a bound."""
    if p_value is None:
        return "= -"
    if repeats is not None and p_value <= 1.000001 / (repeats + 1):
        return f"≤ {decimal(p_value, 'up', 1).rstrip('0')}"
    if p_value < 1e-4:
        return "< 0.0001"
    return f"= {decimal(p_value, places=3)}"


def amount_text(amount: float, rounding: Rounding = "nearest") -> str:
    return decimal(amount, rounding, 2 if amount >= 1 else 4)
