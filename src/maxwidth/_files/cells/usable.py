"""Stop where no row of a table has both a reading and a label, and say which of them is lacking."""

from collections.abc import Sequence

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._base.wording import listed, shown
from maxwidth._files.cells.text import cell_text
from maxwidth._files.table.table import Table, key


def no_labels(table: Table, label: int) -> InputError:
    column = f"column {shown(table.name(label))} holds no labels"
    return _no_rows(column if table.rows else f"there are no rows under the header, so {column}")


def require_a_row(table: Table, features: Sequence[int], label: int, labelled: pl.Expr) -> None:
    """Some row that is `labelled` must have a reading in one of the `features`."""

    def any_row(condition: pl.Expr) -> bool:
        return not table.collect(table.frame.select(met=condition).filter("met").head(1)).is_empty()

    if not features:
        return
    read = pl.any_horizontal(_has_reading(table, index) for index in features)
    if any_row(read & labelled):
        return
    if not table.rows or not any_row(labelled):
        raise no_labels(table, label)
    columns = f"{'column' if len(features) == 1 else 'the columns'} {listed(list(map(table.name, features)))}"
    if any_row(read):
        raise _no_rows(f"every row with a reading in {columns} lacks its label")
    raise _no_rows(f"every reading in {columns} is missing")


def _has_reading(table: Table, index: int) -> pl.Expr:
    column = pl.col(key(index))
    dtype = table.dtype(index)
    if dtype == pl.String:
        return cell_text(table, index).is_not_null()
    return (column.fill_nan(None) if dtype.is_float() else column).is_not_null()


def _no_rows(cause: str) -> InputError:
    return InputError(f"There are no rows to use, since no row has both a reading and a label: {cause}.")
