"""The learner that gives the least loss on the rows, exactly. `best_rules.py` has the dynamic programme."""

import math

import numpy as np

from maxwidth._base.notice import Notice
from maxwidth._base.wording import counted
from maxwidth._learners.best_rules import best_by_cuts, first_least
from maxwidth._learners.doubtful_cells import doubt_of_least_loss
from maxwidth._learners.learner import Learner, Plan
from maxwidth._learners.problem import Cuts, Problem
from maxwidth._tally.tally import Tally


class MinError(Learner):
    name = "min-error"
    default_cuts = 1
    sentence = "by exactly minimising {loss} with at most {cuts}"
    best_on_rows = True

    def cuts(self, tally: Tally, problem: Problem) -> Cuts:
        best = best_by_cuts(tally, problem)
        return best.cuts(first_least(best.loss, problem.prices.tie))

    def plan(self, tally: Tally, problem: Problem, settled: bool) -> Plan:
        """Split the cells that could hide a rule with less loss."""
        cells, slack = (np.zeros(len(tally), bool), 0.0) if settled else doubt_of_least_loss(tally, problem)
        weighed = tally.weight is not None or problem.prices.negative != problem.prices.positive
        notice = Notice(
            "coarse_cells",
            "The table was counted in cells of several values, so this rule may miss the optimum by at most "
            f"{counted(math.ceil(slack) if weighed else round(slack), 'error')}"
            f"{', as the fit weighs them' if weighed else ''}. Its own counts are exact. "
            "If you need the exact optimum, fit in memory.",
        )
        may_miss = cells.any() and slack > problem.prices.tie
        return Plan(cells, cells, (notice,) if may_miss else (), self.learn(tally, problem))
