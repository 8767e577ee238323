"""The SQL export beside `predict`, in real databases.

The PostgreSQL tests use the server that MAXWIDTH_POSTGRES names, and make only temporary tables.
"""

import itertools
import math
import os
import re
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import duckdb
import numpy as np
import psycopg
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import maxwidth as mw
from kinds import DEPLOYED, ROWS, RULES

NAMES = ["x", "a\"b'); DROP TABLE t; --\n<script>", "*/ `größe` /* %s $1 ? \\", "select"]
LABELS = [(0, 1), (False, True), (-0.5, 2.5), ("=1+1 'no' %s */", "yes\" \\'; --\n$$ 日本")]
MICROSECOND = timedelta(microseconds=1)
typed = pytest.mark.parametrize("database", ["duckdb", "postgresql"], indirect=True)
in_sqlite = pytest.mark.parametrize("database", ["sqlite"], indirect=True)
some = settings(max_examples=40)


@pytest.fixture(scope="module", params=["sqlite", "duckdb", "postgresql"])
def database(request):
    """The dialect, and a connection."""
    if request.param == "sqlite":
        connection = sqlite3.connect(":memory:")
    elif request.param == "duckdb":
        connection = duckdb.connect()
    elif server := os.environ.get("MAXWIDTH_POSTGRES"):
        connection = psycopg.connect(server, autocommit=True, prepare_threshold=None)
        # Settings under which a careless literal means something else.
        connection.execute("SET TimeZone = 'Asia/Kathmandu'; SET IntervalStyle = sql_standard")
    else:
        stop = pytest.fail if os.environ.get("MAXWIDTH_ALL_ENGINES") else pytest.skip
        stop("PostgreSQL needs a server; set MAXWIDTH_POSTGRES to its connection string")
    with closing(connection):
        yield request.param, connection


def answers(database, rule, kind, cells):
    """The label of each cell in a column of this SQL type, which must be the same with no dialect."""
    (dialect, connection), name = database, (rule.feature or "x").replace('"', '""')
    connection.execute(f"DROP TABLE IF EXISTS {'pg_temp' if dialect == 'postgresql' else 'temp'}.t")
    connection.execute(f'CREATE TEMPORARY TABLE t (position INTEGER, "{name}" {kind})')
    if dialect != "sqlite":  # as text, so that no driver rounds a value or takes NaN for NULL
        cells = [None if cell is None else str(cell) for cell in cells]
    row = "(%s, %s)" if dialect == "postgresql" else "(?, ?)"
    connection.execute(
        f"INSERT INTO t VALUES {', '.join([row] * len(cells))}", list(itertools.chain(*enumerate(cells)))
    )
    portable = dialect != "sqlite" or rule.cuts.dtype.kind != "M"
    named, unnamed = (
        [row[0] for row in connection.execute(f"SELECT {sql} FROM t ORDER BY position").fetchall()]
        for sql in (rule.export("sql", dialect=one) for one in (dialect, None if portable else dialect))
    )
    assert named == unnamed
    return named


def check(database, rule, kind, values, spell=lambda value: value):
    expected = [rule.predict(value, missing=None) for value in values]
    assert answers(database, rule, kind, [*map(spell, values), None]) == [*expected, None]


@st.composite
def rules(draw, cuts, dtype=None, including=()):
    cuts = sorted({*draw(st.lists(cuts, min_size=1, max_size=3)), *including})
    return mw.Rule(
        np.array(cuts, dtype) if dtype else cuts,
        draw(st.booleans()),
        draw(st.sampled_from(LABELS)),
        draw(st.sampled_from(NAMES)),
        [draw(st.sampled_from(["below", "above"])) for _ in cuts],
    )


def near(*centres):
    return st.builds(int.__add__, st.sampled_from(centres), st.integers(-1100, 1100) | st.integers(-2, 2))


shares = st.integers(0, 100).map(lambda percent: percent / 100)
decimals = shares | st.integers(-9999, 9999).map(lambda cents: cents / 100)
integers = near(0, 2**53, -(2**53), 2**60, 2**63 - 1101, 1100 - 2**63)
number_rules = (
    rules(decimals | st.floats(allow_nan=False, allow_infinity=False))
    | rules(decimals | integers.map(float))
    | rules(integers)
    | rules(near(2**63, 2**64 - 1101))
)
NOT_FINITE = [-math.inf, math.inf, math.nan]


