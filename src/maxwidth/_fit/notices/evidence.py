"""What a careful statistician would say about the evidence for a rule."""

import math
from collections.abc import Iterator

from maxwidth._base.notice import Notice
from maxwidth._base.percent import percent
from maxwidth._base.wording import counted
from maxwidth._evidence.certificate import FIGURES, Certificate
from maxwidth._evidence.widths import PaperBounds
from maxwidth._fit.options import Options
from maxwidth._tally.rows import ColumnInfo

NO_GUARANTEE = Notice(
    "no_guarantee",
    "Weights carry no guarantee, so there are no bounds. "
    "If each weight is a number of separately observed rows, pass them as counts.",
)


def evidence_notices(
    certificate: Certificate, info: ColumnInfo, options: Options | None = None, has_both: bool = False
) -> Iterator[Notice]:
    """Notices on weights, clusters, a missing class and a weak guarantee.

    A rule that was given has no `options`. A table that `has_both` classes may still lack one in its hold-out.
    """
    positives = certificate.tp + certificate.fn
    yield from weight_notices(info)
    if certificate.clusters == certificate.rows:
        yield Notice(
            "one_row_clusters",
            "Each cluster has one row. If the rows are independent, name no cluster, and the limits will be tighter.",
        )
    if positives in (0, certificate.rows) and has_both:
        yield Notice(
            "one_class_held_out",
            f"None of the {counted(certificate.rows, 'held-out row')} is labelled {info.labels[positives == 0]}, so "
            "the "
            f"{'specificity' if positives else 'sensitivity'}, and each figure that needs it, is undefined. To get "
            "those, hold no rows out.",
        )
    elif positives in (0, certificate.rows):
        yield Notice(
            "one_class",
            f"There is only one class: every row is {info.labels[positives > 0]}. "
            "Such rows cannot show where a cut should lie. Check the labels, or add rows of the other class.",
        )
    elif certificate.error.bound is not None and (
        weak := _no_better_than_guessing(certificate, info, options)
    ):
        yield Notice("weak_guarantee", weak)


def weight_notices(info: ColumnInfo) -> list[Notice]:
    return [NO_GUARANTEE] if info.weighted else []


def _no_better_than_guessing(
    certificate: Certificate, info: ColumnInfo, options: Options | None
) -> str | None:
    """Judge the guarantee by what was asked for. A given rule, targets and the other objectives need only beat chance.

    A rule costs less than flagging no row if its LR+ exceeds the priced odds against a positive, and less than flagging
    every row if its LR- is below them.
    """
    if options and options.max_cuts and certificate.cuts == 0:
        return None  # the notice that no cut helps says so, and knows what else to try
    share = certificate.prevalence or _share_of_positives(certificate)
    bound = certificate.error.bound or 1.0
    by_error = options and not options.targets and options.objective == "error" and options.cost_ratio == 1
    if by_error and bound < min(share, 1 - share):
        return None
    bounds = {measure.name: figure.bound for measure, figure in certificate._figures()}
    least_positive = bounds["lr_positive"] or 0
    most_negative = bounds["lr_negative"] or math.inf
    rates = (bounds["sensitivity"] or 0) + (bounds["specificity"] or 0)
    helps = (bounds["youden"] or 0) > 0 or least_positive > 1 or most_negative < 1 or rates > 1
    more = f"more {'clusters' if certificate.clusters else 'rows'}"
    remedy = (
        f"Get {more}, {'allow a smaller margin, ' if certificate.margin else ''}or try another measurement."
    )
    if options is None or options.targets or options.objective != "error":
        by_chance = {"ppv": share, "npv": 1 - share}
        asked = by_chance.keys() & (options.targets if options else ())
        if helps or any((bounds[name] or 0) > by_chance[name] for name in asked):
            return None
        if options is None and certificate.tp * certificate.tn < certificate.fp * certificate.fn:
            remedy = "On these rows the rule does worse than chance. Check its direction, and which label is positive."
        youden = FIGURES["youden"].limit_text(bounds["youden"])
        return f"The guarantee is no better than chance: Youden's J is {youden}, and chance has 0. {remedy}"
    ratio = options.cost_ratio
    odds = (1 - share) / (share * ratio)
    if least_positive > odds if odds >= 1 else most_negative < odds:
        return None
    label = info.labels[odds < 1]
    finding = (
        f"The guarantee, an error of at most {percent(bound, 'up')}, is no better than always giving "
        f"the commoner label, {label}, which errs on {percent(min(share, 1 - share))}."
        if ratio == 1
        else f"The guarantee is no better than always giving the label {label}, at these costs."
    )
    if not helps:
        return f"{finding} {remedy}"
    finding += " It does guarantee a sensitivity and specificity that beat chance."
    if ratio == 1 and options.max_cuts:  # the learners without `max_cuts` take no objective
        return f"{finding} If those are what matters, use objective='youden'; if not, get {more}."
    return f"{finding} Report those, or get {more}."


def _share_of_positives(certificate: Certificate) -> float:
    """As the figures weigh the rows, which with clusters or sampling weights is not as they are counted."""
    if not (certificate.clusters or certificate.max_weight) or certificate.flagged is None:
        return (certificate.tp + certificate.fn) / certificate.rows
    flagged = certificate.flagged.observed or 0
    return flagged * (certificate.ppv.observed or 0) + (1 - flagged) * (1 - (certificate.npv.observed or 0))


def option_notices(certificate: Certificate, chosen_on: int, options: Options) -> Iterator[Notice]:
    if certificate._is_held_out:
        yield Notice(
            "held_out",
            f"The rule was chosen on {counted(chosen_on, 'row')}. The figures are of the other {certificate.rows:,}. "
            "Report both numbers.",
        )
    elif options.holdout and certificate.rows < chosen_on:
        yield all_rows_chose(certificate.rows)
    elif options.holdout:
        yield Notice(
            "not_held_out",
            "It was not possible to hold rows out: this large table has counts, or its rows change order between "
            "scans. The rule was chosen on all the rows, and the limits allow for that. Do not report them as held "
            "out. To hold rows out, save the table with one line for each row, and fit that.",
        )
    if options.domain and options.clustered:
        yield Notice(
            "no_paper_bounds",
            "The paper's bounds are not given, since they assume independent rows. Report the limits instead.",
        )
    if options.searches > 1 and certificate.error.bound is not None:
        yield Notice(
            "columns_searched",
            f"The limits also allow for picking this column out of {options.searches:,}. Report how many were tried.",
        )


def all_rows_chose(held_out: int) -> Notice:
    return Notice(
        "all_rows_chose",
        "The rows that were not held out have only one class, so all the rows chose the rule. The figures are of the "
        f"{counted(held_out, 'row')} that were held out, and their limits allow for that.",
    )


def paper_notices(paper: PaperBounds | None) -> Iterator[Notice]:
    for number, bound in ((2, paper.theorem_2), (4, paper.theorem_4)) if paper else ():
        if bound is not None and bound >= 1:
            yield Notice(
                "paper_bound_empty",
                f"The paper's Theorem {number} says nothing here: its bound on the error is {bound:.3g}. "
                "Report the certificate's limit instead.",
            )
