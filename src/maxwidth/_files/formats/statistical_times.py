"""Turn the numbers in which SPSS, Stata and SAS store time into dates, times and durations.

Only a variable's display format says that it is one. pyreadstat knows few of the formats, and wraps durations at 24
hours.
"""

import re
from datetime import date, datetime

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown

# What each package's formats mean. The first match wins. A "clock" shows only the time of day, of a moment or not.
_KINDS = {
    "SPSS": {"date": "[AEJS]?DATE|QYR|MOYR|WKYR", "moment": "DATETIME|YMDHMS", "duration": "[DM]?TIME"},
    "SAS": {
        "date": "DATE|DAY|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|DOWNAME|JUL(DAY|IAN)|MON(NAME|TH|YY)|QTRR?"
        "|(WEEK|WORD)DAT[EX]|WEEK(DAY|[UVW])|YEAR|YYMON|(B|E|IS)8601DA|NLDATE[A-Z]*|EURDF(D[DEN]|DWN|M[NY]|W[DK]X)",
        "moment": "DATETIME|(DATE|MDY)AMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC)|(B|E|IS)8601D[NTXZ]|NLDATM[A-Z]*|EURDFDT",
        "duration": "TIME|HHMM|HOUR|MMSS",
        "clock": "TOD|TIMEAMPM|(B|E|IS)8601(T[MXZ]|LZ)|NLTIM(E|AP)",
    },
    "Stata": {
        "date": "%-?t?d.*",
        "clock": r"%-?t[cC](HH|Hh|hH|hh|MM|mm|SS|ss|\.s+|[aApP]\.?[mM]\.?|[:_ .])+",
        "moment": "%-?t[cC].*",
        "week": "%-?tw.*",
        "month": "%-?tm.*",
        "quarter": "%-?tq.*",
        "half": "%-?th.*",
    },
}
_ORIGINS = {"SPSS": datetime(1582, 10, 14), "SAS": datetime(1960, 1, 1), "Stata": datetime(1960, 1, 1)}
_DAY = 86_400
_LONGEST_CLOCK = 3650 * _DAY
# Stata's periods: how many make a year, and the length of one.
_PERIODS = {"week": (52, 7, "d"), "month": (12, 1, "mo"), "quarter": (4, 3, "mo"), "half": (2, 6, "mo")}
# A leap second came just before each of these days. Stata's %tC counts them.
_LEAPS = sorted(
    [date(year, 1, 1) for year in (*range(1973, 1981), 1988, 1990, 1991, 1996, 1999, 2006, 2009, 2017)]
    + [date(year, 7, 1) for year in (1972, 1981, 1982, 1983, 1985, 1992, 1993, 1994, 1997, 2012, 2015)]
)


def time_kind(package: str, display: str | None) -> str | None:
    """What a display format, such as DATE11 or %tdDD/NN/CCYY, says that its numbers are."""
    named = display or ""
    if package != "Stata":
        named = named.upper().rstrip("0123456789.")
    return next((kind for kind, formats in _KINDS[package].items() if re.fullmatch(formats, named)), None)


def as_times(numbers: pl.Series, package: str, display: str) -> pl.Series:
    """A period becomes its first day. Durations that all lie within one day become times of day."""
    kind = time_kind(package, display)
    origin = _ORIGINS[package]
    numbers = numbers.cast(pl.Float64)
    if kind in _PERIODS:
        in_a_year, length, unit = _PERIODS[kind]
        _check_range(numbers, numbers * (365.25 * _DAY / in_a_year), origin)
        periods = pl.lit(numbers.floor().cast(pl.Int64))
        year = pl.date(origin.year + periods // in_a_year, 1, 1)
        return pl.select(year.dt.offset_by(pl.format("{}" + unit, periods % in_a_year * length))).to_series()
    seconds = _seconds(numbers, package, kind)
    if re.match("%-?tC", display):
        seconds = _without_leap_seconds(seconds)
    _check_range(numbers, seconds, origin)
    whole = seconds.floor()
    # Seconds since 1582 are stored only to 2 microseconds, so .123 would come back as .122999.
    fraction = (seconds - whole).round(5 if package == "SPSS" and kind == "moment" else 6)
    microseconds = whole.cast(pl.Int64) * 10**6 + (fraction * 10**6).round().cast(pl.Int64)
    if kind == "duration" or (kind == "clock" and (seconds.abs() < _LONGEST_CLOCK).all()):
        if microseconds.is_between(0, _DAY * 10**6, closed="left").all():
            return (microseconds * 1000).cast(pl.Time)
        return microseconds.cast(pl.Duration("us"))
    moments = pl.select(pl.lit(origin) + microseconds.cast(pl.Duration("us"))).to_series()
    return moments.dt.date() if kind == "date" else moments


def _seconds(numbers: pl.Series, package: str, kind: str | None) -> pl.Series:
    if kind == "date" and package != "SPSS":
        return numbers * _DAY
    return numbers / 1000 if package == "Stata" else numbers


def _without_leap_seconds(seconds: pl.Series) -> pl.Series:
    for leap in _LEAPS:
        seconds = seconds - (seconds >= (leap - _ORIGINS["Stata"].date()).days * _DAY).cast(pl.Float64)
    return seconds


def _check_range(numbers: pl.Series, seconds: pl.Series, origin: datetime) -> None:
    far = ~seconds.is_between(
        (datetime.min - origin).total_seconds(), (datetime.max - origin).total_seconds()
    )
    if far.any():
        place = far.arg_true()[0]
        raise InputError(
            f"Row {place + 1} of column {shown(numbers.name)} holds {numbers[place]:g}, which its format makes a time "
            "outside the years 1 to 9999. Make that value missing, or give the column a format for numbers."
        )