@settings(max_examples=100)
@given(rule=number_rules)
def test_doubles_on_and_beside_the_cuts(database, rule):
    values = [math.nextafter(cut, side) for cut in rule.cuts.tolist() for side in (-math.inf, cut, math.inf)]
    check(database, rule, "DOUBLE PRECISION", [*values, 0.0, -0.0, *NOT_FINITE])


@typed
@some
@given(rule=rules(decimals | st.floats(-1e38, 1e38)) | rules(integers))
@example(rule=mw.Rule([0.1], False))
def test_float32_on_and_beside_the_cuts(database, rule):
    cuts = rule.cuts.astype(np.float32)
    values = [np.nextafter(cut, np.float32(side)) for cut in cuts for side in (-math.inf, cut, math.inf)]
    check(database, rule, "REAL", [*map(float, values), *NOT_FINITE])


@some
@given(rule=number_rules)
@example(rule=mw.Rule.where(above=2**53))
@example(rule=mw.Rule.where(at_least=2**63 - 1))
def test_integers_keep_every_digit(database, rule):
    values = [int(cut) + step for cut in rule.cuts.tolist() for step in (-1, 0, 1)] + [5, -(2**63), 2**63 - 1]
    signed = [value for value in values if -(2**63) <= value < 2**63]
    check(database, rule, "BIGINT", signed)
    if database[0] == "sqlite":
        check(database, rule, "TEXT", signed, str)
        check(database, rule, "", signed, str)
    else:
        kind = "UBIGINT" if database[0] == "duckdb" else "NUMERIC"
        check(database, rule, kind, [value for value in values if 0 <= value < 2**64])


@typed
@some
@given(rule=rules(decimals))
def test_decimals(database, rule):
    values = [
        Decimal(str(cut)) + Decimal(step).scaleb(-9) for cut in rule.cuts.tolist() for step in (-1, 0, 1)
    ]
    check(database, rule, "NUMERIC(15, 9)", values + [math.nan] * (database[0] == "postgresql"))


@some
@given(rule=rules(st.sampled_from([0.0, 0.5, 1.0])))
@example(rule=mw.Rule([], True))
@example(rule=mw.Rule.where(at_least=True))
@example(rule=mw.Rule.where(above=False))
def test_booleans(database, rule):
    check(database, rule, "BOOLEAN", [False, True])


def test_a_rule_fitted_on_booleans(database):
    rule = mw.fit([False, True] * 20, ["no", "yes"] * 20).rule
    assert answers(database, rule, "BOOLEAN", [False, True, None]) == ["no", "yes", None]


@pytest.mark.parametrize("database", ["sqlite", "duckdb"], indirect=True)
@pytest.mark.parametrize("cut", [-1, 126, 2**60])
def test_booleans_far_from_the_cut(database, cut):
    check(database, mw.Rule([cut], False), "BOOLEAN", [False, True])


@in_sqlite
@pytest.mark.parametrize("kind", ["", "TEXT", "REAL"])
@pytest.mark.parametrize("cut", [0.5, 7, 2**60])
def test_text_is_a_number_only_if_all_of_it_spells_one(database, kind, cut):
    short = ["".join(word) for size in range(6) for word in itertools.product("5.+-e ", repeat=size)]
    words = ["NA", "nan", "inf", "-Infinity", "true", "false", "real", "boolean", "<0.5", "0x10", "1,5", "5%"]
    texts = [*short, *words, "10-20", "1.2.3", "2024-03-01", "1E5", "1e5.5", "1e5e5", "-1.5e+30", "007"]
    number, rule = re.compile(r" *[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)? *"), mw.Rule.where(above=cut)
    expected = [int(float(text) > cut) if number.fullmatch(text) else None for text in texts]
    assert answers(database, rule, kind, texts) == expected


@typed
def test_with_no_dialect_text_is_read_alike_elsewhere(database):
    sql = mw.Rule([7], False).export("sql")
    cells = "('5'), ('1e3'), ('10-20'), ('1.2.3'), ('NA'), ('')"
    rows = database[1].execute(f"SELECT {sql} FROM (VALUES {cells}) AS cells (x)").fetchall()
    assert [row[0] for row in rows] == [0, 1, None, None, None, None]


