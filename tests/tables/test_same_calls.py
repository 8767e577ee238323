"""One property: the same rows get the same calls from a fit, from both `predict`s, and from every export and engine.

Each column is fitted from each source, and the kinds of rule take turns. A route may refuse a rule, but each test says
which it refuses.
"""

import io
import itertools
import json
import os
import sqlite3
from contextlib import closing, redirect_stderr, redirect_stdout
from functools import partial
from typing import NamedTuple

import duckdb
import narwhals as nw
import numpy as np
import polars as pl
import psycopg
import pytest
import sqlglot

import maxwidth as mw
from every_column import CODE, CODED, MEASURES, NAMES, WRITERS, as_text, in_a_sheet, rows, with_blanks
from kinds import columns_for, totals
from maxwidth._cli.main import run
from maxwidth._sources.engines.cells import as_whole, lazy_cells
from maxwidth._sources.engines.frames import Frame
from spreadsheet import in_excel

SEED = int(os.environ.get("MAXWIDTH_SEED", "0"))  # which also decides whose turn it is
OLD, NEW = (rows(np.random.default_rng([SEED, size]), size, size < 200) for size in (240, 120))
TABLES = {"old": OLD, "blanks": with_blanks(OLD), "new": NEW}
KINDS_ON_NAMES = ["by group", "panel", "score", "points"]
KINDS = [
    *("by group", "points", "cut", "range", "risk bands", "panel"),
    *("bands", "score", "grey zone", "risk bands with blanks", "limits"),
]
SOURCES = ["python", *WRITERS]
ZONE = {"min_sensitivity": 0.95, "min_specificity": 0.95, "observed_targets": True}


def plan(kind, column):
    """The command, its columns, and its other options."""
    is_name = column in NAMES
    several = {"label": "group_or_other", "categories": [column]} if is_name else {"label": "high_or_other"}
    score = ("score", [column, "other"], several | {"require": [column]})
    risk_bands = ("bands", [column], {"label": "vague", "holdout": 0})
    return {
        "cut": ("fit", [column], {"label": "high"}),
        "range": ("fit", [column], {"label": "middle", "direction": "inside"}),
        "bands": ("grade", [column], {"label": "grade", "order": [0, 1, 2]}),
        "grey zone": ("fit", [column], {"label": "vague", "grey_zone": True, **ZONE}),
        "limits": ("limits", [column], {"coverage": 0.5}),
        "by group": (
            "fit",
            ["floats" if is_name else column],
            {"label": "high_for_group", "by": column if is_name else "mixed"},
        ),
        "panel": ("panel", [column, "other"], several | {"holdout": 0}),
        "score": score,
        "points": score,
        "risk bands": risk_bands,
        "risk bands with blanks": risk_bands,
    }[kind]


def fitted_on(kind):
    return "blanks" if kind in ("points", "risk bands with blanks") else "old"


def fit_in_python(command, columns, options, path, table):
    codes = {column: [CODE] for column in CODED if column in (*columns, options.get("by"))}
    options = dict(options, missing=codes or None)
    if command == "panel":
        found = mw.fit_panel(table, features=columns, **options | {"holdout": None})
    elif command == "score":
        found = mw.fit_score(table, features=columns, **options)
    elif command == "bands":
        found = mw.risk_bands(table[columns[0]], table[options.pop("label")], **options)
    elif options.pop("grey_zone", False):
        found = mw.grey_zone(table[columns[0]], table[options.pop("label")], **options)
    else:
        function = {
            "grade": mw.grade,
            "limits": mw.limits,
            "fit": mw.fit_by if "by" in options else mw.fit_table,
        }
        found = function[command](table, feature=columns[0], **options)
    found.save(path)


def command_line(*words):
    with redirect_stdout(io.TextIOWrapper(io.BytesIO())), redirect_stderr(io.StringIO()) as errors:
        status = run(list(map(str, words)))
    if status == 2:
        raise mw.InputError(errors.getvalue())
    assert status == 0, errors.getvalue()


def fit_on_a_file(command, columns, options, path, file):
    words = [f"--feature={column}" for column in columns]
    for name, given in options.items():
        for value in given if isinstance(given, list) else [given]:
            flag = "category" if name == "categories" else name.replace("_", "-")
            words.append(f"--{flag}" + ("" if value is True else f"={value}"))
    if file.suffix != ".sav":
        words += [f"--missing={column}={CODE}" for column in CODED if column in (*columns, options.get("by"))]
    command_line(command, file, *words, "--save", path)


