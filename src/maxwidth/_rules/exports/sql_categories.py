"""SQL that finds which category a cell spells, whatever the column's type and collation. `name` is its quoted name."""

import string
from collections.abc import Sequence
from functools import partial

from maxwidth._base.errors import InputError
from maxwidth._rules.exports.dialects import SqlDialect
from maxwidth._rules.exports.lookups import Lookup, without_zeros

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
# A time with a zone, as one in UTC with none. As text it would be in the zone of the session.
_IN_UTC = {
    **dict.fromkeys([None, "duckdb", "postgresql"], "CAST({} AS TIMESTAMPTZ) AT TIME ZONE 'UTC'"),
    "sqlite": "COALESCE(STRFTIME('%Y-%m-%d %H:%M:%f', {0}), {0})",
    "spark": "TIMESTAMP_NTZ '1970-01-01' + unix_micros(CAST({} AS TIMESTAMP)) * INTERVAL '0.000001' SECOND",
}


def lookup_branches(lookup: Lookup, name: str, dialect: SqlDialect) -> list[str]:
    """The branches of a CASE."""
    is_zoned = any(one.tzinfo for one in lookup.moments)
    text = dialect.as_text.format(_in_utc(name, dialect) if is_zoned else name)
    loose = f"LOWER(TRIM({text}))"
    if lookup.may_end_in_zeros:
        loose = dialect.without_zeros.format(loose)
    exact, loose = dialect.exactly.format(text), dialect.loosely.format(loose)
    branches = []
    for match in lookup.matches(partial(_folded, dialect, lookup.may_end_in_zeros)):
        if dialect.name == "sqlserver" and any(one != one.rstrip(" ") for one in match.exact):
            raise InputError(
                f"SQL Server ignores spaces at the end of a text, which tell apart categories of {name}."
            )
        tests = [f"{name} IS NULL"] if match.outcome == lookup.if_missing else []
        ways = ((exact, match.exact), (loose, match.loose))
        tests += [is_in(cell, texts, dialect) for cell, texts in ways if texts]
        branches.append(f"WHEN {' OR '.join(tests)} THEN {match.outcome}")
    return [*branches, f"ELSE {lookup.otherwise}"]


def is_in(cell: str, texts: Sequence[str], dialect: SqlDialect) -> str:
    literals = ", ".join(map(dialect.text, texts))
    return dialect.among.format(cell=cell, values=literals) if len(texts) > 1 else f"{cell} = {literals}"


def _in_utc(name: str, dialect: SqlDialect) -> str:
    if dialect.name not in _IN_UTC:
        raise InputError(
            f"The categories of {name} are times with a zone, which the dialect {dialect.name!r} cannot match. "
            "Use 'duckdb' or 'postgresql', or fit on dates."
        )
    return _IN_UTC[dialect.name].format(name)


def _folded(dialect: SqlDialect, drops_zeros: bool, text: str) -> list[str]:
    """SQLite's LOWER changes only the letters A to Z, and so does PostgreSQL's in some locales."""
    text = text.strip(" ")
    text = without_zeros(text) if drops_zeros else text
    forms = [text.replace("İ", "I").lower(), text.lower()]
    if dialect.name == "duckdb":  # whose TRIM takes off other kinds of space too
        forms += [form.strip() for form in forms]
    if dialect.name in (None, "sqlite", "postgresql"):
        forms.append(text.translate(_ASCII_LOWER))
    return forms
