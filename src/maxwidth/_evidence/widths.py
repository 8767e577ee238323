"""How far the rows lie from a rule's cuts, and the paper's bounds that follow from it."""

from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._bounds.width import theorem_2_epsilon, theorem_3_bound
from maxwidth._columns.column import Column
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._rules.prediction import signed_widths
from maxwidth._rules.segments import Segments
from maxwidth._tally.tally import Tally


class Widths(NamedTuple):
    """The distinct positive values of y * width, rising, and the width errors when gamma equals each."""

    gamma: Array
    errors: Array
    rows: int
    least: float  # the sample width, which is 0 or less unless every row is right

    def up_to(self, length: float) -> tuple[Array, Array]:
        """The widths worth trying in a domain of this length, which is the last of them."""
        inside = int(np.searchsorted(self.gamma, length))
        return np.append(self.gamma[:inside], length), np.append(self.errors, self.rows)[: inside + 1]


@dataclass(frozen=True)
class PaperBounds:
    """The paper's bounds on a rule's true error. One of 1 or more says nothing.

    `theorem_2` is at its best width, `gamma`. `theorem_4` is at the sample width, and None unless that is
    positive. Both are None if the rows had weights.
    """

    __module__ = "maxwidth"

    gamma: Any
    theorem_2: float | None
    theorem_4: float | None

    def to_dict(self) -> dict[str, Any]:
        timed = isinstance(self.gamma, np.timedelta64)
        return asdict(self) | {"gamma": str(Margin.of(self.gamma)) if timed else self.gamma}


def row_widths(segments: Segments, tally: Tally, scale: Scale) -> Widths:
    """In nanoseconds for times. The rows of a coarse cell count as lying at its worse end."""
    low = _float_widths(segments, tally.low, scale)
    high = low if tally.exact else _float_widths(segments, tally.high, scale)
    signed = np.column_stack([-np.maximum(low, high), np.minimum(low, high)]).ravel()
    rows = np.diff(tally.count, axis=0).ravel()
    signed, rows = signed[rows > 0], rows[rows > 0]
    order = np.argsort(signed)
    signed = signed[order]
    before = np.append(0, np.cumsum(rows[order]))[:-1]
    firsts = np.append(True, signed[1:] != signed[:-1]) & (signed > 0)
    return Widths(signed[firsts], before[firsts], tally.rows, float(signed[0]) + 0.0)


def best_theorem_2(widths: Widths, length: float, delta: float) -> tuple[float, float]:
    """The best gamma and its bound. Between two rows' widths only epsilon changes, so it lies on one."""
    gamma, errors = widths.up_to(length)
    with np.errstate(over="ignore"):
        bounds = errors / widths.rows + theorem_2_epsilon(widths.rows, length / gamma, delta)
    return float(gamma[bounds.argmin()]), float(bounds.min())


def paper_bounds(segments: Segments, tally: Tally, scale: Scale, length: float, delta: float) -> PaperBounds:
    widths = row_widths(segments, tally, scale)
    gamma, theorem_2 = best_theorem_2(widths, length, delta)
    shown = Margin(Fraction(round(gamma)), True).value if scale.unit else gamma
    if tally.weight is not None:
        return PaperBounds(shown, None, None)
    theorem_4 = theorem_3_bound(widths.rows, length / widths.least, delta) if widths.least > 0 else None
    return PaperBounds(shown, theorem_2, theorem_4 and min(theorem_4, np.finfo(float).max.item()))


def _float_widths(segments: Segments, keys: Array, scale: Scale) -> Array:
    widths = signed_widths(segments, Column(keys, scale))
    if widths.dtype.kind == "f":
        return widths
    return widths.view(np.int64) * float(Scale(str(widths.dtype)).tick)
