"""What the learners are asked, and what they answer."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._bounds.levels import DIRECTIONS
from maxwidth._columns.domain import Domain
from maxwidth._columns.keys import Key
from maxwidth._columns.scale import Scale
from maxwidth._tally.tally import Tally

# Losses this close, as a share of all the weight, differ only by rounding and count as a tie.
_TIE = 2.0**-44


class Cuts(NamedTuple):
    """Cut i lies between the cells `left[i]` and `right[i]`. With a margin, cells between them are lost."""

    starts_positive: bool
    left: Array
    right: Array

    @classmethod
    def none(cls, positive: bool) -> "Cuts":
        return cls(positive, np.empty(0, dtype=np.int64), np.empty(0, dtype=np.int64))

    def rises(self, index: int) -> bool:
        """Whether a cut has negatives below it and positives above."""
        return self.starts_positive == (index % 2 == 1)


class Prices(NamedTuple):
    """The loss for one unit of each class's weight, and the least difference of losses that counts."""

    negative: float
    positive: float
    tie: float


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise the priced weight of the width errors, over the shapes of rule that are allowed.

    `allowed[k, s]` says whether a rule may have k cuts and start positive (s = 1) or negative (s = 0).
    Dropping cuts from an allowed rule must leave an allowed one.
    """

    allowed: Array
    prices: Prices
    margin: Key
    scale: Scale = field(default_factory=Scale)
    domain: Domain | None = None
    delta: float = 0.05
    keeps_range: bool = False  # whether a second cut is wanted if it helps at all, and so has no penalty

    def constant_losses(self, tally: Tally) -> tuple[float, float]:
        """The loss of calling every row negative, and of calling every row positive."""
        return self.prices.positive * tally.mass[-1, 1], self.prices.negative * tally.mass[-1, 0]


def allowed_shapes(max_cuts: int, direction: str | None = None) -> Array:
    """Half of a range is a ray in either direction, so a direction binds only at its most cuts."""
    allowed = np.ones((max_cuts + 1, 2), dtype=bool)
    if direction is not None:
        most, starts_positive = DIRECTIONS[direction]
        allowed = allowed[: most + 1]
        allowed[most:, int(not starts_positive)] = False
    return allowed


def class_prices(tally: Tally, cost_ratio: float = 1.0, prevalence: float | None = None) -> Prices:
    """Prices under which all the weight adds up to the number of rows.

    With a `prevalence`, the positives weigh that share of the whole before `cost_ratio` multiplies them.
    """
    negatives, positives = tally.mass[-1].tolist()
    negative = 1 / math.sqrt(cost_ratio)
    positive = math.sqrt(cost_ratio)
    if prevalence is not None and negatives and positives:
        negative, positive = negative * (1 - prevalence) / negatives, positive * prevalence / positives
    scale = tally.rows / (negative * negatives + positive * positives)
    whole_losses = tally.weight is None and negative == positive == 1
    return Prices(
        negative * scale, positive * scale, min(_TIE * tally.rows, 0.5 if whole_losses else math.inf)
    )
