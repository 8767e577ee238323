"""The certificate: a rule's counts, and each of its figures with its bound. The figures are listed here."""

from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

import numpy as np

from maxwidth._base.deferred import Deferred, deferred
from maxwidth._base.text_layout import as_text
from maxwidth._base.wording import counted
from maxwidth._columns.margin import Margin
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.counts import Counts, TwoByTwo
from maxwidth._evidence.figure import Figure
from maxwidth._evidence.figures.class_rates import Sensitivity, Specificity
from maxwidth._evidence.figures.error import Error
from maxwidth._evidence.figures.f1 import F1
from maxwidth._evidence.figures.flagged import Flagged
from maxwidth._evidence.figures.likelihood_ratios import NegativeRatio, PositiveRatio
from maxwidth._evidence.figures.mcc import Mcc
from maxwidth._evidence.figures.measure import Measure, finite
from maxwidth._evidence.figures.predictive_values import Npv, Ppv
from maxwidth._evidence.figures.youden import Youden
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._evidence.text import figure_table, small_print, two_by_two


def _figure(measure: Measure, **default: Any) -> Any:
    """A figure that is added after a release needs `default=None`, which is then its value in older pickles.

    `default=deferred()` does the same, and puts off working the figure out until it is read.
    """
    return field(metadata={"measure": measure}, **default)


@dataclass(frozen=True)
class Certificate:
    """What a rule did on some rows, and what it is guaranteed to do on future ones.

    If the rows were drawn independently from the population on which the rule will be used, then each
    figure's `bound` is true with probability at least `confidence`, each on its own. The counts are
    enough to recompute the bounds. `width_fp` and `width_fn` count the negative and the positive rows that
    are misclassified or nearer to a cut than `margin`; `width_tp` counts the positives that are
    flagged or that near; `missing` counts the rows that were left out.

    Attributes
    ----------
    error, sensitivity, specificity, ppv, npv, flagged
        The figures. `flagged` is the share of the rows that are called positive, and its `bound` is an upper bound.
    lr_positive, lr_negative, youden, f1, mcc
        More figures: the likelihood ratios, Youden's J, the F1 score and Matthews' correlation.
    clusters
        How many independent clusters the rows came in, or None. Each then weighs the same, while the counts still take
        each row once.
    positive_clusters, negative_clusters
        How many of them have a positive row, and a negative one. The sensitivity and the specificity rest on those.
    max_weight
        With sampling weights, the greatest that a row could have. The figures are weighted; the counts are not.
    searched, direction, max_cuts
        How many columns were tried, and what was fixed before the rows were seen.
    cuts, level
        On the basis of a search, the rule's cuts, and the part of 1 - `confidence` that is left for rules of its shape.

    broken
        From `certify`: a sentence on each promise that was saved with the rule, and that these rows show to fail.

    A field is None in a certificate that is older than the field.
    """

    __module__ = "maxwidth"

    confidence: float
    margin: Any
    rows: int
    missing: int
    misclassified: int
    width_errors: int
    tp: int
    fp: int
    fn: int
    tn: int
    width_fp: int
    width_fn: int
    error: Figure = _figure(Error())
    sensitivity: Figure = _figure(Sensitivity())
    specificity: Figure = _figure(Specificity())
    ppv: Figure = _figure(Ppv())
    npv: Figure = _figure(Npv())
    prevalence: float | None = None
    flagged: Figure | None = _figure(Flagged(), default=None)
    width_tp: int | None = None
    clusters: int | None = None
    searched: int | None = None
    direction: str | None = None
    max_cuts: int | None = None
    cuts: int | None = None
    level: float | None = None
    positive_clusters: int | None = None
    negative_clusters: int | None = None
    lr_positive: Figure | None = _figure(PositiveRatio(), default=deferred())
    lr_negative: Figure | None = _figure(NegativeRatio(), default=deferred())
    youden: Figure | None = _figure(Youden(), default=deferred())
    f1: Figure | None = _figure(F1(), default=deferred())
    mcc: Figure | None = _figure(Mcc(), default=deferred())
    broken: tuple[str, ...] = ()
    max_weight: float | None = None

    def to_dict(self) -> dict[str, Any]:
        """The certificate as strict JSON. `prevalence`, `max_weight` and `broken` are left out if empty."""
        saved = {field.name: getattr(self, field.name) for field in fields(self)}
        saved |= {measure.name: figure.to_dict() for measure, figure in self._figures()}
        if isinstance(self.margin, np.timedelta64):
            saved["margin"] = str(Margin.of(self.margin))
        for name in ("prevalence", "max_weight"):
            if saved[name] is None:
                del saved[name]
        broken = saved.pop("broken")
        return saved | ({"broken": list(broken)} if broken else {})

    def __getstate__(self) -> dict[str, Any]:
        return {one.name: getattr(self, one.name) for one in fields(self)}

    def __str__(self) -> str:
        head = f"{counted(self.rows, 'row')}, {self.tp + self.fn:,} positive"
        left_out = f"; {self.missing:,} more left out as missing" if self.missing else ""
        tables = two_by_two(self, ("negative", "positive")), figure_table(self)
        return as_text([*self.broken, head + left_out, *tables, small_print(self)])

    @property
    def _is_held_out(self) -> bool:
        return self.error.basis == HeldOut.name

    @property
    def _table(self) -> TwoByTwo:
        return TwoByTwo(self.tp, self.fp, self.fn, self.tn)

    def _figures(self) -> list[tuple[Measure, Figure]]:
        return [(self._measure(name), figure) for name in FIGURES if (figure := getattr(self, name))]

    def _measure(self, name: str) -> Measure:
        return FIGURES[name].on(self.rows)


