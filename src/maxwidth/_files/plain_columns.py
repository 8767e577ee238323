"""Read a wide table's plain columns of numbers all at once. One at a time, each would cost several queries."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import polars as pl

from maxwidth._base.compiled import Array
from maxwidth._columns.column import EXACT_INTEGERS
from maxwidth._files.cells.numbers import plain_cells
from maxwidth._files.table.table import Table, key

_CELLS_AT_ONCE = 2**24


def plain_columns(table: Table, indexes: Sequence[int]) -> tuple[list[int], Array]:
    """The columns among `indexes` that a cast alone can read, and a matrix with a row of floats for each."""
    if any(name is not None for name, _ in table.reading.missing):  # the columns are then not all read alike
        common = table.declared_for(tuple(one for one in table.reading.missing if one[0] is None), 0)
        indexes = [at for at in indexes if table.codes(at) == common]
        table = replace(
            table, reading=replace(table.reading, missing=((None, tuple(common)),) if common else ())
        )
    if table.is_text:
        taken = [] if table.form == "workbook" or table.reading.decimal == "comma" else list(indexes)
    else:
        taken = [
            at
            for at in indexes
            if not table.reading.missing and (table.dtype(at).is_float() or table.dtype(at).is_integer())
        ]
    values = np.empty((len(taken), table.rows))
    plain = np.zeros(len(taken), dtype=bool)
    step = _CELLS_AT_ONCE // table.rows
    for start in range(0, len(taken), step):
        part = slice(start, start + step)
        columns = table.collect(table.frame.select(pl.col([key(at) for at in taken[part]])))
        if table.is_text:
            stacked = replace(
                table, frame=pl.concat(columns.get_columns()).alias(key(0)).to_frame().lazy(), large=True
            )
            read = stacked.collect(
                stacked.frame.select(one.alias(str(at)) for at, one in enumerate(plain_cells(table, 0)))
            )
            values[part], fits, shows = (one.to_numpy().reshape(-1, table.rows) for one in read)
            plain[part] = fits.all(axis=1) & shows.any(axis=1)
        else:
            values[part] = columns.cast(pl.Float64).to_numpy().T
            is_empty = np.isnan(values[part]).all(axis=1)
            plain[part] = ~is_empty & ~(np.abs(values[part]) >= EXACT_INTEGERS).any(axis=1)
    return list(compress(taken, plain)), values if plain.all() else values[plain]
