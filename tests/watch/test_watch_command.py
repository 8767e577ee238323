"""`maxwidth watch`."""

import json
from datetime import datetime
from pathlib import Path

import polars as pl
import pytest

import maxwidth as mw
from drifting import KINDS, SINCE, label_of, readings, result

FIRST, SECOND, THIRD = (readings(200, seed).select("x", "y", "z") for seed in (1, 2, 3))


@pytest.fixture
def watch(cli):
    """Writes tables, or text, to a folder and watches it with the plain cut."""
    Path("rule.json").write_text(json.dumps(result().to_dict()))
    Path("new").mkdir()

    def run(files, flags="--label y"):
        for name, content in files.items():
            (path := Path("new", name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content if isinstance(content, str) else content.write_csv())
        return cli(f"watch rule.json new --json {flags}")

    return run


def column(outcome, name="batch"):
    return [batch[name] for batch in outcome.json["batches"]]


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_result_gives_what_python_does_and_the_status_of_an_alarm(cli, kind):
    Path("rule.json").write_text(json.dumps(result(kind).to_dict()))
    SINCE.drop("patient").write_csv("new.csv")
    outcome = cli(f"watch rule.json new.csv --batch month --label {label_of(kind)} --json")
    expected = mw.watch(result(kind), SINCE, batch="month", label=label_of(kind))
    assert (outcome.status, json.loads(outcome.out)) == (3, expected.to_dict())


def test_the_groups_of_fit_by_and_the_chart_in_the_report(cli):
    readings(1000, 0).write_csv("old.csv")
    SINCE.write_csv("new.csv")
    assert cli("fit old.csv --feature x --label y --positive ill --by site --save rule.json").status == 0
    outcome = cli("watch rule.json new.csv --batch month --by-group --report report.html")
    assert (outcome.status, "The share flagged for site b is below" in outcome.out) == (3, True)
    assert "Each check along the batches" in Path("report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "names",
    [
        ["9.csv", "10.csv"],
        ["Jan.csv", "Feb.tsv"],
        ["lab.Jan.csv", "lab.Feb.csv"],
        ["2023/Dec/rows.csv", "2024/Jan/rows.csv"],
    ],
)
def test_files_are_batches_in_the_order_of_time(watch, names):
    outcome = watch(dict(zip(names, [FIRST, SECOND[:150]], strict=True)))
    assert (column(outcome), column(outcome, "rows")) == (names, [200, 150])


def test_files_in_no_clear_order_need_it_stated(watch, cli):
    assert "order in time of the files is in doubt" in watch({"before.csv": FIRST, "after.csv": SECOND}).error
    stated = cli("watch rule.json new/after.csv new/before.csv --in-order --json")
    assert column(stated) == ["after.csv", "before.csv"]


@pytest.mark.parametrize("form", ["%Y-%m-%d %H:%M", "%d/%m/%Y", "%Y%m%d", "%Y-%m", "%Y-%m-%dT%H:%M:%S+09:00"])
def test_a_period_goes_by_the_day_that_is_written(watch, form):
    times = pl.lit(datetime(2024, 1, 31)) + pl.duration(hours=pl.int_range(200))
    outcome = watch({"rows.csv": FIRST.with_columns(at=times.dt.strftime(form))}, "--batch at --period month")
    assert (column(outcome), column(outcome, "rows")) == (["2024-01-01", "2024-02-01"], [24, 176])


@pytest.mark.parametrize("text", ["", "\n", '""\n', "x,y,z\n"])
def test_an_empty_file_is_an_empty_batch(watch, text):
    assert column(watch({"1.csv": text}), "rows") == [0]
    assert column(watch({"2.csv": FIRST, "3.csv": text}), "rows") == [0, 200, 0]


def test_newer_files_may_lack_their_labels(watch):
    files = {"1.csv": FIRST, "2.csv": SECOND.with_columns(y=None), "3.csv": THIRD.drop("y")}
    assert column(watch(files), "labelled") == [200, 0, 0]


@pytest.mark.parametrize(
    "again",
    [FIRST, FIRST.reverse(), pl.concat([FIRST[150:], SECOND]), FIRST.with_columns(y=None), FIRST.drop("y")],
    ids=["copy", "reversed", "overlap", "empty labels", "no labels"],
)
def test_rows_in_two_files_are_refused(watch, again):
    assert "share rows, which would count twice" in watch({"1.csv": again, "2.csv": FIRST}).error


def test_a_batch_that_is_in_one_file_twice_is_refused(watch):
    rows = pl.concat([own.with_columns(week=week) for week, own in enumerate([FIRST, SECOND, FIRST], 1)])
    assert "Batches 1 and 3 share rows" in watch({"rows.csv": rows}, "--batch week").error


def test_tables_of_counts_share_lines_by_chance(watch):
    files = {
        f"{seed}.csv": readings(400, seed).group_by(pl.col("x").round(2), "y").len("n").sort("x", "y")
        for seed in (1, 2)
    }
    assert column(watch(files, "--label y --counts n"), "rows") == [400, 400]
    assert "share rows" in watch({"3.csv": files["1.csv"]}, "--label y --counts n").error


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"1.csv": FIRST.rename({"x": "reading"})}, "no column 'x'"),
        ({"1.csv": FIRST, "2.csv": SECOND.rename({"x": "reading"})}, "only one has the column"),
        (
            {"1.csv": FIRST, "2.csv": SECOND.with_columns(x=pl.lit("high"))},
            "2.csv of column 'x' holds 'high'",
        ),
        ({"1.csv": FIRST.with_columns(pl.col("x") > 11)}, "column 'x' holds 'true'"),
    ],
)
def test_a_column_that_has_changed_is_named(watch, files, message):
    assert message in " ".join(watch(files).error.split())
