"""Ordered categories, such as mild < moderate < severe, which are measured by their places: 0, 1, 2."""

from collections.abc import Sequence
from typing import Any

from maxwidth._base.notice import Notice
from maxwidth._base.wording import shown

_MOST_SHOWN = 12


def levels_of(dtype: Any) -> tuple[Any, ...]:
    """The levels of a Narwhals type that has an order and is not made of numbers or times already."""
    levels = tuple(getattr(dtype, "categories", ()))
    return levels if all(isinstance(level, str) or hasattr(level, "closed") for level in levels) else ()


def levels_notices(levels: Sequence[Any]) -> tuple[Notice, ...]:
    if not levels:
        return ()
    places = ", ".join(f"{shown(level)} is {place}" for place, level in enumerate(levels[:_MOST_SHOWN]))
    if len(levels) > _MOST_SHOWN:
        places += ", and so on"
    sentence = f"The column is an ordered category, so each level counts as its place: {places}."
    return (Notice("ordered_category", sentence),)
