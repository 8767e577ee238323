"""Put the names of batches in the order of time, and refuse where they could be read in two orders.

A name is cut into fields: "week_9_2024" has a word, a number and a year. Each sensible way of ranking the fields gives
an order, and they must all agree.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.errors import InputError
from maxwidth._base.wording import listed, shown
from maxwidth._columns.ordering import CALENDARS

PERIODS = ("day", "week", "month")
_YEAR = r"(?:19|20)\d\d"
# A number after one of these words starts again each year.
_IN_A_YEAR = {"q": 4, "quarter": 4, "m": 12, "month": 12, "w": 52, "wk": 52, "week": 52}


class _Field(NamedTuple):
    """One place in all the names: a "year", a "month" or a day of the week, a "number", or a fixed "word"."""

    kind: str
    values: Sequence[float]
    cycle: int = 0

    @property
    def varies(self) -> bool:
        return len(set(self.values)) > 1


def time_order(names: Sequence[Any]) -> list[int] | None:
    """The places of the names, earliest first. None if that is in doubt."""
    if len(names) < 2 or not any(isinstance(name, str) for name in names):
        return sorted(range(len(names)), key=names.__getitem__)
    with suppress(TypeError, ValueError):  # times with offsets do not sort as they are written
        times = list(map(datetime.fromisoformat, names))
        if all(one.tzinfo for one in times):
            return time_order(times)
    texts = [str(name).casefold() for name in names]
    parts = [re.findall(r"\d+|[^\W\d_]+", text) for text in texts]
    if len(set(map(len, parts))) > 1:
        return None
    fields = [field for field in map(_field, zip(*parts, strict=True)) if field]
    if len(fields) < len(parts[0]) or _spans_new_year(parts[0], fields):
        return None
    rankings = list(_rankings(fields))
    if all(re.fullmatch(r"-?\d+(\.\d+)?", text) for text in texts):
        rankings = [[_Field("number", list(map(float, texts)))], *rankings[: len(fields) - 1]]
    keys = [list(zip(*(field.values for field in ranking), strict=True)) for ranking in rankings]
    orders = {tuple(sorted(range(len(own)), key=own.__getitem__)) for own in keys}
    return list(orders.pop()) if len(orders) == 1 and len(set(keys[0])) == len(names) else None


def in_doubt(what: str, names: Sequence[Any], advice: str) -> InputError:
    return InputError(
        f"The order in time of {what} is in doubt: {listed(sorted(names, key=str), 5)}. {advice}"
    )


def period_start(value: Any, period: str, column: Any) -> date:
    """The first day of a time's period, in its own zone. A week starts on Monday."""
    if isinstance(value, str) or (isinstance(value, int) and len(str(value)) == 8):
        # such as 2024-03-31, 20240331 or, for months, 2024-03
        whole_month = period == "month" and re.fullmatch(r"\d{4}-\d\d", str(value))
        with suppress(ValueError):
            value = datetime.fromisoformat(f"{value}-01" if whole_month else str(value))
    if not isinstance(value, date):
        raise InputError(f"A period needs dates or times, but column {shown(column)} holds {shown(value)}.")
    day = value.date() if isinstance(value, datetime) else value
    return day - timedelta({"day": 0, "week": day.weekday(), "month": day.day - 1}[period])


def _field(tokens: tuple[str, ...]) -> _Field | None:
    def each(pattern: str) -> bool:
        return all(re.fullmatch(pattern, token) for token in tokens)

    if each(r"\d{1,30}"):
        year_last = each(rf"(\d\d){{1,2}}{_YEAR}") and not each(rf"{_YEAR}[01]\d(\d\d)?")  # as in 31012024
        if year_last or _may_end_in_a_year(tokens):
            return None
        return _Field("year" if each(_YEAR) else "number", list(map(int, tokens)))
    for known in CALENDARS:
        if known.keys() >= set(tokens):
            return _Field("month", [known[token] for token in tokens], max(known.values()) + 1)
    if len(set(tokens)) == 1:
        return _Field("word", [0] * len(tokens))
    return _Field("number", list(map(ord, tokens))) if each("[a-z]") else None


def _may_end_in_a_year(tokens: tuple[str, ...]) -> bool:
    """Whether all could be dates such as 310124 or 0124, whose order would not be that of the numbers."""
    if len(set(map(len, tokens))) > 1 or all(re.fullmatch(rf"{_YEAR}([01]\d)?", token) for token in tokens):
        return False
    padded = any(token.startswith("0") for token in tokens)  # as 1001, 1002 and so on are not
    forms_by_length = {4: ["%m%y"] if padded else [], 6: ["%d%m%y", "%m%d%y"]}
    for form in forms_by_length.get(len(tokens[0]), []):
        with suppress(ValueError):
            days = [datetime.strptime(token, form) for token in sorted(tokens)]
            if days != sorted(days):
                return True
    return False


def _spans_new_year(words: list[str], fields: list[_Field]) -> bool:
    """Whether names with no year look like Dec 30 to Jan 2, 12-30 to 01-02, or week 51 to week 2."""
    varying = [place for place, field in enumerate(fields) if field.varies]
    if not varying or any(field.kind == "year" for field in fields):
        return False
    if months := [field for field in fields if field.cycle == 12]:
        return _passes_the_end(months[0].values, 12)
    first = fields[varying[0]]
    cycle = _IN_A_YEAR.get(words[varying[0] - 1]) if varying[0] else None
    if len(varying) == 2 and varying[1] == varying[0] + 1 and max(fields[varying[1]].values) <= 31:
        cycle = cycle or 12
    if not cycle or min(first.values) < 1 or max(first.values) > (53 if cycle == 52 else cycle):
        return False
    return _passes_the_end([min(value, cycle) for value in first.values], cycle)


def _rankings(fields: list[_Field]) -> Iterator[list[_Field]]:
    """Each way to rank the fields, the weightiest first."""
    fields = [
        field for field in fields if field.kind != "month" or field.cycle == 12 or _is_alone(field, fields)
    ]
    years, months, numbers = (
        [one for one in fields if one.kind == kind] for kind in ("year", "month", "number")
    )
    if years:
        before = [one for one in fields[: fields.index(years[0])] if one.kind == "number"]
        if months or len(before) < 2:
            yield [*years, *months, *numbers]
            return
        for month, day in (before[-2:], before[:-3:-1]):
            if max(month.values) <= 12:
                yield [*years, month, day, *numbers]
        return
    varying = [one for one in numbers if one.varies]
    if months and not varying and _passes_the_end(months[0].values, months[0].cycle):
        return
    yield [*months, *numbers]
    named = all(fields[fields.index(one) - 1].kind == "word" for one in varying[1:])
    if months or not named:  # any of the numbers may be a year of two digits
        yield [*varying[::-1], *months]
        yield [*varying[-1:], *months, *varying]


def _is_alone(weekday: _Field, fields: list[_Field]) -> bool:
    """Beside a date, the day of the week adds nothing."""
    return not any(one.varies for one in fields if one is not weekday)


def _passes_the_end(values: Sequence[float], cycle: int) -> bool:
    """Whether they look like November to February, more than like some months of one year."""
    gaps = np.diff(places := sorted(set(values)))
    unbroken = places[-1] - places[0] == cycle - 1 and (gaps > 1).sum() == 1
    return bool(unbroken or gaps.max(initial=0) > cycle / 2)
