"""A certificate's figures as a table, and the small print that goes under it."""

from collections.abc import Callable
from typing import Any, Protocol

from maxwidth._base.percent import stated_percent
from maxwidth._base.text_layout import blocks, paragraph, table
from maxwidth._base.wording import counted
from maxwidth._columns.margin import Margin
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.bases.target import Target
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
    def clusters(self) -> int | None: ...
    @property
    def positive_clusters(self) -> int | None: ...
    @property
    def negative_clusters(self) -> int | None: ...
    def _figures(self) -> list[tuple[Measure, Figure]]: ...


def figure_rows(certificate: Figures) -> list[list[str]]:
    """The table of figures, with its header first."""
    figures, level, margin = (
        certificate._figures(),
        stated_percent(certificate.confidence),
        Margin.of(certificate.margin),
    )
    columns: dict[str, Callable[[Measure, Figure], str]] = {
        "": lambda measure, _: measure.name,
        "on these rows": lambda measure, figure: measure.text(figure.observed),
    }
    if margin:
        columns[f"if off by under {margin}"] = lambda measure, figure: measure.text(figure.worst_case)
    if small_print(certificate):
        columns[f"in the population ({level} confidence)"] = lambda measure, figure: (
            measure.limit_text(figure.bound) + (" (target)" if figure.basis == Target.name else "")
        )
    if any(figure.interval for _, figure in figures):
        columns[f"{level} interval"] = lambda measure, figure: measure.interval_text(figure.interval)
    return [list(columns), *([cell(*pair) for cell in columns.values()] for pair in figures)]


def figures_text(certificate: Figures) -> str:
    rows = figure_rows(certificate)
    align = "".join(">" if title.startswith(("on ", "if ")) else "<" for title in rows[0])
    return blocks(table(rows, align), paragraph(small_print(certificate)))


def small_print(certificate: Figures) -> str:
    """What the limits mean and assume. It is empty when there are none."""
    if all(figure.bound is None for _, figure in certificate._figures()):
        return ""
    text = BASES[certificate._figures()[0][1].basis].small_print.format(
        units="clusters" if certificate.clusters else "rows"
    )
    if certificate.clusters:
        text += (
            f" The guarantee rests on {counted(certificate.clusters, 'cluster')}, which weigh the same. "
            f"The sensitivity is a mean over the {certificate.positive_clusters:,} that have a positive row, and the "
            f"specificity over the {certificate.negative_clusters:,} that have a negative one, so the other figures "
            "need not follow from those two."
        )
    if margin := Margin.of(certificate.margin):
        text += (
            f" It holds even if every future reading is off in the worst direction, by less than {margin}."
        )
    if certificate.prevalence:
        text += (
            " Error, ppv, npv and the share flagged are for a prevalence of "
            f"{stated_percent(certificate.prevalence)}."
        )
    return text
