"""The evidence against a true share, from which the bounds for one cut are solved. docs/proofs/bounds.md has the lemma.

As a cut moves, a cell of the 2x2 table shrinks. If it holds N of a class's n rows and the true share s, then

    K_k = C(N, k) / (C(n, k) s^k)    and    L_k = C(n + k, k) s^k / C(N + k, k)

are supermartingales. K grows when s is smaller than N / n suggests, and L when it is larger. A weighted mean over
the *shifts* k ever reaches 1 / delta with a chance of at most delta. The weights affect only how tight a bound is.
"""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array, kernel

# How finely `worst_loss` divides the two classes' error rates. Any numbers would be valid.
_KEPT_POINTS, _LOST_POINTS = 24, 160


class Mixture(NamedTuple):
    """The mean over k of w_k C(kept, k) / C(of_kept, k) * C(of_lost + k, k) / C(lost + k, k) * exp(k y).

    A count of -1 leaves its factor out. The caller gives y its meaning, such as -ln s for K and ln s for L.
    """

    shifts: Array
    log_weights: Array
    kept: float
    of_kept: float
    lost: float
    of_lost: float


@lru_cache(maxsize=1024)
def weights(rows: float, centre: float, power: int = 3, at_zero: float = 0.0) -> tuple[Array, Array]:
    """The shifts round(2^(i/2)) up to `rows`, and the logarithms of weights that peak at `centre * sqrt(rows)`.

    A tenth is spread evenly, for tables far from the usual. `at_zero` goes to k = 0, where the evidence is 1.
    """
    shifts = np.unique(np.round(2 ** (np.arange(int(2 * math.log2(max(rows, 1))) + 1) / 2)))
    ratio = shifts / (centre * math.sqrt(max(rows, 1)))
    peak = (ratio + 1 / ratio) ** -power
    shares = (1 - at_zero) * (0.9 * peak / peak.sum() + 0.1 / len(shifts))
    return (
        (np.append(0.0, shifts), np.log(np.append(at_zero, shares))) if at_zero else (shifts, np.log(shares))
    )


def kept_mixture(right: float, rows: float, *shape: Any) -> Mixture:
    """K on a class's right calls, with y = -ln of their true share. `shape` is that of the `weights`."""
    return Mixture(*weights(rows, *shape), float(right), float(rows), -1.0, -1.0)


def lost_mixture(wrong: float, rows: float, *shape: Any) -> Mixture:
    """L on a class's wrong calls, with y = ln of their true share."""
    return Mixture(*weights(rows, *shape), -1.0, -1.0, float(wrong), float(rows))


@kernel
def solve(mixture: Mixture, log_evidence: float) -> float:
    """The y at which a mixture reaches this evidence, or a little more. It is infinite if there is none."""
    terms = np.empty(len(mixture.shifts))
    _fill_terms(mixture, terms)
    return _root(terms, mixture.shifts, log_evidence)


@kernel
def worst_loss(kept: Mixture, lost: Mixture, cases: Array) -> float:
    """The greatest (u a + v b) / (1 + z b), over the error rates a and b at which ln(K L) is below some room.

    K is the mixture `kept` at the rate a, and L is `lost` at b. Each line of `cases` is (u, v, room, z), whose loss
    must grow with both rates. So do K and L, so b is taken in cells, each charged at its worse end, and a from a
    tangent to the convex ln K.
    """
    k_terms, l_terms = np.empty(len(kept.shifts)), np.empty(len(lost.shifts))
    _fill_terms(kept, k_terms)
    _fill_terms(lost, l_terms)
    most_room, least_k, least_l = cases[:, 2].max(), _evidence(k_terms, kept.shifts, 0.0)[0], l_terms[0]

    tangents = np.empty((_KEPT_POINTS, 3))  # a, ln K there, and how fast a grows with ln K
    last = _root(k_terms, kept.shifts, most_room - least_l)
    first = min(math.log(kept.of_kept / kept.kept), last) if kept.kept else last
    for point in range(_KEPT_POINTS):
        y = first + (last - first) * (point + 1) / _KEPT_POINTS
        height, slope = _evidence(k_terms, kept.shifts, y) if last < math.inf else (math.inf, 0.0)
        tangents[point, 0], tangents[point, 1] = -math.expm1(-y) if last < math.inf else 1.0, height
        tangents[point, 2] = math.exp(-y) / slope if slope > 0 else 0.0

    top = min(1.0, math.exp(_root(l_terms, lost.shifts, most_room - least_k)))
    seen = lost.lost / max(lost.of_lost, 1.0)
    bottom, worst, below = min(top, max(0.0, seen - (top - seen) / 2)), 0.0, least_l
    points = np.full(len(cases), _KEPT_POINTS - 1)
    for cell in range(_LOST_POINTS):
        b = bottom + (top - bottom) * (cell + 1) / _LOST_POINTS
        for case in range(len(cases)):
            room = cases[case, 2] - below
            while points[case] and tangents[points[case] - 1, 1] >= room:
                points[case] -= 1
            a = tangents[points[case], 0]
            height = tangents[points[case], 1]
            growth = tangents[points[case], 2]
            if room > least_k:
                a = min(1.0, a + (room - height) * growth) if growth else a
                loss, among = cases[case, 0] * a + cases[case, 1] * b, 1 + cases[case, 3] * b
                worst = loss / among if loss > worst * among else worst
        below = _evidence(l_terms, lost.shifts, math.log(b))[0]
    return worst


@kernel
def _fill_terms(mixture: Mixture, terms: Array) -> None:
    for place in range(len(terms)):
        k, term = mixture.shifts[place], mixture.log_weights[place]
        if 0 <= mixture.kept < k:
            terms[place] = -math.inf
            continue
        if mixture.kept >= 0:
            term += _log_rising(mixture.kept - k, k)
        if mixture.of_kept >= 0:
            term -= _log_rising(mixture.of_kept - k, k)
        if mixture.of_lost >= 0:
            term += _log_rising(mixture.of_lost, k)
        terms[place] = term - _log_rising(mixture.lost, k) if mixture.lost >= 0 else term


@kernel
def _log_rising(n: float, k: float) -> float:
    """ln((n + k)! / n!). For a large n, Stirling's series keeps the digits that two log-gammas would lose."""
    if n < 1000:
        return math.lgamma(n + k + 1) - math.lgamma(n + 1)
    return (n + 0.5) * math.log1p(k / n) + k * (math.log(n + k) - 1) - k / (12 * n * (n + k))


@kernel
def _evidence(terms: Array, shifts: Array, y: float) -> tuple[float, float]:
    """ln of the sum of exp(terms + shifts * y), and its slope in y."""
    top, total, moment = -math.inf, 0.0, 0.0
    for place in range(len(terms)):
        top = max(top, terms[place] + shifts[place] * y)
    for place in range(len(terms)):
        part = math.exp(terms[place] + shifts[place] * y - top)
        total, moment = total + part, moment + part * shifts[place]
    return top + math.log(total), moment / total


@kernel
def _root(terms: Array, shifts: Array, log_evidence: float) -> float:
    """Newton's method on a convex function, started above the root, so that every step is still a valid bound."""
    y = math.inf
    for place in range(len(terms)):
        if shifts[place] > 0:
            y = min(y, (log_evidence - terms[place]) / shifts[place])
    for _ in range(50 if y < math.inf else 0):
        height, slope = _evidence(terms, shifts, y)
        if height - log_evidence < 1e-10:
            break
        y -= (height - log_evidence) / slope
    return y
