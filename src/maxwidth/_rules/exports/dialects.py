"""How each database spells a name, a text and a number."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from maxwidth._base.errors import InputError, choice


class SqlDialect(NamedTuple):
    """In the patterns, {} is what is tested or compared."""

    name: str | None
    quotes: str = '""'
    double: str = "DOUBLE PRECISION"
    whole: str = "DECIMAL(20, 0)"  # a type that holds any 64-bit integer
    as_text: str = "CAST({} AS TEXT)"
    exactly: str = "{}"  # a text in which letter case counts, whatever the column's collation
    loosely: str = "{}"  # one in lower case, in which accents still count
    without_zeros: str = "REGEXP_REPLACE({}, '[.]0+$', '')"  # 1.00 as 1
    among: str = "{cell} IN ({values})"

    def quoted(self, name: str) -> str:
        _check(name, self.name == "spark" and "${" in name)
        if self.name == "bigquery":
            return f"`{_escaped(name, '`')}`"
        opening, closing = self.quotes[0], self.quotes[1]
        return opening + name.replace(closing, closing * 2) + closing

    def text(self, text: str) -> str:
        _check(text, False)
        if self.name in ("bigquery", "snowflake", "spark"):
            escaped = _escaped(text, "'")  # Spark would take ${name} for a variable, even in a text
            return "'{}'".format(escaped.replace("${", r"$\u007b") if self.name == "spark" else escaped)
        if self.name == "mysql" and "\\" in text:  # what a backslash means there depends on a setting
            return f"_utf8mb4 X'{text.encode().hex()}'"
        return "{}'{}'".format(
            {"mysql": "_utf8mb4", "sqlserver": "N"}.get(self.name or "", ""), text.replace("'", "''")
        )

    def values(self, values: Sequence[Any]) -> dict[Any, str]:
        """Literals of one type, as the branches of a CASE must have."""
        if all(isinstance(one, bool) for one in values):
            return {one: str(int(one) if self.name == "sqlserver" else one).upper() for one in values}
        numbers = all(type(one) is int or (type(one) is float and math.isfinite(one)) for one in values)
        return {one: str(one) if numbers else self.text(str(one)) for one in values}


def not_in_sqlite(code: str) -> str:
    """SQLite's comments do not nest, so it alone sees the `--`."""
    return f"/* not in SQLite: /* */ -- */ {code}\n   "


_TRIMMED = (
    "CASE WHEN RTRIM({0}, '0') LIKE '%.' AND {0} LIKE '%0' THEN RTRIM(RTRIM({0}, '0'), '.') ELSE {0} END"
)
_IN_C = 'COLLATE "C"'
_BYTES = "CAST({} AS BINARY)"
_BIN2 = "{} COLLATE Latin1_General_BIN2"

# The dialect None runs in the first three. SQLite takes an unknown name in double quotes for a text.
PORTABLE = SqlDialect(None, exactly="({} || '') " + not_in_sqlite(_IN_C), without_zeros=_TRIMMED)
DIALECTS = {
    one.name or "": one
    for one in (
        SqlDialect("sqlite", "``", exactly="{} COLLATE BINARY", without_zeros=_TRIMMED),
        # DuckDB 1.5 runs a long IN as a join, which gives the rows in another order.
        SqlDialect("duckdb", exactly="{} " + _IN_C, among="LIST_CONTAINS([{values}], {cell})"),
        SqlDialect("postgresql", exactly="{} " + _IN_C),
        SqlDialect(
            "mysql", "``", "DOUBLE", as_text="CONVERT({} USING utf8mb4)", exactly=_BYTES, loosely=_BYTES
        ),
        SqlDialect("spark", "``", "DOUBLE", as_text="CAST({} AS STRING)"),
        SqlDialect(
            "sqlserver",
            "[]",
            "FLOAT",
            as_text="CONVERT(NVARCHAR(MAX), {}, 121)",  # the style for ISO times
            exactly=_BIN2,
            loosely=_BIN2,
            without_zeros=(
                "CASE WHEN {0} LIKE '%.0%' AND {0} NOT LIKE '%.%[^0]%' THEN LEFT({0}, CHARINDEX('.', {0}) - 1) "
                "ELSE {0} END"
            ),
        ),
        SqlDialect("bigquery", "``", "FLOAT64", "NUMERIC", as_text="CAST({} AS STRING)"),
        SqlDialect(
            "snowflake", double="DOUBLE", as_text="CAST({} AS VARCHAR)", exactly="COLLATE({}, 'utf8')"
        ),
    )
}
_OTHER_NAMES = {"mariadb": "mysql", "tsql": "sqlserver", "mssql": "sqlserver", "postgres": "postgresql"}


def dialect_named(name: Any) -> SqlDialect:
    return DIALECTS[choice("dialect", _OTHER_NAMES.get(str(name), name), DIALECTS)] if name else PORTABLE


def _check(text: str, has_variable: bool) -> None:
    if "\0" in text:
        raise InputError(f"SQL cannot hold the NUL character in {text!r}.")
    if has_variable:
        raise InputError(f"Spark would take a part of the name {text!r} for a variable. Rename the column.")


def _escaped(text: str, quote: str) -> str:
    return text.translate({ord("\\"): r"\\", ord(quote): f"\\{quote}", ord("\n"): r"\n", ord("\r"): r"\r"})
