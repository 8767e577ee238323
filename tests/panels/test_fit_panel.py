"""What `fit_panel` learns, under each of its options."""

import pickle
from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest

import maxwidth as mw
from planted import SIGNS, checklist, planted

CLEAN, NOISY = planted(), planted(3000, flipped=0.1)


def fit(frame=CLEAN, **options):
    return mw.fit_panel(frame, label="y", **options)


def graded(rows=3000):
    """The chance of a positive rises smoothly in two columns."""
    rng = np.random.default_rng(0)
    a, b, luck = rng.normal(size=(3, rows))
    return pl.DataFrame({"a": a, "b": b, "y": a - b + luck > 1.2})


@pytest.mark.parametrize("at_least", [1, 2, 3])
@pytest.mark.parametrize("flipped", [0, 0.05])
def test_a_planted_panel_is_found(at_least, flipped):
    found = fit(planted(1500, at_least, flipped), max_conditions=4)
    assert (checklist(found.rule), found.rule.at_least) == (SIGNS, at_least)
    assert (found.learned_on, found.certificate.rows, found.single_certificate.rows) == (1050, 450, 450)
    assert len(found.single.conditions) == 1
    assert found.certificate.misclassified < found.single_certificate.misclassified


def test_noise_mostly_gives_no_condition():
    fits = [fit(planted(300, flipped=0.5, seed=seed)) for seed in range(30)]
    empty = [found for found in fits if not found.rule.conditions]
    assert len(empty) >= 24
    assert empty[0].notices[0].startswith("No condition does clearly better")


def test_with_no_holdout_every_row_is_counted_under_wider_limits():
    found = fit(NOISY, holdout=None)
    assert (found.learned_on, found.certificate.rows) == (3000, 3000)
    assert found.certificate.error == mw.certify(found.rule, NOISY, label="y").error
    assert found.certificate.error.bound > mw.certify(found.rule, NOISY, label="y", held_out=True).error.bound


def test_libraries_and_the_order_of_columns_make_no_difference():
    found = fit(NOISY)
    for frame in (NOISY.to_pandas(), NOISY.to_arrow(), NOISY.lazy(), NOISY.cast({"job": pl.Categorical})):
        assert fit(frame).to_dict() == found.to_dict()
    assert checklist(fit(NOISY.select(NOISY.columns[::-1])).rule) == SIGNS[::-1]
    assert fit(NOISY, seed=1).certificate != found.certificate


def test_times_durations_and_booleans():
    day = pl.duration(days=pl.col("a").cast(int))
    frame = CLEAN.with_columns(
        a=datetime(2024, 1, 1) + day,
        b=pl.duration(hours=pl.col("b").cast(int)),
        job=pl.col("job").is_in(["none", "temp"]),
    )
    found = fit(frame, margin={"a": timedelta(hours=6)})
    assert [one.cut for one in found.rule.conditions[:2]] == [datetime(2024, 1, 6, 12), timedelta(hours=3.5)]
    assert (found.rule.conditions[2].one_of, found.certificate.width_errors) == ((True,), 0)


def test_missing_values_take_the_side_that_suits_them():
    gone = pl.col("noise") > 0.5
    frame = CLEAN.with_columns(
        a=pl.when(~gone | (pl.col("a") < 6)).then("a"),
        b=pl.when(~gone | (pl.col("b") < 4)).then("b"),
        job=pl.col("job").replace("none", None),
    )
    found = fit(frame, holdout=None)
    assert checklist(found.rule) == ["a > 5.5, or is missing", "b <= 3.5", "job is 'temp', or is missing"]
    assert (found.certificate.rows, found.certificate.misclassified) == (900, 0)


def test_rows_with_no_label_are_left_out():
    found = fit(CLEAN.with_columns(y=pl.when(pl.int_range(900) >= 7).then("y")), holdout=None)
    assert (found.certificate.rows, found.certificate.missing) == (893, 7)
    assert "7 rows with no label were left out." in found.notices


def test_a_margin_prefers_the_column_with_room():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, 600)
    frame = pl.DataFrame(
        {"tight": y + rng.random(600), "roomy": 9 * (y ^ (rng.random(600) < 0.03)) + rng.random(600), "y": y}
    )
    assert fit(frame, max_conditions=1).rule.features == ("tight",)
    found = fit(frame, max_conditions=1, margin={"tight": 0.4, "roomy": 0.4})
    assert (found.rule.features, found.certificate.margin) == (("roomy",), {"roomy": 0.4})


@pytest.mark.parametrize(
    ("margin", "notice"), [(0.1, "applied to 3 columns"), ("1h", "applied to no column")]
)
def test_one_margin_for_all_columns_gets_a_notice(margin, notice):
    assert notice in " ".join(fit(margin=margin).notices)