class Case(NamedTuple):
    column: str
    source: str
    kind: str
    path: object
    rule: object
    calls: list

    @property
    def options(self):
        return {"points": True} if self.kind == "points" else {}

    def export(self, to, **more):
        return self.rule.export(to, **self.options, **more)

    def expression(self, engine):
        return self.rule.expression(engine, **self.options)


def texts(calls):
    return [None if call in (None, "") else str(call) for call in calls]


def predicted(rule, table):
    return texts(rule.predict(columns_for(rule, table), missing=None))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("same_calls")
    for ending, write in WRITERS.items():
        for name, table in TABLES.items():
            write(table, folder / f"{name}.{ending}")
    return folder


@pytest.fixture(scope="module")
def fits(folder):
    """The cases, and the message for each column and source that no rule was fitted on."""
    cases, refused = [], {}
    for place, column in enumerate([*MEASURES, *NAMES]):
        kinds = KINDS_ON_NAMES if column in NAMES else KINDS
        for turn, source in enumerate(SOURCES, place + SEED):
            kind, path = kinds[turn % len(kinds)], folder / f"{column} {source}.json"
            if (column, source) == (
                "ordered",
                "sav",
            ):  # whose rule is on the file's codes, and not on the levels
                continue
            try:
                if source == "python":
                    fit_in_python(*plan(kind, column), path, TABLES[fitted_on(kind)])
                else:
                    fit_on_a_file(*plan(kind, column), path, folder / f"{fitted_on(kind)}.{source}")
            except mw.InputError as error:
                refused[column, source] = f"{kind}: {error}"
                continue
            rule = mw.load(path)
            calls = texts(totals(rule, NEW)) if kind == "points" else predicted(rule, NEW)
            cases.append(Case(column, source, kind, path, rule, calls))
    return cases, refused


@pytest.fixture
def cases(fits):
    return fits[0]


def refusals(cases, route):
    """The columns of the rules that the route refuses. It must give all the others the calls of `predict`."""
    refused, wrong = set(), []
    for case in cases:
        try:
            calls = texts(route(case))
        except mw.InputError:
            refused.add(case.column)
            continue
        pairs = zip(NEW.select(case.rule.features).rows(), calls, case.calls, strict=True)
        if differ := [(row, call, right) for row, call, right in pairs if call != right]:
            wrong.append(f"{case[:3]}: {len(differ)} rows, such as {differ[:3]}")
    assert not wrong, "\n".join(wrong)
    return refused


def test_the_rules_are_of_every_kind_and_use_their_columns(fits):
    cases, refused = fits
    assert len({case.kind for case in cases}) == len(KINDS)
    idle = [
        case[:3]
        for case in cases
        if case.column not in case.rule.features or len(set(case.calls) - {None}) < 2
    ]
    assert not idle, str(idle)
    assert set(refused) <= {("ordered", "csv"), ("ordered", "xlsx"), ("per_cent", "python")}, refused


def test_the_fits_own_counts(cases):
    def figures(*certificates):
        return [sum(one[name] for one in certificates) for name in ("tp", "fp", "fn", "tn")]

    for case in cases:
        if isinstance(case.rule, mw.Score):  # which was counted on held-out rows alone
            continue
        saved = json.loads(case.path.read_text())
        calls = np.array(predicted(case.rule, TABLES[fitted_on(case.kind)]))
        labels = OLD[plan(case.kind, case.column)[2].get("label", "place")].to_numpy()

        def count(call, label, calls=calls, labels=labels):
            return int(np.sum((calls == str(call)) & (labels == label)))

        table = [count(1, 1), count(1, 0), count(0, 1), count(0, 0)]
        if case.kind == "bands":
            assert saved["table"] == [[count(call, label) for call in range(3)] for label in range(3)], case[
                :3
            ]
        elif isinstance(case.rule, mw.RiskRule):
            for band in saved["bands"]:
                negatives, positives = count(band["band"], 0), count(band["band"], 1)
                assert (band["rows"], band["positives"]) == (negatives + positives, positives), case[:3]
        elif case.kind == "limits":
            assert saved["beyond"] == np.sum(calls == "beyond"), case[:3]
        elif case.kind == "grey zone":
            assert figures(saved["rule_in"]["certificate"])[:2] == table[:2], case[:3]
            assert figures(saved["rule_out"]["certificate"])[2:] == table[2:], case[:3]
        else:
            parts = saved["groups"] if case.kind == "by group" else [saved]
            assert figures(*(one["certificate"] for one in parts)) == table, case[:3]


