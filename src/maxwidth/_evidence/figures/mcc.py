"""Matthews' correlation between the labels and the calls. Its square is Youden's J times ppv + npv - 1."""

import math
from collections.abc import Sequence
from typing import Any

from maxwidth._evidence.counts import TwoByTwo
from maxwidth._evidence.figures.measure import Measure
from maxwidth._evidence.figures.predictive_values import Npv, Ppv
from maxwidth._evidence.figures.youden import Youden


class Mcc(Measure):
    name = "mcc"
    short = "MCC"
    title = "Matthews' correlation"
    least = -1.0
    needs_prevalence = True
    parts = (Youden(), Ppv(), Npv())
    places = 3

    def value(self, table: TwoByTwo) -> float | None:
        values = [part.value(table) for part in self.parts]
        return None if None in values else self.of_parts(values)

    def of_parts(self, values: Sequence[Any]) -> float:
        """Both factors have the sign of the correlation, so bounds of two signs give 0."""
        factors = values[0], values[1] + values[2] - 1
        return math.copysign(math.sqrt(max(factors[0] * factors[1], 0)), sum(factors)) + 0.0
