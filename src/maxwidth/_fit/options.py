"""The options of a fit. Each is declared here once: its flag, help and place in the estimators follow from that."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from maxwidth._base.compiled import Array
from maxwidth._base.declared import checked_options, option, options_of
from maxwidth._base.errors import InputError, choice, positive_number, real, share, switch, whole
from maxwidth._bounds.levels import DIRECTIONS
from maxwidth._columns.domain import Domain
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._evidence.bases.target import Target
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._learners.learner import Learner
from maxwidth._learners.learners import LEARNERS
from maxwidth._learners.problem import Problem, allowed_shapes, class_prices
from maxwidth._learners.ratios import RATIOS, Ratio
from maxwidth._learners.targets import BUDGET, CLASS_TARGETS, TARGETS, TargetTest
from maxwidth._tally.tally import Tally

_RULE, TARGETS_PANEL, GUARANTEE = "Rule", "Guaranteed targets", "Guarantee"
_OTHER_NAMES = {"min_recall": "min_sensitivity", "min_precision": "min_ppv"}
# What a user who passes one of these names, as the command line has it, should pass in Python.
_MEANT = {"positive": "Name the positive label with pos_label."} | {
    name: f"Give the table as read(path, {name}=...)."
    for name in ("sheet", "encoding", "header_row", "decimal", "dates")
}
# A rule on several columns does not take these, or takes an argument of its own under the same name.
ONE_COLUMN_ONLY = ("method", "max_cuts", "direction", "domain", "holdout")
_OBJECTIVES = ("error", "youden", *RATIOS)
_MOST_CUTS = 10_000
_MOST_COST_RATIO = 1e12


def _cost_ratio(name: str, value: Any) -> float:
    if not 1 / _MOST_COST_RATIO <= (ratio := positive_number(name, value)) <= _MOST_COST_RATIO:
        raise InputError(
            f"{name} must lie from {1 / _MOST_COST_RATIO:g} to {_MOST_COST_RATIO:g}; got {ratio:g}."
        )
    return ratio


def _prevalence(name: str, value: Any) -> float:
    """Nearer to 0 or 1, the other class's share would lose its digits."""
    if not 1 / _MOST_COST_RATIO <= (found := share(name, value)) <= 1 - 1 / _MOST_COST_RATIO:
        raise InputError(
            f"{name} must be at least {1 / _MOST_COST_RATIO:g} away from 0 and from 1; got {found!r}."
        )
    return found


def read_holdout(name: str, value: Any) -> float | None:
    """None, or 0, for no hold-out."""
    return None if value is None or real(name, value) == 0 else share(name, value)


def read_repeats(repeats: Any) -> int:
    return whole("repeats", repeats, 1, 1_000_000)


def _one_of(default: str | None, choices: Collection[str], metavar: str, help: str) -> Any:
    return option(
        default,
        partial(choice, choices=choices),
        typed=str,
        metavar=metavar,
        panel=_RULE,
        help=help.format(", ".join(choices)),
    )


def _target(help: str) -> Any:
    return option(None, share, typed=float, metavar="P", panel=TARGETS_PANEL, help=help)


