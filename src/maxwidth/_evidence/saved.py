"""`Evidence`: a rule with its certificates and their terms. It finds and checks those in a result or a saved file."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeVar

from maxwidth._base.errors import ChoiceError, InputError, Way, choice, real, share, switch, whole
from maxwidth._base.percent import percent
from maxwidth._base.wording import shown
from maxwidth._bounds.levels import DIRECTIONS
from maxwidth._columns.column import EXACT_INTEGERS
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.groups import NO_GROUP, spelling
from maxwidth._columns.margin import Margin
from maxwidth._evidence.bases.target import Target
from maxwidth._evidence.certificate import Certificate
from maxwidth._rules.kind import RuleKind
from maxwidth._rules.kinds import AnyRule, load_file, with_groups

Saved: TypeAlias = Mapping[str, Any]
_Declared = TypeVar("_Declared", bound=Declarations)
_PROMISED = ("sensitivity", "specificity", "ppv", "npv", "error")
# Each is a key of one kind of result: tolerance limits, an abstention, and a cut for its cost.
_OWN_TERMS = {"coverage", "accepted", "cost"}
_COUNTS = ("rows", "missing", "tp", "fp", "fn", "tn")


class Certified(NamedTuple):
    """A saved certificate for "is it the class at this `place`, or a later one?", perhaps in one `group`."""

    certificate: Saved
    place: int = 1
    group: tuple[Any, ...] = ()  # its name, or nothing for all the rows


@dataclass(frozen=True)
class Evidence:
    """`whole` is all that was saved with the rule. It is checked when it is first needed."""

    rule: AnyRule
    whole: Saved

    @classmethod
    def of(cls, given: Any, by_group: bool | None = None) -> "Evidence":
        """Find the evidence in a result, an estimator, the path of a saved file, or a bare rule."""
        if isinstance(given, str | PathLike):
            return cls(*load_file(Path(given), by_group))
        if hasattr(given, "fit") and hasattr(given, "get_params") and not hasattr(given, "classes_"):
            raise InputError(f"This {type(given).__name__} has no rule yet. Fit it first.")
        given = getattr(given, "result_", getattr(given, "best", given))  # an estimator, or a screening
        rule: Any = getattr(given, "_deployed", getattr(given, "rule", given))
        if not isinstance(rule, RuleKind):
            raise InputError(
                f"rule must be a Rule, a result, or the path of a saved one; got a {type(given).__name__}."
            )
        whole = rule._saved_with if rule is given else given.to_dict()
        if rule is not given and "roles" not in whole:
            raise InputError(
                f"A {type(given).__name__} does not keep the terms of its rule, such as a margin or clusters. Give "
                "the result that does or, for the bare rule, its .rule."
            )
        return cls(with_groups(rule, by_group), whole)  # type: ignore[arg-type]

    @cached_property
    def certificates(self) -> list[Certified]:
        with as_damage():
            found = list(self._certificates())
            for one in found:
                _check(one.certificate)
            if "coverage" in self.whole:
                for limits in (self.whole, *(one["limits"] for one in self.whole.get("groups", ()))):
                    _check_tolerance_limits(limits)
            for name in self.whole.keys() & {"accepted", "cost"}:
                _check_figures(
                    self.whole, ("error", "accepted") if name == "accepted" else ("cost", "flagged")
                )
            if self._has_bands:
                _check_bands(self.whole, len(self.rule._band_names))
            _check_roles(self.whole.get("roles", {}))
        return found

    @property
    def terms(self) -> Saved:
        """A certificate that states them, or else a result that has none and states its own."""
        if self.certificates:
            return self.certificates[0].certificate
        return self.whole if self.whole.keys() & _OWN_TERMS or self._has_bands else {}

    @property
    def bands(self) -> list[Saved]:
        """What was found in each of the rule's risk bands, as in `BandRisk`."""
        return self.whole["bands"] if self.terms and self._has_bands else []

    @property
    def _has_bands(self) -> bool:
        return bool(self.rule._band_names) and "rule" in self.whole and "bands" in self.whole

    def options(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The options of `certify`: those that are `given`, and the saved ones in place of any that is None."""
        given = {name: value for name, value in given.items() if value is not None}
        inherited = ["confidence", "margin", "prevalence"]
        if self.certificates and not given.keys() & {"direction", "max_cuts"}:
            inherited += ["direction", "max_cuts"]
        saved = {name: self.terms[name] for name in inherited if self.terms.get(name) is not None}
        if isinstance(saved.get("margin"), Mapping) and isinstance(margins := given.get("margin"), Mapping):
            given["margin"] = margins if None in margins else {**saved["margin"], **margins}
        return saved | given

    @cached_property
    def survival(self) -> Saved:
        """All that was saved with a cut for a time to an event, or nothing."""
        if "high_risk" not in self.whole:
            return {}
        with as_damage():
            _check_survival(self.whole)
        return self.whole

    @property
    def searched(self) -> int:
        """How many columns were tried. A certificate on held-out rows need not pay for them, and the roles keep it."""
        return max(self.terms.get("searched") or 1, self.roles.get("tried", 1))

    @property
    def joint(self) -> bool:
        return self.rule._by is not None and self.whole.get("joint") is True

    @property
    def pooled(self) -> "Evidence":
        """The evidence for the rule of the groups that have none of their own."""
        return Evidence(with_groups(self.rule, by_group=False), self.whole)

    @property
    def roles(self) -> Saved:
        """Which columns held the labels, counts and clusters, and what was said of them: see `Declarations.roles`."""
        return self.whole.get("roles", {}) if self.terms else {}

    def declared(self, given: _Declared, label: Any) -> _Declared:
        """Add to the `given` declarations what was said of the rows that chose the rule."""
        given = replace(given, negative=(*given.negative, *self.roles.get("negative", ())))
        given = replace(given, independent=given.independent or self.roles.get("independent", False))
        return given.with_codes(None if label is None else str(label), self.roles.get("unknown", ()))

    def column(self, role: str, given: Any, names: Collection[Any]) -> Any:
        """The column that is `given` for a role, or else the saved one if it is among the `names`."""
        saved = (name for name in names if str(name) == self.roles.get(role))
        return next(saved, None) if given is None else given

    def cluster(self, given: Any, names: Collection[Any], independent: bool) -> Any:
        """The column of clusters, found as in `column`. A rule that was certified in clusters needs one."""
        if given is not None or independent or not self.terms.get("clusters"):
            return given
        if (found := self.column("cluster", None, names)) is not None:
            return found
        saved = self.roles.get("cluster")
        lacking = (
            f"these have no column {shown(saved)}" if saved else "it does not say which column named them"
        )
        raise ChoiceError(
            f"The rule was certified on rows in clusters, and {lacking if names else 'these name none'}.",
            Way("To name each row's cluster", "cluster", ...),
            Way("If each of these rows is from another one", "independent", True),
        )

    def judged(self, new: Certificate, place: int = 1, group: tuple[Any, ...] = ()) -> Certificate:
        """A certificate on new rows, with a sentence on each saved promise that they show to fail."""
        if limits := self.limits(group):
            return replace(new, broken=tuple(_broken_coverage(limits["coverage"], new)))
        wanted = place, tuple(map(spelling, group))
        for one in self.certificates:
            if (one.place, tuple(map(spelling, one.group))) == wanted:
                return replace(new, broken=tuple(_broken(one.certificate, new)))
        return new

    def limits(self, group: tuple[Any, ...] = ()) -> Saved:
        """What was saved with tolerance limits, or with a group's own. It is empty for any other rule."""
        if "coverage" not in self.terms:
            return {}
        if not group:
            return self.whole
        return self._limits_by_group.get(spelling(NO_GROUP if group[0] is None else group[0]), {})

    @cached_property
    def _limits_by_group(self) -> dict[Any, Saved]:
        return {spelling(one["group"]): one["limits"] for one in self.whole.get("groups", ())}

    def _certificates(self) -> Iterator[Certified]:
        saved = self.whole
        boundaries = [saved[name] for name in ("rule_out", "rule_in") if name in saved]
        if self.rule._by is not None:
            for one in saved.get("groups", ()) if "rule" in saved and "coverage" not in saved else ():
                is_none = one["group"] == NO_GROUP and NO_GROUP not in self.rule._groups
                if one["certificate"]:
                    yield Certified(one["certificate"], 1, (None if is_none else one["group"],))
        elif boundaries := boundaries or saved.get("boundaries", []):
            for question, part in zip(self.rule._questions, boundaries, strict=False):
                yield Certified(part["certificate"], question.place)
        elif "certificate" in saved:
            yield Certified(saved["certificate"])
        elif "rule" in saved and saved.get("pooled"):
            yield Certified(saved["pooled"]["certificate"])


@contextmanager
def as_damage() -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        cause = f" {error}" if isinstance(error, InputError) else ""
        raise InputError(
            f"The evidence that was saved with the rule is damaged.{cause} Save it again."
        ) from None


def same_findings(first: Saved, second: Saved) -> bool:
    """Whether two results are equal. What the columns of their tables were called plays no part."""
    return _without_roles(first) == _without_roles(second)


def _without_roles(part: Any) -> Any:
    if not isinstance(part, Mapping):
        return part
    return {name: _without_roles(one) for name, one in part.items() if name != "roles"}


def _broken(saved: Saved, new: Certificate) -> Iterator[str]:
    """A promise fails where the usual interval lies wholly on its wrong side."""
    is_budget = (saved.get("flagged") or {}).get("basis") == Target.name
    names = [*_PROMISED, "flagged"] if is_budget else _PROMISED
    for name in names if saved.get("prevalence") == new.prevalence else _PROMISED[:2]:
        measure = new._measure(name)
        figure = getattr(new, name)
        bound = saved[name]["bound"]
        if bound is None or not figure.unadjusted:
            continue
        low, high = figure.unadjusted
        if high < bound if measure.higher_is_better else low > bound:
            yield (
                f"The saved promise fails on these rows: the {'share flagged' if name == 'flagged' else name} was to "
                f"be {measure.limit_text(bound)}, and is {measure.usual_text(figure.unadjusted)}."
            )


def _broken_coverage(coverage: float, new: Certificate) -> Iterator[str]:
    if (usual := new.specificity.unadjusted) and usual[1] < coverage:
        yield (
            f"The saved promise fails on these rows: the share of good rows within was to be at least "
            f"{percent(coverage, 'down')}, and is {percent(usual[0])} to {percent(usual[1])}."
        )


def _check(saved: Saved) -> None:
    share("confidence", saved["confidence"])
    for name in _COUNTS:
        whole(name, saved[name], 0, EXACT_INTEGERS)
    if saved["tp"] + saved["fp"] + saved["fn"] + saved["tn"] != saved["rows"]:
        raise InputError("Its counts do not add up to its rows.")
    for name, least in (("searched", 1), ("clusters", 1), ("max_cuts", 0), ("cuts", 0)):
        if saved.get(name) is not None:
            whole(name, saved[name], least, EXACT_INTEGERS)
    if saved.get("prevalence") is not None:
        share("prevalence", saved["prevalence"])
    if saved.get("direction") is not None:
        choice("direction", saved["direction"], DIRECTIONS)
    for margin in saved["margin"].values() if isinstance(saved["margin"], Mapping) else [saved["margin"]]:
        Margin.of(margin)
    for name in (*_PROMISED, "flagged") if saved.get("flagged") else _PROMISED:
        for bound in (saved[name]["bound"], *(saved[name].get("interval") or ())):
            if bound is not None and not 0 <= real(f"A limit on the {name}", bound) <= 1:
                raise InputError(f"A limit on the {name} must lie from 0 to 1; got {bound}.")


def _check_tolerance_limits(saved: Saved) -> None:
    share("confidence", saved["confidence"])
    if saved["coverage"] != 0:  # as when new rows all lay beyond
        share("coverage", saved["coverage"])
    for name in ("rows", "missing"):
        whole(name, saved[name], 0, EXACT_INTEGERS)
    Margin.of(saved["margin"])


def _check_bands(saved: Saved, number: int) -> None:
    if "certificate" not in saved:
        share("confidence", saved["confidence"])
        whole("missing", saved["missing"], 0, EXACT_INTEGERS)
    if len(saved["bands"]) != number:
        raise InputError(f"It must have an entry for each of the rule's {number} bands.")
    for band in saved["bands"]:
        whole("rows", band["rows"], 0, EXACT_INTEGERS)
        ends = [band[name] for name in ("low", "high", "share_low", "share_high")]
        if ends != [None] * 4 and not (0 <= ends[0] <= ends[1] <= 1 and 0 <= ends[2] <= ends[3] <= 1):
            raise InputError("A band's bounds must rise from 0 to 1.")


def _check_figures(saved: Saved, names: Sequence[str]) -> None:
    share("confidence", saved["confidence"])
    most = real("cap", saved.get("cap") or 1)
    for name in names:
        for bound in (saved[name]["bound"], *(saved[name]["interval"] or ())):
            if bound is not None and not 0 <= real("A bound", bound) <= (
                max(most, saved["max_cost"] or 0) if name == "cost" else 1
            ):
                raise InputError(f"The bound {bound} is out of range.")


def _check_survival(saved: Saved) -> None:
    share("confidence", saved["confidence"])
    real("horizon", saved["horizon"])
    choice("time_unit", saved["time_unit"] or "days", ["days"])
    for name in ("high_risk", "low_risk"):
        real("A bound on survival", saved[name]["survival"]["bound"] or 0)
    _check_roles(saved["roles"])
    if len(saved["roles"]["event_codes"]) != 2:
        raise InputError("It must have the codes of censoring and of the event.")


def _check_roles(roles: Saved) -> None:
    switch("independent", roles.get("independent", False))
    whole("tried", roles.get("tried", 1), 1)
    texts = [roles.get(role, "") for role in ("label", "counts", "cluster")]
    if not all(isinstance(one, str) for one in texts + roles.get("negative", []) + roles.get("unknown", [])):
        raise InputError("Its roles must be texts.")
