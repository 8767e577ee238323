"""How a cut that was chosen for its cost is shown."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from maxwidth._base.percent import amount_text, percent, stated_percent
from maxwidth._base.text_layout import Notes, TextTable
from maxwidth._base.wording import counted, printable
from maxwidth._evidence.bases.basis import ASSUMPTION
from maxwidth._rules.text import condition_text
from maxwidth._show.development import development_sections
from maxwidth._show.page import Page, Plot

if TYPE_CHECKING:
    from maxwidth._analyses.cost.result import LeastCost


def cost_page(found: LeastCost) -> Page:
    cost, flagged, level = found.cost, found.flagged, stated_percent(found.confidence)
    mean = amount_text(cost.observed or 0)
    bound = "" if cost.bound is None else f"at most {amount_text(cost.bound, 'up')}"
    figures = [
        ["", "on these rows", f"usual {level} interval", f"guaranteed ({level})"],
        ["mean cost", mean, " to ".join(map(amount_text, cost.unadjusted or ())) or "-", bound or "-"],
        [
            "share flagged",
            percent(flagged.observed),
            " to ".join(map(percent, flagged.unadjusted or ())) or "-",
            f"at most {percent(flagged.bound, 'up')}",
        ],
    ]
    others = (
        f"To flag every row would cost {amount_text(found.if_all_flagged)} a row, and to clear them all "
        f"{amount_text(found.if_all_cleared)}."
    )
    guaranteed = f" (guaranteed {bound})" if bound else ""
    return Page(
        title=_title(found),
        rows=_rows_line(found),
        broken=found.broken,
        parts=[TextTable(figures, "<>><", "The figures"), others, _small_print(found), Notes(found.notices)],
        plots=partial(_plots, found),
        methods=_methods(found),
        findings=(
            f'The rule was "{_title(found)}". On {counted(found.rows, "observation")} it flagged '
            f"{percent(flagged.observed)}, at a mean cost of {mean}{guaranteed}. {others}"
        ),
        after=development_sections(found._development),
        seed=found._seed,
    )


def _title(found: LeastCost) -> str:
    rule = found.rule
    if not len(rule.cuts):
        return "flag every row" if rule.starts_positive else "clear every row"
    return printable(f"flag when {condition_text(rule._conditions, rule.labels[1])}, otherwise clear")


def _rows_line(found: LeastCost) -> str:
    line = counted(found.rows, "row") + (
        f" in {counted(found.clusters, 'cluster')}" if found.clusters else ""
    )
    if found.learned_on and found.cap:
        chosen = "cuts to try" if found.max_cost else "cut"
        return f"{line}. They were held out from the {found.learned_on:,} that chose the {chosen}."
    return line


def _small_print(found: LeastCost) -> str:
    assumption = ASSUMPTION.format(units="clusters" if found.clusters else "rows")
    if found.cost.bound is not None:
        return f"Each guarantee assumes {assumption}, and that no row can cost more than {found.cap:,g}."
    if found.cap is not None:
        return "There is no bound on the cost, as these rows may have chosen the cut. If not, certify it as held out."
    chose = " These rows chose the cut, so it costs a little less on them than it will on others."
    return (
        "There is no bound on the cost, since one rare row could cost any amount. For one, give a cap: the most that "
        f"a row could cost.{chose if found.learned_on else ''}"
    )


def _methods(found: LeastCost) -> str:
    feature, level = found.rule.feature or "the measurement", stated_percent(found.confidence)
    if found.learned_on is None:
        text = f"We evaluated the cost of a given threshold on {feature}."
    else:
        text = f"We chose the threshold on {feature} with the least mean cost in {found.learned_on:,} observations."
    if found.max_cost:
        text += (
            " Thresholds that flag fewer were then tested in a fixed sequence on the other observations (a random "
            f"draw, seed {found._seed}), and the last whose mean cost was shown to be at most {found.max_cost:,g} was "
            "kept."
        )
    elif found.learned_on and found.cap:
        text += f" Its cost was measured on the other observations (a random draw, seed {found._seed})."
    if found.cost.bound is not None:
        text += (
            f" The one-sided {level} bound is a distribution-free betting bound for costs from 0 to {found.cap:,g}, "
            f"and assumes independent {'clusters' if found.clusters else 'observations'}."
        )
    return text


def _plots(found: LeastCost) -> dict[str, Plot]:
    from maxwidth._analyses.cost.plot import cost_plot

    return {"cost": cost_plot(found)}
