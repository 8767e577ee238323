"""No output replaces a user's other data, or alters the cells that it copies."""

import errno
import json
import os
import subprocess
import sys
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pytest

import maxwidth as mw
from samples import normals

X, Y = normals(200)
FRAME = pl.DataFrame({"x": X, "z": X[::-1], "site": np.arange(200) % 2, "y": Y})
FIT, PREDICT = "fit rows.csv --label y --feature x", "predict rule.json rows.csv --output"
OTHERS = {
    "table": b"id,prediction,width,remark\n1,0,2,mine\n",
    "settings": b'{"format": 1, "kind": "invoice", "rule": {"format": 1}}',
    "list": b"[1, 2]",
    "page": b"<!DOCTYPE html><p>My notes on maxwidth</p><svg ></svg>",
    "paper": b"%PDF-1.5\n/Count 1 /Producer (Matplotlib)",
    "archive": b"PK\x03\x04 and no more",
    "damaged": b"PAR1\x15 and no more",
    "bytes": bytes(range(255, 0, -1)),
}


@pytest.fixture
def cli(cli):
    FRAME.write_csv("rows.csv")
    Path("rule.json").write_text(mw.Rule([1], False, feature="x").to_json())
    return cli


@pytest.mark.parametrize("other", OTHERS)
@pytest.mark.parametrize(
    "line",
    [
        f"{FIT} --save keep.csv",
        f"{FIT} --report keep.html",
        f"{FIT} --plot keep.pdf",
        "limits rows.csv --feature x --coverage 0.9 --save keep.json",
        "watch rule.json rows.csv --max-flagged 0.9 --report keep.html",
        f"{PREDICT} keep.csv",
        f"{PREDICT} keep.xlsx",
    ],
)
def test_a_file_of_another_kind_is_refused_before_the_rows_are_read(cli, line, other):
    (path := Path(line.split()[-1])).write_bytes(OTHERS[other])
    Path("rows.csv").write_text("no,such\ncolumns,here\n")
    assert f"{path} exists already and is not a" in cli(line).error
    assert path.read_bytes() == OTHERS[other]


@pytest.mark.parametrize(
    "line",
    [
        f"{FIT} --by site --save out",
        f"{FIT} --grey-zone --min-sensitivity 0.8 --min-specificity 0.8 --save out",
        "panel rows.csv --label y --save out",
        "limits rows.csv --feature x --coverage 0.9 --report out",
        *(f"{FIT} --plot out.{ending}" for ending in ("png", "svg", "pdf", "jpg", "tiff")),
        *(f"{PREDICT} out.{ending}" for ending in ("csv", "tsv", "xlsx", "parquet")),
    ],
)
def test_a_command_replaces_an_empty_file_and_then_its_own(cli, line):
    (path := Path(line.split()[-1])).touch()
    assert [cli(line).status for _ in range(2)] == [0, 0]
    assert path.stat().st_size


def test_one_kind_of_output_does_not_replace_another(cli):
    assert "is not a report" in cli(f"{FIT} --report rule.json").error
    cli(f"{PREDICT} out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    book.create_sheet("my own work")
    book.save("out.xlsx")
    FRAME.write_parquet("out.parquet")
    for name in ("out.xlsx", "out.parquet"):
        assert "is not a file of predictions" in cli(f"{PREDICT} {name}").error


def test_predictions_under_an_awkward_header_can_be_written_again(cli):
    Path("rows.csv").write_text('x;"two\nlines ""here""";width\n2;a;b\n')
    assert [cli(f"{PREDICT} out.csv").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parents[1].glob("data/*/*.json")), ids=lambda path: path.name
)
def test_what_an_earlier_release_saved_is_replaced(tmp_path, path):
    (copy := tmp_path / "rule.json").write_bytes(path.read_bytes())
    if path.stem in ("expected", "surface"):
        with pytest.raises(mw.InputError, match="is not a saved rule"):
            mw.fit(X, Y).save(copy)
    else:
        mw.fit(X, Y).save(copy)


@pytest.mark.parametrize(
    "analysis",
    [
        lambda: mw.fit(X, Y),
        lambda: mw.screen(FRAME, label="y"),
        lambda: mw.grey_zone(X, Y, min_sensitivity=0.8, min_specificity=0.8),
        lambda: mw.grade(X, Y, order=[0, 1]),
        lambda: mw.limits(X, coverage=0.9),
        lambda: mw.fit_by(FRAME, feature="x", label="y", by="site"),
        lambda: mw.fit_panel(FRAME, label="y"),
    ],
)
def test_every_result_with_a_rule_saves_itself(tmp_path, analysis):
    result, path = analysis(), tmp_path / "rule.json"
    result.save(path)
    result.save(str(path))
    assert json.loads(path.read_text()) == json.loads(json.dumps(result.to_dict()))
    assert mw.load(path) == getattr(result, "best", result).rule
    path.write_text("a,b\n")
    with pytest.raises(mw.InputError, match="is not a saved rule"):
        result.save(path)
    assert path.read_text() == "a,b\n"


