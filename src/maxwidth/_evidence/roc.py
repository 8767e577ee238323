"""What a tally says about every single cut: the ROC curve, and the area under it."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import ndtri

from maxwidth._base.compiled import Array
from maxwidth._tally.tally import Tally

_MOST_POINTS = 2000


@dataclass(frozen=True)
class Auc:
    """The area under the ROC curve: the chance that a positive row lies beyond a negative one, ties counting half.

    Attributes
    ----------
    value
        The area on these rows, when positives lie in `direction`: "higher" or "lower".
    interval
        DeLong's two-sided interval at the certificate's confidence. It is a normal approximation and no
        guarantee. It is None with weights, with fewer than two rows in a class, and where DeLong's variance is 0
        and so says nothing of the uncertainty: when the classes do not overlap, or all the values are tied.
    coarse
        Whether it comes from cells of several values, inside which all rows count as tied. The interval is
        then wider by the most that their true order could change.
    """

    __module__ = "maxwidth"

    value: float
    interval: tuple[float, float] | None
    direction: str
    coarse: bool

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"interval": self.interval and list(self.interval)}


def area_under_curve(tally: Tally, direction: str | None, confidence: float) -> Auc | None:
    """In the rule's direction if it has one cut, else in the direction with the greater area."""
    negatives, positives = tally.class_rows
    if not negatives or not positives:
        return None
    area, variance = delong_variance(tally)
    direction = direction if direction in ("higher", "lower") else "higher" if area >= 0.5 else "lower"
    value = area if direction == "higher" else 1 - area
    interval = None
    if variance and tally.weight is None:
        reach = float(-ndtri((1 - confidence) / 2) * np.sqrt(variance))
        reach += float(tally.cell_rows()[tally.coarse].prod(axis=1).sum()) / (2 * negatives * positives)
        interval = max(0.0, value - reach), min(1.0, value + reach)
    return Auc(value, interval, direction, not tally.exact)


def delong_variance(tally: Tally) -> tuple[float, float]:
    """The area with higher values as positive, and its variance. That is 0 unless each class has two rows."""
    negatives, positives = tally.class_rows
    rows = np.diff(tally.count, axis=0)
    # The share of each class below a row, ties counting half: DeLong's placement values.
    below = (tally.count[:-1] + rows / 2) / tally.count[-1]
    area = min(float((rows[:, 1] * below[:, 0]).sum()) / positives, 1.0)
    if min(negatives, positives) < 2:
        return area, 0.0
    variance = (rows[:, 1] * (below[:, 0] - area) ** 2).sum() / (positives * (positives - 1))
    variance += (rows[:, 0] * (1 - below[:, 1] - area) ** 2).sum() / (negatives * (negatives - 1))
    return area, float(variance)


def least_auc(tally: Tally, higher: bool) -> float:
    """The least that the rows' AUC can be in one direction, whatever their order inside coarse cells."""
    negatives, positives = np.diff(tally.count, axis=0).T
    behind = tally.count[:-1, 0] if higher else tally.count[-1, 0] - tally.count[1:, 0]
    return float(positives @ (behind + negatives * ~tally.coarse / 2)) / max(math.prod(tally.class_rows), 1)


def flagged_rows(below: Array, tally: Tally, higher: bool) -> Array:
    """The (negative, positive) rows that are flagged, given how many lie below each cut."""
    return tally.count[-1] - below if higher else below


def as_population(tally: Tally, times: float) -> Tally:
    """With so many `times` the weights as its rows. It keeps the weights, so that it gets no interval."""
    assert tally.weight is not None
    return replace(tally, count=(tally.weight * times).round())


def curve_of(tally: Tally, direction: str) -> Array:
    """The (negative, positive) rows that are flagged, from none to all, at enough cuts to draw."""
    higher = direction == "higher"
    rows = flagged_rows(tally.count, tally, higher)[:: -1 if higher else 1]
    return rows[np.unique(np.linspace(0, len(rows) - 1, _MOST_POINTS).round().astype(int))]
