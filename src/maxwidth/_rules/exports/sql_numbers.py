"""SQL that reads a column as numbers and compares it with cuts, whatever the column's type.

A rule does not know that type. The column may hold floats of either width, integers, decimals, booleans or
text. Throughout, `name` is the column's quoted name, and the dialect None means SQLite, DuckDB and
PostgreSQL at once.
"""

import math
from fractions import Fraction

from maxwidth._columns.codes import code_keys
from maxwidth._columns.coding import FRACTION
from maxwidth._columns.column import EXACT_INTEGERS
from maxwidth._columns.scale import Scale
from maxwidth._rules.conditions import Conditions
from maxwidth._rules.exports.dialects import SqlDialect, not_in_sqlite
from maxwidth._rules.exports.sql_categories import is_in
from maxwidth._rules.segments import Segments

_DIGITS = "'0123456789'"
_NUMBER = "^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$"
# Casts that give NULL for a text that is no number.
_TRY_CAST = {"duckdb": "TRY_CAST", "spark": "TRY_CAST", "sqlserver": "TRY_CAST", "bigquery": "SAFE_CAST"}


def may_be_for_booleans(segments: Segments) -> bool:
    """Whether a rule's cuts are those that a column of 0 and 1 gives."""
    return not segments.scale.unit and all(2 * cut in (0, 1, 2) for cut in segments.amounts())


def number_tests(
    rule: Conditions, name: str, dialect: SqlDialect, booleans: bool
) -> tuple[list[str], list[str]]:
    """Tests for a value that is no reading, and for each cut a test for lying below it."""
    cell = dialect.as_text.format(name) if rule.coding.by_value else name  # an ENUM may be cast as its place
    value = _double(cell, dialect)
    if rule.coding.per_cent:
        text = dialect.as_text.format(name)
        exponent = "e-2" if rule.coding.per_cent == FRACTION else ""
        cell = f"REPLACE(REPLACE({text}, ' %', '%'), '%', '{exponent}')"
        value = f"CASE WHEN {text} = {cell} THEN {value} ELSE {_double(cell, dialect)} END"
    elif booleans and dialect.name in (None, "postgresql", "bigquery", "snowflake"):
        value = _through_text(name, dialect)
    cuts = zip(rule.cuts.amounts(), rule.cuts.equal_above, strict=True)
    tests = [_below(name, value, "<" if above else "<=", cut, dialect) for cut, above in cuts]
    absent = _not_a_number(cell, value, dialect, booleans and not rule.coding.per_cent)
    words = [code.strip().lower() for code in rule.coding.codes if isinstance(code, str)]
    if words and dialect.name in ("postgresql", "snowflake"):  # which would try to cast one that has a digit
        absent += f" OR {is_in(_loosely(name, dialect), words, dialect)}"
    if codes := ", ".join(
        _float(code, dialect.name) for code in code_keys(rule.coding.codes, Scale()).tolist()
    ):
        # In this order, since a database may cast a text that is no number before it has tested it.
        coded = dialect.among.format(cell=value, values=codes)
        absent = f"{absent} OR {coded}" if dialect.name else f"CASE WHEN {absent} THEN TRUE ELSE {coded} END"
    return [f"{value if dialect.name in _TRY_CAST else name} IS NULL", absent], tests


def _double(cell: str, dialect: SqlDialect) -> str:
    """Without the cast, a float32 column may be compared in float32, and text as text."""
    if dialect.name == "mysql":  # which would cast a bare ENUM as its place
        cell = f"COALESCE({cell})"
    return f"{_TRY_CAST.get(dialect.name or '', 'CAST')}({cell} AS {dialect.double})"


def _loosely(name: str, dialect: SqlDialect) -> str:
    return f"LOWER(TRIM({dialect.as_text.format(name)}))"


def _through_text(name: str, dialect: SqlDialect) -> str:
    """The column as a double, in a form that every database accepts for a boolean too.

    Some refuse a query that casts a boolean to a float, even in a branch that is never taken. Every type casts to
    text, though, and the text of a float of either width lies on the same side of 0, 0.5 and 1 as the float does.
    """
    text = dialect.as_text.format(name)
    if dialect.name:
        return f"CASE {text} WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE {_double(text, dialect)} END"
    # SQLite prints only 15 digits, so it must skip the cast.
    return (
        f"CASE {text} WHEN CAST(TRUE AS TEXT) THEN CAST({name} AS INTEGER)"
        f"\n    WHEN CAST(FALSE AS TEXT) THEN 0 ELSE CAST({name} {not_in_sqlite('::TEXT')} AS DOUBLE PRECISION) END"
    )


