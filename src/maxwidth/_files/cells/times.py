"""Read a column of text as dates or times, such as 2024-03-01T12:30Z, 1/3/2024, "1 Mar 2024" or 01mar2024.

Each cell is rewritten with its year first, and one pattern then takes it apart. If the column does not show whether
the day or the month comes first, the user is asked to say.
"""

import re

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._columns.dates import DAY_AND_NAME, NAME_AND_DAY, SHORT_YEAR, UNSPACED, YEAR_LAST
from maxwidth._columns.ordering import MONTH_NAMES
from maxwidth._files.cells.by_sample import Usual, read_by_sample
from maxwidth._files.cells.text import DECLARE, Measurement, cell_text, nanoseconds
from maxwidth._files.table.table import Table, key, number_key

_MONTHS = {
    spelt: number
    for number, name in enumerate(MONTH_NAMES.split(), 1)
    for spelt in (name, name[:3], name[:4], str(number), f"{number:02}")
}
_ISO_DAY = r"^[0-9]{4}-[0-9]{2}-([0-9]{2})"
_PARTS = (
    r"^(?<year>[0-9]{4})[-/.](?<month>[0-9]{1,2}|[a-z]{3,9})[-/.](?<day>[0-9]{1,2})"
    r"(?:(?:[t:]|,? +)(?<hour>[01]?[0-9]|2[0-3]):(?<minute>[0-5][0-9])"
    r"(?::(?<second>[0-5][0-9])(?:[.,](?<fraction>[0-9]{1,9}))?)?\s?(?<half>[ap]m)?"
    r" ?(?<zone>z|utc|(?<sign>[+-])(?<zone_hour>[01][0-9])(?::?(?<zone_minute>[0-5][0-9]))?)?)?$"
)

# A day that every year has.
_SURE_DAY = (
    r"[12][0-9]{3}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])"
    r"|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)"
)
_LAST_NANOSECOND = 2**63 // 10**9 - 1  # in seconds


def read_times(table: Table, index: int) -> Measurement:
    """Dates if no cell has a time of day. Times with offsets become UTC."""
    return read_by_sample(table, index, _read_by_patterns, _usual_times)


def _usual_times(sample: Table, index: int, found: Measurement) -> Usual | None:
    """ISO times that are written as the first is. Other dates have few enough values to be looked up."""
    cell = pl.col(key(index))
    dtype = sample.frame.select(found.values).collect_schema().dtypes()[0]
    first = re.fullmatch(
        r"\d{4}-\d\d-\d\d([T ])\d\d:\d\d:\d\d(\.\d{3}|\.\d{6})?(Z?)",
        sample.survey(first=cell.drop_nulls().first())["first"] or "",
    )
    if not first or not isinstance(dtype, pl.Datetime) or dtype.time_unit != "us" or sample.codes(index):
        return None
    gap = first[1]
    places = len(first[2] or ".") - 1
    zone = first[3]
    fraction = rf"\.[0-9]{{{places}}}" if places else ""
    fits = cell.str.contains(rf"^{_SURE_DAY}{gap}(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]{fraction}{zone}$")
    form = f"%Y-%m-%d{gap}%H:%M:%S{f'%.{places}f' if places else ''}{zone}"
    values = cell.str.to_datetime(form, time_unit="us", strict=False, cache=False)
    return Usual(fits, values.dt.replace_time_zone(dtype.time_zone))


