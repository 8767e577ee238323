import math
import re
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import sqlglot
from hypothesis import given, settings
from hypothesis import strategies as st

import maxwidth as mw
from kinds import DEPLOYED, RISK_RULES, ROWS, RULES
from spreadsheet import in_excel

NAME = "a\"b'); DROP TABLE t; --\n<script>"
LABELS = ("=1+1 'no'", 'yes" \\ """\n</script>')
cut_lists = st.lists(
    st.floats(allow_nan=False, allow_infinity=False) | st.decimals(-99, 99, places=2).map(float),
    unique=True,
    max_size=3,
)


@st.composite
def rules(draw):
    cuts = sorted(draw(cut_lists))
    equal = [draw(st.sampled_from(["below", "above"])) for _ in cuts]
    return mw.Rule(
        cuts, draw(st.booleans()), draw(st.sampled_from([LABELS, (0, 1), (False, True)])), NAME, equal
    )


def probes(rule):
    near = [math.nextafter(cut, side) for cut in rule.cuts.tolist() for side in (-math.inf, cut, math.inf)]
    return [*near, 0.0, -math.inf, math.inf, math.nan, None]


def in_sqlite(rule, values, dialect="sqlite"):
    database = sqlite3.connect(":memory:")
    database.execute('CREATE TABLE t ("{}")'.format(rule.feature.replace('"', '""')))
    database.executemany("INSERT INTO t VALUES (?)", [(value,) for value in values])
    answers = [row[0] for row in database.execute(f"SELECT {rule.export('sql', dialect=dialect)} FROM t")]
    database.close()
    return answers


def in_duckdb(rule, values, dialect="duckdb"):
    rows = duckdb.from_arrow(pa.table({rule.feature: values}))
    return [
        row[0] for row in rows.query("t", f"SELECT {rule.export('sql', dialect=dialect)} FROM t").fetchall()
    ]


def in_python(rule, values):
    names = {}
    exec(rule.export("python"), names)
    return [names["predict"](value) for value in values]


@settings(max_examples=100)
@given(rules(), st.booleans())
def test_sql_and_python_give_the_answers_of_predict(rule, named):
    values = probes(rule)
    expected = rule.predict(values, missing=None).tolist()
    assert in_sqlite(rule, values, "sqlite" if named else None) == expected
    assert in_duckdb(rule, pa.array(values, pa.float64()), "duckdb" if named else None) == expected
    assert in_python(rule, values) == expected


def test_float32_on_a_cut():
    rule, values = mw.Rule([0.1], False, feature="x"), np.array([0.1, np.nan], dtype=np.float32)
    assert in_duckdb(rule, values) == in_python(rule, values) == [1, None]


def test_text_in_sqlite_is_a_number_only_if_it_spells_one():
    assert in_sqlite(mw.Rule([5], False, feature="x"), ["4", "10.5", "", "NA"]) == [0, 1, None, None]


def around(cut, step):
    return pd.Series(
        [cut - step, cut, cut + step, None],
        dtype=pd.Series([cut]).dtype.name.replace("uint", "UInt").replace("int", "Int"),
    )


@pytest.mark.parametrize("side", ["above", "at_least"])
@pytest.mark.parametrize(
    ("cut", "step"),
    [
        (2**60 + 1, 1),
        (2**64 - 5, 1),
        (pd.Timestamp("2024-03-01 12:00:00.000000007"), pd.Timedelta(1, "ns")),
        (
            pd.Timestamp("2024-10-27 02:30:00.000001+01:00").tz_convert("Europe/Paris"),
            timedelta(microseconds=1),
        ),
        (timedelta(minutes=90), timedelta(microseconds=1)),
    ],
)
def test_large_integers_and_times_keep_every_digit(cut, step, side):
    rule, values = mw.Rule.where(**{side: cut}, feature="x"), around(cut, step)
    expected = [0, int(side == "at_least"), 1, None]
    assert rule.predict(values, missing=None).tolist() == in_python(rule, values) == expected
    assert in_duckdb(rule, pa.array(values)) == expected


def test_times_as_text_in_sqlite():
    rule = mw.Rule([datetime(2024, 3, 1)], False, feature="x")
    texts = ["2024-03-01", "2024-03-01T00:00:00.000", "2024-03-01 00:00:00.001", None]
    assert in_sqlite(rule, texts) == [0, 0, 1, None]


@given(rules())
def test_the_excel_formula_gives_the_answers_of_predict(rule):
    values = [value for value in probes(rule)[:-1] if not math.isinf(value)]
    assert [in_excel(rule.export("excel"), value) for value in values] == rule.predict(
        values, missing=""
    ).tolist()