def test_predict_on_the_command_line(cases, folder):
    """Each rule on one format, which is mostly another than it was fitted on."""
    endings = dict(
        zip((case.path for case in cases), itertools.cycle([*WRITERS][SEED % 4 :] + [*WRITERS][: SEED % 4]))
    )

    def route(case):
        command_line(
            "predict", case.path, folder / f"new.{endings[case.path]}", "--output", folder / "out.csv"
        )
        return pl.read_csv(folder / "out.csv", infer_schema=False)["points" if case.options else "prediction"]

    assert refusals(cases, route) == set()


def test_pandas_and_the_expressions_of_dask_and_polars(cases):
    frame = NEW.to_pandas()

    def in_dask(case):
        calls = case.expression("dask")(frame)
        return calls.astype(object).where(calls.notna(), None)

    assert refusals(cases, in_dask) == set()
    assert refusals(cases, lambda case: NEW.lazy().select(case.expression("polars")).collect()[:, 0]) == set()


@pytest.mark.parametrize("read", [pl.LazyFrame, duckdb.from_arrow])
def test_what_an_engine_counts_for_a_panel_or_a_watch(cases, read):
    """An engine does not read numbers from text."""
    frame = Frame(
        read(NEW if read is pl.LazyFrame else NEW.with_columns(pl.col(pl.Enum).cast(pl.String)).to_arrow())
    )

    def route(case):
        uses = {f"x{place}": use for place, use in enumerate(case.rule._uses)}
        table, cells = lazy_cells(frame.select([("x", use.name) for use in uses.values()], list(uses)), uses)
        rule, arguments = case.rule, (cells, as_whole, nw.lit(0))
        if case.kind == "points" or isinstance(rule, mw.RiskRule):
            answers = rule.totals if case.kind == "points" else rule._band_names
            expression = (rule._level(*arguments) + 1) * as_whole(~rule._has_no_call(*arguments)) - 1
        else:
            answers, expression = rule._classes, rule._lazy_call(*arguments)
        calls = table.with_columns(call=expression).select(nw.col("call")).collect()["call"]
        return [[*answers, None][call] for call in calls]

    assert refusals(cases, route) <= {"worded", "per_cent", "spelt_as_numbers"}


def test_the_python_export(cases):
    def route(case, table):
        exec(case.export("python"), names := {})
        if isinstance(case.rule, mw.Panel | mw.Score):
            return map(names["predict"], table)
        return [names["predict"](*map(row.get, case.rule.features)) for row in table]

    for table in (NEW.to_dicts(), NEW.to_pandas().to_dict("records")):
        assert refusals(cases, lambda case, table=table: route(case, table)) == set()


@pytest.mark.parametrize("from_1904", [False, True])
def test_the_excel_export(cases, from_1904):
    sheet = in_a_sheet(NEW)

    def route(case):
        formula = case.export("excel")
        return [
            in_excel(formula, *row, from_1904=from_1904) for row in sheet.select(case.rule.features).rows()
        ]

    assert refusals(cases, route) == {"zoned"}


def in_sql(cursor, dialect):
    def route(case):
        cursor.execute(f"SELECT {case.export('sql', dialect=dialect)} FROM t ORDER BY place")
        return [row[0] for row in cursor.fetchall()]

    return route


def create(cursor, table, types, mark):
    """`types` has the SQL type of each type of Polars that is no plain number."""
    plain = {
        pl.Float64: "DOUBLE PRECISION",
        pl.Float32: "FLOAT(24)",
        pl.Int64: "BIGINT",
        pl.Boolean: "BOOLEAN",
    }
    types = plain | {pl.Date: "DATE"} | types
    columns = (
        f"{name} {types.get(name) or types[dtype.base_type()]}" for name, dtype in table.schema.items()
    )
    cursor.execute(f"CREATE TEMPORARY TABLE t ({', '.join(columns)})")
    cursor.executemany(f"INSERT INTO t VALUES ({', '.join([mark] * table.width)})", table.rows())