def test_counts_are_as_good_as_repeated_rows():
    rows = NOISY.drop("noise")
    lines = rows.group_by(rows.columns, maintain_order=True).len("n")
    counted, repeated = fit(lines, counts="n", holdout=None), fit(rows, holdout=None)
    assert (checklist(counted.rule), counted.certificate.tp) == (SIGNS, repeated.certificate.tp)
    held_out = fit(lines, counts="n")
    assert held_out.learned_on + held_out.certificate.rows == 3000


def test_clusters_are_held_out_whole_and_copies_add_no_evidence():
    once = planted(600, flipped=0.05).with_row_index("patient")
    found = fit(pl.concat([once] * 4), cluster="patient")
    assert (checklist(found.rule), found.certificate.clusters, found.certificate.rows) == (SIGNS, 180, 720)
    errors = found.certificate.misclassified // 4
    alone = mw.certify(mw.Rule([], False), [0, 1], [0, 1], counts=[180 - errors, errors], held_out=True)
    assert found.certificate.error.bound >= alone.error.bound - 1e-9


@pytest.mark.parametrize(
    "options", [{}, {"objective": "f1"}, {"cost_ratio": 5}, {"objective": "error", "prevalence": 0.7}]
)
def test_weighing_positives_more_finds_more_of_them(options):
    plain, found = (
        fit(graded(), holdout=None, **own).certificate for own in ({"objective": "error"}, options)
    )
    assert found.tp > plain.tp
    assert found.misclassified > plain.misclassified


def test_mcc_is_no_worse_for_being_the_objective():
    plain, found = (
        fit(graded(), holdout=None, cost_ratio=ratio, objective=name)
        for ratio, name in ((9, "error"), (1, "mcc"))
    )
    assert found.certificate.mcc.observed > plain.certificate.mcc.observed


@pytest.mark.parametrize("holdout", [0.3, None])
@pytest.mark.parametrize(
    ("name", "level"), [("sensitivity", 0.8), ("specificity", 0.9), ("ppv", 0.6), ("npv", 0.85)]
)
def test_a_target_is_guaranteed_by_a_panel_that_is_of_use(name, level, holdout):
    found = fit(graded(4000), holdout=holdout, **{f"min_{name}": level}).certificate
    assert getattr(found, name).observed > getattr(found, name).bound >= level
    assert found.youden.observed > 0.25


def test_a_budget_and_an_observed_target():
    assert 0.05 < fit(graded(), max_flagged=0.1).certificate.flagged.bound <= 0.1
    found = fit(graded(), min_sensitivity=0.9, observed_targets=True, holdout=None).certificate
    assert 0.9 <= found.sensitivity.observed < 0.92


def test_a_target_is_met_on_a_measurement_where_categories_cannot_move():
    rng = np.random.default_rng(0)
    y = rng.random(3000) < 0.3
    frame = pl.DataFrame({"x": rng.normal(0.5 * y), "sign": y ^ (rng.random(3000) < 0.15), "y": y})
    found = fit(frame, max_flagged=0.1, max_conditions=1)
    assert found.rule.features == ("x",)
    assert found.certificate.sensitivity.observed > 0.1


def test_a_target_out_of_reach_gives_no_false_hope():
    with pytest.raises(mw.InputError, match="would not help.*These are only the rows that were held out.$"):
        fit(NOISY, min_sensitivity=0.99, min_specificity=0.99)


def test_direction_require_and_features():
    assert "lower" not in [
        one.direction for one in fit(direction={"b": "higher"}).rule.conditions if one.feature == "b"
    ]
    for require in ("noise", np.array(["noise", "a"])):
        assert "noise" in fit(require=require).rule.features
    assert set(fit(features=["b", "a"]).rule.features) == {"a", "b"}


@pytest.mark.parametrize(
    ("column", "reason"),
    [
        (pl.int_range(900), "row numbers"),
        (pl.col("y") * 3, "a copy of the label"),
        (pl.col("y").cast(str), "a copy of the label"),
        (pl.when(pl.col("y") == 1).then("job"), "missing in exactly one class"),
        (pl.when(pl.col("y") == 0).then("noise"), "missing in exactly one class"),
        (pl.lit(1), "only one value"),
        (pl.lit([1]), "no single values"),
    ],
)
def test_a_column_that_measures_nothing_is_skipped_and_named_once(column, reason):
    found = fit(CLEAN.with_columns(extra=column))
    assert (checklist(found.rule), list(found.skipped)) == (SIGNS, ["extra"])
    assert reason in found.skipped["extra"]
    assert str(found).count("'extra'") == 1


def test_a_copy_of_the_label_is_tried_if_it_is_named():
    assert checklist(fit(CLEAN.with_columns(copy="y"), features=["a", "copy"]).rule) == ["copy > 0.5"]


