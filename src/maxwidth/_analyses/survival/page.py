"""How a cut for a time to an event is shown."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from maxwidth._analyses.survival.searched import SHOWN
from maxwidth._analyses.wide.suspects import with_skipped
from maxwidth._base.percent import Rounding, decimal, p_text, percent, stated_percent
from maxwidth._base.text_layout import Notes, Part, TextTable
from maxwidth._base.wording import counted, printable, series
from maxwidth._show.development import development_sections
from maxwidth._show.page import Page, Plot
from maxwidth._show.small_groups import is_withheld

if TYPE_CHECKING:
    from maxwidth._analyses.survival.result import HazardRatio, RiskGroup, SurvivalFit


def survival_page(found: SurvivalFit) -> Page:
    return Page(
        title=str(found.rule),
        rows=_rows_line(found),
        broken=found.broken,
        parts=[
            _test_text(found),
            _ratio_table(found),
            _group_table(found),
            _small_print(found),
            *_ranking(found),
            Notes(with_skipped(found.notices, found.skipped)),
        ],
        plots=partial(_plots, found),
        methods=" ".join(_methods(found)),
        findings=" ".join(_findings(found)),
        after=development_sections(found._development),
        seed=found._seed,
    )


def time_text(found: SurvivalFit, time: float, with_unit: bool = True, rounding: Rounding = "nearest") -> str:
    """Four digits, or the whole number if that has more."""
    places = max(0, 3 - math.floor(math.log10(time))) if time else 0
    number = decimal(time, rounding, places)
    number = number.rstrip("0").removesuffix(".") if "." in number else number
    return f"{number} {found.time_unit}" if found.time_unit and with_unit else number


def _rows_line(found: SurvivalFit) -> str:
    rows, events = (
        getattr(found.high_risk, name) + getattr(found.low_risk, name) for name in ("rows", "events")
    )
    line = f"{counted(rows, 'row')}: {counted(events, 'event')}, {rows - events:,} censored"
    if found.held_out and found.learned_on:
        line += f". They were held out from the {found.learned_on:,} that chose the cut."
    return line


def _search_text(found: SurvivalFit) -> str:
    columns = len(found._ranking.get("column", ()))
    return f"every cut of {columns:,} columns" if columns > 1 else "every cut"


def _is_one_sided(found: SurvivalFit) -> bool:
    return bool(found._search and found._search["direction"]) and not found.held_out


def _test_text(found: SurvivalFit) -> str:
    exact = f"p {p_text(found.p_value, found.repeats)}"
    shuffles = f"exact, {'one-sided, ' if _is_one_sided(found) else ''}by {counted(found.repeats, 'shuffle')}"
    usual = f"p {p_text(found.unadjusted_p_value)}"
    if found.held_out:
        return (
            f"The groups' survival: {exact} ({shuffles}). The usual, approximate log-rank test gives {usual}."
        )
    return (
        f"The groups' survival: {exact}, allowing for the search over {_search_text(found)} ({shuffles}). The usual "
        f"log-rank test gives {usual}, but it takes the cut as fixed beforehand, so do not report it."
    )


def _ends(ends: tuple[float, float] | None) -> str:
    return " to ".join(map(decimal, ends)) if ends else "-"


def _shares(ends: tuple[float, float] | None) -> str:
    return " to ".join(map(percent, ends)) if ends else "-"


def _ratio_table(found: SurvivalFit) -> TextTable:
    low, high = found.rule.labels
    level = stated_percent(found.confidence)
    ratios = [(printable(f"{high} against {low}"), found.crude_hazard_ratio)]
    if found.covariates:
        ratios.append(("the same, adjusted for", found.hazard_ratio))
    for (term, ratio), size in zip(found.covariates.items(), found._term_rows, strict=True):
        shown = f"{term.partition(': ')[0]}: a comparison with a small group" if is_withheld(size) else term
        ratios.append((printable(f"  {shown}"), ratio))
    rows = [["approximate", "hazard ratio", f"usual {level} interval", "allowing for the search"]]
    for place, (name, one) in enumerate(ratios):
        rows.append(
            [name, decimal(one.observed), _ends(one.unadjusted), _ends(one.interval) if place < 2 else ""]
        )
    width = 3 if found.held_out else 4
    return TextTable([row[:width] for row in rows], "<>>>"[:width], "The hazard ratio, from Cox's model")


def _median_text(found: SurvivalFit, group: RiskGroup, with_unit: bool = False) -> str:
    return "not reached" if group.median is None else time_text(found, group.median, with_unit)


def _median_bounds(found: SurvivalFit, group: RiskGroup) -> str:
    low, high = group.median_interval or (0, None)
    if high is None:
        return f"over {time_text(found, low, False, 'down')}" if low else "-"
    return f"{time_text(found, low, False, 'down')} to {time_text(found, high, False, 'up')}"


def _bound_text(found: SurvivalFit, group: RiskGroup) -> str:
    if group is found.high_risk:
        return f"at most {percent(group.survival.bound, 'up')}"
    return f"at least {percent(group.survival.bound, 'down')}"


def _group_table(found: SurvivalFit) -> TextTable:
    level, groups = stated_percent(found.confidence), (found.high_risk, found.low_risk)
    bounded = found.high_risk.survival.bound is not None
    rows = [["", *(printable(str(label)) for label in found.rule.labels[::-1])]]
    rows.append(["rows", *(f"{one.rows:,}" for one in groups)])
    rows.append(["events", *(f"{one.events:,}" for one in groups)])
    rows.append([f"median {found.time_unit or 'time'}", *(_median_text(found, one) for one in groups)])
    if bounded:
        rows.append([f"  guaranteed ({level})", *(_median_bounds(found, one) for one in groups)])
    rows.append(
        [
            f"survival at {time_text(found, found.horizon)}",
            *(percent(one.survival.observed) for one in groups),
        ]
    )
    rows.append([f"  usual {level} interval", *(_shares(one.survival.unadjusted) for one in groups)])
    if not found.held_out:
        rows.append(
            ["  allowing for the search, approximate", *(_shares(one.approximate_interval) for one in groups)]
        )
    if bounded:
        rows.append([f"  guaranteed ({level})", *(_bound_text(found, one) for one in groups)])
    return TextTable(rows, "<>>", "Each group's survival")


def _small_print(found: SurvivalFit) -> str:
    censoring = "censoring is independent of both the marker and the time to the event"
    if found.high_risk.survival.bound is None:
        return f"The figures assume that the rows are independent, and that {censoring}."
    how = "It assumes that these rows played no part in choosing the rule, and are"
    if not found.held_out:
        how = "It allows for the cut having been chosen on these rows. It assumes that they are"
    return (
        f"Each guarantee holds on its own. {how} independent rows from the population on which the rule will be used, "
        f"and that {censoring}. So does the p-value."
    )


def _ranking(found: SurvivalFit) -> Iterator[Part]:
    ranking = found._ranking
    if (columns := len(ranking.get("column", ()))) < 2:
        return
    rows = [["column", "high risk when", "statistic", "p, for all columns", "p, for it alone"]]
    repeats = found._search["repeats"] if found._search else found.repeats
    for name, cut, direction, statistic, *p_values in list(zip(*ranking.values(), strict=True))[:SHOWN]:
        when = f"{'>' if direction == 'higher' else '<='} {cut if isinstance(cut, str) else f'{cut:.6g}'}"
        rows.append(
            [
                printable(name),
                when,
                f"{statistic:.2f}",
                *(p_text(one, repeats).removeprefix("= ") for one in p_values),
            ]
        )
    which = f"The best {SHOWN} of {columns:,} columns" if columns > SHOWN else f"The {columns} columns"
    where = ", in the rows that chose the cut" if found.held_out else ""
    yield f"{which}{where}. Both p-values allow for the choice of the cut."
    yield TextTable(rows, "<<>>>", "The columns, the best first")


def _methods(found: SurvivalFit) -> Iterator[str]:
    feature, search, level = found.rule.feature or "x", found._search, stated_percent(found.confidence)
    if event := found._roles.get("label"):
        code, times = found._roles["event_codes"][1], " to ".join(found._roles["time"])
        yield f"The event was {event} = {code}, and the follow-up time was {times}."
    if search is None:
        yield f'We evaluated the given rule "{found.rule}" on the time to the event.'
    else:
        columns = len(found._ranking["column"])
        among = f", among {columns:,} candidate variables," if columns > 1 else ""
        yield (
            f"The cut-off of {feature} was not pre-specified. It was chosen{among} on "
            f"{counted(found.learned_on or 0, 'observation')}, to maximise the standardised log-rank statistic with at "
            f"least {stated_percent(search['min_share'])} of them on each side (Lausen and Schumacher, 1992)."
        )
        if found.held_out:
            yield f"All the estimates are from the other observations (a random draw, seed {found._seed})."
    repeated = "" if found.held_out else ", in each of which the whole search was repeated"
    sides = "one" if _is_one_sided(found) else "two"
    yield f"The {sides}-sided p-value is from {found.repeats:,} random permutations of the outcomes{repeated}."
    adjusted = (
        f", with and without adjustment for {series(found._roles.get('adjust', []))}"
        if found.covariates
        else ""
    )
    yield (
        "Survival was estimated by the Kaplan–Meier method, and the hazard ratio by Cox regression with Efron's "
        f"method for ties{adjusted}."
    )
    if not found.held_out:
        yield (
            f"Approximate {level} intervals allow for the search by using {found._multiplier:.2f}, a quantile of the "
            "permutations' greatest statistics, in place of the normal quantile."
        )
    if found.high_risk.survival.bound is not None:
        sought = "" if found.held_out else " and every cut-off"
        yield (
            f"Guaranteed {level} bounds on survival are from supermartingales and hold for every time{sought} at once; "
            "they assume independent observations, and censoring that is independent of the marker and the time to "
            "the event."
        )
    if found.missing:
        yield f"We excluded {counted(found.missing, 'observation')} with a missing time, event or value."


def _ratio_text(found: SurvivalFit, ratio: HazardRatio) -> str:
    if ratio.observed is None:
        return "not finite"
    allowing = "" if found.held_out else " allowing for the search"
    level = stated_percent(found.confidence)
    return f"{decimal(ratio.observed)} (approximate {level} CI{allowing} {_ends(ratio.interval)})"


def _findings(found: SurvivalFit) -> Iterator[str]:
    (low, high), groups = found.rule.labels, (found.high_risk, found.low_risk)
    sizes = [f"{counted(one.rows, 'observation')} with {counted(one.events, 'event')}" for one in groups]
    yield f'The rule was "{found.rule}". The group {high} had {sizes[0]}, and the group {low} had {sizes[1]}.'
    allowing = "" if found.held_out else ", allowing for the search"
    p_value = p_text(found.p_value, found.repeats)
    yield f"The hazard ratio was {_ratio_text(found, found.crude_hazard_ratio)}; p {p_value}{allowing}."
    if found.covariates:
        yield f"After adjustment it was {_ratio_text(found, found.hazard_ratio)}."
    first, second = (_median_text(found, one, True) for one in groups)
    yield f"The median time to the event was {first} in the group {high}, and {second} in the other."
    shares = []
    for one in groups:
        bound = "" if one.survival.bound is None else f" (guaranteed {_bound_text(found, one)})"
        shares.append(
            ("not estimable" if one.survival.observed is None else percent(one.survival.observed)) + bound
        )
    yield f"Survival at {'' if found.time_unit else 'time '}{time_text(found, found.horizon)} was {series(shares)}."


def _plots(found: SurvivalFit) -> dict[str, Plot]:
    from maxwidth._analyses.survival.plots import survival_plots

    return survival_plots(found)
