"""How the result of `limits` is shown."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from maxwidth._base.percent import percent, stated_percent
from maxwidth._base.text_layout import Notes
from maxwidth._base.wording import counted, printable
from maxwidth._columns.margin import Margin
from maxwidth._evidence.bases.basis import ASSUMPTION
from maxwidth._rules.text import condition_text
from maxwidth._show.page import Page, Plot

if TYPE_CHECKING:
    from maxwidth._analyses.limits.result import Limits


def limits_page(found: Limits) -> Page:
    rule, margin = found.rule, Margin.of(found.margin)
    level = stated_percent(found.confidence)
    units = "clusters" if found.clusters else "rows"
    clusters = f" in {counted(found.clusters, 'cluster')}" if found.clusters else ""
    within = condition_text(rule._conditions, rule.labels[0])
    promise = f"With {level} confidence, at least {percent(found.coverage, 'down')} of future"
    off = f", even if every reading is off by less than {margin}" if margin else ""
    weighing = " Each cluster weighs the same." if found.clusters else ""
    return Page(
        title=printable(f"{rule.labels[0]} when {within}, otherwise {rule.labels[1]}"),
        rows=f"{counted(found.rows, 'row')}{clusters}, with {found.beyond:,} beyond",
        parts=[
            f"{promise} rows are within{off}. That assumes {ASSUMPTION.format(units=units)}.{weighing} It says "
            "nothing of how many faulty rows lie beyond: to know that, certify the rule on labelled rows.",
            Notes(found.notices),
        ],
        plots=partial(_plots, found),
        methods=_methods(found, margin),
        findings=f"From {found.rows:,} observations{clusters}, the limits were {within}, and {found.beyond:,} lay "
        f"beyond them. {promise} observations lie within.",
    )


def _methods(found: Limits, margin: Margin) -> str:
    sides = {"inside": "two-sided", "lower": "upper", "higher": "lower"}[found.direction]
    moved = f"moved outwards by {margin} and " if margin else ""
    units = "clusters" if found.clusters else "observations"
    excluded = " Observations with a missing value were excluded." if found.missing else ""
    return (
        f"We derived distribution-free {sides} tolerance limits on {found.rule.feature or 'the measurement'} "
        f"from order statistics (Wilks' method), for a coverage of {stated_percent(found._asked)} with "
        f"{stated_percent(found.confidence)} confidence. Each was {moved}rounded outwards. They assume independent "
        f"{units} from the target population.{excluded}"
    )


def _plots(result: Limits) -> dict[str, Plot]:
    from maxwidth._analyses.limits.plot import limits_plots

    return limits_plots(result)
