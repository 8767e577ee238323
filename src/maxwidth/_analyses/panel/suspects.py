"""The columns that a panel must not learn from: identifiers, and those that only give the label away."""

import numpy as np

from maxwidth._analyses.panel.search.learner import PanelShape
from maxwidth._base.errors import ChoiceError, Way
from maxwidth._base.notice import Notice
from maxwidth._base.wording import shown
from maxwidth._columns.column import Column
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.identifiers import identifies, may_identify
from maxwidth._columns.names import Names
from maxwidth._columns.scale import Scale
from maxwidth._fit.leaks import leak
from maxwidth._sources.wide import WideRows
from maxwidth._tally.sorting import sorted_tally

_LEAK_ROWS = 40_000


def identifiers_in(
    rows: WideRows, named: bool, shape: PanelShape, declared: Declarations | None
) -> list[str]:
    """A panel that learned its patients by name would be right about their other rows, and about nobody else."""
    found = []
    for name, cells in rows.columns.items():
        if isinstance(cells, Names):
            distinct = cells.names[:-1]
        elif may_identify(name, None) and not cells.scale.unit:
            distinct = np.unique(cells.keys[~cells.absent()]).tolist()
        else:
            continue
        if identifies(name, distinct, rows.rows) and not (declared and name in declared.categories):
            if named or name in shape.required:
                raise ChoiceError(
                    f"Column {shown(name)} looks like an identifier, which says nothing about future rows. Leave it "
                    "out.",
                    Way("If future rows will have the same values in it", "categories", [name]),
                )
            found.append(name)
    return found


def leak_in(name: str, rows: WideRows) -> Notice | None:
    cells = rows.columns[name]
    if rows.rows > 2 and np.ptp(absent := cells.absent() * 1) and not np.ptp(absent ^ rows.positive):
        return Notice("copy_of_label", "a copy of the label, being missing in exactly one class")
    column = (
        Column(np.where(cells.absent(), np.nan, cells.places + 0.5), Scale())
        if isinstance(cells, Names)
        else cells
    )
    if not len((own := rows.of_one_column(column)).keys):
        return None
    own = own.among(np.arange(0, len(own.keys), -(-len(own.keys) // _LEAK_ROWS)))
    if own.positive.all() or not own.positive.any():
        return None
    return leak(name, sorted_tally(own), column.scale)
