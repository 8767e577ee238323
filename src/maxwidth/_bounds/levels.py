"""How delta is shared among the rules that the user left open: by their number of cuts, and by their direction."""

import math

# The most cuts of each direction, and whether a rule with that many starts positive.
DIRECTIONS = {"higher": (1, False), "lower": (1, True), "inside": (2, False), "outside": (2, True)}

_NO_CUT, _ONE_CUT, _MORE_CUTS = 0.01, 0.9, 0.18
# For no cut, one and two, when a range was asked for.
_FOR_A_RANGE = (0.01, 0.19, 0.8)


def share_of_cuts(cuts: int, max_cuts: int | None = None, is_range: bool = False) -> float:
    """The share of delta for the rules with this many cuts. Up to `max_cuts`, the shares add up to 1."""
    if is_range:
        return _FOR_A_RANGE[cuts]
    if max_cuts == 0:
        return 1.0
    unspent = 0.0 if max_cuts is None else _MORE_CUTS / (max_cuts + 1)
    return (
        (_NO_CUT, _ONE_CUT)[cuts] / (1 - unspent)
        if cuts < 2
        else _MORE_CUTS / (cuts * (cuts + 1)) / (1 - unspent)
    )


def target_share(direction: str | None, read_shape: str | None) -> float:
    """The share of delta for the tests of one direction. Left to the rows, there are two of one cut and two ranges."""
    if direction:
        return 1.0
    return {None: 0.5, "one cut": 0.48, "inside": 0.02, "outside": 0.02}[read_shape]


def direction_level(auc: float, smaller_class: float, delta: float) -> float:
    """The part of delta for the cuts of one direction, given a lower bound on the rows' AUC in that direction.

    Where the rows leave no doubt about the direction, it gets nearly all.
    """
    beta = delta / 50
    if auc < 0.5:
        return beta - beta**4
    clear = smaller_class > 0 and auc > 0.5 + 2 * math.sqrt(-math.log(beta) / (2 * smaller_class))
    return delta - 2 * beta if clear else (delta - 2 * beta) / 2