@dataclass(frozen=True, eq=False)
class Options:
    """Checked options. `objective` is filled in, and so is `max_cuts` unless the learner chooses its own cuts."""

    method: str = _one_of("auto", LEARNERS, "NAME", "The learner: {}.")
    max_cuts: int | None = option(
        None,
        partial(whole, most=_MOST_CUTS),
        typed=int,
        metavar="K",
        panel=_RULE,
        help="At most this many cuts: 6 for auto, 1 for min-error.",
    )
    direction: str | None = _one_of(None, DIRECTIONS, "WHERE", "Where the positives lie: {}.")
    objective: str = _one_of(
        None,
        _OBJECTIVES,
        "NAME",
        "One of {}. By default youden, in which both classes weigh the same; but error with a cost ratio, weights or "
        "another method than auto. With f1, the cost ratio is beta squared.",
    )
    cost_ratio: float = option(
        None,
        _cost_ratio,
        typed=float,
        metavar="R",
        panel=_RULE,
        help="The cost of a missed positive, in false alarms.",
        if_none=1.0,
    )
    min_sensitivity: float | None = _target("The share of positives to find.")
    min_specificity: float | None = _target("The share of negatives to clear.")
    min_ppv: float | None = _target("The share of positive calls to get right.")
    min_npv: float | None = _target("The share of negative calls to get right.")
    max_flagged: float | None = _target("The most rows to call positive, as a share of them all.")
    min_recall: float | None = _target("Another name for --min-sensitivity.")
    min_precision: float | None = _target("Another name for --min-ppv.")
    observed_targets: bool = option(
        False,
        switch,
        typed=bool,
        metavar=None,
        panel=TARGETS_PANEL,
        help="The targets need only hold on these rows.",
        if_none=False,
    )
    margin: Margin = option(
        0.0,
        lambda _, value: Margin.of(value),
        typed=list[str],
        metavar="X",
        panel=GUARANTEE,
        help="The worst extra shift in future readings, in the feature's unit: 0.5, or 90min. COL=X is for one "
        "column, and may be repeated.",
        if_none=0.0,
    )
    confidence: float = option(
        0.95,
        share,
        typed=float,
        metavar="P",
        panel=GUARANTEE,
        help="The probability with which each bound holds.",
    )
    prevalence: float | None = option(
        None,
        _prevalence,
        typed=float,
        metavar="P",
        panel=GUARANTEE,
        help="The share of positives where the rule will be used, if not the file's.",
    )
    holdout: float | None = option(
        None,
        read_holdout,
        typed=float,
        metavar="P",
        panel=GUARANTEE,
        help="Keep this share of the rows to certify on.",
    )
    seed: int = option(
        0,
        partial(whole, most=2**64),
        typed=int,
        metavar="N",
        panel=GUARANTEE,
        help="Seeds --holdout, --stability and the other draws.",
        if_none=0,
    )
    domain: Domain | None = option(
        None,
        lambda _, ends: Domain.of(ends),
        typed=tuple[str, str],
        metavar="A B",
        panel=GUARANTEE,
        help="The least and greatest possible value. It adds the paper's bounds.",
    )

    searches: int = 1  # how many columns were tried
    fixed_cuts: int | None = None  # the user's own max_cuts, on which the bounds may rely
    read_shape: str | None = None  # "one cut", "inside" or "outside", where a target left that to the rows
    clustered: bool = False
    sampled: bool = False  # whether the rows have sampling weights
    groups: int = 1
    void: bool = False
    shapes: Array | None = None  # narrower than max_cuts and direction allow, for a resample

    @property
    def learner(self) -> Learner:
        return LEARNERS[self.method]

    @property
    def terms(self) -> GuaranteeTerms:
        return GuaranteeTerms(
            confidence=self.confidence,
            margin=self.margin,
            prevalence=self.prevalence,
            searches=self.searches,
            direction=self.direction,
            max_cuts=self.fixed_cuts,
            groups=self.groups,
            void=self.void,
        )

    @cached_property
    def targets(self) -> dict[str, float]:
        """Each is a least share of right calls, so a budget is the share of the rows that must not be flagged."""
        given = {name: level for name in TARGETS if (level := getattr(self, target_option(name))) is not None}
        return given | ({BUDGET: 1 - self.max_flagged} if self.max_flagged else {})

    @property
    def guarantees_targets(self) -> bool:
        return bool(self.targets) and not self.observed_targets

    @property
    def steering_prevalence(self) -> float | None:
        return 0.5 if self.objective == "youden" else self.prevalence

    @property
    def weighs_classes(self) -> bool:
        """Whether the fit is judged by each class's own share of errors, and not by a share of all the rows."""
        by_class = set(self.targets) <= set(CLASS_TARGETS) if self.targets else self.objective == "youden"
        return by_class or self.prevalence is not None

    @property
    def kept_range(self) -> str | None:
        """Where the positives lie, if the rule must be a range with both its ends."""
        return next((way for way in (self.direction, self.read_shape) if way in ("inside", "outside")), None)

    @property
    def allowed_shapes(self) -> Array:
        most = self.max_cuts or 0
        return allowed_shapes(most, self.direction or (self.kept_range if most == 2 else None))

    @property
    def target_test(self) -> TargetTest | None:
        """The targets, if the sharp tests for one cut, or for a range, cover them."""
        if self.sampled and not self.observed_targets:
            return None
        if self.direction is None and (self.fixed_cuts or 0) > 1:
            return None  # the search's bounds take all of delta, whatever shape the rows then need
        between = {"inside": 1, "outside": 0}.get(self.kept_range or "")
        walkable = self.max_cuts == 1 and self.prevalence is None and not self.clustered
        of_all_rows = sum(name not in CLASS_TARGETS for name in self.targets)
        predictive = sum(name not in (*CLASS_TARGETS, BUDGET) for name in self.targets)
        predictive_fits = predictive == 0 or (predictive == 1 and walkable)
        # A tally of clusters weighs them either by class or as a whole, so it cannot show both kinds of figure.
        one_weighing = not self.clustered or self.weighs_classes or of_all_rows == len(self.targets)
        if self.observed_targets and self.max_cuts == 1:
            covered = one_weighing
        elif BUDGET in self.targets:
            covered = self.max_cuts == 1 and self.prevalence is None and one_weighing and predictive_fits
        else:
            covered = (self.max_cuts == 1 or between is not None) and predictive_fits
        if not self.targets or not covered:
            return None
        delta = Target.level(self.terms, len(self.targets), self.clustered, self.read_shape)
        return TargetTest(
            self.targets,
            delta,
            between=between,
            seed=self.seed,
            observed=self.observed_targets,
            prevalence=self.prevalence,
        )

    def but(self, **changes: Any) -> "Options":
        """These options with no targets, and with some changes: those of a rule to offer beside the user's."""
        untargeted: dict[str, Any] = dict.fromkeys(map(target_option, TARGETS))
        return replace(self, observed_targets=False, read_shape=None, **untargeted | changes)

    def problem(self, tally: Tally, scale: Scale) -> Problem:
        allowed = self.allowed_shapes if self.shapes is None else self.shapes
        prices = class_prices(tally, self.cost_ratio, self.steering_prevalence)
        return Problem(
            allowed,
            prices,
            margin=self.margin.key(scale),
            scale=scale,
            domain=self.domain,
            delta=self.terms.delta,
            keeps_range=bool(self.kept_range),
        )

    def ratio(self, share: float) -> Ratio | None:
        """The objective, if it is no sum of costs. `share` is that of the positives among the rows."""
        has_both = self.objective in RATIOS and 0 < share < 1
        return Ratio(self.objective, self.prevalence or share, self.cost_ratio) if has_both else None


