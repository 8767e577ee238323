"""The columns of a file that a screening or a panel may try, and why each of the others is passed over."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from maxwidth._base.errors import InputError, notice_of
from maxwidth._base.notice import Notice
from maxwidth._base.wording import shown
from maxwidth._columns.coding import Coding
from maxwidth._columns.identifiers import is_named_as_id
from maxwidth._files.cells.categories import holds_measurements, is_declared_names, read_categories
from maxwidth._files.cells.measurement import kind_of
from maxwidth._files.plain_columns import plain_columns
from maxwidth._files.table.table import Table
from maxwidth._sources.block import FEWEST_IN_A_BLOCK, MOST_ROWS_IN_A_BLOCK, Block
from maxwidth._sources.source import not_screened

if TYPE_CHECKING:
    from maxwidth._data.file_data import FileData


def panel_columns(
    data: FileData, features: Sequence[Any], measured: bool = False
) -> tuple[dict[str, pl.Expr], dict[str, Coding], dict[str, Notice]]:
    """The measurements and the columns of names among the features that were named, or among all.

    Also how each was read, and why others cannot be used. `measured` is as in `Data.wide`.
    """
    table = data.table
    columns, codings, skipped = {}, {}, {}
    for index in map(table.find, features) if features else sorted(set(range(len(table.names))) - data.taken):
        name = table.unique_name(index)
        if index in data.taken:
            raise InputError(f"Column {shown(name)} has another role, so it cannot be a feature too.")
        if _is_measurement(table, index, measured):
            if not features and (reason := _why_unreadable(data, name)):
                skipped[name] = reason
                continue
            columns[name] = data.measurement(name).values
            codings[name] = data.measurement(name).coding
            if measured and (levels := codings[name].levels):  # which are found by their names
                columns[name] = columns[name].replace_strict(
                    range(len(levels)), levels, return_dtype=pl.String
                )
            continue
        try:
            found = read_categories(table, index)
            columns[name], codings[name] = found.values, found.coding
        except InputError as error:
            if features:
                raise
            skipped[name] = notice_of(error)
    data.require_a_row(list(map(table.find, columns)))
    if not columns:
        raise InputError(
            " ".join(["There is no usable column besides the label.", *list(skipped.values())[:1]])
        )
    return columns, codings, skipped


def _is_measurement(table: Table, index: int, measured: bool) -> bool:
    if not measured:
        return table.dtype(index) not in (pl.Enum, pl.Categorical) and holds_measurements(table, index)
    if kind_of(table, index) == "truth values":
        return not is_declared_names(table, index)
    return holds_measurements(table, index)


def screened_columns(data: FileData) -> tuple[list[str], dict[str, Notice], Block | None]:
    """The columns to screen, why each of the others is not screened, and those that can be ranked in bulk."""
    table, by = data.table, data.roles.by
    columns, skipped, block = [], {}, None
    taken = data.taken | ({table.find(by)} if by else set())
    indexes = [index for index in range(len(table.names)) if index not in taken]
    if len(indexes) >= FEWEST_IN_A_BLOCK and not data.amounts and 0 < table.rows <= MOST_ROWS_IN_A_BLOCK:
        plain, values = plain_columns(table, [at for at in indexes if not is_declared_names(table, at)])
        y = table.collect(table.frame.select(y=data.labels.positive))["y"]
        block = Block(list(map(table.unique_name, plain)), values, as_array(y), data.choose)
    for index, name in zip(indexes, map(table.unique_name, indexes), strict=True):
        if block and name in block.places:
            columns.append(name)
        elif (kind := kind_of(table, index)) not in ("numbers", None):
            skipped[name] = not_screened(kind)
        elif not holds_measurements(table, index):
            skipped[name] = (
                Notice("no_measurement", "It holds categories, which have no order to cut.")
                if kind
                else not_screened(None)
            )
        elif reason := _why_unreadable(data, name):
            skipped[name] = reason
        else:
            columns.append(name)
    if not columns:
        data.require_a_row(indexes)
    return columns, skipped, block


def _why_unreadable(data: FileData, name: str) -> Notice | None:
    """To pass over a column of numbers would let a worse one win, so one that cannot be read stops the fit."""
    try:
        data.measurement(name)
    except InputError as error:
        if kind_of(data.table, data.table.find(name)) == "numbers" and not is_named_as_id(name):
            raise
        return notice_of(error)
    return None


def as_array(column: pl.Series) -> Any:
    """Floats and truth values need no Narwhals, which takes longer to import than a small file takes to fit."""
    if column.dtype == pl.Boolean:
        return (
            np.ma.array(column.fill_null(False).to_numpy(), mask=column.is_null().to_numpy())
            if column.has_nulls()
            else column.to_numpy()
        )
    return column.to_numpy() if column.dtype == pl.Float64 else column
