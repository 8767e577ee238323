"""Read a user's column of measurements under its `Coding`: with its codes, its levels, and any numbers held as text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np

from maxwidth._base.errors import InputError
from maxwidth._base.wording import listed, shown
from maxwidth._columns.codes import code_keys
from maxwidth._columns.coding import FRACTION, Coding
from maxwidth._columns.column import Column, column_of
from maxwidth._columns.groups import read_groups
from maxwidth._columns.scale import Scale
from maxwidth._columns.series import Plain, as_places, plain
from maxwidth._columns.spellings import MISSING_WORDS

_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]{1,3})?")


def read_coded(data: Any, name: str, coding: Coding) -> Column:
    """As `read_column`, with every code and every word for "missing" as a missing value."""
    if coding.levels and (column := _by_level(data, name, coding)):
        return column
    places, levels = as_places(data)
    data, levels = (data, ()) if is_read_by_value(levels, coding) else (places, levels)
    column = column_of(_without_text(plain(data, name), coding), name, levels)
    if levels or not coding.codes:
        return column
    if not (coded := np.isin(column.keys, code_keys(coding.codes, column.scale))).any():
        return column
    if column.scale.is_float:
        return replace(column, keys=np.where(coded, np.nan, column.keys))
    return replace(column, missing=column.absent() | coded)


def is_read_by_value(levels: Sequence[Any], coding: Coding) -> bool:
    """Levels such as "5", "10" and "20" are those numbers, as they are in a file or a database."""
    known = [str(level) for level in levels if str(level).strip().lower() not in MISSING_WORDS]
    return coding.by_value or (not (coding.levels or coding.by_place) and all(map(spells_a_number, known)))


def level_place(cell: Any, name: str, coding: Coding) -> int | None:
    """None if the cell is missing."""
    if (level := coding.of_levels.category_of(cell)) is None:
        return None
    if level not in coding.levels:
        raise InputError(
            f"{name} holds {shown(cell)}, which is none of the rule's levels: {listed(coding.levels)}."
        )
    return coding.levels.index(level)


def takes_places(coding: Coding) -> bool:
    """Whether plain numbers can stand for the levels' places. They cannot if a level is itself a number."""
    return not any(map(spells_a_number, coding.levels))


def spells_a_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text.strip().lower()))


def _by_level(data: Any, name: str, coding: Coding) -> Column | None:
    """Levels are found by their names, since new rows may lack some. None if the rows give their places."""
    values, _, title, _ = plain(data, name)
    if values.dtype.kind in "fiu" and takes_places(coding):
        return None
    names, rows = read_groups(data)
    places = np.full(len(names), np.nan)
    for code in np.unique(rows).tolist():
        if (place := level_place(names[code], name, coding)) is not None:
            places[code] = place
    return Column(places[rows], Scale(), name=title, levels=coding.levels)


def _without_text(column: Plain, coding: Coding) -> Plain:
    """One "?" in a file leaves a data frame's whole column as text. What is no number stays, and is refused later."""
    if column.values.dtype.kind not in "OU":
        return column
    cells = column.values.tolist()
    blanks = set(coding.missing_texts)
    read = {text: _from_text(text, blanks, coding) for text in {one for one in cells if isinstance(one, str)}}
    if not read:
        return column
    values = (read[cell] if isinstance(cell, str) else cell for cell in cells)
    return column._replace(values=np.fromiter(values, dtype=object, count=len(cells)))


def _from_text(text: str, blanks: set[str], coding: Coding) -> Any:
    loose = text.strip().lower()
    if loose in blanks:
        return None
    digits = loose.removesuffix("%").rstrip() if coding.per_cent else loose
    if not spells_a_number(digits):
        return text
    return Decimal(digits).scaleb(-2) if digits != loose and coding.per_cent == FRACTION else Decimal(digits)
