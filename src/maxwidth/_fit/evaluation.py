"""A rule with its evidence. `Evaluation` is for any rule, and `Learned` adds how a fit chose it."""

from dataclasses import dataclass
from typing import Any

from maxwidth._columns.scale import Scale
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.roc import Auc, area_under_curve
from maxwidth._evidence.widths import PaperBounds
from maxwidth._fit.options import Options
from maxwidth._rules.cuts import Rule
from maxwidth._tally.tally import Tally


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    rule: Rule
    certificate: Certificate
    notices: tuple[str, ...]
    _tally: Tally
    _scale: Scale

    @property
    def auc(self) -> Auc | None:
        """The area under the ROC curve, with DeLong's interval. It is None if there is only one class."""
        return area_under_curve(self._tally, self.rule.direction, self.certificate.confidence)

    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON, which `Rule.from_json` also reads."""
        auc, certificate = self.auc, self.certificate.to_dict()
        return {
            "rule": self.rule.to_dict(),
            "notices": list(self.notices),
            "certificate": certificate,
            "auc": auc and auc.to_dict(),
        }


@dataclass(frozen=True, eq=False, repr=False)
class Learned(Evaluation):
    method: str
    paper: PaperBounds | None
    _options: Options
    _unmeasured: tuple[int, int] = (0, 0)  # the (negative, positive) rows that had a label but no value

    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON, which `Rule.from_json` also reads."""
        saved = {"rule": None, "method": self.method} | super().to_dict()  # the rule stays the first key
        return saved | ({"paper": self.paper.to_dict()} if self.paper else {})
