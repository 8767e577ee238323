"""What a rule promised, read from its saved evidence or given by the user."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.errors import InputError, share
from maxwidth._base.notice import Notice
from maxwidth._bounds.binomial import exact_interval, upper_limit
from maxwidth._bounds.levels import share_of_cuts
from maxwidth._columns.groups import spelling
from maxwidth._columns.margin import Margin, margin_text
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.bases.panel_search import PanelSearch
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.bases.target import Target
from maxwidth._evidence.bases.units import Clustered
from maxwidth._evidence.certificate import FIGURES
from maxwidth._evidence.counts import Counts
from maxwidth._evidence.saved import Evidence
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._fit.round_cuts import FEWEST_ROWS
from maxwidth._rules.kind import Question, RuleKind

_OF_A_CLASS = ("sensitivity", "specificity")
_OF_CALLS = (*_OF_A_CLASS, "ppv", "npv", "error")
WITH_LABELS = (*_OF_CALLS, "risk", "wrong")
_IN_ORDER = (*WITH_LABELS, "cost", "accepted", "flagged", "share", "repeated", "missing", "uncalled")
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
# What `max_error` and `max_flagged` are about, for a rule that accepts answers.
_IN_AN_ABSTENTION = {"error": "wrong", "flagged": "accepted"}

Saved = Mapping[str, Any]


class Promise(NamedTuple):
    """That a share lies between `low` and `high`. `delta` is the chance that it was wrong from the start.

    One that `stands_in` for labels raises an alarm only in a batch where some are lacking, or where they show that the
    rule has all but stopped giving one of its calls. For that, `by_class` has the bounds on the share flagged among the
    negatives, and among the positives. One that was `asked` for was a target, or was given as an argument.
    """

    check: str
    question: Question
    low: float
    high: float
    delta: float
    stands_in: bool = False
    by_class: tuple[tuple[float, float], ...] = ()
    asked: bool = False
    worth: float = 1.0  # of the whole share: for a cost, the cap


class Promises(NamedTuple):
    """`certificate` is the saved one, if the rule has just one."""

    each: list[Promise]
    certificate: Saved
    notices: list[Notice]

    @property
    def need_labels(self) -> bool:
        """Whether any promise needs labels. If not, they would only silence the check that stands in for them."""
        return any(one.check in WITH_LABELS for one in self.each)


def promises_of(evidence: Evidence, given: Mapping[str, Any], labelled: bool) -> Promises:
    """The promises to watch: those that were saved, with any that is `given` in place of the one on its figure."""
    rule, whole = evidence.rule, evidence.whole
    certificates = [one.certificate for one in evidence.certificates]
    if evidence.limits() and not all(evidence.limits((name,)) for name in rule._groups):
        raise InputError(
            "These limits were certified on rows that lack some of their groups, so they promise nothing there. "
            "Watch the result of limits itself."
        )
    try:
        saved: list[Promise] = []
        for certificate, place, group in evidence.certificates:
            if not group or certificate["rows"] >= FEWEST_ROWS:  # a smaller group goes with any other
                saved += _saved(*rule._answering(place, group), certificate)
        saved += _of_tolerance_limits(evidence) if "coverage" in whole else []
        saved += [*_of_bands(evidence), *_of_own_figures(rule, evidence.terms)]
        if rule._by is not None and saved:
            saved += _of_other_groups(rule, evidence.pooled, [one.question for one in saved])
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise InputError("The evidence that was saved with the rule is damaged. Save it again.") from None
    own = list(_given(rule, given))
    if "accepted" in whole:
        own = [one._replace(check=_IN_AN_ABSTENTION.get(one.check, one.check)) for one in own]
    unwatchable = () if labelled else WITH_LABELS
    for one in own:
        if one.check in unwatchable:
            raise InputError(f"The promise on the {one.check} cannot be watched without a column of labels.")
    left_out = {*unwatchable, *(one.check for one in own)}
    kept = [one for one in saved if one.check not in left_out]
    each = [*own, *{one[:2]: one for one in kept if one.low > 0 or one.high < 1}.values()]
    each.sort(key=lambda one: _IN_ORDER.index(one.check))
    if not each:
        raise _nothing_promised(certificates, labelled)
    notices = []
    if labelled and not any(one.check in WITH_LABELS for one in each):
        notices.append(
            Notice(
                "labels_unused", "No promise that can be watched here is about labels, so they were not used."
            )
        )
    if "cost" in whole and whole["cost"]["bound"] is None:
        notices.append(
            Notice(
                "cost_unwatched", "The cost is not watched: it has no bound, which takes a fit with a cap."
            )
        )
    return Promises(each, certificates[0] if len(certificates) == 1 else {}, notices)


def _nothing_promised(certificates: list[Saved], labelled: bool) -> InputError:
    cause = "has no certificate, so it promised nothing"
    if certificates:
        cause = "was saved with no limits, as after a fit with weights or a score with no hold-out"
    example = "min_sensitivity or max_flagged" if labelled else "min_flagged and max_flagged"
    return InputError(f"The rule {cause}. Give its promises as arguments, such as {example}.")


def _saved(question: Question, rule: RuleKind, found: Saved) -> Iterator[Promise]:
    if found["error"]["bound"] is None and found["sensitivity"]["bound"] is None:
        return
    delta = 1 - found["confidence"]
    reweighted = bool(found.get("prevalence"))
    bounded = [
        name for name in (_OF_A_CLASS if reweighted else _OF_CALLS) if found[name]["bound"] is not None
    ]
    targets = [name for name in bounded if found[name]["basis"] == Target.name]
    for name in bounded:
        if name in (*targets, *_OF_A_CLASS) or not targets:
            bound = _checked(found[name]["bound"])
            low, high = (bound, 1.0) if FIGURES[name].higher_is_better else (0.0, bound)
            yield Promise(name, question, low, high, delta, asked=name in targets)
    # A budget's lower end, and both ends with a margin, are worked out from the counts, which weights make useless.
    if found.get("max_weight") and found["flagged"]["basis"] == Target.name:
        yield Promise("flagged", question, 0.0, _checked(found["flagged"]["bound"]), delta)
    elif not (found.get("max_weight") and margin_text(found["margin"])):
        yield _flagged(question, rule, found, delta)._replace(by_class=_by_class(found, delta))
    if rule._calls_blanks:
        yield from _uncalled(rule, found, delta)
    elif not (reweighted or found.get("clusters") or found.get("max_weight")):
        # The boundaries between classes share their rows, so only a group has a share missing of its own.
        yield _missing(question if question.group else Question(), found, delta)


def _uncalled(rule: RuleKind, found: Saved, delta: float) -> Iterator[Promise]:
    """A row has no call only if it has a blank in a column that had none, and each such column bounds its own."""
    if not (complete := sum(use.coding.complete for use in rule._uses)):
        return
    units = found.get("clusters") or found["rows"]
    ways = max(found.get("searched") or 1, len(rule.features))
    if found.get("prevalence"):  # the classes may come in other shares, so each bounds its own
        positives = found.get("positive_clusters") or found["tp"] + found["fn"]
        units = min(positives, found.get("negative_clusters") or found["fp"] + found["tn"])
        ways = 2 * ways
    high = complete * upper_limit(found["missing"], found["missing"] + units, math.log(delta / ways))
    yield Promise("uncalled", Question(), 0.0, min(high, 1.0), delta)


def _of_other_groups(rule: RuleKind, pooled: Evidence, promised: list[Question]) -> Iterator[Promise]:
    """A new group takes the pooled cut, on trust that its bounds hold there too. So it is held to those."""
    for found, *_ in pooled.certificates:
        own = (*(name for question in promised for name in question.group), *map(spelling, rule._groups))
        known = tuple(dict.fromkeys(own))
        for one in _saved(Question(f"any other {rule._by}", group=known, others=True), pooled.rule, found):
            if one.check in (*_OF_A_CLASS, "flagged"):
                yield one._replace(delta=0.0, asked=False)


def _checked(bound: Any) -> float:
    if not 0 <= bound <= 1:
        raise ValueError(bound)
    return float(bound)


def _flagged(question: Question, rule: RuleKind, found: Saved, delta: float) -> Promise:
    """The promise on the share flagged. It has no margin: a low share after that move says nothing of it before."""
    saved = found.get("flagged") or {}
    is_budget = saved.get("basis") == Target.name
    if saved.get("interval") and not margin_text(found["margin"]):
        low, high = map(_checked, saved["interval"])
        return Promise("flagged", question, low, high, delta, stands_in=True)
    terms = GuaranteeTerms(
        found["confidence"], Margin(), found.get("prevalence"), searches=found.get("searched") or 1
    )
    basis = _basis(rule, found)
    table = [found[name] for name in ("tp", "fp", "fn", "tn")]
    if found.get("clusters"):
        table, times = _worst_clusters(found)
        basis = Clustered(basis, times)
    tp, fp, fn, tn = table
    counts = Counts(tp, fp, fn, tn, width_fp=fp, width_fn=fn, width_tp=tp)
    low, high = basis.interval(FIGURES["flagged"], counts, terms) or (0.0, 1.0)
    if is_budget:
        high = _checked(saved["bound"])
        stands_in = terms.prevalence is not None
        return Promise("flagged", question, min(low, high), high, 1.5 * delta, stands_in)
    return Promise("flagged", question, low, high, delta, stands_in=True)


def _worst_clusters(found: Saved) -> tuple[list[Any], Any]:
    """The tp, fp, fn and tn of clusters that each get one call, and how many of each give the saved means.

    Of all the clusters that have those means, these give the widest bounds.
    """
    if found.get("prevalence"):
        (raised, negatives), (caught, positives) = _flagged_in_each_class(found)
        times = [caught * positives, raised * negatives, (1 - caught) * positives, (1 - raised) * negatives]
    else:
        flagged = _checked(found["flagged"]["observed"])
        times = [flagged * found["clusters"], 0, 0, (1 - flagged) * found["clusters"]]
    return list(np.eye(4)), np.array(times)


def _flagged_in_each_class(found: Saved) -> list[tuple[float, int]]:
    """For the negatives, and then the positives: the share flagged, and the rows or clusters that it is of."""
    sizes = found["fp"] + found["tn"], found["tp"] + found["fn"]
    if found.get("clusters"):
        sizes = found["negative_clusters"], found["positive_clusters"]
    caught, cleared = (_checked(found[name]["observed"] or 0) for name in _OF_A_CLASS)
    return [(1 - cleared, sizes[0]), (caught, sizes[1])]


def _by_class(found: Saved, delta: float) -> tuple[tuple[float, float], ...]:
    """Plain binomial bounds, which stay clear of 0 and 1 where a margin or a search has taken the saved ones there."""
    return tuple(
        exact_interval(round(flagged * size), size, min(2 * delta, 0.5))
        for flagged, size in _flagged_in_each_class(found)
    )


def _basis(rule: RuleKind, found: Saved) -> Basis:
    """The basis of a saved certificate. A search is taken to have had nothing fixed, which is never tighter."""
    if found["error"]["basis"] == HeldOut.name:
        return HeldOut()
    if rule._flagging_cuts is not None:
        cuts = len(rule._flagging_cuts.keys)
    elif found.get("level") is not None:  # a target moved the cuts of a rule that other rows had chosen
        cuts = found["cuts"]
    else:
        return PanelSearch.of_panel(rule, found.get("searched") or 1)
    both = share_of_cuts(cuts)
    return Search(cuts, both / 2, both if cuts == 2 else both / 2)


def _missing(question: Question, found: Saved, delta: float) -> Promise:
    """Rows that lacked only a label were left out too, and rows that chose the rule are not counted: both raise it."""
    high = upper_limit(found["missing"], found["missing"] + found["rows"], math.log(delta))
    return Promise("missing", question, 0.0, high, delta)


def _of_bands(evidence: Evidence) -> Iterator[Promise]:
    """Each band's risk. Bands that make no call also answer for their shares of the rows, which need no labels."""
    bands, terms = evidence.bands, evidence.terms
    if not bands or bands[0]["low"] is None:
        return
    delta = 1 - terms["confidence"]
    for place, (name, band) in enumerate(zip(evidence.rule._band_names, bands, strict=True)):
        question = Question(f"band {name}", band=place)
        yield Promise("risk", question, band["low"], band["high"], delta)
        if not evidence.certificates:
            yield Promise("share", question, band["share_low"], band["share_high"], delta)
    if not (evidence.rule._bands_blanks or evidence.certificates or terms.get("clusters")):
        yield _missing(Question(), {**terms, "rows": sum(band["rows"] for band in bands)}, delta)