def _read_by_patterns(table: Table, index: int) -> Measurement:
    text = cell_text(table, index)
    ordered = text.str.replace(YEAR_LAST, "$3-$2-$1" if _day_first(table, index, text) else "$3-$1-$2")
    ordered = ordered.str.replace(DAY_AND_NAME, "$3-$2-$1").str.replace(NAME_AND_DAY, "$3-$1-$2")
    ordered = ordered.str.replace(UNSPACED, "$3-$2-$1")
    # The text is a group too: Polars 2.0 cannot filter Parquet by a struct's field that uses a column outside it.
    groups = ordered.fill_null("").str.extract_groups(f"(?<text>{_PARTS}|(?s:.+))")
    parts = groups.struct.with_fields(**_moment())

    def whole(formula: pl.Expr) -> pl.Expr:
        """Polars would match the pattern again for each use of a part, were the parts not fields of one struct."""
        return parts.struct.with_fields(value=formula).struct.field("value")

    date, clock, fraction = map(pl.field, ("date", "clock", "fraction"))
    seconds = 86_400 * date.cast(pl.Int64) + clock
    faults = {
        "unreadable": pl.field("text").is_not_null() & date.is_null(),
        "zoned": pl.field("zone").is_not_null(),
        "local": date.is_not_null() & pl.field("zone").is_null(),
        "far": seconds.abs() > _LAST_NANOSECOND,
    }
    has_clock = (clock != 0) | (fraction != 0)
    found = table.survey_fields(parts, **faults, clocks=has_clock, fine=fraction % 1000 != 0)
    unreadable, zoned, local, far = map(whole, faults.values())
    if found["unreadable"]:
        order = table.reading.dates
        form = f"in the order of dates={order!r}" if order else "such as 2024-03-01 12:30"
        raise table.bad_cell(index, unreadable, f"which is not a date or time {form}. {DECLARE}")
    if found["zoned"] and found["local"]:
        raise table.clash(index, zoned, local, "Give every time an offset from UTC, or none.")
    if found["fine"] and found["far"]:
        problem = f"but times with nanoseconds reach only from 1678 to 2262. {DECLARE}"
        raise table.bad_cell(index, far, problem)
    zone = "UTC" if found["zoned"] else None
    if found["fine"]:
        return Measurement(whole(seconds * 10**9 + fraction).cast(pl.Datetime("ns", zone)))
    if found["clocks"] or zone:
        return Measurement(whole(seconds * 10**6 + fraction // 1000).cast(pl.Datetime("us", zone)))
    return Measurement(whole(date))


def _moment() -> dict[str, pl.Expr]:
    """From the fields of `_PARTS`: the date, the seconds into it in UTC, and the nanoseconds."""

    def number(name: str) -> pl.Expr:
        return pl.field(name).cast(pl.Int64).fill_null(0)

    month = pl.field("month").replace_strict(_MONTHS, default=None)
    half = pl.field("half")
    iso_date = pl.format("{}-{}-{}", pl.field("year"), month, pl.field("day"))
    date = iso_date.str.to_date("%Y-%m-%d", strict=False)
    hour = pl.when(half.is_null()).then(number("hour")).otherwise(number("hour") % 12 + 12 * (half == "pm"))
    sign = pl.when(pl.field("sign") == "-").then(-1).otherwise(1)
    offset = sign * (60 * number("zone_hour") + number("zone_minute"))
    return {
        "date": pl.when(half.is_null() | (number("hour") <= 12)).then(date),
        "clock": 60 * (60 * hour + number("minute") - offset) + number("second"),
        "fraction": nanoseconds(pl.field("fraction")),
    }


def _day_first(table: Table, index: int, text: pl.Expr) -> bool:
    """Whether 01/02/2024 is 1 February. Unless `dates` says, a number above 12 in some cell must show it."""
    groups = {"first": (YEAR_LAST, 1), "second": (YEAR_LAST, 2), "iso_day": (_ISO_DAY, 1)}
    parts = {name: text.str.extract(*group).cast(pl.Int64) for name, group in groups.items()}
    short = text.str.contains(SHORT_YEAR)
    first, second, iso_day = map(pl.col, parts)
    found = table.survey(
        *(part.alias(name) for name, part in parts.items()),
        short=short.any(),
        day=(first > 12).any(),
        month=(second > 12).any(),
        differ=(first != second).any(),
        either=((first <= 12) & (second <= 12)).any(),
        early=iso_day.max() <= 12,
    )
    first, second, _ = parts.values()
    if found["short"]:
        raise table.bad_cell(index, short, "which does not show its year. Write years with four digits.")
    if table.reading.dates is not None:
        return table.reading.dates == "day-first"
    if found["day"] and found["month"]:
        raise table.clash(index, first > 12, second > 12, "Put either the day or the month first throughout.")
    if not found["differ"]:
        return bool(found["day"])

    def unclear(problem: str) -> InputError:
        error = table.bad_cell(index, first != second, f"{problem} dates='day-first' or dates='month-first'.")
        return error._offering(
            "dates", {"The day comes first": "day-first", "The month comes first": "month-first"}
        )

    if found["early"] and not found["either"] and number_key(index) in table.schema:
        raise unclear(
            "as text, and every date that the workbook stores has a day up to 12. The spreadsheet may have swapped "
            "their days and months. If it did not, give"
        )
    if found["either"] and table.mixed:
        raise unclear(
            "and files with different separators may differ in their order of dates too. If they do not, say "
            "which it is with"
        )
    if not found["day"] and not found["month"]:
        raise unclear("and no cell shows whether the day or the month comes first. Say which with")
    return bool(found["day"])
