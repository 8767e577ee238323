"""What defines a learner: what it accepts, how it cuts, and which coarse cells it needs split."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from maxwidth._base.compiled import Array
from maxwidth._base.notice import Notice
from maxwidth._base.percent import percent
from maxwidth._learners.placement import place
from maxwidth._learners.problem import Cuts, Problem
from maxwidth._rules.segments import Segments
from maxwidth._tally.tally import Tally

# Where no bound says which cells matter to a rule, those with more of the rows than this are split.
_FINE = 1 / 4096


class Plan(NamedTuple):
    """The coarse cells to split next, and those of them that matter most.

    If the source splits no more, the `notices` say what may have been missed, and `rule` saves learning it again.
    """

    wanted: Array
    urgent: Array
    notices: tuple[Notice, ...] = ()
    rule: Segments | None = None


class Learner(ABC):
    name: ClassVar[str]
    # Completes "The rule was chosen ...", and may use {loss}, {cuts} and {penalty}.
    sentence: ClassVar[str]
    # None if it chooses its own cuts and their width. It then takes no margin, costs, weights or targets.
    default_cuts: ClassVar[int | None] = None
    needs_domain: ClassVar[bool] = False
    # Whether no rule with as many cuts scores better on the rows. If one may, `aim` completes "Ours ...".
    best_on_rows: ClassVar[bool] = False
    aim: ClassVar[str] = "was chosen in another way"

    @abstractmethod
    def cuts(self, tally: Tally, problem: Problem) -> Cuts:
        """Between which cells to cut."""

    def learn(self, tally: Tally, problem: Problem) -> Segments:
        return self.placed(self.cuts(tally, problem), tally, problem)

    def placed(self, cuts: Cuts, tally: Tally, problem: Problem) -> Segments:
        """A learner that maximises a width needs the exact middle of each gap. The others take a round value."""
        return place(cuts, tally, problem.scale, problem.margin, rounded=self.default_cuts is not None)

    def plan(self, tally: Tally, problem: Problem, settled: bool) -> Plan:
        """`settled` says that all the cells of the last plan became single values."""
        return finest_cells(tally)


def finest_cells(tally: Tally, wanted: Array | None = None) -> Plan:
    """Split the `wanted` cells, or else every large one, and say how fine the cells became."""
    wanted = tally.coarse & (tally.sizes() > _FINE * tally.rows) if wanted is None else wanted
    notice = Notice(
        "coarse_cells",
        "The table has too many distinct values to try every cut. Cuts were tried between cells of at most "
        f"{percent(tally.sizes()[tally.coarse].max() / tally.rows, 'up')} of the rows each. "
        "The counts are exact and the limits hold, so nothing need be done.",
    )
    return Plan(wanted, wanted, (notice,))
