"""The best single column, which a score should beat."""

from dataclasses import replace

import numpy as np

from maxwidth._analyses.wide.binning import MISSING, Binned
from maxwidth._base.compiled import Array
from maxwidth._columns.column import Column
from maxwidth._columns.names import Names
from maxwidth._columns.scale import Scale
from maxwidth._evidence.roc import Auc, area_under_curve
from maxwidth._sources.wide import WideRows
from maxwidth._tally.sorting import sorted_tally


def best_single(columns: list[Binned], rows: WideRows, confidence: float) -> tuple[str, Auc | None]:
    """The one of the `columns` that has the greatest AUC, and its AUC on these `rows`.

    A blank, or a rare category, counts as the middle value.
    """
    best = max(columns, key=lambda one: abs(_area(one) - 0.5))
    cells = rows.columns[best.name]
    if isinstance(cells, Names):
        ranks = np.full(len(cells.names), _middle(best), dtype=np.float64)
        ranks[best.ends] = np.arange(best.bins)
        values = Column(ranks[cells.places], Scale())
    elif best.bins < 2:
        values = Column(np.where(cells.absent(), 1.0, 0.0), Scale())
    else:
        values = Column(np.where(cells.absent(), best.ends[_middle(best), 1], cells.keys), cells.scale)
    direction = "higher" if _area(best) >= 0.5 else "lower"
    return best.name, without_interval_in_clusters(
        area_under_curve(sorted_tally(rows.of_one_column(values)), direction, confidence), rows
    )


def without_interval_in_clusters(auc: Auc | None, rows: WideRows) -> Auc | None:
    """DeLong's interval is for independent rows."""
    return replace(auc, interval=None) if auc and rows.clusters is not None else auc


def _middle(column: Binned) -> int:
    """The bin of the median. Where there is only one, the blanks come after it."""
    running = column.mass[: column.bins].sum(axis=1).cumsum()
    return int(np.searchsorted(running, running[-1] / 2)) if column.bins > 1 else 1


def _area(column: Binned) -> float:
    mass: Array = column.mass[:MISSING].copy()
    mass[_middle(column)] += column.mass[MISSING:].sum(axis=0)
    negatives, positives = mass.T
    pairs = negatives.sum() * positives.sum()
    return float(positives @ (negatives.cumsum() - negatives / 2) / pairs) if pairs else 0.5
