"""The summary of a result, for someone who has not read the papers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from maxwidth._base.percent import decimal, stated_percent
from maxwidth._base.text_layout import Lines, Notes, Part
from maxwidth._base.wording import counted, printable
from maxwidth._columns.margin import Margin
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.counts import same_calls
from maxwidth._evidence.partial_auc import PartialAuc
from maxwidth._rules.cuts import Rule
from maxwidth._rules.text import condition_text, whole_number_text
from maxwidth._show.theory_text import error_limit_text

if TYPE_CHECKING:
    from maxwidth._analyses.cutoff.result import Fit


def beside_the_figures(result: Fit, with_gamma: bool) -> list[Part]:
    """What stays true of the rows, and of the rule that was chosen, when a report's reader moves the cut."""
    return [auc_text(result), Lines(best_line(result)), paper_text(result, with_gamma), Notes(result.notices)]


def rule_line(result: Fit, rule: Rule) -> str:
    words = result._on_whole_numbers and whole_number_text(rule._conditions, rule.labels[1])
    return f"{rule} (that is, {printable(str(rule.labels[1]))} at {words})" if words else str(rule)


def rows_line(certificate: Certificate, labels: tuple[Any, Any]) -> str:
    negative, positive = class_names(labels)
    clusters = f" in {counted(certificate.clusters, 'cluster')}" if certificate.clusters else ""
    return (
        f"{counted(certificate.rows, 'row')}{clusters}: {certificate.tp + certificate.fn:,} {positive}, "
        f"{certificate.fp + certificate.tn:,} {negative}"
    )


def class_names(labels: tuple[Any, Any]) -> tuple[str, str]:
    """Labels to follow a count. A number would run into it."""
    negative, positive = map(_after_a_count, labels)
    return negative, positive


def _after_a_count(label: Any) -> str:
    if not isinstance(label, str) or label[:1].isdigit():
        return f"labelled {label}"
    return f"with {label}" if " = " in label else label


def best_line(result: Fit) -> str:
    """The rule that other tools would print, and why this one differs. It is empty if they make the same calls."""
    if not result._was_learned or (best := result.best_observed) is None:
        return ""
    if same_calls(best, result.rule, result._tally, result._scale):
        return ""
    options = result._options
    if options.targets and not options.observed_targets:
        reason = "leaves room to guarantee the target"
    elif options.margin:
        reason = f"keeps a margin of {options.margin}"
    else:
        reason = options.learner.aim
    where = "the rows that chose it" if result.certificate._is_held_out else "these rows"
    text = condition_text(best._conditions, best.labels[1]) if len(best.cuts) else best
    return f"Best on {where}: {text}. Ours {reason}."


def auc_text(result: Fit) -> str:
    if (auc := result.auc) is None:
        return ""
    text = f"AUC {auc.value:.3f}"
    if result._is_split:
        text += f" on all {result._tally.rows:,} rows"
    if auc.interval:
        level = stated_percent(result.certificate.confidence)
        text += f" (approximate {level} interval by DeLong's method: {auc.interval[0]:.3f} to {auc.interval[1]:.3f})"
    if auc.direction != result.rule.direction:
        text += f", taking {auc.direction} values as positive"
    return text + (f", from {len(result._tally):,} coarse cells." if auc.coarse else ".")


def paper_text(result: Fit, with_gamma: bool) -> str:
    """Gamma is one row's distance from a cut, so a report leaves it out."""
    if not result._was_learned or (paper := result.paper) is None or paper.theorem_2 is None:
        return ""
    gamma = f"{paper.gamma:.6g}" if isinstance(paper.gamma, float) else str(Margin.of(paper.gamma))
    chosen = "the chosen" if result.method == "min-bound" else "its best"
    width = f"{chosen} width, gamma = {gamma}" if with_gamma else f"{chosen} width"
    text = f"The paper's bounds on the error. Theorem 2, at {width}: "
    text += f"{error_limit_text(paper.theorem_2)}."
    if paper.theorem_4 is not None:
        text += f" Theorem 4, at the sample width: {error_limit_text(paper.theorem_4)}."
    return text


def partial_auc_text(area: PartialAuc | None) -> str:
    if area is None:
        return "There is no partial AUC, since there is only one class."
    return (
        f"Partial AUC, for {part_text(area)}: "
        f"{decimal(area.value, places=4)} of a possible {area.high - area.low:.4g}. "
        f"Standardized, so that chance has 0.5 and a perfect marker 1, it is {area.standardized:.3f}."
    )


def part_text(area: PartialAuc) -> str:
    return f"a {area.over} from {stated_percent(area.low)} to {stated_percent(area.high)}"
