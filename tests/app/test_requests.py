"""From a page's fields to a call, and from the library's stops to a page's words, with no browser."""

import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import maxwidth as mw
from maxwidth._app.form import QUESTIONS
from maxwidth._app.request import answered, request_of
from maxwidth._app.stops import in_plain_words, stop_of

FIT = {"feature": "x", "label": "y", "pos_label": "1"}


@pytest.fixture
def rows(cli):
    rng = np.random.default_rng(0)
    y = np.arange(200) % 2
    found = pd.DataFrame({"x": rng.normal(10 + 3 * y).round(1), "age": rng.integers(20, 80, 200), "y": y})
    found.to_csv("rows.csv", index=False)
    return found


def request(question="fit", answers=(), file="rows.csv", **values):
    return request_of({"question": question, "values": values, "answers": answers}, Path(file), None)


def run(asked):
    return asked.run(lambda *_: None)


def stop(question="fit", **values):
    with pytest.raises(mw.InputError) as caught:
        run(request(question, **values))
    return stop_of(caught.value, [field.name for field in QUESTIONS[question].fields])


def check_repeated(asked, cli):
    result, names = run(asked), {}
    exec(asked.python(result).rpartition("\n")[0], names)
    assert names["result"] == result
    words = shlex.split(asked.command_line)[1:-2]
    assert cli("", *words, "--json").json == json.loads(json.dumps(result.to_dict()))


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("fit", FIT | {"min_sensitivity": "80%", "prevalence": "0.5", "margin": "0.1", "confidence": "90"}),
        ("fit", FIT | {"others": ["x", "age"], "max_cuts": "1", "feature_name": "X (mg)", "rows_are": "men"}),
        ("fit", FIT | {"by": "age", "edges": "40, 60"}),
        ("limits", {"feature": "x", "direction": "lower", "coverage": "90", "by": "y"}),
        ("certify", FIT | {"side": "at_most", "cut": "-1.5", "held_out": "yes"}),
    ],
)
def test_the_command_and_the_python_repeat_the_call(rows, cli, question, values):
    check_repeated(request(question, **values), cli)


def test_a_moved_cut_keeps_its_terms_and_the_search_but_not_a_claim_of_new_rows(rows, cli):
    first = request("certify", **FIT, side="above", cut="11", held_out="yes", margin="0.1")
    moved = first.moved("x", "at_least", "12", searched=2)
    assert moved.arguments == FIT | {"margin": 0.1, "searched": 2}
    check_repeated(moved, cli)


@pytest.mark.parametrize(
    ("question", "values", "message"),
    [
        (
            "fit",
            FIT | {"min_sensitivity": "0.9"},
            "“Least sensitivity (%)” must be a number between 1 and 100",
        ),
        ("fit", FIT | {"confidence": "nan"}, "“Confidence (%)” must be a number between"),
        ("fit", FIT | {"margin": "-1"}, "“Safety margin” must be 0 or more"),
        ("fit", FIT | {"edges": "40"}, "“Edges of the groups” needs a column under “Groups”."),
        ("fit", FIT | {"by": "age", "edges": "18,5"}, "Write the edges of the groups as numbers"),
        ("fit", FIT | {"direction": "up"}, "The positives lie cannot be 'up'."),
        ("survival", {"min_share": "60"}, "“Smallest group (%)” must be a number between 1 and 50"),
        ("certify", FIT, "Choose a saved rule, or type a cut-off."),
    ],
)
def test_a_bad_field_is_named_as_the_page_names_it(rows, question, values, message):
    found = stop(question, **values)
    assert found["message"].startswith(message)
    assert not found["buttons"]


def test_an_answer_sets_no_other_argument():
    with pytest.raises(mw.InputError, match="There is no answer 'rule'"):
        answered([{"argument": "rule", "value": "rows.csv"}])


