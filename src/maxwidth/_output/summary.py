"""The summary of a result, for someone who has not read the papers."""

from maxwidth._base.percent import stated_percent
from maxwidth._base.text_layout import blocks, notes, paragraph
from maxwidth._base.wording import counted
from maxwidth._columns.margin import Margin
from maxwidth._evidence.text import figures_text
from maxwidth._fit.evaluation import Evaluation, Learned
from maxwidth._output.theory_text import error_limit_text

_WHERE = {
    "higher": "higher values are positive",
    "lower": "lower values are positive",
    "inside": "positive inside a range",
    "outside": "positive outside a range",
}


def fit_text(result: Evaluation) -> str:
    return blocks(
        f"{result.rule}\n{rows_line(result)}",
        figures_text(result.certificate),
        paragraph(auc_text(result)),
        paragraph(paper_text(result)),
        notes(result.notices),
    )


def rows_line(result: Evaluation) -> str:
    certificate, rule = result.certificate, result.rule
    label = rule.labels[1] if isinstance(rule.labels[1], str) else "positive"
    where = f"; {_WHERE[rule.direction]}" if rule.direction else ""
    clusters = f" in {counted(certificate.clusters, 'cluster')}" if certificate.clusters else ""
    return f"{counted(certificate.rows, 'row')}{clusters}, {certificate.tp + certificate.fn:,} {label}{where}"


def auc_text(result: Evaluation) -> str:
    if (auc := result.auc) is None:
        return ""
    text = f"AUC {auc.value:.3f}"
    if result.certificate.rows != result._tally.rows:
        text += f" on all {result._tally.rows:,} rows"
    if auc.interval:
        level = stated_percent(result.certificate.confidence)
        text += f" (approximate {level} interval by DeLong's method: {auc.interval[0]:.3f} to {auc.interval[1]:.3f})"
    if auc.direction != result.rule.direction:
        text += f", taking {auc.direction} values as positive"
    return text + (f", from {len(result._tally):,} coarse cells." if auc.coarse else ".")


def paper_text(result: Evaluation) -> str:
    if not isinstance(result, Learned) or (paper := result.paper) is None or paper.theorem_2 is None:
        return ""
    gamma = f"{paper.gamma:.6g}" if isinstance(paper.gamma, float) else str(Margin.of(paper.gamma))
    chosen = "the chosen" if result.method == "min-bound" else "its best"
    text = f"The paper's bounds on the error. Theorem 2, at {chosen} width, gamma = {gamma}: "
    text += f"{error_limit_text(paper.theorem_2)}."
    if paper.theorem_4 is not None:
        text += f" Theorem 4, at the sample width: {error_limit_text(paper.theorem_4)}."
    return text
