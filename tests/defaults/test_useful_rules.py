"""The rule that the defaults give is one that a user would want."""

import numpy as np
import polars as pl
import pytest
from scipy.stats import binom, norm
from sklearn.linear_model import LogisticRegression

import maxwidth as mw
from maxwidth._bounds.levels import target_share


def rare(rng, rows=1000):
    y = rng.random(rows) < 0.03
    return rng.normal(1.19 * y), y


def parts(rng, rows=1500):
    """They are bad below 8.9 and above 11, as far as a noisy gauge can tell."""
    size = rng.normal(10, 1, rows)
    return size + rng.normal(0, 0.1, rows), (size < 8.9) | (size > 11)


def test_a_rare_class_is_found():
    rng = np.random.default_rng(0)
    fits = [mw.fit(*rare(rng)) for _ in range(40)]
    assert all(len(one.rule.cuts) for one in fits)
    assert min(one.certificate.sensitivity.observed for one in fits) > 0.4


@pytest.mark.parametrize(
    ("options", "objective"),
    [
        ({}, "youden"),
        ({"prevalence": 0.01}, "youden"),
        ({"cost_ratio": 1}, "error"),
        ({"method": "min-error"}, "error"),
        ({"sample_weight": np.full(1000, 0.5)}, "error"),
    ],
    ids=lambda one: str(list(one)) if isinstance(one, dict) else one,
)
def test_the_default_objective(options, objective):
    x, y = rare(np.random.default_rng(1))
    other = {"youden": "error", "error": "youden"}[objective]
    assert mw.fit(x, y, **options) == mw.fit(x, y, objective=objective, **options)
    assert mw.fit(x, y, **options).rule != mw.fit(x, y, objective=other, **options).rule


def test_a_prevalence_alone_leaves_the_cut():
    x, y = rare(np.random.default_rng(2))
    assert mw.fit(x, y, prevalence=0.3).rule == mw.fit(x, y).rule


def test_an_estimator_warns_of_a_useless_rule():
    x, y = rare(np.random.default_rng(3))
    assert np.isfinite(
        mw.WidthThresholdClassifier(LogisticRegression())
        .fit(np.tile(x, 9)[:, None], np.tile(y, 9))
        .threshold_
    )
    with pytest.warns(UserWarning, match="No cut does better than giving every row the same label"):
        mw.WidthClassifier(cost_ratio=0.001).fit(np.round(x / 9)[:, None], y)


