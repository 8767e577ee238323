"""The true recall of a cut that was to have 90%, when rows with high scores are labelled more often than the rest.

A tenth of the rows are positive. The scores are normal in each class, two standard deviations apart, so the true
figures of any cut are known.
"""

import numpy as np
from scipy.stats import norm

import maxwidth as mw
from common import print_table

ROWS, RUNS, TARGET = 20_000, 100, 0.9


def sample(rng):
    """The scores, the labels, of which about 3,000 are known, and each row's chance of having one."""
    positive = rng.random(ROWS) < 0.1
    score = rng.normal(2.0 * positive)
    chance = np.select([score > 1.4, score > 0.3], [0.5, 0.15], 0.05)
    return score, np.where(rng.random(ROWS) < chance, positive, np.nan), chance


def row(name, weighted, direction):
    rng, cuts = np.random.default_rng(0), []
    for _ in range(RUNS):
        score, label, chance = sample(rng)
        if weighted:
            result = mw.fit(
                score, label, min_sensitivity=TARGET, direction=direction, sampling_weight=1 / chance
            )
        else:  # with the unlabelled rows in view, it would stop
            known = ~np.isnan(label)
            result = mw.fit(score[known], label[known], min_sensitivity=TARGET)
        cuts.append(result.rule.cuts[0])
    recall, specificity = norm.sf(cuts, loc=2), norm.cdf(cuts)
    return name, f"{recall.mean():.3f}", f"{(recall < TARGET).mean():.0%}", f"{specificity.mean():.3f}"


if __name__ == "__main__":
    print_table(
        ["Fit", "True recall", "Target missed", "True specificity"],
        [
            row("No weights, on the labelled rows alone", False, None),
            row("`sampling_weight`", True, None),
            row('`sampling_weight`, `direction="higher"`', True, "higher"),
        ],
    )
