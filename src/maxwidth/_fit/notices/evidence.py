"""What a careful statistician would say about the evidence for a rule."""

from collections.abc import Iterator

from maxwidth._base.percent import percent
from maxwidth._base.wording import counted
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.widths import PaperBounds
from maxwidth._fit.options import Options
from maxwidth._tally.rows import ColumnInfo


def evidence_notices(certificate: Certificate, info: ColumnInfo) -> Iterator[str]:
    positives = certificate.tp + certificate.fn
    if info.weighted:
        yield (
            "Weights carry no guarantee, so there are no bounds, and the figures count each row once. "
            "If each weight is a number of separately observed rows, pass them as counts."
        )
    if certificate.clusters == certificate.rows:
        yield "Each cluster has one row. If the rows are independent, name no cluster, and the limits will be tighter."
    if positives in (0, certificate.rows):
        yield (
            f"There is only one class: every row is {info.labels[positives > 0]}. "
            "Such rows cannot show where a cut should lie."
        )
    elif (bound := certificate.error.bound) is not None:
        share = certificate.prevalence or _share_of_positives(certificate)
        # A rule that favours the rarer class may err more often on purpose, and still be guaranteed to help.
        helps = (certificate.sensitivity.bound or 0) + (certificate.specificity.bound or 0) > 1
        if bound >= min(share, 1 - share):
            yield (
                f"The guarantee, an error of at most {percent(bound, 'up')}, is no better than always giving "
                f"the commoner label, {info.labels[share > 0.5]}, which errs on {percent(min(share, 1 - share))}."
                + (" It does guarantee a sensitivity and specificity that beat chance." if helps else "")
            )


def _share_of_positives(certificate: Certificate) -> float:
    """As the figures weigh the rows, which with clusters is not as they are counted."""
    if certificate.clusters is None or certificate.flagged is None:
        return (certificate.tp + certificate.fn) / certificate.rows
    flagged = certificate.flagged.observed or 0
    return flagged * (certificate.ppv.observed or 0) + (1 - flagged) * (1 - (certificate.npv.observed or 0))


def option_notices(certificate: Certificate, chosen_on: int, options: Options) -> Iterator[str]:
    if certificate.error.basis == "held-out":
        yield f"The rule was chosen on {counted(chosen_on, 'row')}. The figures are of the other {certificate.rows:,}."
    elif options.holdout:
        yield (
            "The table has too many "
            f"{'rows to hold clusters' if options.clustered else 'distinct values to hold rows'} out. "
            "The rule was chosen on all the rows, and the limits allow for that."
        )
    if options.domain and options.clustered:
        yield "The paper's bounds are not given, since they assume independent rows."
    if options.searches > 1:
        yield f"The limits also allow for picking this column out of {options.searches:,}."


def paper_notices(paper: PaperBounds | None) -> Iterator[str]:
    for number, bound in ((2, paper.theorem_2), (4, paper.theorem_4)) if paper else ():
        if bound is not None and bound >= 1:
            yield f"The paper's Theorem {number} says nothing here: its bound on the error is {bound:.3g}."
