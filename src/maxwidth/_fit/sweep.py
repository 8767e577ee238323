"""Targets that no sharp test covers: sweep the cost ratio, and keep the best rule whose search bounds pass."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from maxwidth._columns.scale import Scale
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.certificate import figure
from maxwidth._evidence.counts import Counts, count_on_tally
from maxwidth._fit.options import Options
from maxwidth._learners.best_rules import best_by_cuts
from maxwidth._learners.placement import place
from maxwidth._learners.problem import class_prices
from maxwidth._learners.targets import CLASS_TARGETS, ChosenRule, free_class
from maxwidth._rules.segments import Segments
from maxwidth._tally.tally import Tally

# The cost of losing all the positives, in units of losing all the negatives.
_RATIOS = (1e-9, *np.geomspace(1e-3, 1e3, 73), 1e9)


class Swept(NamedTuple):
    segments: Segments
    counts: Counts


def swept_rules(tally: Tally, scale: Scale, options: Options) -> list[Swept]:
    """The distinct best rules, over the cost ratios and the numbers of cuts."""
    problem, found = options.problem(tally, scale), {}
    for ratio in _RATIOS:
        prices = class_prices(tally, ratio, 0.5)
        best = best_by_cuts(tally, replace(problem, prices=prices))
        before = np.append(np.inf, np.minimum.accumulate(best.loss)[:-1])
        for count in np.flatnonzero(best.loss < before - prices.tie):
            cuts = best.cuts(int(count))
            found[cuts.starts_positive, cuts.left.tobytes(), cuts.right.tobytes()] = cuts
    placed = (place(cuts, tally, scale, problem.margin) for cuts in found.values())
    return [Swept(segments, count_on_tally(segments, scale, options.margin, tally)) for segments in placed]


def best_swept(
    rules: list[Swept], options: Options, levels: Mapping[str, float], times: float = 1
) -> ChosenRule | None:
    """The rule to take if each row stood for `times` rows. All its targets hold together."""
    jointly = options.terms.shared(len(levels))
    passing = []
    for segments, counts in rules:
        counts, basis = Counts(*(round(count * times) for count in counts)), Search(len(segments.keys))
        if all((figure(name, counts, basis, jointly).bound or 0) >= level for name, level in levels.items()):
            passing.append((guaranteed_loss(counts, basis, options), segments))
    return ChosenRule(min(passing, key=lambda pair: pair[0])[1], {}) if passing else None


def guaranteed_loss(counts: Counts, basis: Basis, options: Options) -> tuple[float, float]:
    """What the options ask to minimise, at its bound and then as observed. It ranks rules and columns."""
    free = free_class(options.targets)
    if free is None and options.objective == "error" and options.cost_ratio == 1:
        error = figure("error", counts, basis, options.terms)
        return (1.0 if error.bound is None else error.bound), error.worst_case or 0.0
    share = options.steering_prevalence or counts.positives / counts.rows
    prices = (1 - share, share * options.cost_ratio) if free is None else (1 - free, free)
    figures = [figure(name, counts, basis, options.terms) for name in CLASS_TARGETS]
    return (
        sum(price * (1 - (one.bound or 0)) for price, one in zip(prices, figures, strict=True)),
        sum(price * (1 - (one.worst_case or 0)) for price, one in zip(prices, figures, strict=True)),
    )
