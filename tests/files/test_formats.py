"""Formats beyond separated text, files with awkward names, and files that are given twice."""

import bz2
import gzip
import io
import json
import lzma
import os
import pickle
import sqlite3
import sys
import tarfile
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyreadstat
import pytest

from maxwidth import InputError
from maxwidth._files.opening import open_table
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.scratch import Scratch

X, Y = [1.5, 2.5, 3.5, 6.5, 7.5, 8.5], [0, 0, 0, 1, 1, 1]
TEXT = "x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))
FIT = "--feature x --label y --json"


def counted(found):
    return found["rule"]["cuts"], found["certificate"]["rows"], found["certificate"]["missing"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_json_lines_may_have_gaps_nan_and_new_fields(cli, pack):
    records = [{"x": x, "y": bool(y)} for x, y in zip(X, Y, strict=True)]
    records += [{"y": True, "x": np.nan, "more": {"a": [1]}}, {"x": None, "y": False}, {}]
    Path("a").write_bytes(pack("\n\n".join(map(json.dumps, records)).encode("utf-8-sig")))
    assert counted(cli(f"fit a {FIT} --save rule.json").json) == ([5], 6, 3)
    assert cli("predict rule.json a").out.splitlines()[6:8] == [
        "8.5,true,,true,3.5",
        'nan,true,"{""a"": [1]}",,',
    ]


def test_a_bad_line_of_json_is_named(cli):
    Path("a").write_text('{"x": 1, "y": 0}\n{"x": 2, "y": 0}\n{"x": 3,\n')
    assert "Line 3 is not JSON" in cli(f"fit a {FIT}").error


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_value_labels_and_declared_missing_values(cli, write):
    spss = write is pyreadstat.write_sav
    frame = pd.DataFrame({"x": [*X, -9 if spss else "a"], "y": [*Y, 1], "site": [1, 2] * 3 + [1]})
    missing = {"missing_ranges": {"x": [-9]}} if spss else {"missing_user_values": {"x": ["a"]}}
    labels = {"y": {0: "well", 1: "ill"}, "site": {1: "north", 2: "south"}, "x": {2: "low"}}
    write(frame, "a", variable_value_labels=labels, **missing)
    for positive in ("", "--positive ill", "--positive 1"):
        found = cli(f"fit a {FIT} --by site --save rule.json {positive}").json
        assert (counted(found), found["rule"]["labels"]) == (([5], 6, 1), ["well", "ill"])
    assert [group["group"] for group in found["groups"]] == ["north", "south"]
    certify = "certify a --label y --rule rule.json --json"
    assert cli(f"{certify} --pooled").json["certificate"] == found["certificate"]
    assert [group["group"] for group in cli(certify).json["groups"]] == ["north", "south"]
    assert cli("predict rule.json a").out.splitlines()[-2:] == ["8.5,1,2,ill,3.5", ",1,1,,"]


@pytest.mark.parametrize("write", [pyreadstat.write_xport, pyreadstat.write_por])
def test_transport_files(cli, write, monkeypatch):
    write(pd.DataFrame({"x": [*X, None], "y": [*Y, 1]}), "a")
    assert counted(cli(f"fit a {FIT}").json) == ([5], 6, 1)
    Path("cut").write_bytes(Path("a").read_bytes()[:300])
    assert "file cannot be read" in cli(f"fit cut {FIT}").error
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    assert "needs the extra 'stats'" in cli(f"fit a {FIT}").error


def written(write):
    write(file := io.BytesIO())
    return file.getvalue()


def database():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE t (x, y)")
        return connection.serialize()


def archive(file):
    entry = tarfile.TarInfo("a.csv")
    entry.size = len(rows := f"id,{TEXT}".encode())
    with tarfile.open(fileobj=file, mode="w") as packed:
        packed.addfile(entry, io.BytesIO(rows))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ARFF", b"% About\n\n@RELATION demo\n@attribute x numeric\n@data\n1,0\n"),
        ("JSON", json.dumps([{"x": 1, "y": 0}], indent=1).encode()),
        ("XML", b'<?xml version="1.0"?><rows/>'),
        ("R (.rds", gzip.compress(b"X\n\0\0\0\3")),
        ("SQLite", database()),
        ("Arrow", written(pl.DataFrame({"x": X}).write_ipc)),
        ("NumPy", written(lambda file: np.save(file, X))),
        ("Python pickle", pickle.dumps(X)),
        ("bzip2", bz2.compress(TEXT.encode())),
        ("xz", lzma.compress(TEXT.encode())),
        ("tar", written(archive)),
        ("gzip twice", gzip.compress(gzip.compress(TEXT.encode()))),
        ("UTF-16 with no mark", TEXT.encode("utf-16-le")),
        ("a late bad byte", TEXT.encode() + b"1,0\n" * 50_000 + b"2,\xe8\n"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_any_other_file_gets_one_error(cli, name, content):
    Path("a.csv").write_bytes(content)
    message = "a.csv: The file is not a table of utf-8 text, nor in another format that maxwidth reads."
    assert message in cli(f"fit a.csv {FIT}").error
    with pytest.raises(InputError, match=message):
        open_table(["a.csv"], Reading(), [], Scratch())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "text", [TEXT, "\n".join(json.dumps({"x": x, "y": y}) for x, y in zip(X, Y, strict=True))]
)
def test_a_byte_order_mark_is_dropped_in_any_encoding(cli, encoding, text):
    Path("a").write_bytes(f"\ufeff{text}".encode(encoding))
    assert counted(cli(f"fit a {FIT} --encoding {encoding}").json) == ([5], 6, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("name", ["file:a", "s3:a", "~", os.fsdecode(b"caf\xe9")])
def test_any_name_is_a_local_file(cli, name):
    Path(f"{name}.csv").write_text(TEXT)
    Path("b.csv").write_text("x,y\n9.5,1\n")
    Path(f"{name}.pq").write_bytes(written(pl.read_csv(TEXT.encode()).write_parquet))
    assert counted(cli(f"fit {name}.csv b.csv {FIT}").json) == ([5], 7, 0)
    assert counted(cli(f"fit {name}.pq {FIT}").json) == ([5], 6, 0)


def test_no_row_counts_twice_in_silence(cli):
    Path("parts").mkdir()
    Path("parts/a.csv").write_text(TEXT)
    os.link("parts/a.csv", "parts/b.csv")
    assert counted(cli(f"fit parts {FIT}").json) == ([5], 6, 0)
    assert "would overwrite the input" in cli(f"fit parts/a.csv {FIT} --save parts/b.csv").error
    Path("copy.csv").write_text(TEXT)
    assert "would count twice" in cli(f"fit parts copy.csv {FIT}").error
    Path("parts/a.csv.gz").write_bytes(gzip.compress(TEXT.encode()))
    assert "would count twice" in cli(f"fit parts/a.* {FIT}").error
    Path("parts/b.csv").unlink()
    assert "would count twice" in cli(f"fit parts {FIT}").error


def workbook(**cells):
    book = openpyxl.Workbook()
    for row in [("x", "y"), *zip(X, Y, strict=True)]:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save("a")


@pytest.mark.parametrize("place", ["AU1048576", "XFD1048576", "C900000"])
def test_a_stray_cell_far_away_costs_nothing(cli, place):
    workbook(**{place: "oops"})
    found = cli(f"fit a {FIT}").json
    assert counted(found) == ([5], 6, 0)
    assert found["notices"][0] == f"Row {place.lstrip('ACDFUX')} is a note, and was left out: 'oops'."


@pytest.mark.parametrize("error", [b"#SPILL!", b"#CALC!", b"#FIELD!"])
def test_a_newer_error_value_is_missing(cli, error):
    workbook(A2="#REF!")
    with zipfile.ZipFile("a") as old, zipfile.ZipFile("b", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"#REF!", error))
    assert counted(cli(f"fit b {FIT}").json) == ([5], 5, 1)


def test_yes_is_positive_whatever_its_code(cli):
    pyreadstat.write_sav(
        pd.DataFrame({"x": X, "y": Y}), "a", variable_value_labels={"y": {0: "Yes", 1: "No"}}
    )
    assert cli(f"fit a {FIT}").json["rule"]["labels"] == ["No", "Yes"]
