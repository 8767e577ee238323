"""A command gives what its function gives, and a function gives the same for a table in any form."""

import gc
import inspect
import re
import tempfile
import typing
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl
import pytest
from typer.main import get_command

import maxwidth as mw
from faces.cases import CASES, ONE, ZONE, study
from maxwidth._cli.main import app
from maxwidth._files import opening

COMMANDS = {name: case for name, case in CASES.items() if case[0]}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_prints_the_result_of_its_function(cli, name):
    command, function = COMMANDS[name]
    result = function("study.csv")
    assert cli(f"{command} --json").json == result.to_dict()
    assert without_notes(cli(command).out) == without_notes(f"{result}\n")


def without_notes(text):
    """A note names an argument as each face spells it."""
    return re.sub(r"^Note: .*(\n {6}.*)*", "Note", text, flags=re.MULTILINE)


def test_every_command_that_analyses_is_compared():
    compared = {command.split()[0] for command, _ in COMMANDS.values()}
    assert set(get_command(app).commands) - compared == {
        "app",
        "demo",
        "predict",
        "export",
        "bound",
        "growth",
    }


def test_a_typed_limit_is_a_rule_in_python(cli):
    result = mw.certify(mw.Rule.where(at_least=1), "study.csv", **ONE)
    assert cli("certify study.csv --label ill --feature level --at-least 1 --json").json == result.to_dict()
    assert (
        result
        == mw.certify(mw.Rule.where(at_least=1), study()["level"], study()["ill"])
        == result.certificate
    )


@pytest.mark.parametrize("rule", ["rule.json", "bands.json", "groups.json", "panel.json"])
def test_predictions_are_the_same_from_each_face(cli, rule):
    mw.predict(rule, "study.csv").save("calls.csv")
    assert cli(f"predict {rule} study.csv").out == Path("calls.csv").read_text()
    loaded = mw.load(rule)
    expected = loaded.predict(study() if rule in ("groups.json", "panel.json") else study()["level"]).tolist()
    for table in ("study.csv", study(), study().to_pandas()):
        assert mw.predict(loaded, table).to_polars()["prediction"].to_list() == expected


def test_predictions_replace_no_input_and_take_no_lazy_frame():
    with pytest.raises(mw.InputError, match="would overwrite the input"):
        mw.predict("rule.json", "study.csv").save("study.csv")
    with pytest.raises(mw.InputError, match="use the rule's expression"):
        mw.predict("rule.json", study().lazy())


@pytest.mark.parametrize("name", CASES)
def test_a_table_in_any_form_gives_the_same(name):
    function = CASES[name][1]
    expected = function(study())
    forms = [Path("study.csv"), ["study.csv"], study().to_pandas(), study().to_dict(as_series=False)]
    assert [function(table).to_dict() for table in forms] == [expected.to_dict()] * len(forms)


def test_the_groups_of_a_fit_are_those_of_fit_by():
    assert mw.fit_table(study(), **ONE, by="site").groups == mw.fit_by(study(), **ONE, by="site")


def test_a_group_that_falls_back_from_a_target_has_no_bounds_from_either_face(cli):
    """Its own bounds and the pooled cut's rest on different theorems, and which it gets depends on its rows."""
    rows = study().with_columns(site=pl.when(pl.int_range(600) < 12).then(pl.lit("tiny")).otherwise("site"))
    rows.write_csv("tiny.csv")
    groups = cli("fit tiny.csv --label ill --feature level --by site --min-sensitivity 0.8 --json").json[
        "groups"
    ]
    assert [one["certificate"]["error"]["bound"] is None for one in groups] == [False, False, True]
    found = mw.fit_by(rows, **ONE, by="site", min_sensitivity=0.8).certificates
    assert [one["certificate"] for one in groups] == [one.to_dict() for one in found.values()]


def test_a_grey_zone_in_each_group(cli):
    zone = mw.grey_zone("study.csv", **ONE, **ZONE, by="site")
    line = (
        "fit study.csv --label ill --feature level --grey-zone --min-sensitivity 0.95 --min-specificity 0.95"
    )
    assert cli(f"{line} --by site --json").json == zone.to_dict()
    assert zone.groups["north"] == mw.grey_zone(study().filter(site="north"), **ONE, **ZONE)
    with pytest.raises(mw.InputError, match="No rule holds a grey zone for each group"):
        zone.save("zone.json")


