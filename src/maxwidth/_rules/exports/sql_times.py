"""SQL that compares a column of times or durations with cuts. `name` is the column's quoted name."""

from dataclasses import replace
from decimal import Decimal

import numpy as np

from maxwidth._base.errors import InputError
from maxwidth._columns.scale import Scale
from maxwidth._rules.conditions import Conditions
from maxwidth._rules.exports.dialects import SqlDialect
from maxwidth._rules.segments import Segments

_MICROSECONDS = {"days": 86_400_000_000, "hours": 3_600_000_000, "minutes": 60_000_000, "seconds": 1_000_000}


_SQLITE_TEXT = "REPLACE({}, 'T', ' ')"
# For a time with no zone, and for one in UTC.
_AT_MOST = {
    "mysql": (
        "{name} <= TIMESTAMP '{time}'",
        # Before 1970 and after 2038, UNIX_TIMESTAMP may give 0 or NULL.
        "COALESCE(NULLIF(UNIX_TIMESTAMP({name}), 0) <= {seconds}, YEAR({name}) < 2000)",
    ),
    "spark": ("{name} <= TIMESTAMP_NTZ '{time}'", "{name} <= TIMESTAMP '{time}+00:00'"),
    "sqlserver": (
        "{name} <= CAST('{time}' AS DATETIME2)",
        "{name} <= CAST('{time} +00:00' AS DATETIMEOFFSET)",
    ),
    "bigquery": ("CAST({name} AS DATETIME) <= DATETIME '{time}'", "{name} <= TIMESTAMP '{time}+00'"),
    "snowflake": (
        "{name} <= CAST('{time}' AS TIMESTAMP_NTZ)",
        "{name} <= CAST('{time} +00:00' AS TIMESTAMP_TZ)",
    ),
}


def time_tests(rule: Conditions, name: str, dialect: SqlDialect) -> tuple[list[str], list[str]]:
    """Tests for a value that is no reading, and for each cut a test for lying below it."""
    scale, coded = rule.cuts.scale, rule.coded
    has_type = dialect.name in (None, "duckdb", "postgresql", "spark") or scale.is_datetime
    if not has_type or (dialect.name == "sqlite" and scale.timezone):
        raise InputError(
            f"The dialect {dialect.name!r} has no type for {scale.kind}. Use 'duckdb' or 'postgresql'."
        )
    up_to, before = (
        _below(one, name, dialect.name) for one in (coded, replace(coded, equal_above=~coded.equal_above))
    )
    absent = [f"({first} AND NOT ({second}))" for first, second in zip(up_to, before, strict=True)]
    if dialect.name == "sqlite":
        absent.insert(0, _not_iso(_SQLITE_TEXT.format(name)))
    cell = f"YEAR({name})" if dialect.name == "mysql" else name  # which compares any text with a time
    return [f"{cell} IS NULL", *absent], _below(rule.cuts, name, dialect.name)


def _below(segments: Segments, name: str, dialect: str | None) -> list[str]:
    """Each test is against the last tick at or below the cut, in the finest unit that the database has."""
    scale = segments.scale
    fine = dialect in ("sqlserver", "snowflake") and scale.unit == "ns"
    in_nanoseconds = (
        fine or dialect == "sqlite" or (dialect in (None, "duckdb") and scale == Scale("datetime64[ns]"))
    )
    unit = "ns" if in_nanoseconds else "us"
    edges = segments.cut_edges(Scale(f"{scale.dtype.partition('[')[0]}[{unit}]", scale.timezone))
    if len(edges) < len(segments.keys) or (edges == np.iinfo(np.int64).max).any():
        raise InputError("A cut lies beyond the times that this dialect can compare exactly.")
    ticks = edges.tolist()
    if not scale.is_datetime:
        literals = (
            f"INTERVAL '{_seconds(tick)}' SECOND" if dialect == "spark" else _interval(tick) for tick in ticks
        )
        return [f"{name} <= {literal}" for literal in literals]
    if dialect == "mysql" and scale.timezone and not all(0 < tick < (2**31 - 1) * 10**6 for tick in ticks):
        raise InputError(
            "MySQL has times with a zone only from 1970 to 2038, and the rule has one beyond them."
        )
    if dialect in _AT_MOST:
        pattern = _AT_MOST[dialect][bool(scale.timezone)]
        end = -2 if fine and dialect == "sqlserver" else None
        return [
            pattern.format(name=name, time=_iso(tick, unit)[:end], seconds=_seconds(tick)) for tick in ticks
        ]
    if dialect == "sqlite":  # ISO text sorts as the times do, however few digits it has
        return [f"SUBSTR({_SQLITE_TEXT.format(name)}, 1, 29) <= '{_iso(tick, unit)}'" for tick in ticks]
    if in_nanoseconds and not dialect:
        # PostgreSQL has no TIMESTAMP_NS. A bare literal takes the column's type, and may be rounded up to it.
        return [
            f"{name} <= '{_iso(tick, 'ns')}' AND {name} < TIMESTAMP '{_iso(tick // 1000 + 1, 'us')}'"
            for tick in ticks
        ]
    kind = "TIMESTAMPTZ" if scale.timezone else "TIMESTAMP_NS" if in_nanoseconds else "TIMESTAMP"
    offset = "+00" if scale.timezone else ""
    return [f"{name} <= {kind} '{_iso(tick, unit)}{offset}'" for tick in ticks]


def _seconds(microseconds: int) -> str:
    return f"{Decimal(microseconds).scaleb(-6):f}"


def _iso(tick: int, unit: str) -> str:
    return str(np.int64(tick).view(f"M8[{unit}]")).replace("T", " ")


def _interval(microseconds: int) -> str:
    """Before version 15, PostgreSQL reads each field into 32 bits, so the duration is spread over them.

    Each field has its own sign, since the setting IntervalStyle decides how far a single one reaches.
    """
    sign = "-" if microseconds < 0 else ""
    rest = abs(microseconds)
    fields = []
    for unit, size in (_MICROSECONDS | {"microseconds": 1}).items():
        count, rest = divmod(rest, size)
        if count:
            fields.append(f"{sign}{count} {unit}")
    return f"INTERVAL '{' '.join(fields) or '0 seconds'}'"


def _not_iso(text: str) -> str:
    """Whether a cell of SQLite is anything but a real date, with perhaps a time of day and no zone.

    Up to the seconds, it must be what DATETIME writes back; adding no days turns 30 February into March.
    Only a fraction may follow.
    """
    seconds = f"SUBSTR({text}, 1, 19)"
    faults = [
        f"{text} NOT GLOB '????-??-??*'",
        f"SUBSTR(DATETIME({seconds}, '+0 days'), 1, LENGTH({text})) IS NOT {seconds}",
        f"SUBSTR({text}, 20) GLOB '[^.]*'",
        f"SUBSTR({text}, 21) GLOB '*[^0-9]*'",
    ]
    return "\n    OR ".join(faults)
