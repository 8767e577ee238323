"""`LeastCost`: a cut that was chosen for its cost, with the evidence."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from maxwidth._analyses.cost.page import cost_page
from maxwidth._base.compiled import Array
from maxwidth._base.notice import Notice
from maxwidth._evidence.figure import Figure
from maxwidth._rules.cuts import Rule
from maxwidth._show.page import Page
from maxwidth._show.result import Result

_PLAIN = (
    "if_all_flagged",
    "if_all_cleared",
    "cap",
    "max_cost",
    "rows",
    "learned_on",
    "confidence",
    "clusters",
    "missing",
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LeastCost(Result):
    """A cut that was chosen for what it costs. Its rule gives 1 for a row to flag, and 0 for one to clear.

    Attributes
    ----------
    cost, flagged
        A `Figure` each: the mean cost of a row, and the share flagged. Both bounds are upper ones. That on the cost is
        None unless there is a `cap`, and the rows were held out.
    if_all_flagged, if_all_cleared
        The mean cost of those two policies, on the same rows.
    cap, max_cost
        The arguments of those names.
    rows, learned_on
        How many rows the figures are of, and how many chose the cut. The second is None for a rule that was given.
    rule, confidence, clusters, missing, notices, broken
        As in the other results.
    """

    __module__ = "maxwidth"
    _deploys = True

    rule: Rule
    cost: Figure
    flagged: Figure
    if_all_flagged: float
    if_all_cleared: float
    cap: float | None
    max_cost: float | None
    rows: int
    learned_on: int | None
    confidence: float
    clusters: int | None
    missing: int
    notices: tuple[Notice, ...]
    broken: tuple[str, ...] = ()
    _curve: Array  # the share flagged and the mean cost, at some cuts with several rows between each two
    _seed: int = 0
    _roles: Mapping[str, Any] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        saved = {
            "rule": self.rule.to_dict(),
            "cost": self.cost.to_dict(),
            "flagged": self.flagged.to_dict(),
            **{name: getattr(self, name) for name in _PLAIN},
            "notices": list(self.notices),
            "roles": dict(self._roles),
        }
        return saved | ({"broken": list(self.broken)} if self.broken else {})

    def _page(self) -> Page:
        return cost_page(self)