def read_options(weighted: bool, /, **given: Any) -> Options:
    """Check each option, and then each against the others. `weighted` says if the rows have weights."""
    for name in given.keys() & _MEANT.keys():
        raise InputError(f"There is no option {name!r}. {_MEANT[name]}")
    options = Options(**under_one_name(checked_options(Options, given)))
    if (asked := options.objective) is None:
        counts_errors = weighted or given.get("cost_ratio") is not None or options.method != "auto"
        options = replace(options, objective="error" if counts_errors else "youden")
    learner = options.learner
    most = options.max_cuts
    direction = options.direction
    if learner.needs_domain and options.domain is None:
        raise InputError(
            f"method={learner.name!r} needs a domain: the least and the greatest value that x could have."
        )
    targets = dict.fromkeys(map(target_option, options.targets), True)
    guaranteed = dict.fromkeys(targets, not options.observed_targets)
    if options.observed_targets and not targets:
        raise InputError("observed_targets needs a target, such as min_sensitivity.")
    if weighted:
        _refuse(
            "sample_weight", guaranteed | {"holdout": bool(options.holdout)}, "weights carry no guarantee"
        )
    if options.holdout:
        _refuse(
            "holdout",
            guaranteed,
            "a target is guaranteed on the rows that choose the cut, so it needs them all",
        )
    if most == 0:
        _refuse("max_cuts=0", targets, "a target needs a cut")
    if options.objective in RATIOS:
        _refuse(f"objective={options.objective!r}", targets, "a target says itself which rule is best")
    if options.objective in ("youden", "mcc"):
        _refuse(
            f"objective={options.objective!r}",
            {"cost_ratio": options.cost_ratio != 1},
            "both set the weights of the classes",
        )
    if learner.default_cuts is None:
        steering = ("max_cuts", "direction", "margin", "cost_ratio", "prevalence")
        plain = checked_options(Options, {})
        changed = {name: getattr(options, name) != plain[name] for name in steering} | {
            "objective": asked not in (None, "error"),
            "sample_weight": weighted,
        }
        _refuse(
            f"method={learner.name!r}", changed | targets, "that method chooses its own cuts and their width"
        )
    elif direction is not None:
        cuts = DIRECTIONS[direction][0]
        _refuse(
            f"direction={direction!r}",
            {f"max_cuts={most}": most not in (None, cuts)},
            f"that direction means at most {cuts}",
        )
        most = cuts
    elif most is None:
        most = 1 if targets else learner.default_cuts
    return replace(options, max_cuts=most, fixed_cuts=None if direction else options.max_cuts)


def target_option(name: str) -> str:
    return f"{'max' if name == BUDGET else 'min'}_{name}"


def under_one_name(given: Mapping[str, Any]) -> dict[str, Any]:
    """Recall is sensitivity, and precision is the ppv."""
    values = dict(given)
    for other, name in _OTHER_NAMES.items():
        if (value := values.pop(other, None)) is not None:
            _refuse(other, {name: values.get(name) not in (None, value)}, "they are two names for one target")
            values[name] = value
    return values


def read_margins(weighted: bool, given: Mapping[str, Any]) -> tuple[Options, dict[str, Margin]]:
    """As `read_options`, where the margin may be a mapping from columns. Its key None is for all the others."""
    if not isinstance(margins := given.get("margin"), Mapping):
        return read_options(weighted, **given), {}
    each = {
        name: read_options(weighted, **{**given, "margin": one}) for name, one in {None: 0, **margins}.items()
    }
    return each.pop(None), {str(name): options.margin for name, options in each.items()}


def options_among(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a function's arguments that are options."""
    return {name: arguments[name] for name in options_of(Options) if name in arguments}


def _refuse(option: str, others: dict[str, bool], reason: str) -> None:
    for other, given in others.items():
        if given:
            raise InputError(f"{option} and {other} contradict each other: {reason}. Leave one of them out.")
