from pathlib import Path

import numpy as np
import polars as pl
import pytest

import maxwidth as mw
from samples import normals

X, Y = normals(600)
SITE = np.array(["north", "east", ""] * 200)
FIT = "fit data.csv --label y"


@pytest.fixture(autouse=True)
def data(cli):
    pl.DataFrame({"site": SITE, "noise": normals(600, 1)[0], "x": X, "y": Y}).write_csv("data.csv")


@pytest.mark.parametrize(
    "options",
    [
        {"min_sensitivity": 0.7, "min_specificity": 0.7},
        {"min_ppv": 0.7, "min_npv": 0.6},
        {"cost_ratio": 3, "prevalence": 0.2, "holdout": 0.4, "seed": 3, "confidence": 0.9, "margin": 0.1},
    ],
)
def test_flags_are_the_options_of_fit(cli, options):
    flags = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in options.items())
    expected = mw.fit_table(pl.DataFrame({"x": X, "y": Y}), feature="x", label="y", **options)
    assert cli(f"{FIT} --feature x --json {flags}").json == expected.to_dict()
    assert expected == mw.fit(pl.Series("x", X), Y, **options)


def test_without_a_feature_every_numeric_column_is_ranked_and_the_best_is_saved(cli):
    found = cli(f"{FIT} --json --save rule.json").json
    assert [column["rule"]["feature"] for column in found["columns"]] == ["x", "noise"]
    assert (
        cli("export rule.json --to sql").out
        == mw.Rule.from_json(Path("rule.json").read_text()).export("sql") + "\n"
    )
    assert "picking this column out of 2" in cli(FIT).out


@pytest.mark.parametrize(("other", "groups"), [("EU", ["EU", "NA"]), ("north", ["north", "(missing)"])])
def test_na_is_a_group_only_among_names_like_it(cli, other, groups):
    rows = pl.DataFrame({"site": [other, "NA"] * 300, "x": X, "y": Y})
    rows.write_csv("data.csv")
    found = cli(f"{FIT} --feature x --by site --save rule.json --json").json
    assert [group["group"] for group in found["groups"]] == groups
    in_python = mw.fit_by(rows, feature="x", label="y", by="site").rule
    assert mw.load("rule.json").predict(rows).tolist() == in_python.predict(rows).tolist()


def test_by_fits_each_group_and_tries_the_pooled_rule(cli):
    found = cli(f"{FIT} --feature x --by site --json").json
    assert [group["group"] for group in found["groups"]] == ["east", "north", "(missing)"]
    north, rows = found["groups"][1], (X[SITE == "north"], Y[SITE == "north"])
    assert north["fit"]["certificate"] == mw.fit(*rows).certificate.to_dict()
    assert north["pooled"] == mw.certify(mw.fit(X, Y).rule, *rows).certificate.to_dict()
    assert (
        "For site north, the pooled cut is used. These"
        in cli(f"{FIT} --feature x --by site --min-sensitivity 0.98").out
    )


def test_stability_plot_and_report(cli):
    found = cli(
        f"{FIT} --feature x --stability --repeats 30 --plot plot.png --report report.html --json"
    ).json
    assert found["stability"] == mw.stability(X, Y, repeats=30).to_dict()
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")
    assert "30 bootstrap resamples" in Path("report.html").read_text(encoding="utf-8")


def test_grey_zone(cli):
    line = f"{FIT} --feature x --grey-zone --min-sensitivity 0.9"
    zone = mw.grey_zone(X, Y, min_sensitivity=0.9, min_specificity=0.9)
    found = cli(f"{line} --min-specificity 0.9 --json --plot zone.svg").json
    assert (found["low"], found["high"], found["undecided"]) == (zone.low, zone.high, zone.undecided)
    assert "--min-specificity or --min-ppv to rule in" in cli(line).error
