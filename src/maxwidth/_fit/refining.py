"""Get a tally that is fine enough. A large column is counted in bins, and only those that matter are split."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array, identical
from maxwidth._base.notice import Notice
from maxwidth._columns.scale import Scale
from maxwidth._fit.learning import as_other_tools
from maxwidth._fit.options import Options
from maxwidth._fit.targeting import target_plan, walk_needs_every_value
from maxwidth._learners.learner import Plan
from maxwidth._learners.ratios import RATIOS
from maxwidth._rules.segments import Segments
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.source import Source
from maxwidth._tally.tally import Tally


class RefinedTally(NamedTuple):
    """`notices` say what the source could not give. `rule` is the learner's, if that was found on the way."""

    tally: Tally
    notices: tuple[Notice, ...] = ()
    rule: Segments | None = None


def tally_for_fit(source: Source, options: Options, also: Sequence[Options] = ()) -> RefinedTally:
    """A tally that is fine enough for the rule of these options, and for those of `also` if there are targets."""
    scale = source.info.scale
    bounded = _is_bounded(source, options, also)
    exact = not bounded or bool(options.domain) or options.sampled
    tally = source.tally(exact=exact, recount=bool(options.margin))
    settled = False
    while not tally.exact:
        plan = _plan(tally, scale, options, settled)
        wanted = plan.wanted
        if not settled and (bounded and (options.targets or options.margin)):
            plain = as_other_tools(options, len(plan.rule.keys) if plan.rule else 1)
            for other in filter(None, [plain, *also]):
                wanted = wanted | _plan(tally, scale, other, False).wanted
        if not exact and not wanted.any() and walk_needs_every_value(tally, scale, options):
            wanted = tally.coarse
        if not wanted.any() or (finer := source.refine(tally, wanted, plan.urgent)) is None:
            return RefinedTally(tally, plan.notices, plan.rule)
        settled = identical(_ends(finer, finer.coarse), _ends(tally, tally.coarse & ~wanted))
        tally = finer
    return RefinedTally(tally)


def _is_bounded(source: Source, options: Options, also: Sequence[Options]) -> bool:
    """Whether a bound says which coarse cells could hide a better rule."""
    if not options.targets:
        return options.max_cuts is not None and options.objective not in RATIOS
    if (test := options.target_test) is None or test.between is not None:
        return False
    # An engine may run out of scans before a walk is settled, and a grey zone needs every cut that passes.
    return not test.predictive or (isinstance(source, ArraySource) and not options.margin and not also)


def _plan(tally: Tally, scale: Scale, options: Options, settled: bool) -> Plan:
    if options.targets or options.objective in RATIOS:
        return target_plan(tally, scale, options)
    return options.learner.plan(tally, options.problem(tally, scale), settled)


def even_tally(source: Source) -> Tally:
    """A tally to draw and to take the AUC from, when no rule is to be learned."""
    tally = source.tally(exact=False, recount=True)
    while tally.crowded.any() and (finer := source.refine(tally, tally.crowded, tally.crowded)):
        tally = finer
    return tally


def _ends(tally: Tally, cells: Array) -> Array:
    return np.append(tally.low[cells], tally.high[cells])