def _not_a_number(name: str, value: str, dialect: SqlDialect, booleans: bool) -> str:
    """Most databases hold NaN to be above every number. SQLite and MySQL cast '10-20' to 10, and 'NA' to 0."""
    text = _loosely(name, dialect)
    numeric = "[0-9]|inf|true|false" if booleans else "[0-9]|inf"
    tests = {
        "sqlite": f"{name} <> CAST({name} AS NUMERIC)",  # which converts a text only if all of it is a number
        "mysql": f"TRIM({name}) NOT REGEXP '{_NUMBER}'",
        # DuckDB would answer from a Parquet file's least and greatest values, which leave NaN out.
        "duckdb": f"isnan({value} + 0 * random())",
        "spark": f"isnan({value})",
        "bigquery": f"IS_NAN({value})",
        "sqlserver": f"{text} = ''",
        "postgresql": f"{dialect.as_text.format(name)} !~* '{numeric}'",
        "snowflake": f"NOT REGEXP_LIKE({text}, '.*({numeric}).*')",
    }
    if dialect.name:
        return tests[dialect.name]
    # The three share no regular expressions. Trimming a sign, digits, a point and digits leaves the exponent;
    # the other tests catch a part that is doubled or empty.
    exponent = f"LTRIM(LTRIM(LTRIM(LTRIM({text}, '+-'), {_DIGITS}), '.'), {_DIGITS})"
    malformed = [
        f"RTRIM({exponent}, {_DIGITS}) NOT IN ('', 'e', 'e+', 'e-')",
        f"SUBSTR(LTRIM({text}, '+-.'), 1, 1) IN ('', 'e')",
        f"SUBSTR({text}, 2, 1) IN ('+', '-')",
        f"{text} LIKE '%..%'",
        f"RTRIM({text}, 'e+-') <> {text}",
    ]
    return (
        f"CASE\n    WHEN LTRIM({text}, '+-') IN ('inf', 'infinity') THEN {value} = 0"  # in SQLite, a mere word
        f"\n    WHEN {text} IN (CAST(TRUE AS TEXT), CAST(FALSE AS TEXT)) THEN FALSE"
        "\n    ELSE " + "\n      OR ".join(malformed) + " END"
    )


def _below(name: str, value: str, operator: str, cut: Fraction, dialect: SqlDialect) -> str:
    nearest = _float(float(cut), dialect.name)
    if not EXACT_INTEGERS <= abs(cut) <= 2**64:
        return f"{value} {operator} {nearest}"
    # Here several integers round to one double, so a tie is settled by the difference, in the column's own
    # type. The double is taken off in halves, which fit SQLite's integers. COALESCE makes DuckDB's boolean a number.
    half = int(float(cut)) // 2
    difference = f"COALESCE({name}, 0)" + f" - CAST({half} AS {dialect.whole})" * 2
    if dialect.name == "sqlserver":  # where a CASE cannot give a truth value
        return f"({value} < {nearest} OR ({value} = {nearest} AND {difference} {operator} {cut - 2 * half}))"
    return (
        f"CASE /* {operator} {cut} */ WHEN {value} <> {nearest} THEN {value} < {nearest}"
        f"\n    ELSE {difference} {operator} {cut - 2 * half} END"
    )


def _float(cut: float, dialect: str | None) -> str:
    """A literal that the database reads as exactly this float."""
    text = repr(cut) if "e" in repr(cut) else f"{cut!r}e0"  # DuckDB reads one with no exponent as a decimal
    # SQLite's parser can miss by an ulp when the decimal is nearly halfway between floats, or is extreme.
    clear = cut == 0 or (
        1e-20 < abs(cut) < 1e20 and abs(Fraction(repr(cut)) - Fraction(cut)) < 0.49 * math.ulp(cut)
    )
    if clear or dialect not in (None, "sqlite"):
        return text
    fraction, exponent = math.frexp(cut)
    steps, rest = divmod(abs(exponent - 53), 60)
    factors = "".join(f" {'*' if exponent > 53 else '/'} {2**power}" for power in [60] * steps + [rest])
    return f"(CAST({int(fraction * 2**53)} AS DOUBLE PRECISION){factors}) /* {cut!r} */"
