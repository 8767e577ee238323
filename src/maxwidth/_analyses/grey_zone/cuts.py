"""The grey zone: a cut that rules out, a cut that rules in, and "retest" between them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from maxwidth._base.errors import InputError
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.roc import area_under_curve
from maxwidth._evidence.saved import same_findings
from maxwidth._fit.certifying import certify_source
from maxwidth._fit.clustering import for_learning
from maxwidth._fit.notices.missing import row_notices
from maxwidth._fit.options import Options
from maxwidth._fit.refining import tally_for_fit
from maxwidth._fit.shape import needed_range
from maxwidth._fit.targeting import in_units, out_of_reach
from maxwidth._learners.problem import allowed_shapes
from maxwidth._learners.targets import CLASS_TARGETS, ChosenRule, meet_targets
from maxwidth._rules.bands import UNDECIDED, Bands, zone_bands
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._rules.prediction import REFUSE
from maxwidth._sources.source import Source
from maxwidth._tally.tally import Tally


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
    _options: Options | None = None
    _unmeasured: tuple[int, int] = (0, 0)
    _roles: Mapping[str, Any] | None = None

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
        others = {
            "notices": list(self.notices),
            "rule": self.rule.to_dict(),
            "roles": dict(self._roles or {}),
        }
        return zone | parts | others

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Zone) and same_findings(self.to_dict(), other.to_dict())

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
    if options.domain or options.holdout or info.weighted:
        raise InputError("A grey zone takes no domain, no holdout and no sample_weight.")
    (tally, coarseness, _), scale = tally_for_fit(to_learn_from, options, _each_alone(options)), info.scale
    notices = [*row_notices(info, tally), *coarseness]
    if options.direction is None and (where := needed_range(tally, scale, options)):
        raise InputError(
            f"The positives lie {where} a range, and a grey zone lies between low values and high ones. Fit the range "
            "with one target at a time or, for one side of it, state the direction."
        )
    area = area_under_curve(tally, options.direction, options.confidence)
    if area is None or (choices := zone_cuts(tally, scale, options, area.direction)) is None:
        raise _too_few_rows(tally, options)
    # A guaranteed target has paid for its partner. Limits from a search hold together at half of delta each.
    terms = options.terms.shared(2 if options.observed_targets else 1)
    rule_out, rule_in = (info.rule(one.segments) for one in choices)
    out, into = (
        certify_source(one.segments, source, terms, tally=tally, targets=one.bounds) for one in choices
    )
    if choices[0] is choices[1]:
        notices.append(
            "One cut meets both targets, so there is no grey zone. Use it alone, or raise a target."
        )
    notices += [
        f"No cut can rule anything {verb} at this target. Lower {target}, or get more rows."
        for rule, verb, target in ((rule_out, "out", "the sensitivity"), (rule_in, "in", "the specificity"))
        if not len(rule.cuts)
    ]
    return Zone(
        rule_out,
        rule_in,
        out,
        into,
        area.direction,
        _undecided(out, into),
        tuple(notices),
        tally.compact(),
        scale,
        options,
        info.unmeasured,
        info.roles,
    )


def _each_alone(options: Options) -> list[Options]:
    """Each target's own options, at the level at which it is tested beside the other."""
    halved = replace(options, searches=2 * options.searches)
    return [replace(halved, min_sensitivity=None), replace(halved, min_specificity=None)]


def zone_cuts(tally: Tally, scale: Scale, options: Options, direction: str) -> list[ChosenRule] | None:
    """The rules that rule out and in, which are one if a cut meets both targets. None if a class is too small."""
    request, units = options.target_test, in_units(tally, options)
    if request is None or min(request.allowances(units)) < 0:
        return None
    problem = replace(options.problem(units, scale), allowed=allowed_shapes(1, direction))
    single = meet_targets(units, problem, request)
    choices = (
        single or meet_targets(units, problem, replace(request, levels={name: request.levels[name]}))
        for name in ("sensitivity", "specificity")
    )
    return list(filter(None, choices))  # neither is None, since a rule with no cuts meets one target


def zone_on_other_rows(zone: Zone, options: Options, source: Source) -> Zone:
    """The same cuts, with the limits of a search on these rows, which hold together."""
    out, into = (
        certify_source(segments_of(rule), source, options.terms.shared(2))
        for rule in (zone.rule_out, zone.rule_in)
    )
    return replace(
        zone, rule_out_certificate=out, rule_in_certificate=into, undecided=_undecided(out, into), notices=()
    )


def _undecided(out: Certificate, into: Certificate) -> float:
    return (out.tp + out.fp - into.tp - into.fp) / out.rows


def _too_few_rows(tally: Tally, options: Options) -> InputError:
    """Each cut has only its own target to meet, so as much is within reach as if the classes lay apart."""
    values = np.array([0.0, 1.0])
    apart = Tally.of_cells(values, values, *(np.diag(total[-1]) for total in tally.totals))
    return out_of_reach(apart, Scale(), replace(options, margin=Margin(), shapes=allowed_shapes(1)))
