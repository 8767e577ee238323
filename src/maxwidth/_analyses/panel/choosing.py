"""Choose a panel as the options ask: at some prices, for F-beta or MCC, or as a ladder on which to meet targets."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from maxwidth._analyses.panel.ladder import Ladder
from maxwidth._analyses.panel.search.learner import PanelLearner
from maxwidth._analyses.wide.request import Shape
from maxwidth._analyses.wide.strictness import on_scores
from maxwidth._base.compiled import Array
from maxwidth._columns.column import Column
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.counts import count_on_tally
from maxwidth._fit.options import Options
from maxwidth._fit.sweep import guaranteed_loss
from maxwidth._fit.targeting import attempt_on, in_units
from maxwidth._fit.units import for_learning
from maxwidth._learners.targets import BUDGET
from maxwidth._rules.panel import Panel
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.wide import WideRows, call_kind
from maxwidth._tally.rows import Rows

# The costs of losing all the positives, in units of losing all the negatives, at which to try for a target.
_RATIOS = (1, 3, 1 / 3, 9, 1 / 9, 27, 1 / 27)
_MOST_TANGENTS = 5
# If no ladder meets the targets, they are lowered to these shares in turn, to find the one that comes nearest.
_EASED = (1, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5)


class PanelChooser:
    """It sees only the rows that a panel is learned on."""

    def __init__(
        self, rows: WideRows, shape: Shape, options: Options, step: Callable[[], object] = lambda: None
    ) -> None:
        self._rows, self._shape, self._options, self._step = rows, shape, options, step
        self._mass = rows.mass(options.weighs_classes)
        self._classes = np.bincount(rows.positive, self._mass, 2)
        self.learner = PanelLearner(rows, self._mass, shape, options.seed, step)

    def panel(self, single: bool = False) -> Panel:
        options, (negatives, positives) = self._options, self._classes
        if not (ratio := options.ratio(positives / (negatives + positives))):
            share = options.steering_prevalence
            return (
                self._learn(options.cost_ratio * share / (1 - share), single)
                if share
                else self.learner.learn(options.cost_ratio, single)
            )
        tried, odds = {}, (ratio.share / (1 - ratio.share)) ** 0.5
        for _ in range(_MOST_TANGENTS):
            if (panel := self._learn(odds, single)) in tried:
                break
            tried[panel] = lost = self._lost(panel)
            prices = np.maximum(ratio.tangent(lost), 1e-3)
            odds = prices[1] / prices[0] if ratio.score(lost) > 0 else 3 * odds
        return max(tried, key=lambda panel: ratio.score(tried[panel]))

    def ladder(self, times: float, single: bool = False) -> Ladder:
        """The one that would best meet the targets on `times` as many rows like these."""
        options = on_scores(self._options)
        ladders = []
        attempts = []
        for panel in sorted(self._panels_for_targets(single), key=lambda one: not one.conditions):
            ladders.append(ladder := Ladder(panel, self._rows, self._shape.margins))
            source, own = for_learning(ArraySource(scored(ladder, self._rows, options)), options)
            tally = in_units(source.tally(exact=True, recount=False), own)
            attempts.append((attempt_on(tally, Scale(), own), tally, own))
        for share in _EASED:
            best = []
            for place, (attempt, tally, own) in enumerate(attempts):
                if chosen := attempt({name: share * level for name, level in own.targets.items()}, times):
                    counts = count_on_tally(chosen.segments, Scale(), Margin(), tally)
                    best.append((guaranteed_loss(counts, HeldOut(), own)[1], place))
            if best:
                return ladders[min(best)[1]]
        return ladders[0]

    def _panels_for_targets(self, single: bool) -> list[Panel]:
        """A set of categories cannot be moved towards a target, so the measurements are also tried alone."""
        panels = [self._learn(odds, single) for odds in _RATIOS]
        movable = {
            name: cells
            for name, cells in self._rows.columns.items()
            if isinstance(cells, Column) or name in self._shape.required
        }
        if movable and any(name not in movable for panel in panels for name in panel.features):
            alone = PanelChooser(replace(self._rows, columns=movable), self._shape, self._options, self._step)
            panels += alone._panels_for_targets(single)
        return list(dict.fromkeys(panels))

    def _learn(self, odds: float, single: bool) -> Panel:
        """`odds` is the cost of losing all the positives, in units of losing all the negatives."""
        return self.learner.learn(
            odds * self._classes[0] / self._classes[1] if self._classes.all() else 1.0, single
        )

    def _lost(self, panel: Panel) -> Array:
        kinds = call_kind(
            panel, self._rows.columns, self._shape.margins, self._rows.positive.astype(np.int64), np.int64
        )
        return 1 - np.bincount(kinds, self._mass, 8)[[1, 7]] / self._classes


def scored(ladder: Ladder, rows: WideRows, options: Options) -> Rows:
    return ladder.scores(rows, lenient=BUDGET in options.targets)