def test_read_says_how_to_read_and_python_is_told_in_its_own_words(cli):
    text = (
        study()
        .with_columns(ill=pl.col("ill").replace({"yes": "sí"}))
        .write_csv(separator=";", decimal_comma=True)
    )
    Path("old.csv").write_bytes(text.encode("cp1252"))
    with pytest.raises(mw.InputError, match="encoding="):
        mw.fit_table("old.csv", **ONE, pos_label="sí")
    assert "--encoding" in cli("fit old.csv --label ill --feature level --positive sí").error
    result = mw.fit_table(mw.read("old.csv", encoding="cp1252"), **ONE, pos_label="sí")
    assert result.certificate == mw.fit_table(study(), **ONE).certificate


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mw.fit("study.csv", "ill"), "For a file, name its columns"),
        (lambda: mw.limits("study.csv", coverage=0.9), "Say which column to use with feature="),
        (lambda: mw.grade("study.csv", label="stage", order=[1, 2]), "Say which column to use with feature="),
        (lambda: mw.fit_table("study.csv", feature="level", label=[0, 1]), "named by a text; got a list"),
        (lambda: mw.fit_table({"x": [1, 2], "y": [1]}, feature="x", label="y"), "do not make a table"),
        (lambda: mw.fit_table("study.csv", **ONE, by="ill"), "another column than the feature and the label"),
        (lambda: mw.fit_table(study(), **ONE, joint=True), "needs by="),
        (lambda: mw.fit_table("study.csv", **ONE, sheet="a"), r"as read\(path, sheet="),
        (lambda: mw.fit_table("study.csv", **ONE, positive="yes"), "with pos_label"),
        (lambda: mw.stability("study.csv", **ONE, features=["other"]), "and not both"),
        (lambda: mw.fit_table("study.csv", **ONE).save("out.csv"), "A result is no table"),
        (lambda: mw.read(study()), "takes the path of a file"),
        (lambda: mw.read("study.csv", decimal="dot"), "must be one of"),
        (lambda: mw.screen(study(), label="ill", features=[]), "features names no column"),
        (lambda: mw.screen(study(), label="ill", compare=True), "needs features="),
    ],
)
def test_a_table_that_is_given_wrongly(call, message):
    with pytest.raises(mw.InputError, match=message):
        call()


def test_a_damaged_file_is_an_input_error():
    study().write_parquet("study.parquet")
    Path("cut.parquet").write_bytes(Path("study.parquet").read_bytes()[:300])
    with pytest.raises(mw.InputError, match="cannot be read"):
        mw.fit_table("cut.parquet", **ONE)


def test_no_temporary_copy_outlives_its_analysis(monkeypatch, tmp_path):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setattr(opening, "LARGE_BYTES", 0)
    files = mw.read("study.csv")
    result = mw.fit_table(files, **ONE)
    gc.collect()
    assert (list(folder.iterdir()), result) == ([], mw.fit_table(study(), **ONE))
    with files:
        calls = mw.predict("rule.json", files)
        assert (len(list(folder.iterdir())), len(calls.to_polars())) == (1, 600)
    assert not list(folder.iterdir())


def test_analyses_that_run_at_once_give_what_they_give_alone():
    functions = [function for _, function in CASES.values()]
    alone = [function("study.csv") for function in functions]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda function: function("study.csv"), functions))
    assert together == alone
    assert [one._call for one in together] == [one._call for one in alone]


def test_no_public_function_returns_any():
    functions = [value for name in mw.__all__ if inspect.isfunction(value := getattr(mw, name))]
    assert len(functions) > 12
    assert not [one for one in functions if inspect.signature(one).return_annotation is typing.Any]


def test_a_fit_with_groups_deploys_the_rule_that_its_file_does():
    result = mw.fit_table(study(), **ONE, by="site")
    result.save("by.json")
    assert result.groups.fits["north"].rule != result.rule
    assert mw.certify(result, study(2)) == mw.certify("by.json", study(2))
    assert mw.watch(result, study(2)) == mw.watch("by.json", study(2))
    assert mw.predict(result, study(2)).to_polars().equals(mw.predict("by.json", study(2)).to_polars())
    assert mw.certify(result, study(2), by_group=False).rule == result.rule


def test_the_columns_that_were_tried_outlive_a_hold_out():
    rows = study().drop("stage", "span")
    validated = mw.certify(mw.screen(rows, label="ill"), study(2), held_out=True)
    assert (validated.searched, mw.certify(validated, rows).searched) == (1, 3)
    panel = mw.fit_panel(rows, label="ill")
    fewer = rows.select(*panel.rule.features, "ill")
    assert mw.certify(panel, fewer) == mw.certify(panel.rule, fewer, label="ill", searched=4)


@pytest.mark.parametrize("name", ["stability", "watch"])
def test_a_result_without_terms_is_not_taken_for_its_bare_rule(name):
    with pytest.raises(mw.InputError, match="does not keep the terms of its rule"):
        mw.certify(CASES[name][1](study()), study(), **ONE)


def test_predictions_keep_a_pandas_frame_whole():
    rows = (
        study().to_pandas().assign(note=[1, "see chart"] * 300, patient=range(100, 700)).set_index("patient")
    )
    calls = mw.predict("rule.json", rows.rename(columns={"level": 1}), feature=1).to_polars()
    assert calls.select("patient", "note").rows()[:2] == [(100, "1"), (101, "see chart")]
    assert calls["prediction"].to_list() == mw.load("rule.json").predict(rows["level"]).tolist()
