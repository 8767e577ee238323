"""`GreyZone`: a cut that rules out and a cut that rules in."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from maxwidth._analyses.grey_zone.page import zone_page
from maxwidth._analyses.groups.each_group import Group
from maxwidth._analyses.stability.result import Stability
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._columns.scale import Scale
from maxwidth._evidence.certificate import Certificate
from maxwidth._fit.options import Options
from maxwidth._rules.bands import UNDECIDED, Bands, zone_bands
from maxwidth._rules.cuts import Rule
from maxwidth._rules.prediction import REFUSE
from maxwidth._show.page import Page
from maxwidth._show.result import Result
from maxwidth._tally.tally import Tally


@dataclass(frozen=True, eq=False, repr=False)
class GreyZone(Result):
    """Two cuts whose guarantees hold together. Values in low < x <= high are undecided.

    Attributes
    ----------
    rule_out, rule_in
        What `rule_out` calls negative is ruled out, and what `rule_in` calls positive is ruled in. They are
        the same rule if one cut meets both targets.
    rule_out_certificate, rule_in_certificate
        The first has the guaranteed sensitivity or npv, and the second the guaranteed specificity or ppv.
    direction
        "higher" if `low` rules out and `high` rules in; "lower" for the reverse.
    rule
        Both cuts as one `Bands`, with "retest" between them.
    undecided
        The share of these rows that lies between the cuts.
    groups
        With `by`, the `GreyZone` of each group that has one.
    stability
        With `repeats`, the `Stability` of the cut that rules out, and that of the cut that rules in.
    """

    __module__ = "maxwidth"
    _tells_labels_apart = True
    _hold_columns = ("_by",)
    _deploys = True

    rule_out: Rule
    rule_in: Rule
    rule_out_certificate: Certificate
    rule_in_certificate: Certificate
    direction: str
    undecided: float
    notices: tuple[Notice, ...]
    _tally: Tally
    _scale: Scale
    _options: Options | None = None
    _unmeasured: tuple[int, int] = (0, 0)
    _roles: Mapping[str, Any] | None = None
    _: KW_ONLY
    groups: "dict[Any, GreyZone] | None" = None
    stability: tuple[Stability, Stability] | None = None
    _by: str | None = None
    _joint: bool = False
    _tried: tuple[tuple[Any, ...], ...] = ()  # each `Group`, as a plain tuple

    @property
    def rule(self) -> Bands:
        """Both cuts as one rule, with "retest" between them: to save, export or certify."""
        return zone_bands(self.rule_out, self.rule_in)

    @property
    def low(self) -> Any:
        """The lower cut. It is -inf if nothing can be decided at that end (None for times)."""
        return self._end(low=True)

    @property
    def high(self) -> Any:
        """The upper cut. It is inf if nothing can be decided at that end (None for times)."""
        return self._end(low=False)

    def predict(self, x: Any, *, undecided: Any = UNDECIDED, missing: Any = REFUSE) -> Any:
        """Each value's label, or `undecided` in the grey zone. `missing` is as in `Rule.predict`."""
        absent = None if missing is not REFUSE else REFUSE
        first, second = (
            np.array(rule.predict(x, missing=absent), dtype=object) for rule in (self.rule_out, self.rule_in)
        )
        labels = np.where(first == second, first, undecided)
        if missing is not REFUSE:
            labels[np.equal(first, np.array(None))] = missing
        return labels[()]

    def to_dict(self) -> dict[str, Any]:
        """Strict JSON. It opens as `Bands`, and each of the parts "rule_out" and "rule_in" as a `Rule`."""
        parts = {
            "rule_out": {"rule": self.rule_out.to_dict(), "certificate": self.rule_out_certificate.to_dict()},
            "rule_in": {"rule": self.rule_in.to_dict(), "certificate": self.rule_in_certificate.to_dict()},
        }
        low, high = (next(iter(self._rule_at(low).to_dict()["cuts"]), None) for low in (True, False))
        zone = {"low": low, "high": high, "undecided": self.undecided, "direction": self.direction}
        others: dict[str, Any] = {
            "notices": list(self.notices),
            "rule": self.rule.to_dict(),
            "roles": dict(self._roles or {}),
        }
        if self._by is not None:
            others |= {"by": self._by, "groups": [Group(*one).to_dict() for one in self._tried]}
        if self.stability:
            out, into = self.stability
            others["stability"] = {"rule_out": out.to_dict(), "rule_in": into.to_dict()}
        return zone | parts | others

    def _page(self) -> Page:
        return zone_page(self)

    def _save_json(self, path: Path) -> None:
        if self._by is not None:
            raise InputError(
                "No rule holds a grey zone for each group, so the file would keep only the pooled one. To save that, "
                "leave out by=."
            )
        super()._save_json(path)

    def _rule_at(self, low: bool) -> Rule:
        return self.rule_out if low == (self.direction == "higher") else self.rule_in

    def _end(self, low: bool) -> Any:
        cuts = self._rule_at(low).cuts
        return cuts[0] if len(cuts) else None if self._scale.unit else -math.inf if low else math.inf

    def __repr__(self) -> str:
        return f"<GreyZone: {self.low} to {self.high}>"
