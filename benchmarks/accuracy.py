"""Regret on real columns, beside the usual ways to choose a cut.

A whole column is the population. A rule is fitted to rows drawn from it with replacement, and its regret is
its loss on the whole column less that of the best rule with at most two cuts.
"""

from functools import partial

import numpy as np
from sklearn.tree import DecisionTreeClassifier

import maxwidth as mw
from common import geometric_mean, print_table, real_columns

DRAWS, RESAMPLES = 100, 50
OBJECTIVES = ("error", "youden")


def class_weights(y, objective):
    return np.ones(len(y)) if objective == "error" else len(y) / 2 / np.bincount(y, minlength=2)[y]


def best_cut(x, y, objective, higher=None):
    """The midpoint and the direction with the least loss on the sample. Of tied cuts, the middle one is taken."""
    values, cell = np.unique(x, return_inverse=True)
    weights = class_weights(y, objective)
    lead = np.append(0, np.cumsum(np.bincount(cell, weights * (2 * y - 1))))
    losses = {True: lead + weights[y == 0].sum(), False: weights[y == 1].sum() - lead}
    if higher is None:
        higher = bool(losses[True].min() <= losses[False].min())
    cuts = np.concatenate([[values[0] - 1e-9], (values[1:] + values[:-1]) / 2, [values[-1]]])
    tied = cuts[losses[higher] <= losses[higher].min() + 1e-9]
    return tied[len(tied) // 2], higher


def single_cut(x, y, objective, rng):
    cut, higher = best_cut(x, y, objective)
    return lambda values: (values > cut) == higher


def bootstrap_mean(x, y, objective, rng):
    higher = best_cut(x, y, objective)[1]
    draws = rng.integers(0, len(x), (RESAMPLES, len(x)))
    cut = np.mean([best_cut(x[rows], y[rows], objective, higher)[0] for rows in draws])
    return lambda values: (values > cut) == higher


def stump(x, y, objective, rng):
    tree = DecisionTreeClassifier(max_depth=1, class_weight="balanced" if objective == "youden" else None)
    tree.fit(x[:, None], y)
    return lambda values: tree.predict(values[:, None])


def ours(x, y, objective, rng):
    return mw.fit(x, y, objective=objective).rule.predict


PEERS = {"best single cut": single_cut, "bootstrap mean": bootstrap_mean, "stump": stump}


def mean_regrets(x, y, rows, objective, learners, margin=0.0):
    """With a margin, the loss counts width errors, and each learner must return a `Rule.width`."""
    values, cell = np.unique(x, return_inverse=True)
    weights = class_weights(y, objective) / len(y)
    negative, positive = (np.bincount(cell, weights * (y == label)) for label in (0, 1))

    def loss(predict):
        answer = predict(values)
        if margin:
            return positive[answer < margin].sum() + negative[answer > -margin].sum()
        return np.where(answer, negative, positive).sum()

    best = mw.fit(x, y, method="min-error", max_cuts=2, objective=objective, margin=margin).rule
    rng, losses = np.random.default_rng(rows), []
    for drawn in rng.integers(0, len(x), (DRAWS, rows)):
        losses.append([loss(learner(x[drawn], y[drawn], objective, rng)) for learner in learners])
    return np.mean(losses, axis=0) - loss(best.width if margin else best.predict)


def with_margin(x, y, objective, rng, *, margin, **options):
    return mw.fit(x, y, objective=objective, margin=margin, **options).rule.width


def peer_rows(columns):
    for rows in (100, 300, 1000):
        ratios = {}
        for objective in OBJECTIVES:
            regrets = np.array(
                [mean_regrets(x, y, rows, objective, [ours, *PEERS.values()]) for x, y in columns]
            )
            ratios[objective] = regrets[:, :1] / regrets[:, 1:]
        ratios["both"] = np.concatenate(list(ratios.values()))
        for objective, ratio in ratios.items():
            yield f"{rows:,}", objective, *(f"{value:.2f}" for value in geometric_mean(ratio))


def margin_row(columns):
    ratios = []
    for x, y in columns:
        learn = partial(with_margin, margin=(margin := float(np.ptp(np.quantile(x, [0.25, 0.75]))) / 19))
        for objective in OBJECTIVES:
            regrets = mean_regrets(x, y, 300, objective, [learn, partial(learn, method="min-error")], margin)
            ratios.append(regrets[0] / regrets[1])
    return "300", "both", f"{geometric_mean(ratios):.2f}"


if __name__ == "__main__":
    data = [(x, y) for _, x, y in real_columns()]
    print("Regret of the default learner over each peer's\n")
    print_table(["Rows", "Objective", *PEERS], peer_rows(data))
    print("With a margin of 1/19 of the interquartile range\n")
    print_table(["Rows", "Objective", "min-error"], [margin_row(data)])
