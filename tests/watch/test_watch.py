"""`watch`, from Python."""

import json
from pathlib import Path

import polars as pl
import pytest
from matplotlib.figure import Figure

import maxwidth as mw
from drifting import BEFORE, KINDS, MONTHS, SINCE, fitted, label_of, readings, result

DATA = Path(__file__).parents[1] / "data"
ALL = ["sensitivity", "specificity", "ppv", "npv", "error", "flagged", "missing"]
STEADY = SINCE.filter(pl.col("month").is_in(MONTHS[:3]))


def names(seen):
    return [one.name for one in seen.checks]


@pytest.mark.parametrize("labelled", [True, False])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_result_raises_an_alarm_once_the_readings_shift(kind, labelled):
    seen = mw.watch(result(kind), SINCE, batch="month", label=label_of(kind) if labelled else None)
    first = seen.alarms[0]
    check = "sensitivity" if labelled and kind != "limits" else "flagged"
    assert (first.check, first.batch, first.began) == (check, "Apr", "Apr")
    assert seen.table["batch"].to_list() == MONTHS


def test_the_figures_are_those_of_the_rule_s_own_calls():
    seen, cut = mw.watch(result(), SINCE, batch="month", label="y"), result().rule.cuts[0]
    caught = SINCE.filter(y="ill", month="Apr")["x"] > cut
    april, alarm = seen.table.row(3, named=True), seen.alarms[0]
    assert (april["sensitivity"], april["sensitivity rows"]) == (caught.mean(), len(caught))
    assert (alarm.observed, alarm.promised) == (caught.mean(), result().certificate.sensitivity.bound)
    assert f"on {len(caught)} positive rows. Stop relying" in str(alarm)
    assert seen.shift.distance == pytest.approx(-1.5, abs=0.2)


@pytest.mark.parametrize("start", [0, 26.35, -1000.1, 1e9])
def test_the_same_readings_show_no_shift(start):
    rows = pl.DataFrame({"x": [start + step / 10 for step in range(49)], "y": [0] * 31 + [1] * 18, "day": 1})
    seen = mw.watch(mw.fit_table(rows, feature="x", label="y"), rows, batch="day")
    assert seen.shift.distance == 0
    assert "49 readings show no shift" in str(seen)


@pytest.mark.parametrize(
    ("options", "checks", "false_alarm"),
    [
        ({}, ALL, 0.4),
        ({"holdout": 0.3}, ALL, 0.4),
        ({"min_sensitivity": 0.9}, [*ALL[:2], "flagged", "missing"], 0.25),
        ({"max_flagged": 0.2}, ALL, 0.425),
        ({"prevalence": 0.05}, [*ALL[:2], "flagged"], 0.2),
        ({"cluster": "patient"}, ALL[:-1], 0.35),
    ],
)
def test_the_checks_are_what_the_fit_promised(options, checks, false_alarm):
    seen = mw.watch(fitted(**options), STEADY, batch="month", label="y")
    assert (names(seen), seen.false_alarm, seen.alarms) == (checks, false_alarm, ())


@pytest.mark.parametrize(("margin", "side"), [(0.2, "beyond"), (2, "within")])
def test_the_shift_is_set_beside_the_margin(tmp_path, margin, side):
    certified = {
        "rule": result().rule.to_dict(),
        "certificate": mw.certify(
            result().rule, BEFORE["x"], BEFORE["y"], margin=margin
        ).certificate.to_dict(),
    }
    (path := tmp_path / "certified.json").write_text(json.dumps(certified))
    assert f"{side} the margin of {margin}" in " ".join(str(mw.watch(path, SINCE, batch="month")).split())


def test_a_screening_and_an_estimator_are_watched_by_their_fit():
    screening = mw.screen(BEFORE, label="y", pos_label="ill", features=["z", "x"])
    model = mw.WidthClassifier(pos_label="ill").fit(BEFORE.select("x"), BEFORE["y"])
    for given, fit in ((screening, screening.best), (model, model.result_)):
        seen, expected = (mw.watch(one, SINCE, batch="month", label="y") for one in (given, fit))
        assert seen.to_dict() == expected.to_dict()
    with pytest.raises(mw.InputError, match="no rule yet. Fit it first"):
        mw.watch(mw.WidthClassifier(), SINCE)


