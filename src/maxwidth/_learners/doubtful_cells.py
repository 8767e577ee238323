"""Large columns are binned. This finds the bins that might hide a better cut, so that only those are sorted.

A bin with several values is a *coarse cell* of the tally: its counts are known, but not the order of its rows. So a
cut inside it has no exact cost, only a lower bound. Cuts that share one lower bound form a *slot*. Here are six
rows in three cells, with no margin:

    rows     1       2       4       5       7       8
    cells   [    0    ]     [    1    ]     [    2    ]
    slots     (1, 0)  (1, 1)  (2, 1)  (2, 2)  (3, 2)

In slot (a, b), the first a cells have some row below the cut, and the first b cells have no row above it. With a
margin, read "clear of the margin" for both. The lower bound is `cut_cost` at (a, b), which supposes the most
favourable order of the rows. It is exact unless cell a - 1 or cell b is coarse and the cut or its margin enters it.

Running the dynamic programme of `best_rules.py` over the slots, once from each end, gives a lower bound on the loss
of every rule with a cut in a given slot. If that exceeds the loss of a rule already found, the slot's cells need
not be sorted. Otherwise they are *doubtful*. A tie counts as doubtful, so that it is broken as it would be on
single values. For n cells and k cuts this takes O(nk) time and memory.
"""

from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array, kernel, steps
from maxwidth._columns.keys import Key, apart
from maxwidth._learners.best_rules import best_by_cuts
from maxwidth._learners.centring import Centring, mean_square, penalised
from maxwidth._learners.openings import cut_cost
from maxwidth._learners.problem import Prices, Problem
from maxwidth._tally.tally import Tally

# With more cuts than this the lower bounds would rule out few cells, so every coarse cell counts as doubtful.
_MOST_TRACKED = 16


class DoubtfulCells(NamedTuple):
    """`cells` marks the coarse cells in which a best rule may cut. Sorting them lowers the loss by at most `slack`."""

    cells: Array
    slack: float


class _Slots(NamedTuple):
    below: Array  # a
    above: Array  # b


def doubt_of_least_loss(tally: Tally, problem: Problem) -> DoubtfulCells:
    """The doubtful cells for `min-error`, which takes the least loss whatever the number of cuts."""
    least = best_by_cuts(tally, problem).loss.min()
    cells, slack = _doubt(tally, problem, np.full(len(problem.allowed), least))
    return DoubtfulCells(cells, min(slack, least))


def doubt_of_least_score(tally: Tally, problem: Problem) -> DoubtfulCells:
    """The doubtful cells for `auto`, which charges for each cut, so that more cuts need a lower loss to win."""
    unit = mean_square(tally, problem.prices)
    score = penalised(best_by_cuts(tally, problem).loss, unit).min() + problem.prices.tie
    charged = np.maximum(np.arange(len(problem.allowed)), 1) * np.sqrt(unit)
    room = np.maximum(score - charged * np.sqrt(unit), 0)
    roots = 2 * room / (charged + np.sqrt(charged**2 + 4 * room))  # of root**2 + charged * root = room
    return _doubt(tally, problem, np.where(room > 0, roots**2, -np.inf))


def centring_cells(tally: Tally, problem: Problem, moves: list[Centring]) -> Array:
    """The coarse cells that could weigh in these moves of `auto`."""
    cells = np.zeros(len(tally), dtype=bool)
    if moves:
        slots = slots_of(tally, problem.margin)
        for move in moves:
            ceiling = move.ceiling + problem.prices.tie
            _mark_cheap(slots, tally.mass, problem.prices, move.rises, move.cells, ceiling, cells)
    return cells & tally.coarse


def _doubt(tally: Tally, problem: Problem, ceilings: Array) -> DoubtfulCells:
    """The coarse cells in which some rule of k cuts could cut, and have a loss of at most `ceilings[k]`."""
    slots = slots_of(tally, problem.margin)
    constants = problem.constant_losses(tally)
    tracked = len(ceilings) <= _MOST_TRACKED + 1
    ahead = np.full((len(slots.below) + 1 if tracked else 2, len(ceilings) + 2, 2), np.inf)
    for cuts, first in np.argwhere(problem.allowed):
        last = (first + cuts) % 2
        ahead[len(slots.below) % len(ahead), cuts, last] = constants[last] - ceilings[cuts]
    for step in reversed(list(steps(len(slots.below), 2 * len(ceilings)))):
        _look_ahead(slots, step, tally.mass, problem.prices, ahead)
    cells = np.full(len(tally), not tracked)
    if tracked:
        _mark_doubtful(slots, tally.mass, problem.prices, ahead, cells)
    return DoubtfulCells(cells & tally.coarse, max(-float(ahead[0, 0].min()), 0.0))


