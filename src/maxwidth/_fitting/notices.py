"""What a careful statistician would say about the evidence for a rule."""

from collections.abc import Iterator

from maxwidth._certificate.result import Certificate
from maxwidth._certificate.widths import PaperBounds
from maxwidth._fitting.options import Options
from maxwidth._values.errors import counted
from maxwidth._values.percent import percent
from maxwidth._values.rows import Subject


def evidence_notices(certificate: Certificate, subject: Subject) -> Iterator[str]:
    positives = certificate.tp + certificate.fn
    if subject.weighted:
        yield (
            "Weights carry no guarantee, so there are no bounds, and the figures count each row once. "
            "If each weight is a number of separately observed rows, pass them as counts."
        )
    if positives in (0, certificate.rows):
        yield (
            f"There is only one class: every row is {subject.labels[positives > 0]}. "
            "Such rows cannot show where a cut should lie."
        )
    elif (bound := certificate.error.bound) is not None:
        share = certificate.prevalence or positives / certificate.rows
        # A rule that favours the rarer class may err more often on purpose, and still be guaranteed to help.
        helps = (certificate.sensitivity.bound or 0) + (certificate.specificity.bound or 0) > 1
        if bound >= min(share, 1 - share):
            yield (
                f"The guarantee, an error of at most {percent(bound, 'up')}, is no better than always giving "
                f"the commoner label, {subject.labels[share > 0.5]}, which errs on {percent(min(share, 1 - share))}."
                + (" It does guarantee a sensitivity and specificity that beat chance." if helps else "")
            )


def option_notices(certificate: Certificate, chosen_on: int, options: Options) -> Iterator[str]:
    if certificate.error.basis == "held-out":
        yield f"The rule was chosen on {counted(chosen_on, 'row')}. The figures are of the other {certificate.rows:,}."
    if options.terms.searches > 1:
        yield f"The limits also allow for picking this column out of {options.terms.searches:,}."


def paper_notices(paper: PaperBounds | None) -> Iterator[str]:
    for number, bound in ((2, paper.theorem_2), (4, paper.theorem_4)) if paper else ():
        if bound is not None and bound >= 1:
            yield f"The paper's Theorem {number} says nothing here: its bound on the error is {bound:.3g}."