def test_a_model_s_threshold_needs_the_column_of_its_scores():
    model = mw.WidthThresholdClassifier().fit(BEFORE.select(score="x"), BEFORE["y"] == "ill")
    rows = SINCE.rename({"x": "score"})
    with pytest.raises(mw.InputError, match="cuts a model's scores"):
        mw.watch(model, rows)
    scored = rows.with_columns(risk=model.predict_proba(rows.select("score"))[:, 1])
    assert mw.watch(model, scored, batch="month", feature="risk").alarms[0].batch == "Apr"


@pytest.mark.parametrize(
    ("name", "by_group", "part"),
    [
        ("target", False, None),
        ("screening", False, None),
        ("by_site", True, "site a"),
        ("grey_zone", False, "not ruled out"),
    ],
)
def test_files_from_release_0_1(name, by_group, part):
    """They were fitted on `BEFORE`. That release could only print a grey zone, with --json."""
    for label, check in (("y", "sensitivity"), (None, "flagged")):
        path = DATA / "saved_by_0.1" / f"{name}.json"
        alarm = mw.watch(path, SINCE, batch="month", label=label, by_group=by_group).alarms[0]
        assert (alarm.check, alarm.part, alarm.batch) == (check, part, "Apr")


def test_a_file_that_lacks_the_share_flagged_gets_it_from_its_counts():
    flagged = mw.watch(DATA / "rule_format_1.json", pl.DataFrame({"worst_perimeter": [90.0]})).checks[0]
    assert 0.25 < flagged.low < 198 / 569 < flagged.high < 0.45


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: result().rule, "has no certificate"),
        (lambda: fitted(sample_weight="patient"), "after a fit with weights"),
    ],
)
def test_a_rule_that_promised_nothing_needs_its_promises(make, cause):
    with pytest.raises(mw.InputError, match=f"{cause}.*Give its promises as arguments"):
        mw.watch(rule := make(), SINCE)
    seen = mw.watch(rule, SINCE, batch="month", min_flagged=0.14)
    assert (names(seen), seen.false_alarm) == (["flagged"], 0.05)


def test_labels_that_no_check_uses_do_not_silence_the_share_flagged():
    seen = mw.watch(result("limits"), SINCE, batch="month", label="y")
    assert [(one.check, one.batch) for one in seen.alarms] == [("flagged", "Apr")]
    assert "were not used" in seen.notices[0]


def test_the_share_flagged_stands_in_until_the_labels_arrive():
    waiting = SINCE.with_columns(y=pl.when(pl.col("month").is_in(MONTHS[:3])).then("y"))
    assert [one.check for one in mw.watch(result(), waiting, batch="month", label="y").alarms] == ["flagged"]
    assert "flagged" not in [one.check for one in mw.watch(result(), SINCE, batch="month", label="y").alarms]


def test_labels_that_follow_the_call_get_a_notice():
    followed = STEADY.with_columns(y=pl.when((pl.col("x") > 11.6) | (pl.col("patient") % 5 == 0)).then("y"))
    assert "because of the call" in mw.watch(result(), followed, label="y", independent=True).notices[-1]


@pytest.mark.parametrize(
    "change", [{"y": pl.lit("well")}, {"y": pl.lit(None, pl.String)}, {"x": pl.lit(None, pl.Float64)}]
)
def test_a_further_batch_changes_nothing_before_it(change):
    june = readings(40, 9).with_columns(month=pl.lit("Jun"), **change)
    old, new = (
        mw.watch(result(), rows, batch="month", label="y") for rows in (SINCE, pl.concat([june, SINCE]))
    )
    assert new.table[:5].equals(old.table)
    assert new.alarms[: len(old.alarms)] == old.alarms
    assert new.table.select("batch", "rows", "sensitivity").row(5) == ("Jun", 40, None)