def test_excel_takes_table_columns_and_dates_and_refuses_what_it_cannot_hold():
    assert "ISNUMBER([@[a'[1'] ''b'#]])" in mw.Rule([1], False).export("excel", column="a[1] 'b#")
    formula = mw.Rule([datetime(2024, 3, 1, 6)], False).export("excel")
    assert [in_excel(formula, serial) for serial in (45352.25, 45352.25001)] == [0, 1]
    with pytest.raises(mw.InputError, match="15 digits"):
        mw.Rule([2**60], False).export("excel")
    with pytest.raises(mw.InputError, match="nests at most 64"):
        mw.Rule(range(64), False).export("excel")
    with pytest.raises(mw.InputError, match="dialect must be one of"):
        mw.Rule([1], False).export("sql", dialect="oracle")


def test_a_biomarker_is_not_taken_for_a_cell():
    assert "[@[CA125]]" in mw.Rule([1], False, feature="CA125").export("excel", column="CA125")
    assert "[@[B12]]" in mw.Rule([1], False).export("excel", column="@B12")
    assert "ISNUMBER(Sheet1!B2)" in mw.Rule([1], False).export("excel", column="Sheet1!B2")


@pytest.mark.parametrize(
    ("column", "feature", "reference"),
    [
        ("b2", None, "B2"),
        ("$xfd$1048576", None, "$XFD$1048576"),
        ("'My Sheet'!B2", None, "'My Sheet'!B2"),
        ("'Bob''s (new)!'!b$2", None, "'Bob''s (new)!'!B$2"),
        ("[lab.xlsx]Größe.1!b2", None, "[lab.xlsx]Größe.1!B2"),
        ("Bob's Sheet!B2", None, "'Bob''s Sheet'!B2"),
        ("2024!B2", None, "'2024'!B2"),
        ("Q1!B2", None, "'Q1'!B2"),
        ("'a'!A1&'b'!B2", None, "'''a''!A1&''b'''!B2"),
        (None, "A2", "A2"),
        ("il6", "il6", "[@[il6]]"),
        ("ca125", "CA125", "[@[ca125]]"),
        ("@il6", None, "[@[il6]]"),
        ("xfe1", None, "[@[xfe1]]"),
        ("A1048577", None, "[@[A1048577]]"),
        ("!B2", None, "[@[!B2]]"),
    ],
)
def test_excel_tells_cells_from_columns(column, feature, reference):
    formula = mw.Rule([5], False, feature=feature).export("excel", column=column)
    assert formula == f'=IF(ISNUMBER({reference}),IF({reference}<=5,0,1),"")'


def test_booleans_in_excel_and_python():
    rule = mw.Rule([0.5], False, labels=("no", "yes"))
    assert [in_excel(rule.export("excel"), cell) for cell in (False, True)] == ["no", "yes"]
    assert in_python(rule, [False, np.True_]) == ["no", "yes"]


@pytest.mark.parametrize("dialect", [None, "sqlite"])
def test_text_in_sqlite_is_missing(dialect):
    query = f"SELECT {mw.Rule([1], False).export('sql', dialect=dialect)} FROM (SELECT ? AS x)"
    with closing(sqlite3.connect(":memory:")) as database:
        answers = [database.execute(query, [cell]).fetchone()[0] for cell in ("NA", "-", "<0.5", "", 1e30)]
    assert answers == [None, None, None, None, 1]


def by_site(*groups):
    own = {group: mw.Rule([place], False, feature="x") for place, group in enumerate(groups)}
    return mw.GroupRule(own, mw.Rule([100], False, feature="x"), "site")


def test_one_column_cannot_be_both_value_and_group():
    rule = by_site("north")
    for arguments in ({"column": "B2"}, {"column": "$c$2", "group_column": "C2"}, {"group_column": "a2"}):
        with pytest.raises(mw.InputError, match="both the value and its group"):
            rule.export("excel", **arguments)
    with pytest.raises(mw.InputError, match="both the value and its group"):
        rule.export("sql", column="site")
    panel = mw.Panel([mw.Condition("a", above=1), mw.Condition("b", above=1)], 1)
    with pytest.raises(mw.InputError, match="needs its own cell"):
        panel.export("excel", column={"a": "C2", "b": "c2"})


def test_excel_takes_hundreds_of_categories_long_ones_and_errors():
    names = [f"c{number}" for number in range(300)] + ["long" * 70]
    formula = mw.Panel([mw.Condition("job", one_of=names, missing=True)], 1).export("excel")
    cells = ["c0", " C299", names[-1], "c300", None, "NA", math.nan]  # NaN is #N/A
    assert [in_excel(formula, cell) for cell in cells] == [1, 1, 1, 0, 1, 1, 1]


