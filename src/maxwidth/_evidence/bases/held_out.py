"""Limits for a rule that never saw these rows. Its wrong calls are then binomial."""

import math

from maxwidth._bounds.binomial import exact_interval, upper_limit
from maxwidth._evidence.bases.basis import ASSUMPTION, Basis
from maxwidth._evidence.counts import Counts
from maxwidth._evidence.figures.measure import Limits, Share
from maxwidth._evidence.terms import GuaranteeTerms


class HeldOut(Basis):
    name = "held-out"
    small_print = (
        f"Each limit assumes that these rows played no part in choosing the rule, and are {ASSUMPTION}."
    )
    in_methods = "exact binomial limits"

    def share_limits(self, share: Share, counts: Counts, terms: GuaranteeTerms) -> Limits:
        right, wrong = share.calls(counts.worst)
        return Limits(
            share.from_wrong(upper_limit(wrong, right + wrong, math.log(terms.delta))),
            exact_interval(right if share.higher_is_better else wrong, right + wrong, terms.delta),
        )
