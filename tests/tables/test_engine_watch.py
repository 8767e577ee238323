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


@pytest.mark.parametrize("more", [{"counts": "n"}, {"cluster": "patient"}], ids=["counts", "clusters"])
def test_periods_give_the_result_in_memory(lazy, more):
    found, expected = (
        mw.watch(result(), rows, batch="at", period="week", label="y", **more)
        for rows in (lazy(ROWS.to_arrow()), ROWS)
    )
    assert expected.table["batch"][0] == date(2024, 1, 15)
    assert_same(found, expected)


def test_a_column_of_another_type_is_named(lazy):
    frame = lazy(ROWS.with_columns(reading=pl.col("x").cast(pl.String)).to_arrow())
    with pytest.raises(mw.InputError, match="Column 'reading' cannot be used"):
        mw.watch(result(), frame, feature="reading")
