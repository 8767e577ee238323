"""Bounds where what is independent is no plain row, but a cluster of rows or a row with a sampling weight.

Each such *unit* has a mass of at most 1, which its rows share out among the cells of the table. A plain row is the unit
whose whole mass lies in one cell. Each cell of a table here is an array, with an entry for each distinct pattern of
counts that some unit has. docs/proofs/units.md has the proofs.
"""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtri, stdtrit

from maxwidth._base.compiled import Array
from maxwidth._bounds.betting import Masses
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.counts import Counts, TwoByTwo
from maxwidth._evidence.figures.measure import Measure, Share
from maxwidth._evidence.terms import GuaranteeTerms


@dataclass(frozen=True, eq=False)
class Units(Basis):
    """`times` is how many units have each pattern. `basis` says which rules are covered, and gives its name."""

    basis: Basis
    times: Array

    @abstractmethod
    def _masses(self, table: TwoByTwo, by_class: bool) -> Any:
        """The table of each unit's masses. A figure is `by_class` if it does not depend on the prevalence."""

    @abstractmethod
    def _units(self, mass: Array, share: Share) -> int:
        """How many units a share rests on, given each one's `mass` under it."""

    @abstractmethod
    def _effective_size(self, by_variance: float, by_weight: float) -> float: ...

    def _for_stakes(self, units: int) -> float:
        """How many units the stakes are to suit. It affects only how tight a bound is."""
        return units

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.basis.name

    def total(self, counts: Counts) -> Counts:
        return Counts(*(int(self.times @ np.asarray(count)) for count in counts))

    def value(self, measure: Measure, table: TwoByTwo, terms: GuaranteeTerms) -> float | None:
        by_class = not measure.needs_prevalence or terms.prevalence is not None
        means = TwoByTwo(*(math.fsum(self.times * cell) for cell in self._masses(table, by_class)))
        return measure.at(means, terms.prevalence)

    def most_wrong(self, share: Share, table: TwoByTwo, terms: GuaranteeTerms, upper: bool) -> float:
        cells = self._masses(table, not share.needs_prevalence)
        right, wrong = share.calls(cells)
        units = self._units(right + wrong, share)
        masses = Masses(wrong, right, self.times, self._for_stakes(units))
        if (cover := self.basis.cover(share, terms)) is None:
            return masses.limit(math.log(terms.delta))
        if not share.rows_depend_on_rule:
            return cover.most_wrong(masses.limit, units)
        rest = Masses((sum(cells) - right - wrong).clip(0), right + wrong, self.times, masses.units)
        return cover.most_wrong_of_calls(masses.limit, rest.limit, units)

    def independent_calls(
        self, share: Share, table: TwoByTwo, by_class: bool, delta: float
    ) -> tuple[float, float]:
        """Korn and Graubard's effective sample size, from the variance between the units."""
        right, wrong = share.calls(self._masses(table, by_class))
        weight = right + wrong
        total = float(self.times @ weight)
        units = int(self.times @ (weight > 0))
        mean = min(float(self.times @ right) / total, 1.0)
        size = total**2 / float(self.times @ weight**2)
        variance = float(self.times @ (right - mean * weight) ** 2) / total**2
        if units > 1 and 0 < mean < 1:
            few = (ndtri(delta / 2) / stdtrit(units - 1, delta / 2)) ** 2 * (units - 1) / units
            rows = float(self.times @ sum(share.calls(table)))
            size = self._effective_size(
                min(few * mean * (1 - mean) / variance if variance else rows, rows), size
            )
        return float(mean * size), float((1 - mean) * size)


class Clustered(Units):
    """Rows in clusters, such as the visits of a patient. Each cluster has the mass 1 or, by class, each class of it."""

    def _masses(self, table: TwoByTwo, by_class: bool) -> Any:
        positives, negatives = table.tp + table.fn, table.fp + table.tn
        sizes = [positives, negatives] * 2 if by_class else [positives + negatives] * 4
        return TwoByTwo(*(cell / np.maximum(size, 1) for cell, size in zip(table, sizes, strict=True)))

    def _units(self, mass: Array, share: Share) -> int:
        return round(self.times.sum() if share.rows_depend_on_rule else self.times[mass > 0].sum())

    def _effective_size(self, by_variance: float, by_weight: float) -> float:
        """It is at least what the clusters would be worth if the rows of each were all right or all wrong."""
        return max(by_variance, by_weight)

    def recorded(self, terms: GuaranteeTerms, counts: Counts) -> dict[str, Any]:
        return self.basis.recorded(terms, counts) | {
            "clusters": int(self.times.sum()),
            "positive_clusters": int(self.times @ (counts.tp + counts.fn > 0)),
            "negative_clusters": int(self.times @ (counts.fp + counts.tn > 0)),
        }

    def bound(
        self, measure: Measure, counts: Counts, terms: GuaranteeTerms, bad_side: bool = True
    ) -> float | None:
        """The classes' own rates weigh the clusters in another way than the other figures do, so the two do not mix."""
        if measure.parts and terms.prevalence is None:
            return None
        return super().bound(measure, counts, terms, bad_side)


@dataclass(frozen=True, eq=False)
class Sampled(Units):
    """Rows that were labelled by chance. Each has its sampling weight over `max_weight` as its mass."""

    weights: Array
    max_weight: float

    def _masses(self, table: TwoByTwo, by_class: bool) -> Any:
        cells: Any = [cell * self.weights for cell in table]
        return TwoByTwo(*cells)

    def _units(self, mass: Array, share: Share) -> int:
        """All of them, since in a stratified sample the rows are not alike once their classes are known."""
        return round(self.times.sum())

    def _for_stakes(self, units: int) -> float:
        """The least mass that the rows could have in all. Light units vary little, so higher stakes suit them."""
        return units / self.max_weight

    def _effective_size(self, by_variance: float, by_weight: float) -> float:
        return by_variance

    def recorded(self, terms: GuaranteeTerms, counts: Counts) -> dict[str, Any]:
        return self.basis.recorded(terms, counts) | {"max_weight": self.max_weight}
