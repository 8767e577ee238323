"""The files that a watch was given: their order in time, their batches, and whether any rows come twice."""

import os
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._columns.time_order import in_doubt, time_order
from maxwidth._sources.files.cells.labels import identity
from maxwidth._sources.files.cells.measurement import kind_of, read_measurement
from maxwidth._sources.files.cells.text import cell_text
from maxwidth._sources.files.paths import own_folders, readable
from maxwidth._sources.files.table.table import Table, key
from maxwidth._sources.repeats import doubled_rows, looks_doubled, overlapping

# Of a large table's different rows, one in so many is compared, with all its copies.
_THINNED = 64


def files_in_order(files: Sequence[str], typed: Sequence[str], as_typed: bool) -> dict[str, str]:
    """Each file's name as a batch, earliest first.

    Where the names show no order, that in which they were typed is taken, unless a shell may have sorted them.
    """
    paths = list(map(readable, files))
    names = [
        os.path.join(*folders, os.path.basename(path))
        for path, folders in zip(paths, own_folders(paths), strict=True)
    ]
    order = None if as_typed else time_order([re.sub(r"(\.[^\W\d]\w*)+$", "", name) for name in names])
    letters = [re.sub(r"[\W_]", "", path.casefold()) for path in paths]
    chosen = set(files) <= set(typed) and paths != sorted(paths) and letters != sorted(letters)
    if order is None and not (as_typed or chosen):
        advice = "Name them by dates such as 2024-03, or give --batch, or list them earliest first and say --in-order."
        raise in_doubt("the files", names, advice)
    return {paths[place]: names[place] for place in order or range(len(files))}


def batch_cells(table: Table, index: int, timed: bool) -> pl.Expr:
    """Times as times, whole numbers as numbers, and other names in one spelling each."""
    column = pl.col(key(index))
    if table.dtype(index) not in (pl.String, pl.Categorical):
        return column
    if timed or kind_of(table, index) == "times":
        return read_measurement(table, index).values
    spellings: dict[Any, Any] = {}
    named = table.frame.select(column.filter(cell_text(table, index).is_not_null()).unique())
    cells = table.collect(named).to_series().sort()
    names = [spellings.setdefault(identity(cell), cell.strip()) for cell in cells]
    whole = all(isinstance(name, int) for name in spellings)
    return column.replace_strict(
        cells,
        list(map(identity, names)) if whole else names,
        default=None,
        return_dtype=pl.Int64 if whole else pl.String,
    )


def refuse_repeats(table: Table) -> None:
    """One large file is not searched, since that would take longer than the watch itself."""
    several = "file" in table.schema
    if table.large and not several:
        return
    marks = table.frame.select(
        mark=pl.struct(table.cell_keys).hash(), file=pl.col("file") if several else pl.lit("")
    )
    found = table.collect(marks.filter(pl.col("mark") % _THINNED == 0) if table.large else marks)
    files, marks_found = found["file"].rle_id().to_numpy(), found["mark"].to_numpy()
    if pair := overlapping(marks_found, files):
        first, second = (found["file"][int(np.searchsorted(files, one))] for one in pair)
        raise InputError(
            f"{first} and {second} share rows, which would count twice as evidence. Give each row once."
        )
    if looks_doubled(marks_found):
        raise doubled_rows()
