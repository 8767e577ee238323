"""Every kind of rule saves, predicts and exports, with one set of answers."""

import json
import pickle
import pickletools
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

import duckdb
import numpy as np
import openpyxl
import polars as pl
import pytest

import maxwidth as mw
from kinds import LABELS, ROWS, RULES, SITE, X, predicted
from samples import DATA
from spreadsheet import in_excel

every_kind = pytest.mark.parametrize("kind", RULES)


def test_the_answers_that_the_exports_are_compared_with():
    rows = {
        X: [-999, 0.1, 5, 5, 5, 5, -1, 99.9],
        SITE: ["north", "north", "north", "o'h\\", "North", "new", None, "new"],
    }
    no, yes = LABELS
    assert predicted(RULES["cuts"], rows) == [None, no, no, no, no, no, yes, None]
    assert predicted(RULES["bands"], rows) == [None, "@high", *["middle"] * 4, "@high", "low's"]
    assert predicted(RULES["by_group"], rows) == [None, no, yes, no, yes, yes, yes, yes]
    assert predicted(RULES["panel"], rows) == [yes] * 7 + [no]
    assert RULES["by_group"].width(rows)[2:6].tolist() == [4.9, -2, 4.9, 2]
    with pytest.raises(mw.InputError, match="1 missing value, the first at position 0"):
        RULES["by_group"].predict(rows)


@every_kind
def test_a_saved_file_of_format_2_opens(kind):
    rule = mw.load(DATA / f"rule_format_2_{kind}.json")
    assert (rule, rule.kind, predicted(rule)) == (RULES[kind], kind, predicted(RULES[kind]))
    assert type(rule).from_json(rule.to_json()) == rule


@every_kind
def test_a_pickle_names_nothing_private(kind):
    predicted(RULES[kind])
    content = pickle.dumps(RULES[kind])
    assert not [text for _, text, _ in pickletools.genops(content) if str(text).startswith("maxwidth._")]
    assert predicted(pickle.loads(content)) == predicted(RULES[kind])


def test_a_rule_with_no_codes_writes_format_3_too():
    assert mw.Rule([1], False).to_dict()["format"] == 3
    assert RULES["cuts"].to_dict().keys() >= mw.Rule([1], False).to_dict().keys()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"kind": "tree"}, "kind is 'tree', and this release knows 'cuts'"),
        ({"kind": []}, "kind is"),
        ({"format": 4}, "format 4.*Upgrade"),
        ({"labels": ["a"]}, "one label for each of the 3 segments"),
        ({"order": ["middle"]}, "order leaves out"),
        ({"missing_codes": 5}, "must be a list"),
        ({"extra": 1}, "unknown field 'extra'"),
    ],
)
def test_a_bad_saved_file_is_refused(changes, message, tmp_path):
    (path := tmp_path / "rule.json").write_text(json.dumps(RULES["bands"].to_dict() | changes))
    with pytest.raises(mw.InputError, match=message):
        mw.load(path)


def test_a_class_opens_only_its_own_kind():
    with pytest.raises(mw.InputError, match="of the kind 'bands', and no Rule.*maxwidth.load"):
        mw.Rule.from_json(RULES["bands"].to_json())


@every_kind
def test_python(kind):
    rule, names = RULES[kind], {}
    exec(rule.export("python"), names)
    rows = [[row] for row in ROWS.to_dicts()] if kind == "panel" else ROWS.select(rule.features).rows()
    assert [names["predict"](*row) for row in rows] == predicted(rule)


@every_kind
@pytest.mark.parametrize("named", [True, False])
def test_sqlite_and_duckdb(kind, named):
    rule, columns = RULES[kind], ", ".join('"{}"'.format(name.replace('"', '""')) for name in ROWS.columns)
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE t ({columns})")
        database.executemany("INSERT INTO t VALUES (?, ?, ?)", ROWS.rows())
        found = database.execute(
            f"SELECT {rule.export('sql', dialect='sqlite' if named else None)} FROM t"
        ).fetchall()
    query = f"SELECT {rule.export('sql', dialect='duckdb' if named else None)} FROM t"
    assert (
        found
        == duckdb.from_arrow(ROWS.to_arrow()).query("t", query).fetchall()
        == [(one,) for one in predicted(rule)]
    )


@every_kind
def test_excel(kind):
    rule = RULES[kind]
    calls = [in_excel(rule.export("excel"), *row) for row in ROWS.select(rule.features).rows()]
    assert [call or None for call in calls] == predicted(rule)


@every_kind
@pytest.mark.parametrize("ending", ["parquet", "xlsx"])
def test_predict_on_a_file(kind, ending, cli):
    rows = ROWS.filter(pl.col(SITE).ne_missing("North"))  # in a file, that is another spelling of north
    rows.write_csv("rows.csv")
    Path("rule.json").write_text(RULES[kind].to_json())
    assert cli(f"predict rule.json rows.csv --output out.{ending}").status == 0
    if ending == "parquet":
        assert pl.read_parquet("out.parquet")["prediction"].to_list() == predicted(RULES[kind], rows)
        return
    header, *cells = openpyxl.load_workbook("out.xlsx").active.rows
    assert [cell.value for cell in header] == [
        *rows.columns,
        "prediction",
        "width",
        *["reasons"] * (kind == "panel"),
    ]
    assert [row[3].value for row in cells] == predicted(RULES[kind], rows)
    assert {cell.data_type for row in cells for cell in row} == {"s", "n"}


def test_a_workbook_keeps_codes_digits_and_types(cli):
    Path("rule.json").write_text(mw.Rule([1], False, feature="x").to_json())
    Path("rows.csv").write_text("x;code;long;=note\n0,5;007;12345678901234567;=1+1\nNA;12;1;http://a\n")
    cli("predict rule.json rows.csv --output a.xlsx")
    assert list(openpyxl.load_workbook("a.xlsx").active.values) == [
        ("x", "code", "long", "=note", "prediction", "width"),
        (0.5, "007", "12345678901234567", "=1+1", 0, -0.5),
        ("NA", "12", "1", "http://a", None, None),
    ]
    time = datetime(2024, 3, 1, 12)
    frame = pl.DataFrame({"x": [np.inf], "at": [time], "digits": ["12"]})
    frame.with_columns(zoned=pl.col("at").dt.replace_time_zone("UTC")).write_parquet("rows.parquet")
    cli("predict rule.json rows.parquet --output b.xlsx")
    assert list(openpyxl.load_workbook("b.xlsx").active.values)[1] == (
        "inf",
        time,
        "12",
        "2024-03-01 12:00:00.000000+00:00",
        1,
        "inf",
    )


def test_the_codes_of_a_fit_go_with_its_rule(cli):
    Path("rows.csv").write_text("x,y\n" + "1,0\n9,1\n" * 9 + "-999,1\nlost,0\n")
    cli("fit rows.csv --label y --feature x --missing=-999 --missing lost --save rule.json")
    assert cli("predict rule.json rows.csv").out.splitlines()[-3:] == ["9,1,1,4.0", "-999,1,,", "lost,0,,"]
    assert cli("certify rows.csv --label y --rule rule.json --json").json["certificate"]["missing"] == 2
    rule = mw.Rule.from_json(Path("rule.json").read_text())
    assert rule.predict([-999, "lost", 1], missing=-1).tolist() == [-1, -1, 0]
    frame = pl.DataFrame({"x": [1, 9, -999], "y": [0, 1, 1]})
    assert {mw.certify(rule, rows, label="y").missing for rows in (frame, frame.lazy())} == {1}
