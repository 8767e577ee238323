"""What a rule promised, read from its saved evidence or given by the user."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from maxwidth._base.errors import InputError, share
from maxwidth._bounds.binomial import upper_limit
from maxwidth._bounds.levels import share_of_cuts
from maxwidth._columns.groups import spelling
from maxwidth._columns.margin import Margin, margin_text
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.bases.panel_search import PanelSearch
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.bases.target import Target
from maxwidth._evidence.certificate import FIGURES
from maxwidth._evidence.counts import Counts
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._rules.bands import Bands
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.cuts import Rule
from maxwidth._rules.kinds import NO_GROUP, AnyRule
from maxwidth._rules.panel import Panel
from maxwidth._rules.text import group_text

WITH_LABELS = ("sensitivity", "specificity", "ppv", "npv", "error")
# The arguments by which a promise can be given.
GIVEN = (
    "min_sensitivity",
    "min_specificity",
    "min_ppv",
    "min_npv",
    "max_error",
    "min_flagged",
    "max_flagged",
    "max_missing",
)
# What each cut of a grey zone answers for.
_IN_A_ZONE = {1: ("sensitivity", "npv", "flagged"), 2: ("specificity", "ppv")}

Saved = Mapping[str, Any]


class Question(NamedTuple):
    """The yes/no question "is it the class at this `place`, or a later one?", perhaps in one group."""

    name: str | None = None
    place: int = 1
    group: tuple[str | None, ...] = ()  # its spelling, or nothing for all the rows


class Promise(NamedTuple):
    """That a share lies between `low` and `high`. `delta` is the chance that it was wrong from the start.

    One that `stands_in` for labels raises an alarm only in a batch where some are lacking.
    """

    check: str
    question: Question
    low: float
    high: float
    delta: float
    stands_in: bool = False


class Promises(NamedTuple):
    """`certificate` is the saved one, if the rule has just one."""

    each: list[Promise]
    certificate: Saved
    notices: list[str]

    @property
    def need_labels(self) -> bool:
        """If none does, the labels must not be read, since they would silence the check that stands in for them."""
        return any(one.check in WITH_LABELS for one in self.each)


def promises_of(
    rule: AnyRule, whole: Saved, given: Mapping[str, Any], labelled: bool, clustered: bool
) -> Promises:
    """`whole` is all that was saved with the rule. A promise that is `given` takes the place of the saved one."""
    try:
        evidence = list(_certificates(rule, whole))
        saved = [one for question, own, found in evidence for one in _saved(question, own, found)]
        saved += _of_limits(whole) if "coverage" in whole else []
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise InputError("The evidence that was saved with the rule is damaged. Save it again.") from None
    if isinstance(rule, Bands):  # its boundaries share their rows
        saved = [one._replace(question=Question()) if one.check == "missing" else one for one in saved]
    own = list(_given(rule, given))
    for one in own:
        if reason := _unwatchable(one, labelled, clustered):
            raise InputError(f"The promise on the {one.check} cannot be watched {reason}.")
    kept = [
        one
        for one in saved
        if one.check not in {other.check for other in own} and not _unwatchable(one, labelled, clustered)
    ]
    each = [*own, *{one[:2]: one for one in kept if one.low > 0 or one.high < 1}.values()]
    each.sort(key=lambda one: (*WITH_LABELS, "flagged", "missing").index(one.check))
    certificates = [found for _, _, found in evidence]
    if not each:
        raise _nothing_promised(certificates, labelled)
    notices = []
    if not clustered and any(one.get("clusters") for one in (whole, *certificates)):
        notices.append(
            "The rule was certified on rows in clusters, but these checks take each row as independent, so a "
            "false alarm is likelier than stated. Name the column of clusters."
        )
    if labelled and not any(one.check in WITH_LABELS for one in each):
        notices.append("No promise that can be watched here is about labels, so they were not used.")
    return Promises(each, certificates[0] if len(certificates) == 1 else {}, notices)


def _unwatchable(promise: Promise, labelled: bool, clustered: bool) -> str | None:
    if promise.check in WITH_LABELS and not labelled:
        return "without a column of labels"
    return "in clusters" if clustered and promise.check in ("ppv", "npv") else None


def _nothing_promised(certificates: list[Saved], labelled: bool) -> InputError:
    cause = "has no certificate, so it promised nothing"
    if any(one.get("prevalence") for one in certificates):
        cause = "was certified at a stated prevalence, so its rows do not show what share it should flag"
    elif certificates:
        cause = "was saved with no limits, as after a fit with weights"
    example = "min_sensitivity or max_flagged" if labelled else "min_flagged and max_flagged"
    return InputError(f"The rule {cause}. Give its promises as arguments, such as {example}.")


def _certificates(rule: AnyRule, whole: Saved) -> Iterator[tuple[Question, Rule | Panel, Saved]]:
    """For each question that has a certificate, the yes/no rule that answers it, and that certificate."""
    searched = {
        "searched": max(len(whole.get("columns", ())), 1)
    }  # release 0.1 lists the columns, and no more
    if isinstance(rule, Bands):
        parts = [whole[name] for name in ("rule_out", "rule_in") if name in whole] or whole.get(
            "boundaries", ()
        )
        for question, part in zip(_questions(rule), parts, strict=False):
            yield question, rule.boundary(rule.order[question.place]), searched | part["certificate"]
    elif not isinstance(rule, GroupRule):
        if "certificate" in whole:
            yield Question(), rule, searched | whole["certificate"]
    else:
        for one in whole.get("groups", ()) if "rule" in whole else ():
            name = None if one["group"] == NO_GROUP else one["group"]
            own = rule.rule_for(name)
            found = one.get("certificate") or (
                one["pooled"] if own is rule.pooled else one["fit"]["certificate"]
            )
            if found:
                yield Question(group_text(rule.by, name), 1, (spelling(name),)), own, searched | found


def _questions(rule: AnyRule) -> list[Question]:
    if not isinstance(rule, Bands):
        return [Question()]
    return [Question(rule._boundary_name(name), place) for place, name in enumerate(rule.order[1:], 1)]


def _saved(question: Question, rule: Rule | Panel, found: Saved) -> Iterator[Promise]:
    if found["error"]["bound"] is None and found["sensitivity"]["bound"] is None:
        return
    delta, reweighted = 1 - found["confidence"], bool(found.get("prevalence"))
    bounded = [name for name in WITH_LABELS[: 2 if reweighted else None] if found[name]["bound"] is not None]
    for name in [name for name in bounded if found[name]["basis"] == Target.name] or bounded:
        bound = _checked(found[name]["bound"])
        yield Promise(
            name, question, *((bound, 1.0) if FIGURES[name].higher_is_better else (0.0, bound)), delta
        )
    if reweighted:
        return
    yield _flagged(question, rule, found, delta)
    if not (found.get("clusters") or isinstance(rule, Panel)):
        yield _missing(question, found, delta)


def _checked(bound: Any) -> float:
    if not 0 <= bound <= 1:
        raise ValueError(bound)
    return float(bound)


def _flagged(question: Question, rule: Rule | Panel, found: Saved, delta: float) -> Promise:
    """With no margin, since a low share after the margin's move says nothing of the share before it."""
    saved = found.get("flagged") or {}
    is_budget = saved.get("basis") == Target.name
    if saved.get("interval") and not margin_text(found["margin"]):
        low, high = map(_checked, saved["interval"])
        return Promise("flagged", question, low, high, delta, True)
    if found.get("clusters"):  # whose patterns are not saved
        return Promise("flagged", question, 0.0, _checked(saved["bound"]), delta, not is_budget)
    tp, fp, fn, tn = (found[name] for name in ("tp", "fp", "fn", "tn"))
    terms = GuaranteeTerms(found["confidence"], Margin(), searches=found.get("searched") or 1)
    interval = _basis(rule, found).interval(FIGURES["flagged"], Counts(tp, fp, fn, tn, fp, fn, tp), terms)
    low, high = interval or (0.0, 1.0)
    if is_budget:
        return Promise("flagged", question, min(low, saved["bound"]), _checked(saved["bound"]), 1.5 * delta)
    return Promise("flagged", question, low, high, delta, True)


