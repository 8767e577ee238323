"""A lazy frame's ordered category as numbers, with each level found by its name."""

from contextlib import nullcontext
from typing import Any

import narwhals as nw

from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._columns.coded import is_read_by_value, level_place, read_coded, takes_places
from maxwidth._columns.coding import Coding
from maxwidth._columns.levels import levels_of
from maxwidth._columns.series import is_missing
from maxwidth._sources.engines.grouping import collected
from maxwidth._sources.engines.numbers import Lazy

_MOST_SPELLINGS = 1000


def levels_as_numbers(frame: Lazy, name: str, column: str, coding: Coding) -> tuple[Lazy, tuple[Any, ...]]:
    """Convert an ordered category, and give its levels: the rule's, or else its own. Other columns stay as they are."""
    dtype = frame.collect_schema()[column]
    called = f"Column {shown(name)}"
    own = levels_of(dtype)
    value = nw.col(column)
    numbers: dict[Any, Any]
    if coding.levels and not (dtype.is_numeric() and takes_places(coding)):
        distinct = frame.select(value).unique().head(_MOST_SPELLINGS + 1)
        cells = collected(distinct, nullcontext)[column].to_list()
        if len(cells) > _MOST_SPELLINGS:
            raise InputError(f"{called} has far more values than the rule has levels.")
        numbers = {cell: level_place(cell, called, coding) for cell in cells if not is_missing(cell)}
    elif own and is_read_by_value(own, coding):
        numbers = dict(zip(own, read_coded(own, called, coding).keys.tolist(), strict=True))
    elif own:
        numbers = {str(level): place for place, level in enumerate(own)}
    else:
        return frame, coding.levels
    value = value if dtype.is_numeric() else value.cast(nw.String)
    cases = [
        nw.when(value == cell).then(number) for cell, number in numbers.items() if not is_missing(number)
    ]
    converted = nw.coalesce(*cases) if cases else nw.lit(None, nw.Float64)
    levels = () if is_read_by_value(own, coding) else coding.levels or own
    return frame.with_columns(converted.cast(nw.Float64).alias(column)), levels
