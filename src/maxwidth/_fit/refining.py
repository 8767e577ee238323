"""Get a tally that is fine enough. A large column is counted in bins, and only those that matter are split."""

from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array, identical
from maxwidth._fit.options import Options
from maxwidth._fit.targeting import target_plan
from maxwidth._learners.ratios import RATIOS
from maxwidth._rules.segments import Segments
from maxwidth._sources.source import Source
from maxwidth._tally.tally import Tally


class RefinedTally(NamedTuple):
    """`notices` say what the source could not give. `rule` is the learner's, if that was found on the way."""

    tally: Tally
    notices: tuple[str, ...] = ()
    rule: Segments | None = None


def tally_for_fit(source: Source, options: Options) -> RefinedTally:
    by_loss = options.max_cuts is not None and not options.targets and options.objective not in RATIOS
    exact = not by_loss or bool(options.holdout or options.domain)
    tally, settled = source.tally(exact=exact, recount=bool(options.margin)), False
    problem = options.problem(tally, source.info.scale)
    while not tally.exact:
        plan = (
            target_plan(tally, problem, options)
            if options.targets or options.objective in RATIOS
            else options.learner.plan(tally, problem, settled)
        )
        if not plan.wanted.any() or (finer := source.refine(tally, plan.wanted, plan.urgent)) is None:
            return RefinedTally(tally, plan.notices, plan.rule)
        settled = identical(_ends(finer, finer.coarse), _ends(tally, tally.coarse & ~plan.wanted))
        tally = finer
    return RefinedTally(tally)


def even_tally(source: Source) -> Tally:
    """A tally to draw and to take the AUC from, when no rule is to be learned."""
    tally = source.tally(exact=False, recount=True)
    while tally.crowded.any() and (finer := source.refine(tally, tally.crowded, tally.crowded)):
        tally = finer
    return tally


def _ends(tally: Tally, cells: Array) -> Array:
    return np.append(tally.low[cells], tally.high[cells])