def _basis(rule: Rule | Panel, found: Saved) -> Basis:
    """Where the rows chose the rule, as if nothing had been fixed beforehand. That is never tighter."""
    if found["error"]["basis"] == HeldOut.name:
        return HeldOut()
    if isinstance(rule, Panel) and found.get("level") is None:
        return PanelSearch.of_panel(rule, found["searched"])
    cuts = found["cuts"] if isinstance(rule, Panel) else len(rule.cuts)
    both = share_of_cuts(cuts)
    return Search(cuts, both / 2, both if cuts == 2 else both / 2)


def _missing(question: Question, found: Saved, delta: float) -> Promise:
    """Rows that lacked only a label were left out too, and rows that chose the rule are not counted: both raise it."""
    high = upper_limit(found["missing"], found["missing"] + found["rows"], math.log(delta))
    return Promise("missing", question, 0.0, high, delta)


def _of_limits(whole: Saved) -> list[Promise]:
    delta = 1 - whole["confidence"]
    beyond = Promise("flagged", Question(), 0.0, 1 - _checked(whole["coverage"]), delta)
    return [beyond] if whole["clusters"] else [beyond, _missing(Question(), whole, delta)]


def _given(rule: AnyRule, given: Mapping[str, Any]) -> Iterator[Promise]:
    """They are taken on trust, and hold for each boundary, and for all the groups together."""
    levels = {name: share(name, level) for name, level in given.items() if level is not None}
    is_zone = isinstance(rule, Bands) and rule._two_classes
    for check in dict.fromkeys(name[4:] for name in levels):
        low, high = levels.get(f"min_{check}", 0.0), levels.get(f"max_{check}", 1.0)
        if low > high:
            raise InputError(f"min_flagged must not be above max_flagged; got {low:g} and {high:g}.")
        for question in [Question()] if check == "missing" else _questions(rule):
            if not is_zone or check in (*_IN_A_ZONE[question.place], "error", "missing"):
                yield Promise(check, question, low, high, 0.0)
