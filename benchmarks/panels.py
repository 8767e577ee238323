"""Panels beside trees of the same size, on real tables; on planted limits and on noise; and their speed.

`quick` leaves out the real tables, and `large` measures only the memory on 4 GB of Parquet.
"""

import sys
import tempfile
import warnings
from functools import partial

import numpy as np
import pandas as pd
from imodels import FIGSClassifier
from pystreed import STreeDClassifier
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import maxwidth as mw
from common import best_times, geometric_mean, large_rows, print_table, real_tables, train_and_test


def ours(X, y, objective):
    rule = mw.fit_panel(pd.DataFrame(X).assign(y=y), label="y", objective=objective, holdout=None).rule
    return lambda new: rule.predict(pd.DataFrame(new))


def best_column(X, y, objective):
    rule = mw.screen(pd.DataFrame(X).assign(y=y), label="y", objective=objective).best.rule
    return lambda new: rule.predict(new[:, int(rule.feature)])


def peer(make):
    def fit(X, y, objective):
        return make("balanced" if objective == "youden" else None).fit(X, y.astype(int)).predict

    return fit


def figs(X, y, objective):
    weights = np.where(y, 0.5 / y.mean(), 0.5 / (1 - y.mean())) if objective == "youden" else None
    return FIGSClassifier(max_rules=3).fit(X, y.astype(int), sample_weight=weights).predict


def optimal_tree(thresholds, weight):
    """pystreed's default is 5 thresholds for each column."""
    return STreeDClassifier(
        "balanced-accuracy" if weight else "accuracy", max_depth=2, n_thresholds=thresholds
    )


PEERS = {
    "`screen`'s best column": best_column,
    "CART, 4 leaves": peer(
        lambda weight: DecisionTreeClassifier(max_leaf_nodes=4, class_weight=weight, random_state=0)
    ),
    "FIGS, 3 rules": figs,
    "optimal tree of depth 2": peer(partial(optimal_tree, 5)),
    "the same, with 20 thresholds a column": peer(partial(optimal_tree, 20)),
    "logistic regression": peer(
        lambda weight: make_pipeline(StandardScaler(), LogisticRegression(class_weight=weight))
    ),
    "random forest": peer(
        lambda weight: RandomForestClassifier(
            min_samples_leaf=5 if weight else 1, class_weight=weight, random_state=0
        )
    ),
}


def losses(fit, objective, data):
    """On each table, the mean over 10 draws of 300 rows to train on."""
    found = np.empty((len(data), 10))
    for place, (X, y) in enumerate(data):
        for seed in range(10):
            train, test = train_and_test(len(y), seed)
            wrong = fit(X[train], y[train], objective)(X[test]) != y[test]
            found[place, seed] = (
                wrong.mean() if objective == "error" else (wrong[y[test]].mean() + wrong[~y[test]].mean()) / 2
            )
    return found.mean(axis=1)


def accuracy_rows():
    data = list(real_tables())
    own = {objective: losses(ours, objective, data) for objective in ("error", "youden")}
    for name, fit in PEERS.items():
        yield (
            name,
            *(
                f"{geometric_mean(mine / losses(fit, objective, data)):.3f}"
                for objective, mine in own.items()
            ),
        )


def made_up_rows():
    errors, empty, alone = [], [], []
    by_error = partial(mw.fit_panel, label="y", objective="error", holdout=None)
    for seed in range(100):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(21_000, 10))
        y = (X[:, 0] > 2.054) | (X[:, 1] < -2.054) | (X[:, 2] > 2.054)
        errors.append((ours(X[:1000], y[:1000], "error")(X[1000:]) != y[1000:]).mean())
        noise = pd.DataFrame(X[:300]).assign(y=rng.random(300) < 0.5)
        empty.append(not by_error(noise).rule.conditions)
        one = noise.assign(y=(X[:300, 0] > 0) != (rng.random(300) < 0.15))
        alone.append(by_error(one).rule.features == ("0",))
    yield "Error with limits planted in three 2% tails, 1,000 rows", f"{np.mean(errors):.2%}"
    yield "Panels with no condition, on 300 rows of pure noise", f"{np.mean(empty):.0%}"
    yield "Panels on the right column alone, where nine others are noise", f"{np.mean(alone):.0%}"
    X, y = make_classification(10**6, 30, n_informative=20, n_redundant=5, random_state=0)
    frames = [pd.DataFrame(X[:rows]).assign(y=y[:rows]) for rows in (10**5, 10**6)]
    fits = (partial(by_error, frame) for frame in frames)
    small, large, cart = best_times(
        *fits, lambda: DecisionTreeClassifier(max_leaf_nodes=4).fit(X[: 10**5], y[: 10**5]), repeats=3
    )
    yield "Time on 10⁵ rows by 30 columns, against CART", f"{small / cart:.2f}×"
    yield "Time on ten times the rows", f"{large / small:.1f}×"


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        print_table(
            ["Measure", "Found"], large_rows("fit_panel", scratch) if "large" in sys.argv else made_up_rows()
        )
    if not {"quick", "large"} & set(sys.argv):
        print_table(["Our loss over that of", "Error", "Balanced error"], accuracy_rows())
