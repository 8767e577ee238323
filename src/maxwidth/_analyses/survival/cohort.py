"""Read a cohort into memory: each row's time and event, its markers, and the columns to adjust for."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import ChoiceError, InputError
from maxwidth._base.notice import Notice
from maxwidth._base.percent import percent
from maxwidth._base.wording import counted, listed, shown
from maxwidth._columns.coded import read_coded
from maxwidth._columns.coding import Coding
from maxwidth._columns.column import Column
from maxwidth._columns.durations import NANOSECONDS
from maxwidth._columns.names import Names
from maxwidth._data.data import SideBySide, TableData
from maxwidth._fit.notices.missing_codes import code_notices
from maxwidth._fit.refining import even_tally

MOST_ROWS = 5_000_000
# If the shares of the events and of the censored rows that lack a time differ by more than this, it stops.
_UNEVEN = 0.25


@dataclass(frozen=True)
class Cohort:
    """The rows that have a time and an event. `places` are theirs in the table, of which `missing` rows lack either."""

    time: Array
    event: Array
    places: Array
    missing: int
    unit: str | None  # "days" for durations and dates. That of a number is not known.
    labels: tuple[Any, Any]  # of a censored row, and of an event
    covariates: Mapping[str, Column | Names]

    def among(self, rows: Array) -> "Cohort":
        return replace(
            self,
            time=self.time[rows],
            event=self.event[rows],
            places=self.places[rows],
            covariates={name: cells.among(rows) for name, cells in self.covariates.items()},
        )


@contextmanager
def in_survival_terms() -> Iterator[None]:
    """Offer only the ways out of a stop that a survival analysis has."""
    try:
        yield
    except ChoiceError as error:
        finding, *ways = error.args
        kept = [way for way in ways if way.argument not in ("cluster", "counts", "sample_weight")]
        if len(kept) < len(ways):
            finding += " A survival analysis needs one row for each subject."
        censored = {"when": "If they are censored", "argument": "censored"}
        raise ChoiceError(
            finding, *(way._replace(**censored) if way.argument == "negative" else way for way in kept)
        ) from None


def read_cohort(
    data: TableData,
    times: Sequence[Any],
    markers: Sequence[str],
    adjust: Sequence[Any],
    known: Coding | None = None,
) -> tuple[Cohort, dict[str, Column], list[Notice]]:
    """Also the `markers` in every row of the table, read as a rule has `known` them, and notices on the times."""
    names = list(map(data.name, times))
    roles = [*names, data.name(data.roles.label), *map(data.name, adjust), *markers]
    if len(set(roles)) < len(roles):
        twice = next(name for name in roles if roles.count(name) > 1)
        raise InputError(
            f"Column {shown(twice)} is named twice. The time, the event and each other column must differ."
        )
    side = data.side_by_side([*names, *markers], MOST_ROWS, adjust)
    if side is None or len(side.labelled.keys) > MOST_ROWS:
        raise InputError(
            f"A survival analysis works in memory, on at most {MOST_ROWS:,} rows. Give it a sample."
        )
    places, event = side.labelled.keys.astype(np.int64), side.labelled.positive
    time, unit = _follow_up([_column(side, name) for name in names], names)
    rows_with_a_time = int((~np.isnan(time)).sum())
    time = time[places]
    _check_times(time, event, names)
    timed = ~np.isnan(time)
    _check_blank_events(rows_with_a_time - int(timed.sum()), int((~event).sum()), data.name(data.roles.label))
    others = {name: cells.among(places) for name, cells in side.others.items()}
    missing = side.labelled.info.missing + int((~timed).sum())
    cohort = Cohort(time, event, places, missing, unit, side.labelled.info.labels, others).among(timed)
    measured = [
        name for name, cells in others.items() if isinstance(cells, Column) and not cells.absent().all()
    ]
    notices = [one for name in (*names, *measured) for one in notices_on_codes(data, name)]
    return cohort, {name: _column(side, name, known) for name in markers}, notices


def notices_on_codes(data: TableData, name: str) -> list[Notice]:
    """It stops at an unmistakable code for a missing value."""
    source = data.source(name)
    return list(code_notices(even_tally(source), source.info))


def _column(side: SideBySide, name: str, known: Coding | None = None) -> Column:
    own = side.codings[name]
    return read_coded(
        side.columns[name], f"Column {shown(name)}", known.with_codes(own.codes) if known else own
    )


def _follow_up(columns: Sequence[Column], names: Sequence[str]) -> tuple[Array, str | None]:
    """Each row's time, with NaN for none, and its unit."""
    kinds = {column.scale.kind for column in columns}
    if len(kinds) > 1:
        raise InputError(
            f"The start and the end must be of one kind, but {listed(names)} hold {listed(sorted(kinds))}."
        )
    scale = columns[0].scale
    if len(columns) == 1 and scale.is_datetime:
        raise InputError(
            f"Column {shown(names[0])} holds dates. Name two columns as the time: the start, and then the end."
        )
    if any(column.levels for column in columns):
        raise InputError(
            f"The time must be a number, a duration or two dates, but {listed(names)} holds categories."
        )
    if len(columns) == 2 and not scale.unit:
        raise InputError(
            f"Two columns for the time must hold dates, but {listed(names)} hold numbers. Late entry is not allowed "
            "for. If each row is followed from its start, give the end less the start."
        )
    # In whole ticks, so that equal spans stay tied.
    tick = min(column.scale.tick for column in columns)
    amounts = [
        one.keys if not scale.unit else one.keys.astype(object) * (one.scale.tick // tick) for one in columns
    ]
    span = (amounts[-1] - amounts[0] if len(columns) == 2 else amounts[0]).astype(np.float64)
    absent = np.any([column.absent() for column in columns], axis=0)
    if not scale.unit:
        return np.where(absent, np.nan, span), None
    return np.where(absent, np.nan, span / (NANOSECONDS["D"] / tick)), "days"


def _check_blank_events(blank: int, censored: int, column: str) -> None:
    """Some tables mark only the events. To leave their other rows out would be to study those who had one."""
    if blank > censored:
        raise InputError(
            f"Column {shown(column)} is missing in {counted(blank, 'row')} with a time, and says censored in "
            f"{censored:,}. If a blank means that there was no event, fill it in. Otherwise remove those rows."
        )


def _check_times(time: Array, event: Array, names: Sequence[str]) -> None:
    columns, negative = listed(names), int((time < 0).sum())
    if negative and len(names) == 2:
        raise InputError(
            f"The end, {shown(names[1])}, is before the start, {shown(names[0])}, in {counted(negative, 'row')}. Name "
            "the start first, or correct those."
        )
    if negative:
        raise InputError(
            f"The time in {columns} is negative in {counted(negative, 'row')}, such as {np.nanmin(time):g}. Correct "
            "those or, if it is a code, pass missing=."
        )
    if np.isinf(time).any():
        raise InputError(
            f"The time in {columns} is infinite in some rows. Give the last time at which each was seen."
        )
    absent = np.isnan(time)
    if not (time > 0).any():
        raise InputError(f"No row has a time above 0 in {columns}.")
    censored, events = (float(absent[rows].mean()) if rows.any() else 0.0 for rows in (~event, event))
    if (abs(censored - events) > _UNEVEN and absent.sum() > 2) or absent[event].all():
        raise InputError(
            f"The time in {columns} is missing for {percent(censored)} of the censored rows and {percent(events)} of "
            "the events. To leave those out would bias every figure. Give each row the time of its event, or the last "
            "time at which it was seen."
        )
