"""What defines a basis: how it spends delta on a figure's bounds, and the sentences that explain it."""

import math
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any, ClassVar

from maxwidth._bounds.binomial import exact_interval
from maxwidth._bounds.search import Cover
from maxwidth._evidence.counts import Counts, TwoByTwo
from maxwidth._evidence.figures.class_rates import Sensitivity, Specificity
from maxwidth._evidence.figures.measure import Measure, Share, finite
from maxwidth._evidence.terms import GuaranteeTerms

ASSUMPTION = "independent {units} from the population on which the rule will be used"


class Basis(ABC):
    name: ClassVar[str]
    small_print: ClassVar[str]  # under the table of figures; it may use {units} and {usual}
    in_methods: ClassVar[str]  # completes "The limits are ..."

    @abstractmethod
    def most_wrong(self, share: Share, table: TwoByTwo, terms: GuaranteeTerms, upper: bool) -> float:
        """An upper bound on the true share of wrong calls. Unless `upper`, the table is the figure's opposite."""

    def cover(self, share: Share, terms: GuaranteeTerms) -> Cover | None:
        """The rules for which a bound must hold at once. None if the rule was fixed beforehand."""
        return None

    def takes_whole_table(self, share: Share) -> bool:
        """Whether the bound rests on both classes' counts together, and so can take a stated prevalence."""
        return False

    def joint_bound(
        self, measure: Measure, table: TwoByTwo, terms: GuaranteeTerms, bad_side: bool
    ) -> float | None:
        """For a figure that is no share, a bound that is sharper than the two classes' own give, if there is one."""
        return None

    def independent_calls(
        self, share: Share, table: TwoByTwo, by_class: bool, delta: float
    ) -> tuple[float, float]:
        """The right and wrong calls of as many independent rows as would leave the share as uncertain as it is."""
        return share.calls(table)

    def of(self, measure: Measure) -> "Basis":
        """The basis on which this figure's bound rests."""
        return self

    def recorded(self, terms: GuaranteeTerms, counts: Counts) -> dict[str, Any]:
        """The fields of the certificate that let a reader recompute its bounds."""
        return {}

    def total(self, counts: Counts) -> Counts:
        return counts

    def value(self, measure: Measure, table: TwoByTwo, terms: GuaranteeTerms) -> float | None:
        return measure.at(table, terms.prevalence)

    def bound(
        self, measure: Measure, counts: Counts, terms: GuaranteeTerms, bad_side: bool = True
    ) -> float | None:
        table = measure.worst(counts)
        has_bound = (
            isinstance(measure, Share) or measure.parts or terms.prevalence or not measure.needs_prevalence
        )
        defined = has_bound and self.value(measure, table, terms) is not None
        return finite(self._bound(measure, table, terms, bad_side)) if defined else None

    def interval(self, measure: Measure, counts: Counts, terms: GuaranteeTerms) -> tuple[float, float] | None:
        """The two-sided guarantee, in which each end gets half of delta."""
        halved = terms.shared(2)
        bad, good = self.bound(measure, counts, halved), self.bound(measure, counts, halved, bad_side=False)
        return None if bad is None or good is None else (min(bad, good), max(bad, good))

    def unadjusted(
        self, measure: Measure, table: TwoByTwo, terms: GuaranteeTerms
    ) -> tuple[float, float] | None:
        """The usual interval, which is that of a rule and a column that were fixed beforehand."""
        delta = 1 - terms.confidence
        reweighted = measure.needs_prevalence and terms.prevalence
        if finite(self.value(measure, table, terms)) is None:
            return None
        if isinstance(measure, Share) and not reweighted:
            right, wrong = self.independent_calls(measure, table, not measure.needs_prevalence, delta)
            low, high = exact_interval(right if measure.higher_is_better else wrong, right + wrong, delta)
            return measure.of_share(low), measure.of_share(high)
        if measure.parts or (measure.needs_prevalence and not reweighted):
            return None
        (tp, fn), (tn, fp) = (
            self.independent_calls(rate, table, True, delta) for rate in (Sensitivity(), Specificity())
        )
        return measure.usual_interval(TwoByTwo(tp, fp, fn, tn), terms.prevalence, delta)

    def _bound(self, measure: Measure, table: TwoByTwo, terms: GuaranteeTerms, bad_side: bool) -> float:
        reweighted = measure.needs_prevalence and terms.prevalence
        if isinstance(measure, Share) and (not reweighted or self.takes_whole_table(measure)):
            share = measure
            if not bad_side:
                share, table, prevalence = measure.opposite(table, terms.prevalence)
                terms = terms if prevalence == terms.prevalence else replace(terms, prevalence=prevalence)
            wrong = self.most_wrong(share, table, terms, bad_side)
            return measure.of_share(1 - wrong if measure.higher_is_better == bad_side else wrong)
        if measure.parts:
            shared = terms.shared(len(measure.parts))
            return measure.of_parts([self._bound(part, table, shared, bad_side) for part in measure.parts])
        if (joint := self.joint_bound(measure, table, terms, bad_side)) is not None:
            return joint
        # The figure is monotone in sensitivity and specificity, which get half of delta each.
        sensitivity = self._bound(
            Sensitivity(), table, terms.shared(2), bad_side == measure.better_with_sensitivity
        )
        specificity = self._bound(Specificity(), table, terms.shared(2), bad_side)
        value = measure.value(TwoByTwo.of_rates(sensitivity, specificity, terms.prevalence or 0.5))
        if value is None:  # at these rates no row gets the call, so the figure could be anything
            most = 1.0 if isinstance(measure, Share) else math.inf
            return measure.least if measure.higher_is_better == bad_side else most
        return value