def enum(name):
    return f"ENUM({', '.join(map(repr, NEW.schema[name].categories))})"


ENUMS = [name for name, dtype in NEW.schema.items() if dtype == pl.Enum]


def test_sqlite(cases):
    with closing(sqlite3.connect(":memory:")) as database:
        cursor = database.cursor()
        create(cursor, as_text(NEW, pl.Date, pl.Datetime, pl.Enum), {pl.String: "TEXT COLLATE NOCASE"}, "?")
        assert refusals(cases, in_sql(cursor, "sqlite")) == {"durations"}
        on_numbers = [case for case in cases if case.column not in ("dates", "times", "durations", "zoned")]
        assert refusals(on_numbers, in_sql(cursor, None)) == set()


def test_duckdb(cases, folder):
    with duckdb.connect() as database:
        database.execute("SET TimeZone = 'Asia/Kathmandu'")
        table = database.read_parquet(str(folder / "new.parquet"))
        table = table.select("* REPLACE (to_microseconds(durations) AS durations)")
        assert refusals(cases, lambda case: table.select(case.expression("duckdb")).pl()[:, 0]) == set()
        typed = [f"{name}::{enum(name)} AS {name}" for name in ENUMS] + ["apart COLLATE NOCASE AS apart"]
        table.select(f"* REPLACE ({', '.join(typed)})").create("t")
        for dialect in ("duckdb", None):
            assert refusals(cases, in_sql(database, dialect)) == set()


def test_postgresql(cases, postgresql):
    postgresql.execute("CREATE EXTENSION IF NOT EXISTS citext; SET TimeZone = 'Asia/Kathmandu'")
    for name in ENUMS:
        postgresql.execute(f"CREATE TYPE pg_temp.{name} AS {enum(name)}")
    types = {pl.String: "CITEXT", pl.Datetime: "TIMESTAMP", "zoned": "TIMESTAMPTZ", pl.Duration: "INTERVAL"}
    create(
        postgresql,
        NEW,
        types | {"numbered": "NUMERIC(12, 3)"} | {name: f"pg_temp.{name}" for name in ENUMS},
        "%s",
    )

    def route(case, dialect):
        try:
            with postgresql.connection.transaction():
                return in_sql(postgresql, dialect)(case)
        except psycopg.errors.CannotCoerce as error:  # an ENUM, under a rule that was fitted on plain numbers
            assert not case.rule._uses[0].coding.by_value
            raise mw.InputError(str(error)) from None

    for dialect in ("postgresql", None):
        assert refusals(cases, partial(route, dialect=dialect)) == {"spelt_as_numbers"}


def test_mariadb(cases, mariadb):
    types = {pl.String: "TEXT", pl.Datetime: "DATETIME(6)", pl.Duration: "TIME", "numbered": "DECIMAL(12, 3)"}
    create(mariadb, NEW.fill_nan(None), types | {name: enum(name) for name in ENUMS}, "%s")
    assert refusals(cases, in_sql(mariadb, "mysql")) == {"durations", "zoned"}


def test_spark(cases, folder, spark_engine):
    """A third of the rules, in one query, since each takes long."""
    cases = cases[::3]
    path = str(folder / "spark.parquet")
    NEW.with_columns(pl.col("durations").dt.total_seconds()).write_parquet(path)
    table = spark_engine(path)
    table.sparkSession.conf.set("spark.sql.session.timeZone", "Asia/Kathmandu")
    table = table.withColumn("durations", table["durations"].cast("interval second"))
    found = table.select([case.expression("spark") for case in cases]).collect()
    calls = dict(zip((case.path for case in cases), zip(*found, strict=True), strict=True))
    assert refusals(cases, lambda case: calls[case.path]) == set()


@pytest.mark.parametrize("dialect", ["bigquery", "snowflake", "sqlserver"])
def test_the_other_dialects_can_be_parsed(cases, dialect):
    def route(case):
        tree = sqlglot.parse_one(case.export("sql", dialect=dialect), dialect.replace("sqlserver", "tsql"))
        assert {column.name for column in tree.find_all(sqlglot.exp.Column)} == set(case.rule.features)
        return case.calls

    refused = refusals([case for case in cases if case.source in ("python", "parquet")], route)
    assert {"durations", "zoned"} <= refused <= {"durations", "zoned", "mixed"}