@pytest.mark.parametrize(
    ("cells", "first_button"),
    [
        (["haemolysed", *range(199)], "Leave those out as missing"),
        ([f"{1 + day % 12:02}/{1 + day % 7:02}/2020" for day in range(200)], "The day comes first"),
        ([f"1,{200 + row}" for row in range(200)], "The point is the decimal mark"),
    ],
    ids=["word", "dates", "decimal"],
)
def test_a_button_answers_its_stop(rows, cli, cells, first_button):
    rows.assign(x=cells).to_csv("rows.csv", index=False)
    found = stop(**FIT)
    assert "=" not in found["message"]
    assert found["buttons"][0]["words"] == first_button
    check_repeated(request(answers=found["buttons"][:1], **FIT), cli)


def test_the_command_can_name_a_column_that_explains_its_codes(rows, cli):
    rows.rename(columns={"y": "ill (1=yes)"}).replace({"ill (1=yes)": {0: 2}}).to_csv("rows.csv", index=False)
    answers = [{"argument": "missing", "column": "ill (1=yes)", "value": ["9"]}]
    values = FIT | {"label": "ill (1=yes)", "label_name": "Illness (1=yes)"}
    check_repeated(request(answers=answers, **values), cli)


def test_a_stop_offers_only_what_its_question_can_take(rows):
    pd.concat([rows.assign(patient_id=rows.index)] * 3).to_csv("rows.csv", index=False)
    offered = [(one["argument"], one["is_field"]) for one in stop(**FIT)["buttons"]]
    assert offered == [("cluster", True), ("independent", False)]
    assert [one["argument"] for one in stop("limits", feature="x")["buttons"]] == ["independent"]


@pytest.mark.parametrize(
    ("message", "words"),
    [
        (
            "It is a range. If not, set max_cuts=1.",
            "It is a range. If not, set “Only one” under “Number of cuts”.",
        ),
        (
            "Declare that with missing=[0, 99].",
            "Declare that with “0, 99” under “A value that means missing”.",
        ),
        ("Leave out percentiles=True.", "Leave out “Percentiles (CLSI EP28)” under “Kind of interval”."),
        ("No cut helps. Use objective='youden', which gives 3. That errs more.", "No cut helps."),
        ("Column 'max_cuts=1' is empty.", "Column 'max_cuts=1' is empty."),
    ],
)
def test_advice_names_a_field_of_the_page_or_is_left_out(message, words):
    assert in_plain_words(message) == words


def test_a_preview_says_how_a_file_was_read(cli):
    Path("rows.csv").write_text(
        "id;dose;seen;ill\n1;1,5;2020-01-02;no\n2;2,5;2020-01-03;yes\n3;;2020-01-04;n/a\n"
    )
    found = mw.read("rows.csv").preview()
    assert [found[key] for key in ("form", "separator", "rows", "width")] == ["text", ";", 3, 4]
    assert found["first_rows"][0] == ["1", "1,5", "2020-01-02", "no"]
    assert [(one["kind"], one["is_identifier"]) for one in found["columns"]] == [
        ("numbers", True),
        ("numbers", False),
        ("times", False),
        ("text", False),
    ]
    assert (found["columns"][3]["labels"], found["columns"][3]["positive"]) == (["no", "yes"], "yes")


def test_the_labels_that_a_preview_of_spss_offers_can_be_chosen(rows, cli):
    pyreadstat.write_sav(rows.astype(float), "rows.sav", variable_value_labels={"y": {0: "well", 1: "ill"}})
    labels = mw.read("rows.sav").preview()["columns"][2]["labels"]
    assert labels == ["ill", "well"]
    check_repeated(request(file="rows.sav", **FIT | {"pos_label": labels[0]}), cli)


def test_without_its_packages_the_app_says_how_to_install_them(cli, monkeypatch):
    monkeypatch.setattr("maxwidth._cli.app.find_spec", lambda name: None if name == "uvicorn" else name)
    assert 'pip install "maxwidth[app]"' in cli("app").error
