"""From a tally and options to a rule: the learner's or, where there are targets, the best that meets them."""

from maxwidth._columns.scale import Scale
from maxwidth._fit.options import Options
from maxwidth._fit.targeting import try_targets
from maxwidth._learners.targets import ChosenRule
from maxwidth._rules.segments import Segments
from maxwidth._sources.source import Source
from maxwidth._tally.tally import Tally


def choose(tally: Tally, scale: Scale, options: Options, source: Source | None = None) -> ChosenRule | None:
    """None if the targets are out of reach. The `source` is for counting a rule in its clusters."""
    return (
        try_targets(tally, scale, options, source)
        if options.targets
        else ChosenRule(learn(tally, scale, options), {})
    )


def learn(tally: Tally, scale: Scale, options: Options) -> Segments:
    return options.learner.learn(tally, options.problem(tally, scale))
