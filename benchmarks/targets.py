"""Guaranteed thresholds beside MAPIE's risk control, at the same confidence and on the same scores.

The scores are the true probabilities of two normal classes whose means are 2 apart, so every true figure is
known. A method that finds no threshold is scored as the rule that is always safe: flag everything for a
recall, and nothing for a precision. To abstain, the likelier class is the answer and its probability is the score.
"""

import warnings

import numpy as np
from mapie.risk_control import BinaryClassificationController
from scipy.special import expit, logit
from scipy.stats import norm

import maxwidth as mw
from common import print_table
from workloads import normal

LEVEL, MAX_ERROR, CONFIDENCE, DRAWS = 0.9, 0.05, 0.95, 1000
SAFE = {"recall": 0.0, "precision": 1.0}


def ours(scores, y, risk):
    target = {"min_sensitivity" if risk == "recall" else "min_ppv": LEVEL}
    try:
        cuts = mw.fit(scores, y, direction="higher", confidence=CONFIDENCE, **target).rule.cuts
    except mw.InputError:
        return SAFE[risk]
    return cuts[0] if len(cuts) else SAFE[risk]


def mapie(correction, top=0.99, level=LEVEL):
    def threshold(scores, y, risk):
        controller = BinaryClassificationController(
            lambda X: np.column_stack([1 - X[:, 0], X[:, 0]]),
            risk,
            level,
            CONFIDENCE,
            list_predict_params=np.arange(round(100 * top) + 1) / 100,
            fwer_method=correction,
        )
        with warnings.catch_warnings(action="ignore"):  # it warns when it finds no threshold
            found = controller.calibrate(scores[:, None], y).best_predict_param
        return SAFE[risk] if found is None else found

    return threshold


SETTINGS = {
    "MAPIE, default": ("bonferroni_holm", 0.99),
    "MAPIE, fixed sequence": ("fixed_sequence", 0.99),
    "The same, thresholds up to 0.95": ("fixed_sequence", 0.95),
    "Up to 0.9": ("fixed_sequence", 0.9),
}
METHODS = {"maxwidth": ours} | {name: mapie(*setting) for name, setting in SETTINGS.items()}


def row(rows, risk):
    samples = [normal(rows, seed=seed) for seed in range(DRAWS)]
    cells = []
    for method in METHODS.values():
        cuts = logit([method(expit(2 * x - 2), y, risk) for x, y in samples]) / 2 + 1
        recall, specificity = norm.sf(cuts - 2), norm.cdf(cuts)
        missed = recall < LEVEL if risk == "recall" else recall < LEVEL * (recall + 1 - specificity)
        cells.append(f"{np.mean(specificity if risk == 'recall' else recall):.1%} ({missed.mean():.1%})")
    return f"{rows:,}", *cells


def abstain(scores, correct, _):
    try:
        return mw.abstain(scores, correct, max_error=MAX_ERROR, confidence=CONFIDENCE).rule.cuts[0]
    except mw.InputError:
        return 1.0


def abstention_row(rows):
    samples = (normal(rows, seed=seed) for seed in range(DRAWS))
    answers = [(expit(2 * abs(x - 1)), ((x > 1) == y).astype(int)) for x, y in samples]
    cells = []
    for method in (abstain, *(mapie(*setting, 1 - MAX_ERROR) for setting in SETTINGS.values())):
        reach = logit([method(*one, "precision") for one in answers]).clip(0) / 2
        right, wrong = norm.sf(reach - 1), norm.sf(reach + 1)
        cells.append(f"{np.mean(right + wrong):.1%} ({np.mean(wrong > MAX_ERROR * (right + wrong)):.1%})")
    return f"{rows:,}", *cells


if __name__ == "__main__":
    for risk, gained in (("recall", "specificity"), ("precision", "recall")):
        print(f"True {gained} at a {risk} of {LEVEL}, and in brackets how often the target was missed\n")
        print_table(["Rows", *METHODS], (row(rows, risk) for rows in (200, 1000, 5000)))
    print(f"True share accepted at an error of {MAX_ERROR}, likewise\n")
    print_table(["Rows", *METHODS], map(abstention_row, (300, 1500, 10_000)))
