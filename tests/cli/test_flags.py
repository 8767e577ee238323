"""No flag is dropped in silence, and users' text stays text."""

import io
import sys
from pathlib import Path

import openpyxl
import polars as pl
import pytest

import maxwidth as mw

STAGES = ["well", "well", "fair", "mild", "severe", "severe"]
FIT = "fit a.csv --label stage --feature x"


@pytest.fixture(autouse=True)
def data(cli):
    rows = [
        f"{x},{10 * x},{x % 2}.5,{stage},{month}\n"
        for x, stage in zip([1, 2, 3, 7, 8, 9], STAGES, strict=True)
        for month in ("Mar", "Jan", "Feb")
    ]
    Path("a.csv").write_text("x,z,noise,stage,month\n" + "".join(rows))


def test_several_labels_are_positive_in_the_fit_and_wherever_the_rule_goes(cli):
    found = cli(f"{FIT} --positive mild --positive SEVERE --save rule.json --json").json
    assert (found["rule"]["cuts"], found["rule"]["labels"]) == ([5], ["not mild or severe", "mild or severe"])
    assert found["certificate"]["tp"] == 9
    for again in ("", "--positive severe --positive mild"):
        assert (
            cli(f"certify a.csv --label stage --rule rule.json --json {again}").json["certificate"]
            == found["certificate"]
        )
    rule, frame = mw.Rule.from_json(Path("rule.json").read_text()), pl.scan_csv("a.csv")
    for rows in (frame, frame.collect()):
        assert mw.certify(rule, rows, label="stage").certificate.to_dict() == found["certificate"]
    assert "None is 'sever'" in cli(f"{FIT} --positive mild --positive sever").error


@pytest.mark.parametrize("labels", [["well", "fair", "mild"], ["well", "fair"], ["well"]])
@pytest.mark.parametrize("flag", ["", "--positive severe"])
def test_a_batch_with_no_positive_row_gets_its_specificity(cli, labels, flag):
    rule = cli(f"{FIT} --positive severe --save rule.json --json").json["rule"]
    pl.read_csv("a.csv").filter(pl.col("stage").is_in(labels)).write_csv("b.csv")
    found = cli(f"certify b.csv --label stage --rule rule.json --json {flag}").json
    assert found["rule"] == rule
    assert (
        found["certificate"]["specificity"]["observed"],
        found["certificate"]["sensitivity"]["observed"],
    ) == (1, None)
    assert mw.certify(mw.Rule([5], False, rule["labels"]), [1] * len(labels), labels).tn == len(labels)


@pytest.mark.parametrize("labels", [[0, 1], ["no", "yes"], ["Severe", "well"]])
def test_labels_in_another_coding_are_not_all_taken_as_negative(labels):
    with pytest.raises(mw.InputError, match="Say which of these is positive"):
        mw.certify(mw.Rule([5], False, ("not severe", "severe")), [1, 9], labels)


def test_several_features_are_screened_each_with_its_margin(cli):
    found = cli(f"{FIT} --feature Z --positive severe --margin x=0.1 --margin z=2 --json").json
    assert {one["rule"]["feature"]: one["certificate"]["margin"] for one in found["columns"]} == {
        "x": 0.1,
        "z": 2,
    }
    assert "but the feature is 'x'" in cli(f"{FIT} --positive severe --margin z=2").error
    assert cli(f"{FIT} --positive severe --margin x=0.25 --json").json["certificate"]["margin"] == 0.25


def test_another_flag_that_is_given_twice_keeps_its_last_value_and_says_so(cli):
    outcome = cli(
        f"{FIT} --pos-label severe --confidence 0.9 --confidence=0.8 --margin 1 --margin 0.5 --json --json"
    )
    assert (outcome.json["certificate"]["confidence"], outcome.json["certificate"]["margin"]) == (0.8, 0.5)
    assert outcome.err.splitlines() == [
        "Note: --confidence was given 2 times. Only the last value, 0.8, is used.",
        "Note: --margin was given twice. Only the last value, 0.5, is used.",
    ]


