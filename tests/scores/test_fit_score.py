import re

import duckdb
import numpy as np
import polars as pl
import pytest

import maxwidth as mw


def draw(rows, seed):
    """The risk rises with a, falls with b, is high at both ends of u, and is higher for one kind."""
    rng = np.random.default_rng(seed)
    a, b, u, noise = rng.normal(size=(4, rows))
    kind = rng.choice(list("pqr"), rows)
    y = rng.random(rows) < 1 / (1 + np.exp(1.5 - 1.5 * a + b - 0.7 * u**2 - (kind == "p")))
    return pl.DataFrame({"a": a, "b": b, "u": u, "kind": kind, "noise": noise, "y": y.astype(int)})


FRAME = draw(1500, 0)


def fit(frame=FRAME, **options):
    return mw.fit_score(frame, label="y", **options)


def items(found):
    return {one.feature: one for one in found.rule.items}


def codes(found):
    return {one.code for one in found.notices}


def words(found):
    return " ".join(str(found).split())


def test_the_points_follow_each_columns_shape_and_beat_the_best_single_column():
    found = fit()
    own = items(found)
    assert own.keys() == {"a", "b", "u", "kind"}
    assert (np.diff(own["a"].points) > 0).all()
    assert (np.diff(own["b"].points) < 0).all()
    assert min(own["u"].points[0], own["u"].points[-1]) > min(own["u"].points)
    assert own["kind"].points["p"] > own["kind"].points["q"]
    assert found.single == "a"
    assert found.auc.value > found.single_auc.value + 0.05


def test_the_risks_of_the_totals_are_about_right_on_new_rows():
    score, new = fit().rule, draw(20_000, 1)
    risk, band, y = score.risk(new), score.band(new), new["y"].to_numpy()
    for name in set(band):
        assert risk[band == name].mean() == pytest.approx(y[band == name].mean(), abs=0.06)


@pytest.mark.parametrize("most", [1, 2, 3, 7, 100])
@pytest.mark.parametrize("require", [[], ["noise"]])
def test_the_totals_run_from_0_to_at_most_max_points(most, require):
    found = fit(max_points=most, max_columns=3, require=require)
    assert 0 == found.rule.totals[0] < found.rule.totals[-1] <= most
    assert set(require) <= items(found).keys()
    assert len(found.rule.items) <= 3


def test_a_single_point_goes_to_the_middle_of_the_best_column():
    [item] = fit(max_points=1).rule.items
    assert item.feature == "a"
    assert 0.25 < (FRAME["a"] > item.cuts[0]).mean() < 0.75


@pytest.mark.parametrize("margin", [0, {"u": 0.1}])
@pytest.mark.parametrize(("direction", "sign"), [("higher", 1), ("lower", -1)])
def test_a_direction_is_honoured_whatever_the_rows_say(direction, sign, margin):
    own = items(fit(direction=dict.fromkeys("abu", direction), require=list("abu"), margin=margin))
    assert all((sign * np.diff(own[name].points) > 0).all() for name in "abu")


@pytest.mark.parametrize(
    ("options", "cause"), [({"direction": {"a": "lower"}}, "directions"), ({"margin": {"a": 50}}, "margins")]
)
def test_a_score_that_is_empty_because_of_what_was_asked_says_so(options, cause):
    found = fit(FRAME["a", "y"], **options)
    assert not found.rule.items
    assert f"more than chance, given the {cause}." in words(found)


def test_a_required_column_whose_categories_are_all_rare_is_not_dropped_in_silence():
    frame = FRAME[:60].with_columns(kind=pl.format("ward {}", pl.int_range(60) // 4))
    found = fit(frame, require=["kind"])
    assert "kind" not in items(found)
    assert "'kind' is required, but has no points" in words(found)


def test_noise_seldom_gives_a_score():
    found = [fit(draw(200, seed).with_columns(pl.col("y").shuffle(seed))) for seed in range(30)]
    assert sum(bool(one.rule.items) for one in found) <= 6
    assert all("no_item" in codes(one) for one in found if not one.rule.items)


@pytest.mark.parametrize("frame", [FRAME[:8], FRAME[:200].with_columns(y=0)], ids=["tiny", "one class"])
def test_rows_that_can_show_nothing_give_an_empty_score(frame):
    found = fit(frame)
    assert not found.rule.items
    assert "The score is empty" in words(found)


def test_a_column_that_gives_the_label_away_is_skipped_unless_it_is_named():
    frame = FRAME.with_columns(copy=1 - pl.col("y"), later=pl.col("noise") + 20 * pl.col("y"))
    assert fit(frame).skipped.keys() == {"copy", "later"}
    assert "later" in items(fit(frame, features=["a", "later"]))


def test_blanks_that_tell_of_the_label_get_points_of_their_own():
    blank = (pl.col("noise") > 0.5) & (pl.col("y") == 1) | (pl.col("noise") > 2)
    own = items(fit(FRAME.with_columns(b=pl.when(~blank).then("b")).drop("noise")))["b"]
    assert own.missing > max(own.points)


@pytest.mark.parametrize(
    "column",
    [
        pl.col("a") * 1e307,
        pl.col("a") * 1e-300,
        (pl.col("a") * 100).cast(pl.Int64) + 2**62,
        (pl.col("a") * 300).cast(pl.Int32).cast(pl.Date),
        (pl.col("a") * 1e7).cast(pl.Int64).cast(pl.Duration("ms")),
        pl.when(pl.col("a").abs() > 1).then(pl.col("a") * np.inf).otherwise("a"),
        pl.col("a") > 0,
    ],
    ids=["huge", "tiny", "large integers", "dates", "durations", "infinities", "booleans"],
)
def test_any_kind_of_column_gets_points_and_the_saved_score_gives_the_same_totals(column):
    frame = FRAME.with_columns(a=column)
    found = fit(frame)
    assert "a" in items(found)
    assert found.auc.value > 0.78
    assert (
        mw.Score.from_json(found.rule.to_json()).points(frame).tolist() == found.rule.points(frame).tolist()
    )


def test_costs_move_the_passing_total_and_leave_the_points():
    cheap, dear = (fit(objective="error", cost_ratio=ratio).rule for ratio in (0.25, 4))
    assert cheap.items == dear.items
    assert dear.risks[dear.at_least - 1] <= 0.2 < dear.risks[dear.at_least]
    assert cheap.risks[cheap.at_least - 1] <= 0.8 < cheap.risks[cheap.at_least]


def test_with_no_holdout_the_summary_says_which_figures_are_cross_validated():
    text = words(fit(FRAME[:300], holdout=0))
    assert "cross-validation, with no guarantee" in text
    assert "on the rows that chose it." in text
    assert "guaranteed" not in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_points": 1, "require": ["a", "b"]}, "each with a point"),
        ({"min_sensitivity": 0.9, "holdout": 0}, "needs a holdout"),
        ({"min_ppv": 0.999}, "cannot guarantee"),
        ({"max_points": 0}, "max_points"),
    ],
)
def test_it_refuses(options, message):
    with pytest.raises(mw.InputError, match=message):
        fit(**options)


