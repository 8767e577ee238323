"""The cut, or the range, that meets some targets, in the population or on these rows, and is the best otherwise.

A target is fixed before the rows are seen, so it can be tested more sharply than a search allows;
docs/proofs/targets.md has the proofs. It takes O(n log n) time at most for n cells. Ties go to the lesser loss, then
to fewer cuts, then to higher values being positive, then to the lower cut.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._bounds.class_targets import Kept, most_errors, target_bound
from maxwidth._evidence.figures.measure import ROUNDING
from maxwidth._learners.gaps import Gaps, best_cases, every_gap, flagged_in, gaps_of
from maxwidth._learners.placement import place
from maxwidth._learners.predictive_target import could_pass, safe_cuts
from maxwidth._learners.problem import Cuts, Problem, class_prices
from maxwidth._learners.range_target import best_ranges
from maxwidth._rules.segments import Segments
from maxwidth._tally.tally import Tally

# Each target, and the class whose rows it wants to be right: 1 for the positives.
TARGETS = {"sensitivity": 1, "specificity": 0, "ppv": 0, "npv": 1, "flagged": 0}
BUDGET = "flagged"
CLASS_TARGETS = ("specificity", "sensitivity")
# So that 9 rows of 10 meet a target of 0.9, whatever the rounding.
_SLACK = 2.0**-50


class ChosenRule(NamedTuple):
    """A rule, and the bounds that it was chosen to meet, if they are sharper than the search bounds."""

    segments: Segments
    bounds: Mapping[str, float]


@dataclass(frozen=True)
class TargetTest:
    """Targets, with at most one of ppv and npv, and the delta with which each is tested in each direction.

    For a range, `between` is the class that lies between the cuts. `seed` orders tied rows, or None puts them in
    the worst order. If `observed`, the targets need only hold on these rows, at the `prevalence` if one is stated,
    and one cut may have any of them.
    """

    levels: Mapping[str, float]
    delta: float
    between: int | None = None
    seed: int | None = 0
    observed: bool = False
    prevalence: float | None = None

    @property
    def predictive(self) -> str | None:
        """The ppv or npv target that takes a test of its own."""
        return next((name for name in self.levels if name in ("ppv", "npv") and not self.observed), None)

    def kept(self, label: int) -> Kept:
        return "beside" if self.between is None else "between" if label == self.between else "beyond"

    def allowances(self, tally: Tally) -> list[float]:
        """The most (negative, positive) rows that a rule may lose; -1 if a class has too few for its target."""
        if self.observed:
            sizes = zip(CLASS_TARGETS, tally.count[-1].tolist(), strict=True)
            return [
                rows * (1 - self.levels.get(name, 0) + _SLACK) if rows or name not in self.levels else -1
                for name, rows in sizes
            ]
        return [
            most_errors(rows, self.levels[name], self.delta, self.kept(label))
            if name in self.levels
            else rows
            for label, (name, rows) in enumerate(zip(CLASS_TARGETS, tally.class_rows, strict=True))
        ]

    def budget(self, tally: Tally) -> float:
        """The most rows that a rule may flag; -1 if there are too few for the target."""
        if BUDGET not in self.levels or self.observed:
            return tally.count[-1].sum() * (1 - self.levels.get(BUDGET, 0) + _SLACK)
        return most_errors(tally.rows, self.levels[BUDGET], self.delta)

    def bounds(self, tally: Tally) -> dict[str, float]:
        """What is guaranteed of a rule that passes."""
        if self.observed:
            return {}
        allowances = self.allowances(tally)
        bounds = dict(self.levels) | {
            name: 1 - target_bound(allowances[label], tally.class_rows[label], self.delta, self.kept(label))
            for label, name in enumerate(CLASS_TARGETS)
            if name in self.levels
        }
        if BUDGET in bounds:
            bounds[BUDGET] = target_bound(self.budget(tally), tally.rows, self.delta)
        return bounds

    def within_budget(self, tally: Tally, offers: "_Offers") -> Array | bool:
        if BUDGET not in self.levels:
            return True
        sizes = tally.count[-1]
        if len(offers.left):
            flagged = flagged_in(tally, offers.left[0], offers.right[0], not offers.starts_positive)
        else:
            flagged = sizes[:, None] * offers.starts_positive
        weights = class_prices(tally, 1.0, self.prevalence)[:2] if self.prevalence else np.ones(2)
        return weights @ flagged <= self.budget(tally) + ROUNDING

    def seen_to_hold(self, tally: Tally, lost: Array) -> Array | bool:
        """Which rules, that lose these (negative, positive) rows, meet the observed targets on the ppv and npv."""
        sizes = tally.count[-1]
        holds = True
        if not self.observed:
            return holds
        weights = (
            np.array([1 - self.prevalence, self.prevalence]) * sizes[::-1] if self.prevalence else np.ones(2)
        )
        for name in self.levels.keys() & {"ppv", "npv"}:
            called = int(name == "ppv")
            right = weights[called] * (sizes[called] - lost[called])
            wrong = weights[1 - called] * lost[1 - called]
            holds &= (right > 0) & (right >= (self.levels[name] - _SLACK) * (right + wrong))
        return holds


class _Offers(NamedTuple):
    """Rules of one shape. `left` and `right` have a line for each cut."""

    starts_positive: bool
    left: Array
    right: Array
    lost: Array


def free_class(levels: Mapping[str, float]) -> int | None:
    """The class that no target looks after, whose losses are then to be as few as possible."""
    guarded = {TARGETS[name] for name in levels}
    return 1 - guarded.pop() if len(guarded) == 1 else None


def directions(problem: Problem) -> list[bool]:
    """Whether the cut rises, for each direction that is allowed."""
    return [rises for rises in (True, False) if problem.allowed[1, int(not rises)]]


def meet_targets(tally: Tally, problem: Problem, test: TargetTest) -> ChosenRule | None:
    """None if no rule passes. The tally's counts may be fractions, as they are for clusters."""
    allowances = test.allowances(tally)
    if (best := _best(tally, problem, test, allowances)) is None:
        return None
    rule = place(best[1], tally, problem.scale, problem.margin)
    return ChosenRule(rule, test.bounds(tally))


