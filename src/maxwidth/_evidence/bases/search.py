"""Limits for a rule that was chosen on the same rows. They hold for every rule at once, so for that one too."""

from dataclasses import dataclass

from maxwidth._evidence.bases.basis import ASSUMPTION, Basis
from maxwidth._evidence.counts import Counts
from maxwidth._evidence.figures.measure import Limits, Share
from maxwidth._evidence.terms import GuaranteeTerms


@dataclass(frozen=True)
class Search(Basis):
    name = "search"
    small_print = f"Each limit allows for the rule having been chosen on these rows. It assumes {ASSUMPTION}."
    in_methods = "distribution-free and allow for the rule having been chosen on these data"

    cuts: int

    def share_limits(self, share: Share, counts: Counts, terms: GuaranteeTerms) -> Limits:
        return Limits(share.from_wrong(share.most_wrong(counts, self.cuts, terms)))
