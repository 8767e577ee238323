"""A panel that is written by hand: its answers, its counts, its saved form and its exports."""

import itertools
import json
import pickle
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, timedelta

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

import maxwidth as mw
import naive
from maxwidth import Condition, Panel

CONDITIONS = [
    {"feature": "a", "above": 1, "unit": 2},
    {"feature": "a", "at_most": 3, "missing": True},
    {"feature": "b", "below": 2, "missing": True, "unit": 0.5},
    {"feature": "b", "at_least": 1.5},
    {"feature": "c", "one_of": ["x", "o'y"], "others": ["z"]},
    {"feature": "c", "one_of": ["z"], "missing": True},
    {"feature": "d", "missing": True},
]
GRID = pl.DataFrame(
    list(
        itertools.product(
            [0.0, 1.0, 2.5, 3.0, 4.0, None],
            [1.0, 1.5, 2.0, None],
            ["x", "o'y", "z", "new", None],
            [7.0, None],
        )
    ),
    ["a", "b", "c", "d"],
    orient="row",
)
ROWS = GRID.to_dicts()
PAIR = Panel([Condition("a", above=0), Condition("b", at_most=1)], 1)
NOON = datetime(2024, 3, 1, 12)
seeded = pytest.mark.parametrize("seed", range(12))


def drawn(seed):
    rng = np.random.default_rng(seed)
    conditions = [CONDITIONS[place] for place in rng.permutation(7)[: 1 + seed % 5]]
    at_least = int(rng.integers(1, len(conditions) + 1))
    return conditions, at_least, Panel([Condition(**one) for one in conditions], at_least)


def in_python(rule, rows):
    names = {}
    exec(rule.export("python"), names)
    return list(map(names["predict"], rows))


def in_duckdb(rule, frame):
    query = f"SELECT {rule.export('sql', dialect='duckdb')} FROM t"
    return [row[0] for row in duckdb.from_arrow(frame.to_arrow()).query("t", query).fetchall()]


@seeded
def test_calls_widths_and_reasons_are_those_of_the_twin(seed):
    conditions, at_least, rule = drawn(seed)
    for rows in (GRID, GRID.to_pandas().iloc[:, ::-1], GRID.to_arrow(), GRID.to_dict(as_series=False)):
        assert rule.predict(rows).tolist() == [naive.panel_call(row, conditions, at_least) for row in ROWS]
        assert rule.width(rows).tolist() == [naive.panel_width(row, conditions, at_least) for row in ROWS]
    assert rule.reasons(GRID) == [
        [str(Condition(**one)) for one in conditions if naive.meets(row, one)] for row in ROWS
    ]


@seeded
def test_the_counts_with_margins_are_those_of_the_twin(seed):
    conditions, at_least, rule = drawn(seed)
    rng = np.random.default_rng(seed)
    y, n = rng.integers(0, 2, len(ROWS)), rng.integers(0, 4, len(ROWS))
    margins = {name: margin for name, margin in (("a", 0.7), ("b", 0.3)) if name in rule.features}
    found = mw.certify(rule, GRID.with_columns(y=y, n=n), label="y", counts="n", margin=margins)
    calls, lowered, raised = (
        np.array(
            [
                naive.panel_call(
                    row, conditions, at_least, {name: way * one for name, one in margins.items()}
                )
                for row in ROWS
            ]
        )
        for way in (0, -1, 1)
    )
    assert (found.rows, found.tp, found.fp) == (n.sum(), n @ (calls * y), n @ (calls > y))
    assert (found.width_fn, found.width_fp) == (n @ (lowered < y), n @ (raised > y))


@seeded
def test_saved_and_exported_panels_give_the_answers_of_predict(seed):
    rule = drawn(seed)[2]
    calls = rule.predict(GRID).tolist()
    with closing(sqlite3.connect(":memory:")) as database:
        GRID.to_pandas().to_sql("t", database)
        query = f"SELECT {rule.export('sql', dialect='sqlite')} FROM t"
        assert [row[0] for row in database.execute(query)] == calls
    assert in_duckdb(rule, GRID) == in_python(rule, ROWS) == calls
    assert in_python(rule, GRID.to_pandas().to_dict("records")) == calls
    for copy in (Panel.from_json(rule.to_json()), pickle.loads(pickle.dumps(rule))):
        assert (copy, copy.width(GRID).tolist()) == (rule, rule.width(GRID).tolist())


