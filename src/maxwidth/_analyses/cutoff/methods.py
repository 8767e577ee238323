"""The methods paragraph of a paper: how a rule was chosen and certified, in the terms that STARD 2015 asks for."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from maxwidth._base.percent import stated_percent
from maxwidth._base.wording import counted, series
from maxwidth._columns.margin import margin_text
from maxwidth._evidence.bases.target import Target
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.text import BASES, small_print
from maxwidth._fit.options import Options
from maxwidth._fit.targeting import targets_text

if TYPE_CHECKING:
    from maxwidth._analyses.cutoff.result import Fit


def methods_text(result: Fit) -> str:
    found = result.certificate
    choice = learned_sentences(result) if result._was_learned else given_sentences(result.rule, found)
    return " ".join(
        [*choice, *rows_sentences(found), *interval_sentences(found, result._options.terms.searches)]
    )


def learned_sentences(result: Fit) -> Iterator[str]:
    options = result._options
    yield f"We derived a decision rule on {result.rule.feature or 'the measurement'} {to_tell(result.rule.labels)}."
    if options.searches > 1:
        yield f"That measurement was the best of {options.searches:,} that were screened."
    yield f"The rule was not pre-specified. It was chosen {how_chosen(options)}; {direction_text(options)}."
    if result.certificate._is_held_out:
        yield (
            f"A random {stated_percent(options.holdout or 0)} of the {_units(result.certificate)} "
            f"(seed {options.seed}) was held out from that choice, and used to measure the rule's accuracy."
        )


def to_tell(labels: tuple[Any, ...]) -> str:
    negative, positive = (f"with {label}" if " = " in str(label) else f"labelled {label}" for label in labels)
    return f"to tell observations {positive} from those {negative}"


def how_chosen(options: Options) -> str:
    if options.targets:
        return f"as the best of the tested rules {targets_phrase(options)}"
    return options.learner.sentence.format(
        loss=loss_text(options),
        cuts=counted(options.max_cuts or 0, "cut"),
        penalty=", with a penalty on further cuts" if (options.max_cuts or 0) > 1 else "",
    )


def loss_text(options: Options) -> str:
    costs = f"the expected cost (a missed positive costing {options.cost_ratio:g} false alarms)"
    losses = {
        "error": "the error rate" if options.cost_ratio == 1 else costs,
        "youden": "the mean of the two classes' error rates (that is, maximising Youden's index)",
        "mcc": "1 minus Matthews' correlation coefficient",
        "f1": f"1 minus the F{options.cost_ratio**0.5:.3g} score",
    }
    return losses[options.objective]


def given_sentences(rule: object, found: Certificate) -> Iterator[str]:
    yield f'We evaluated the decision rule "{rule}".'
    if found._is_held_out:
        yield "It was pre-specified: these observations played no part in choosing it."
    else:
        yield "It was treated as exploratory, as if it had been chosen on these observations."


def targets_phrase(options: Options) -> str:
    verb = (
        f"reaching, on {'those used to choose it' if options.holdout else 'these observations'},"
        if options.observed_targets
        else "leaving room for"
        if options.void
        else "guaranteeing"
    )
    return f"{verb} {'' if options.max_flagged else 'at least '}{targets_text(options.targets)}"


def direction_text(options: Options) -> str:
    return "the direction " + (
        f"was fixed beforehand ({options.direction})" if options.direction else "was taken from the data"
    )


def _units(found: Certificate) -> str:
    return "clusters" if found.clusters else "observations"


def rows_sentences(found: Certificate) -> Iterator[str]:
    if found.missing:
        yield "Observations with a missing value or label were excluded."
    if found.clusters:
        yield (
            "Observations came in clusters, each of which weighed the same. Sensitivity and specificity are means over "
            "the clusters that had an observation of the class. The counts and the AUC "
            "take each observation once."
        )
    elif found.max_weight:
        yield (
            "Only a sample of the observations was labelled. Each was weighted by the inverse of its chance of being "
            f"labelled, which was at most {found.max_weight:,.6g}. The counts are unweighted."
        )
    elif found.error.weighted is not None:
        yield (
            "Observations had weights, which any choice of a cut used. Each figure is given without them and with "
            "them, and has no interval. The AUC is unweighted."
        )
    if (margin := margin_text(found.margin)) and small_print(found):
        yield f"The limits count every observation nearer than {margin} to a cut as wrongly classified."
    if found.prevalence:
        yield (
            "The error rate, the predictive values, the F1 score and the share called positive refer to a "
            f"prevalence of {stated_percent(found.prevalence)}."
        )


def interval_sentences(
    found: Certificate, searches: int, with_auc: bool = True, is_panel: bool = False
) -> Iterator[str]:
    if not small_print(found):
        return
    level = stated_percent(found.confidence)
    methods = ["the Clopper-Pearson method for proportions"]
    if found.tp + found.fn and found.fp + found.tn:
        mixed = "Youden's J and the figures that mix the classes" if found.prevalence else "Youden's J"
        methods += ["the log method for likelihood ratios", f"Newcombe's square-and-add method for {mixed}"]
        if found.prevalence:
            methods.append("Mercaldo's logit method for the predictive values")
        if with_auc and not (found.clusters or found.max_weight):
            methods.append("DeLong's method for the AUC")
    yield usual_intervals(found, methods)
    searched = not found._is_held_out
    yield (
        f"{'Since they take no account of the choice of the rule, we' if searched else 'We'} also give one-sided "
        f"guaranteed limits, each with {level} confidence. {kind_of_bounds(found, searches, is_panel)}"
    )


def usual_intervals(found: Certificate, methods: list[str]) -> str:
    effective = ", at Korn and Graubard's effective sample size" if found.clusters or found.max_weight else ""
    level = stated_percent(found.confidence)
    return f"Two-sided {level} confidence intervals (CI) are by {series(methods)}{effective}."


def kind_of_bounds(found: Certificate, searches: int, is_panel: bool = False) -> str:
    """Their method and their assumptions."""
    kind = BASES[found.error.basis].in_methods
    if found.clusters or found.max_weight:
        unit = "cluster" if found.clusters else "weighted observation"
        chosen = (
            "" if found._is_held_out else ", and a covering of the rules that allows for the choice of one"
        )
        kind = f"distribution-free betting bounds (Waudby-Smith and Ramdas), with each {unit} as one unit{chosen}"
    elif found.cuts == 1 and not (found._is_held_out or is_panel):
        kind += " (supermartingale bounds that hold for every cut-off at once, by Ville's inequality)"
    elif not found._is_held_out:
        kind += " (uniform bounds over the rules of that form, after Anthony and Ratsaby)"
    if searches > 1:
        kind += f", with a Bonferroni correction for screening {searches:,} measurements"
    return (
        f"These are {kind}.{_target_tests(found)} They assume independent {_units(found)} from the target population, "
        "and an analysis that was specified before the data were seen. They assume nothing of the distribution."
    )


def _target_tests(found: Certificate) -> str:
    targets = {measure.name for measure, figure in found._figures() if figure.basis == Target.name}
    if not targets:
        return ""
    if found.max_weight:
        return " Each target was tested by that bound, along the cut-offs in their order."
    tests = {
        "a fixed sequence of exact binomial tests"
        if name in ("ppv", "npv")
        else "order statistics (Wilks' method)"
        for name in targets
    }
    return f" The limit on each target comes from {series(sorted(tests))}."
