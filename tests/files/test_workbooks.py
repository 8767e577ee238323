"""Cells whose stored value differs from what a spreadsheet shows."""

import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900

FIT = "fit a.xlsx --feature x --label y --method min-error --json"


def save(cells, epoch=CALENDAR_WINDOWS_1900):
    book = openpyxl.Workbook()
    book.epoch = epoch
    for row in [("x", "y"), *zip(cells, (0, 0, 1, 1), strict=True)]:
        book.active.append(row)
    book.save("a.xlsx")


@pytest.mark.parametrize("epoch", [CALENDAR_WINDOWS_1900, CALENDAR_MAC_1904])
@pytest.mark.parametrize(
    ("cells", "cut"),
    [
        ([timedelta(minutes=minutes) for minutes in (-50, -20, -10, 5)], "-15 min"),
        ([timedelta(days=days) for days in (0.5, 2, 100, 400)], "51 d"),
        (["NA", time(8), time(10), time(12)], "9 h"),
        ([date(1904, 4, day) for day in (1, 2, 4, 5)], "1904-04-03"),
    ],
)
def test_durations_times_of_day_and_early_dates(cli, cells, cut, epoch):
    save(cells, epoch)
    assert cli(FIT).json["rule"]["cuts"] == [cut]


@pytest.mark.parametrize(
    ("cells", "flag"),
    [
        ([1500, 2500, "3.500", 4500], "--decimal comma"),
        ([date(2024, 3, 2), date(2024, 4, 2), "13/05/2024", "14/05/2024"], "--dates day-first"),
    ],
)
def test_text_that_the_spreadsheet_did_not_convert_needs_a_flag(cli, cells, flag):
    save(cells)
    assert flag in cli(FIT).error
    assert cli(f"{FIT} {flag}").json["certificate"]["misclassified"] == 0


def test_a_zip_archive_is_named_as_one(cli):
    with zipfile.ZipFile("a.xlsx", "w") as archive:
        archive.writestr("a.csv", "x,y")
    assert "Unpack it first" in cli(FIT).error


@pytest.mark.parametrize("epoch", [CALENDAR_WINDOWS_1900, CALENDAR_MAC_1904])
def test_dates_and_durations_in_one_column_keep_their_kinds(cli, epoch):
    book = openpyxl.Workbook()
    book.epoch = epoch
    others = [date(2024, 3, 1), timedelta(hours=30), time(8, 30), datetime(2024, 3, 1, 9)]
    for row in [
        ("x", "y", "z"),
        *zip([date(2024, 1, day) for day in (1, 2, 4, 5)], (0, 0, 1, 1), others, strict=True),
    ]:
        book.active.append(row)
    book.active["C5"].number_format = "h:mm"
    book.save("a.xlsx")
    assert cli(f"{FIT} --save rule.json").json["rule"]["cuts"] == ["2024-01-03"]
    written = [line.split(",")[2] for line in cli("predict rule.json a.xlsx").out.splitlines()]
    assert written == ["z", "2024-03-01", "30:00:00", "8:30:00", "2024-03-01 09:00:00"]
    assert "of column 'z' holds" in cli(FIT.replace("feature x", "feature z")).error


@pytest.mark.parametrize(("left", "stray"), [(0, None), (2, None), (30, "XFD900000")])
def test_a_merged_cell_stands_for_each_row_that_it_spans(cli, left, stray):
    book = openpyxl.Workbook()
    sheet = book.active
    rows = [["Study of 2024"], [], ["id", "y", "x"], [None, None, "mg/dL"]]
    rows += [
        ["a", 0, 1],
        [None, None, 2],
        [None, None, 3],
        [None, 0, 4],
        ["b", 1, 6],
        [None, 1, 7],
        ["c", 1, 8],
        [],
    ]
    for row in [*rows, [], ["All the values were checked twice."]]:
        sheet.append([None] * left + row)
    spans = [
        (1, 2, 1, 3),
        (3, 4, 1, 1),
        (3, 4, 2, 2),
        (5, 7, 1, 1),
        (5, 7, 2, 2),
        (9, 10, 1, 1),
        (14, 15, 1, 3),
    ]
    for top, bottom, first, last in [*spans, *((11, 12, column, column) for column in (1, 2, 3))]:
        sheet.merge_cells(start_row=top, end_row=bottom, start_column=left + first, end_column=left + last)
    if stray:
        book.create_sheet()[stray] = "oops"
    book.save("a.xlsx")
    assert cli(f"{FIT} --save rule.json").json["certificate"]["rows"] == 7
    written = [line.rsplit(",", 2)[0] for line in cli("predict rule.json a.xlsx").out.splitlines()]
    assert written == ["id,y,x", "a,0,1", "a,0,2", "a,0,3", ",0,4", "b,1,6", "b,1,7", "c,1,8"]
