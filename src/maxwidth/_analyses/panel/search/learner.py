"""From rows to a panel: choose how many conditions to keep, and place each cut. See docs/proofs/panels.md."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from maxwidth._analyses.panel.search.beam import Board, Term, beam_search
from maxwidth._analyses.wide.association import associated
from maxwidth._analyses.wide.binning import Binned, binned_names, binned_values, moved, spread, thinned
from maxwidth._analyses.wide.request import Shape
from maxwidth._base.compiled import Array
from maxwidth._columns.column import Column
from maxwidth._columns.keys import LARGEST_FLOAT, Key
from maxwidth._columns.margin import Margin
from maxwidth._columns.names import Names
from maxwidth._columns.ordering import in_natural_order
from maxwidth._columns.scale import Scale
from maxwidth._learners.auto import Auto
from maxwidth._learners.placement import round_cut
from maxwidth._learners.problem import Problem, allowed_shapes, class_prices
from maxwidth._rules.panel import Panel
from maxwidth._rules.panel_condition import Condition
from maxwidth._rules.segments import Segments, no_cut
from maxwidth._sources.wide import WideRows
from maxwidth._tally.sorting import tally_of_classes
from maxwidth._tally.tally import Tally

# The ramp's half-width in rank, for one row. It shrinks with the cube root of the rows.
_SOFTNESS = 0.8
# In standard deviations of the loss: what each condition must gain, what more one on a column that shows nothing alone
# must gain, and by how much the plain search must beat the softened one.
_PENALTY = 0.4
_TOLL = 0.5
_SHARP_LEAD = 3.0


class _Choice(NamedTuple):
    board: Board
    terms: tuple[Term, ...]
    at_least: int


class PanelLearner:
    """It bins the columns once, and can then learn at any prices. `mass` is each line's weight, in independent rows."""

    def __init__(
        self, rows: WideRows, mass: Array, shape: Shape, seed: int, step: Callable[[], object]
    ) -> None:
        self._rows, self._mass, self._shape, self._step = rows, mass, shape, step
        kept, self._seen_mass = thinned(rows.positive, mass, seed)
        self._positive = rows.positive[kept]
        self._every = []
        plain = []
        for name, cells in sorted(rows.columns.items()):  # so that their order breaks no tie
            cells = cells if len(kept) == rows.lines else cells.among(kept)
            if isinstance(cells, Names):
                plain.append(binned_names(name, cells, self._positive, self._seen_mass))
                self._every.append(plain[-1])
                continue
            sides = shape.directions.get(name) != "lower", shape.directions.get(name) != "higher"
            plain.append(binned_values(name, cells, self._positive, self._seen_mass, sides))
            # A row's worst move depends on its class, and on the condition's side.
            if margin := shape.margins.get(name):
                for side in np.flatnonzero(sides).tolist():
                    worst = moved(cells, self._positive == bool(side), margin)
                    own_side = not side, bool(side)
                    self._every.append(binned_values(name, worst, self._positive, self._seen_mass, own_side))
            else:
                self._every.append(plain[-1])
        self.usable = [one.name for one in plain if one.varies]
        self._every = [one for one in self._every if one.name in self.usable]
        found = associated([one for one in plain if one.name in self.usable])
        self._any_signal = bool(found)
        self._useful = found | set(shape.required)

    def learn(self, ratio: float, single: bool = False) -> Panel:
        """A missed positive costs `ratio` false alarms. With `single`, it is the best one condition, however poor."""
        mass, positive = self._seen_mass, self._positive
        prices = np.where(positive, ratio, 1.0)
        prices *= mass.sum() / (prices @ mass)
        costs = np.where(positive, -mass, mass) * prices
        unit = float(prices**2 @ mass / mass.sum())
        columns = [one for one in self._every if single or self._any_signal or one.name in self._useful]
        if not columns:
            return self._rows.panel([], int(costs.sum() >= 0))
        soft, sharp = (
            Board(columns, costs, softness) for softness in (_SOFTNESS * mass.sum() ** (-1 / 3), 0.0)
        )
        choices = [self._choose(board, unit, single) for board in (soft, sharp)]
        softened, plain = (_plain_loss(sharp, choice) for choice in choices)
        # Softening blurs a sharp cut far out in a tail, so the plain search wins if it is better beyond chance.
        return self._placed(choices[softened - plain > _SHARP_LEAD * (math.sqrt(unit * plain) + unit)], ratio)

    def _choose(self, board: Board, unit: float, single: bool) -> _Choice:
        sides = np.array([one.sides for one in board.columns])
        names = np.array([[one.name] for one in board.columns])
        required, most = ([], 1) if single else (self._shape.required, self._shape.most)
        if not single:
            alone = max(min((loss for loss, _ in board.best_additions((), 1, sides, 1)), default=0), 0)
            toll = _TOLL * (math.sqrt(unit * alone) + unit)
            board.tolls += [0.0 if one.name in self._useful else toll for one in board.columns]
        allowed = [sides & (names == name) for name in required] + [sides] * (most - len(required))
        found = beam_search(board, allowed, self._step)

        def score(shape: tuple[int, int]) -> tuple[float, int]:
            size, at_least = shape
            loss = max(found[shape].loss, 0)
            return loss + _PENALTY * max(size, 1) * (math.sqrt(unit * loss) + unit) + 1e-6 * size, -at_least

        shapes = [shape for shape in found if shape[0] >= max(len(required), single)]
        best = min(shapes or found, key=score)
        return _Choice(board, found[best].terms, best[1])

    def _placed(self, choice: _Choice, ratio: float) -> Panel:
        """Centre each cut in turn, as `auto` does, on the rows in which it decides the call."""
        rows = self._rows
        margins = self._shape.margins
        conditions = [self._condition(choice.board.columns[term.column], term) for term in choice.terms]

        def worst(one: Condition) -> Array:
            held = one._held(rows.columns[one.feature], margins.get(one.feature, Margin()))
            return np.where(rows.positive, held.surely, held.perhaps)

        held = np.array([worst(one) for one in conditions])
        for place, one in enumerate(conditions):
            if one.direction and isinstance(column := rows.columns[one.feature], Column):
                pivotal = (held.sum(axis=0) - held[place] == choice.at_least - 1) & ~column.absent()
                key = self._centre(column, pivotal, one.direction, margins.get(one.feature, Margin()), ratio)
                conditions[place] = one if key is None else one._moved_to(key)
                held[place] = worst(conditions[place])
        order = list(rows.columns)
        return rows.panel(sorted(conditions, key=lambda one: order.index(one.feature)), choice.at_least)

    def _centre(
        self, column: Column, pivotal: Array, direction: str, margin: Margin, ratio: float
    ) -> Key | None:
        keys, positive, mass = column.keys[pivotal], self._rows.positive[pivotal], self._mass[pivotal]
        if positive.all() or not positive.any():
            return None
        if (mass == 1).all():
            tally = tally_of_classes(keys[~positive], keys[positive])
        else:
            tally = Tally.of_groups(keys, keys, positive, mass)
            tally = Tally(tally.low, tally.high, tally.count * max(1, 2 / mass.sum()))
        shapes = allowed_shapes(1, direction)
        problem = Problem(shapes, class_prices(tally, ratio), margin.key(column.scale), column.scale)
        return next(iter(Auto().learn(tally, problem).keys), None)

    def _condition(self, binned: Binned, term: Term) -> Condition:
        cells = self._rows.columns[binned.name]
        if isinstance(cells, Names):
            places = binned.ends[: term.gap + 1] if term.side else binned.ends[term.gap + 1 :]
            inside = {cells.names[place] for place in places} if term.gap >= 0 else set()
            seen = {cells.names[place] for place in np.unique(cells.places)}
            one_of, others = in_natural_order(inside), in_natural_order(seen - inside - {None})
            return Condition._of(binned.name, no_cut(Scale()), term.missing, one_of=one_of, others=others)
        scale = cells.scale
        if term.gap < 0:
            return Condition._of(binned.name, no_cut(scale), missing=True)
        low, high = binned.ends[term.gap, 1].item(), binned.ends[term.gap + 1, 0].item()
        key = max(round_cut(low, high, scale, Margin().key(scale)), -LARGEST_FLOAT)
        cut = Segments(scale.as_keys([key]), scale, bool(term.side), np.zeros(1, dtype=bool))
        unit = self._shape.margins.get(binned.name) or spread(binned, scale)
        return Condition._of(binned.name, cut, term.missing, unit=unit)


def _plain_loss(sharp: Board, choice: _Choice) -> float:
    each = (sharp.degrees(term)[sharp.codes[term.column]] for term in choice.terms)
    held = sum(each, np.zeros(len(sharp.costs)))
    return max(sharp.unflagged + float(sharp.costs @ (held >= choice.at_least)), 0.0)
