"""The results paragraph of a paper: the rows, the rule, its counts, and its figures with their intervals."""

from itertools import starmap
from typing import Any

from maxwidth._base.percent import percent, stated_percent
from maxwidth._base.wording import counted, series
from maxwidth._evidence.certificate import FIGURES, Certificate
from maxwidth._evidence.figure import Figure
from maxwidth._evidence.figures.measure import Measure
from maxwidth._fit.evaluation import Evaluation, Learned
from maxwidth._output.studies_text import p_text, zone_calls, zone_conditions
from maxwidth._output.summary import class_names, rule_line
from maxwidth._studies.comparison import Compared
from maxwidth._studies.grey_zone import Zone
from maxwidth._tally.tally import Tally

_REPORTED = ("sensitivity", "specificity", "ppv", "npv", "lr_positive", "lr_negative", "youden", "error")


def findings_text(result: Evaluation) -> str:
    found, sentences = result.certificate, [_rows(result.certificate, result._tally, result.rule.labels)]
    if isinstance(result, Learned):
        sentences.append(f"The rule was: {rule_line(result, result.rule)}.")
    held_out = (
        f"On the {found.rows:,} held-out observations the" if found.rows < result._tally.rows else "The"
    )
    calls = zip(
        found._table, ("true positive", "false positive", "false negative", "true negative"), strict=True
    )
    sentences.append(f"{held_out} rule gave {series([counted(int(count), name) for count, name in calls])}.")
    figures = [_figure(FIGURES[name], getattr(found, name), found.confidence) for name in _REPORTED]
    if figures := list(filter(None, figures)):
        sentences.append(f"Its {series(figures)}.")
    if auc := result.auc:
        of_all = " on all the observations" if found.rows < result._tally.rows else ""
        ends = (
            auc.interval
            and f" ({stated_percent(found.confidence)} CI {auc.interval[0]:.3f} to {auc.interval[1]:.3f})"
        )
        sentences.append(f"The area under the ROC curve (AUC){of_all} was {auc.value:.3f}{ends or ''}.")
    return " ".join(sentences)


def zone_findings_text(zone: Zone) -> str:
    out, into, labels = zone.rule_out_certificate, zone.rule_in_certificate, zone.rule_in.labels
    (negative, positive), (low, _, high) = class_names(labels), zone_conditions(zone)
    ruled_out, between, ruled_in = (
        f"{counted(negatives + positives, 'observation')} ({positives:,} {positive} and {negatives:,} {negative})"
        for _, negatives, positives in zone_calls(zone)
    )
    return (
        f"{_rows(out, zone._tally, labels)} The rule-out condition ({low}) took {ruled_out}, and its "
        f"{_figure(FIGURES['sensitivity'], out.sensitivity, out.confidence)}. The rule-in condition ({high}) took "
        f"{ruled_in}, and its {_figure(FIGURES['specificity'], into.specificity, out.confidence)}. That left "
        f"{between} in the grey zone, or {percent(zone.undecided)}."
    )


def comparison_findings_text(found: Compared) -> str:
    def sentence(name: str, difference: float) -> str:
        ends, p_value = found.intervals[name], p_text(found.p_values[name])
        test = ends and (
            f"; {stated_percent(found.confidence)} CI {ends[0]:.3f} to {ends[1]:.3f}; "
            f"p {p_value if p_value.startswith('<') else f'= {p_value}'}"
        )
        return (
            f"The AUC of {found.first} was {found.aucs[name] + difference:.3f}, against {found.aucs[name]:.3f} for "
            f"{name} (difference {difference:.3f}{test or ''})."
        )

    return " ".join(starmap(sentence, found.differences.items()))


def _rows(found: Certificate, tally: Tally, labels: tuple[Any, Any]) -> str:
    (negative, positive), (negatives, positives) = class_names(labels), tally.class_rows
    clusters = (
        f" in {counted(found.clusters, 'cluster')}" if found.clusters and found.rows == tally.rows else ""
    )
    excluded = f", after excluding {found.missing:,} with a missing value or label" if found.missing else ""
    return (
        f"We analysed {counted(tally.rows, 'observation')}{clusters} ({positives:,} {positive} and {negatives:,} "
        f"{negative}){excluded}."
    )


def _figure(measure: Measure, figure: Figure | None, confidence: float) -> str:
    if figure is None or figure.observed is None:
        return ""
    asides = [
        figure.unadjusted and f"{stated_percent(confidence)} CI {measure.usual_text(figure.unadjusted)}",
        figure.bound is not None and f"guaranteed {measure.limit_text(figure.bound)}",
        figure.weighted is not None and f"weighted {measure.text(figure.weighted)}",
    ]
    aside = "; ".join(one for one in asides if one)
    return f"{measure.title or measure.name} was {measure.text(figure.observed)}{aside and f' ({aside})'}"
