"""The files that a watch was given: their order in time, their batches, and whether any rows come twice."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from maxwidth._columns.spellings import identity
from maxwidth._columns.time_order import in_doubt, time_order
from maxwidth._files.cells.measurement import kind_of, read_measurement
from maxwidth._files.cells.text import cell_text
from maxwidth._files.copies import row_marks
from maxwidth._files.paths import own_folders, readable
from maxwidth._files.table.table import Table, key
from maxwidth._sources.repeats import copied, doubled_rows, looks_doubled, overlapping, shared_rows

# Of a large table's different rows, one in so many is compared, with all its copies.
_THINNED = 64
_ENDING = r"(?i)(\.[^\W\d]\w*)?(\.gz)?$"
_BLANK_BYTES = 16


def files_in_order(files: Sequence[str], typed: Sequence[str], as_typed: bool) -> dict[str, str]:
    """Each file's name as a batch, earliest first.

    Where the names show no order, that in which they were typed is taken, unless a shell may have sorted them.
    """
    paths = list(map(readable, files))
    names = [
        os.path.join(*folders, os.path.basename(path))
        for path, folders in zip(paths, own_folders(paths), strict=True)
    ]
    order = None if as_typed else time_order([re.sub(_ENDING, "", name) for name in names])
    letters = [re.sub(r"[\W_]", "", path.casefold()) for path in paths]
    chosen = set(files) <= set(typed) and paths != sorted(paths) and letters != sorted(letters)
    if order is None and not (as_typed or chosen):
        raise in_doubt(
            "the files",
            names,
            "Name them by dates such as 2024-03, or give batch=, or list them earliest first and say in_order=True.",
        )
    base_names = list(map(os.path.basename, names))
    if len(set(base_names)) == len(names):  # folders are shown only where they name the batches
        names = base_names
    return {paths[place]: names[place] for place in order or range(len(files))}


def is_blank(file: str) -> bool:
    """Whether it lacks even a header. pandas writes a frame with no columns as a line break, or as two quotes."""
    path = Path(file)
    small = path.is_file() and path.stat().st_size <= _BLANK_BYTES
    return small and not path.read_text("utf-8-sig", errors="replace").strip('" \n')


def batch_cells(table: Table, index: int, timed: bool) -> pl.Expr:
    """Times as times, whole numbers as numbers, and other names in one spelling each."""
    column = pl.col(key(index))
    if table.dtype(index) not in (pl.String, pl.Categorical):
        return column
    if kind_of(table, index) == "times":
        times = read_measurement(table, index).values
        # Times with an offset are read into UTC, but a period goes by the day that is written.
        written = cell_text(table, index).str.extract(r"^(\d{4}-\d\d-\d\d)").str.to_date("%F", strict=False)
        return pl.coalesce(written, times.dt.date()) if timed else times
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


def refuse_repeats(table: Table, label: str | None, tallied: bool) -> None:
    """One large file is not searched, since that would take longer than the watch itself.

    If each file is `tallied` by itself, as readings and their counts, then two files share many lines by chance.
    """
    several = "file" in table.schema
    if table.large and not several:
        return
    _refuse_shared(table, table.cell_keys, tallied, within_too=True)
    if several and label is not None:  # rows may have been sent again once their labels had arrived
        index = table.find(label)
        others = [name for name in table.cell_keys if name != key(index)]
        if others and table.survey(waiting=cell_text(table, index).is_null().any())["waiting"]:
            _refuse_shared(table, others, tallied, within_too=False)


def _refuse_shared(table: Table, columns: list[str], tallied: bool, within_too: bool) -> None:
    marks, files, names = row_marks(table, list(map(pl.col, columns)), _THINNED if table.large else 1)
    if pair := copied(marks, files) or (None if tallied else overlapping(marks, files)):
        raise shared_rows(*(names[one] for one in pair))
    if tallied:
        marks = pl.DataFrame({"mark": marks, "file": files}).hash_rows().to_numpy()
    if within_too and looks_doubled(marks):
        raise doubled_rows()
