"""`limits`, and a gauge that sticks at one good value."""

import json
import pickle
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import maxwidth as mw

STORED = Path(__file__).parents[1] / "data" / "stored_in_format_2"


def gauge(seed, size, digits):
    x = np.random.default_rng(seed).normal(10, 1, size).round(digits)
    return pl.DataFrame({"x": x, "row": np.arange(size)})


def stuck(rows, since):
    return rows.with_columns(x=pl.when(pl.col("row") >= since).then(10.0).otherwise("x"))


@pytest.mark.parametrize("size", [1, 10, 100])
@pytest.mark.parametrize("digits", [0, 1, 8])
def test_a_stuck_gauge_raises_an_alarm_and_a_coarse_one_does_not(digits, size):
    limits = mw.limits(gauge(0, 500, digits)["x"], coverage=0.95)
    rows = gauge(1, 400, digits).with_columns(lot=pl.col("row") // size)
    assert not mw.watch(limits, rows, batch="lot").alarms
    [alarm] = mw.watch(limits, stuck(rows, 300), batch="lot").alarms
    assert (alarm.check, "may be stuck" in alarm.sentence) == ("repeated", True)
    assert abs(alarm.began * size - 300) <= 10
    assert alarm.batch * size < 330


def test_one_batch_that_sticks_half_way():
    limits = mw.limits(gauge(0, 500, 3)["x"], coverage=0.95, direction="lower")
    assert mw.watch(limits, stuck(gauge(1, 400, 3), 200)).alarms[0].check == "repeated"


def test_a_cluster_s_readings_may_all_be_equal():
    def parts(seed):
        return pl.concat([gauge(seed, 300, 3)] * 20).with_columns(lot=pl.col("row") // 5)

    limits = mw.limits(parts(0), feature="x", cluster="row", coverage=0.9)
    assert not mw.watch(limits, parts(1), batch="lot", cluster="row").alarms
    assert mw.watch(limits, stuck(parts(1), 250), batch="lot", cluster="row").alarms[0].began == 50


def test_files_of_one_value_are_an_alarm_and_no_copies(cli):
    gauge(0, 500, 2).write_csv("old.csv")
    assert cli("limits old.csv --feature x --coverage 0.95 --save limits.json").status == 0
    for week in (1, 2, 3):
        stuck(gauge(week, 100, 2), 100 if week == 1 else 0).select("x").write_csv(f"week_{week}.csv")
    outcome = cli("watch limits.json week_1.csv week_2.csv week_3.csv --json")
    [alarm] = json.loads(outcome.out)["alarms"]
    assert (outcome.status, alarm["check"], alarm["began"]) == (3, "repeated", "week_2.csv")


@pytest.mark.parametrize(
    "old", [STORED / "limits.json", pickle.loads((STORED / "limits.pickle").read_bytes())]
)
def test_limits_that_were_stored_without_the_promise_keep_their_others(old):
    assert [one.name for one in mw.watch(old, gauge(0, 50, 1), feature="x").checks] == ["flagged", "missing"]
