"""The exact binomial (Clopper-Pearson) bound, on which every guarantee rests."""

import math

from scipy.special import betaincc, betainccinv

from maxwidth._bounds.roots import falling_root

# Below this ln(alpha) the incomplete beta function nears underflow.
_LEAST_LOG_LEVEL = -200.0
_CHECKED_TO = 1e-10


def upper_limit(errors: float, rows: float, log_alpha: float) -> float:
    """U(e, m, alpha): the largest p with P(Binomial(m, p) <= e) >= alpha. The caller has validated."""
    if errors >= rows:
        return 1.0
    if errors == 0:
        return -math.expm1(log_alpha / rows)
    if log_alpha < _LEAST_LOG_LEVEL:
        return _chernoff_bound(errors, rows, log_alpha)
    alpha = math.exp(log_alpha)

    def excess(p: float) -> float:
        return float(betaincc(errors + 1.0, float(rows - errors), min(p, 1.0))) - alpha

    # SciPy's inverse can be grossly wrong: 1.17.1 gives 0.003 for U(999, 70081, 0.05) = 0.015.
    guess = float(betainccinv(errors + 1.0, float(rows - errors), alpha))
    if excess(guess * (1 - _CHECKED_TO)) >= 0 >= excess(guess * (1 + _CHECKED_TO)):
        return guess
    return falling_root(excess, 0.0, 1.0)


def exact_interval(errors: float, rows: float, delta: float) -> tuple[float, float]:
    """The two-sided interval for the share of errors, with delta / 2 on each side."""
    log_alpha = math.log(delta / 2)
    return 1 - upper_limit(rows - errors, rows, log_alpha), upper_limit(errors, rows, log_alpha)


def rows_for_no_errors(level: float, delta: float) -> int:
    """The fewest rows that guarantee a share `level` of right calls when all of them are right."""
    return max(1, math.ceil(math.log(delta) / math.log(level)))


def _chernoff_bound(errors: float, rows: float, log_alpha: float) -> float:
    """The p at which m KL(e/m || p) = -ln(alpha). It is never below U."""
    seen = errors / rows

    def excess(p: float) -> float:
        if p >= 1:
            return -math.inf
        gain = p - seen
        divergence = -seen * math.log1p(gain / seen) - (1 - seen) * math.log1p(-gain / (1 - seen))
        return -log_alpha - rows * divergence

    return falling_root(excess, seen, 1.0)
