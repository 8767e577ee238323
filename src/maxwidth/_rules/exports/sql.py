"""A rule as an SQL expression."""

import math
from typing import Any

from maxwidth._base.errors import InputError, choice
from maxwidth._rules.conditions import Conditions
from maxwidth._rules.exports.sql_numbers import number_tests
from maxwidth._rules.exports.sql_times import time_tests

DIALECTS = ("sqlite", "duckdb", "postgresql")


def sql_expression(rule: Conditions, column: str, dialect: str | None) -> str:
    dialect = choice("dialect", dialect, DIALECTS) if dialect else None
    # SQLite takes an unknown name in double quotes for a text, but refuses one in backticks.
    segments, name = rule.cuts, _quoted(column, "`" if dialect == "sqlite" else '"')
    unreadable, tests = (time_tests if segments.scale.unit else number_tests)(segments, name, dialect)
    missing = f"{name} IS NULL" + (f" OR {unreadable}" if unreadable else "")
    *labels, last = (_label(label, rule.labels) for label in rule.outcomes)
    branches = (f"  WHEN {test} THEN {label}" for test, label in zip(tests, labels, strict=True))
    return "\n".join(["CASE", f"  WHEN {missing} THEN NULL", *branches, f"  ELSE {last}", "END"])


def _quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise InputError(f"SQL cannot hold the NUL character in {text!r}.")
    return quote + text.replace(quote, quote * 2) + quote


def _label(label: Any, both: tuple[Any, Any]) -> str:
    """The branches of a CASE must have one type."""
    if all(isinstance(one, bool) for one in both):
        return str(label).upper()
    if all(type(one) is int or (type(one) is float and math.isfinite(one)) for one in both):
        return str(label)
    return _quoted(str(label), "'")
