"""From a tally and options to a rule: the learner's or, where there are targets, the best that meets them."""

from dataclasses import replace

from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._fit.options import Options
from maxwidth._fit.targeting import try_targets
from maxwidth._learners.ratios import ratio_prices
from maxwidth._learners.targets import ChosenRule
from maxwidth._rules.segments import Segments
from maxwidth._sources.source import Source
from maxwidth._tally.tally import Tally


def choose(tally: Tally, scale: Scale, options: Options, source: Source | None = None) -> ChosenRule | None:
    """Choose the rule, or None if the targets are out of reach. The `source` counts a rule in its clusters."""
    if options.targets:
        return try_targets(tally, scale, options, source)
    return ChosenRule(learn(tally, scale, options), {})


def learn(tally: Tally, scale: Scale, options: Options) -> Segments:
    problem = options.problem(tally, scale)
    if ratio := options.ratio(tally.mass[-1, 1] / tally.mass[-1].sum()):
        prices = ratio_prices(tally, problem, ratio, penalise=not options.learner.best_on_rows)
        problem = replace(problem, prices=prices)
    return options.learner.learn(tally, problem)


def best_on_rows(
    rule: Segments, tally: Tally, scale: Scale, options: Options, source: Source | None
) -> Segments:
    """What other tools would print in place of `rule`: no centring, no margin, and targets met on these rows alone."""
    if (plain := as_other_tools(options, len(rule.keys))) is None:
        return rule
    return chosen.segments if (chosen := choose(tally, scale, plain, source)) else rule


def as_other_tools(options: Options, cuts: int) -> Options | None:
    """The options of `best_on_rows`, beside a rule of so many cuts. None if they are the same in effect."""
    exact = options.observed_targets if options.targets else options.learner.best_on_rows
    if exact and not options.margin:
        return None
    if options.targets:
        cuts = options.max_cuts if options.direction and options.max_cuts else max(cuts, 1)
    return replace(options, method="min-error", max_cuts=cuts, margin=Margin(), observed_targets=True)
