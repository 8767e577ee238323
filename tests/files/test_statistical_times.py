"""Dates and durations as SPSS, Stata and SAS store them, and as they write them to CSV."""

import struct
from datetime import date, datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

FIT = "--feature x --label y --method min-error --json"
SAV, POR, DTA, XPT = pyreadstat.write_sav, pyreadstat.write_por, pyreadstat.write_dta, pyreadstat.write_xport
HOUR, DAY = 3600, 86_400
NEW_YEAR = (date(2024, 1, 1) - date(1960, 1, 1)).days
SPSS_NEW_YEAR = (datetime(2024, 1, 1) - datetime(1582, 10, 14)).total_seconds()


def store(write, display, low, high, name="a"):
    frame = pd.DataFrame({"X": [low, high, np.nan], "y": [0.0, 1, 1]})
    write(frame, name, variable_format={"X": display})


@pytest.mark.parametrize(
    ("write", "display", "low", "high", "cut"),
    [
        (SAV, "TIME8", 24 * HOUR, 26 * HOUR, "25 h"),
        (SAV, "TIME8", 8 * HOUR, 10 * HOUR, "9 h"),
        (SAV, "TIME11.2", -3.5, 0.5, "-1500 ms"),
        (SAV, "DTIME11", DAY, 5 * DAY, "3 d"),
        (POR, "TIME8", 24 * HOUR, 26 * HOUR, "25 h"),
        (SAV, "EDATE10", SPSS_NEW_YEAR, SPSS_NEW_YEAR + 2 * DAY, "2024-01-02"),
        (SAV, "MOYR8", SPSS_NEW_YEAR, SPSS_NEW_YEAR + 60 * DAY, "2024-01-31"),
        (SAV, "DATETIME20", SPSS_NEW_YEAR, SPSS_NEW_YEAR + HOUR, "2024-01-01T00:30:00"),
        (XPT, "TIME8.", 24 * HOUR, 26 * HOUR, "25 h"),
        (XPT, "MMSS5.", 60, 180, "2 min"),
        (XPT, "DATE9.", NEW_YEAR, NEW_YEAR + 2, "2024-01-02"),
        (XPT, "WORDDATE18.", -3, -1, "1959-12-30"),
        (XPT, "E8601DA10.", NEW_YEAR, NEW_YEAR + 2, "2024-01-02"),
        (XPT, "DTDATE9.", NEW_YEAR * DAY, NEW_YEAR * DAY + HOUR, "2024-01-01T00:30:00"),
        (XPT, "TOD8.", NEW_YEAR * DAY, NEW_YEAR * DAY + HOUR, "2024-01-01T00:30:00"),
        (XPT, "BEST12.", 1, 3, 2),
        (DTA, "%tdDD/NN/CCYY", NEW_YEAR, NEW_YEAR + 2, "2024-01-02"),
        (DTA, "%-td", NEW_YEAR, NEW_YEAR + 2, "2024-01-02"),
        (
            DTA,
            "%tcDDmonCCYY_HH:MM",
            NEW_YEAR * DAY * 1000,
            (NEW_YEAR * DAY + 2) * 1000,
            "2024-01-01T00:00:01",
        ),
        (DTA, "%tC", (NEW_YEAR * DAY + 27) * 1000, (NEW_YEAR * DAY + 29) * 1000, "2024-01-01T00:00:01"),
        (DTA, "%tcHH:MM:SS", 24_000 * HOUR, 26_000 * HOUR, "25 h"),
        (DTA, "%tw", 64 * 52, 64 * 52 + 2, "2024-01-08"),
        (DTA, "%tm", 64 * 12, 64 * 12 + 2, "2024-01-31"),
        (DTA, "%tq", -1, 0, "1959-11-16"),
        (DTA, "%ty", 2020, 2024, 2022),
    ],
)
def test_stored_times(cli, write, display, low, high, cut):
    store(write, display, low, high)
    found = cli(f"fit a {FIT}").json
    assert (found["rule"]["cuts"], found["certificate"]["missing"]) == ([cut], 1)


def test_a_date_that_stata_keeps_as_a_float(cli):
    frame = pd.DataFrame({"x": np.float32([NEW_YEAR, NEW_YEAR + 2]), "y": [0, 1]})
    frame.to_stata("a", write_index=False)
    Path("a").write_bytes(Path("a").read_bytes().replace(b"%9.0g", b"%td\0\0", 1))
    assert cli(f"fit a {FIT}").json["rule"]["cuts"] == ["2024-01-02"]


def test_durations_within_a_day_and_beyond_it_are_read_together(cli):
    store(SAV, "TIME8", 2 * HOUR, 22 * HOUR, "a")
    store(SAV, "TIME8", 20 * HOUR, 30 * HOUR, "b")
    assert cli(f"fit a b {FIT}").json["rule"]["cuts"] == ["21 h"]


def test_a_number_that_is_no_date_is_named(cli):
    store(DTA, "%td", 1, 99_999_999)
    assert "Row 2 of column 'X' holds 1e+08, which its format makes a time" in cli(f"fit a {FIT}").error


@pytest.mark.parametrize("encoding", ["latin-1", "latin_1", "L1", "ISO-8859-15", "cp1252"])
def test_an_encoding_goes_by_any_of_its_names(cli, encoding):
    SAV(pd.DataFrame({"x": [1.0, 3], "y": ["bien", "d?c?s"]}), "a")
    content = Path("a").read_bytes().replace(b"d?c?s", "décès".encode("latin-1"))
    Path("a").write_bytes(content.replace(struct.pack("<i", 65001), struct.pack("<i", 1251)))
    found = cli(f"fit a {FIT} --positive décès --encoding {encoding}").json
    assert found["rule"]["labels"] == ["bien", "décès"]


@pytest.mark.parametrize(
    ("low", "high", "cut"),
    [
        ("01jan2024", "3JAN2024", "2024-01-02"),
        ("01-Jan-2024", "03-JAN-2024", "2024-01-02"),
        ("01JAN2024:12:30:00", "01JAN2024:02:30:00.000 PM", "2024-01-01T13:30:00"),
        ("01jan2024 12:30:00", "01-JAN-2024 14:30:00.00", "2024-01-01T13:30:00"),
        ("1 00:00:00", "01 02:00:00", "25 h"),
        ("-1 02:00:00", "-1 00:00:00", "-25 h"),
        (" 24:00:00", "26:00:00.00", "25 h"),
    ],
)
def test_times_in_csv(cli, low, high, cut):
    Path("a.csv").write_text(f"x,y\n{low},0\n{high},1\n.,1\n")
    assert cli(f"fit a.csv {FIT}").json["rule"]["cuts"] == [cut]


@pytest.mark.parametrize("cell", ["01JAN24", "01JAN24:12:30:00"])
def test_a_year_of_two_digits_is_refused(cli, cell):
    Path("a.csv").write_text(f"x,y\n{cell},0\n{cell},1\n")
    assert "does not show its year" in cli(f"fit a.csv {FIT}").error
