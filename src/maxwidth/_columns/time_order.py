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
    texts = [str(name).casefold() for name in names]
    parts = [re.findall(r"\d+|[^\W\d_]+", text) for text in texts]
    if len(set(map(len, parts))) > 1:
        return None
    fields = [field for field in map(_field, zip(*parts, strict=True)) if field]
    if len(fields) < len(parts[0]):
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
    if isinstance(value, str):
        with suppress(ValueError):
            value = datetime.fromisoformat(value)
    if not isinstance(value, date):
        raise InputError(f"A period needs dates or times, but column {shown(column)} holds {shown(value)}.")
    day = value.date() if isinstance(value, datetime) else value
    return day - timedelta({"day": 0, "week": day.weekday(), "month": day.day - 1}[period])


def _field(tokens: tuple[str, ...]) -> _Field | None:
    def each(pattern: str) -> bool:
        return all(re.fullmatch(pattern, token) for token in tokens)

    if each(r"\d{1,30}"):
        year_last = each(rf"(\d\d){{1,2}}{_YEAR}") and not each(rf"{_YEAR}[01]\d(\d\d)?")  # as in 31012024
        return None if year_last else _Field("year" if each(_YEAR) else "number", list(map(int, tokens)))
    for known in CALENDARS:
        if known.keys() >= set(tokens):
            return _Field("month", [known[token] for token in tokens], max(known.values()) + 1)
    if len(set(tokens)) == 1:
        return _Field("word", [0] * len(tokens))
    return _Field("number", list(map(ord, tokens))) if each("[a-z]") else None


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
    if months and not varying and _passes_the_end(months[0]):
        return
    yield [*months, *numbers]
    named = all(fields[fields.index(one) - 1].kind == "word" for one in varying[1:])
    if months or not named:  # any of the numbers may be a year of two digits
        yield [*varying[::-1], *months]
        yield [*varying[-1:], *months, *varying]


def _is_alone(weekday: _Field, fields: list[_Field]) -> bool:
    """Beside a date, the day of the week adds nothing."""
    return not any(one.varies for one in fields if one is not weekday)


def _passes_the_end(months: _Field) -> bool:
    """Whether they look like November to February, more than like some months of one year."""
    gaps = np.diff(places := sorted(set(months.values)))
    unbroken = places[-1] - places[0] == months.cycle - 1 and (gaps > 1).sum() == 1
    return bool(unbroken or gaps.max(initial=0) > months.cycle / 2)
