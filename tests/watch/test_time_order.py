"""The order in time of the names of batches."""

from datetime import date, datetime

import pytest

from maxwidth._base.errors import InputError
from maxwidth._columns.time_order import period_start, time_order


@pytest.mark.parametrize(
    "names",
    [
        "Jan Feb March Sept",
        "9 10 11",
        "1 2 11 12",
        "-2 -1 0",
        "run9 run10 run52",
        "0001 0002 0199 0200",
        "1001 1099 1100 1101",
        "week9 week10 week30",
        "Q1 Q2 Q3",
        "Dec2023 Jan2024",
        "Q4-2023 Q1-2024",
        "2023-W52 2024-W01",
        "12-2023 01-2024",
        "201012 201101",
        "20231231 20240131",
        "2023-12-31 2024-1-9 2024-1-10",
        "13-01-2024 02-02-2024",
        "01-02-2024 01-03-2024",
        "Tue_2024-01-02 Mon_2024-01-08",
        "2024-10-27T02:30+02:00 2024-10-27T02:10+01:00",
    ],
)
def test_names_are_put_in_the_order_of_time(names):
    given = names.split()[::-1]
    assert [given[place] for place in time_order(given)] == names.split()


@pytest.mark.parametrize(
    "names",
    [
        "before after",
        "data data2",
        "week1 week01",
        "1.9 1.10",
        "01-02-2024 02-01-2024",
        "31012024 01022024",
        "310124 010224",
        "1223 0124",
        "Dec23 Jan24",
        "Nov Dec Jan Feb",
        "Dec_30 Dec_31 Jan_1 Jan_2",
        "12-30 12-31 01-01",
        "w51 w52 w53 w1 w2",
        "Q4 Q1",
    ],
)
def test_names_that_could_be_in_two_orders_have_none(names):
    assert time_order(names.split()) is None


@pytest.mark.parametrize(
    ("value", "period", "start"),
    [
        (datetime(2024, 3, 3, 23, 59), "day", date(2024, 3, 3)),
        (date(2024, 3, 3), "week", date(2024, 2, 26)),
        ("2024-03-01T00:30+09:00", "month", date(2024, 3, 1)),
        (20240331, "month", date(2024, 3, 1)),
        ("2024-03", "month", date(2024, 3, 1)),
    ],
)
def test_a_period_is_named_by_its_first_day(value, period, start):
    assert period_start(value, period, "at") == start


@pytest.mark.parametrize("value", ["2024-03", 7, 1704061200, "March"])
def test_a_week_needs_a_day(value):
    with pytest.raises(InputError, match="A period needs dates or times, but column 'at' holds"):
        period_start(value, "week", "at")