@in_sqlite
@pytest.mark.parametrize("kind", ["", "TEXT", "DATETIME"])
def test_text_that_is_no_time_is_missing(database, kind):
    cells = [
        "",
        " ",
        "NA",
        "now",
        "2024",
        "12:30",
        "01/03/2024",
        "2024-3-1",
        "2024-13-01",
        "2023-02-29",
        2460000.5,
    ]
    cells += [f"2024-03-01{rest}" for rest in ("x", " 25:00", "T10:00Z", " 10:00:00+01:00", " 10:00:00.5Z")]
    assert answers(database, mw.Rule([date(2024, 3, 1)], False), kind, cells) == [None] * len(cells)


moments = st.datetimes(datetime(1700, 1, 1), datetime(2250, 1, 1))
time_rules = st.one_of(rules(moments, "M8[us]"), rules(moments, "M8[ns]"), rules(moments.map(datetime.date)))


@some
@given(rule=time_rules)
def test_dates_and_timestamps(database, rule):
    times = [cut + step * MICROSECOND for cut in rule.cuts.astype("M8[us]").tolist() for step in (-1, 0, 1)]
    check(database, rule, "TIMESTAMP", times, datetime.isoformat)
    check(database, rule, "DATE", [time.date() + timedelta(step) for time in times for step in (0, 1)], str)


@some
@given(rule=rules(near(-(10**18), 0, 17 * 10**17), "M8[ns]"))
def test_cuts_between_microseconds(database, rule):
    times = [cut + step for cut in rule.cuts.astype("M8[us]") for step in (-1, 0, 1)]
    check(database, rule, "TIMESTAMP", times, str)
    if database[0] != "postgresql":
        check(database, rule, "TIMESTAMP_NS", [cut + step for cut in rule.cuts for step in (-1, 0, 1)], str)


@typed
@some
@given(rule=rules(moments.map(lambda time: time.replace(tzinfo=UTC).astimezone(ZoneInfo("Europe/Paris")))))
def test_timestamps_with_a_zone(database, rule):
    times = [cut.astimezone(UTC) + step * MICROSECOND for cut in rule.cuts for step in (-1, 0, 1)]
    check(database, rule, "TIMESTAMPTZ", times)


def interval(duration):
    """Hours, minutes and seconds, as the export does not write them."""
    seconds, fraction = divmod(abs(int(duration.astype(np.int64))), 10**6)
    sign = "-" if duration.astype(np.int64) < 0 else ""
    return f"{sign}{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:06}"


@typed
@some
@given(rule=rules(near(0, 2**31, -(2**31), 864 * 10**8) | st.integers(-(10**18), 10**18), "m8[us]"))
@example(rule=mw.Rule.where(above=timedelta(hours=1)))
@example(rule=mw.Rule.where(at_least=-timedelta(days=36_500, seconds=1)))
@example(rule=mw.Rule.where(at_least=np.timedelta64(-1500, "ns")))
def test_durations(database, rule):
    values = [cut + step for cut in rule.cuts.astype("m8[us]") for step in (-1, 0, 1)]
    check(database, rule, "INTERVAL", values, interval)


@pytest.mark.parametrize("kind", [kind for kind in DEPLOYED if kind not in RULES])
def test_scores_and_risk_bands(database, kind):
    (dialect, connection), (rule, options, expected) = database, DEPLOYED[kind]
    place, x, site = ('"{}"'.format(name.replace('"', '""')) for name in ROWS.columns)
    connection.execute(
        f"CREATE TEMPORARY TABLE IF NOT EXISTS scored ({place} INTEGER, {x} DOUBLE PRECISION, {site} TEXT)"
    )
    connection.execute("DELETE FROM scored")
    row = "(%s, %s, %s)" if dialect == "postgresql" else "(?, ?, ?)"
    connection.execute(
        f"INSERT INTO scored VALUES {', '.join([row] * len(ROWS))}", list(itertools.chain(*ROWS.rows()))
    )
    for named in (dialect, None):
        query = f"SELECT {rule.export('sql', dialect=named, **options)} FROM scored ORDER BY place"
        assert [row[0] for row in connection.execute(query).fetchall()] == expected


def test_each_field_of_an_interval_fits_the_32_bits_of_postgresql_14():
    rule = mw.Rule([np.timedelta64(2 - 2**63, "us"), np.timedelta64(1, "h")], False)
    sql = rule.export("sql", dialect="postgresql")
    assert re.findall(r"INTERVAL '(.*)'", sql) == [
        "-106751991 days -4 hours -54 seconds -775806 microseconds",
        "1 hours",
    ]
