"""The library's messages name Python's arguments, and the command line spells them as flags."""

import ast
import re
from pathlib import Path

import pytest

import maxwidth
from maxwidth._base.wording import shown
from maxwidth._show.spelling import with_flag_names


@pytest.mark.parametrize(
    ("message", "spelt"),
    [
        ("sheet= is for workbooks.", "--sheet is for workbooks."),
        ("Say header_row=0. Or pass cluster=.", "Say --header-row 0. Or pass --cluster."),
        ("Say held_out=True: it's so.", "Say --held-out: it's so."),
        ("Use holdout=0.25 or dates='day-first'.", "Use --holdout 0.25 or --dates day-first."),
        ("As in sheet='May 2024'.", "As in --sheet 'May 2024'."),
        ("As in sheet='max_cuts=1'.", "As in --sheet max_cuts=1."),
        ("Pass missing=[-9, 1e+30, 'n.d.'].", "Pass --missing=-9 --missing 1e+30 --missing n.d.."),
        ("pos_label is 'a.b', but max_cuts is 2.", "--positive is 'a.b', but --max-cuts is 2."),
        (
            "a.csv: Say which with encoding=, such as cp1252.",
            "a.csv: Say which with --encoding, such as cp1252.",
        ),
    ],
)
def test_an_argument_becomes_its_flag(message, spelt):
    assert with_flag_names(message) == spelt


@pytest.mark.parametrize("text", ["use sheet= or max_cuts ", "it's by=1 ", '"it\'s" by=1 ', "by=1 " * 30])
def test_quoted_text_is_left_alone(text):
    assert with_flag_names(f"{shown(text)} needs by='a'.") == f"{shown(text)} needs --by a."


@pytest.mark.parametrize(
    "file",
    ["max_cuts.csv", "label=1/a.parquet", "rows/by=2", "dose=5 mg.csv", "my max_cuts 1.5.xlsx", r"C:\by=1\a"],
)
def test_a_files_name_is_left_alone(file):
    message = f"{file}: Row 3 of {file} is odd."
    assert with_flag_names(f"{message} Say header_row=3.") == f"{message} Say --header-row 3."


@pytest.mark.parametrize("folder", ["_base", "_columns", "_files", "_fit/notices"])
def test_the_library_names_no_flag(folder):
    for path in (Path(maxwidth.__file__).parent / folder).rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = [
            str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings
        ]
        assert not [text for text in texts if re.search(r"--([a-z]|$)", text)], path
