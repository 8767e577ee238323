"""The watch on lazy frames."""

from datetime import date, datetime

import polars as pl
import pytest

import maxwidth as mw
from drifting import KINDS, SINCE, label_of, result

ROWS = SINCE.with_columns(
    pl.when(pl.col("patient") % 7 > 0).then("y").alias("y"),
    pl.when(pl.col("patient") % 50 > 0).then("x").alias("x"),
    pl.when(pl.col("patient") % 11 > 0).then("site").alias("site"),
    at=pl.lit(datetime(2023, 12, 30)) + pl.duration(hours=pl.col("patient")),
    n=pl.col("patient") % 3,
)
# A count repeats its patient's row.
COUNTED = {"counts": "n", "independent": True}


def assert_same(found, expected):
    """An engine rounds the readings from which the shift is estimated."""
    assert found.to_dict() | {"shift": None} == expected.to_dict() | {"shift": None}
    if expected.shift:
        assert found.shift.distance == pytest.approx(expected.shift.distance, rel=0.1)
        assert (found.shift.since, found.shift.rows) == (expected.shift.since, expected.shift.rows)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_rule_gives_the_result_in_memory(lazy, kind):
    found, expected = (
        mw.watch(result(kind), rows, batch="month", label=label_of(kind))
        for rows in (lazy(ROWS.to_arrow()), ROWS)
    )
    assert expected.alarms
    assert_same(found, expected)


@pytest.mark.parametrize("more", [COUNTED, {"cluster": "patient"}], ids=["counts", "clusters"])
@pytest.mark.usefixtures("dask_workers")
def test_periods_give_the_result_in_memory(lazy, more):
    found, expected = (
        mw.watch(result(), rows, batch="at", period="week", label="y", **more)
        for rows in (lazy(ROWS.to_arrow()), ROWS)
    )
    assert expected.table["batch"][0] == date(2024, 1, 15)
    assert_same(found, expected)


@pytest.mark.parametrize("more", [{}, COUNTED, {"cluster": "patient"}], ids=str)
def test_a_stuck_gauge_gives_the_result_in_memory(lazy, more):
    rows = ROWS.with_columns(
        x=pl.when(pl.col("month") == "Mar").then(10.0).otherwise("x"),
        at=pl.col("at") + pl.duration(seconds=pl.int_range(pl.len())),
    )
    found, expected = (
        mw.watch(result("limits"), own, batch="at", period="week", **more)
        for own in (lazy(rows.to_arrow()), rows)
    )
    assert "repeated" in [one.check for one in expected.alarms]
    assert found.table["repeated"].to_list() == pytest.approx(expected.table["repeated"].to_list())


def test_a_large_table_gives_only_the_readings_that_are_often_repeated(monkeypatch):
    monkeypatch.setattr("maxwidth._sources.engines.batches._MOST_READINGS", 100)
    rows = ROWS.with_columns(x=pl.when(pl.col("month") == "Mar").then(10.0).otherwise("x"))
    seen = mw.watch(result("limits"), rows.lazy(), batch="month")
    assert seen.table["repeated"].to_list() == [0, 0, 499 / 500, 0, 0]


def test_a_column_of_another_type_is_named(lazy):
    frame = lazy(ROWS.with_columns(reading=pl.col("x").cast(pl.String)).to_arrow())
    with pytest.raises(mw.InputError, match="Column 'reading' cannot be used"):
        mw.watch(result(), frame, feature="reading")
