"""How the result of `limits` is shown."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from maxwidth._analyses.limits.percentiles import Ranks
from maxwidth._base.percent import percent, stated_percent
from maxwidth._base.text_layout import Notes, Part, TextTable
from maxwidth._base.wording import counted, printable, series
from maxwidth._columns.column import read_column
from maxwidth._columns.margin import Margin
from maxwidth._evidence.bases.basis import ASSUMPTION
from maxwidth._rules.text import condition_text
from maxwidth._show.brief import MOST_IN_A_PARAGRAPH
from maxwidth._show.development import development_sections
from maxwidth._show.page import Page, Plot
from maxwidth._show.small_groups import shown_group

if TYPE_CHECKING:
    from maxwidth._analyses.limits.result import Limits


def limits_page(found: Limits) -> Page:
    rule, margin = found.rule, Margin.of(found.margin)
    level = stated_percent(found.confidence)
    units = "clusters" if found.clusters else "rows"
    clusters = f" in {counted(found.clusters, 'cluster')}" if found.clusters else ""
    within = _within(found)
    promise = f"With {level} confidence, at least {percent(found.coverage, 'down')} of future"
    off = f", even if every reading is off by less than {margin}" if margin else ""
    weighing = " Each cluster weighs the same." if found.clusters else ""
    page = Page(
        title=printable(f"{rule.labels[0]} when {within}, otherwise {rule.labels[1]}"),
        rows=f"{counted(found.rows, 'row')}{clusters}, with {found.beyond:,} beyond",
        broken=found.broken,
        parts=[
            f"{promise} rows are within{off}. That assumes {ASSUMPTION.format(units=units)}.{weighing} It says "
            "nothing of how many faulty rows lie beyond: to know that, certify the rule on labelled rows.",
            *_table(found),
            Notes(found.notices),
        ],
        plots=partial(_plots, found),
        methods=_methods(found, margin),
        findings=f"From {found.rows:,} observations{clusters}, the limits were {within}, and {found.beyond:,} lay "
        f"beyond them. {promise} observations lie within.{_more_findings(found)}",
        after=development_sections(found._development),
    )
    return _of_given_groups(found, page) if found.groups and found._asked is None else page


def _of_given_groups(found: Limits, page: Page) -> Page:
    """The limits for all the rows are not those in use, so their figures are not shown."""
    each, level = _each(found), stated_percent(found.confidence)
    beyond = sum(one.beyond for _, one in each)
    units = "clusters" if found.clusters else "rows"
    clauses = [f"{percent(one.coverage, 'down')} for {name}" for name, one in each[:MOST_IN_A_PARAGRAPH]]
    return replace(
        page,
        title=printable(f"Limits on {found.rule.feature} for each {found._deployed._by}"),
        rows=f"{counted(found.rows, 'row')}, with {beyond:,} beyond their group's limits",
        parts=[
            *_table(found),
            f"Each has {level} confidence, and assumes {ASSUMPTION.format(units=units)}.",
            Notes(found.notices),
        ],
        findings=f"Of {found.rows:,} observations, {beyond:,} lay beyond their group's limits. With {level} "
        f"confidence, the share of future observations within is at least {series(clauses)}.",
    )


def _each(found: Limits) -> list[tuple[str, Limits]]:
    by, groups = found._deployed._by, found.groups or {}
    each = [(shown_group(name, one.rows, by), one) for name, one in groups.items()]
    return each if each and found._asked is None else [("all", found), *each]


def _ends(found: Limits) -> dict[str, tuple[str, str]]:
    """Each percentile that it has, by its name, with its interval."""
    if (percentiles := found.percentiles) is None:
        return {}
    ends = {}
    for share, figure in ((percentiles.tail, percentiles.low), (1 - percentiles.tail, percentiles.high)):
        if figure:
            # A report does not give an outlier's value.
            interval = " to ".join(
                "an outlier" if end in percentiles.outliers else _value_text(found, end)
                for end in figure.interval or ()
            )
            estimate = _value_text(found, figure.observed)
            if found._by_percentiles and found._scale.is_float and float(estimate) != figure.observed:
                estimate = found._scale.text(figure.observed)  # as the rule has it
            ends[f"percentile {100 * share:g}"] = estimate, interval
    return ends


def _value_text(found: Limits, value: Any) -> str:
    """A number has a decimal more than the readings do, or else enough to tell the middle ones apart."""
    column = read_column([value], "x")
    if column.scale.is_float:
        readings = found._tally.low[np.isfinite(found._tally.low)]
        spread = float(np.subtract(*np.quantile(readings, [0.75, 0.25]))) or 1.0
        most = max(3 - math.floor(math.log10(spread)), 0)
        places = next((one + 1 for one in range(most) if np.array_equal(readings, readings.round(one))), most)
        return f"{value:.{places}f}"
    return replace(column.scale, timezone=found._scale.timezone).text(column.keys[0])


def _table(found: Limits) -> Iterator[Part]:
    each = _each(found)
    if found.groups:
        rows = [
            [printable(name), f"{one.rows:,}", printable(_within(one)), percent(one.coverage, "down")]
            for name, one in each
        ]
        yield "Each group's own limits, which are the ones that are saved. Each guarantee holds on its own."
        yield TextTable([["", "rows", "within when", "holds at least"], *rows], "<><>", "Each group")
    rows = [
        [printable(name), end, value, interval or _why_no_interval(one)]
        for name, one in each
        for end, (value, interval) in _ends(one).items()
    ]
    if rows:
        start = 0 if found.groups else 1
        header = ["", "", "estimate", "90% interval"]
        yield "The reference interval by CLSI EP28's ranks" + (
            ", which is the rule." if found._by_percentiles else ". It is an estimate, and so is narrower."
        )
        yield TextTable([row[start:] for row in (header, *rows)], "<<>>"[start:], "The reference interval")


def _why_no_interval(found: Limits) -> str:
    assert found.percentiles
    has_ranks = Ranks(found.rows, Fraction(found.percentiles.tail)).interval
    return "reaches beyond what was measured" if has_ranks else "too few rows"


def _within(found: Limits) -> str:
    return condition_text(found.rule._conditions, found.rule.labels[0])


def _more_findings(found: Limits) -> str:
    text = ""
    for name, one in _each(found)[: MOST_IN_A_PARAGRAPH + 1]:
        if one is not found:
            text += f" For {name} ({counted(one.rows, 'observation')}), the limits were {_within(one)}."
        ends = [
            f"{end} was {value}{interval and f' (90% CI {interval})'}"
            for end, (value, interval) in _ends(one).items()
        ]
        if ends and one.percentiles:
            outliers = counted(len(one.percentiles.outliers), "outlier")
            text += f" In the nonparametric reference interval, {series(ends)}, with {outliers} and none excluded."
    return text


def _methods(found: Limits, margin: Margin) -> str:
    sides = {"inside": "two-sided", "lower": "upper", "higher": "lower"}[found.direction]
    moved = f"moved outwards by {margin} and " if margin else ""
    units = "clusters" if found.clusters else "observations"
    excluded = " Observations with a missing value were excluded." if found.missing else ""
    ep28 = ""
    if found.percentiles:
        ep28 = (
            " Percentiles and their 90% confidence intervals were taken from the ranks, as in CLSI EP28-A3c. Outliers "
            "were sought by Reed's test, in blocks of up to three, and were kept."
        )
    if found.groups:
        ep28 += f" The analysis was repeated in each group of {found._deployed._by}."
    if found._asked is None:
        chosen = "played no part in" if found._is_held_out else "were treated as having played a part in"
        return (
            f"We evaluated given limits on {found.rule.feature or 'the measurement'}, and bounded the share that they "
            f"hold with {stated_percent(found.confidence)} confidence. The {units} {chosen} choosing them, and are "
            f"assumed to be independent and from the target population.{excluded}{ep28}"
        )
    if found._by_percentiles:
        return (
            f"We derived a nonparametric reference interval for "
            f"{found.rule.feature or 'the measurement'}.{ep28} The share "
            f"that it holds was bounded by Wilks' method, with {stated_percent(found.confidence)} confidence. That "
            f"assumes independent {units} from the target population.{excluded}"
        )
    return (
        f"We derived distribution-free {sides} tolerance limits on {found.rule.feature or 'the measurement'} "
        f"from order statistics (Wilks' method), for a coverage of {stated_percent(found._asked)} with "
        f"{stated_percent(found.confidence)} confidence. Each was {moved}rounded outwards. They assume independent "
        f"{units} from the target population.{excluded}{ep28}"
    )


def _plots(result: Limits) -> dict[str, Plot]:
    from maxwidth._analyses.limits.plot import limits_plots

    return limits_plots(result)
