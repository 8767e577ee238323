"""What it costs to choose and certify a cut on the same rows, beside certifying it on a held-out half.

The classes are normal and of one size, and the best cut errs on 15% of rows. No direction is stated.
"""

import numpy as np
from scipy.stats import norm

import maxwidth as mw
from common import print_table
from workloads import normal

DRAWS = 200
FIGURES = ("sensitivity", "specificity", "ppv", "npv", "error")


def distances(result):
    """How far each limit lies from its observed figure."""
    figures = (getattr(result.certificate, name) for name in FIGURES)
    return [abs(figure.bound - figure.observed) for figure in figures]


def row(rows):
    pairs = []
    for seed in range(DRAWS):
        x, y = normal(rows, apart=2 * norm.isf(0.15), seed=seed)
        whole = mw.fit(x, y, objective="error")
        if len(whole.rule.cuts) == 1:
            pairs.append(
                [distances(whole), distances(mw.fit(x, y, objective="error", holdout=0.5, seed=seed))]
            )
    ours, held_out = np.mean(pairs, axis=0)
    return f"{rows:,}", *(f"{ratio:.2f}" for ratio in ours / held_out)


if __name__ == "__main__":
    print_table(["Rows", *FIGURES], map(row, (100, 300, 1000, 3000, 10_000)))
