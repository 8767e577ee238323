"""What a program can rely on: names, signatures, flags and JSON keys. And results as people pickle them.

Run with a release's `src` first on the path and that release's name, this writes its files into tests/data.
"""

import contextlib
import dataclasses
import inspect
import io
import json
import pickle
import sys
import tempfile
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import numpy as np
import polars as pl
import typer
from sklearn.naive_bayes import GaussianNB

import maxwidth as mw
from maxwidth._cli.main import app, run

DATA = Path(__file__).parents[1] / "data"
Y = np.arange(120) % 2
X = (np.arange(120) * 37 % 41) / 10 + 2.5 * Y
COLUMNS = np.column_stack([np.arange(120) * 7 % 13, X])
TIMES = [datetime(2024, 1, 1, tzinfo=UTC) + timedelta(hours=x) for x in X]
FIT = "fit a.csv --label y --json"
COMMANDS = [
    f"{FIT} --feature x --prevalence 0.1 --by site --repeats 5",
    f"{FIT} --domain -1 99",
    f"{FIT} --feature x --grey-zone --min-sensitivity 0.9 --min-specificity 0.9",
    "certify a.csv --label y --feature x --above 3 --held-out --json",
    "bound --rows 100 --width 1 --domain 0 9 --json",
    "samples --error 0.1 --min-sensitivity 0.9 --json",
    "growth --json",
]


def names():
    """Each public name, with its parameters as (name, kind, default) if it can be called."""
    found = {
        f"{module.__name__}.{name}": getattr(module, name)
        for module in (mw, mw.theory)
        for name in module.__all__
    }
    for name, owner in list(found.items()):
        if inspect.isclass(owner):
            fields = (
                [field.name for field in dataclasses.fields(owner)] if dataclasses.is_dataclass(owner) else []
            )
            own = [
                part
                for base in owner.__mro__
                if base.__module__.startswith("maxwidth")
                for part in vars(base)
            ]
            found |= {
                f"{name}.{part}": getattr(owner, part, None) for part in (*fields, *own) if part[0] != "_"
            }
    return {name: _parameters(value) for name, value in found.items() if not name.endswith("_request")}


def _parameters(value):
    if not callable(value) or value is mw.InputError:
        return []
    return [
        [one.name, one.kind.name, None if one.default is one.empty else repr(one.default)]
        for one in inspect.signature(value).parameters.values()
        if one.name[0] != "_"
    ]


def flags():
    commands = typer.main.get_command(app).commands
    return {
        name: sorted(flag for one in command.params for flag in one.opts if flag[0] == "-")
        for name, command in commands.items()
    }


def json_keys():
    def paths(value, path=""):
        parts = (
            value.items()
            if isinstance(value, dict)
            else [("", one) for one in value]
            if isinstance(value, list)
            else []
        )
        return {path, *(found for key, part in parts for found in paths(part, f"{path}/{key}"))}

    found = {}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        pl.DataFrame({"x": X, "z": COLUMNS[:, 0], "site": ["a", "a", "b"] * 40, "y": Y}).write_csv("a.csv")
        for command in COMMANDS:
            with contextlib.redirect_stdout(io.StringIO()) as output:
                run(command.split())
            found[command] = sorted(paths(json.loads(output.getvalue())))
    return found


def results():
    """Each result, with the values that it is asked about."""
    return {
        "rule": (mw.Rule.where(at_least=2, below=4.5, labels=(date(2020, 1, 1), 7), feature="x"), X),
        "rule on times": (mw.Rule.where(above=TIMES[0]), TIMES),
        "rule on large integers": (mw.Rule.where(at_least=2**63 + 5), [2**63 + 4, 2**63 + 5]),
        "fit": (mw.fit(X, Y, margin=0.1, prevalence=0.2, domain=(-1, 9)), X),
        "fit with a target": (mw.fit(X, Y, min_sensitivity=0.8, direction="higher"), X),
        "fit with weights": (mw.fit(X, Y, sample_weight=1 + X), X),
        "fit on times": (mw.fit(TIMES, Y, margin="6 min", holdout=0.5), TIMES),
        "grey zone": (mw.grey_zone(X, Y, min_sensitivity=0.9, min_specificity=0.9), X),
        "stability": (mw.stability(X, Y, repeats=5), X),
        "screening": (mw.screen(pl.DataFrame({"x": X, "z": COLUMNS[:, 0], "y": Y}), label="y"), X),
        "WidthClassifier": (mw.WidthClassifier(margin=0.1).fit(COLUMNS, Y), COLUMNS),
        "WidthThresholdClassifier": (
            mw.WidthThresholdClassifier(GaussianNB(), pos_label=0).fit(COLUMNS, Y),
            COLUMNS,
        ),
    }


def behaviour(result, values):
    """What a result predicts, and its `to_dict()`."""
    rule = getattr(result, "best", result)
    predicted = (rule if hasattr(rule, "predict") else rule.rule).predict(values)
    return {"predicted": " ".join(map(str, predicted)), "saved": getattr(result, "result_", result).to_dict()}


if __name__ == "__main__":
    (folder := DATA / sys.argv[1]).mkdir()
    made = results()
    surface = {"names": names(), "flags": flags(), "json_keys": json_keys()}
    surface["pickled"] = {name: behaviour(*pair) for name, pair in made.items()}
    (folder / "surface.json").write_text(json.dumps(surface, separators=(",", ":")) + "\n")
    for name, (result, _) in made.items():
        (folder / f"{name.replace(' ', '_')}.pickle").write_bytes(pickle.dumps(result))
