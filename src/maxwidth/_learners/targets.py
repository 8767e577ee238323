"""One cut that is guaranteed to meet targets, and is as good as it can be otherwise.

A target is fixed before the rows are seen, so it can be tested more sharply than the search bound allows;
docs/targets.md has the proofs. It takes O(n) time for n cells, and O(n log n) for a ppv or npv. Ties go to the
lesser loss, then to higher values being positive, then to the lower cut.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._bounds.binomial import upper_limit
from maxwidth._columns.scale import Scale
from maxwidth._learners.openings import clear_pairs
from maxwidth._learners.placement import place
from maxwidth._learners.problem import Cuts, Problem
from maxwidth._learners.ranks import RankCut, rank_cuts
from maxwidth._rules.segments import Segments
from maxwidth._tally.tally import Tally

# Each target, and the class whose rows it wants to be right: 1 for the positives.
TARGETS = {"sensitivity": 1, "specificity": 0, "ppv": 0, "npv": 1}
CLASS_TARGETS = ("specificity", "sensitivity")


class ChosenRule(NamedTuple):
    """A rule, and the bounds that it was chosen to meet, if they are sharper than the search bounds."""

    segments: Segments
    bounds: Mapping[str, float]


@dataclass(frozen=True)
class TargetTest:
    """Targets, with at most one of ppv and npv, and the delta with which each is tested in each direction."""

    levels: Mapping[str, float]
    delta: float

    def allowances(self, tally: Tally) -> list[int]:
        """The most (negative, positive) rows that a cut may lose; -1 if a class has too few for its target."""
        return [
            most_errors(rows, self.levels[name], self.delta) if name in self.levels else rows
            for name, rows in zip(CLASS_TARGETS, tally.class_rows, strict=True)
        ]

    @property
    def predictive(self) -> str | None:
        return next((name for name in self.levels if name not in CLASS_TARGETS), None)


class _Offer(NamedTuple):
    standing: tuple[float, float]
    rule: Cuts | RankCut


def most_errors(rows: int, level: float, delta: float) -> int:
    """The largest e with U(e, rows, delta) <= 1 - level, or -1."""
    return bisect_left(range(rows), True, key=lambda e: upper_limit(e, rows, math.log(delta)) > 1 - level) - 1


def free_class(levels: Mapping[str, float]) -> int | None:
    """The class that no target looks after, whose losses are then to be as few as possible."""
    guarded = {TARGETS[name] for name in levels}
    return 1 - guarded.pop() if len(guarded) == 1 else None


def directions(problem: Problem) -> list[bool]:
    """Whether the cut rises, for each direction that is allowed."""
    return [rises for rises in (True, False) if problem.allowed[1, int(not rises)]]


def meet_targets(tally: Tally, scale: Scale, problem: Problem, request: TargetTest) -> ChosenRule | None:
    allowed = request.allowances(tally)
    offers = _rank_offers if request.predictive else _gap_offers
    best = min(offers(tally, problem, request, allowed), key=lambda offer: offer.standing, default=None)
    if best is None:
        return None
    bounds = {
        name: 1 - upper_limit(errors, rows, math.log(request.delta))
        for name, errors, rows in zip(CLASS_TARGETS, allowed, tally.class_rows, strict=True)
        if name in request.levels
    }
    if isinstance(best.rule, Cuts):
        return ChosenRule(place(best.rule, tally, scale, problem.margin), bounds)
    assert request.predictive is not None
    cut = best.rule
    segments = Segments(scale.as_keys([cut.low]), scale, not cut.rises, np.array([not cut.from_top]))
    return ChosenRule(segments, bounds | {request.predictive: cut.bound})


def _gap_offers(tally: Tally, problem: Problem, request: TargetTest, allowed: list[int]) -> Iterator[_Offer]:
    """The rules with no cut, and then the best cut in each direction that loses no more than is allowed."""
    negatives, positives = tally.class_rows
    for positive, lost in ((True, (negatives, 0)), (False, (0, positives))):
        if lost[0] <= allowed[0] and lost[1] <= allowed[1]:
            yield _Offer(_standing(np.array(lost), problem, request), Cuts.none(positive))
    pairs = clear_pairs(tally, problem)
    for rises in directions(problem):
        left, right = pairs.left[pairs.rises == rises], pairs.right[pairs.rises == rises]
        below = int(not rises)
        losses = np.empty((2, len(left)))
        losses[below] = tally.count[-1, below] - tally.count[left + 1, below]
        losses[1 - below] = tally.count[right, 1 - below]
        passing = np.flatnonzero((losses[0] <= allowed[0]) & (losses[1] <= allowed[1]))
        if len(passing):
            best = passing[np.lexsort(_standing(losses[:, passing], problem, request)[::-1])[0]]
            yield _Offer(
                _standing(losses[:, best], problem, request), Cuts(not rises, left[[best]], right[[best]])
            )


def _rank_offers(tally: Tally, problem: Problem, request: TargetTest, allowed: list[int]) -> Iterator[_Offer]:
    for rises in directions(problem):
        cut = next(
            (cut for cut in hopeful_ranks(tally, problem, request, allowed, rises) if cut.settled), None
        )
        if cut is not None:
            yield _Offer(_standing(np.array(cut.lost), problem, request), cut)


def hopeful_ranks(
    tally: Tally, problem: Problem, request: TargetTest, allowed: list[int], rises: bool
) -> Iterator[RankCut]:
    """The cuts on ranks that meet every target, or on coarse cells still may, from the most rows beyond."""
    assert request.predictive is not None
    for cut in rank_cuts(tally, problem.margin, rises, request.predictive == "ppv", request.delta):
        if (
            cut.bound >= request.levels[request.predictive]
            and cut.lost[0] <= allowed[0]
            and cut.lost[1] <= allowed[1]
        ):
            yield cut


def _standing(lost: Array, problem: Problem, request: TargetTest) -> tuple[float, float]:
    loss = problem.prices.negative * lost[0] + problem.prices.positive * lost[1]
    free = free_class(request.levels)
    return loss if free is None else lost[free], loss
