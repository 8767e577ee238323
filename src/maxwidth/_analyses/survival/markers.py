"""The columns among which a cut is sought, as one matrix, and why each of the others is passed over."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from maxwidth._analyses.survival.cohort import Cohort, read_cohort
from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.wording import shown
from maxwidth._columns.column import Column
from maxwidth._columns.follow_up import is_named_as_event, is_named_as_time
from maxwidth._columns.identifiers import is_named_as_id
from maxwidth._columns.keys import Key
from maxwidth._columns.scale import Scale
from maxwidth._data.data import TableData
from maxwidth._fit.leaks import leak, skipped_as_leak
from maxwidth._tally.sorting import tally_of_classes

_MOST_VALUES = 250_000_000
# A column is looked at more closely if it could be a leak in so many rows, and one must have so many to be called one.
_GLANCE, _FEWEST = 64, 10
# Rounding may swap neighbours among those rows, so each is set against the one so many places on.
_STRIDE = 8
# A column is a time of the follow-up if it keeps to one side of the time where, by chance, so many rows would not.
_CROSSINGS = 15
# It is a copy of the time, perhaps rounded, if their ranks correlate so well.
_ALIKE = 0.99
_OUTCOME = Notice("copy_of_label", "another time or event")
_COPY = Notice("copy_of_label", "a copy of the time")
_IDENTIFIER = Notice("identifier", "an identifier")


@dataclass(frozen=True)
class Markers:
    """`values` has a line for each of the `names`, with NaN for a blank.

    Times and very large integers have their ranks there, and their `exact` keys apart. The bounds must allow for all
    the `candidates`, which include any that were skipped for their values.
    """

    names: list[str]
    values: Array
    exact: Mapping[str, tuple[Array, Scale]]
    skipped: dict[str, Notice]
    candidates: int

    def key(self, column: int, value: float) -> tuple[Key, Scale]:
        """What one of the `values` stands for."""
        if (name := self.names[column]) not in self.exact:
            return float(value) + 0.0, Scale()
        keys, scale = self.exact[name]
        return keys[int(value)].item(), scale


def read_markers(
    data: TableData, times: Sequence[Any], adjust: Sequence[Any]
) -> tuple[Cohort, Markers, list[Notice]]:
    """The features that were named or else, but for leaks, every other measurement."""
    found, named = data.screened(), bool(data.roles.features)
    for name, reason in found.skipped.items() if named else ():
        raise InputError(f"Column {shown(name)} cannot be a feature. {reason}")
    taken = set() if named else set(map(data.name, (*times, *adjust)))
    skipped = {name: reason for name, reason in found.skipped.items() if name not in taken}
    columns = [name for name in found.columns if name not in taken]
    if not named:
        skipped |= {name: skipped_as_leak(kind) for name in columns if (kind := _by_its_name(name))}
        columns = [name for name in columns if name not in skipped]
    if not columns:
        raise _nothing_to_cut(skipped)
    in_block = found.block.places if found.block else {}
    others = set(map(data.name, (*times, *adjust)))
    apart = [name for name in columns if name not in in_block or name in others]  # so that those are refused
    cohort, read, notices = read_cohort(data, times, apart, adjust)
    if len(columns) * len(cohort.time) > _MOST_VALUES:
        raise InputError(
            f"There are over {_MOST_VALUES:,} values to search. Name fewer features, or give fewer rows."
        )
    names = [name for name in columns if name not in read]
    lines = [found.block.values_of(names, cohort.places)] if found.block and names else []
    exact: dict[str, tuple[Array, Scale]] = {}
    for name, column in read.items():
        values, keys = _as_floats(column.among(cohort.places))
        lines.append(values[None])
        exact |= {} if keys is None else {name: (keys, column.scale)}
    names, values = [*names, *read], lines[0] if len(lines) == 1 else np.concatenate(lines)
    if not named and (leaks := _leaks(names, values, cohort)):
        skipped |= {name: skipped_as_leak(kind) for name, kind in leaks.items()}
        values = values[[name not in leaks for name in names]]
        names = [name for name in names if name not in leaks]
    if not names:
        raise _nothing_to_cut(skipped)
    return cohort, Markers(names, values, exact, skipped, len(columns)), notices


def _nothing_to_cut(skipped: Mapping[str, Notice]) -> InputError:
    message = "There is no numeric column to cut, besides the time and the event."
    for name, reason in list(skipped.items())[:3]:
        message += f" Skipped {shown(name)}. {reason}"
    return InputError(message)


def _by_its_name(name: str) -> Notice | None:
    if is_named_as_time(name) or is_named_as_event(name):
        return _OUTCOME
    return _IDENTIFIER if is_named_as_id(name) else None


def _as_floats(column: Column) -> tuple[Array, Array | None]:
    if column.scale.is_float:
        return column.keys, None
    keys, ranks = np.unique(column.keys, return_inverse=True)
    return np.where(column.absent(), np.nan, ranks), keys


def _leaks(names: Sequence[str], values: Array, cohort: Cohort) -> dict[str, Notice]:
    """Copies of the time in another unit, the times of other events, copies of the event, and row numbers."""
    found = {}
    for place in np.flatnonzero(_could_leak(values, cohort.time)).tolist():
        name, there = names[place], ~np.isnan(values[place])
        if there.sum() < _FEWEST:
            continue
        own, time, event = values[place, there], cohort.time[there], cohort.event[there]
        tally = tally_of_classes(own[~event], own[event])
        if len(tally) > 2 and _is_copy(own, time):
            found[name] = _COPY
        elif _keeps_to_one_side(own, time):
            found[name] = _OUTCOME
        elif kind := leak(name, tally, Scale()):
            found[name] = kind
    return found


def _could_leak(values: Array, time: Array) -> Array:
    """For each column, from a glance at some rows in the order of their times."""
    by_time = np.unique(time, return_index=True)[1]
    rows = by_time[:: max(1, len(by_time) // _GLANCE)]
    glance = values[:, rows].clip(-1e300, 1e300)
    rises = ~(glance[:, _STRIDE:] < glance[:, :-_STRIDE]).any(axis=1)
    distinct = 1 + (np.diff(np.sort(glance, axis=1), axis=1) > 0).sum(axis=1)
    is_numbered = (glance == np.round(glance)).all(axis=1) & (distinct == len(rows))
    early, late = np.quantile(time, [0.1, 0.9])
    is_before = ~(glance > time[rows]).any(axis=1) & (glance > early).any(axis=1)
    is_after = ~(glance < time[rows]).any(axis=1) & (glance < late).any(axis=1)
    return rises | is_numbered | (distinct <= 2) | is_before | is_after


def _is_copy(values: Array, time: Array) -> bool:
    in_order = values[np.lexsort((values, time))]
    if (in_order[1:] >= in_order[:-1]).all():
        return True
    own, other = (np.searchsorted(np.sort(one), one) for one in (values, time))
    return bool(other.any() and np.corrcoef(own, other)[0, 1] > _ALIKE)


def _keeps_to_one_side(values: Array, time: Array) -> bool:
    """As the time to a relapse never passes the time to death, though it passes that of many other rows."""
    for sign in (1, -1):
        passed_by_chance = np.searchsorted(np.sort(sign * time), sign * values).mean()
        if passed_by_chance >= _CROSSINGS and not (sign * values > sign * time).any():
            return True
    return False
