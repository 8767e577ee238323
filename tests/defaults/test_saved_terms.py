"""A saved rule is certified and watched on the terms on which it was fitted."""

import json
import struct
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyreadstat
import pytest

import maxwidth as mw


def study(seed, rows=400, shift=3.0):
    rng, y = np.random.default_rng(seed), np.arange(rows) % 2
    return pl.DataFrame(
        {"x": rng.normal(shift * y), "z": rng.normal(y), "y": y, "ward": np.arange(rows) // 4}
    )


TERMS = {"margin": 0.1, "prevalence": 0.01, "confidence": 0.9, "direction": "higher", "cluster": "ward"}


def test_certify_inherits_the_terms(cli):
    result, new = mw.screen(study(0), label="y", **TERMS), study(1)
    expected = mw.certify(result.best.rule, new, label="y", searched=2, **TERMS)
    assert expected.ppv.bound < 0.1
    result.save("rule.json")
    new.write_csv("new.csv")
    for given in (result, result.best, "rule.json", Path("rule.json"), mw.load("rule.json")):
        assert mw.certify(given, new) == expected
    assert (
        cli("certify new.csv --rule rule.json --json").json["certificate"] == expected.certificate.to_dict()
    )
    again = mw.certify(result, new, margin=0, prevalence=0.5, confidence=0.95, independent=True)
    assert (again.margin, again.prevalence, again.confidence, again.clusters) == (0, 0.5, 0.95, None)


def test_a_panel_keeps_its_margins_and_clusters(cli):
    mw.fit_panel(study(0), label="y", margin={"x": 0.2}, cluster="ward").save("rule.json")
    study(1).write_csv("new.csv")
    for found in (
        mw.certify("rule.json", study(1)).certificate.to_dict(),
        cli("certify new.csv --rule rule.json --json").json["certificate"],
    ):
        assert (found["margin"], found["clusters"]) == ({"x": 0.2}, 100)


def test_new_rows_without_the_saved_clusters_are_not_taken_for_independent(cli):
    result, new = mw.fit_table(study(0), feature="x", label="y", cluster="ward"), study(1)
    result.save("rule.json")
    assert mw.watch(result, new).clusters == 100
    new.write_csv("new.csv")
    assert cli("watch rule.json new.csv --json").json["clusters"] == 100
    new.drop("ward").write_csv("new.csv")
    for command in ("certify new.csv --rule rule.json", "watch rule.json new.csv"):
        assert "have no column 'ward'" in cli(command).error
        assert cli(f"{command} --independent").status == 0
    for use in (lambda: mw.watch(result, new.drop("ward")), lambda: mw.certify(result, new["x"], new["y"])):
        with pytest.raises(mw.InputError, match=r"certified on rows in clusters.*cluster=.*independent=True"):
            use()


@pytest.mark.parametrize(
    "fit",
    [
        lambda rows: mw.fit_table(rows, feature="x", label="y", min_sensitivity=0.9),
        lambda rows: mw.grey_zone(rows["x"], rows["y"], min_sensitivity=0.95, min_specificity=0.95),
        lambda rows: mw.fit_by(rows.with_columns(site=pl.col("ward") % 2), feature="x", label="y", by="site"),
        lambda rows: mw.fit_panel(rows.drop("ward"), label="y"),
    ],
    ids=["cut", "grey zone", "groups", "panel"],
)
@pytest.mark.usefixtures("blank_pictures")
def test_a_saved_promise_that_fails_is_said_first(cli, fit):
    fit(study(0)).save("rule.json")
    for shift, fails in ((3.0, False), (0.5, True)):
        (new := study(1, shift=shift).with_columns(site=pl.col("ward") % 2)).write_csv("new.csv")
        printed = cli("certify new.csv --rule rule.json --held-out").out
        for text in (printed, str(mw.certify("rule.json", new, held_out=True))):
            assert ("The saved promise fails on these rows: the sensitivity" in text.splitlines()[0]) == fails
    cli("certify new.csv --rule rule.json --held-out --report page.html")
    assert "The saved promise fails" in Path("page.html").read_text()


@pytest.mark.parametrize(
    "edit",
    [{"searched": "abc"}, {"fp": 10**400}, {"confidence": 95}, {"margin": []}, {"sensitivity": None}],
    ids=lambda one: next(iter(one)),
)
def test_edited_evidence_is_refused(cli, edit):
    saved = mw.fit_table(study(0), feature="x", label="y").to_dict()
    saved["certificate"] |= edit
    Path("rule.json").write_text(json.dumps(saved))
    study(1).write_csv("new.csv")
    for command in ("certify new.csv --rule rule.json", "watch rule.json new.csv"):
        assert "The evidence that was saved with the rule is damaged" in cli(command).error
    assert cli("predict rule.json new.csv").status == 0


def test_a_blank_that_the_fit_never_saw_gives_no_call_where_it_decides(cli):
    rng = np.random.default_rng(0)
    rows = pl.DataFrame({"a": rng.random(600), "b": rng.random(600)}).with_columns(
        y=pl.max_horizontal("a", "b") > 0.8
    )
    result = mw.fit_panel(rows, label="y")
    new = pl.DataFrame(
        {"a": [None, None, 0.1, 0.9], "b": [0.1, 0.9, 0.1, 0.1], "y": [True, True, False, True]}
    )
    assert result.rule.predict(new, missing=None).tolist() == [None, True, False, True]
    assert np.sign(result.rule.width(new)).tolist()[1:] == [1, -1, 1]
    assert np.isnan(result.rule.width(new)[0])
    with pytest.raises(mw.InputError, match="no call for 1 row, where it depends on a blank"):
        result.rule.predict(new)
    found = mw.certify(result, new, held_out=True)
    assert (found.rows, found.missing, found.misclassified) == (3, 1, 0)
    assert found.error.bound is not None
    assert mw.certify(result, new).error.bound is None
    result.save("rule.json")
    new.write_csv("new.csv")
    predicted = cli("predict rule.json new.csv")
    assert pl.read_csv(predicted.out.encode())["prediction"].to_list() == [None, True, False, True]
    assert "no call for 1 row" in predicted.err
    assert "no call for 1 row" in cli("certify new.csv --rule rule.json --held-out").out


def test_levels_are_found_by_their_names(cli):
    levels = ["neg", "trace", "1+", "2+", "3+"]
    x = pd.Series(pd.Categorical(levels * 20, levels, ordered=True), name="dipstick")
    result, new = mw.fit(x, x >= "2+"), ["neg", "2+", "3+"]
    for column in (
        new,
        pd.Series(pd.Categorical(new, new, ordered=True)),
        pl.Series(new, dtype=pl.Enum(new[::-1])),
    ):
        assert result.rule.predict(column).tolist() == [False, True, True]
    lazy = pl.LazyFrame({"dipstick": pl.Series(new, dtype=pl.Enum(new)), "y": [False, True, True]})
    assert mw.certify(result, lazy, label="y").misclassified == 0
    with pytest.raises(mw.InputError, match=r"'4\+', which is none of the rule's levels"):
        result.rule.predict(["4+"])


def test_per_cent_in_a_text_file_and_in_a_workbook(cli):
    shares, book = np.arange(45, 90) / 1000, openpyxl.Workbook()
    book.active.append(["a1c", "y"])
    for share in shares.tolist():
        book.active.append([share, int(share > 0.0645)])
        book.active.cell(book.active.max_row, 1).number_format = "0.0%"
    book.save("rows.xlsx")
    pl.DataFrame({"a1c": [f"{share:.1%}" for share in shares], "y": 1 * (shares > 0.0645)}).write_csv(
        "rows.csv"
    )
    for fitted in ("rows.csv", "rows.xlsx"):
        assert cli(f"fit {fitted} --feature a1c --label y --save rule.json").status == 0
        assert mw.load("rule.json").predict(["6.4%", "6.5%"]).tolist() == [0, 1]
        with pytest.raises(mw.InputError, match="seems to be the other unit"):
            mw.load("rule.json").predict(shares if fitted == "rows.csv" else 100 * shares)
        for used in ("rows.csv", "rows.xlsx"):
            calls = pl.read_csv(cli(f"predict rule.json {used}").out.encode())
            assert calls["prediction"].to_list() == calls["y"].to_list()
            assert cli(f"certify {used} --rule rule.json --json").json["certificate"]["misclassified"] == 0
    assert (
        "seems to be in the other unit"
        in cli("certify rows.xlsx --label y --feature a1c --at-least 6.5").error
    )


def test_what_an_spss_file_declares(cli):
    rows = pd.DataFrame(
        {"score": [1, 2, 3, 4, 9] * 2, "y": [0] * 5 + [1] * 5, "freq": [90, 60, 20, 5, 1, 1, 4, 20, 60, 9]}
    )
    pyreadstat.write_sav(rows.astype(float), "rows.sav", missing_ranges={"score": [9]})
    with open("rows.sav", "r+b") as file:  # the header's weight index
        file.seek(76)
        file.write(struct.pack("<i", 3))
    assert "say --counts freq" in " ".join(cli("fit rows.sav --feature score --label y").error.split())
    assert (
        cli("fit rows.sav --feature score --label y --counts freq --save rule.json --json").json[
            "certificate"
        ]["rows"]
        == 260
    )
    assert mw.load("rule.json").predict([4, 9], missing=None).tolist() == [1, None]


def test_the_watch_sees_a_panel_that_has_stopped_giving_calls():
    def rows(seed):
        table = pl.DataFrame(np.random.default_rng(seed).random((2000, 2)), ["a", "b"])
        return table.with_columns(y=pl.max_horizontal("a", "b") > 0.9, week=np.arange(2000) // 500)

    result = mw.fit_panel(rows(0), label="y", features=["a", "b"])
    assert not mw.watch(result, rows(1), batch="week").alarms
    blank = rows(1).with_columns(pl.when(pl.col("week") < 2).then(pl.col("a", "b")))
    for frame in (blank, blank.lazy()):
        assert [(one.check, one.batch) for one in mw.watch(result, frame, batch="week").alarms] == [
            ("uncalled", 2)
        ]


def test_groups_with_leading_zeros_survive_a_reader_that_drops_them(cli):
    site = np.arange(400) // 200 + 1
    rows = study(0).with_columns(x=pl.col("x") + 3 * site, site=pl.Series(site).cast(str).str.zfill(2))
    rows.write_csv("rows.csv")
    numbered = pd.read_csv("rows.csv")
    assert cli("fit rows.csv --feature x --label y --by site --save text.json").status == 0
    mw.fit_by(numbered, feature="x", label="y", by="site").save("numbers.json")
    expected = mw.load("text.json").predict(rows).tolist()
    assert np.mean(expected == rows["y"].to_numpy()) > 0.9
    for path in ("text.json", "numbers.json"):
        assert mw.load(path).predict(numbered).tolist() == mw.load(path).predict(rows).tolist() == expected
        assert pl.read_csv(cli(f"predict {path} rows.csv").out.encode())["prediction"].to_list() == expected


@pytest.mark.parametrize("file", ["rows.jsonl", "rows.parquet"])
def test_predict_on_dates_that_are_stored_as_text(cli, file):
    rows = pl.DataFrame({"x": [f"2024-04-{day:02}" for day in range(1, 29)], "y": [0] * 14 + [1] * 14})
    rows.write_ndjson("rows.jsonl")
    rows.write_parquet("rows.parquet")
    assert cli(f"fit {file} --feature x --label y --save rule.json").status == 0
    assert (
        pl.read_csv(cli(f"predict rule.json {file}").out.encode())["prediction"].to_list()
        == rows["y"].to_list()
    )


def test_a_bad_date_in_json_lines_is_named(cli):
    pl.DataFrame({"x": ["2024-04-01", "2024-04-02", "soon"], "y": [0, 1, 1]}).write_ndjson("rows.jsonl")
    assert "'soon'" in cli("fit rows.jsonl --feature x --label y").err
