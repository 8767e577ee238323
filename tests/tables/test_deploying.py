"""Rules run where the data lie: as an engine's expression, and as SQL in MariaDB. Other dialects are parsed."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest
import sqlglot

import maxwidth as mw
from kinds import DEPLOYED, RISK_RULES, ROWS, RULES, SITE, X, columns_for, predicted, totals
from maxwidth._sources.engines import wide
from samples import normals

every_kind = pytest.mark.parametrize("kind", DEPLOYED)
NOON = datetime(2024, 3, 1, 12)
TIMES = [NOON + timedelta(microseconds=step) for step in (-1, 0, 1)]
ON_TIMES = [
    mw.Rule.where(at_least=NOON, feature="t"),
    mw.Rule.where(above=NOON.replace(tzinfo=UTC), feature="t"),
]
LARGE = mw.Rule.where(above=2**60, feature="t")


def scored(frame, rule, engine):
    expression = rule.expression(engine)
    if engine == "polars":
        return frame.select(expression).collect()["prediction"].to_list()
    if engine == "duckdb":
        return [row[0] for row in frame.select(expression).fetchall()]
    if engine == "spark":
        return [row[1] for row in sorted(frame.select("place", expression).collect())]
    found = frame.assign(prediction=expression).compute()["prediction"]
    return found.astype(object).where(found.notna(), None).tolist()


@pytest.mark.parametrize("kind", RULES)
@pytest.mark.usefixtures("dask_workers")
def test_an_expression_gives_the_answers_of_predict(kind, engine, lazy):
    assert scored(lazy(ROWS.to_arrow()), RULES[kind], engine) == predicted(RULES[kind])


@pytest.mark.usefixtures("dask_workers")
def test_the_expressions_of_scores_and_risk_bands(engine, lazy):
    """All in one query, since each takes long in Dask and Spark."""
    frame, own = lazy(ROWS.to_arrow()), {kind: one for kind, one in DEPLOYED.items() if kind not in RULES}
    columns = {kind: rule.expression(engine, **options) for kind, (rule, options, _) in own.items()}
    named = [] if engine == "dask" else [column.alias(kind) for kind, column in columns.items()]
    if engine == "polars":
        rows = frame.select(named).collect().rows()
    elif engine == "duckdb":
        rows = frame.select(*named).fetchall()
    elif engine == "spark":
        rows = [row[1:] for row in sorted(frame.select("place", *named).collect())]
    else:
        found = frame.assign(**columns).compute()[list(own)]
        rows = found.astype(object).where(found.notna(), None).to_numpy().tolist()
    answers = dict(zip(own, map(list, zip(*rows, strict=True)), strict=True))
    assert answers == {kind: expected for kind, (_, _, expected) in own.items()}


def written(rows, path):
    """A .csv file has semicolons and decimal commas."""
    if path.endswith(".csv"):
        rows.write_csv(path, separator=";", decimal_comma=True)
    elif path.endswith(".xlsx"):
        rows.write_excel(path)
    else:
        rows.write_parquet(path)
    return path


def read_back(path):
    if path.endswith(".csv"):
        return pl.read_csv(path, separator=";", decimal_comma=True)
    return pl.read_excel(path, drop_empty_cols=False) if path.endswith(".xlsx") else pl.read_parquet(path)


@pytest.mark.parametrize("kind", RISK_RULES)
@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_predict_adds_the_points_band_and_risk_to_a_file(kind, ending, cli):
    # In a file, North is another spelling of north, and a workbook keeps 15 digits.
    rule = RISK_RULES[kind]
    rows = ROWS.filter(pl.col(SITE).ne_missing("North")).with_columns(pl.col(X).round(6))
    Path("rule.json").write_text(rule.to_json())
    for table in (rows.head(5), rows):  # the second replaces the first
        outcome = cli(f"predict rule.json {written(table, f'rows.{ending}')} --output out.{ending}")
        assert outcome.status == 0, outcome.err
    columns = columns_for(rule, rows)
    expected = {"prediction": predicted(rule, rows), "width": rule.width(columns).tolist()}
    if rule.risks:
        expected["risk"] = rule.risk(columns).tolist()
    if isinstance(rule, mw.Score):
        reasons = ["; ".join(texts) or None for texts in rule.reasons(rows)]
        expected |= {"points": totals(rule, rows), "band": rule.band(rows).tolist(), "reasons": reasons}
    found = read_back(f"out.{ending}")[:, rows.width :]
    assert set(found.columns) == set(expected)
    for name, cells in expected.items():
        assert list(map(comparable, found[name])) == list(map(comparable, cells)), name


def comparable(cell):
    """In a .csv file, an apostrophe keeps a text from being run as a formula."""
    try:
        number = float(cell)
    except (TypeError, ValueError):
        return cell and cell.removeprefix("'")
    return None if np.isnan(number) else round(number, 9)


@pytest.mark.parametrize(("weight", "flags"), [("1,5", ""), ("1", "--decimal comma")])
def test_a_score_on_categories_alone_keeps_the_decimal_comma(weight, flags, cli):
    score = mw.Score([mw.Item("job", {"none": 1})], 1, risks={0: 0.25, 1: 0.5})
    Path("rule.json").write_text(score.to_json())
    Path("rows.csv").write_text(f"job;weight\nnone;{weight}\nown;2\n")
    assert cli(f"predict rule.json rows.csv {flags}").out.splitlines()[2] == "own;2;0;0;0,25;0;-inf;"


@pytest.mark.parametrize(
    ("rule", "values"),
    [
        (ON_TIMES[0], TIMES),
        (ON_TIMES[1], [time.replace(tzinfo=UTC) for time in TIMES]),
        (LARGE, [2**60 - 1, 2**60, 2**60 + 1]),
        (mw.Rule([0.1], False, feature="t"), np.array([0.1, np.nan, np.inf], np.float32)),
    ],
)
def test_an_expression_on_other_types(rule, values, engine, lazy):
    assert (
        scored(lazy(place=[0, 1, 2], t=values), rule, engine) == rule.predict(values, missing=None).tolist()
    )


def test_the_new_functions_on_an_engine(lazy):
    x, y = normals(900)
    grades, site = y + (x > 2.5), np.array(["a", "b", None] * 300)
    frame = lazy(x=x, y=y, grade=grades, site=site.tolist())
    assert (
        mw.grade(frame, feature="x", label="grade", order=[0, 1, 2]).table.tolist()
        == mw.grade(x, grades, order=[0, 1, 2]).table.tolist()
    )
    assert (
        mw.limits(frame, feature="x", coverage=0.9).rule.cuts.tolist()
        == mw.limits(x, coverage=0.9).rule.cuts.tolist()
    )
    found = mw.fit_by(frame, feature="x", label="y", by="site")
    assert list(found.fits) == ["a", "b", None]
    assert found.fits[None].certificate == mw.fit(x[2::3], y[2::3]).certificate
    assert mw.certify(found.rule, frame, label="y").certificates == found.certificates


def in_mariadb(cursor, rule, columns, rows, mode="", **options):
    quoted = ", ".join(f"`{name.replace('`', '``')}` {kind}" for name, kind in columns.items())
    cursor.execute("SET sql_mode = '', time_zone = '+00:00'")
    cursor.execute(f"CREATE OR REPLACE TABLE t (place INT, {quoted})")
    cursor.executemany(f"INSERT INTO t VALUES (%s{', %s' * len(columns)})", list(rows))
    cursor.execute(f"SET sql_mode = '{mode}', time_zone = '+05:45'")
    cursor.execute(f"SELECT {rule.export('sql', dialect='mysql', **options)} FROM t ORDER BY place")
    return [row[0] for row in cursor.fetchall()]


@every_kind
@pytest.mark.parametrize("mode", ["", "ANSI_QUOTES,NO_BACKSLASH_ESCAPES"])
def test_mariadb(kind, mode, mariadb):
    rule, options, expected = DEPLOYED[kind]
    assert in_mariadb(mariadb, rule, {X: "DOUBLE", SITE: "TEXT"}, ROWS.rows(), mode, **options) == expected


@pytest.mark.parametrize(
    ("rule", "kind", "values", "calls"),
    [
        (ON_TIMES[0], "DATETIME(6)", TIMES, [0, 1, 1]),
        (ON_TIMES[1], "TIMESTAMP(6)", TIMES, [0, 0, 1]),
        (ON_TIMES[1], "DATETIME", [datetime(1960, 1, 1), datetime(2200, 1, 1), None], [0, 1, None]),
        (mw.Rule([5], False, feature="t"), "TEXT", ["NA", "10-20", "", " 1e1"], [None, None, None, 1]),
        (LARGE, "BIGINT", [2**60 - 1, 2**60, 2**60 + 1], [0, 0, 1]),
        (mw.Rule([0.1], False, feature="t"), "DECIMAL(5, 2)", [0.09, 0.1, 0.11], [0, 0, 1]),
    ],
)
def test_mariadb_on_other_types(rule, kind, values, calls, mariadb):
    assert in_mariadb(mariadb, rule, {"t": kind}, enumerate(values)) == calls


@pytest.mark.parametrize(
    "write", [pl.DataFrame.write_parquet, lambda rows, path: pq.write_table(rows.to_arrow(), path)]
)
def test_nan_hides_behind_no_statistics_in_duckdb(write, tmp_path, monkeypatch):
    """A Parquet file's least and greatest values leave NaN out."""
    x, y = normals(900)
    gaps = np.where(np.arange(900) % 7 == 0, np.nan, 0)
    rows = pl.DataFrame({"x": x, "y": y, "gappy": x + gaps, "label": y + gaps, "site": 1 + gaps})
    write(rows, path := str(tmp_path / "rows.parquet"))
    table, rule = duckdb.read_parquet(path), mw.Rule([100], False, feature="gappy")
    assert scored(table, rule, "duckdb") == rule.predict(rows["gappy"], missing=None).tolist()
    grouped = [mw.fit_by(one, feature="x", label="y", by="site") for one in (table, rows)]
    assert grouped[0].certificates == grouped[1].certificates
    with pytest.raises(mw.InputError, match="'site'"):
        mw.fit_table(table, feature="x", label="y", cluster="site")
    monkeypatch.setattr(wide, "SAMPLE", 100)
    panel = mw.Panel([mw.Condition("x", above=1)], 1)
    assert mw.certify(panel, table, label="label") == mw.certify(panel, rows, label="label")


