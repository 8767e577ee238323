"""The default learner, which takes the middle of the nearly best cuts. `centring.py` has the algorithm."""

import numpy as np

from maxwidth._base.notice import Notice
from maxwidth._base.percent import percent
from maxwidth._learners.centring import centred
from maxwidth._learners.doubtful_cells import centring_cells, doubt_of_least_score
from maxwidth._learners.learner import Learner, Plan
from maxwidth._learners.problem import Cuts, Problem
from maxwidth._tally.tally import Tally


class Auto(Learner):
    name = "auto"
    default_cuts = 6
    aim = "is the middle of the near-best, and steadier"
    sentence = (
        "by minimising {loss} with at most {cuts}{penalty}, and then centring each cut "
        "among the nearly best ones"
    )

    def cuts(self, tally: Tally, problem: Problem) -> Cuts:
        return centred(tally, problem)[0]

    def plan(self, tally: Tally, problem: Problem, settled: bool) -> Plan:
        """Split the cells that could hide a rule with a better score, and those that weigh in the centring."""
        doubtful = np.zeros(len(tally), bool) if settled else doubt_of_least_score(tally, problem).cells
        cuts, moves = centred(tally, problem)
        crowded = doubtful & tally.crowded
        urgent = crowded | centring_cells(tally, problem, moves)
        sizes = tally.sizes() * crowded
        cell = sizes.argmax()
        text = problem.scale.text
        notice = Notice(
            "coarse_cells",
            f"The scans could not tell apart the {percent(sizes[cell] / tally.rows)} of the rows from "
            f"{text(tally.low[cell])} to {text(tally.high[cell])}, and a better cut may lie among them. "
            "Leave out values far from the rest, or fit in memory.",
            f"The scans could not tell apart {percent(sizes[cell] / tally.rows)} of the rows, and a better cut may lie "
            "among them.",
        )
        notices = (notice,) if sizes[cell] else ()
        return Plan(doubtful | urgent, urgent, notices, self.placed(cuts, tally, problem))