@pytest.mark.parametrize(
    ("condition", "values"),
    [
        ({"one_of": [True]}, [True, False]),
        ({"one_of": [2]}, [2, 20]),
        ({"one_of": [2]}, [2.0, 2.5]),
        ({"one_of": [0]}, [-0.0, 1.0]),
        ({"one_of": [1e18]}, [1e18, 1.0]),
        ({"one_of": ["1.0"]}, ["1.0", "10"]),
        ({"one_of": ["1.0"]}, ["1", "01"]),
        ({"one_of": [NOON.date()]}, [NOON.date(), date(2024, 3, 2)]),
        ({"one_of": [NOON.date()]}, [NOON.replace(hour=0), NOON]),
        (
            {"one_of": [NOON.replace(tzinfo=UTC)]},
            [NOON.replace(tzinfo=UTC), NOON.replace(hour=1, tzinfo=UTC)],
        ),
        ({"at_least": NOON}, [NOON, NOON - timedelta(microseconds=1)]),
        ({"below": timedelta(hours=1)}, [timedelta(minutes=59), timedelta(hours=1)]),
        ({"above": 2**60}, [2**60 + 1, 2**60]),
        ({"one_of": [], "missing": True}, [None, "text"]),
    ],
)
def test_names_and_limits_of_other_types(condition, values):
    rule, frame = Panel([Condition("x", **condition)], 1), pl.DataFrame({"x": values})
    assert (
        rule.predict(frame).tolist() == in_python(rule, frame.to_dicts()) == in_duckdb(rule, frame) == [1, 0]
    )


@pytest.mark.parametrize("value", ["text", NOON, 1.5])
def test_any_type_of_column_can_be_missing(value):
    rule = Panel([Condition("x", missing=True)], 1)
    assert (
        rule.predict({"x": [None, value]}).tolist() == in_python(rule, [{"x": None}, {"x": value}]) == [1, 0]
    )


@pytest.mark.parametrize("at_least", [0, 1])
def test_with_no_conditions_every_row_has_one_label(at_least):
    rule, calls = Panel([], at_least), [1 - at_least] * len(ROWS)
    assert rule.predict(GRID).tolist() == in_python(rule, ROWS) == in_duckdb(rule, GRID) == calls
    assert str(rule) == f"always {1 - at_least}"


def test_an_export_can_rename_columns():
    assert "row['new']" in PAIR.export("python", column={"a": "new"})
    with pytest.raises(mw.InputError, match="There is no feature 'c'"):
        PAIR.export("sql", column={"c": "new"})


def test_a_new_category_meets_no_set_and_is_counted():
    rule, rows = Panel([Condition(**CONDITIONS[4])], 1), {"c": ["x", "z", "X", "new", None]}
    assert (rule.predict(rows).tolist(), rule.unseen(rows)) == ([1, 0, 1, 0, 0], {"c": 1})


def test_limits_are_wider_unless_the_rows_were_held_out():
    rule, frame = drawn(2)[2], GRID.with_columns(y=np.arange(len(GRID)) % 50 == 0)
    frame = frame.with_columns(y=pl.col("y").cast(int) ^ pl.Series(rule.predict(GRID)))
    ways = {"held_out": True}, {}, {"searched": 1000}
    held_out, own, many = (mw.certify(rule, frame, label="y", **way).error.bound for way in ways)
    assert held_out == pytest.approx(naive.upper_limit(5, 240, 0.05))
    assert held_out < own < many


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Condition("a"), "A condition takes one of"),
        (lambda: Condition("a", above=1, below=2), "A range is two conditions"),
        (lambda: Condition(0, above=1), "must be the name of a column; got 0"),
        (lambda: Condition("a", one_of="x"), "must be a list of categories"),
        (lambda: Condition("a", one_of=[None]), "none of them missing"),
        (lambda: Condition("a", above=1, unit=0), "unit must be a distance above 0"),
        (lambda: Panel(["a > 1"], 1), "must be a list of Condition"),
        (lambda: Panel(PAIR.conditions, 3), "at_least must be a whole number, from 1 to 2; got 3"),
        (
            lambda: Panel([*PAIR.conditions, Condition("a", one_of=["x"])], 1),
            "'a' for both numbers and names",
        ),
        (lambda: PAIR.predict({"a": [1]}), "There is no column 'b'"),
        (lambda: PAIR.predict(np.zeros((2, 2))), "takes a data frame with the columns 'a', 'b'"),
        (lambda: PAIR.predict({"a": 1, "b": 2}), "Column 'a' must be a list, even for one row; got 1"),
        (lambda: PAIR.predict({"a": [1], "b": [2, 3]}), "same length; got 1, 2"),
        (lambda: PAIR.predict({"a": pd.Series([1, 2]), "b": pd.Series([1, 2])[::-1]}), "different indexes"),
        (lambda: PAIR.predict({"a": [NOON], "b": [2]}), "Column 'a' cannot be used"),
        (lambda: mw.certify(PAIR, GRID, [0] * len(GRID)), "give a table with label="),
        (
            lambda: Panel.from_json(json.dumps(PAIR.to_dict() | {"conditions": [1]})),
            "must be a JSON object; got 1",
        ),
    ],
)
def test_refusals(attempt, message):
    with pytest.raises(mw.InputError, match=message):
        attempt()
