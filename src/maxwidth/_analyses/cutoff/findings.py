"""The results paragraph of a paper: the rows, the rule, its counts, and its figures with their intervals."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from maxwidth._analyses.cutoff.summary import class_names, rule_line
from maxwidth._base.percent import stated_percent
from maxwidth._base.wording import counted, series
from maxwidth._evidence.certificate import Certificate
from maxwidth._show.brief import asked_figures
from maxwidth._tally.tally import Tally

if TYPE_CHECKING:
    from maxwidth._analyses.cutoff.result import Fit

_OF_THE_CLASSES = ("sensitivity", "specificity", "lr_positive", "lr_negative", "youden")


def findings_text(result: Fit) -> str:
    found = result.certificate
    sentences = [rows_finding(result.certificate, result._tally, result.rule.labels)]
    if result._was_learned:
        sentences.append(f"The rule was: {rule_line(result, result.rule)}.")
    held_out = f"On the {found.rows:,} held-out observations the" if result._is_split else "The"
    calls = zip(
        found._table, ("true positive", "false positive", "false negative", "true negative"), strict=True
    )
    sentences.append(f"{held_out} rule gave {series([counted(int(count), name) for count, name in calls])}.")
    asked = [name for name in asked_figures(result._asked) if name not in _OF_THE_CLASSES]
    for names in (_OF_THE_CLASSES, dict.fromkeys(asked)):
        if figures := [text for name in names if (text := figure_finding(name, found))]:
            sentences.append(f"{_opening(found, names is not _OF_THE_CLASSES)} {series(figures)}.")
    if auc := result.auc:
        of_all = " on all the observations" if result._is_split else ""
        ends = (
            auc.interval
            and f" ({stated_percent(found.confidence)} CI {auc.interval[0]:.3f} to {auc.interval[1]:.3f})"
        )
        side = (
            f", taking {auc.direction} values as positive," if auc.direction != result.rule.direction else ""
        )
        sentences.append(f"The area under the ROC curve (AUC){of_all}{side} was {auc.value:.3f}{ends or ''}.")
    return " ".join(sentences)


def rows_finding(found: Certificate, tally: Tally, labels: tuple[Any, Any]) -> str:
    negative, positive = class_names(labels)
    negatives, positives = tally.class_rows
    clusters = (
        f" in {counted(found.clusters, 'cluster')}" if found.clusters and found.rows == tally.rows else ""
    )
    excluded = f", after excluding {found.missing:,} with a missing value or label" if found.missing else ""
    return (
        f"We analysed {counted(tally.rows, 'observation')}{clusters} ({positives:,} {positive} and {negatives:,} "
        f"{negative}){excluded}."
    )


def _opening(found: Certificate, at_prevalence: bool) -> str:
    if at_prevalence and found.prevalence:
        return f"At a prevalence of {stated_percent(found.prevalence)}, its"
    if found.max_weight:
        return "With each observation weighted by its sampling weight, its"
    return f"Averaged over the {counted(found.clusters, 'cluster')}, its" if found.clusters else "Its"


def figure_finding(name: str, found: Certificate) -> str:
    figure, measure = getattr(found, name), found._measure(name)
    confidence = found.confidence
    if figure is None or (figure.observed is None and measure.value(found._table) != math.inf):
        return ""
    asides = [
        figure.unadjusted and f"{stated_percent(confidence)} CI {measure.usual_text(figure.unadjusted)}",
        figure.bound is not None and f"guaranteed {measure.limit_text(figure.bound)}",
        figure.weighted is not None and f"weighted {measure.text(figure.weighted)}",
    ]
    aside = "; ".join(one for one in asides if one)
    value = "infinite" if figure.observed is None else measure.text(figure.observed)
    return f"{measure.title or measure.name} was {value}{aside and f' ({aside})'}"
