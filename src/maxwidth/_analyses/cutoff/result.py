"""A rule with its evidence. `Validated` is for a rule that was given, and `Learned` adds how a fit chose it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from maxwidth._base.errors import InputError
from maxwidth._columns.column import EXACT_INTEGERS
from maxwidth._columns.scale import Scale
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.partial_auc import PartialAuc, partial_area, read_part
from maxwidth._evidence.roc import Auc, area_under_curve
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._evidence.widths import PaperBounds
from maxwidth._fit.options import Options
from maxwidth._rules.cuts import Rule
from maxwidth._tally.tally import Tally


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(ABC):
    """The last three fields are what `other_cuts.py` needs, beyond the tally, to count another cut exactly.

    Two are plain tuples, which only that file reads, so that a pickle names no private class.
    """

    rule: Rule
    certificate: Certificate
    notices: tuple[str, ...]
    _tally: Tally
    _scale: Scale
    _: KW_ONLY
    _unmeasured: tuple[int, int] = (0, 0)  # the (negative, positive) rows that had a label but no value
    _held_out: Tally | None = None  # the rows of the certificate, if they are not all the rows
    _cluster_rows: tuple[Any, ...] | None = None  # keys, classes, counts and clusters
    _counted_cuts: tuple[Any, ...] | None = None  # some cuts, and the `EdgeTotals` at their edges
    _roles: Mapping[str, Any] | None = None  # as `Declarations.roles` gives them

    @property
    @abstractmethod
    def _terms(self) -> GuaranteeTerms: ...

    @property
    def _is_split(self) -> bool:
        """Whether some rows chose the rule and the others certified it."""
        return self.certificate.rows < self._tally.rows

    @property
    def _on_whole_numbers(self) -> bool:
        ends = np.append(self._tally.low, self._tally.high)
        return not self._scale.unit and bool(
            np.all((ends == np.floor(ends)) & (np.abs(ends) < EXACT_INTEGERS))
        )

    @property
    def auc(self) -> Auc | None:
        """The area under the ROC curve, with DeLong's interval. It is None if there is only one class."""
        direction = self.rule.direction or self._terms.direction
        return area_under_curve(self._tally, direction, self.certificate.confidence)

    def partial_auc(
        self,
        *,
        specificity: tuple[float, float] | None = None,
        sensitivity: tuple[float, float] | None = None,
    ) -> PartialAuc | None:
        """The area under a part of the ROC curve, such as `specificity=(0.9, 1)`. It is None with only one class."""
        part = read_part(specificity, sensitivity)
        if part is None:
            raise InputError("Give a range of specificity or of sensitivity, such as specificity=(0.9, 1).")
        return partial_area(self._tally, auc.direction, part) if (auc := self.auc) else None

    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON, which `Rule.from_json` also reads."""
        auc, certificate = self.auc, self.certificate.to_dict()
        return {
            "rule": self.rule.to_dict(),
            "notices": list(self.notices),
            "certificate": certificate,
            "auc": auc and auc.to_dict(),
            "roles": dict(self._roles or {}),
        }


@dataclass(frozen=True, eq=False, repr=False)
class Validated(Evaluation):
    terms: GuaranteeTerms

    @property
    def _terms(self) -> GuaranteeTerms:
        return self.terms


@dataclass(frozen=True, eq=False, repr=False)
class Learned(Evaluation):
    method: str
    paper: PaperBounds | None
    _options: Options
    best_observed: Rule | None = None

    @property
    def _terms(self) -> GuaranteeTerms:
        return self._options.terms

    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON, which `Rule.from_json` also reads."""
        saved = {"rule": None, "method": self.method} | super().to_dict()  # the rule stays the first key
        saved["best_observed"] = self.best_observed and self.best_observed.to_dict()
        return saved | ({"paper": self.paper.to_dict()} if self.paper else {})
