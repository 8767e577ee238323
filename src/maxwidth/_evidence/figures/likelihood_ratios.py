"""The likelihood ratios: by how much a positive call, and a negative one, multiplies the odds of being positive."""

import math
from abc import abstractmethod

from scipy.special import ndtri

from maxwidth._bounds.rays import ratio_bound
from maxwidth._evidence.counts import TwoByTwo
from maxwidth._evidence.figures.measure import Measure, SearchLevel


class _Ratio(Measure):
    @abstractmethod
    def calls(self, table: TwoByTwo) -> tuple[float, float]:
        """How many positives get its call, and how many negatives."""

    places = 2

    def value(self, table: TwoByTwo) -> float | None:
        above, below = self.calls(table)
        positives = table.tp + table.fn
        negatives = table.fp + table.tn
        if not (positives and negatives and above + below):
            return None
        return above * negatives / (below * positives) if below else math.inf

    def one_cut_bound(self, table: TwoByTwo, level: SearchLevel) -> float:
        above, below = self.calls(table)
        positives = table.tp + table.fn
        negatives = table.fp + table.tn
        if level.upper == self.higher_is_better:
            return ratio_bound(above, positives, below, negatives, level.read)
        inverse = ratio_bound(below, negatives, above, positives, level.read)
        return 1 / inverse if inverse else math.inf

    def usual_interval(
        self, table: TwoByTwo, prevalence: float | None, delta: float
    ) -> tuple[float, float] | None:
        """The log method. It has no answer if a class never gets the call, or if every row does."""
        above, below = self.calls(table)
        ratio = self.value(table)
        if not (above and below and ratio):
            return None
        variance = 1 / above - 1 / (table.tp + table.fn) + 1 / below - 1 / (table.fp + table.tn)
        # Clusters can leave a tiny fraction of a row, whose interval would overflow.
        reach = math.exp(min(-ndtri(delta / 2) * math.sqrt(max(variance, 0)), 300))
        return (ratio / reach, ratio * reach) if variance > 0 else None


class PositiveRatio(_Ratio):
    name, short, title = "lr_positive", "LR+", "positive likelihood ratio"

    def calls(self, table: TwoByTwo) -> tuple[float, float]:
        return table.tp, table.fp


class NegativeRatio(_Ratio):
    name = "lr_negative"
    short = "LR-"
    title = "negative likelihood ratio"
    higher_is_better = False

    def calls(self, table: TwoByTwo) -> tuple[float, float]:
        return table.fn, table.tn
