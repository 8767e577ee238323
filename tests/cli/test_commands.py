import io
import os
import sys
from pathlib import Path

import polars as pl
import pytest

import maxwidth as mw

TEXT = "id,level [mg/dL],state\n01,1.50,ok\n02,2.5,OK\n03,,ok\n04,7.5, ill\n05,9,ill\n"
FIT = "fit data.csv --label state --positive ill --feature"
LEVEL = "level [mg/dL]"


@pytest.fixture(autouse=True)
def data(cli):
    Path("data.csv").write_text(TEXT)


def test_the_demo_is_what_fit_gives_on_its_file(cli):
    demo = cli("demo --write cancer.csv --json").json
    assert (
        demo
        == cli("fit cancer.csv --label diagnosis --positive malignant --feature worst_perimeter --json").json
    )
    assert demo["certificate"]["rows"] == 569


def test_the_readme_shows_what_the_demo_prints(cli):
    assert cli("demo").out in (Path(__file__).parents[2] / "README.md").read_text()


def test_fit_prints_the_summary_and_saves_what_json_prints(cli):
    assert cli(FIT, LEVEL, "--save", "rule.json").out.startswith("ill when level [mg/dL] > 5, otherwise ok\n")
    assert cli(FIT, LEVEL, "--json").out == Path("rule.json").read_text()


def test_tsv_parquet_and_standard_input_agree_with_csv(cli, monkeypatch):
    expected = cli(FIT, LEVEL, "--json").json
    Path("d[1].tsv").write_text(TEXT.replace(",", "\t"))
    pl.read_csv("data.csv").write_parquet("data.parquet")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    for name in ("d[1].tsv", "data.parquet", "-"):
        assert cli(FIT.replace("data.csv", name), LEVEL, "--json").json == expected


def test_predict_adds_two_columns_and_leaves_a_missing_value_empty(cli):
    cli(FIT, LEVEL, "--save", "rule.json")
    lines = cli("predict rule.json data.csv").out.splitlines()
    assert lines[:2] == ["id,level [mg/dL],state,prediction,width", "01,1.50,ok,ok,-3.5"]
    assert lines[3:5] == ["03,,ok,,", "04,7.5, ill,ill,2.5"]
    cli("predict rule.json data.csv --output out.parquet")
    assert pl.read_parquet("out.parquet")["prediction"].to_list() == ["ok", "ok", None, "ill", "ill"]


def test_predict_does_not_overwrite_a_column_named_width(cli):
    Path("parts.csv").write_text("width\n3\n")
    Path("rule.json").write_text(mw.Rule.where(above=1, feature="width").to_json())
    assert cli("predict rule.json parts.csv").out == "width,prediction,width_2\n3,1,2.0\n"


def test_certify_takes_a_saved_rule_or_a_limit(cli):
    fitted = cli(FIT, LEVEL, "--save", "rule.json", "--json").json
    judged = cli("certify data.csv --label state --rule rule.json --json").json
    assert judged.keys() == fitted.keys() - {"method", "best_observed"}
    assert all(judged[name] == fitted[name] for name in ("rule", "certificate", "auc"))
    limit = cli(
        "certify data.csv --label state --positive ill --at-least 7.5 --held-out --json --feature", LEVEL
    ).json
    assert (limit["rule"]["equal"], limit["certificate"]["tp"]) == (["above"], 2)
    assert limit["certificate"]["error"]["basis"] == "held-out"


def test_further_labels_become_not_positive(cli):
    Path("data.csv").write_text("x,state\n1,ok\n2,fair\n8,ill\n")
    fitted = cli(FIT, "x", "--json", "--save", "rule.json").json
    assert fitted["rule"]["labels"] == ["not ill", "ill"]
    assert "'fair', 'ok'" in fitted["notices"][0]
    assert (
        cli("certify data.csv --label state --rule rule.json --json").json["certificate"]["misclassified"]
        == 0
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{FIT} levl_[mg/dL]", "no column 'levl_[mg/dL]'. Did you mean 'level [mg/dL]'?"),
        (f"{FIT} state", "Row 2 of column 'state' holds 'ok', which is not a number"),
        ("fit data.csv --label state --feature id", "with --positive; the labels are 'ill', 'ok'"),
        ("fit nothing.csv --label state --feature id", "nothing.csv: No such file"),
        (f"{FIT} id --direction higher --max-cuts 2", "--direction higher and --max-cuts 2 contradict"),
        (f"{FIT} id --confidence 95", "For 95%, pass 0.95"),
        (f"{FIT} id --save data.csv", "would overwrite the input"),
        (f"{FIT} id --save no/rule.json", "Could not write no/rule.json"),
        ("certify data.csv --label state --feature id", "Give either --rule, or limits"),
        ("predict data.csv data.csv", "data.csv: The saved rule is not valid JSON"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(cli, line, message):
    assert message in cli(line).error


def test_a_failed_write_leaves_the_old_file(cli, monkeypatch):
    Path("rule.json").write_text(mw.Rule([1], False).to_json())

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in cli(f"{FIT} id --save rule.json").error
    assert Path("rule.json").read_text() == mw.Rule([1], False).to_json()
    assert sorted(os.listdir()) == ["data.csv", "rule.json"]
