"""A certificate's counts and figures as tables, and the small print that goes under them."""

import math
from collections.abc import Callable, Collection
from functools import partial
from typing import Any, Protocol

from maxwidth._base.percent import stated_percent
from maxwidth._base.text_layout import TextTable
from maxwidth._base.wording import counted
from maxwidth._columns.margin import margin_text
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.bases.target import Target
from maxwidth._evidence.counts import TwoByTwo
from maxwidth._evidence.figure import Figure
from maxwidth._evidence.figures.measure import Measure

BASES = {basis.name: basis for basis in (Search, HeldOut, Target)}


class Figures(Protocol):
    """As much of a `Certificate` as is shown here. That class lies above, so that it can print itself."""

    @property
    def confidence(self) -> float: ...
    @property
    def margin(self) -> Any: ...
    @property
    def prevalence(self) -> float | None: ...
    @property
    def _table(self) -> TwoByTwo: ...
    @property
    def clusters(self) -> int | None: ...
    @property
    def max_weight(self) -> float | None: ...
    @property
    def positive_clusters(self) -> int | None: ...
    @property
    def negative_clusters(self) -> int | None: ...
    def _figures(self) -> list[tuple[Measure, Figure]]: ...


def two_by_two(certificate: Figures, labels: tuple[Any, Any]) -> TextTable:
    tp, fp, fn, tn = (f"{count:,}" for count in certificate._table)
    negative, positive = map(str, labels)
    rows = [["", f"called {positive}", f"called {negative}"], [positive, tp, fn], [negative, fp, tn]]
    return TextTable(rows, "<>>", "True label by call")


def asked_table(
    certificate: Figures, names: Collection[str], long_names: bool = False, observed: str = ""
) -> TextTable:
    """The figures that have these `names`, with a way to the rest. `observed` renames the first column of numbers."""
    every = partial(figure_table, certificate, observed=observed)
    return _table(certificate, names, long_names, False, observed)._replace(all=every)


def figure_table(certificate: Figures, in_full: bool = False, observed: str = "") -> TextTable:
    """`in_full` is for a page, which has room for the figures' whole names and for both ends of the guarantee."""
    return _table(certificate, None, in_full, in_full, observed)


def _table(
    certificate: Figures, names: Collection[str] | None, long_names: bool, both_ends: bool, observed: str
) -> TextTable:
    figures = [pair for pair in certificate._figures() if names is None or pair[0].name in names]
    observed = observed or ("weighted" if certificate.max_weight else "on these rows")
    level = stated_percent(certificate.confidence)
    guaranteed = bool(small_print(certificate))

    def value(measure: Measure, found: float | None) -> str:
        infinite = found is None and measure.value(certificate._table) == math.inf
        return "infinite" if infinite else measure.text(found)

    columns: dict[str, Callable[[Measure, Figure], str]] = {
        "": lambda measure, _: (measure.title if long_names else measure.short) or measure.name,
        observed: lambda measure, figure: value(measure, figure.observed),
    }
    if any(figure.weighted is not None for _, figure in figures):
        columns["weighted"] = lambda measure, figure: value(measure, figure.weighted)
    if any(figure.unadjusted for _, figure in figures):
        columns[f"usual {level} interval"] = lambda measure, figure: measure.usual_text(figure.unadjusted)
    if margin := margin_text(certificate.margin):
        title = (
            "if off by the margins" if isinstance(certificate.margin, dict) else f"if off by under {margin}"
        )
        columns[title] = lambda measure, figure: value(measure, figure.worst_case)
    if guaranteed and both_ends:
        title = f"two-sided guarantee ({level})"
        columns[title] = lambda measure, figure: measure.interval_text(figure.interval)
    align = "<" + ">" * (len(columns) - 1)
    if guaranteed:
        align += "<"
        columns[f"{'one-sided guarantee' if both_ends else 'guaranteed'} ({level})"] = (
            lambda measure, figure: (
                measure.limit_text(figure.bound) + (" (target)" if figure.basis == Target.name else "")
            )
        )
    rows = [list(columns), *([cell(*pair) for cell in columns.values()] for pair in figures)]
    return TextTable(rows, align, "The rule's accuracy")


def small_print(certificate: Figures, beside_usual: bool = True) -> str:
    """What the bounds mean and assume, and how a usual interval differs. It is empty when there are none."""
    if all(figure.bound is None for _, figure in certificate._figures()):
        return ""
    text = BASES[certificate._figures()[0][1].basis].small_print.format(
        units="clusters" if certificate.clusters else "rows",
        usual=", which a usual interval does not" if beside_usual else "",
    )
    if certificate.clusters and certificate.positive_clusters is not None:
        text += (
            f" The guarantee rests on {counted(certificate.clusters, 'cluster')}, which weigh the same. "
            f"The sensitivity is a mean over the {certificate.positive_clusters:,} that have a positive row, and the "
            f"specificity over the {certificate.negative_clusters:,} that have a negative one, so the other figures "
            "need not follow from those two."
        )
    if certificate.max_weight:
        text += (
            " The figures are for that population, with each labelled row counted by its sampling weight. No row of it "
            f"may have a weight above {certificate.max_weight:,.6g}."
        )
    if margin := margin_text(certificate.margin):
        text += (
            f" It holds even if every future reading is off in the worst direction, by less than {margin}."
        )
    if certificate.prevalence:
        text += (
            " Error, ppv, npv, F1 and the share flagged are for a prevalence of "
            f"{stated_percent(certificate.prevalence)}."
        )
    return text
