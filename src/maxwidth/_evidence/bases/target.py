"""Bounds that a rule was chosen to meet. A target is fixed beforehand, so its test is sharper than a search's."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from maxwidth._bounds.levels import target_share
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.counts import Counts, TwoByTwo
from maxwidth._evidence.figures.measure import Measure, Share
from maxwidth._evidence.terms import GuaranteeTerms


@dataclass(frozen=True)
class Target(Basis):
    """`bounds` are what the learner's tests showed, by figure. The other figures rest on `search`."""

    name, small_print, in_methods = "target", Search.small_print, Search.in_methods

    bounds: Mapping[str, float]
    search: Basis

    @staticmethod
    def level(terms: GuaranteeTerms, targets: int, clustered: bool, read_shape: str | None = None) -> float:
        """The delta with which each target is tested in each shape of rule, so that all hold together."""
        return terms.delta / targets * target_share(terms.direction, read_shape) / (2 if clustered else 1)

    def of(self, measure: Measure) -> Basis:
        return self if measure.name in self.bounds else self.search

    def recorded(self, terms: GuaranteeTerms, counts: Counts) -> dict[str, Any]:
        return self.search.recorded(terms, counts)

    def total(self, counts: Counts) -> Counts:
        return self.search.total(counts)

    def value(self, measure: Measure, table: TwoByTwo, terms: GuaranteeTerms) -> float | None:
        return self.search.value(measure, table, terms)

    def independent_calls(
        self, share: Share, table: TwoByTwo, by_class: bool, delta: float
    ) -> tuple[float, float]:
        return self.search.independent_calls(share, table, by_class, delta)

    def most_wrong(self, share: Share, table: TwoByTwo, terms: GuaranteeTerms, upper: bool) -> float:
        return 1 - self.bounds[share.name]

    def bound(
        self, measure: Measure, counts: Counts, terms: GuaranteeTerms, bad_side: bool = True
    ) -> float | None:
        """A target has one side only."""
        return self.bounds[measure.name] if bad_side else None
