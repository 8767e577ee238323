"""Groups from a number, such as age: each runs from one edge up to, but not including, the next."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import ChoiceError, InputError, Way, real
from maxwidth._base.wording import shown
from maxwidth._columns.scale import Scale

_MOST_NUMBERS, _MOST_EDGES = 20, 50
# Columns whose numbers are names, however many there are.
_OF_GROUPS = re.compile(
    r"\b(id|no|code|group|site|cent(er|re)|hospital|clinic|ward|school|store|branch|region|state|country|lot|batch|"
    r"machine|line|instrument|lab|class|year|month|week|day|hour)\b"
)


def split_by(by: Any) -> tuple[Any, tuple[float, ...]]:
    """A column and its edges, from the argument `by`."""
    if not isinstance(by, Mapping):
        return by, ()
    if len(by) != 1:
        raise InputError(f"by takes one column with its edges, such as {{'age': [40, 60]}}; got {shown(by)}.")
    [(name, edges)] = by.items()
    return name, read_edges(edges)


def read_edges(given: Any) -> tuple[float, ...]:
    edges = tuple(
        real("An edge of the groups", edge) for edge in np.atleast_1d(np.array(given, dtype=object))
    )
    if not 0 < len(edges) <= _MOST_EDGES or any(low >= high for low, high in pairwise(edges)):
        raise InputError(f"The groups take 1 to {_MOST_EDGES} edges, in rising order; got {shown(given)}.")
    return edges


def range_names(edges: Sequence[float]) -> list[str]:
    texts = list(map(Scale().text, edges))
    return [f"< {texts[0]}", *(f"{low} to < {high}" for low, high in pairwise(texts)), f">= {texts[-1]}"]


def refuse_many_numbers(name: str, words: str, values: Array) -> None:
    """`words` are those of the column's name. Whole numbers that count up from 0 or 1 are taken for names too."""
    distinct = np.unique(values[np.isfinite(values)])
    if len(distinct) <= _MOST_NUMBERS:
        return
    are_counted = (
        distinct[0] in (0, 1) and np.ptp(distinct) < 1.1 * len(distinct) and "age" not in words.split()
    )
    if np.all(distinct == np.floor(distinct)) and (are_counted or _OF_GROUPS.search(words)):
        return
    thirds = np.quantile(values[np.isfinite(values)], [1 / 3, 2 / 3])
    digits = 0 - int(np.floor(np.log10(np.ptp(thirds) or np.ptp(distinct))))
    edges = [int(edge) if edge.is_integer() else edge for edge in np.unique(thirds.round(digits)).tolist()]
    raise ChoiceError(
        f"Column {shown(name)} has over {_MOST_NUMBERS} different numbers, and each would be a group of its own.",
        Way("To group them by ranges, with edges such as these", "by", edges, name),
        Way("If they are the names of groups", "categories", [name]),
    )
