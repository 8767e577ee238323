"""`maxwidth panel`, and the other commands on the panel that it saves."""

import io
from pathlib import Path

import polars as pl
import pytest

import maxwidth as mw
from planted import SIGNS, planted

ROWS = planted(flipped=0.05)


@pytest.fixture
def panel(cli):
    ROWS.write_csv("rows.csv")
    return lambda flags="": cli(f"panel rows.csv --label y {flags}")


def test_the_command_gives_the_result_of_the_function(panel):
    found = mw.fit_panel(ROWS, label="y", margin={"a": 0.2}, direction={"b": "lower"}, require="job", seed=3)
    assert panel("--margin a=0.2 --direction b=lower --require job --seed 3 --json").json == found.to_dict()


def test_it_prints_plots_and_reports_the_checklist(panel):
    lines = panel("--repeats 3 --plot plot.svg --report report.html").out.splitlines()
    assert lines[:4] == [
        "1 when at least 2 of these 3 hold, otherwise 0:",
        *(f"  [ ] {sign}" for sign in SIGNS),
    ]
    assert Path("plot.svg").read_text().count('id="axes_') == 4
    for part in ("b &lt;= 3.5", "Beside the best single column", "Over 3 random halves"):
        assert part in Path("report.html").read_text()


def test_a_saved_panel_predicts_certifies_and_exports(panel, cli):
    panel("--save rule.json")
    rule = mw.load("rule.json")
    new = planted(50, seed=1).with_columns(pl.col("job").replace("own", "gig")).select("y", "job", "b", "a")
    new.write_csv("new.csv")
    outcome = cli("predict rule.json new.csv")
    found = pl.read_csv(io.StringIO(outcome.out))
    assert found["prediction"].to_list() == new["y"].to_list()
    assert found["reasons"].fill_null("").to_list() == ["; ".join(one) for one in rule.reasons(new)]
    assert f"never saw in {(new['job'] == 'gig').sum()} rows" in outcome.err
    certified = cli("certify new.csv --label y --rule rule.json --held-out --json").json["certificate"]
    assert certified == mw.certify(rule, new, label="y", held_out=True).certificate.to_dict()
    assert cli("export rule.json --to sql").out.strip() == rule.export("sql")


def test_a_code_for_missing_values_goes_with_the_panel(panel, cli):
    ROWS.with_columns(pl.col("a").replace(9, -999)).write_csv("rows.csv")
    assert "a > 5.5, or is missing" in panel("--missing=-999 --save rule.json").out
    assert mw.load("rule.json").predict({"a": [-999, 0], "b": [0, 0], "job": ["own"] * 2}).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--max-conditions 9", "from 1 to 8; got 9"),
        ("--margin c=1", "There is no column 'c'"),
        ("--direction a", "as in --direction age=higher; got 'a'"),
        ("--feature y", "has another role"),
        ("--feature a --require b", "There is no feature 'b'"),
        ("--repeats 0", "repeats must be a whole number"),
    ],
)
def test_refusals(flags, message, panel):
    assert message in " ".join(panel(flags).error.split())