def test_save_writes_what_the_flag_writes(cli):
    cli(f"{FIT} --save typed.json")
    mw.fit_table(FRAME, feature="x", label="y").save("called.json")
    assert Path("called.json").read_bytes() == Path("typed.json").read_bytes()


TEXTS = {
    "exponents": ["12E3", "1e5"],
    "long decimals": ["0.12345678901234567890", "1.5"],
    "16 digits": ["123456789.1234567", "1"],
    "zeros": ["007", "12"],
    "ids": ["1234567890123456", "1"],
    "versions": ["1.1", "1.10"],
    "signs": ["+44", " 5 "],
    "dates": ["1-2", "2024-03-01"],
    "markup": ["<r>a & b</r>", "<r><t>c</t></r>"],
    "words": ["NA", "TRUE"],
}


def sheet(path):
    return {cells[0].value: cells[1:] for cells in openpyxl.load_workbook(path).active.columns}


def values(path):
    return {name: [cell.value for cell in cells] for name, cells in sheet(path).items()}


@pytest.mark.parametrize("ending", ["xlsx", "csv", "tsv", "parquet"])
def test_other_columns_keep_their_text(cli, ending):
    pl.DataFrame({"x": [0, 2]} | TEXTS).write_csv("rows.csv")
    assert cli(f"{PREDICT} out.{ending}").status == 0
    if ending == "xlsx":
        written = values("out.xlsx")
    elif ending == "parquet":
        written = pl.read_parquet("out.parquet")
    else:
        written = pl.read_csv(f"out.{ending}", infer_schema=False, separator=",\t"[ending == "tsv"])
    assert {name: list(written[name]) for name in TEXTS} == TEXTS


def test_plain_numbers_are_numbers_that_show_their_digits(cli):
    Path("rows.csv").write_text("x,dose\n0.30000000000000004,1.50\n1e-05,123456789012345\n")
    cli(f"{PREDICT} out.xlsx")
    assert values("out.xlsx")["x"] == [0.1 + 0.2, 1e-5]
    doses = [(cell.value, cell.number_format) for cell in sheet("out.xlsx")["dose"]]
    assert doses == [(1.5, "0.00"), (123456789012345, "0")]


def test_a_workbooks_text_stays_text_and_its_numbers_stay_numbers(cli):
    book = openpyxl.Workbook()
    for row in (["x", "code", "mixed"], [0, "12", 1e-20], [2, "13", "12E3"]):
        book.active.append(row)
    book.save("rows.xlsx")
    cli("predict rule.json rows.xlsx --output out.xlsx")
    assert [values("out.xlsx")[name] for name in ("code", "mixed")] == [["12", "13"], [1e-20, "12E3"]]


def test_typed_columns_keep_every_digit(cli):
    time, long = datetime(2024, 3, 1, 12, 0, 0, 250_000), "0.12345678901234567890"
    columns = {"x": 0.1 + 0.2, "id": 2**60 + 1, "exact": Decimal(long), "at": time, "single": 0.1}
    frame = pl.DataFrame([columns], schema_overrides={"single": pl.Float32})
    frame.write_parquet("rows.parquet")
    for ending in ("xlsx", "csv", "parquet"):
        cli(f"predict rule.json rows.parquet --output out.{ending}")
    assert [values("out.xlsx")[name][0] for name in columns] == [0.1 + 0.2, str(2**60 + 1), long, time, 0.1]
    assert (
        f"0.30000000000000004,{2**60 + 1},{long},2024-03-01T12:00:00.250000,0.1,"
        in Path("out.csv").read_text()
    )
    assert pl.read_parquet("out.parquet").select(list(columns)).equals(frame)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_under_a_workbook_is_named(cli):
    Path("out.xlsx").symlink_to("/dev/full")
    assert (
        cli(f"{PREDICT} out.xlsx").error == f"Error: Could not write out.xlsx: {os.strerror(errno.ENOSPC)}.\n"
    )


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
@pytest.mark.parametrize("rows", [2, 200])
def test_a_full_temporary_folder_under_a_workbook_is_named(cli, tmp_path, rows):
    import resource

    FRAME.head(rows).write_csv("rows.csv")
    cli(f"{PREDICT} out.xlsx")
    before, temporary = Path("out.xlsx").read_bytes(), tmp_path / "temporary"
    temporary.mkdir()
    ended = subprocess.run(
        [sys.executable, "-B", "-m", "maxwidth", *PREDICT.split(), "out.xlsx"],  # -B: no truncated bytecode
        capture_output=True,
        text=True,
        check=False,
        env=os.environ | {"TMPDIR": str(temporary)},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    (message,) = ended.stderr.splitlines()
    assert message.startswith(f"Error: Could not write a temporary copy in {temporary}")
    assert (ended.returncode, Path("out.xlsx").read_bytes(), list(temporary.iterdir())) == (2, before, [])