def passing_gaps(tally: Tally, problem: Problem, test: TargetTest, rises: bool) -> Gaps:
    """Every gap in which a cut of one direction passes."""
    if (name := test.predictive) is None:
        gaps = gaps_of(tally, problem, rises, every=True)
    else:
        gaps = safe_cuts(tally, problem, rises, name, test.levels[name], test.delta, test.seed)
    offers = _Offers(not rises, gaps.left[None], gaps.right[None], gaps.lost)
    passing = _passes(tally, test, test.allowances(tally), offers)
    return Gaps(gaps.left[passing], gaps.right[passing], gaps.lost[:, passing])


def doubtful_for_targets(tally: Tally, problem: Problem, test: TargetTest) -> Array:
    """The coarse cells in which one cut could pass, and do as well as the best between cells. No range is looked at."""
    allowances = test.allowances(tally)
    cells = np.zeros(len(tally), dtype=bool)
    standing, cuts = _best(tally, problem, test, allowances) or ([np.inf] * 3, Cuts.none(False))
    cells[cuts.left] = cells[cuts.right] = True
    for rises in directions(problem):
        gaps = best_cases(tally, problem, rises)
        offers = _Offers(not rises, gaps.left[None], gaps.right[None], gaps.lost)
        first, second, _ = _standing(problem, test, offers)
        tie = 4 * problem.prices.tie
        hopeful = (first < standing[0] - tie) | ((first <= standing[0] + tie) & (second <= standing[1] + tie))
        hopeful &= _passes(tally, test, allowances, offers)
        if name := test.predictive:
            hopeful &= could_pass(tally, gaps, name, test.levels[name], test.delta)
        cells[gaps.left[hopeful]] = cells[gaps.right[hopeful]] = True
    return cells & tally.coarse


def _best(
    tally: Tally, problem: Problem, test: TargetTest, allowances: list[float]
) -> tuple[list[float], Cuts] | None:
    found = []
    for offers in _offers(tally, problem, test, [errors + ROUNDING for errors in allowances]):
        if len(passing := np.flatnonzero(_passes(tally, test, allowances, offers))):
            standing = _standing(problem, test, offers)
            least = passing[standing[0][passing] == standing[0][passing].min()]
            best = least[np.lexsort([key[least] for key in standing[:0:-1]])[0]]
            cuts = Cuts(offers.starts_positive, offers.left[:, best], offers.right[:, best])
            found.append(([key[best] for key in standing], cuts))
    return min(found, key=lambda pair: pair[0], default=None)


def _passes(tally: Tally, test: TargetTest, allowances: list[float], offers: _Offers) -> Array:
    within = (offers.lost[0] <= allowances[0] + ROUNDING) & (offers.lost[1] <= allowances[1] + ROUNDING)
    return within & test.within_budget(tally, offers) & test.seen_to_hold(tally, offers.lost)


def _standing(problem: Problem, test: TargetTest, offers: _Offers) -> tuple[Array, Array, Array]:
    """Less is better, and the first counts most."""
    loss = problem.prices.negative * offers.lost[0] + problem.prices.positive * offers.lost[1]
    free = free_class(test.levels)
    return loss if free is None else offers.lost[free], loss, np.full(len(loss), len(offers.left))


def _offers(tally: Tally, problem: Problem, test: TargetTest, allowed: list[float]) -> Iterator[_Offers]:
    if test.between is not None:
        free = free_class(test.levels)
        prices = problem.prices[:2] if free is None else (1.0 - free, float(free))
        yield _Offers(not test.between, *best_ranges(tally, problem, test.between, allowed, prices))
        return
    if (name := test.predictive) is None:
        no_cuts = np.empty((0, 1), dtype=np.int64)
        for positive in (True, False):
            yield _Offers(positive, no_cuts, no_cuts, (tally.count[-1] * [positive, not positive])[:, None])
    for rises in directions(problem):
        if name is None:
            gaps = (every_gap if BUDGET in test.levels else gaps_of)(tally, problem, rises)
        else:
            gaps = safe_cuts(tally, problem, rises, name, test.levels[name], test.delta, test.seed)
        yield _Offers(not rises, gaps.left[None], gaps.right[None], gaps.lost)
