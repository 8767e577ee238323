"""Numbers, times, durations and laboratory marks in cells."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import maxwidth as mw
from maxwidth._files.cells.measurement import read_measurement
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.table import Table


def read(cells, separator=",", **reading):
    frame = pl.LazyFrame({"column_1": pl.Series(cells, dtype=pl.String)}).with_row_index("row", 2)
    values = read_measurement(Table(frame, ["x"], Reading.of(reading), separator), 0).values
    return frame.select(values).collect().to_series()


def write(x, y=(0, 0, 1, 1)):
    pl.DataFrame({"x": x, "y": y}).write_csv("a.csv")


FIT = "fit a.csv --feature x --label y --method min-error --json"


@pytest.mark.parametrize(
    ("cells", "reading", "values"),
    [
        (["1,234", "0,5"], {}, [1.234, 0.5]),
        (["1,234", "0,567"], {}, [1.234, 0.567]),
        (["1,234", "1,000,000"], {}, [1234, 1e6]),
        (["1,234", "2.5"], {}, [1234, 2.5]),
        (["1,234"], {"decimal": "point"}, [1234]),
        (["1,234"], {"decimal": "comma"}, [1.234]),
        (["1.234"], {"decimal": "comma"}, [1234]),
        (["1.234", "987"], {}, [1.234, 987]),
        (["12,34,567.5", "1'000"], {}, [1234567.5, 1000]),
        (["-$5", "$-5", "+.5", "5.", "inf", "-Infinity"], {}, [-5, -5, 0.5, 5, np.inf, -np.inf]),
        (["-999", "-999.0", "ND", "1"], {"missing": ("-999", "nd")}, [None, None, None, 1]),
        (["-999", "5%", "0"], {"missing": ("-999",)}, [None, 5, 0]),
        (["9007199254740993", "", "1.0"], {}, [2**53 + 1, None, 1]),
        (["18,446,744,073,709,551,615", "0"], {}, [2**64 - 1, 0]),
        (["01/02/2024"], {"dates": "day-first"}, [date(2024, 2, 1)]),
        (["01/02/2024"], {"dates": "month-first"}, [date(2024, 1, 2)]),
        (
            ["1/31/2024 12:05 AM", "2/1/2024 1:05:09 pm"],
            {},
            [datetime(2024, 1, 31, 0, 5), datetime(2024, 2, 1, 13, 5, 9)],
        ),
        (["2024-03-31T01:30+01:00", "2024-03-31 00:30Z"], {}, [datetime(2024, 3, 31, 0, 30, tzinfo=UTC)] * 2),
        (["1.5 h", "1:30:00", "0 days 01:30:00", "90min"], {}, [timedelta(minutes=90)] * 4),
        (["-1 days +23:00:00", "-1:00:00", "-60 min"], {}, [timedelta(hours=-1)] * 3),
    ],
)
def test_cells_are_read_by_the_whole_columns_convention(cells, reading, values):
    assert read(cells, **reading).to_list() == values


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["987", "1,234"], "Row 3 .* '1,234', and no cell shows .* decimal='point' or decimal='comma'"),
        (["1.234", "987"], "whether the point marks decimals or thousands"),
        (["1.5", "1,5"], "Row 2 .* '1.5', but row 3 holds '1,5'"),
        (["1", "1,2,3"], "Row 3 .* not a number"),
        (["1", "(2)"], "not a number"),
        (["1", "1 2"], "not a number"),
        (["50%", "0.5"], "one unit"),
        (["$5", "€5"], "one unit"),
        (["1e999"], "beyond the largest float"),
        (["9007199254740993", "0.5"], "no 64-bit type holds it"),
        (["01/02/2024", "03/04/2024"], "dates='day-first' or dates='month-first'"),
        (["13/02/2024", "02/13/2024"], "either the day or the month first"),
        (["13/02/24"], "four digits"),
        (["2024-02-28", "2024-02-30"], "Row 3 .* not a date"),
        (["2024-02-28 10:00Z", "2024-02-28 10:00"], "an offset from UTC, or none"),
        (["2024-02-28 10:00:00.123456789", "9999-12-31"], "only from 1678 to 2262"),
        (["1:30"], "h:mm:ss"),
        (["999999 days"], "292 years"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_named(cells, message):
    with pytest.raises(mw.InputError, match=message):
        read(cells, ";")


PIECES = [
    *"0011259",
    *",.-+e<>=%$ '(:/)",
    "000",
    "2024-01-",
    "13/",
    "inf",
    "NA",
    " h",
    "t",
    "z",
    "٣",
    "9" * 19,
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join) | st.text(max_size=4), max_size=3))
def test_any_cells_give_values_or_an_input_error(cells):
    try:
        values = read(cells)
    except mw.InputError:
        return
    assert values.is_null().to_list() == [cell.strip().lower() in Reading().missing_words for cell in cells]


@given(st.lists(st.floats(allow_nan=False), max_size=4), st.sampled_from([",.", ".,", " ,", "'."]))
def test_a_float_is_read_back_exactly_in_any_convention(values, marks):
    values = [*values, 0.5]
    assert read([f"{x:,}".translate(str.maketrans(",.", marks)) for x in values]).to_list() == values


def test_a_late_decimal_is_kept(cli):
    Path("a.csv").write_text("x,y\n" + "1,0\n2,1\n" * 100_000 + "1.75,0\n")
    assert 1.75 < cli(FIT).json["rule"]["cuts"][0] < 2


@pytest.mark.parametrize(
    ("cells", "dtype", "cut", "width"),
    [
        ([str(2**60 + step) for step in range(4)], "int64", str(2**60 + 1), "2.0"),
        ([str(2**64 - 4 + step) for step in range(4)], "uint64", str(2**64 - 3), "2.0"),
        (
            [f"2024-03-01 10:00:00.00000000{n}" for n in range(4)],
            "datetime64[ns]",
            "2024-03-01T10:00:00.000000001",
            "2 ns",
        ),
        (
            [f"2024-03-01T1{n}:00+01:00" for n in range(4)],
            "datetime64[us, UTC]",
            "2024-03-01T10:30:00+00:00",
            "90 min",
        ),
        (["2024-03-01", "2024-03-02", "2024-03-06", "2024-03-07"], "datetime64[D]", "2024-03-04", "3 d"),
        (["1 h", "2 h", "4 h", "270 min"], "timedelta64[ns]", "3 h", "90 min"),
    ],
)
def test_hard_types_keep_every_digit_through_fit_and_predict(cli, cells, dtype, cut, width):
    write(cells)
    rule = cli(f"{FIT} --save rule.json").json["rule"]
    assert (rule["dtype"], rule["cuts"]) == (dtype, [cut])
    written = pl.read_csv(cli("predict rule.json a.csv").out.encode(), infer_schema=False)
    assert (written["x"].to_list(), written["prediction"].to_list()) == (cells, list("0011"))
    assert written["width"][-1] == width


def test_parquet_decimals_and_codes(cli):
    x = [Decimal("-999"), Decimal("1.001"), Decimal("1.002"), Decimal("1.004")]
    pl.DataFrame({"x": x, "whole": [-999, 1, 2, 4], "y": [1, 0, 0, 1]}).write_parquet("a.parquet")
    for feature, cut in (("x", 1.003), ("whole", 3)):
        result = cli(
            f"fit a.parquet --feature {feature} --label y --missing -999 --method min-error --json"
        ).json
        assert (result["rule"]["cuts"], result["certificate"]["missing"]) == ([cut], 1)


def test_readings_beyond_the_range_are_counted_and_said(cli):
    write(["<0.01", "< 0.01", "3", "7", ">1000"], [0, 0, 0, 1, 1])
    result = cli(FIT).json
    assert (result["rule"]["cuts"], result["certificate"]["rows"]) == ([5], 5)
    assert "2 readings below and 1 reading above the instrument's range" in result["notices"][0]


def test_a_cut_on_the_limit_itself_is_exact(cli):
    write(["<0.01", "0.01", "1000", ">1000"], [0, 1, 1, 0])
    rule = cli(f"{FIT} --max-cuts 2").json["rule"]
    assert (rule["cuts"], rule["equal"]) == ([0.01, 1000], ["above", "below"])


def test_a_cut_beyond_a_limit_is_an_error(cli):
    write(["1", "2", "<5", "9"])
    assert "Row 4 of column 'x' holds '<5', and the cut at 3.5 lies beyond that limit" in cli(FIT).error
    write(["1", "2", "3", ">10"])
    assert "'>10', and the cut at 20" in cli("certify a.csv --label y --feature x --above 20").error
    Path("rule.json").write_text(mw.Rule([20], False, feature="x").to_json())
    assert "'>10', and the cut at 20" in cli("predict rule.json a.csv").error


def test_a_code_stops_the_fit_until_it_is_declared(cli):
    write([-999, 5000, 6000, 9000, 9500], [1, 0, 0, 1, 1])
    assert "say --missing x=-999. If it is a reading, say --real x=-999." in cli(FIT).error
    assert cli(f"{FIT} --missing x=-999").json["certificate"]["rows"] == 4
    assert cli(f"{FIT} --real x=-999").json["certificate"]["rows"] == 5
    assert not any("missing=" in notice for notice in cli(f"{FIT} --missing=-999").json["notices"])


def test_a_code_spares_the_labels_unless_it_is_a_third(cli):
    write([0, 1, 8, 9])
    assert cli(f"{FIT} --missing 0").json["certificate"]["rows"] == 3
    write([1, 2, 7, 8], [0, 9, 1, 1])
    assert cli(f"{FIT} --missing 9").json["certificate"]["missing"] == 1


def test_missing_values_in_one_class_are_noticed():
    y = np.arange(200) % 2
    uneven, even = (
        mw.fit(np.where(gone, np.nan, y), y).notices
        for gone in (np.arange(200) % 4 == 1, np.arange(200) < 50)
    )
    assert "50.0% of the rows labelled 1, against 0.0%" in uneven[1]
    assert not any("commoner" in notice for notice in even)


def test_a_code_matches_its_own_value_and_no_other():
    huge = [str(2**53 + step) for step in (0, 1, 3)]
    assert read(huge, missing=(huge[1],)).to_list() == [2**53, None, 2**53 + 3]
    assert read(["-999,90", "1,5"], missing=("-999,9",)).to_list() == [None, 1.5]


def test_durations_follow_the_decimal_mark():
    assert read(["1,5 h"])[0] == timedelta(minutes=90)
    for cell, reading in (("1,500 s", {}), ("1.500 s", {"decimal": "comma"})):
        with pytest.raises(mw.InputError, match="mark for thousands"):
            read([cell], **reading)


def test_a_row_of_data_is_not_taken_for_the_header(cli):
    Path("a.csv").write_text(",x,x\nA,1,1\nC,NA,redo\nD,4,4\n")
    Path("rule.json").write_text(mw.Rule([2], False).to_json())
    assert len(cli("predict rule.json a.csv --feature #2").out.splitlines()) == 4


@pytest.mark.parametrize("zone", ["", "T23:59:58-05:00"])
def test_the_first_and_last_years_can_be_shown_and_drawn(cli, zone):
    write([f"{day}{zone}" for day in ("0001-01-01", "9999-12-30", "9999-12-31", "9999-12-31")])
    assert cli(f"{FIT} --report a.html --save rule.json").json["certificate"]["misclassified"] == 0
    assert "9999-12-3" in cli("export rule.json --to sql").out
