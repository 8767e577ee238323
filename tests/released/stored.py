"""What users store: files from --save, and pickles of every kind of result and estimator.

Run with a release's `src` first on the path and the name of a folder, this writes them into tests/data, with what that
release made of each. It leaves out what the release could not do.
"""

import contextlib
import io
import json
import pickle
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.naive_bayes import GaussianNB

import maxwidth as mw
from maxwidth._cli.main import run

DATA = Path(__file__).parents[1] / "data"
ROW = np.arange(240)
Y = ROW % 2
X = (ROW * 37 % 41) / 10 + 2.5 * Y + (ROW % 3 == 0)
FRAME = pl.DataFrame(
    {
        "x": X,
        "z": ROW * 7 % 13 + 4 * Y,
        "site": np.where(ROW % 3 == 0, "north", "south"),
        "job": np.where((ROW % 5 < 3) & (Y == 1), "temp", "fixed"),
        "ward": ROW // 4,
        "stage": np.select([X < 2.5, X < 5], ["low", "mid"], "high"),
        "y": Y,
    }
)
COLUMNS = FRAME.select("x", "z").to_numpy()
FIT = "fit rows.csv --label y --feature x"
SAVED = {
    "fit": f"{FIT} --margin 0.1 --prevalence 0.2",
    "target": f"{FIT} --min-sensitivity 0.8 --direction higher",
    "screening": "fit rows.csv --label y --feature x --feature z",
    "by": f"{FIT} --by site",
    "grey_zone": f"{FIT} --grey-zone --min-sensitivity 0.9 --min-specificity 0.9",
    "per_cent": "fit rows.csv --label y --feature share",
    "codes": f"{FIT} --missing 0.1",
    "clusters": f"{FIT} --cluster ward",
    "grades": "grade rows.csv --label stage --feature x --order low --order mid --order high",
    "limits": "limits rows.csv --feature x --coverage 0.9",
    "panel": "panel rows.csv --label y --feature x --feature z --feature job --require job --margin x=0.1",
}
RESULTS = {
    "fit": lambda: mw.fit(X, Y, margin=0.1, holdout=0.3),
    "fit_in_clusters": lambda: mw.fit(X, Y, cluster=FRAME["ward"]),
    "rule_with_codes": lambda: mw.Rule.where(above=3, feature="x", missing_codes=[-999, "n.d."]),
    "bands": lambda: mw.Bands([2, 4], ["a", "b", "c"], "x", missing_codes=[-9]),
    "certificate": lambda: mw.certify(mw.Rule.where(above=3), X, Y),
    "grey_zone": lambda: mw.grey_zone(X, Y, min_sensitivity=0.9, min_specificity=0.9),
    "screening": lambda: mw.screen(FRAME, label="y", features=["x", "z"]),
    "stability": lambda: mw.stability(X, Y, repeats=5),
    "grades": lambda: mw.grade(X, FRAME["stage"], order=["low", "mid", "high"]),
    "limits": lambda: mw.limits(X, coverage=0.9),
    "groups": lambda: mw.fit_by(FRAME, feature="x", label="y", by="site"),
    "panel": lambda: mw.fit_panel(FRAME, label="y", features=["x", "z", "job"], require=["job"]),
    "panel_stability": lambda: mw.stability(FRAME, label="y", features=["x", "job"], repeats=3),
    "comparison": lambda: mw.compare(FRAME, label="y", features=["x", "z"]),
    "sample_size": lambda: mw.samples(min_sensitivity=0.9, expected=0.95),
    "watch": lambda: mw.watch(mw.fit(FRAME["x"], Y), FRAME, label="y", batch="ward"),
    "WidthClassifier": lambda: mw.WidthClassifier().fit(COLUMNS, Y),
    "WidthThresholdClassifier": lambda: mw.WidthThresholdClassifier(GaussianNB()).fit(COLUMNS, Y),
    "PanelClassifier": lambda: mw.PanelClassifier().fit(COLUMNS, Y),
}


def write_rows():
    FRAME.with_columns(share=pl.format("{}%", pl.col("x").round(1))).write_csv("rows.csv")


def predicted_from_file(path, *flags):
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
        assert run(["predict", str(path), "rows.csv", "--output", "calls.csv", *flags]) == 0
    calls = pl.read_csv("calls.csv", infer_schema=False)["prediction"].fill_null("")
    Path("calls.csv").unlink()
    return "|".join(calls)


def behaviour(result):
    """What a result predicts, if it has a rule, and its `to_dict()`."""
    own = getattr(result, "best", result)
    rule = own if hasattr(own, "predict") else getattr(own, "rule", None)
    rows = (
        COLUMNS
        if hasattr(own, "get_params")
        else X
        if hasattr(rule, "cuts") or hasattr(rule, "low")
        else FRAME
    )
    calls = () if rule is None else rule.predict(rows)
    return {"predicted": "|".join(map(str, calls)), "saved": getattr(result, "result_", result).to_dict()}


if __name__ == "__main__":
    (folder := DATA / sys.argv[1]).mkdir()
    expected = {"files": {}, "pickles": {}}
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        write_rows()
        for name, command in SAVED.items():
            with contextlib.redirect_stdout(io.StringIO()):
                status = run([*command.split(), "--save", str(path := folder / f"{name}.json")])
            if status == 0:
                expected["files"][name] = predicted_from_file(path)
                path.write_text(json.dumps(json.loads(path.read_text()), separators=(",", ":")) + "\n")
    for name, make in RESULTS.items():
        with contextlib.suppress(AttributeError, TypeError):
            expected["pickles"][name] = behaviour(result := make())
            (folder / f"{name}.pickle").write_bytes(pickle.dumps(result))
    (folder / "expected.json").write_text(json.dumps(expected, separators=(",", ":")) + "\n")
