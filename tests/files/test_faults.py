"""Damaged files, limits, and the ways in which a run can be cut short."""

import csv
import errno
import gzip
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import maxwidth as mw
from maxwidth._files.formats import decoding, dialects, sheet_xml
from maxwidth._files.formats.parquet import sink
from maxwidth._files.layout import header as layout
from maxwidth._files.opening import open_table
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.scratch import Scratch

FIT = "fit a --feature x --label y"
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and file size limits")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"x,y\n", "holds no labels"),
        (b"y,x\n0,1\n1,2,5\n", "Row 3 has 3 cells, but the header has 2"),
        (b"y,x,\n0,1,\n1,2,5,\n", "Row 3 has 4 cells"),
        (b'x,y,note\n1,0,"big\n2,1,\n3,1,"small" one\n', "Row 2 opens a quote"),
        (b"Title\n\nx,y\n1,0\n\nlow,1\n", "Row 6 of column 'x' holds 'low'"),
        (gzip.compress(b"x,y\n1,0\n" * 9, mtime=0)[:-9], "gzip file is damaged"),
        (b"PK\3\4 and no more", "no .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0", ".xlsx with no password"),
        (b"PAR1 and no more", "a: This Parquet file cannot be read"),
    ],
)
def test_a_damaged_file_is_named(cli, content, message):
    Path("a").write_bytes(content)
    assert message in cli(FIT).error


def test_limits_are_stated(cli, monkeypatch):
    Path("a").write_bytes(b"x,y\n" + b"1,0\n" * 300 + b"1" * (decoding.LONGEST_LINE + 1) + b",1\n")
    assert "longer than 16,777,216 characters" in cli(FIT).error
    Path("a").write_text("x,y" + ",z" * layout.MOST_COLUMNS)
    assert "at most 100,000 can be read" in cli(FIT).error
    assert "to 10,000" in cli(f"{FIT} --max-cuts 10001").error
    book = openpyxl.Workbook()
    for place in range(1, 8000):
        book.active.cell(place, place, 1)
    book.save("a")
    assert "cells in 7,999 rows and 7,999 columns" in cli(FIT).error
    monkeypatch.setattr(sheet_xml, "MOST_UNPACKED", 2**20)
    with zipfile.ZipFile("a", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 2**21)
    assert "unpacks to 2 MiB" in cli(FIT).error


def opened(content):
    scratch = Scratch()
    (path := scratch()).write_bytes(content)
    table = open_table([str(path)], Reading(), ["x", "y"], scratch)
    rows = {row: [cell or "" for cell in cells] for row, *cells in table.frame.collect().rows()}
    return table.names, rows, {line.row for line in table.skipped}


@given(
    st.lists(st.sampled_from([*b'xy1,,;\t|"" \r\n\n\0\xe9']), max_size=30).map(bytes) | st.binary(max_size=20)
)
def test_any_bytes_give_a_table_or_an_input_error(content):
    try:
        names, rows, _ = opened(content)
    except mw.InputError:
        return
    assert names
    assert all(len(row) >= len(names) for row in rows.values())


@given(
    st.lists(st.lists(st.text('a1 ,;|\t"\r\n', max_size=4), min_size=3, max_size=3), max_size=4),
    st.sampled_from(dialects.SEPARATORS),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([[], [["A title"], []]]),
)
def test_what_a_csv_writer_wrote_is_read_back(rows, separator, end, title):
    def line(row):
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerow(row)
        return text.getvalue().removesuffix("\r\n") + end

    content = "".join(map(line, [*title, ["x", "y", "note"], *rows])).encode()
    names, read, named = opened(content)
    written = {number: row for number, row in enumerate(rows, len(title) + 2) if "".join(row).strip()}
    assert (names, read) == (
        ["x", "y", "note"],
        {number: written[number] for number in written.keys() - named},
    )


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)
    | st.sampled_from(["below", "1 h", "2024-01-01", "int64", "datetime64[s, UTC]", "timedelta64[D]", 10**400]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)  # fmt: skip


@given(st.sampled_from(["format", "feature", "cuts", "equal", "starts_positive", "labels", "dtype"]), JSON)
def test_any_edit_of_a_rule_gives_a_rule_or_names_a_field(field, value):
    saved, message = mw.Rule([1], False).to_dict() | {field: value}, field
    try:
        rule = mw.Rule.from_json(json.dumps(saved))
        assert mw.Rule.from_json(rule.to_json()) == rule
    except mw.InputError as error:
        message = str(error)
    assert field in message


@pytest.fixture
def predicting(tmp_path):
    (tmp_path / "a.csv").write_text("x\n" + "1.5\n" * 300_000)
    (tmp_path / "rule.json").write_text(mw.Rule([1], False, feature="x").to_json())
    (tmp_path / "out.csv").write_text("x,prediction,width\n")
    (tmp_path / "tmp").mkdir()

    def start(*words, **options):
        # Without -B, a limit on the size of files would leave broken bytecode behind.
        command = [sys.executable, "-B", "-m", "maxwidth", "predict", "rule.json", *words]
        environment = os.environ | {"TMPDIR": str(tmp_path / "tmp")}
        return subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, env=environment, **options)

    yield start
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.csv", "out.csv", "rule.json", "tmp"]
    assert (tmp_path / "out.csv").read_text() == "x,prediction,width\n"


@posix
def test_a_closed_pipe_ends_in_silence(predicting):
    with predicting("a.csv", stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"x,prediction,width\n"
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


@posix
@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
def test_a_full_disk_leaves_the_old_file(predicting, name):
    import resource

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    mw.Rule([1], False).predict([1.5])  # so that no kernel is left to cache
    with predicting("a.csv", "--output", name, preexec_fn=little_room) as process:
        assert f"Error: Could not write {name}: File too large" in process.stderr.read().decode()
    assert process.returncode == 2


@posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_nothing_behind(predicting, tmp_path, number):
    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with predicting(
        "-", "--output", "out.csv", stdin=subprocess.PIPE, preexec_fn=as_in_a_terminal
    ) as process:
        while not list((tmp_path / "tmp").glob("*/*")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(number)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 128 + number


def test_it_runs_where_nothing_can_be_cached(tmp_path):
    """A file in the place of each cache folder stops even root from writing there."""
    package = shutil.copytree(
        Path(mw.__file__).parent, tmp_path / "maxwidth", ignore=shutil.ignore_patterns("__pycache__")
    )
    for folder in [package, *filter(Path.is_dir, package.iterdir())]:
        (folder / "__pycache__").touch()
    (tmp_path / "a").write_text("x,y\n1,0\n2,0\n8,1\n9,1\n")
    blocked = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path / "a"))
    command = [sys.executable, "-m", "maxwidth", *FIT.split(), "--method", "max-width"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | blocked, capture_output=True, text=True)
    assert (done.stderr, done.stdout.splitlines()[0]) == (
        "",
        "1 when x > 5, otherwise 0 (that is, 1 at 6 or more)",
    )


@pytest.mark.parametrize("lacking", [1, 5000, 20_000, 10**9])
def test_a_disk_that_fills_at_any_point_of_a_parquet_file_is_named(lacking):
    rows = pl.LazyFrame({f"x{column}": [1.5, 2.5] for column in range(300)})
    sink(rows, whole := io.BytesIO())

    class Disk(io.BytesIO):
        def write(self, data):
            if self.tell() + len(data) > len(whole.getvalue()) - lacking:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data)

    with pytest.raises(OSError, match="No space left") as failure:
        sink(rows, Disk())
    assert failure.value.errno == errno.ENOSPC
