"""The ppv and npv: the share of the positive calls, and of the negative calls, that are right."""

from typing import Any

from maxwidth._bounds.rays import odds_bound, ratio_bound
from maxwidth._bounds.search import predictive_bound
from maxwidth._evidence.counts import TwoByTwo
from maxwidth._evidence.figures.likelihood_ratios import PositiveRatio
from maxwidth._evidence.figures.measure import SearchLevel, Share


class Ppv(Share):
    name, title = "ppv", "positive predictive value"
    needs_prevalence = True
    rows_depend_on_rule = True
    uses_both_classes = True

    def calls(self, table: TwoByTwo) -> tuple[Any, Any]:
        return table.tp, table.fp

    def opposite(self, table: TwoByTwo, prevalence: float | None) -> tuple[Share, TwoByTwo, float | None]:
        return self, TwoByTwo(table.fp, table.tp, table.tn, table.fn), prevalence and 1 - prevalence

    def usual_interval(
        self, table: TwoByTwo, prevalence: float | None, delta: float
    ) -> tuple[float, float] | None:
        """At a stated prevalence, Mercaldo's logit interval: that of the likelihood ratio, by Bayes' rule."""
        if not prevalence or not (ratios := PositiveRatio().usual_interval(table, None, delta)):
            return None
        low, high = (1 / (1 + (1 - prevalence) / prevalence / ratio) for ratio in ratios)
        return low, high

    def most_wrong(self, table: TwoByTwo, level: SearchLevel) -> float:
        tp, fp, fn, tn = map(round, table)
        if level.cuts != 1:
            return 1 - predictive_bound(tp, fp, tp + fp + fn + tn, level.cuts, level.for_grid, level.shifted)
        if level.prevalence is None:
            return 1 - 1 / (1 + odds_bound(tp, fp, tp + fp + fn + tn, level.read))
        return 1 / (
            1 + ratio_bound(tp, tp + fn, fp, fp + tn, level.read) * level.prevalence / (1 - level.prevalence)
        )


class Npv(Ppv):
    name, title = "npv", "negative predictive value"

    def calls(self, table: TwoByTwo) -> tuple[Any, Any]:
        return table.tn, table.fn

    def usual_interval(
        self, table: TwoByTwo, prevalence: float | None, delta: float
    ) -> tuple[float, float] | None:
        return super().usual_interval(TwoByTwo(*table[::-1]), prevalence and 1 - prevalence, delta)

    def most_wrong(self, table: TwoByTwo, level: SearchLevel) -> float:
        """The ppv of the other class."""
        mirrored = level._replace(prevalence=level.prevalence and 1 - level.prevalence)
        return super().most_wrong(TwoByTwo(*table[::-1]), mirrored)