@pytest.mark.parametrize("sample", [100, 10_000])
def test_duckdb_makes_an_enum_of_any_category(sample, monkeypatch):
    monkeypatch.setattr(wide, "SAMPLE", sample)
    x, y = normals(900)
    job = np.where(y == 1, "b", np.array(["a", "c"] * 450))
    rows = pd.DataFrame(
        {"x": x, "y": y, "job": pd.Categorical(job), "site": pd.Categorical(["n", "s", None] * 300)}
    )
    rows["week"] = np.arange(900) // 300
    table = duckdb.from_df(rows)
    panel = mw.fit_panel(table, label="y", features=["job"]).rule
    assert panel.predict(rows).tolist() == scored(table, panel, "duckdb") == y.tolist()
    assert str(mw.screen(table, label="y")) == str(mw.screen(rows, label="y"))
    grouped = [mw.fit_by(one, feature="x", label="y", by="site") for one in (table, rows)]
    assert grouped[0].certificates == grouped[1].certificates
    for rule in (panel, grouped[0].rule):
        watched = [mw.watch(rule, one, label="y", batch="week", max_error=0.4) for one in (table, rows)]
        assert str(watched[0]) == str(watched[1])


@pytest.mark.parametrize("dialect", ["bigquery", "snowflake", "sqlserver"])
@pytest.mark.parametrize(
    "rule", [*RULES.values(), *RISK_RULES.values(), *ON_TIMES, LARGE], ids=lambda rule: rule.kind
)
def test_sqlglot_reads_back_the_names_and_labels(rule, dialect):
    tree = sqlglot.parse_one(
        f"SELECT {rule.export('sql', dialect=dialect)} FROM t", dialect.replace("sqlserver", "tsql")
    )
    assert {column.name for column in tree.find_all(sqlglot.exp.Column)} == set(rule.features)
    assert {str(label) for label in rule.labels} <= {
        one.name for one in tree.find_all(sqlglot.exp.Literal, sqlglot.exp.National)
    }


@every_kind
@pytest.mark.parametrize("dialect", ["bigquery", "snowflake"])
def test_sqlglots_translation_gives_the_answers_of_predict(kind, dialect):
    rule, options, expected = DEPLOYED[kind]
    sql = rule.export("sql", dialect=dialect, **options)
    [query] = sqlglot.transpile(f"SELECT {sql} FROM t", dialect, "duckdb")
    assert [row[0] for row in duckdb.from_arrow(ROWS.to_arrow()).query("t", query).fetchall()] == expected
