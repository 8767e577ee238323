"""The exact probability that a limit is wrong, by sums and recursions. Nothing here comes from the package."""

import math
from itertools import product

import numpy as np
from scipy.special import bdtr, gammaln, xlogy

# Several limits are wrong with a probability of exactly delta, which floats can pass by this factor.
ROUNDING = 1 + 1e-9


def tables(rows, cells):
    """Every way to share out the rows among the cells."""
    starts = product(range(rows + 1), repeat=cells - 1)
    return [(*start, rows - sum(start)) for start in starts if sum(start) <= rows]


def table_probability(counts, shares):
    """The multinomial probability of the counts, whose last axis runs over the cells."""
    counts = np.asarray(counts)
    return np.exp(gammaln(counts.sum(-1) + 1) + (xlogy(counts, shares) - gammaln(counts + 1)).sum(-1))


def worst_miss(limits):
    """The most probability, over all p, that p > limits[E] for E ~ Binomial(n, p). There are n + 1 limits.

    It falls with p between two limits, so the worst p lies just above one of them.
    """
    limits = np.asarray(limits)
    assert (np.diff(limits) >= 0).all()
    misses = bdtr(np.arange(len(limits)), len(limits) - 1, limits)
    return float(misses[limits < 1].max(initial=0))


def crossing_probability(upper, lower=None):
    """The probability that, of n uniform rows, some (i + 1)-th smallest is above upper[i] or below lower[i].

    The rows are a Poisson process of rate n, given that it has n points. This follows the distribution of
    its count from one end of a boundary to the next, and drops the paths that have crossed. It takes O(n^3) time.
    """
    upper = np.clip(upper, 0, 1)
    rows = len(upper)
    lower = np.zeros(rows) if lower is None else np.clip(lower, 0, 1)
    upper, lower = np.minimum.accumulate(upper[::-1])[::-1], np.maximum.accumulate(lower)
    counts = np.arange(rows + 1)
    log_factorials, inside, start = gammaln(counts + 1), (counts == 0).astype(float), 0.0
    for stop in np.unique(np.concatenate([upper, lower, [1.0]])):
        mean, start = rows * (stop - start), stop
        inside = np.convolve(inside, np.exp(xlogy(counts, mean) - mean - log_factorials))[: rows + 1]
        inside[(counts < (upper <= stop).sum()) | (counts > (lower < stop).sum())] = 0
    return 1 - float(inside[rows]) / math.exp(rows * math.log(rows) - rows - log_factorials[rows])


def ray_miss(limits):
    """The probability that some ray, from either end, holds e of n uniform rows and more than limits[e] of the line.

    There are n limits. Of all the populations of one class, one without ties is the worst.
    """
    limits = np.asarray(limits)
    return crossing_probability(limits, 1 - limits[::-1])


def walk_crossing(steps, p, crosses):
    """The probability that crosses(successes, failures) is ever true, in a run of trials with success rate p."""
    inside = np.ones(1)
    for step in range(1, steps + 1):
        inside = np.convolve(inside, [1 - p, p])
        inside[[bool(crosses(successes, step - successes)) for successes in range(step + 1)]] = 0
    return 1 - float(inside.sum())


def path_crossing(positives, negatives, crosses):
    """The probability that crosses(positives so far, negatives so far) is ever true, over all orders of the rows."""
    paths = np.zeros((positives + 1, negatives + 1))
    for t, f in product(range(positives + 1), range(negatives + 1)):
        arriving = (paths[t - 1, f] if t else 0) + (paths[t, f - 1] if f else 0) if t or f else 1
        paths[t, f] = arriving if arriving and not crosses(t, f) else 0
    return 1 - paths[-1, -1] / math.comb(positives + negatives, positives)


def fewest_errors_on_noise(rows, cuts):
    """P(the best rule with at most this many cuts makes e errors), for each e, over all 2^rows labellings."""
    labellings = np.arange(2**rows)
    errors = np.zeros((cuts + 1, 2, 2**rows), dtype=np.int8)  # by the cuts allowed and the latest call
    for row in range(rows):
        label = (labellings >> row & 1).astype(np.int8)
        errors[1:] = np.minimum(errors[1:], errors[:-1, ::-1])
        errors += np.stack([label, 1 - label])
    return np.bincount(errors[cuts].min(axis=0), minlength=rows + 1) / 2**rows
