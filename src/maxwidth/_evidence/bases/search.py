"""Bounds for a rule that was chosen on the same rows. They hold for every rule at once, so for that one too."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from maxwidth._base.errors import InputError
from maxwidth._bounds.levels import DIRECTIONS, direction_level, share_of_cuts
from maxwidth._bounds.search import Cover
from maxwidth._evidence.bases.basis import ASSUMPTION, Basis
from maxwidth._evidence.counts import Counts, TwoByTwo
from maxwidth._evidence.figures.measure import Measure, SearchLevel, Share
from maxwidth._evidence.roc import least_auc
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._rules.segments import Segments
from maxwidth._tally.tally import Tally


@dataclass(frozen=True)
class Search(Basis):
    """`share` is the part of delta for the rules of this shape, and `read` is as in `SearchLevel`."""

    name = "search"
    small_print = (
        "Each guarantee allows for the rule having been chosen on these rows{usual}. It assumes "
        f"{ASSUMPTION}."
    )
    in_methods = "distribution-free and allow for the rule having been chosen on these data"

    cuts: int
    share: float
    read: float

    @classmethod
    def of_rule(
        cls, rule: Segments, terms: GuaranteeTerms, counts: Counts, tally: Callable[[], Tally] | None
    ) -> "Search":
        """`tally` is asked for only if the direction must be read from the AUC. Without one, each gets half."""
        auc = (lambda: least_auc(tally(), higher=not rule.starts_positive)) if tally else None
        return cls.of_shape(len(rule.keys), rule.starts_positive, terms, counts, auc)

    @classmethod
    def of_shape(
        cls,
        cuts: int,
        starts_positive: bool,
        terms: GuaranteeTerms,
        counts: Counts,
        auc: Callable[[], float] | None,
    ) -> "Search":
        most, wanted = DIRECTIONS[terms.direction] if terms.direction else (terms.max_cuts, None)
        stated = terms.direction is not None and cuts == most
        if (most is not None and cuts > most) or (stated and starts_positive != wanted):
            fixed = f"direction={terms.direction!r}" if terms.direction else f"max_cuts={most}"
            raise InputError(
                f"The rule is not one that {fixed} allows, so that cannot have been fixed beforehand."
            )
        both = share_of_cuts(cuts, most, terms.direction is not None and most == 2)
        share = both if stated else both / 2
        if stated or cuts != 1 or auc is None:  # the bound for arcs covers inside and outside at once
            return cls(cuts, share, both if cuts == 2 else share)
        delta = terms.delta * both
        smaller = min(counts.positives, counts.negatives)
        # The cut's own counts show that the AUC is at least sensitivity times specificity, which often settles it.
        level = direction_level(
            counts.tp * counts.tn / max(counts.positives * counts.negatives, 1), smaller, delta
        )
        if level <= delta / 2:
            level = direction_level(auc(), smaller, delta)
        return cls(cuts, share, level / terms.delta)

    def most_wrong(self, share: Share, table: TwoByTwo, terms: GuaranteeTerms, upper: bool) -> float:
        return share.most_wrong(table, self._level(terms, upper))

    def cover(self, share: Share, terms: GuaranteeTerms) -> Cover:
        level = self._level(terms, upper=True)
        return Cover(self.cuts, level.for_grid, level.shifted and share.uses_both_classes)

    def joint_bound(
        self, measure: Measure, table: TwoByTwo, terms: GuaranteeTerms, bad_side: bool
    ) -> float | None:
        return measure.one_cut_bound(table, self._level(terms, bad_side)) if self.cuts == 1 else None

    def takes_whole_table(self, share: Share) -> bool:
        return self.cuts == 1 and share.uses_both_classes

    def recorded(self, terms: GuaranteeTerms, counts: Counts) -> dict[str, Any]:
        fixed = {"direction": terms.direction, "max_cuts": terms.max_cuts}
        return fixed | {"cuts": self.cuts, "level": terms.delta * self.read}

    def _level(self, terms: GuaranteeTerms, upper: bool) -> SearchLevel:
        delta, read = terms.delta * self.share, terms.delta * self.read
        return SearchLevel(
            self.cuts, delta, read, bool(terms.margin), prevalence=terms.prevalence, upper=upper
        )
