"""What defines a basis: how it spends delta on a figure's limits, and the sentences that explain it."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from maxwidth._evidence.counts import Counts, TwoByTwo
from maxwidth._evidence.figures.class_rates import Sensitivity, Specificity
from maxwidth._evidence.figures.measure import Limits, Measure, Share
from maxwidth._evidence.terms import GuaranteeTerms

ASSUMPTION = "independent rows from the population on which the rule will be used"


class Basis(ABC):
    name: ClassVar[str]
    small_print: ClassVar[str]  # under the table of figures
    in_methods: ClassVar[str]  # completes "The limits are ..."

    @abstractmethod
    def share_limits(self, share: Share, counts: Counts, terms: GuaranteeTerms) -> Limits:
        """The caller knows that the share has some rows."""

    def of(self, measure: Measure) -> "Basis":
        """The basis on which this figure's limit rests."""
        return self

    def limits(self, measure: Measure, counts: Counts, terms: GuaranteeTerms) -> Limits:
        if measure.at(counts.worst, terms.prevalence) is None:
            return Limits(None)
        if isinstance(measure, Share) and not (measure.needs_prevalence and terms.prevalence):
            return self.share_limits(measure, counts, terms)
        if measure.needs_prevalence and not terms.prevalence:
            return Limits(None)
        # The figure is monotone in sensitivity and specificity, which get half of delta each.
        hits, passes = (self.limits(rate(), counts, terms.shared(2)) for rate in (Sensitivity, Specificity))

        def value(sensitivity: Any, specificity: Any) -> float:
            return measure.value(TwoByTwo.of_rates(sensitivity, specificity, terms.prevalence or 0.5)) or 0.0

        if not (hits.interval and passes.interval):
            return Limits(value(hits.bound, passes.bound))
        low, high = sorted(map(value, hits.interval, passes.interval))
        return Limits(value(hits.bound, passes.bound), (low, high))