def slots_of(tally: Tally, margin: Key) -> _Slots:
    """The slots that a cut passes through as it rises, while some row may be clear on each side."""
    below, above = np.empty(2 * len(tally), np.int64), np.empty(2 * len(tally), np.int64)
    size = _fill_slots(tally.low, tally.high, margin, below, above)
    return _Slots(below[:size], above[:size])


@kernel
def _fill_slots(low: Array, high: Array, margin: Key, below: Array, above: Array) -> int:
    size = a = b = 0
    while b < len(low):
        if a < len(low) and apart(low[a], high[b], margin):
            a += 1
        else:
            b += 1
        below[size], above[size] = a, b
        size += a > 0 and b < len(low)
    return size


@kernel
def _cost_bounds(mass: Array, prices: Prices, a: int, b: int, label: int) -> tuple[float, float]:
    """Lower bounds on the cost of one cut in slot (a, b), and of two, after a segment with this label.

    Two cuts inside one cell can at best correct all its rows of the other class. Three or more do no better.
    """
    price = prices.negative if label else prices.positive
    pair = -price * (mass[a, 1 - label] - mass[b, 1 - label]) if a > b else np.inf
    return cut_cost(mass, prices, label == 0, a, b), pair


@kernel
def _look_ahead(slots: _Slots, step: tuple[int, int], mass: Array, prices: Prices, ahead: Array) -> None:
    """The backward pass: set `ahead[slot, cuts so far, label]` to the least cost of the rest, less the rule's ceiling.

    If `ahead` has fewer lines than there are slots, they are reused, and only the first slot's result survives.
    """
    for slot in range(step[1] - 1, step[0] - 1, -1):
        here, after = slot % len(ahead), (slot + 1) % len(ahead)
        for label in range(2):
            one, two = _cost_bounds(mass, prices, slots.below[slot], slots.above[slot], label)
            for cuts in range(ahead.shape[1] - 2):
                ahead[here, cuts, label] = min(
                    ahead[after, cuts, label],
                    one + ahead[after, cuts + 1, 1 - label],
                    two + ahead[after, cuts + 2, label],
                )


@kernel
def _mark_doubtful(slots: _Slots, mass: Array, prices: Prices, ahead: Array, cells: Array) -> None:
    """The forward pass: mark the cells beside each slot through which some rule could come within its ceiling."""
    behind = np.full(ahead.shape[1:], np.inf)
    behind[0] = 0.0
    for slot in range(len(slots.below)):
        a, b, least = slots.below[slot], slots.above[slot], np.inf
        moves = _cost_bounds(mass, prices, a, b, 0), _cost_bounds(mass, prices, a, b, 1)
        for cuts in range(len(behind) - 3, -1, -1):  # downwards, so that no slot is used twice
            for label in range(2):
                one, two = behind[cuts, label] + moves[label][0], behind[cuts, label] + moves[label][1]
                least = min(
                    least, one + ahead[slot + 1, cuts + 1, 1 - label], two + ahead[slot + 1, cuts + 2, label]
                )
                behind[cuts + 1, 1 - label] = min(behind[cuts + 1, 1 - label], one)
                behind[cuts + 2, label] = min(behind[cuts + 2, label], two)
        if least <= 4 * prices.tie:
            cells[a - 1] = cells[b] = True


@kernel
def _mark_cheap(
    slots: _Slots,
    mass: Array,
    prices: Prices,
    rises: bool,
    within: tuple[int, int],
    ceiling: float,
    cells: Array,
) -> None:
    """Mark the cells beside each slot, `within` a first and a last cell, that costs at most `ceiling`."""
    for slot in range(len(slots.below)):
        a, b = slots.below[slot], slots.above[slot]
        if within[0] < a and b <= within[1] and cut_cost(mass, prices, rises, a, b) <= ceiling:
            cells[a - 1] = cells[b] = True
