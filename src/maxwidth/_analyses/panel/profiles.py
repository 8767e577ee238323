"""How the classes lie in each column of a panel: what its plot is drawn from."""

from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._columns.names import Names
from maxwidth._rules.panel import Panel
from maxwidth._sources.wide import WideRows
from maxwidth._tally.profiles import common_cells
from maxwidth._tally.sorting import sorted_tally


class Profile(NamedTuple):
    """How the classes lie in one column: the (negative, positive) rows in each of some cells, and with no value."""

    low: Any  # each cell's least key, or its category
    high: Array | None
    rows: Array
    missing: Array
    scale: tuple[str, str | None] | None


def profiles_of(panel: Panel, rows: WideRows) -> tuple[tuple[Any, ...], ...]:
    found = []
    for name in panel.features:
        cells = rows.columns[str(name)]
        missing = np.bincount(rows.positive, rows.sizes * cells.absent(), 2)
        if isinstance(cells, Names):
            each = np.bincount(2 * cells.places + rows.positive, rows.sizes, 2 * len(cells.names)).reshape(
                -1, 2
            )
            found.append(Profile(cells.names[:-1], None, each[:-1], missing, None))
        elif cells.absent().all():
            found.append(Profile([], None, np.zeros((0, 2)), missing, None))
        else:
            tally = common_cells(sorted_tally(rows.of_one_column(cells)))
            found.append(
                Profile(
                    tally.low,
                    tally.high,
                    tally.cell_rows(),
                    missing,
                    (cells.scale.dtype, cells.scale.timezone),
                )
            )
    return tuple(map(tuple, found))
