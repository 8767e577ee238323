"""From rows to a score: choose the columns, round their curves, and find the risk of each total."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import expit

from maxwidth._analyses.bands.learner import BandLimits, best_bands
from maxwidth._analyses.score.curves import Sample, logistic, smooth_curves
from maxwidth._analyses.score.rounding import Stepped, rounded
from maxwidth._analyses.score.size import supported
from maxwidth._analyses.wide.association import associated, p_value
from maxwidth._analyses.wide.binning import (
    MISSING,
    NEVER,
    Binned,
    binned_names,
    binned_values,
    codes_among,
    moved,
    spread,
    thinned,
)
from maxwidth._analyses.wide.request import Shape
from maxwidth._analyses.wide.round_edges import cuts_at, round_edge
from maxwidth._base.compiled import Array
from maxwidth._columns.column import Column
from maxwidth._columns.names import Names
from maxwidth._columns.ordering import in_natural_order
from maxwidth._columns.scale import Scale
from maxwidth._rules.score import Score
from maxwidth._rules.score_item import Item
from maxwidth._sources.wide import WideRows

# Of a wider table, only the columns that bear most on the label are tried.
_MOST_TRIED = 100
# A rounder cut may move this share of the rows in either of its ranges to the other.
_MOVED = 0.2
# Of more categories than this, the card lists only those whose points are not those of any other.
_MOST_LISTED = 10


class ScoreLearner:
    def __init__(self, rows: WideRows, shape: Shape, seed: int) -> None:
        self._rows, self._shape = rows, shape
        kept, mass = thinned(rows.positive, rows.mass(), seed)
        positive = rows.positive[kept]
        self.columns: list[Binned] = []
        after_moves = {}
        for name, cells in sorted(rows.columns.items()):  # so that their order breaks no tie
            cells = cells if len(kept) == rows.lines else cells.among(kept)
            if isinstance(cells, Names):
                column = binned_names(name, cells, positive, mass)
            else:
                column = binned_values(name, cells, positive, mass, (True, True))
                if (margin := shape.margins.get(name)) and column.bins:
                    down, up = (moved(cells, np.full(len(kept), way), margin) for way in (False, True))
                    after_moves[name] = (
                        codes_among(column.ends[:-1, 1], down),
                        codes_among(column.ends[:-1, 1], up),
                    )
            if column.varies:
                self.columns.append(column)
        self._sample = Sample(positive, mass, after_moves)

    def learn(self, most_points: int, step: Callable[[], object] = lambda: None) -> Score:
        """Its `at_least` is yet to be chosen."""
        rows = self._rows
        shape, most_points = supported(rows, self._shape, most_points)
        items = []
        if rows.has_both_classes:
            tried = self.columns
            if len(tried) > _MOST_TRIED:
                tried = sorted(tried, key=lambda one: (one.name not in shape.required, p_value(one)))[
                    :_MOST_TRIED
                ]
            curves = smooth_curves(tried, self._sample, shape, associated(self.columns), step)
            items = list(map(self._item, rounded(curves, most_points, shape)))
        items.sort(key=lambda one: -one._ends[1])
        score = Score(items, 0, rows.labels, rows.codes, bands=[])._read_as(rows.codings)
        totals = score._level(rows.columns, np.int64, rows.zeros)
        tally = rows.tally_of(Column(totals.astype(np.float64), Scale()))
        gaps = best_bands(tally, BandLimits(direction="higher")).gaps
        risks = _risks(tally.low, np.diff(tally.mass, axis=0), len(score.totals))
        return score._with(
            bands=tuple(int(tally.low[gap]) for gap in gaps), risks=dict(enumerate(risks.tolist()))
        )

    def _item(self, stepped: Stepped) -> Item:
        column, points = stepped.curve.column, stepped.points
        cells = self._rows.columns[column.name]
        missing = int(points[MISSING]) if cells.absent().any() else None
        if not isinstance(cells, Names):
            return self._by_range(column, cells, points[: column.bins], missing)
        otherwise = int(points[NEVER])
        if not column.bins:  # every category is too rare to name, so only the blanks tell
            return Item(column.name, [otherwise], missing=missing)
        named = {cells.names[place]: int(own) for place, own in zip(column.ends, points, strict=False)}
        seen = {cells.names[place] for place in np.unique(cells.places)} - {None}
        apart = [name for name in named if named[name] != otherwise or len(named) <= _MOST_LISTED]
        apart = apart or list(named)
        return Item(
            column.name,
            {name: named.get(name, otherwise) for name in in_natural_order(apart)},
            missing=missing,
            otherwise=otherwise,
            others=in_natural_order(seen - set(apart)),
        )

    def _by_range(self, column: Binned, cells: Column, points: Array, missing: int | None) -> Item:
        steps = np.flatnonzero(np.diff(points))
        tally = self._rows.tally_of(cells)
        running = tally.mass.sum(axis=1)
        ends = [0, *np.searchsorted(tally.high, column.ends[steps, 1], side="right").tolist(), len(tally)]
        margin = self._shape.margins.get(column.name)

        def will_do(place: int, gap: int) -> bool:
            here = running[ends[place]]
            room = here - running[ends[place - 1]] if gap < ends[place] else running[ends[place + 1]] - here
            return bool(abs(running[gap] - here) <= _MOVED * room)

        keys = []
        for place in range(1, len(ends) - 1):
            key, ends[place] = round_edge(
                tally, cells.scale, ends[place], partial(will_do, place), not margin
            )
            keys.append(key)
        own = [*points[steps].tolist(), int(points[-1])]
        unit = (margin or spread(column, cells.scale)) if keys else None
        return Item(column.name, own, cuts=cuts_at(keys, cells.scale), missing=missing, unit=unit)


def _risks(totals: Array, mass: Array, size: int) -> Array:
    """A logistic line in the total. Platt's softened labels keep it finite where the classes do not overlap.

    A steep line still comes far nearer to 0 and 1 than the rows can show, so one row at the overall risk is mixed in.
    """
    negatives, positives = mass.sum(axis=0)
    sizes = mass.sum(axis=1)
    y = mass @ np.array([1 / (negatives + 2), (positives + 1) / (positives + 2)]) / sizes
    if size == 1:
        return np.array([(positives + 0.5) / (negatives + positives + 1)])
    rows = negatives + positives
    middle = sizes @ totals / sizes.sum()
    design = np.column_stack([np.ones(len(totals)), totals - middle])
    (level, slope), _ = logistic(design, y, sizes, np.array([1e-3, 1e-3]), np.zeros(2))
    line = expit(level + max(slope, 0) * (np.arange(size) - middle))
    return (rows * line + positives / rows) / (rows + 1)
