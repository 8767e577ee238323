"""Turn what earlier releases stored into today's form. No other module knows of those forms."""

from typing import Any

_MOST_LEVELS = 100


def could_be_places(cuts: Any) -> bool:
    """Whether some cuts could lie among the places of an ordered category's levels: 0, 1, 2 and so on."""
    return isinstance(cuts, list) and all(
        type(cut) in (int, float) and 0 <= cut <= _MOST_LEVELS for cut in cuts
    )