FIGURES: dict[str, Measure] = {
    one.name: one.metadata["measure"] for one in fields(Certificate) if one.metadata
}
_DEFERRED = {one.name for one in fields(Certificate) if isinstance(one.default, Deferred)}


def build_certificate(
    counts: Counts, basis: Basis, terms: GuaranteeTerms, missing: int, weighted: TwoByTwo | None = None
) -> Certificate:
    """For clusters, each field of `counts` is an array, as `basis` expects. `weighted` is the table of weights."""
    figures: dict[str, Any] = {
        name: partial(_bounded, one, counts, basis.of(one), terms, weighted) for name, one in FIGURES.items()
    }
    figures |= {name: figures[name]() for name in FIGURES if name not in _DEFERRED}
    total = basis.total(counts)
    recorded: dict[str, Any] = {"searched": terms.searches} | basis.recorded(terms, counts)
    return Certificate(
        confidence=terms.confidence,
        margin=terms.margin.value,
        rows=total.rows,
        missing=missing,
        misclassified=total.fp + total.fn,
        width_errors=total.width_fp + total.width_fn,
        **total._asdict(),
        **figures,
        prevalence=terms.prevalence,
        **recorded,
    )


def _bounded(
    measure: Measure, counts: Counts, basis: Basis, terms: GuaranteeTerms, weighted: TwoByTwo | None
) -> Figure:
    observed, worst = (
        finite(basis.value(measure, table, terms)) for table in (counts.observed, measure.worst(counts))
    )
    if weighted:  # weights carry no guarantee
        by_weight = finite(measure.at(weighted, terms.prevalence))
        return Figure(observed, worst, None, basis.name, weighted=by_weight)
    if terms.void:
        return Figure(observed, worst, None, basis.name)
    # The intervals cost more than the rest of a small fit, and a screening reads few of them.
    on_first_use: Any = (
        partial(basis.interval, measure, counts, terms),
        partial(basis.unadjusted, measure, counts.observed, terms),
    )
    return Figure(observed, worst, basis.bound(measure, counts, terms), basis.name, *on_first_use)
