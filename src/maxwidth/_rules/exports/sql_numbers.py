"""SQL that reads a column as numbers and compares it with cuts, whatever the column's type.

A rule does not know that type. The column may hold floats of either width, integers, decimals, booleans or,
in SQLite, text. Throughout, `name` is the column's quoted name, and the dialect None means SQLite, DuckDB and
PostgreSQL at once.
"""

import math
from fractions import Fraction

from maxwidth._columns.codes import code_keys
from maxwidth._columns.column import EXACT_INTEGERS
from maxwidth._columns.scale import Scale
from maxwidth._rules.conditions import Conditions
from maxwidth._rules.exports.dialects import SqlDialect
from maxwidth._rules.segments import Segments

_DIGITS = "'0123456789'"


def may_be_for_booleans(segments: Segments) -> bool:
    """Whether a rule's cuts are those that a column of 0 and 1 gives."""
    return not segments.scale.unit and all(2 * cut in (0, 1, 2) for cut in segments.amounts())


def number_tests(
    rule: Conditions, name: str, dialect: SqlDialect, booleans: bool
) -> tuple[list[str], list[str]]:
    """Tests for a value that is there but is no reading, and for each cut a test for lying below it."""
    # Without the cast, a float32 column may be compared in float32, and SQLite's text as text.
    value = f"CAST({name} AS {dialect.double})"
    if dialect.name in (None, "postgresql") and booleans:
        value = _through_text(name, dialect.name)
    cuts = zip(rule.cuts.amounts(), rule.cuts.equal_above, strict=True)
    tests = [_below(name, value, "<" if above else "<=", cut, dialect) for cut, above in cuts]
    absent = _not_a_number(name, value, dialect)
    if codes := ", ".join(
        _float(code, dialect.name) for code in code_keys(rule.coding.codes, Scale()).tolist()
    ):
        # In this order, since a database may cast a text that is no number before it has tested it.
        coded = f"{value} IN ({codes})"
        absent = (
            f"CASE WHEN {absent} THEN TRUE ELSE {coded} END"
            if dialect.name is None
            else " OR ".join(filter(None, [absent, coded]))
        )
    return [absent], tests


def _through_text(name: str, dialect: str | None) -> str:
    """The column as a double, in a form that PostgreSQL accepts for a boolean too.

    It refuses a query that casts a boolean to a float, even in a branch that is never taken. Every type casts to
    text, though, and the text of a float of either width lies on the same side of 0, 0.5 and 1 as the float does.
    """
    # SQLite prints only 15 digits, so it must skip the cast. Its comments do not nest, so it alone sees the `--`.
    text = f"{name}::TEXT" if dialect else f"{name} /* not in SQLite: /* */ -- */ ::TEXT\n   "
    return (
        f"CASE CAST({name} AS TEXT) WHEN CAST(TRUE AS TEXT) THEN CAST({name} AS INTEGER)"
        f"\n    WHEN CAST(FALSE AS TEXT) THEN 0 ELSE CAST({text} AS DOUBLE PRECISION) END"
    )


def _not_a_number(name: str, value: str, dialect: SqlDialect) -> str:
    """DuckDB and PostgreSQL hold NaN to be above every number. SQLite casts '10-20' to 10, and 'NA' to 0."""
    if dialect.name == "sqlite":  # the comparison converts a text only if all of it is a number
        return f"{name} <> CAST({name} AS NUMERIC)"
    if dialect.name not in (None, "postgresql"):
        return dialect.is_nan.format(value)
    text = f"LOWER(TRIM(CAST({name} AS TEXT)))"
    if dialect.name == "postgresql":
        return f"{text} = 'nan'"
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
