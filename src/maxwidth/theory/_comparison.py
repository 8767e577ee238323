"""All the bounds side by side, and the rows that each needs."""

import math
from collections.abc import Callable
from functools import partial

from maxwidth._base.errors import InputError, real, share, whole
from maxwidth._bounds.levels import direction_level, share_of_cuts
from maxwidth._columns.domain import as_typed
from maxwidth._evidence.counts import TwoByTwo
from maxwidth._evidence.figures.error import Error
from maxwidth._evidence.figures.measure import SearchLevel
from maxwidth.theory._certificate_bounds import held_out_bound, search_bound
from maxwidth.theory._checks import binomial_sum, errors_among, exact_ratio, least_rows
from maxwidth.theory._theorems import regular_epsilon, sharp_width_bound, width_epsilon, zero_error_bound
from maxwidth.theory._vc import vc_epsilon

_MOST_ROWS = 10**13


def compare_bounds(
    errors: int,
    m: int,
    cuts: int = 1,
    delta: float = 0.05,
    gamma: float | None = None,
    length: float | None = None,
    prevalence: float | None = None,
) -> dict[str, float]:
    """What each bound says of the true error of a rule with this many cuts, and errors among m rows.

    The keys are "held_out", "search" and "vc". Given `gamma` and `length`, the errors are width errors, and
    there are also "sharp_width", "theorem_2", "equation_11", "theorem_1" (for a rule that is gamma-regular, if
    gamma is at most half the length) and, with no errors, "theorem_3". A bound of 1 or more says nothing.
    For one cut and a `prevalence`, "one_cut" is the certificate's bound when both classes have the same error rate.

    Examples
    --------
    >>> {name: round(bound, 2) for name, bound in compare_bounds(errors=160, m=1000).items()}
    {'held_out': 0.18, 'search': 0.21, 'vc': 0.48}
    """
    errors, m = errors_among(errors, m)
    return {
        name: bound(errors, m)
        for name, bound in _bounds(cuts, delta, gamma, length, errors == 0, prevalence).items()
    }


def rows_needed(
    error: float,
    observed: float = 0.0,
    cuts: int = 1,
    delta: float = 0.05,
    gamma: float | None = None,
    length: float | None = None,
    prevalence: float | None = None,
) -> dict[str, int | None]:
    """The rows from which on each bound of `compare_bounds` is at most `error`, or None if over 10^13.

    The rule is taken to get the share `observed` of the rows wrong, rounded up to a whole row. Because of
    that rounding, some smaller numbers of rows may pass too.

    Examples
    --------
    >>> rows_needed(error=0.1)
    {'held_out': 29, 'search': 101, 'vc': 12138}
    """
    error = share("error", error)
    observed = real("observed", observed)
    if not 0 <= observed < error:
        raise InputError(
            f"observed must be 0 or more, and below the error to guarantee; got {observed} and {error}."
        )

    rate = as_typed(observed)

    def needed(bound: Callable[[int, int], float]) -> int | None:
        if not rate:
            return least_rows(lambda m: bound(0, m) <= error, _MOST_ROWS)
        # The bound jumps up with each further error, so first find the errors from which those jumps pass.
        errors = least_rows(
            lambda e: bound(e + 1, math.floor(e / rate) + 1) <= error, math.floor(_MOST_ROWS * rate) + 1
        )
        if errors is None:
            return None
        last = math.floor(errors / rate)
        return least_rows(lambda m: m > last or (m >= errors and bound(errors, m) <= error), _MOST_ROWS)

    return {
        name: needed(bound)
        for name, bound in _bounds(cuts, delta, gamma, length, observed == 0, prevalence).items()
    }


def _bounds(
    cuts: int,
    delta: float,
    gamma: float | None,
    length: float | None,
    perfect: bool,
    prevalence: float | None,
) -> dict[str, Callable[[int, int], float]]:
    cuts = whole("cuts", cuts, 0, 1000)
    bounds: dict[str, Callable[[int, int], float]] = {
        "held_out": lambda e, m: held_out_bound(e, m, delta),
        "search": lambda e, m: search_bound(e, m, cuts, delta),
        # On 2m points a rule is its first label and the gaps, at most `cuts` of them, where it changes.
        "vc": lambda e, m: e / m + vc_epsilon(m, 2 * binomial_sum(2 * m - 1, cuts + 1), delta),
    }
    if prevalence is not None and cuts == 1:
        bounds["one_cut"] = partial(_one_cut, share("prevalence", prevalence), share("delta", delta))
    if gamma is None and length is None:
        return bounds
    if gamma is None or length is None:
        raise InputError("The paper's bounds need both the width, gamma, and the length of the domain.")
    bounds["sharp_width"] = lambda e, m: sharp_width_bound(e, m, gamma, delta, length)
    if exact_ratio(length, gamma) >= 2:
        bounds["theorem_1"] = lambda e, m: e / m + regular_epsilon(m, gamma, delta, length)
    bounds["theorem_2"] = lambda e, m: e / m + width_epsilon(m, gamma, delta, length)
    bounds["equation_11"] = lambda e, m: e / m + width_epsilon(m, gamma, delta, length, fixed=True)
    if perfect:
        bounds["theorem_3"] = lambda _, m: zero_error_bound(m, gamma, delta, length)
    return bounds


def _one_cut(prevalence: float, delta: float, errors: int, m: int) -> float:
    """With nothing fixed beforehand, and the direction read from rows whose AUC is the least that the cut allows."""
    positives = round(prevalence * m)
    fn = min(max(round(errors * positives / m), errors - (m - positives)), positives)
    table = TwoByTwo(positives - fn, errors - fn, fn, m - positives - errors + fn)
    both = delta * share_of_cuts(1)
    auc = max((1 - errors / m) ** 2, 0.5)
    read = direction_level(auc, min(positives, m - positives), both)
    return Error().most_wrong(
        table, SearchLevel(1, both / 2, read, shifted=False, prevalence=None, upper=True)
    )
