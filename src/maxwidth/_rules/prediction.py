"""Apply a rule to a column: each value's label, and its *width*, the signed distance to the nearest cut."""

import enum
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array, kernel
from maxwidth._base.errors import InputError
from maxwidth._base.threads import in_parts
from maxwidth._base.wording import counted
from maxwidth._columns.column import Column
from maxwidth._columns.keys import LARGEST_INT
from maxwidth._columns.scale import Scale
from maxwidth._rules.segments import Segments


class _Default(enum.Enum):
    REFUSE = enum.auto()


REFUSE = _Default.REFUSE


class Answers(NamedTuple):
    """What a rule makes of some rows."""

    calls: Array  # places among the rule's labels, or -1 for a row that has no call
    widths: Callable[[], Array]
    cells: Mapping[str, Any]  # the columns that it tested, as it read them, by feature


def lazy_sum(terms: Sequence[Any]) -> Any:
    """Add an engine's expressions in pairs. Engines cap their depth, and Dask cannot group by a horizontal sum."""
    half = len(terms) // 2
    return lazy_sum(terms[:half]) + lazy_sum(terms[half:]) if half else terms[0]


def labelled(calls: Array, labels: tuple[Any, ...], missing: Any) -> Array:
    choices = _label_array(labels, missing)
    if missing is REFUSE and (calls < 0).any():
        raise _unanswered(calls < 0)
    return choices[calls]


def predict_labels(segments: Segments, column: Column, labels: tuple[Any, Any], missing: Any) -> Array:
    choices = _label_array(labels, missing)
    if choices.dtype.kind in "biuf":
        answer, unknown = _choose_by_segment(segments, column, choices[:2])
    else:
        positive, unknown = _choose_by_segment(segments, column, np.array([0, 1], dtype=np.int8))
        answer = choices[positive]
    if unknown or column.missing is not None:
        absent = column.absent()
        if missing is REFUSE:
            raise _unanswered(absent)
        answer[absent] = missing
    return answer


def _unanswered(absent: Array) -> InputError:
    return InputError(
        f"x has {counted(int(absent.sum()), 'missing value')}, the first at position "
        f"{absent.argmax()}. Pass missing= to say what to return there."
    )


def segment_places(segments: Segments, column: Column) -> Array:
    """How many cuts lie below each value. The answer for a missing one means nothing."""
    edges = _edges_for(segments, column)
    places = np.empty(len(column.keys), dtype=np.int64)
    _fill_places(column.keys, edges, len(segments.keys) - len(edges), places)
    return places


@kernel
def _fill_places(keys: Array, edges: Array, first: int, places: Array) -> None:
    for row in range(len(keys)):
        places[row] = first + edges_below(edges, keys[row])


def _edges_for(segments: Segments, column: Column) -> Array:
    nothing_known = column.scale.kind != segments.scale.kind and column.absent().all()
    return column.keys[:0].copy() if nothing_known else segments.cut_edges(column.scale)


def flagged(segments: Segments, column: Column) -> Array:
    """Whether the rule gives each value the positive label. The answer for a missing one means nothing."""
    return _choose_by_segment(segments, column, np.array([False, True]))[0]


def signed_widths(segments: Segments, column: Column) -> Array:
    sign = np.where(flagged(segments, column), 1, -1)
    absent = column.absent()
    if len(segments.keys) and segments.scale.unit and absent.all():
        return np.full(len(absent), "NaT", dtype=f"m8[{segments.scale.unit}]")
    if not len(segments.keys) or absent.all():
        return np.where(absent, np.nan, sign * np.inf)
    scale = min(segments.scale, column.scale, key=lambda scale: scale.tick)
    if segments.scale.is_float and column.scale.is_float:
        keys, cuts = column.keys, segments.keys
    else:
        keys, cuts = _comparable(segments, column, scale)
    after = np.searchsorted(cuts, keys)
    lower, upper = np.maximum(after - 1, 0), np.minimum(after, len(cuts) - 1)
    with np.errstate(over="ignore"):
        nearest = np.minimum(abs(keys - cuts[lower]), abs(keys - cuts[upper]))
    if scale.unit is None:
        return np.where(absent, np.nan, sign * nearest.astype(np.float64)) + 0.0
    widths = (sign * np.minimum(nearest, LARGEST_INT).astype(np.int64)).view(f"m8[{scale.unit}]")
    widths[absent] = "NaT"
    return widths


def _comparable(segments: Segments, column: Column, finest: Scale) -> tuple[Array, Array]:
    """Values and cuts in ticks of `finest`: as int64 where no difference can overflow, else as objects."""
    keys = np.where(column.absent(), 0, column.keys)
    cuts = [amount / finest.tick for amount in segments.amounts()]
    exact_cuts = np.array([int(cut) if cut.denominator == 1 else cut for cut in cuts], dtype=object)
    if column.scale.is_float:  # whole floats become integers, so that the subtraction is exact
        return np.array([int(key) if key.is_integer() else key for key in keys.tolist()], object), exact_cuts
    step = column.scale.tick // finest.tick
    offset = column.scale.offset
    reach = max(abs(int(keys.min())), abs(int(keys.max()))) * step + offset + max(map(abs, cuts))
    if reach < LARGEST_INT and all(cut.denominator == 1 for cut in cuts):
        return keys * step, exact_cuts.astype(np.int64)
    return keys.astype(object) * step + offset, exact_cuts


def _label_array(known: tuple[Any, ...], missing: Any) -> Array:
    """The labels, and then what to give a missing value: in one type if that changes no label, else as objects."""
    if missing is not REFUSE and np.ndim(missing):
        raise InputError(f"missing must be one value; got {missing}.")
    labels = known if missing is REFUSE else (*known, missing)
    kinds = set(map(type, labels))
    if kinds in ({str}, {bool}, {int}, {float}, {int, float}):
        array = np.array(labels)
        if array.tolist()[: len(known)] == list(known):
            return array
    return np.fromiter(labels, dtype=object, count=len(labels))


def _choose_by_segment(segments: Segments, column: Column, choices: Array) -> tuple[Array, int]:
    """Give each key one of `choices`, (negative, positive), by its segment. Also count the keys that are NaN."""
    keys = column.keys
    edges = _edges_for(segments, column)
    starts_positive = (segments.starts_positive + len(segments.keys) - len(edges)) % 2
    first, second = choices[::-1] if starts_positive else choices
    answer = np.empty(len(keys), dtype=choices.dtype)
    unknown = in_parts(lambda part: _fill(keys[part], edges, first, second, answer[part]), len(keys))
    return answer, sum(unknown)


@kernel
def _fill(keys: Array, edges: Array, first: Any, second: Any, answer: Array) -> int:
    unknown = 0
    if len(edges) == 1:  # the usual case, in a loop that the compiler can vectorise
        edge = edges[0]
        for row in range(len(keys)):
            answer[row] = second if keys[row] > edge else first
            unknown += keys[row] != keys[row]
    else:
        for row in range(len(keys)):
            answer[row] = second if edges_below(edges, keys[row]) % 2 else first
            unknown += keys[row] != keys[row]
    return unknown


@kernel
def edges_below(edges: Array, key: Any) -> int:
    """How many of the sorted edges are less than the key."""
    start, size = 0, len(edges)
    while size > 8:
        half = size // 2
        start += half * (edges[start + half - 1] < key)
        size -= half
    below = start
    for index in range(start, start + size):
        below += edges[index] < key
    return below
