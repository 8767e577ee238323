"""The worked cases and the manual's examples run as written, and its reference matches the program."""

import doctest
import inspect
import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from dataclasses import fields
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from typer.main import get_command

import maxwidth as mw
from maxwidth._cli.main import app
from maxwidth._columns.coding import Coding
from maxwidth._columns.declarations import Declarations
from samples import normals

ROOT = Path(__file__).parents[1]
DOCS, PACKAGE = ROOT / "docs", Path(mw.__file__).parent
PAGES = {page.relative_to(DOCS).as_posix(): page.read_text(encoding="utf-8") for page in DOCS.rglob("*.md")}
# A block's language and code, and the output that is shown straight after it.
BLOCK = re.compile(r"^```(python|sh|diff)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.DOTALL | re.MULTILINE)
README = (ROOT / "README.md").read_text(encoding="utf-8")
NEW_FILE = "# New file: "


def example(name):
    return runpy.run_path(str(ROOT / "examples" / f"{name}.py"))


def test_grey_zone(capsys):
    zone = example("grey_zone")["zone"]
    assert 80 < zone.low < 110 < 130 < zone.high < 170
    assert "cannot guarantee" in capsys.readouterr().out


def test_part_range():
    assert example("part_range")["result"].rule.direction == "inside"


def test_process_limits():
    names = example("process_limits")
    assert names["found"].coverage >= 0.99
    assert names["passed"]["Ideal"] > 0.98 > 0.5 > names["passed"]["Fair"]


def test_credit_review():
    names = example("credit_review")
    assert names["called"].mean() <= 0.05
    assert list(names["by_term"].fits) == ["term_36", "term_60"]


def test_credit_checklist(capsys):
    names = example("credit_checklist")
    result = names["result"]
    assert min(result.certificate.sensitivity.bound, names["high"]) >= 0.8
    assert result.certificate.specificity.observed > result.single_certificate.specificity.observed
    assert capsys.readouterr().out.count("Referred because: ") == 3


def test_scorecard():
    names = example("scorecard")
    in_python = names["result"].rule.points(names["database"].sql("FROM loans ORDER BY rownames").df())
    in_duckdb = names["database"].sql("SELECT points FROM scored ORDER BY rownames").pl()["points"].to_numpy()
    np.testing.assert_array_equal(in_duckdb, in_python)
    assert names["result"].auc.value > names["result"].single_auc.value + 0.1
    assert not names["seen"].alarms


def test_recurrence_score():
    checked = example("recurrence_score")["checked"]
    assert checked.rule.items[0].feature == "nodes"
    assert checked.auc.interval[0] > 0.65
    assert checked.bands.table["high"][0] < checked.bands.table["low"][-1]


def test_fraud_cost():
    names = example("fraud_cost")
    assert names["result"].cost.observed < names["by_chance"].cost.observed < 2
    assert [one.batch for one in names["seen"].alarms if one.check == "cost"] == [3]


def test_model_cascade():
    names = example("model_cascade")
    assert names["error"] <= 0.28 < names["result"].if_all_cleared
    assert names["passed_on"].mean() < 0.25


def test_anomaly_alarm():
    names = example("anomaly_alarm")
    assert names["false_alarms"] <= 0.1 < 0.5 < names["caught"]


def test_model_threshold():
    names = example("model_threshold")
    assert (
        names["recall_score"](names["y_new"], names["model"].predict(names["X_new"]), pos_label="yes") >= 0.8
    )


def test_flight_delays():
    names = example("flight_delays")
    began = {alarm.check: alarm.began.month for alarm in names["by_flight"].alarms}
    assert began == {"missing": 2, "specificity": 1, "flagged": 3, "sensitivity": 10}
    assert (names["by_day"].alarms, names["by_day"].clusters) == ((), 334)


@pytest.mark.parametrize(
    "name",
    [
        "Rule",
        "Bands",
        "GroupRule",
        "Panel",
        "Condition",
        "WidthClassifier",
        "WidthThresholdClassifier",
        "PanelClassifier",
        "Score",
        "Item",
        "RiskRule",
        "ScoreClassifier",
        "SelectiveClassifier",
    ],
)
def test_the_examples_of_a_class_that_names_maxwidth_as_its_module(name):
    """Pickles need that name, and it hides the class from pytest's own search for examples."""
    found = doctest.DocTestFinder().find(getattr(mw, name), module=False, globs={name: getattr(mw, name)})
    outcomes = [doctest.DocTestRunner().run(test) for test in found]
    assert sum(outcome.attempted for outcome in outcomes) >= (1 if name == "Condition" else 2)
    assert not any(outcome.failed for outcome in outcomes)


@pytest.mark.parametrize("name", ["Watch", "Alarm", "Check", "Shift"])
def test_the_attributes_that_a_watchs_docstrings_list_exist(name):
    kind = getattr(mw, name)
    lines = re.findall(r"^\w.*", inspect.getdoc(kind).partition("----------\n")[2], re.MULTILINE)
    listed, public = (
        set(", ".join(lines).split(", ")),
        {one.name for one in fields(kind) if one.name[0] != "_"},
    )
    assert listed == public - {"rule", "confidence", "sentence"}  # the last is in its class's opening line


def test_the_example_of_watch():
    [found] = doctest.DocTestFinder().find(mw.watch, globs={"watch": mw.watch})
    outcome = doctest.DocTestRunner().run(found)
    assert outcome.attempted >= 2
    assert not outcome.failed


def matches(shown, printed):
    """In the output that a page shows, an ellipsis stands for anything."""
    return re.fullmatch(".*".join(map(re.escape, shown.split("…"))), printed, re.DOTALL)


@pytest.mark.parametrize("page", sorted(p for p in PAGES if BLOCK.search(PAGES[p]) and p != "extending.md"))
def test_a_pages_examples_run_and_print_what_it_shows(page, cli, capsys):
    names = {}
    for language, code, shown in BLOCK.findall(PAGES[page]):
        if language == "python":
            exec(code, names)
            printed = capsys.readouterr().out
        else:
            printed = ""
            for line in code.replace("\\\n", "").splitlines():
                program, *words = shlex.split(line)
                outcome = cli("", *words)
                assert (program, outcome.status) == ("maxwidth", 0), outcome.err
                printed += outcome.out
        assert not shown or matches(shown, printed), printed


def apply_diff(diff, package):
    heading, _, hunks = diff.partition("\n")
    path = package / heading.removeprefix("--- ")
    text = path.read_text(encoding="utf-8")
    for hunk in hunks.split("@@\n"):
        old, new = (
            "".join(f"{line[1:]}\n" for line in hunk.splitlines() if not line.startswith(other))
            for other in "+-"
        )
        assert text.count(old) == 1, f"{heading} no longer has one place for:\n{hunk}"
        text = text.replace(old, new)
    path.write_text(text, encoding="utf-8")


def test_the_recipes_for_contributors_work_on_a_copy_of_the_source(tmp_path):
    package = shutil.copytree(PACKAGE, tmp_path / "maxwidth", ignore=shutil.ignore_patterns("__pycache__"))
    script = expected = ""
    for language, code, shown in BLOCK.findall(PAGES["extending.md"]):
        first, _, rest = code.partition("\n")
        if language == "diff":
            apply_diff(code, package)
        elif first.startswith(NEW_FILE):
            (path := package / first.removeprefix(NEW_FILE)).parent.mkdir(exist_ok=True)
            path.write_text(rest, encoding="utf-8")
        else:
            script, expected = script + code, expected + shown
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, expected), done.stderr