def test_excel_counts_how_deep_the_groups_nest():
    assert by_site(*(f"site ({number}" for number in range(55))).export("excel")
    with pytest.raises(mw.InputError, match="nests at most 64 functions, and the rule has 62 groups"):
        by_site(*(f"site {number}" for number in range(62))).export("excel")


@pytest.mark.parametrize("name", [True, "True", "TRUE"])
def test_truth_values_in_any_form(name):
    """Earlier releases saved a file's TRUE as text."""
    rule = mw.Panel([mw.Condition("x", one_of=[name])], 1)
    cells, calls = [True, False, 1, 0, 1.0, "TRUE", "false", None], [1, 0, 1, 0, 1, 1, 0, 0]
    assert [rule.predict({"x": [cell]})[0] for cell in cells] == calls
    assert [in_excel(rule.export("excel"), cell) for cell in cells] == calls
    assert in_python(rule, [{"x": cell} for cell in cells]) == calls
    with closing(sqlite3.connect(":memory:")) as database:
        query = f"SELECT {rule.export('sql', dialect='sqlite')} FROM (SELECT ? AS x)"
        assert [database.execute(query, [cell]).fetchone()[0] for cell in cells] == calls


def test_an_unknown_level_gets_no_call():
    levels = pd.Categorical(["low", "mid", "top"] * 20, ["low", "mid", "top"], ordered=True)
    rule = mw.fit(pd.Series(levels, name="x"), [0, 0, 1] * 20).rule
    cells, calls = ["top", " Mid", "other", "NA", None], [1, 0, None, None, None]
    assert in_sqlite(rule, cells) == in_duckdb(rule, cells) == in_python(rule, cells) == calls
    assert [in_excel(rule.export("excel"), cell) for cell in cells] == [1, 0, "", "", ""]
    assert in_sqlite(rule, [2, 1]) == in_python(rule, [2, 1]) == rule.predict([2, 1]).tolist() == [1, 0]


def test_a_blank_level_has_its_band_and_an_unknown_one_has_none():
    levels = pd.Categorical(["low", "mid", "top", None] * 60, ["low", "mid", "top"], ordered=True)
    rule = mw.risk_bands(pd.Series(levels, name="x"), [0, 0, 1, 1] * 60).rule
    cells, bands = ["top", " Mid", "other", "NA", None], ["B", "A", None, "missing", "missing"]
    assert in_sqlite(rule, cells) == in_duckdb(rule, cells) == in_python(rule, cells) == bands
    assert [in_excel(rule.export("excel"), cell) or None for cell in cells] == bands


@pytest.mark.parametrize("kind", [kind for kind in DEPLOYED if kind not in RULES])
def test_scores_and_risk_bands_in_python_and_excel(kind):
    rule, options, expected = DEPLOYED[kind]
    exec(rule.export("python", **options), names := {})
    rows = ROWS.to_dicts()
    assert list(map(names["predict"], rows if isinstance(rule, mw.Score) else ROWS[rule.feature])) == expected
    formula = rule.export("excel", **options)
    cells = [in_excel(formula, *map(row.get, rule.features)) for row in rows]
    assert cells == ["" if answer is None else answer for answer in expected]


def test_a_score_takes_other_names_for_its_columns_and_only_it_has_points():
    score = mw.Score([mw.Item("age", [0, 2], cuts=[65])], 1)
    assert "ISNUMBER(D7)" in score.export("excel", column={"age": "D7"}, points=True)
    exec(score.export("python", column={"age": "years"}, points=True), names := {})
    assert names["predict"]({"years": 70}) == 2
    with pytest.raises(mw.InputError, match="For a score, column must map its features, 'age'"):
        score.export("sql", column="years")
    with pytest.raises(mw.InputError, match="points must be True or False; got 'no'"):
        score.export("sql", points="no")
    with pytest.raises(mw.InputError, match="points=True is for a score"):
        RISK_RULES["one band"].expression("polars", points=True)


def test_what_a_dialect_cannot_tell_apart_is_refused():
    with pytest.raises(mw.InputError, match="ignores spaces at the end"):
        by_site("a", "a ").export("sql", dialect="sqlserver")
    with pytest.raises(mw.InputError, match="only from 1970 to 2038"):
        mw.Rule([pd.Timestamp("1960-01-01", tz="UTC")], False).export("sql", dialect="mysql")


@pytest.mark.parametrize("dialect", ["bigquery", "snowflake"])
def test_a_boolean_is_not_cast_to_a_float(dialect):
    sql = mw.Rule([0.5], False).export("sql", dialect=dialect)
    assert not re.search(r"CAST\(.x. AS (FLOAT64|DOUBLE)", sql)
    query = sqlglot.transpile(f"SELECT {sql} FROM t", dialect, "duckdb")[0]
    assert duckdb.from_arrow(pa.table({"x": [False, True]})).query("t", query).fetchall() == [(0,), (1,)]
