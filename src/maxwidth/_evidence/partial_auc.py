"""The area under the part of the ROC curve in which a test would be used, such as above 90% specificity."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.errors import InputError, real
from maxwidth._base.wording import shown
from maxwidth._evidence.roc import flagged_rows
from maxwidth._tally.tally import Tally


@dataclass(frozen=True)
class PartialAuc:
    """The area under a part of the ROC curve, on these rows. It is an estimate, with no guarantee.

    Attributes
    ----------
    value
        The area itself, which is at most `high - low`.
    standardized
        McClish's rescaling, on which chance has 0.5 and a perfect marker 1, as with the whole area.
    over, low, high
        "specificity" or "sensitivity", and its range.
    """

    __module__ = "maxwidth"

    value: float
    standardized: float
    over: str
    low: float
    high: float

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class RocPart(NamedTuple):
    over: str
    low: float
    high: float


def read_part(specificity: Any, sensitivity: Any) -> RocPart | None:
    """The ends may come in either order, since pROC writes the higher one first."""
    given = {"specificity": specificity, "sensitivity": sensitivity}
    if not (names := [name for name, ends in given.items() if ends is not None]):
        return None
    if len(names) == 2:
        raise InputError("A partial AUC is over a range of specificity or of sensitivity. Give one of them.")
    ends = given[name := names[0]]
    if isinstance(ends, tuple | list | np.ndarray) and len(ends) == 2:
        low, high = sorted(real(name, end) for end in ends)
        if 0 <= low < high <= 1:
            return RocPart(name, low, high)
    raise InputError(
        f"The range of {name} must be two different numbers from 0 to 1, such as 0.9 and 1; got {shown(ends)}."
    )


def partial_area(tally: Tally, direction: str, part: RocPart) -> PartialAuc:
    """The curve runs straight through tied rows, as it does for the whole area. Both classes must have rows."""
    alarms, hits = (flagged_rows(tally.count, tally, direction == "higher") / tally.count[-1]).T
    along, height = (1 - alarms, hits) if part.over == "specificity" else (hits, 1 - alarms)
    ends = np.clip(along, part.low, part.high)
    pieces = np.flatnonzero(np.diff(ends))
    middles = ((ends[pieces] + ends[pieces + 1]) / 2 - along[pieces]) / np.diff(along)[pieces]
    area = float(np.abs(np.diff(ends)[pieces]) @ (height[pieces] + middles * np.diff(height)[pieces]))
    most = part.high - part.low
    by_chance = most * (1 - (part.low + part.high) / 2)
    return PartialAuc(area, (1 + (area - by_chance) / (most - by_chance)) / 2, *part)