def test_no_alarm_says_how_little_was_seen():
    few = pl.concat([STEADY.filter(y="well")[:30], STEADY.filter(y="ill")[:12]])
    text = " ".join(str(mw.watch(fitted(min_sensitivity=0.9), few, label="y")).split())
    assert "not proof that all is well. The sensitivity rests on 12 positive rows" in text
    empty = mw.watch(result(), SINCE[:0], batch="month")
    assert (len(empty.table), "too few to show anything" in " ".join(str(empty).split())) == (0, True)


def test_the_table_says_whose_alarm_it_is():
    seen = mw.watch(result("groups"), SINCE, batch="month")
    assert seen.table["alarm"][3] == "flagged (site a), flagged (site b)"


def test_an_ordered_category_gives_the_order_that_its_names_do_not():
    rows = SINCE.with_columns(
        stage=pl.when(pl.col("x") > 9).then(pl.lit("before")).otherwise(pl.lit("after"))
    )
    with pytest.raises(mw.InputError, match="order in time of the batches in column 'stage' is in doubt"):
        mw.watch(result(), rows, batch="stage")
    ordered = rows.cast({"stage": pl.Enum(["before", "after"])})
    assert mw.watch(result(), ordered, batch="stage").table["batch"].to_list() == ["before", "after"]


@pytest.mark.parametrize("convert", [pl.DataFrame.clone, pl.DataFrame.to_pandas, pl.DataFrame.to_arrow])
def test_a_rule_on_durations(convert):
    before, since = (rows.with_columns(x=pl.duration(seconds=pl.col("x") * 3600)) for rows in (BEFORE, SINCE))
    assert mw.watch(fitted(before), convert(since), batch="month").alarms[0].batch == "Apr"


@pytest.mark.parametrize(
    ("kind", "rows", "message"),
    [
        ("cut", SINCE.rename({"x": "reading"}), "no column 'x'"),
        ("cut", SINCE.with_columns(x=pl.format("{} mg", "x")), "Column 'x' cannot be used"),
        ("cut", SINCE.with_columns(x=pl.date(2024, 1, 1)), "Column 'x' cannot be used"),
        ("cut", SINCE.with_columns(pl.col("x") > 11), "Column 'x' holds truth values"),
        ("panel", SINCE.with_columns(pl.col("x") > 11), "Column 'x' holds truth values"),
        (
            "groups",
            SINCE.with_columns(site=pl.col("patient") % 2),
            "Column 'site' holds [01], [01], but the rule knows 'a', 'b'",
        ),
        ("cut", SINCE.with_columns(month=pl.duration(days=1)), "Column 'month' holds durations"),
        (
            "cut",
            SINCE.with_columns(pl.col("month").replace("May", None)),
            "'month' names no batch in 500 rows",
        ),
    ],
)
def test_a_column_that_has_changed_is_named(kind, rows, message):
    with pytest.raises(mw.InputError, match=message):
        mw.watch(result(kind), rows, batch="month")


def test_truth_values_suit_a_rule_on_them_and_a_new_group_is_no_error():
    before, since = (rows.with_columns(pl.col("x") > 11.5) for rows in (BEFORE, SINCE))
    assert mw.watch(fitted(before), since, batch="month").alarms[0].batch == "Apr"
    elsewhere = SINCE.with_columns(site=pl.lit("c"))
    assert mw.watch(result("groups"), elsewhere).alarms[0].part == "any other site"
    certified = mw.certify(result("groups").rule, BEFORE, label="y")
    assert "where site is 'c'" in mw.watch(certified, elsewhere).notices[-1]


def test_the_chart_marks_the_promise_and_the_alarm():
    seen, figure = mw.watch(result(), SINCE, batch="month"), Figure()
    seen.plot(ax=figure.add_subplot())
    shares, low, high, alarm = figure.axes[1].lines
    assert list(shares.get_ydata()) == seen.table["flagged"].to_list()
    assert (low.get_ydata()[0], high.get_ydata()[0]) == (seen.checks[0].low, seen.checks[0].high)
    assert figure.axes[1].get_xticklabels()[alarm.get_xdata()[0]].get_text() == "Apr"
