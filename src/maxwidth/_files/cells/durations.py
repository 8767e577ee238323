"""Durations such as "90 min", "1:30:00" and "2 days 01:30:00", to and from cells."""

import polars as pl

from maxwidth._columns.durations import NANOSECONDS, SPELLINGS
from maxwidth._columns.keys import LARGEST_INT
from maxwidth._files.cells.text import DECLARE, Measurement, cell_text, nanoseconds
from maxwidth._files.table.table import Table

_SIZES = {spelt: NANOSECONDS[unit] for unit, spellings in SPELLINGS.items() for spelt in spellings}
_WITH_UNIT = rf"^(-?)([0-9]{{1,19}})(?:[.,]([0-9]{{1,9}}))? ?({'|'.join(_SIZES)})$"
# In "-1 days 23:00:00" the sign is that of the days. In SPSS's "-1 23:00:00" it is that of the whole.
_CLOCK = (
    r"^(?:(-?[0-9]{1,9}) days?,? \+?|(-)?(?:([0-9]{1,3}) )?)"
    r"([0-9]{1,9}):([0-5][0-9]):([0-5][0-9])(?:[.,]([0-9]{1,9}))?$"
)
_TWO_PARTS = "^[0-9]+:[0-9]{2}$"
LOOKS = "|".join([_WITH_UNIT, _CLOCK, _TWO_PARTS])


def read_durations(table: Table, index: int) -> Measurement:
    text = cell_text(table, index)

    def part(pattern: str, group: int) -> pl.Expr:
        return text.str.extract(pattern, group)

    def sign(pattern: str, group: int) -> pl.Expr:
        return pl.when(part(pattern, group) == "-").then(-1).otherwise(1)

    days = pl.coalesce(part(_CLOCK, 1), part(_CLOCK, 3)).cast(pl.Int128)
    hours, minutes, seconds = (part(_CLOCK, group).cast(pl.Int128) for group in (4, 5, 6))
    whole_seconds = ((days.fill_null(0) * 24 + hours) * 60 + minutes) * 60 + seconds
    clock = whole_seconds * 10**9 + nanoseconds(part(_CLOCK, 7))
    billionths = part(_WITH_UNIT, 2).cast(pl.Int128) * 10**9 + nanoseconds(part(_WITH_UNIT, 3))
    size = part(_WITH_UNIT, 4).replace_strict(_SIZES, default=None)
    amount = billionths // 10**9 * size + billionths % 10**9 * size // 10**9
    ticks = pl.coalesce(sign(_CLOCK, 2) * clock, sign(_WITH_UNIT, 1) * amount)
    thousands = r"^-?[1-9][0-9]{0,2}%s[0-9]{3}[^0-9]" % (r"\." if table.reading.decimal == "comma" else ",")
    grouped = text.str.contains(thousands)
    two_parts = text.str.contains(_TWO_PARTS)
    unreadable = text.is_not_null() & ticks.is_null()
    problems = {
        "which could have a mark for thousands. Write it with none, or say decimal=.": grouped,
        "which could be hours and minutes, or minutes and seconds. Write it as h:mm:ss.": two_parts,
        f"which is not a duration such as '90 min' or 1:30:00. {DECLARE}": unreadable,
        "which is longer than the 292 years that a duration may have.": ticks.abs() > LARGEST_INT,
    }
    for problem, found in table.survey(**{problem: bad.any() for problem, bad in problems.items()}).items():
        if found:
            raise table.bad_cell(index, problems[problem], problem)
    return Measurement(ticks.cast(pl.Int64).cast(pl.Duration("ns")))


def duration_texts(durations: pl.Expr, unit: str) -> pl.Expr:
    """Each in the coarsest unit that divides it, as `duration_text` gives. `unit` is the column's own."""
    ticks = durations.to_physical()
    steps = {SPELLINGS[name][0]: size // NANOSECONDS[unit] for name, size in NANOSECONDS.items()}
    return pl.coalesce(
        pl.when(ticks % step == 0).then(pl.format(f"{{}} {spelt}", ticks // step))
        for spelt, step in steps.items()
        if step
    )
