"""What a file declares about its columns, beyond their cells."""

import struct
from datetime import datetime
from pathlib import Path

import openpyxl
import pandas as pd
import polars as pl
import pyreadstat
import pytest

from maxwidth import InputError
from maxwidth._files.opening import open_table
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.scratch import Scratch


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def opened(*files):
    return open_table(files, Reading(), [], Scratch())


def cells(table, name):
    return table.frame.collect()[table.cell_keys[table.find(name)]].to_list()


def weigh(file, slot):
    with open(file, "r+b") as stream:
        stream.seek(76)
        stream.write(struct.pack("<i", slot))


def test_a_nominal_variable_needs_labels_for_most_of_its_values():
    frame = pd.DataFrame({name: [1.0, 2, 3, 4, 5] for name in ("ward", "pain", "stage", "age")})
    names = dict(enumerate("abcde", 1))
    pyreadstat.write_sav(
        frame,
        "a.sav",
        variable_value_labels={"ward": names, "pain": {1: "none", 5: "worst"}, "stage": names},
        variable_measure={"ward": "nominal", "pain": "nominal", "stage": "ordinal", "age": "nominal"},
    )
    assert opened("a.sav").nominal == {0}


def test_codes_that_spss_declares_missing():
    frame = pd.DataFrame({"a": [1, 9, 2.5], "b": [97.5, 1, 2], "c": [-70.0, 1, 2], "d": ["x", "NK", "y"]})
    ranges = {"a": [9, 8], "b": [{"lo": 97, "hi": 99}, -1], "c": [{"lo": -1e300, "hi": -1}], "d": ["NK"]}
    pyreadstat.write_sav(frame, "a.sav", missing_ranges=ranges)
    table = opened("a.sav")
    assert table.declared_missing == {0: (8, 9), 1: (-1, 97, 97.5, 98, 99), 2: (-70,), 3: ("NK",)}
    assert table.frame.collect().rows() == [
        (1, 1, None, None, "x"),
        (2, None, 1, 1, None),
        (3, 2.5, 2, 2, "y"),
    ]


@pytest.mark.parametrize("compress", [False, True])
@pytest.mark.parametrize(("letters", "slots"), [(3, 1), (20, 3), (300, 38)])
def test_the_weight_is_found_behind_long_texts(letters, slots, compress):
    frame = pd.DataFrame({"x": [1.0], "text": ["a" * letters], "n": [5.0], "y": [1.0]})
    labels = ["first", "a remark", None, None]
    pyreadstat.write_sav(
        frame, "a.sav", column_labels=labels, missing_ranges={"x": [8, 9]}, compress=compress
    )
    assert opened("a.sav").weight is None
    weigh("a.sav", slots + 2)
    assert opened("a.sav").weight == 2


def test_the_weight_of_a_portable_file():
    pyreadstat.write_por(pd.DataFrame({"X": [1.0], "FREQ": [5.0]}), "a.por")
    assert opened("a.por").weight is None
    text = "".join(Path("a.por").read_text("latin-1").splitlines())
    text = text.replace("70/1/X", "64/FREQ70/1/X")
    Path("a.por").write_text("".join(text[at : at + 80] + "\n" for at in range(0, len(text), 80)), "latin-1")
    assert opened("a.por").weight == 1


def test_declarations_follow_their_columns_when_files_are_joined():
    frame = pd.DataFrame({"x": [1.0, 2], "ward": [1.0, 2], "n": [3.0, 4]})
    pyreadstat.write_sav(frame, "a.sav", missing_ranges={"x": [8]})
    pyreadstat.write_sav(
        frame[["ward", "n", "x"]] + 2,
        "b.sav",
        missing_ranges={"x": [9]},
        variable_value_labels={"ward": {3: "eye", 4: "ear"}},
        variable_measure={"ward": "nominal"},
    )
    weigh("b.sav", 2)
    table = opened("a.sav", "b.sav")
    assert (table.nominal, table.declared_missing, table.weight) == ({1}, {0: (8, 9)}, 2)
    weigh("a.sav", 1)
    with pytest.raises(InputError, match=r"weighted by 'x' in a\.sav and by 'n' in b\.sav"):
        opened("a.sav", "b.sav")


def test_the_categories_of_pandas():
    levels = ["none", "low", "mid", "high"]
    frame = pd.DataFrame(
        {
            "grade": pd.Categorical(["mid", "high", None, "low"], levels, ordered=True),
            "ward": pd.Categorical([3, 1, 2, 3]),
            "stage": pd.Categorical([3, 1, 2, 3], ordered=True),
            "site": pd.Categorical(list("baba")),
        }
    )
    frame.to_parquet("a.parquet", row_group_size=2)
    frame[:2].assign(grade=frame.grade[:2].cat.remove_unused_categories()).to_parquet("b.parquet")
    for table in opened("a.parquet"), opened("b.parquet", "a.parquet"):
        assert (table.nominal, table.dtype(0), table.dtype(3)) == ({1}, pl.Enum(levels), pl.Categorical)
        assert cells(table, "grade")[-4:] == ["mid", "high", None, "low"]


def test_damaged_notes_of_pandas_are_named():
    pl.DataFrame({"x": [1]}).write_parquet("a.parquet", metadata={"pandas": "oops"})
    with pytest.raises(InputError, match="what pandas noted in it is damaged"):
        opened("a.parquet")


def test_a_moment_in_spss_keeps_its_milliseconds():
    moment = datetime(2024, 1, 1, 3, 4, 5, 123_000)
    # As SPSS stores it, since pyreadstat 1.3.4 would itself drop them in writing a datetime.
    seconds = (moment - datetime(1582, 10, 14)).total_seconds()
    pyreadstat.write_sav(pd.DataFrame({"x": [seconds]}), "a.sav", variable_format={"x": "DATETIME24.3"})
    assert cells(opened("a.sav"), "x") == [moment]


def test_columns_that_a_workbook_shows_as_percentages():
    book = openpyxl.Workbook()
    book.active.title = "empty"
    sheet = book.create_sheet("R&D")
    for column, form in enumerate(["0.00", "0%", '0.0"%"', "0.0%;[Red]-0.0%", r"0\%"], 3):
        sheet.cell(2, column, f"c{column}").number_format = "0%"
        for row in range(3, 7):
            sheet.cell(row, column, row / 100).number_format = form
    book.save("a.xlsx")
    table = opened("a.xlsx")
    assert table.shown_as_per_cent == {1, 3}
    assert cells(table, "c4") == ["0.03", "0.04", "0.05", "0.06"]
