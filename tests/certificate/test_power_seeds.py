"""A held-out limit holds with the default seed, however the table is ordered or counted."""

import numpy as np
import polars as pl
import pytest
from scipy.stats import binom, kstest, norm
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import maxwidth as mw
from maxwidth._tally.dealing import Deck

STUDIES = 200
# More wrong limits than this would come from a true 5% once in a thousand runs.
MOST_WRONG = binom.ppf(0.999, STUDIES, 0.05)
CELLS = {"x": [0, 0, 1, 1], "y": [0, 1, 0, 1]}


def counted_table(rng):
    return pl.DataFrame(CELLS | {"n": rng.multinomial(500, [0.45, 0.05, 0.05, 0.45])})


def one_row_each(table):
    return table.select(pl.col("x", "y").repeat_by("n").explode())


@pytest.mark.parametrize("seed", [{}, {"seed": 1}], ids=str)
@pytest.mark.parametrize(
    "fit",
    [
        lambda table, **seed: mw.fit_panel(table, label="y", counts="n", **seed),
        lambda table, **seed: mw.fit(table["x"], table["y"], counts=table["n"], holdout=0.3, **seed),
        lambda table, **seed: mw.fit_table(one_row_each(table), feature="x", label="y", holdout=0.3, **seed),
    ],
    ids=["panel", "counts", "sorted rows"],
)
def test_a_table_of_four_cells(fit, seed):
    rng = np.random.default_rng(0)
    wrong = [fit(counted_table(rng), **seed).certificate.error.bound < 0.1 for _ in range(STUDIES)]
    assert sum(wrong) <= MOST_WRONG


def test_tables_that_differ_only_in_their_counts_make_unrelated_draws():
    """One draw for them all would pass the test above whenever it happened to be a fair one."""
    rng = np.random.default_rng(0)
    tables = [counted_table(rng) for _ in range(STUDIES)]
    decks = [Deck(one["y"].to_numpy() == 1, one["n"].to_numpy(), None) for one in tables]
    draws = [deck.generator(0).random() for deck in decks]
    assert kstest(draws, "uniform").pvalue > 0.001


ORDERS = {
    "shuffled": lambda x, y: np.arange(len(x)),
    "by value": lambda x, y: np.argsort(x),
    "by class": lambda x, y: np.argsort(y, kind="stable"),
    "by class and value": lambda x, y: np.lexsort((x, y)),
    "nearly by class and value": lambda x, y: np.lexsort((x, y))[
        [1, 0, *range(2, 100), 101, 100, *range(102, 200)]
    ],
    "by class and falling value": lambda x, y: np.lexsort((-x, y)),
}


@pytest.mark.parametrize("order", ORDERS)
def test_a_study_of_fixed_size_in_any_order(order):
    """Each seed is one default that all studies might share, so none of them may be lopsided."""
    rng, y = np.random.default_rng(1), np.arange(200) % 2
    for seed in range(2):
        wrong = np.zeros(2)
        for _ in range(STUDIES):
            labels = rng.permutation(y)
            x = rng.normal(2 * labels)
            rows = ORDERS[order](x, labels)
            found = mw.fit(x[rows], labels[rows], holdout=0.3, direction="higher", seed=seed)
            cut, limits = found.rule.cuts[0], found.certificate
            wrong += limits.sensitivity.bound > norm.sf(cut, 2), limits.specificity.bound > norm.cdf(cut)
        assert wrong.max() <= MOST_WRONG


@pytest.mark.parametrize("amounts", [{}, {"cluster": "visit"}, {"counts": "n"}], ids=str)
def test_every_column_of_a_table_holds_out_the_same_rows(amounts):
    rng = np.random.default_rng(2)
    y = rng.integers(0, 2, 300)
    table = pl.DataFrame({"a": rng.normal(y), "b": rng.normal(-y), "y": y, "n": rng.integers(1, 9, 300)})
    table = table.with_columns(visit=np.arange(300) // 3)
    fits = [mw.fit_table(table, feature=name, label="y", holdout=0.3, **amounts) for name in "ab"]
    fits.append(mw.fit_panel(table, label="y", features=["a", "b"], **amounts))
    assert len({(one.certificate.rows, one.certificate.tp + one.certificate.fn) for one in fits}) == 1


def lone_positive(place):
    x = np.arange(40.0)
    x[place] = 100
    return pl.DataFrame({"x": x, "y": x == 100})


@pytest.mark.parametrize("method", ["fit", "panel"])
def test_a_class_that_falls_on_one_side_of_the_split(method):
    said = set()
    for table in map(lone_positive, range(1, 39)):
        if method == "fit":
            found = mw.fit_table(table, feature="x", label="y", holdout=0.3)
            assert found.rule.predict([0, 100]).tolist() == [False, True]
        else:
            found = mw.fit_panel(table, label="y", features=["x"])
        notices, held_out = " ".join(found.notices), found.certificate.tp + found.certificate.fn
        assert found.certificate.rows == 12
        assert "every row is" not in notices
        assert ("all the rows chose the rule" in notices) == bool(held_out)
        assert ("None of the 12 held-out rows is labelled True" in notices) != bool(held_out)
        assert found.certificate.error.basis == ("search" if held_out else "held-out")
        said.add(held_out)
    assert said == {0, 1}


def test_a_column_joins_the_digest_only_where_the_table_is_sorted_by_class_and_by_it():
    rng, y = np.random.default_rng(3), np.arange(200) >= 100
    deck = Deck(y, None, None)

    def draws(column):
        return len({deck.generator(0, column()).random() for _ in range(20)})

    assert draws(lambda: rng.normal(y)) == 1
    assert draws(lambda: np.sort(rng.normal(size=200)) + rng.normal(0, 0.3, 200)) == 20


def test_the_threshold_estimator_does_not_make_one_split_for_every_study():
    held_out = []
    for positives in range(100, 110):
        y = np.arange(300) < positives
        frame = pl.DataFrame({"x": np.arange(300)[::-1]}).cast(pl.Decimal(9, 2))
        model = mw.WidthThresholdClassifier(make_pipeline(StandardScaler(), LogisticRegression())).fit(
            frame, y
        )
        held_out.append(model.certificate_.tp + model.certificate_.fn)
    assert held_out != sorted(held_out)  # as they would be if the same places were held out
