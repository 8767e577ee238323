"""Read a long column of messy text at nearly the speed of a clean one.

The readers match several patterns against each cell, which is slow. Here the first cells show the column's *usual*
form, and one cheap conversion takes all the cells that have it. The reader sees only those first cells and one of each
other kind, and the rest look their values up. Where it objects, it reads the whole column, so that its message names
the row.
"""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._files.cells.text import Measurement
from maxwidth._files.table.table import Table, key, number_key

Reader: TypeAlias = Callable[[Table, int], Measurement]
_FIRST_CELLS = 20_000
_MOST_OTHERS = 2_000_000


class Usual(NamedTuple):
    """Which cells have the usual form, and their values.

    Any such cell must leave the reader's decisions as they are.
    """

    fits: pl.Expr
    values: pl.Expr


def read_by_sample(
    table: Table,
    index: int,
    read: Reader,
    usual_form: Callable[[Table, int, Measurement], Usual | None] | None = None,
) -> Measurement:
    if table.dtype(index) != pl.String or number_key(index) in table.schema:
        return read(table, index)
    cell = pl.col(key(index))
    if len(first := table.collect(table.frame.select(cell).head(_FIRST_CELLS))) < _FIRST_CELLS:
        return read(table, index)
    sample = _of_cells(table, first)
    usual = None
    before = None
    with suppress(InputError):
        usual = usual_form and usual_form(sample, index, before := read(sample, index))
    others = (
        table.frame.select(cell).filter(~usual.fits if usual else cell.is_not_null()).group_by(cell).len()
    )
    if len(counted := table.collect(others.head(_MOST_OTHERS + 1))) > _MOST_OTHERS:
        return read(table, index)
    shown = _of_cells(
        table, pl.concat([counted.select(cell), first.filter(usual.fits) if usual else first.clear()])
    )
    try:
        found = read(shown, index)
    except InputError:
        return read(table, index)
    known = counted.with_columns(value=found.values)
    dtype = known.schema["value"]
    if usual and before:
        dtype_before = first.select(before.values).dtypes[0]
        if found.decimal_comma != before.decimal_comma or dtype != dtype_before:
            return read(table, index)
    looked_up = cell.replace_strict(known[key(index)], known["value"], default=None, return_dtype=dtype)
    values = (
        looked_up
        if usual is None
        else pl.when(usual.fits).then(usual.values).otherwise(looked_up if len(known) else None)
    )
    if censoring := found.censoring:
        low, high = (counted.filter(side) for side in (censoring.below, censoring.above))
        below, above = (cell.is_in(side[key(index)].implode()) for side in (low, high))
        rows = int(low["len"].sum()), int(high["len"].sum())
        censoring = replace(censoring, table=table, values=values, below=below, above=above, rows=rows)
    return replace(found, values=values, censoring=censoring)


def _of_cells(table: Table, cells: pl.DataFrame) -> Table:
    return replace(table, frame=cells.with_row_index("row").lazy(), large=False, display=nullcontext)
