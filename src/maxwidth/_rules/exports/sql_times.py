"""SQL that compares a column of times or durations with cuts. `name` is the column's quoted name."""

import numpy as np

from maxwidth._base.errors import InputError
from maxwidth._columns.scale import Scale
from maxwidth._rules.segments import Segments

_MICROSECONDS = {"days": 86_400_000_000, "hours": 3_600_000_000, "minutes": 60_000_000, "seconds": 1_000_000}


def time_tests(segments: Segments, name: str, dialect: str | None) -> tuple[str | None, list[str]]:
    """A test for a value that is no time, if a column can hold one, and for each cut a test for lying below it.

    Each is against the last tick at or below the cut, in the finest unit that the database has.
    """
    scale = segments.scale
    if dialect == "sqlite" and (scale.timezone or not scale.is_datetime):
        raise InputError(f"SQLite has no type for {scale.kind}. Use the dialect 'duckdb' or 'postgresql'.")
    in_nanoseconds = dialect == "sqlite" or (dialect != "postgresql" and scale == Scale("datetime64[ns]"))
    unit = "ns" if in_nanoseconds else "us"
    edges = segments.cut_edges(Scale(f"{scale.dtype.partition('[')[0]}[{unit}]", scale.timezone))
    if len(edges) < len(segments.keys) or (edges == np.iinfo(np.int64).max).any():
        raise InputError("A cut lies beyond the times that this dialect can compare exactly.")
    ticks = edges.tolist()
    if not scale.is_datetime:
        return None, [f"{name} <= {_interval(tick)}" for tick in ticks]
    if dialect == "sqlite":  # ISO text sorts as the times do, however few digits it has
        text = f"REPLACE({name}, 'T', ' ')"
        return _not_iso(text), [f"SUBSTR({text}, 1, 29) <= '{_iso(tick, unit)}'" for tick in ticks]
    if in_nanoseconds and not dialect:
        # PostgreSQL has no TIMESTAMP_NS. A bare literal takes the column's type, and may be rounded up to it.
        return None, [
            f"{name} <= '{_iso(tick, 'ns')}' AND {name} < TIMESTAMP '{_iso(tick // 1000 + 1, 'us')}'"
            for tick in ticks
        ]
    kind = "TIMESTAMPTZ" if scale.timezone else "TIMESTAMP_NS" if in_nanoseconds else "TIMESTAMP"
    offset = "+00" if scale.timezone else ""
    return None, [f"{name} <= {kind} '{_iso(tick, unit)}{offset}'" for tick in ticks]


def _iso(tick: int, unit: str) -> str:
    return str(np.int64(tick).view(f"M8[{unit}]")).replace("T", " ")


def _interval(microseconds: int) -> str:
    """Before version 15, PostgreSQL reads each field into 32 bits, so the duration is spread over them.

    Each field has its own sign, since the setting IntervalStyle decides how far a single one reaches.
    """
    sign, rest, fields = "-" if microseconds < 0 else "", abs(microseconds), []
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
