"""Targets that no sharp test covers: sweep the cost ratio, and keep the best rule whose search bounds pass."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from maxwidth._columns.scale import Scale
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.certificate import FIGURES
from maxwidth._evidence.counts import Counts, count_on_tally
from maxwidth._evidence.figures.measure import Measure
from maxwidth._fit.options import Options
from maxwidth._fit.units import counted_in_units
from maxwidth._learners.best_rules import best_by_cuts
from maxwidth._learners.gaps import every_gap, flagged_in
from maxwidth._learners.placement import place
from maxwidth._learners.problem import Cuts, Problem, class_prices
from maxwidth._learners.targets import CLASS_TARGETS, ChosenRule, directions, free_class
from maxwidth._rules.segments import Segments
from maxwidth._sources.source import Source
from maxwidth._tally.tally import Tally

# The cost of losing all the positives, in units of losing all the negatives.
_RATIOS = (1e-9, *np.geomspace(1e-3, 1e3, 73), 1e9)
# With clusters the tally only estimates a rule's bounds. The best of those that come this near are counted.
_NEAR, _MOST_COUNTED = 0.03, 16
_NEAR_A_BUDGET = 100


class Swept(NamedTuple):
    segments: Segments
    counts: Counts
    basis: Basis


def swept_rules(tally: Tally, scale: Scale, options: Options) -> list[Swept]:
    """The distinct best rules, over the cost ratios and the numbers of cuts."""
    problem = options.problem(tally, scale)
    found = {}
    for ratio in _RATIOS:
        prices = class_prices(tally, ratio, 0.5)
        best = best_by_cuts(tally, replace(problem, prices=prices))
        before = np.append(np.inf, np.minimum.accumulate(best.loss)[:-1])
        for count in np.flatnonzero(best.loss < before - prices.tie):
            cuts = best.cuts(int(count))
            found[cuts.starts_positive, cuts.left.tobytes(), cuts.right.tobytes()] = cuts
    tried = list(found.values())
    if options.kept_range:
        tried = [cuts for cuts in tried if len(cuts.left) >= 2]
        tried += _narrower_ranges(tally, problem) if options.max_flagged else ()
    elif options.max_flagged:
        tried += _around_the_budget(tally, problem, options)
    placed = (place(cuts, tally, scale, problem.margin) for cuts in tried)
    rules = []
    compact = cache(tally.compact)
    for segments in placed:
        counts = count_on_tally(segments, scale, options.margin, tally)
        rules.append(Swept(segments, counts, search_basis(segments, counts, options, compact)))
    return rules


def _around_the_budget(tally: Tally, problem: Problem, options: Options) -> Iterator[Cuts]:
    """A budget may be best spent on a cut that is the best at no cost ratio, as when the classes lie apart."""
    weights = class_prices(tally, 1.0, options.prevalence)[:2]
    for rises in directions(problem):
        gaps = every_gap(tally, problem, rises)
        flagged = flagged_in(tally, gaps.left, gaps.right, rises).T @ weights / (tally.count[-1] @ weights)
        wanted = np.linspace(0, options.max_flagged or 0, _NEAR_A_BUDGET)
        for gap in np.unique([np.abs(flagged - share).argmin() for share in wanted] if len(flagged) else []):
            yield Cuts(not rises, gaps.left[gap : gap + 1], gaps.right[gap : gap + 1])


def _narrower_ranges(tally: Tally, problem: Problem) -> Iterator[Cuts]:
    """The best range, flagging less and less at both its cuts alike, for a budget that cannot pay for all of it."""
    best = best_by_cuts(tally, replace(problem, prices=class_prices(tally, 1.0, 0.5)))
    if not best.loss[2] < best.loss[1]:
        return
    cuts = best.cuts(2)
    passed = tally.count.sum(axis=1)
    own = passed[cuts.left + 1]
    ends = np.array([0, passed[-1]]) if cuts.starts_positive else np.full(2, own.mean())
    lower, upper = (every_gap(tally, problem, cuts.rises(index)) for index in (0, 1))
    for kept in np.linspace(0, 1, _NEAR_A_BUDGET):
        first, second = (
            np.abs(passed[gaps.left + 1] - rows).argmin()
            for gaps, rows in zip((lower, upper), ends + kept * (own - ends), strict=True)
        )
        if lower.right[first] <= upper.left[second]:
            left, right = [lower.left[first], upper.left[second]], [lower.right[first], upper.right[second]]
            yield Cuts(cuts.starts_positive, np.array(left), np.array(right))


def search_basis(rule: Segments, counts: Counts, options: Options, tally: Callable[[], Tally]) -> Search:
    """The certificate's own basis. For clusters it estimates that, from counts in which each cluster weighs 1."""
    basis = Search.of_rule(rule, options.terms, counts, None if options.clustered else tally)
    return Search(basis.cuts, basis.share / 2, basis.read / 2) if options.clustered else basis


def best_swept(
    rules: list[Swept],
    options: Options,
    levels: Mapping[str, float],
    times: float = 1,
    source: Source | None = None,
) -> ChosenRule | None:
    """The rule to take if each row stood for `times` rows. All its targets hold together.

    Where the `source` has clusters, the rule is counted in them before it is taken.
    """
    jointly = options.terms.shared(len(levels))
    recount = source if source and source.clusters else None

    def passes(counts: Counts, basis: Basis, slack: float = 0.0) -> bool:
        def reached(measure: Measure) -> float:
            if options.observed_targets:
                value = basis.value(measure, measure.worst(counts), jointly)
            else:
                value = basis.bound(measure, counts, jointly)
            return 0 if value is None else value if measure.higher_is_better else 1 - value

        return all(reached(FIGURES[name]) >= level - slack for name, level in levels.items())

    passing = []
    for segments, counts, basis in rules:
        counts = Counts(*(round(count * times) for count in counts))
        if passes(counts, basis, _NEAR if recount else 0.0):
            losses = guaranteed_loss(counts, basis, options)
            passing.append((losses[::-1] if options.observed_targets else losses, segments))
    for _, segments in sorted(passing, key=lambda pair: pair[0])[:_MOST_COUNTED]:
        if not recount or passes(*counted_in_units(segments, recount, options.terms)):
            return ChosenRule(segments, {})
    return None


def guaranteed_loss(counts: Counts, basis: Basis, options: Options) -> tuple[float, float]:
    """What the options ask to minimise, at its bound and then as observed. It ranks rules and columns."""
    free = free_class(options.targets)
    terms = options.terms
    if free is None and options.objective == "error" and options.cost_ratio == 1:
        bound = basis.bound(FIGURES["error"], counts, terms)
        return (1.0 if bound is None else bound), FIGURES["error"].at(counts.worst, terms.prevalence) or 0.0
    share = options.steering_prevalence or counts.positives / counts.rows
    if ratio := options.ratio(counts.positives / counts.rows):
        bounds = [1 - (basis.bound(FIGURES[name], counts, terms) or 0) for name in CLASS_TARGETS]
        observed = [counts.width_fp / counts.negatives, counts.width_fn / counts.positives]
        return 1 - ratio.score(bounds), 1 - ratio.score(observed)
    prices = (1 - share, share * options.cost_ratio) if free is None else (1 - free, free)
    priced = list(zip(prices, (FIGURES[name] for name in CLASS_TARGETS), strict=True))
    return (
        sum(price * (1 - (basis.bound(rate, counts, terms) or 0)) for price, rate in priced),
        sum(price * (1 - (rate.value(counts.worst) or 0)) for price, rate in priced),
    )
