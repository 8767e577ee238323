"""The page of a `Comparison`."""

from __future__ import annotations

from functools import partial
from itertools import starmap
from typing import TYPE_CHECKING

from maxwidth._analyses.cutoff.summary import part_text
from maxwidth._base.percent import decimal, p_text, stated_percent
from maxwidth._base.text_layout import Notes, Part, TextTable
from maxwidth._base.wording import series
from maxwidth._show.brief import area_text
from maxwidth._show.page import Page, Plot

if TYPE_CHECKING:
    from maxwidth._analyses.comparison.result import Comparison


def comparison_page(found: Comparison) -> Page:
    return Page(
        title=f"The AUC of {found.first}, compared with that of {series(list(found.p_values))}",
        head=[],
        parts=_summary(found),
        plots=partial(_plots, found),
        methods=_methods(found),
        findings=_findings(found),
    )


def _summary(found: Comparison) -> list[Part]:
    level = stated_percent(found.confidence)
    partial = next(iter(found.partial_aucs.values()), None)
    # With missing values, the first column has another AUC in each pair.
    paired = len(set(found.rows.values())) > 1
    header = [
        "",
        "rows",
        "positive",
        "AUC",
        "partial AUC",
        "the first's",
        "difference",
        f"{level} interval",
        "p",
    ]
    rows = [header]
    for name, auc in found.aucs.items():
        area = found.partial_aucs.get(name)
        own = [
            name,
            f"{found.rows[name]:,}",
            found.directions[name],
            area_text(found._auc(name)),
            decimal(area.value if area else None, places=4),
        ]
        if name == found.first:
            rows.append([*own, "", "", "", ""])
            continue
        difference, ends = found.differences[name], found.intervals[name]
        interval = f"{ends[0]:.3f} to {ends[1]:.3f}" if ends else "-"
        p_value = p_text(found.p_values[name]).removeprefix("= ")
        rows.append([*own, f"{auc + difference:.3f}", f"{difference:.3f}", interval, p_value])
    kept = [place for place in range(len(header)) if {4: partial, 5: paired}.get(place, True)]
    method = "DeLong's test for paired rows" + (f" in {found.clusters:,} clusters" if found.clusters else "")
    return [
        f"The AUC of {found.first}, less that of each other column, by {method}",
        TextTable(
            [[row[place] for place in kept] for row in rows], "".join("<><>>>>>>"[place] for place in kept)
        ),
        "These are approximations, not guarantees."
        + (" The p-values are not adjusted for the number of columns." if len(found.p_values) > 1 else "")
        + (f" The partial AUC is for {part_text(partial)}." if partial else ""),
        Notes(found.notices),
    ]


def _methods(found: Comparison) -> str:
    clustered = ", with Obuchowski's variance for clustered data" if found.clusters else ""
    return (
        f"The AUC of {found.first} was compared with that of each other measurement by DeLong's two-sided test for "
        f"paired data{clustered}, on the observations that had both"
        f"{', with no adjustment for multiple comparisons' if len(found.p_values) > 1 else ''}."
    )


def _findings(found: Comparison) -> str:
    def sentence(name: str, difference: float) -> str:
        ends = found.intervals[name]
        test = ends and (
            f"; {stated_percent(found.confidence)} CI {ends[0]:.3f} to {ends[1]:.3f}; "
            f"p {p_text(found.p_values[name])}"
        )
        return (
            f"On the {found.rows[name]:,} observations with both, the AUC of {found.first} was "
            f"{found.aucs[name] + difference:.3f}, against {found.aucs[name]:.3f} for "
            f"{name} (difference {difference:.3f}{test or ''})."
        )

    return " ".join(starmap(sentence, found.differences.items()))


def _plots(found: Comparison) -> dict[str, Plot]:
    from maxwidth._show.bar_plot import bar_plot
    from maxwidth._show.roc_plot import Curves, rocs_plot

    ranges = {name: ends for name, ends in found.intervals.items() if ends}
    title = f"The AUC of {found.first}, less that of each other column"
    axis = f"difference, with its approximate {stated_percent(found.confidence)} interval"
    plots = {"differences": bar_plot(title, axis, found.differences, ranges)}
    if found._curves:
        plots["roc"] = rocs_plot(
            Curves(found._curves, {name: found._auc(name) for name in found.aucs}, found.confidence)
        )
    return plots
