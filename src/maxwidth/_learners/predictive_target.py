"""The cuts that are sure to meet a ppv or npv target: put the tally's rows in order, and walk down them.

`_bounds/walk.py` has the test. Rows that tie are put in a seeded random order. Where their order is not known, as
in a coarse cell, the wrong calls go first, which can only lose cuts. It takes O(n) time for n cells.
"""

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.seeds import generator
from maxwidth._bounds.walk import p_values, passing_ranks, starts
from maxwidth._learners.gaps import Gaps, gaps_of
from maxwidth._learners.problem import Problem
from maxwidth._tally.tally import Tally

# Beyond this many tied rows, the wrong calls go first there too.
_MOST_SHUFFLED = 2_000_000


def safe_cuts(
    tally: Tally, problem: Problem, rises: bool, name: str, target: float, delta: float, seed: int
) -> Gaps:
    """The cuts of one direction whose figure `name`, "ppv" or "npv", is above `target`."""
    gaps = gaps_of(tally, problem, rises, every=True)
    wanted = int(name == "ppv")
    order = slice(None, None, -1 if rises == bool(wanted) else 1)  # from the end at which the calls begin
    right, wrong = tally.class_rows[wanted] - gaps.lost[wanted], gaps.lost[1 - wanted]
    every = tally.count[-1:, [1 - wanted, wanted]]
    blocks = np.diff(np.column_stack([wrong, right])[order], axis=0, prepend=0, append=every)
    tied = np.zeros(len(blocks), dtype=bool) if problem.margin else ~tally.coarse[order] & blocks.all(axis=1)
    runs = passing_ranks(*_running_totals(blocks, tied, seed), target, delta)

    fewer, more = (
        _uncertain_rows(tally, gaps, rises, wanted) if problem.margin and not tally.exact else (0, 0)
    )
    safe = np.zeros(len(right), dtype=bool)
    for first, last in runs:
        safe |= (first <= right + wrong - fewer) & (right + wrong + more <= last)
    return Gaps(gaps.left[safe], gaps.right[safe], gaps.lost[:, safe])


def doubtful_ranks(
    tally: Tally, problem: Problem, rises: bool, name: str, target: float, delta: float
) -> Array:
    """The coarse cells beside a cut that would pass in the best order of their rows, and fail in the worst."""
    gaps = gaps_of(tally, problem, rises, every=True)
    wanted = int(name == "ppv")
    sizes = tally.sizes() * tally.coarse
    right, wrong = tally.class_rows[wanted] - gaps.lost[wanted], gaps.lost[1 - wanted]
    by_class = tally.cell_rows() * tally.coarse[:, None]
    near = by_class[gaps.left] + by_class[gaps.right]
    least = min((level for _, level in starts(tally.rows, target, delta)), default=delta)
    hopeful = p_values(right + near[:, wanted], np.maximum(wrong - near[:, 1 - wanted], 0), target) <= delta
    unsure = hopeful & (p_values(right - near[:, wanted], wrong + near[:, 1 - wanted], target) > least)
    return np.isin(np.arange(len(tally)), [gaps.left[unsure], gaps.right[unsure]]) & (sizes > 0)


def _running_totals(blocks: Array, tied: Array, seed: int) -> tuple[Array, Array]:
    """The rows so far, and the wrong calls among them, wherever one kind of call gives way to the other."""
    sizes = blocks.ravel()
    is_wrong = np.tile([1, 0], len(blocks))
    if 0 < blocks[tied].sum() <= _MOST_SHUFFLED:
        single = np.repeat(tied, 2)
        run = np.repeat(np.arange(len(sizes)), np.where(single, sizes, 1).astype(np.int64))
        shuffled = np.flatnonzero(single[run])
        luck = generator(seed, blocks[tied]).random(len(shuffled))
        run[shuffled] = run[shuffled][np.lexsort((luck, run[shuffled] // 2))]
        sizes = np.where(single[run], 1.0, sizes[run])
        is_wrong = is_wrong[run]
    used = sizes > 0
    return np.append(0, np.cumsum(sizes[used])), np.append(0, np.cumsum((sizes * is_wrong)[used]))


def _uncertain_rows(tally: Tally, gaps: Gaps, rises: bool, wanted: int) -> tuple[Array, Array]:
    """How many fewer rows, and how many more, a cut may flag than were counted.

    Each edge of its margin may split one coarse cell, all of whose rows were counted as lost.
    """
    rows = tally.cell_rows() * tally.coarse[:, None]
    below = int(not rises)
    after = np.searchsorted(tally.count[:, below], tally.count[gaps.left + 1, below], side="right") - 1
    before = np.searchsorted(tally.count[:, 1 - below], tally.count[gaps.right, 1 - below]) - 1
    spared = {below: rows[np.minimum(after, len(tally) - 1), below], 1 - below: rows[before, 1 - below]}
    return spared[1 - wanted], spared[wanted]
