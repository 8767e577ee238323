"""Bounds for a rule that never saw these rows. Its wrong calls are then binomial."""

import math

from maxwidth._bounds.binomial import upper_limit
from maxwidth._evidence.bases.basis import ASSUMPTION, Basis
from maxwidth._evidence.counts import TwoByTwo
from maxwidth._evidence.figures.measure import Share
from maxwidth._evidence.terms import GuaranteeTerms


class HeldOut(Basis):
    name = "held-out"
    small_print = (
        f"Each guarantee assumes that these rows played no part in choosing the rule, and are {ASSUMPTION}."
    )
    in_methods = "exact binomial (Clopper-Pearson) limits"

    def most_wrong(self, share: Share, table: TwoByTwo, terms: GuaranteeTerms, upper: bool) -> float:
        return upper_limit(*share.whole_calls(table), math.log(terms.delta))