def test_stability_tells_signs_from_noise():
    found = mw.stability(CLEAN, label="y", repeats=5)
    assert (found.columns, found.sizes) == ({"a": 1, "b": 1, "job": 1}, {3: 1})
    assert "take turns" not in str(mw.stability(planted(flipped=0.5), label="y", repeats=2))


def test_a_result_pickles():
    found = fit(NOISY, margin={"a": 0.2})
    copy = pickle.loads(pickle.dumps(found))
    assert (copy.to_dict(), str(copy)) == (found.to_dict(), str(found))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_conditions": 9}, "from 1 to 8; got 9"),
        ({"margin": {"c": 1}}, "There is no feature 'c'"),
        ({"margin": {"job": 1}}, "'job' holds categories, so it cannot take the margin 1"),
        ({"margin": {"a": "1h"}}, "'a' holds numbers, so it cannot take the margin 1 h"),
        ({"direction": "higher"}, "direction must map columns"),
        ({"direction": {"a": "up"}}, "must be one of 'higher', 'lower'; got 'up'"),
        ({"direction": {"job": "lower"}}, "holds categories, so it has no direction"),
        ({"require": ["a", "b"], "max_conditions": 1}, "2 columns are required, but max_conditions is 1"),
        ({"require": 5.0}, "There is no feature '5.0'"),
        ({"features": ["y"]}, "cannot be a feature: it is the label"),
        ({"features": []}, "features names no column"),
        ({"counts": np.ones(900)}, "name of a column"),
        ({"holdout": 1}, "strictly between 0 and 1"),
        ({"max_cuts": 1}, "A panel does not take max_cuts"),
        ({"max_flagged": 0.5, "min_ppv": 0.5, "margin": 1}, "max_flagged or other targets"),
        ({"frame": CLEAN.select("y", flat=1)}, "no usable column besides the label. For 'flat'"),
        ({"frame": CLEAN.with_columns(flat=1), "require": "flat"}, "A required column cannot be used"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(mw.InputError, match=message):
        fit(**options)


def test_a_class_on_one_side_of_the_hold_out_is_no_refusal():
    """Whichever side the only positive row falls on."""
    said = set()
    for seed in range(8):
        found = fit(CLEAN.with_columns(y=pl.int_range(900) == 0), seed=seed)
        held_out = found.certificate.tp + found.certificate.fn
        sentence = "all the rows chose the rule" if held_out else "held-out rows is labelled True"
        assert any(sentence in notice for notice in found.notices)
        said.add(sentence)
    assert len(said) == 2


def with_extra(cells):
    return CLEAN.to_pandas().assign(extra=np.resize(np.array(cells, dtype=object), len(CLEAN)))


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([str(value) for value in range(40)], "as text"),
        ([f"${value},000.50" for value in range(40)], "as text"),
        ([f"{value} mg/dL" for value in range(40)], "as text"),
        ([f"{value}\N{NO-BREAK SPACE}000" for value in range(40)], "as text"),
        ([*range(39), "see note"], "but also 'see note'"),
        ([*map(str, range(39)), "see note"], "but also 'see note'"),
    ],
)
@pytest.mark.parametrize("analysis", [mw.fit_panel, mw.screen])
def test_text_that_may_be_a_measurement_is_asked_about(analysis, cells, message):
    with pytest.raises(mw.InputError, match=f"'extra' holds numbers,? {message}.*categories="):
        analysis(with_extra(cells), label="y")


@pytest.mark.parametrize(
    ("cells", "is_measurement"),
    [
        ([str(value / 4) for value in range(40)], True),
        ([*range(39), "?"], True),
        ([f"10.0.0.{value}" for value in range(40)], False),
        ([f"#{value}" for value in range(40)], False),
        (["1", "2", "3", "4"] * 10, False),
        ([f"ward {value}" for value in range(40)], False),
    ],
)
def test_other_text_is_a_measurement_or_categories(cells, is_measurement):
    rows, distinct = with_extra(cells), list(dict.fromkeys(cells))
    rows["y"] = rows["extra"].isin(distinct[len(distinct) // 2 :])
    rows.loc[0, "y"] = True  # or each name would fix the class, as a patient's does
    [condition] = fit(rows, features=["extra"], max_conditions=1).rule.conditions
    assert (condition.direction is not None) == is_measurement
    assert ("extra" not in dict(mw.screen(rows, label="y").skipped)) == is_measurement


def test_numbers_that_were_made_categories_get_no_notice():
    rows = CLEAN.to_pandas().assign(store=np.arange(len(CLEAN)) % 40).astype({"store": "category"})
    assert fit(rows).notices == fit(CLEAN).notices
