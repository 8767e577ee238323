"""The cuts that are sure to meet a ppv or npv target: put the tally's rows in order, and walk down them.

`_bounds/walk.py` has the test. Rows that tie are put in a seeded random order. Where their order is not known, as
in a coarse cell, the wrong calls go first, which can only lose cuts. It takes O(n) time for n cells.
"""

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.seeds import generator
from maxwidth._bounds.walk import passes, passing_ranks, starts
from maxwidth._learners.gaps import Gaps, gaps_of
from maxwidth._learners.problem import Problem
from maxwidth._tally.tally import Tally

# Beyond this many tied rows, the wrong calls go first there too.
_MOST_SHUFFLED = 2_000_000


def safe_cuts(
    tally: Tally, problem: Problem, rises: bool, name: str, target: float, delta: float, seed: int | None
) -> Gaps:
    """The cuts of one direction whose figure `name`, "ppv" or "npv", is above `target`.

    With no `seed`, they are those that pass in any order of the tied rows.
    """
    gaps = gaps_of(tally, problem, rises, every=True)
    wanted = int(name == "ppv")
    right, wrong = _calls(tally, gaps, wanted)
    blocks, tied = _blocks(tally, problem, gaps, rises, wanted)
    # Among the few cells of a coarse tally, to find that no order matters is far quicker than to draw one.
    if seed is not None and tied.any() and (tally.exact or _order_matters(blocks, tied, target, delta)):
        sizes, is_wrong = _shuffled(blocks, tied, seed)
    else:
        sizes, is_wrong = _wrong_first(blocks)
    runs = _walk(sizes, is_wrong, target, delta)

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
    right, wrong = _calls(tally, gaps, wanted)
    by_class = tally.cell_rows() * tally.coarse[:, None]
    near = by_class[gaps.left] + by_class[gaps.right]
    least = min((level for _, level in starts(tally.rows, target, delta)), default=delta)
    hopeful = passes(right + near[:, wanted], np.maximum(wrong - near[:, 1 - wanted], 0), target, delta)
    unsure = hopeful & ~passes(right - near[:, wanted], wrong + near[:, 1 - wanted], target, least)
    blocks, reach = _blocks(tally, problem, gaps, rises, wanted)[0], near.sum(axis=1)
    for first, last in _walk(*_wrong_first(blocks), target, delta):  # these ranks pass in any order
        unsure &= (right + wrong - reach < first) | (last < right + wrong + reach)
    return np.isin(np.arange(len(tally)), [gaps.left[unsure], gaps.right[unsure]]) & tally.coarse


def could_pass(tally: Tally, gaps: Gaps, name: str, target: float, delta: float) -> Array:
    """Which cuts would pass if the walk reached them with all of delta."""
    return passes(*_calls(tally, gaps, int(name == "ppv")), target, delta)


def turns_on_ties(
    tally: Tally, problem: Problem, rises: bool, name: str, target: float, delta: float
) -> bool:
    """Whether some cut passes in the best order of the tied rows, and fails in the worst."""
    gaps = gaps_of(tally, problem, rises, every=True)
    return _order_matters(*_blocks(tally, problem, gaps, rises, int(name == "ppv")), target, delta)


def _calls(tally: Tally, gaps: Gaps, wanted: int) -> tuple[Array, Array]:
    """Each cut's right and wrong calls of the class `wanted`."""
    return tally.class_rows[wanted] - gaps.lost[wanted], gaps.lost[1 - wanted]


def _blocks(tally: Tally, problem: Problem, gaps: Gaps, rises: bool, wanted: int) -> tuple[Array, Array]:
    """The (wrong, right) calls that each cut adds to the one before, and which of these blocks are to be shuffled."""
    order = slice(None, None, -1 if rises == bool(wanted) else 1)  # from the end at which the calls begin
    right, wrong = _calls(tally, gaps, wanted)
    every = tally.count[-1:, [1 - wanted, wanted]]
    blocks = np.diff(np.column_stack([wrong, right])[order], axis=0, prepend=0, append=every)
    tied = np.zeros(len(blocks), dtype=bool) if problem.margin else ~tally.coarse[order] & blocks.all(axis=1)
    return blocks, tied & (blocks[tied].sum() <= _MOST_SHUFFLED)


def _wrong_first(blocks: Array) -> tuple[Array, Array]:
    """The sizes of the stretches of like calls, and which of them are wrong."""
    return blocks.ravel(), np.tile([True, False], len(blocks))


def _walk(sizes: Array, is_wrong: Array, target: float, delta: float) -> list[tuple[int, int]]:
    used = sizes > 0
    sizes, is_wrong = sizes[used], is_wrong[used]
    return passing_ranks(
        np.append(0, sizes.cumsum()), np.append(0, (sizes * is_wrong).cumsum()), target, delta
    )


def _order_matters(blocks: Array, tied: Array, target: float, delta: float) -> bool:
    """Moving a right call ahead of a wrong one never loses a cut, so the two extreme orders tell."""
    if not tied.any():
        return False
    postponed = np.outer(tied, [1, 0]) * blocks
    right_first = np.hstack([blocks - postponed, postponed]).reshape(-1, 2)
    ranks = blocks.sum(axis=1).cumsum()
    most, fewest = (
        sum(
            np.count_nonzero((first <= ranks) & (ranks <= last))
            for first, last in _walk(*_wrong_first(order), target, delta)
        )
        for order in (right_first, blocks)
    )
    return bool(most > fewest)


def _shuffled(blocks: Array, tied: Array, seed: int) -> tuple[Array, Array]:
    """As `_wrong_first`, but each tied row is a stretch of its own, in a random order."""
    sizes, single = blocks.ravel(), np.repeat(tied, 2)
    run = np.repeat(np.arange(len(sizes)), np.where(single, sizes, 1).astype(np.int64))
    shuffled = np.flatnonzero(single[run])
    luck = generator(seed, blocks[tied]).random(len(shuffled))
    run[shuffled] = run[shuffled][np.lexsort((luck, run[shuffled] // 2))]
    return np.where(single[run], 1.0, sizes[run]), run & 1 == 0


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
