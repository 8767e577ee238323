"""The bounds for any number of cuts, and for held-out rows. docs/proofs/bounds.md proves them.

Each holds with probability at least 1 - `delta`, for independent rows from any distribution.
"""

import math

from maxwidth._base.errors import share, whole
from maxwidth._bounds import one_cut, search
from maxwidth._bounds.binomial import upper_limit
from maxwidth.theory._checks import errors_among


def search_bound(errors: int, m: int, cuts: int, delta: float, shifted: bool = False) -> float:
    """An upper bound on the true error of a rule with this many cuts and errors, for every rule at once.

    With `shifted`, the errors are width errors at a margin that was fixed beforehand, and so is the bound.

    Examples
    --------
    >>> round(search_bound(errors=46, m=569, cuts=1, delta=0.05), 3)
    0.14
    """
    return search.search_bound(*errors_among(errors, m), whole("cuts", cuts), share("delta", delta), shifted)


def one_cut_bound(errors: int, m: int, delta: float) -> float:
    """An upper bound on the share of one class that a single cut gets wrong, for every cut at once.

    `m` counts the rows of that class. It covers both directions. Certificates use the tighter `ray_bound`.

    Examples
    --------
    >>> round(one_cut_bound(errors=17, m=212, delta=0.05), 3)
    0.163
    """
    return one_cut.one_cut_bound(*errors_among(errors, m), share("delta", delta))


def predictive_bound(right: int, wrong: int, m: int, cuts: int, delta: float, shifted: bool = False) -> float:
    """A lower bound on the ppv of a rule that flags `right` of m rows rightly and `wrong` wrongly.

    It holds for every rule at once. `shifted` is as in `search_bound`.

    Examples
    --------
    >>> round(predictive_bound(right=195, wrong=29, m=569, cuts=1, delta=0.05), 3)
    0.749
    """
    m = whole("m", m, 1)
    right = whole("right", right, 0, m)
    wrong = whole("wrong", wrong, 0, m - right)
    return search.predictive_bound(right, wrong, m, whole("cuts", cuts), share("delta", delta), shifted)


def held_out_bound(errors: int, m: int, delta: float) -> float:
    """U(errors, m, delta): the exact binomial bound, true only for a rule chosen without these rows.

    Examples
    --------
    >>> round(held_out_bound(errors=0, m=29, delta=0.05), 3)
    0.098
    """
    return upper_limit(*errors_among(errors, m), math.log(share("delta", delta)))
