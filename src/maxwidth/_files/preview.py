"""What a table holds, for someone who is about to choose its columns."""

from contextlib import suppress
from typing import Any

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._columns.identifiers import is_named_as_id
from maxwidth._columns.labels import usual_pair
from maxwidth._files.cells.labels import distinct_cells
from maxwidth._files.cells.measurement import kind_of
from maxwidth._files.table.table import Table, key

_FIRST_ROWS, _MOST_COLUMNS, _MOST_LABELS = 5, 2000, 12


def preview_of(table: Table) -> dict[str, Any]:
    plain = [index for index in range(len(table.names)) if not table.dtype(index).is_nested()][:_MOST_COLUMNS]
    distinct = table.survey(
        **{key(index): pl.col(key(index)).drop_nulls().hash().approx_n_unique() for index in plain}
    )
    first = table.collect(table.frame.select(map(key, plain)).head(_FIRST_ROWS))
    return {
        "form": table.form,
        "separator": table.separator if table.form == "text" else None,
        "rows": table.rows,
        "width": len(table.names),
        "columns": [_column(table, index, distinct[key(index)]) for index in plain],
        "first_rows": [["" if cell is None else str(cell) for cell in row] for row in first.rows()],
        "notices": list(table.account()),
    }


def _column(table: Table, index: int, distinct: int) -> dict[str, Any]:
    labels: list[Any] = []
    if distinct <= 2 * _MOST_LABELS:  # some of which may be spellings of one label, or words for "missing"
        with suppress(InputError):
            labels = sorted(distinct_cells(table, index, keep=[]), key=str)
            distinct = len(labels)
    labels = labels if len(labels) <= _MOST_LABELS else []
    pair = usual_pair(labels)
    return {
        "name": table.unique_name(index),
        "kind": "text" if index in table.nominal else kind_of(table, index) or "text",
        "distinct": distinct,
        "is_identifier": is_named_as_id(table.name(index)),
        "labels": list(map(str, labels)),
        "positive": str(pair[1]) if pair else None,
    }