def test_no_total_and_no_band_is_certain_where_the_classes_do_not_overlap():
    found = fit(FRAME.with_columns(y=pl.col("a") > 0), features=["a"], max_points=100)
    for risks in (list(found.rule.risks.values()), found.bands.rule.risks):
        assert risks == type(risks)(sorted(risks))
        assert 0.4 / found.learned_on < risks[0] < risks[-1] < 1 - 0.4 / found.learned_on


def with_few(positives):
    """The positives are the rows with the greatest a - b."""
    return FRAME[:400].with_columns(y=((pl.col("a") - pl.col("b")).rank(descending=True) <= positives) * 1)


@pytest.mark.parametrize("rare", [0, 1])
def test_four_rows_of_a_class_give_an_empty_score(rare):
    found = fit(with_few(4).with_columns(y=(pl.col("y") == rare) * 1), holdout=0)
    assert not found.rule.items
    assert f"include only 4 rows labelled {rare}, which is too few" in words(found)


@pytest.mark.parametrize(
    ("positives", "require", "columns", "points"), [(7, [], 1, 2), (19, [], 2, 6), (3, ["a", "b"], 2, 2)]
)
def test_a_few_positives_give_a_small_score_that_says_why(positives, require, columns, points):
    found = fit(with_few(positives), holdout=0, require=require)
    assert (len(found.rule.items), found.rule.totals[-1]) == (columns, points)
    assert "few_in_a_class" in codes(found)


def test_twenty_positives_give_a_full_score_unless_they_come_from_a_few_clusters():
    found = fit(with_few(20), holdout=0)
    assert found.rule.totals[-1] > 6
    assert "few_in_a_class" not in codes(found)
    rows = with_few(20).with_columns(
        lot=pl.when(y=1).then(pl.int_range(400) % 3).otherwise(pl.int_range(400))
    )
    assert "only 3 clusters with a row labelled 1" in words(fit(rows, holdout=0, cluster="lot"))


def test_the_card_names_no_category_of_one_row():
    rare = pl.format("Dr {}", pl.int_range(1500))
    found = fit(FRAME.with_columns(kind=pl.when(pl.int_range(1500) % 50 > 0).then("kind").otherwise(rare)))
    assert "kind" in items(found)
    assert "Dr " not in str(found)


def test_a_column_of_rare_names_gets_points_only_for_having_a_value():
    is_named = (pl.col("y") == 1) & (pl.int_range(1500) % 10 == 0)
    frame = FRAME.select("y", "a", kind=pl.when(is_named).then(pl.format("Dr {}", pl.int_range(1500))))
    found = fit(frame, categories=["kind"])
    assert str(items(found)["kind"]).startswith("kind has a value")
    assert "Dr " not in str(found)
    points = found.rule.points(frame).tolist()
    assert mw.Score.from_json(found.rule.to_json()).points(frame).tolist() == points
    query = f"SELECT {found.rule.export('sql', points=True)} FROM frame"
    assert [total for (total,) in duckdb.sql(query).fetchall()] == points


def test_the_cuts_of_a_duration_are_round_and_in_one_unit():
    rng = np.random.default_rng(1)
    seconds = rng.uniform(0, 8e5, 600)
    frame = pl.DataFrame({"stay": (1000 * seconds).astype("m8[ms]"), "y": rng.random(600) < seconds / 8e5})
    assert set(re.findall("[0-9] ([a-z]+)", str(items(fit(frame))["stay"]))) == {"h"}


def test_truth_values_have_no_line_for_anything_else():
    found = fit(FRAME.with_columns(kind=pl.col("kind") == "p"))
    assert "kind is True" in words(found)
    assert "anything else" not in words(found)
