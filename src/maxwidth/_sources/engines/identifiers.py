"""Look in a data frame for an identifier whose rows are alike."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._columns.coded import read_coded
from maxwidth._columns.identifiers import (
    FOLLOWED_ROWS,
    OPENING_ROWS,
    SAMPLED_COLUMNS,
    SAMPLED_ROWS,
    first_value,
    fixes_the_class,
    identifies,
    is_a_word,
    may_identify,
    refuse_alike_rows,
)
from maxwidth._columns.labels import read_labels
from maxwidth._columns.names import read_names
from maxwidth._columns.series import is_missing
from maxwidth._sources.engines.frames import Frame


def check_independent(frame: Frame, label: Any, features: Sequence[Any], counts: Any, by: Any) -> None:
    """With no `features`, the first measurements are looked at. `by` names the groups or the batches, or is None."""
    kinds = frame.kinds()
    others = [name for name in frame.plain_names() if name not in (label, counts, by)]
    texts = [name for name in others if kinds[name] is None]
    opening = frame.first_rows(texts, OPENING_ROWS) if texts else []
    firsts = {name: first_value(cells) for name, cells in zip(texts, opening, strict=True)}
    likely = [name for name in others if may_identify(name, firsts.get(name))]
    words = [name for name in texts if is_a_word(firsts[name]) and name not in likely and label is not None]
    for name in (*likely, *words[:SAMPLED_COLUMNS]):
        if kinds[name] in ("times", "truth values") or str(name) in frame.declared.categories:
            continue
        sharing = None
        if name in likely and len(cells := frame.first_rows([name], SAMPLED_ROWS)[0]) == SAMPLED_ROWS:
            followed = [one for one in set(cells.head(FOLLOWED_ROWS).to_list()) if not is_missing(one)]
            sharing = (name, followed) if followed else None
        measured = [
            one for one in features or others if one != name and (features or kinds[one] == "numbers")
        ]
        _check(frame, name, label, measured[:SAMPLED_COLUMNS], counts, by, sharing)


def _check(
    frame: Frame, name: Any, label: Any, features: Sequence[Any], counts: Any, by: Any, sharing: Any
) -> None:
    names = [one for one in dict.fromkeys([name, label, counts, by, *features]) if one is not None]
    columns = dict(zip(names, frame.first_rows(names, SAMPLED_ROWS, sharing), strict=True))
    try:
        units = read_names(columns[name])
        classes = 0 * units.places if label is None else read_labels(columns[label]).codes
        groups = 0 * units.places if by is None else read_names(columns[by]).places
    except InputError:  # the analysis itself says what is wrong with a column that it needs
        return
    places = np.where(units.absent(), -1, units.places)
    if not (
        identifies(name, units.names[:-1], len(places))
        or (units.texts() and fixes_the_class(places, classes))
    ):
        return
    numbers: dict[Any, Array] = {}
    for one in (one for one in (*features, counts) if one is not None):
        with suppress(InputError):
            column = read_coded(columns[one], str(one), frame.declared.coding(one))
            numbers[one] = np.where(column.absent(), np.nan, column.keys)
    sizes = numbers.pop(counts, None)
    refuse_alike_rows(name, places, classes, groups, list(numbers.values()), sizes)
