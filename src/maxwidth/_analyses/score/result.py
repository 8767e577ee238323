"""`ScoreFit`: a score with its evidence."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from maxwidth._analyses.bands.result import RiskBands
from maxwidth._analyses.score.page import score_page
from maxwidth._base.compiled import Array
from maxwidth._base.notice import Notice
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.roc import Auc
from maxwidth._fit.options import Options
from maxwidth._rules.score import Score
from maxwidth._show.page import Page
from maxwidth._show.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class ScoreFit(Result):
    """A score with its evidence. Printing it gives the table of points, the risk for each total, and a summary.

    Attributes
    ----------
    rule, certificate, notices, skipped, learned_on
        As in `PanelFit`. The certificate is that of the call "the total is `rule.at_least` or more".
    bands
        The `RiskBands` of the totals.
    auc
        The `Auc` of the totals, on the same rows. It is None if those have only one class.
    single, single_auc
        The column that had the greatest AUC in the rows that chose the score, and its `Auc` on the held-out ones. With
        none of those in memory, it is on the rows that chose it.
    cross_validated
        Whether the figures are cross-validated estimates, since no rows were held out. They then have no bounds.
    """

    __module__ = "maxwidth"
    _hold_columns = ("single",)
    _deploys = True

    rule: Score
    certificate: Certificate
    bands: RiskBands
    auc: Auc | None
    notices: tuple[Notice, ...]
    single: str | None = None
    single_auc: Auc | None = None
    skipped: dict[str, Notice] = field(default_factory=dict)
    learned_on: int | None = None
    cross_validated: bool = False
    _: KW_ONLY
    _levels: Array  # the (negative, positive) rows that were counted at each total
    _options: Options | None = None  # None for a score that was given
    _roles: Mapping[str, Any] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        single = {"column": self.single, "auc": self.single_auc and self.single_auc.to_dict()}
        return {
            "rule": self.rule.to_dict(),
            "notices": list(self.notices),
            "certificate": self.certificate.to_dict(),
            "bands": self.bands.to_dict()["bands"],
            "auc": self.auc and self.auc.to_dict(),
            "single": None if self.single is None else single,
            "cross_validated": self.cross_validated,
            "skipped": self.skipped,
            "learned_on": self.learned_on,
            "roles": dict(self._roles),
        }

    def _page(self) -> Page:
        return score_page(self)

    def __repr__(self) -> str:
        return f"<ScoreFit: {self.rule._sentence()}>"