@pytest.mark.parametrize("page", ["contributing.md", "extending.md"])
def test_the_code_that_a_page_points_to_exists(page):
    places = re.findall(r"(?:`(\w+)`\s+in\s+)?`(_[\w/]+\.py)`", PAGES[page])
    assert places
    for name, path in places:
        code = (PACKAGE / path).read_text(encoding="utf-8")
        assert not name or re.search(rf"^(def|class) {name}\b", code, re.MULTILINE), (name, path)


def first_column(section):
    """The names in the first column of a section's tables."""
    return re.findall(r"`([\w ]+)`", " ".join(re.findall(r"^\| (.*?) \|", section, re.MULTILINE)))


def sections(page):
    return dict(part.split("\n", 1) for part in PAGES[page].split("\n## ")[1:])


def test_the_table_of_layers_is_the_one_that_is_enforced():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    layers = " | ".join(settings["tool"]["importlinter"]["contracts"][0]["layers"]).split(" | ")
    folders = [name for name in layers if (PACKAGE / name).is_dir()]
    assert first_column(sections("contributing.md")["The layers"]) == folders


def test_the_reference_has_every_public_name():
    listed = re.findall(
        r"^::: maxwidth\.(\w+)", PAGES["reference/python.md"] + PAGES["reference/theory.md"], re.MULTILINE
    )
    assert sorted(listed) == sorted(mw.__all__)


