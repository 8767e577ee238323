"""The columns of a file that a screening or a panel may try, and why each of the others is passed over."""

from collections.abc import Sequence

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._columns.coding import Coding
from maxwidth._columns.identifiers import is_named_as_id
from maxwidth._columns.labels import Classes
from maxwidth._data.files import FileRows, as_array
from maxwidth._files.cells.categories import holds_measurements, is_declared_names, read_categories
from maxwidth._files.cells.measurement import kind_of
from maxwidth._files.plain_columns import plain_columns
from maxwidth._sources.block import FEWEST_IN_A_BLOCK, MOST_ROWS_IN_A_BLOCK, Block
from maxwidth._sources.source import not_screened


def panel_columns(
    rows: FileRows, features: Sequence[str]
) -> tuple[dict[str, pl.Expr], dict[str, Coding], dict[str, str]]:
    """The measurements and the columns of names among the `features`, or among all.

    Also how each was read, and why others cannot be used.
    """
    table, columns, codings, skipped = rows.table, {}, {}, {}
    for index in map(table.find, features) if features else sorted(set(range(len(table.names))) - rows.taken):
        name = table.unique_name(index)
        if index in rows.taken:
            raise InputError(f"Column {shown(name)} has another role, so it cannot be a feature too.")
        if table.dtype(index) not in (pl.Enum, pl.Categorical) and holds_measurements(table, index):
            if not features and (reason := _why_unreadable(rows, name)):
                skipped[name] = reason
                continue
            columns[name], codings[name] = rows.measurement(name).values, rows.measurement(name).coding
            continue
        try:
            found = read_categories(table, index)
            columns[name], codings[name] = found.values, found.coding
        except InputError as error:
            if features:
                raise
            skipped[name] = str(error)
    rows.require_a_row(list(map(table.find, columns)))
    return columns, codings, skipped


def screened_columns(rows: FileRows, but: str | None) -> tuple[list[str], dict[str, str]]:
    """The columns to screen, and why each of the others is not screened."""
    table, columns, skipped = rows.table, [], {}
    taken = rows.taken | ({table.find(but)} if but else set())
    indexes = [index for index in range(len(table.names)) if index not in taken]
    if len(indexes) >= FEWEST_IN_A_BLOCK and not rows.amounts and 0 < table.rows <= MOST_ROWS_IN_A_BLOCK:
        plain, values = plain_columns(table, [at for at in indexes if not is_declared_names(table, at)])
        y, classes = (
            table.collect(table.frame.select(y=rows.labels.positive))["y"],
            Classes(rows.labels.labels, (True,)),
        )
        rows.block = Block(list(map(table.unique_name, plain)), values, as_array(y), lambda _: classes)
    for index, name in zip(indexes, map(table.unique_name, indexes), strict=True):
        if rows.block and name in rows.block.places:
            columns.append(name)
        elif (kind := kind_of(table, index)) not in ("numbers", None):
            skipped[name] = not_screened(kind)
        elif not holds_measurements(table, index):
            skipped[name] = "It holds categories, which a panel takes." if kind else not_screened(None)
        elif reason := _why_unreadable(rows, name):
            skipped[name] = reason
        else:
            columns.append(name)
    if not columns:
        rows.require_a_row(indexes)
    return columns, skipped


def _why_unreadable(rows: FileRows, name: str) -> str | None:
    """To pass over a column of numbers would let a worse one win, so one that cannot be read stops the fit."""
    try:
        rows.measurement(name)
    except InputError as error:
        if kind_of(rows.table, rows.table.find(name)) == "numbers" and not is_named_as_id(name):
            raise
        return str(error)
    return None