def test_certify_remembers_the_margin_and_the_columns_that_were_searched(cli):
    fitted = cli("fit a.csv --label stage --positive severe --margin 0.25 --save rule.json --json").json
    certify = "certify a.csv --label stage --rule rule.json --json"
    assert cli(certify).json["certificate"] == fitted["certificate"]
    assert cli(f"{certify} --margin 0").json["certificate"]["margin"] == 0
    assert "out of 3" not in " ".join(cli(f"{certify} --held-out").json["notices"])


def test_groups_come_in_the_order_of_the_calendar(cli):
    groups = cli(f"{FIT} --positive severe --by month --json").json["groups"]
    assert [group["group"] for group in groups] == ["Jan", "Feb", "Mar"]


@pytest.mark.parametrize(
    "names",
    [
        ["Dec 2023", "February 2024", "Mar 2024"],
        ["mon", "Tue", "Fri"],
        [2, 10, "lot 9", "lot 10"],
        ["Ann", "June", "May"],
    ],
)
def test_natural_order(names):
    from maxwidth._columns.ordering import in_natural_order

    assert in_natural_order(names[::-1]) == names


def test_a_column_of_text_or_the_label_is_refused_as_the_feature(cli):
    assert "--missing" not in cli("fit a.csv --label stage --positive mild --feature month").error
    assert "is the label" in cli("fit a.csv --label noise --positive 0.5 --feature noise").error


def test_the_demo_overwrites_only_itself(cli):
    assert "exists already" in cli("demo --write a.csv").error
    assert [cli("demo --write demo.csv").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("command", ["", "fit", "predict", "certify"])
def test_help_shows_no_python_types(cli, command):
    assert not {"<bool>", "<list[str]>", "{FILE...}..."} & set(cli(f"{command} --help").out.split())


def test_an_export_to_a_file_is_utf_8(cli, monkeypatch):
    Path("rule.json").write_text(mw.Rule([1], False, ("klein", "groß"), "größe").to_json())
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    cli("export rule.json --to python")
    exec(sys.stdout.buffer.getvalue(), names := {})
    assert names["predict"](2) == "groß"


def test_a_cut_in_per_cent_is_saved_as_such(cli):
    Path("a.csv").write_text("x,y\n10%,0\n12%,0\n30%,1\n32%,1\n")
    rule = cli("fit a.csv --label y --feature x --save rule.json --json").json["rule"]
    assert (rule["cuts"], rule["read_as"]) == ([20], {"per_cent": "points"})


def test_predict_keeps_the_files_decimal_mark_and_its_text_as_text(cli):
    Path("rule.json").write_text(mw.Rule([2.5], False, feature="x").to_json())
    Path("a.csv").write_text("x;k\n1;0,5\n")
    assert cli("predict rule.json a.csv").out == "x;k;prediction;width\n1;0,5;0;-1,5\n"
    pl.DataFrame({"x": [-1], "=name": "=1+1"}).write_parquet("a.parquet")
    book = openpyxl.Workbook()
    book.active.append(["x", "=name"]), book.active.append([-1, "=1+1"])
    book.active["B1"].data_type = book.active["B2"].data_type = "s"
    book.save("a.xlsx")
    for name in ("a.parquet", "a.xlsx"):
        assert cli(f"predict rule.json {name}").out == "x,'=name,prediction,width\n-1,'=1+1,0,-3.5\n"


def test_a_control_character_in_a_label_is_shown_and_not_obeyed(cli):
    Path("a.csv").write_text("x\x1b,y,g\n1,a\x1b[2J,c\x1b\n2,a\x1b[2J,d\n8,b,c\x1b\n9,b,d\n")
    shown = cli("fit a.csv --label y --positive b --by g").out
    assert "\x1b" not in shown
    assert r"otherwise a\x1b[2J" in shown
