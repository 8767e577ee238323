"""A rule as an expression of an engine. DuckDB and Spark run its SQL; Polars and Dask predict on each batch of rows."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeAlias

from maxwidth._base.errors import choice
from maxwidth._rules.conditions import Tree, Votes
from maxwidth._rules.exports.sql import sql_expression, sql_votes
from maxwidth._rules.prediction import Answers

if TYPE_CHECKING:
    import polars

ENGINES = ("polars", "duckdb", "dask", "spark")

Answering: TypeAlias = Callable[[Sequence[Any]], Answers]


def engine_expression(
    engine: str,
    rule: Tree,
    names: list[str],
    labels: tuple[Any, ...],
    answer: Answering,
    name: str = "prediction",
) -> Any:
    if choice("engine", engine, ENGINES) == "polars":
        return _for_polars(names, labels, answer).alias(name)
    if engine == "dask":
        return partial(_assigned, names, labels, answer, name)
    sql = sql_votes(rule, engine) if isinstance(rule, Votes) else sql_expression(rule, names[0], engine)
    if engine == "duckdb":
        return import_module("duckdb").SQLExpression(sql).alias(name)
    return import_module("pyspark.sql.functions").expr(sql).alias(name)


def label_series(labels: tuple[Any, ...]) -> "polars.Series":
    """The labels in one type, and then a null for the call -1."""
    import polars as pl

    alike = len(set(map(type, labels))) == 1 or set(map(type, labels)) == {int, float}
    return pl.Series([*(labels if alike else map(str, labels)), None], strict=False)


def _for_polars(names: list[str], labels: tuple[Any, ...], answer: Answering) -> Any:
    import polars as pl

    choices = label_series(labels)

    def predict(batch: Sequence[pl.Series]) -> pl.Series:
        return choices.gather(answer(batch).calls % len(choices))

    # pl.col would take a name such as "^x$" or "*" for a pattern.
    columns = [
        pl.col(f"^{re.escape(name)}$" if name == "*" or name.startswith("^") else name) for name in names
    ]
    return pl.map_batches(columns or [pl.nth(0)], predict, choices.dtype, is_elementwise=True)


def _assigned(names: list[str], labels: tuple[Any, ...], answer: Answering, name: str, frame: Any) -> Any:
    import pandas as pd

    choices = pd.array(label_series(labels).to_list())
    names = names or list(frame.columns[:1])
    predict = partial(_on_a_partition, names, choices, answer, name)
    if isinstance(frame, pd.DataFrame):
        return predict(frame)
    return frame[names].map_partitions(predict, meta=pd.Series(choices[:0], name=name))


def _on_a_partition(names: list[str], choices: Any, answer: Answering, name: str, rows: Any) -> Any:
    calls = answer([rows[column] for column in names]).calls
    return import_module("pandas").Series(choices[calls], rows.index, name=name)