def _of_own_figures(rule: RuleKind, saved: Saved) -> Iterator[Promise]:
    """Those of an abstention, or of a cut for its cost. A cost is watched as a share of the cap."""
    delta = 1 - saved.get("confidence", 1)
    if "accepted" in saved:
        if saved["error"]["bound"] is not None:
            yield Promise("wrong", Question(), 0.0, saved["error"]["bound"], delta, asked=True)
        # A target holds in all the classes at once, so their promises add nothing to the chance of being wrong.
        for one in saved["classes"] if saved["error"]["basis"] == Target.name else ():
            if one["accepted_right"]:
                question, _ = rule._answering(1, (one["class"],))
                yield Promise("wrong", question, 0.0, saved["error"]["bound"], 0.0, asked=True)
        low, high = saved["accepted"]["interval"]
        yield Promise("accepted", Question(), low, high, delta)
    if "cost" in saved:
        if saved["cost"]["bound"] is not None:
            most = min(saved["cost"]["bound"] / saved["cap"], 1)
            yield Promise("cost", Question(), 0.0, most, delta, asked=True, worth=saved["cap"])
        low, high = saved["flagged"]["interval"]
        yield Promise("flagged", Question(), low, high, delta)


def _of_tolerance_limits(evidence: Evidence) -> list[Promise]:
    rule, whole = evidence.rule, evidence.whole
    delta = 1 - whole["confidence"]
    each = [(Question(), whole)]
    if rule._by is not None:
        each = [(rule._answering(1, (name,))[0], evidence.limits((name,))) for name in rule._groups]
    promises = [Promise("flagged", where, 0.0, 1 - _checked(own["coverage"]), delta) for where, own in each]
    if whole.get("repeated") is not None:
        promises.append(Promise("repeated", Question(), 0.0, _checked(whole["repeated"]), delta))
    if not whole["clusters"]:
        promises.append(_missing(Question(), whole, delta))
    return promises


def _given(rule: RuleKind, given: Mapping[str, Any]) -> Iterator[Promise]:
    """The promises in the arguments. They are taken on trust, for each boundary and for all the groups together."""
    levels = {name: share(name, level) for name, level in given.items() if level is not None}
    is_zone = rule._two_classes is not None and len(rule._questions) == 2
    for check in dict.fromkeys(name[4:] for name in levels):
        low, high = levels.get(f"min_{check}", 0.0), levels.get(f"max_{check}", 1.0)
        if low > high:
            raise InputError(f"min_flagged must not be above max_flagged; got {low:g} and {high:g}.")
        if check != "missing" and not rule._questions:
            raise InputError(
                f"This rule flags no row, so it has no {'share flagged' if check == 'flagged' else check} to watch."
            )
        for question in [Question()] if check == "missing" else rule._questions:
            if not is_zone or check in (*_IN_A_ZONE[question.place], "error", "missing"):
                yield Promise(check, question, low, high, 0.0, asked=True)