def test_the_page_of_commands_is_up_to_date():
    written = runpy.run_path(str(DOCS / "site" / "commands.py"))["page"]()
    assert PAGES["reference/commands.md"] == written, "Run: python docs/site/commands.py"


def test_the_page_of_commands_has_one_row_for_each_flag():
    rows = re.findall(r"^\| `(--[\w-]+)", PAGES["reference/commands.md"], re.MULTILINE)
    names = {one.opts[0] for command in get_command(app).commands.values() for one in command.params}
    assert sorted(rows) == sorted(name for name in names if name.startswith("--"))


def shared_keys(section):
    """The names that a section of the JSON reference lists after "Shared:"."""
    return re.findall(r"`(\w+)`", " ".join(re.findall(r"Shared: (.*)", section)))


def test_each_shared_json_key_is_explained_once():
    objects = sections("reference/json.md")
    explained = first_column(objects.pop("Shared keys"))
    assert sorted(explained) == sorted({key for text in objects.values() for key in shared_keys(text)})
    assert not set(explained) & {key for text in objects.values() for key in first_column(text)}


def test_the_json_keys_are_those_of_real_output(cli):
    rows = (f"{row},{row % 7},{'ab'[row % 2]},{int(row >= 100)}\n" for row in range(200))
    Path("rows.csv").write_text("x,noise,site,y\n" + "".join(rows))
    everything = (
        "--feature noise --by site --repeats 3 --domain 0 200 --prevalence 0.1 --partial-sensitivity 0.5 1"
    )
    fit = cli(f"fit rows.csv --label y --feature x {everything} --json").json
    targets = "--min-sensitivity 0.9 --min-specificity 0.9"
    by_group = mw.fit_by(pl.read_csv("rows.csv"), feature="x", label="y", by="site")
    panel = cli("panel rows.csv --label y --feature x --repeats 2 --json").json
    cli("fit rows.csv --label y --feature x --save rule.json")
    alarmed = cli("watch rule.json rows.csv --label y --max-flagged 0.1 --json")
    assert alarmed.status == 3
    watch = json.loads(alarmed.out)
    others = tuple(check["name"] for check in watch["checks"] if check["name"] != "flagged")
    tests = [{limit: 2**60} for limit in ("above", "at_least", "below", "at_most")] + [{"one_of": ["a"]}]
    coding = Coding((-9,), (99,), ("low", "high"), True, True, "points", {"a": ()}, True, (40.0,))
    declared = Declarations.of({"missing": "unknown", "negative": "pending", "independent": True})
    failed = mw.certify("rule.json", range(200), [1] * 100 + [0] * 100)
    score = cli("score rows.csv --label y --feature x --json").json
    bands = mw.risk_bands(range(200), [0] * 100 + [1] * 100)
    items = mw.Item("x", [0, 1], cuts=[2**60]), mw.Item("x", {"a": 1})
    times = {"x": range(80), "z": [0, 1] * 40, "t": range(1, 81), "e": [1] * 80}
    survival = mw.fit_survival(times, feature="x", time="t", event="e", adjust="z", horizon=30, repeats=19)
    sampled = mw.fit(range(200), [0, 1] * 100, sampling_weight=[2] * 200, max_weight=2)
    accepting = mw.abstain(range(200), [0] * 100 + [1] * 100, max_error=0.1)
    cheapest = mw.least_cost(range(200), 1, [0] * 100 + [2] * 100, cap=2)
    real = {
        "An abstention": mw.certify(accepting, range(200), [1] * 100 + [0] * 100).to_dict(),
        "A cut for its cost": mw.certify(cheapest, range(200), if_cleared=[2] * 200, if_flagged=2).to_dict(),
        "A survival fit": mw.certify(survival, times | {"x": range(80, 0, -1)}, held_out=True).to_dict(),
        "A risk group": survival.high_risk.to_dict(),
        "A score": score["rule"],
        "An item": items[0].to_dict() | items[1].to_dict(),
        "A score's fit": score,
        "A rule of risk bands": mw.RiskRule([2**60], ["a", "b"]).to_dict(),
        "Risk bands": mw.certify(bands, range(200), [1] * 100 + [0] * 100).to_dict(),
        "A band": score["bands"][0],
        "A rule": mw.Rule([2**60], False, missing_codes=[-9]).to_dict(),
        "How a column was read": coding.to_dict(),
        "Roles": {**declared.roles("y", "n", "site"), "tried": 2, **survival.to_dict()["roles"]}.keys()
        | {"sampling_weight", "if_flagged", "if_cleared", *accepting.to_dict()["roles"]},
        "A panel": panel["rule"],
        "A condition": {key for test in tests for key in mw.Condition("x", **test).to_dict()},
        "A panel's fit": panel,
        "A panel's stability": panel["stability"],
        "A fit": fit,
        "A certificate": fit["certificate"] | failed.certificate.to_dict() | sampled.certificate.to_dict(),
        "A figure": fit["certificate"]["error"],
        "The AUC": fit["auc"],
        "A partial AUC": fit["partial_auc"],
        "A comparison": fit["comparison"],
        "`samples --expected`": cli("samples --min-npv 0.9 --expected 0.95 --json").json,
        "The paper's bounds": fit["paper"],
        "A group": fit["groups"][0],
        "Stability": fit["stability"],
        "A grey zone": cli(f"fit rows.csv --label y --feature x --grey-zone {targets} --json").json,
        "Bands": mw.Bands([2**60], ["a", "b"]).to_dict(),
        "A rule for each group": by_group.rule.to_dict(),
        "Grades": mw.grade([1, 2], [0, 1], order=[0, 1]).to_dict(),
        "Limits": [*mw.limits("rows.csv", feature="x", coverage=0.9, by="site").to_dict(), "broken"],
        "How the groups differ": fit["differences"],
        "A fit by groups": by_group.to_dict(),
        "A watch": watch,
        "An alarm": watch["alarms"][0],
        "A check": watch["checks"][0],
        "A batch": [key for key in watch["batches"][0] if not key.startswith(others)],
        "A shift": watch["shift"],
        "`bound`": cli("bound --rows 100 --json").json,
        "`samples`": cli("samples --error 0.1 --json").json,
        "`growth`": cli("growth --points 2 --json").json,
    }
    documented = {
        title: sorted(shared_keys(text) + first_column(text))
        for title, text in sections("reference/json.md").items()
        if title != "Shared keys"
    }
    assert documented == {title: sorted(keys) for title, keys in real.items()}


def test_the_readme_links_to_every_page_and_to_nothing_that_is_gone():
    linked = set(re.findall(r"\(docs/([\w/-]+\.md)", README))
    assert linked == PAGES.keys() - {"index.md"}


def test_the_whole_job_of_the_readme_runs(cli):
    for seed, name in enumerate(["study", "new", "week_1", "week_2"]):
        x, y = normals(400, seed)
        pl.DataFrame({"level": x, "sick": y}).write_csv(f"{name}.csv")
    commands = re.findall(r"^maxwidth (.*)", README, re.MULTILINE)
    assert [(one.split()[0], cli(one).status) for one in commands] == [
        (name, 0) for name in ("fit", "predict", "export", "watch")
    ]


def test_the_python_of_the_readme_runs_and_prints_what_it_shows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    x, y = normals(400, 0)
    pl.DataFrame({"level": x, "sick": y}).write_csv("study.csv")
    names = {}
    for language, code, shown in BLOCK.findall(README):
        if language == "python":
            exec(code, names)
            assert capsys.readouterr().out == shown
    assert Path("report.html").read_text(encoding="utf-8").lower().startswith("<!doctype html")
