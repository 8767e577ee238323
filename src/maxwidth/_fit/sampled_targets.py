"""Meet targets on rows with sampling weights. docs/proofs/units.md has the proof.

Each target only gets harder as the cut moves one way, so the cuts that pass it are found by bisection, and each is
tested as if it had been fixed beforehand. That takes time n log n for n rows.
"""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from maxwidth._columns.scale import Scale
from maxwidth._evidence.bases.target import Target
from maxwidth._evidence.certificate import FIGURES
from maxwidth._fit.options import Options
from maxwidth._fit.units import counted_in_units
from maxwidth._learners.gaps import Gaps, every_gap, gaps_of
from maxwidth._learners.placement import place
from maxwidth._learners.problem import Cuts, Problem
from maxwidth._learners.targets import BUDGET, ChosenRule, directions, free_class
from maxwidth._rules.segments import Segments
from maxwidth._sources.source import Source
from maxwidth._tally.tally import Tally


def meet_in_a_sample(
    tally: Tally, scale: Scale, options: Options, source: Source, levels: Mapping[str, float], times: float
) -> ChosenRule | None:
    """The best cut that passes, if each row stood for `times` rows. The tally's counts are the rows' weights."""
    problem = options.problem(tally, scale)
    terms = replace(
        options.terms, confidence=1 - Target.level(options.terms, len(levels), False), searches=1, groups=1
    )

    def bound(name: str, cut: Segments) -> float:
        counts, basis = counted_in_units(cut, source, terms, held_out=True)
        found = replace(basis, times=basis.times * times).bound(FIGURES[name], counts, terms)
        return float(name == BUDGET) if found is None else found

    def passes(name: str, cut: Segments) -> bool:
        return (1 - bound(name, cut) if name == BUDGET else bound(name, cut)) >= levels[name]

    found = []
    for rises in directions(problem):
        gaps = (every_gap if BUDGET in levels else gaps_of)(tally, problem, rises)
        cut_in = partial(_cut, tally, problem, gaps, rises)
        passing = range(len(gaps.left))
        for name in levels:
            # From the end at which the target is easiest.
            order = passing if (name == "sensitivity") == rises else passing[::-1]
            kept = order[: bisect_left(order, True, key=partial(_fails, passes, name, cut_in))]
            passing = kept if order is passing else kept[::-1]
        if passing:
            lost, free = gaps.lost[:, passing], free_class(levels)
            loss = problem.prices.negative * lost[0] + problem.prices.positive * lost[1]
            first = loss if free is None else lost[free]
            best = int(np.lexsort((loss, first))[0])
            found.append(((first[best], loss[best]), cut_in(passing[best])))
    if not found:
        return None
    # Only the targets themselves were tested at this level, so it is they that are guaranteed.
    bounds = {name: round(1 - level, 12) if name == BUDGET else level for name, level in levels.items()}
    return ChosenRule(min(found, key=lambda one: one[0])[1], bounds)


def _fails(
    passes: Callable[[str, Segments], bool], name: str, cut_in: Callable[[int], Segments], gap: int
) -> bool:
    return not passes(name, cut_in(gap))


def _cut(tally: Tally, problem: Problem, gaps: Gaps, rises: bool, gap: int) -> Segments:
    cuts = Cuts(not rises, gaps.left[gap : gap + 1], gaps.right[gap : gap + 1])
    return place(cuts, tally, problem.scale, problem.margin)
