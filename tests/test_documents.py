"""The worked cases, and the code in the manual, run as written."""

import doctest
import re
import runpy
from pathlib import Path

import pytest

import maxwidth as mw

ROOT = Path(__file__).parents[1]


def example(name):
    return runpy.run_path(str(ROOT / "examples" / f"{name}.py"))


def test_grey_zone(capsys):
    zone = example("grey_zone")["zone"]
    assert 80 < zone.low < 110 < 130 < zone.high < 170
    assert "cannot guarantee" in capsys.readouterr().out


def test_part_range():
    assert example("part_range")["result"].rule.direction == "inside"


def test_model_threshold():
    names = example("model_threshold")
    assert (
        names["recall_score"](names["y_new"], names["model"].predict(names["X_new"]), pos_label="yes") >= 0.8
    )


@pytest.mark.parametrize("page", ["guide", "targets", "theory", "deploy", "scale"])
def test_the_manuals_code_runs(page, cli):
    text, names = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8"), {}
    for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(code, names)
    assert "mw" in names
    for line in re.findall(r"^maxwidth (.*)", text, re.MULTILINE):
        outcome = cli(line)
        assert outcome.status == 0, outcome.err


@pytest.mark.parametrize("name", ["Rule", "WidthClassifier", "WidthThresholdClassifier"])
def test_the_examples_of_a_class_that_names_maxwidth_as_its_module(name):
    """Pickles need that name, and it hides the class from pytest's own search for examples."""
    found = doctest.DocTestFinder().find(getattr(mw, name), module=False, globs={name: getattr(mw, name)})
    outcomes = [doctest.DocTestRunner().run(test) for test in found]
    assert sum(outcome.attempted for outcome in outcomes) >= 2
    assert not any(outcome.failed for outcome in outcomes)
