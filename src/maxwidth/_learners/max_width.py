"""Algorithm MW (Anthony and Ratsaby, section 4.1): cut between all neighbours whose labels differ.

No rule has a greater sample width. It takes O(n) time and memory for n cells, and has no ties to break.
Where the paper is silent: one class gives no cuts, and a value with both labels has no answer.
"""

import numpy as np

from maxwidth._base.compiled import Array, kernel
from maxwidth._base.errors import InputError
from maxwidth._columns.scale import Scale
from maxwidth._learners.learner import Learner, Plan
from maxwidth._learners.problem import Cuts, Problem
from maxwidth._tally.tally import Tally


class MaxWidth(Learner):
    name = "max-width"
    sentence = "by maximising the sample width (Algorithm MW of Anthony and Ratsaby, 2006)"
    best_on_rows = True

    def cuts(self, tally: Tally, problem: Problem) -> Cuts:
        return max_width(tally, problem.scale)

    def plan(self, tally: Tally, problem: Problem, settled: bool) -> Plan:
        mixed = tally.coarse & np.all(tally.cell_rows() > 0, axis=1)
        return Plan(mixed, mixed)


def max_width(tally: Tally, scale: Scale) -> Cuts:
    changes = np.empty(len(tally), dtype=np.int64)
    size, mixed = _label_changes(tally.count, changes)
    if mixed >= 0:
        low, high = scale.text(tally.low[mixed]), scale.text(tally.high[mixed])
        cause = f"The value {low} carries both labels, so no rule gets every row right, and max-width has no answer."
        if low != high:
            cause = (
                f"Both labels occur between {low} and {high}, and the scans of this table ran out before they "
                "told those values apart. In memory, max-width may have an answer."
            )
        raise InputError(f"{cause} Use the default method, 'auto'.")
    return Cuts(bool(tally.count[1, 1]), changes[:size] - 1, changes[:size])


@kernel
def _label_changes(count: Array, changes: Array) -> tuple[int, int]:
    """List the cells whose label differs from the one before. Return how many, and the first with both, or -1."""
    size, was_positive = 0, count[1, 1] > 0
    for cell in range(len(count) - 1):
        positive = count[cell + 1, 1] > count[cell, 1]
        if positive and count[cell + 1, 0] > count[cell, 0]:
            return 0, cell
        if positive != was_positive:
            changes[size] = cell
            size += 1
        was_positive = positive
    return size, -1
