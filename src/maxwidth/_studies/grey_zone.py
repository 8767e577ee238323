"""The grey zone: a cut that rules out, a cut that rules in, and "retest" between them."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from maxwidth._base.errors import InputError
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.roc import area_under_curve
from maxwidth._fit.certifying import certify_source
from maxwidth._fit.clustering import for_learning
from maxwidth._fit.notices.missing import row_notices
from maxwidth._fit.options import Options
from maxwidth._fit.refining import tally_for_fit
from maxwidth._fit.targeting import in_units, out_of_reach
from maxwidth._learners.problem import allowed_shapes
from maxwidth._learners.targets import CLASS_TARGETS, meet_targets
from maxwidth._rules.cuts import Rule, rule_of
from maxwidth._rules.prediction import REFUSE
from maxwidth._sources.source import Source
from maxwidth._tally.tally import Tally

UNDECIDED = "retest"


@dataclass(frozen=True, eq=False, repr=False)
class Zone:
    """The fields of `GreyZone`, which describes them."""

    rule_out: Rule
    rule_in: Rule
    rule_out_certificate: Certificate
    rule_in_certificate: Certificate
    direction: str
    undecided: float
    notices: tuple[str, ...]
    _tally: Tally
    _scale: Scale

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
        """Strict JSON. `Rule.from_json` reads each of the parts "rule_out" and "rule_in"."""
        parts = {
            "rule_out": {"rule": self.rule_out.to_dict(), "certificate": self.rule_out_certificate.to_dict()},
            "rule_in": {"rule": self.rule_in.to_dict(), "certificate": self.rule_in_certificate.to_dict()},
        }
        low, high = (next(iter(self._rule_at(low).to_dict()["cuts"]), None) for low in (True, False))
        zone = {"low": low, "high": high, "undecided": self.undecided, "direction": self.direction}
        return zone | parts | {"notices": list(self.notices)}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Zone) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((self.rule_out, self.rule_in))

    def _rule_at(self, low: bool) -> Rule:
        return self.rule_out if low == (self.direction == "higher") else self.rule_in

    def _end(self, low: bool) -> Any:
        cuts = self._rule_at(low).cuts
        return cuts[0] if len(cuts) else None if self._scale.unit else -math.inf if low else math.inf


def grey_zone_of(source: Source, options: Options) -> Zone:
    to_learn_from, options = for_learning(source, options)
    request, info = options.target_test, source.info
    if request is None or request.between is not None or set(request.levels) != set(CLASS_TARGETS):
        raise InputError(
            "A grey zone takes min_sensitivity and min_specificity, no other target, and no range."
        )
    if options.domain:
        raise InputError("A grey zone takes no domain.")
    (tally, coarseness, _), scale = tally_for_fit(to_learn_from, options), info.scale
    units = in_units(tally, options)
    if min(request.allowances(units)) < 0:
        raise _too_few_rows(tally, options)
    area = area_under_curve(tally, options.direction, options.confidence)
    assert area is not None
    problem = replace(options.problem(units, scale), allowed=allowed_shapes(1, area.direction))

    notices = [*row_notices(info, tally), *coarseness]
    if (single := meet_targets(units, problem, request)) is not None:
        notices.append("One cut meets both targets, so there is no grey zone.")
    choices = [
        single or meet_targets(units, problem, replace(request, levels={name: request.levels[name]}))
        for name in ("sensitivity", "specificity")
    ]
    rules, certificates = [], []
    for choice, verb in zip(choices, ("out", "in"), strict=True):
        assert choice is not None  # a rule with no cuts meets one target
        rules.append(info.settled(rule_of(choice.segments, info.labels, info.feature)))
        certificates.append(
            certify_source(choice.segments, source, options.terms, tally=tally, targets=choice.bounds)
        )
        if not len(choice.segments.keys):
            notices.append(f"No cut can rule anything {verb} at this target.")
    out, into = certificates
    undecided = (out.tp + out.fp - into.tp - into.fp) / out.rows
    return Zone(
        rules[0], rules[1], out, into, area.direction, undecided, tuple(notices), tally.compact(), scale
    )


def _too_few_rows(tally: Tally, options: Options) -> InputError:
    """Each cut has only its own target to meet, so as much is within reach as if the classes lay apart."""
    values = np.array([0.0, 1.0])
    apart = Tally.of_cells(values, values, *(np.diag(total[-1]) for total in tally.totals))
    return out_of_reach(apart, Scale(), replace(options, margin=Margin(), shapes=allowed_shapes(1)))
