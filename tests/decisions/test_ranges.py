"""Groups from a number are the same on every route."""

import sqlite3
from contextlib import closing

import numpy as np
import polars as pl
import pytest

import maxwidth as mw
from spreadsheet import in_excel

RNG = np.random.default_rng(0)
AGE = np.concatenate([np.tile([np.nan, 999, 40, 60, 39.99], 30), RNG.integers(20, 80, 450)])
Y = RNG.integers(0, 2, 600)
GROUP = np.where(AGE < 999, np.digitize(AGE, [40, 60]), 3)
X = RNG.normal(2 * Y + 2 * GROUP).round(2)
FRAME = pl.DataFrame({"x": X, "y": Y, "age": AGE, "week": np.arange(600) // 300}, nan_to_null=True)
SIZES = dict(zip(["< 40", "40 to < 60", ">= 60", None], np.bincount(GROUP), strict=True))
ASKED = {"feature": "x", "label": "y", "by": {"age": [40, 60]}}


@pytest.fixture(scope="module")
def found():
    return mw.fit_by(FRAME, **ASKED, missing={"age": [999]})


@pytest.fixture(params=["polars", "pandas", "lazy", "csv", "parquet"])
def table(request, tmp_path):
    if request.param in ("csv", "parquet"):
        getattr(FRAME, f"write_{request.param}")(path := tmp_path / f"rows.{request.param}")
        return path
    return {"polars": FRAME, "pandas": FRAME.to_pandas(), "lazy": FRAME.lazy()}[request.param]


def sizes(result):
    return {name: one.rows for name, one in result.certificates.items()}


def test_a_fit_a_certificate_and_a_watch_count_the_same_rows(found, table):
    again = mw.fit_by(table, **ASKED, missing={"age": [999]})
    assert (sizes(again), again.rule) == (SIZES, found.rule)
    assert sizes(mw.certify(found, table)) == SIZES
    checks = mw.watch(found, table, label="y", batch="week").checks
    assert [one.rows for one in checks if one.name == "sensitivity"] == list(np.bincount(GROUP, Y))


def test_a_float32_just_under_an_edge_is_in_the_group_that_predict_gives_it(tmp_path):
    frame = FRAME.with_columns(age=pl.Series(np.where(GROUP == 0, 40.1, 50), dtype=pl.Float32))
    frame.write_parquet(path := tmp_path / "rows.parquet")
    for rows in frame, frame.lazy(), path:
        found = mw.fit_by(rows, **ASKED | {"by": {"age": [40.1]}})
        assert sizes(found) == {"< 40.1": SIZES["< 40"], ">= 40.1": 600 - SIZES["< 40"]}


def test_an_unmistakable_code_is_not_put_among_the_oldest(table):
    with pytest.raises(mw.InputError, match="The value 999, in 30 rows of 'age', lies apart"):
        mw.fit_by(table, **ASKED)
    assert sizes(mw.fit_by(table, **ASKED, real={"age": [999]}))[">= 60"] == SIZES[">= 60"] + 30


def test_every_way_to_predict_takes_the_number_itself(found, cli):
    found.save("rule.json")
    rule, pairs = mw.load("rule.json"), FRAME.select("x", "age").rows()
    expected = (np.array([rule.rules[name].cuts[0] for name in SIZES])[GROUP] < X).tolist()
    assert list(rule.predict(FRAME)) == expected
    assert FRAME.select(rule.expression("polars")).to_series().to_list() == expected
    assert [in_excel(rule.export("excel"), *pair) for pair in pairs] == expected
    exec(rule.export("python"), names := {})
    assert [names["predict"](*pair) for pair in pairs] == expected
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE t (x REAL, age REAL)")
        database.executemany("INSERT INTO t VALUES (?, ?)", pairs)
        assert [call for [call] in database.execute(f"SELECT {rule.export('sql')} FROM t")] == expected
    FRAME.write_csv("rows.csv")
    assert cli("predict rule.json rows.csv --output calls.csv").status == 0
    assert pl.read_csv("calls.csv")["prediction"].to_list() == expected


def test_many_numbers_need_edges_or_to_be_called_names(cli):
    FRAME.filter(pl.col("age") < 999).write_csv("rows.csv")
    line = "fit rows.csv --feature x --label y --by age"
    assert "say --by age=40,60. If they are the names of groups, say --category age." in cli(line).error
    assert [one["group"] for one in cli(f"{line}=40,60 --json").json["groups"]] == list(SIZES)[:3]
    assert len(cli(f"{line} --category age --json").json["groups"]) > 20
    assert "in rising order" in cli(f"{line}=60,40").error
