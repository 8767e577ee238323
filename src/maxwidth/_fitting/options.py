"""The options of a fit, checked once, each alone and against the others."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from maxwidth._certificate.figures import Terms
from maxwidth._learners.problem import DIRECTIONS, Problem, allowed_shapes, class_prices
from maxwidth._learners.targets import TARGETS, Request
from maxwidth._values.compiled import Array
from maxwidth._values.domain import Domain
from maxwidth._values.errors import InputError, choice, positive_number, share, shown, unknown_name, whole
from maxwidth._values.margin import Margin
from maxwidth._values.scale import Scale
from maxwidth._values.tally import Tally

METHODS = ("auto", "min-error", "max-width", "min-bound")
OBJECTIVES = ("error", "youden")
MOST_CUTS = 10_000

_DEFAULT_CUTS = {"auto": 6, "min-error": 1}
_MOST_COST_RATIO = 1e12


@dataclass(frozen=True, eq=False)
class Options:
    """Checked options. `max_cuts` is filled in, and is None only for the methods that have no limit."""

    method: str
    max_cuts: int | None
    direction: str | None
    objective: str
    cost_ratio: float
    targets: Mapping[str, float]
    holdout: float | None
    seed: int
    domain: Domain | None
    terms: Terms
    shapes: Array | None = None  # narrower than max_cuts and direction allow, for a resample

    @property
    def steering_prevalence(self) -> float | None:
        return 0.5 if self.objective == "youden" else self.terms.prevalence

    @property
    def request(self) -> Request | None:
        """The targets, if the sharp tests for one cut cover them."""
        predictive = sum(name in self.targets for name in ("ppv", "npv"))
        if not self.targets or self.max_cuts != 1 or predictive > (self.terms.prevalence is None):
            return None
        return Request(self.targets, self.terms.delta / len(self.targets) / (1 if self.direction else 2))

    def problem(self, tally: Tally, scale: Scale) -> Problem:
        allowed = allowed_shapes(self.max_cuts or 0, self.direction) if self.shapes is None else self.shapes
        prices = class_prices(tally, self.cost_ratio, self.steering_prevalence)
        return Problem(allowed, prices, self.terms.margin.key(scale))


def read_options(weighted: bool, /, **given: Any) -> Options:
    """Check the options of `fit` that are not about the rows. `weighted` says if there are weights."""
    for name in given:
        if name not in OPTION_NAMES:
            raise unknown_name("option", name, OPTION_NAMES)
    return _checked(weighted, **given)


def read_margins(weighted: bool, given: Mapping[str, Any]) -> tuple[Options, dict[str, Margin]]:
    """As `read_options`, where the margin may be a mapping from columns. Its key None is for all the others."""
    if not isinstance(margins := given.get("margin"), Mapping):
        return read_options(weighted, **given), {}
    own = {
        str(name): read_options(weighted, **{**given, "margin": one})
        for name, one in margins.items()
        if name is not None
    }
    common = read_options(weighted, **{**given, "margin": margins.get(None)})
    return common, {name: options.terms.margin for name, options in own.items()}


def read_terms(confidence: Any, margin: Any, prevalence: Any = None, held_out: Any = False) -> Terms:
    if not isinstance(held_out, bool | np.bool_):
        raise InputError(f"held_out must be True or False; got {shown(held_out)}.")
    return Terms(
        share("confidence", confidence),
        Margin.of(0 if margin is None else margin),
        bool(held_out),
        None if prevalence is None else share("prevalence", prevalence),
    )


def _checked(
    weighted: bool,
    method: Any = "auto",
    max_cuts: Any = None,
    direction: Any = None,
    objective: Any = "error",
    margin: Any = 0.0,
    confidence: Any = 0.95,
    cost_ratio: Any = None,
    prevalence: Any = None,
    min_sensitivity: Any = None,
    min_specificity: Any = None,
    min_ppv: Any = None,
    min_npv: Any = None,
    holdout: Any = None,
    seed: Any = 0,
    domain: Any = None,
) -> Options:
    method = choice("method", method, METHODS)
    objective = choice("objective", objective, OBJECTIVES)
    direction = None if direction is None else choice("direction", direction, DIRECTIONS)
    max_cuts = None if max_cuts is None else whole("max_cuts", max_cuts, 0, MOST_CUTS)
    cost_ratio = 1.0 if cost_ratio is None else positive_number("cost_ratio", cost_ratio)
    if not 1 / _MOST_COST_RATIO <= cost_ratio <= _MOST_COST_RATIO:
        raise InputError(
            f"cost_ratio must lie from {1 / _MOST_COST_RATIO:g} to {_MOST_COST_RATIO:g}; got {cost_ratio:g}."
        )
    levels = zip(TARGETS, (min_sensitivity, min_specificity, min_ppv, min_npv), strict=True)
    targets = {name: share(f"min_{name}", level) for name, level in levels if level is not None}
    holdout = None if holdout is None else share("holdout", holdout)
    seed = whole("seed", 0 if seed is None else seed, 0, 2**64)
    terms = read_terms(confidence, margin, prevalence)
    domain = None if domain is None else Domain.of(domain)
    if method == "min-bound" and domain is None:
        raise InputError(
            "method='min-bound' needs a domain: the least and the greatest value that x could have."
        )

    each_target = {f"min_{name}": True for name in targets}
    if weighted:
        _refuse("sample_weight", each_target | {"holdout": bool(holdout)}, "weights carry no guarantee")
    if holdout:
        _refuse(
            "holdout",
            each_target,
            "a target is guaranteed on the rows that choose the cut, so it needs them all",
        )
    if max_cuts == 0:
        _refuse("max_cuts=0", each_target, "a target needs a cut")
    if objective == "youden":
        _refuse("objective='youden'", {"cost_ratio": cost_ratio != 1}, "both set the weights of the classes")
    if method not in _DEFAULT_CUTS:
        steering = {
            "max_cuts": max_cuts is not None,
            "direction": direction is not None,
            "objective": objective != "error",
            "margin": bool(terms.margin),
            "sample_weight": weighted,
            "cost_ratio": cost_ratio != 1,
            "prevalence": prevalence is not None,
        }
        _refuse(
            f"method={method!r}", steering | each_target, "that method chooses its own cuts and their width"
        )
    elif direction is not None:
        most = DIRECTIONS[direction][0]
        other = {f"max_cuts={max_cuts}": max_cuts not in (None, most)}
        _refuse(f"direction={direction!r}", other, f"that direction means at most {most}")
        max_cuts = most
    elif max_cuts is None:
        max_cuts = 1 if targets else _DEFAULT_CUTS[method]
    return Options(method, max_cuts, direction, objective, cost_ratio, targets, holdout, seed, domain, terms)


OPTION_NAMES = list(inspect.signature(_checked).parameters)[1:]


def _refuse(option: str, others: dict[str, bool], reason: str) -> None:
    for other, given in others.items():
        if given:
            raise InputError(f"{option} and {other} contradict each other: {reason}. Leave one of them out.")
