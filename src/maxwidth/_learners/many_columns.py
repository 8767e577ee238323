"""`auto` or `min-error` on thousands of short columns in one compiled pass, which gives only each rule's counts.

It calls the kernels of `best_rules.py` and `centring.py` in the order in which those files do, with no margin. So the
rules are the same, and what it saves is Python's time between the kernels.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array, kernel, steps
from maxwidth._base.threads import in_threads
from maxwidth._learners.best_rules import fill_table, finish_table, trace_back
from maxwidth._learners.centring import centre_each, mean_square, penalise, room_for
from maxwidth._learners.openings import Openings, fill_turns
from maxwidth._learners.problem import Cuts, Prices, Problem
from maxwidth._tally.sorting import merge_classes
from maxwidth._tally.tally import Tally


class ColumnRules(NamedTuple):
    """An entry for each column. `auc` is for higher values being positive."""

    cuts: Array
    starts_positive: Array
    fp: Array
    tp: Array
    auc: Array


def learn_columns(
    negatives: Array, positives: Array, sizes: Array, problem_for: Callable[[Tally], Problem], centres: bool
) -> ColumnRules:
    """Each line of `negatives` and `positives` has a column's values of that class: `sizes` rising, then NaN."""
    distinct, which = np.unique(sizes, axis=0, return_inverse=True)
    tallies = [Tally.of_cells(np.zeros(1), np.zeros(1), one[None]) for one in distinct]
    problems = list(map(problem_for, tallies))
    terms = np.array(
        [(*one.prices, mean_square(tally, one.prices)) for tally, one in zip(tallies, problems, strict=True)]
    )
    terms = terms[which.ravel()]
    allowed = problems[0].allowed
    found = np.empty((len(sizes), 5))

    def learn(step: tuple[int, int]) -> None:
        part = slice(*step)
        _learn_each(
            negatives[part],
            positives[part],
            sizes[part],
            terms[part],
            allowed,
            centres,
            room_for(2 * rows),
            found[part],
        )

    rows = negatives.shape[1] + positives.shape[1]
    in_threads(learn, list(steps(len(sizes), 16 * rows * len(allowed))), rows * len(sizes))
    return ColumnRules(*found[:, :4].astype(np.int64).T, found[:, 4])  # type: ignore[call-arg]


@kernel
def _learn_each(
    negatives: Array,
    positives: Array,
    sizes: Array,
    terms: Array,
    allowed: Array,
    centres: bool,
    room: tuple[Openings, Array],
    found: Array,
) -> None:
    rows = negatives.shape[1] + positives.shape[1]
    values, count = np.empty(rows), np.empty((rows + 1, 2))
    for column in range(len(sizes)):
        own, others = sizes[column, 0], sizes[column, 1]
        cells = merge_classes(negatives[column, :own], positives[column, :others], values, count)
        prices, unit = Prices(terms[column, 0], terms[column, 1], terms[column, 2]), terms[column, 3]
        rule = _rule(values[:cells], count[: cells + 1], prices, unit, allowed, centres, room)
        pairs = 0.0
        for cell in range(cells):
            pairs += (count[cell + 1, 1] - count[cell, 1]) * (count[cell, 0] + count[cell + 1, 0]) / 2
        for place, figure in enumerate((*rule, pairs / (own * others))):
            found[column, place] = figure


@kernel
def _rule(
    values: Array,
    count: Array,
    prices: Prices,
    unit: float,
    allowed: Array,
    centres: bool,
    room: tuple[Openings, Array],
) -> tuple[float, float, float, float]:
    """The first four fields of `ColumnRules`."""
    turns = room[0]
    size = fill_turns(count, prices, turns)
    allowed = allowed[: size + 1]
    taken = np.zeros((size, (len(allowed) + 7) // 8), dtype=np.uint8)
    total, narrowest = np.full((2, len(allowed)), np.inf), np.full((2, len(allowed)), np.inf)
    total[0, 0] = total[1, 0] = 0.0
    fill_table(turns, (0, size), values, values, prices.tie, total, narrowest, taken)
    loss, ends_positive = np.full(len(allowed), np.inf), np.zeros(len(allowed), dtype=np.int64)
    constants = prices.positive * count[-1, 1], prices.negative * count[-1, 0]
    finish_table(total, narrowest, allowed, constants, prices.tie, loss, ends_positive)
    if centres:
        penalise(loss, unit)
    used, least = 0, loss.min()
    while loss[used] > least + prices.tie:
        used += 1
    chosen, last = np.empty(used, dtype=np.int64), ends_positive[used] == 1
    trace_back(taken, turns.rises[:size], last, chosen)
    best = Cuts(last != (used % 2 == 1), turns.left[chosen], turns.right[chosen])
    moved = Cuts(best.starts_positive, best.left.copy(), best.right.copy())
    helps = centres and centre_each(
        values, values, count, prices, 0.0, unit, constants, moved, np.empty(used), room
    )
    cuts, fp, tp = moved if helps else best, 0.0, 0.0
    for segment in range(1 - cuts.starts_positive, used + 1, 2):
        start = cuts.right[segment - 1] if segment else 0
        end = cuts.right[segment] if segment < used else len(values)
        fp, tp = fp + count[end, 0] - count[start, 0], tp + count[end, 1] - count[start, 1]
    return 1.0 * used, 1.0 * cuts.starts_positive, fp, tp