TARGETS = [
    {"min_sensitivity": 0.8},
    {"min_sensitivity": 0.95},
    {"min_specificity": 0.95},
    {"min_ppv": 0.8},
    {"min_npv": 0.9},
    {"max_flagged": 0.15},
    {"min_sensitivity": 0.8, "min_specificity": 0.8},
    {"min_sensitivity": 0.9, "observed_targets": True},
    {"min_sensitivity": 0.8, "cluster": np.arange(1500) // 2},
]


@pytest.mark.parametrize("target", TARGETS, ids=lambda one: " ".join(one))
def test_a_target_keeps_a_range(target):
    found = mw.fit(*parts(np.random.default_rng(4)), **target)
    assert found.rule.predict([7, 10, 13]).tolist() == [True, False, True]
    assert found.certificate.direction is None


def test_a_target_keeps_a_range_of_positives():
    x, bad = parts(np.random.default_rng(5))
    assert mw.fit(x, ~bad, min_specificity=0.9).rule.direction == "inside"


def test_a_target_keeps_one_cut_where_the_rows_need_no_more():
    rng = np.random.default_rng(6)
    labels = (rng.random(400) < 0.3 for _ in range(60))
    assert {mw.fit(rng.normal(1.5 * y), y, min_sensitivity=0.9).rule.direction for y in labels} == {"higher"}


def test_a_range_that_is_out_of_reach_is_not_given_up_for_one_cut():
    x, y = parts(np.random.default_rng(7), 200)
    with pytest.raises(
        mw.InputError, match=r"outside a range.* It takes at least \d+ positive rows.*max_cuts=1"
    ):
        mw.fit(x, y, min_sensitivity=0.9)
    with pytest.raises(mw.InputError, match="outside a range, and a grey zone"):
        mw.grey_zone(x, y, min_sensitivity=0.8, min_specificity=0.8)


def test_the_shapes_that_a_target_may_take_share_delta():
    assert (
        2 * target_share(None, "one cut") + target_share(None, "inside") + target_share(None, "outside") == 1
    )


@pytest.mark.parametrize("low_share", [0.0, 0.04, 0.5])
def test_a_target_holds_whichever_shape_the_rows_choose(low_share):
    """At 4% the rows choose each shape in turn. A low confidence makes a wrong limit common enough to count."""
    rng, studies, wrong, shapes = np.random.default_rng(8), 400, 0, set()
    y = np.arange(400) % 2
    for _ in range(studies):
        x = rng.normal(y * np.where(rng.random(400) < low_share, -4, 3))
        found = mw.fit(x, y, min_sensitivity=0.7, confidence=0.6)
        *low, high = found.rule.cuts
        caught = [norm.sf(high, mean) + sum(norm.cdf(low, mean)) for mean in (-4, 3)]
        wrong += low_share * caught[0] + (1 - low_share) * caught[1] < found.certificate.sensitivity.bound
        shapes.add(found.rule.direction)
    assert shapes == {0.0: {"higher"}, 0.04: {"higher", "outside"}, 0.5: {"outside"}}[low_share]
    # Of the four shapes, the rows can choose only these.
    spent = 0.4 * sum(target_share(None, "one cut" if one == "higher" else one) for one in shapes)
    assert wrong <= binom.ppf(0.999, studies, spent)


def test_a_stated_range_keeps_both_limits_or_says_why_not():
    rng = np.random.default_rng(9)
    x = np.concatenate([rng.normal(50, 2, 500), rng.normal(62, 2, 100), rng.normal(40, 2, 4)])
    y = np.arange(604) >= 500
    assert mw.fit(x, y, direction="outside", margin=3).rule.direction == "outside"
    with pytest.raises(mw.InputError, match="cannot keep both its limits with a margin of 30"):
        mw.fit(x, y, direction="outside", margin=30)
    with pytest.raises(mw.InputError, match="No cut helps in the direction 'lower'"):
        mw.fit(x[:600], y[:600], direction="lower")


def test_a_target_that_only_one_label_for_all_can_meet():
    y = np.arange(200) % 2
    with pytest.raises(mw.InputError, match="No cut that has a sensitivity of 90% beats calling every row 1"):
        mw.fit(np.where(np.arange(200) % 10 < 4, 0, y), y, min_sensitivity=0.9, direction="higher")


def sites(rng):
    """In the south the marker says little."""
    y, south = rng.random(3000) < 0.4, np.arange(3000) < 400
    return pl.DataFrame(
        {
            "x": rng.normal(y * np.where(south, 0.2, 3)) + south,
            "y": y,
            "site": np.where(south, "south", "north"),
        }
    )


def test_no_group_gets_a_cut_that_breaks_the_target(cli):
    table = sites(np.random.default_rng(10))
    found = mw.fit_by(table, feature="x", label="y", by="site", min_precision=0.8)
    assert not found.rule.predict(table.filter(site="south")).any()
    assert found.certificates["north"].ppv.bound >= 0.8
    assert "ppv" in str(found).split("north")[0]
    assert (
        "For site south, no row is flagged, since the pooled cut breaks the target there." in found.notices[0]
    )
    table.write_csv("sites.csv")
    assert (
        "ppv" in cli("fit sites.csv --feature x --label y --by site --min-precision 0.8 --save rule.json").out
    )
    assert [len(one.cuts) for one in mw.load("rule.json").rules.values()] == [1, 0]


def test_a_small_group_whose_positives_the_pooled_cut_misses_is_all_flagged():
    rng = np.random.default_rng(11)
    y, small = np.arange(830) % 2, np.arange(830) < 30
    table = pl.DataFrame(
        {"x": rng.normal(3 * y) - 9 * small, "y": y, "site": np.where(small, "small", "large")}
    )
    found = mw.fit_by(table, feature="x", label="y", by="site", min_sensitivity=0.9)
    assert found.rule.predict(table.filter(site="small")).all()
    seen = mw.watch(found, table, label="y")
    assert not seen.alarms
    assert seen.notices == ("Nothing was promised where site is 'small', so those rows are not watched.",)
    with pytest.raises(mw.InputError, match="For site small, the pooled cut does not have"):
        mw.fit_by(table, feature="x", label="y", by="site", min_sensitivity=0.85, min_specificity=0.85)


@pytest.mark.parametrize(
    ("mark", "sign", "closed", "open_"), [("<1.0", 1, "high", "low"), (">-1.0", -1, "low", "high")]
)
def test_a_limit_beyond_the_instruments_range_is_left_open(cli, mark, sign, closed, open_):
    cells = [mark] * 42 + [f"{sign * (1 + step / 10):.1f}" for step in range(258)]
    pl.DataFrame({"crp": cells}).write_csv("crp.csv")
    found = cli("limits crp.csv --feature crp --coverage 0.95 --json").json
    assert (found[open_], found[closed]) == (None, {1: 26.3, -1: -26.4}[sign])
    assert found["coverage"] >= 0.95
    assert "That end is left open" in found["notices"][-1]


def test_small_groups_from_one_population_keep_the_pooled_cut():
    rng, site = np.random.default_rng(12), np.repeat(list("abcd"), [1000, 40, 40, 40])
    y, constant = np.arange(1120) % 2, 0
    for _ in range(30):
        table = pl.DataFrame({"x": rng.normal(2 * y), "y": y, "site": site})
        rules = mw.fit_by(table, feature="x", label="y", by="site", min_sensitivity=0.9).rule.rules
        constant += sum(not len(one.cuts) for one in rules.values())
    assert constant <= binom.ppf(0.999, 90, 0.05)


def test_a_margin_can_open_an_end_too(cli):
    pl.DataFrame({"crp": ["<1.0"] * 3 + [f"{1 + step / 100:.2f}" for step in range(597)]}).write_csv(
        "crp.csv"
    )
    assert cli("limits crp.csv --feature crp --coverage 0.95 --json").json["low"] == 1.06
    assert cli("limits crp.csv --feature crp --coverage 0.95 --margin 0.5 --json").json["low"] is None
