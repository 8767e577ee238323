"""Limits that a rule was chosen to meet. A target is fixed beforehand, so its test is sharper than a search's."""

from collections.abc import Mapping
from dataclasses import dataclass

from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.counts import Counts
from maxwidth._evidence.figures.measure import Limits, Measure, Share
from maxwidth._evidence.terms import GuaranteeTerms


@dataclass(frozen=True)
class Target(Basis):
    """`bounds` are what the learner's tests showed, by figure. The other figures rest on `search`."""

    name, small_print, in_methods = "target", Search.small_print, Search.in_methods

    bounds: Mapping[str, float]
    search: Search

    @staticmethod
    def level(terms: GuaranteeTerms, targets: int, direction: str | None) -> float:
        """The delta with which each target is tested in each direction, so that all hold together."""
        return terms.delta / targets / (1 if direction else 2)

    def of(self, measure: Measure) -> Basis:
        return self if measure.name in self.bounds else self.search

    def share_limits(self, share: Share, counts: Counts, terms: GuaranteeTerms) -> Limits:
        return Limits(self.bounds[share.name])
