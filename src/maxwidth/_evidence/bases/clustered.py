"""Bounds for rows in clusters, such as the visits of a patient. Only the clusters need be independent.

One row drawn from each cluster gives independent rows, on which another basis holds. The median of its bound over
such draws, taken at half of delta, is valid; docs/proofs/bounds.md has the proof. Each cell of a table here is an
array, with an entry for each distinct pattern of counts that some cluster has.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy.special import ndtri, stdtrit

from maxwidth._base.compiled import Array
from maxwidth._base.seeds import generator
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.counts import Counts, TwoByTwo
from maxwidth._evidence.figures.measure import Measure, Share
from maxwidth._evidence.terms import GuaranteeTerms

# The bound that is taken is this far from the tightest: a little past the median, so that some rules can be tried.
_DRAWS = 101
_RANK = 59
MOST_RULES_TRIED = 16


@dataclass(frozen=True, eq=False)
class Clustered(Basis):
    """`times` is how many clusters have each pattern. It takes the name and the sentences of `basis`."""

    basis: Basis
    times: Array

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.basis.name

    def recorded(self, terms: GuaranteeTerms, counts: Counts) -> dict[str, Any]:
        return self.basis.recorded(terms.shared(2), counts) | {
            "clusters": int(self.times.sum()),
            "positive_clusters": int(self.times @ (counts.tp + counts.fn > 0)),
            "negative_clusters": int(self.times @ (counts.fp + counts.tn > 0)),
        }

    def total(self, counts: Counts) -> Counts:
        return Counts(*(int(self.times @ np.asarray(count)) for count in counts))

    def value(self, measure: Measure, table: TwoByTwo, terms: GuaranteeTerms) -> float | None:
        by_class = not measure.needs_prevalence or terms.prevalence is not None
        return measure.at(self._mean(table, by_class), terms.prevalence)

    def bound(
        self, measure: Measure, counts: Counts, terms: GuaranteeTerms, bad_side: bool = True
    ) -> float | None:
        """The classes' own rates weigh the clusters in another way than the other figures do, so the two do not mix."""
        if measure.parts and terms.prevalence is None:
            return None
        return super().bound(measure, counts, terms, bad_side)

    def most_wrong(self, share: Share, table: TwoByTwo, terms: GuaranteeTerms, upper: bool) -> float:
        halved = terms.shared(2)
        if not share.rows_depend_on_rule and not self.basis.takes_whole_table(share):
            # The bound rests on one count, whose median is at most its mean rounded up.
            return self.basis.most_wrong(share, self._mean(table, not share.needs_prevalence), halved, upper)
        cells = np.column_stack(table)
        rng = generator(terms.seed, cells, self.times)
        chances = cells / cells.sum(axis=1, keepdims=True)
        bound_on = cache(lambda *drawn: self.basis.most_wrong(share, TwoByTwo(*drawn), halved, upper))
        bounds = sorted(
            bound_on(*rng.multinomial(self.times, chances).sum(axis=0).tolist()) for _ in range(_DRAWS)
        )
        return bounds[_RANK - 1]

    def independent_calls(
        self, share: Share, table: TwoByTwo, by_class: bool, delta: float
    ) -> tuple[float, float]:
        """Korn and Graubard's effective sample size, from the variance between the clusters.

        It is at least what the clusters would be worth if the rows of each were all right or all wrong.
        """
        right, wrong = share.calls(_weighed(table, by_class))
        weight = right + wrong
        total = float(self.times @ weight)
        clusters = int(self.times @ (weight > 0))
        mean = min(float(self.times @ right) / total, 1.0)
        size = total**2 / float(self.times @ weight**2)
        variance = float(self.times @ (right - mean * weight) ** 2) / total**2
        if clusters > 1 and 0 < mean < 1:
            few = (ndtri(delta / 2) / stdtrit(clusters - 1, delta / 2)) ** 2 * (clusters - 1) / clusters
            rows = float(self.times @ sum(share.calls(table)))
            size = max(size, min(few * mean * (1 - mean) / variance if variance else rows, rows))
        return float(mean * size), float((1 - mean) * size)

    def _mean(self, table: TwoByTwo, by_class: bool) -> TwoByTwo:
        """The expected table of one row from each cluster or, `by_class`, of one from each class that it has."""
        return TwoByTwo(*map(math.fsum, _weighed(table, by_class, self.times)))


def _weighed(table: TwoByTwo, by_class: bool, weight: Any = 1) -> Any:
    """The table with each cluster, or each class of it, scaled to this weight."""
    positives, negatives = table.tp + table.fn, table.fp + table.tn
    sizes = [positives, negatives] * 2 if by_class else [positives + negatives] * 4
    return TwoByTwo(*(weight * cell / np.maximum(size, 1) for cell, size in zip(table, sizes, strict=True)))
