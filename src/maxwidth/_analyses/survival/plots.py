"""The plots of a cut for a time to an event: Kaplan and Meier's curves, and the statistic against the cut."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes

from maxwidth._analyses.survival.kaplan_meier import survival, survival_interval
from maxwidth._analyses.survival.searched import Searched
from maxwidth._base.compiled import Array
from maxwidth._base.percent import p_text, stated_percent
from maxwidth._base.wording import shortened
from maxwidth._bounds.survival import LifeTable
from maxwidth._columns.scale import Scale
from maxwidth._rules.cuts import segments_of
from maxwidth._rules.segments import no_cut
from maxwidth._rules.text import condition_text
from maxwidth._show.blurring import blurred
from maxwidth._show.drawing import INK, NEGATIVE, POSITIVE, WIDE, Ruler, axes_or_new, label, legend
from maxwidth._show.lettering import lettered
from maxwidth._show.page import Plot
from maxwidth._tally.tally import Tally

if TYPE_CHECKING:
    from maxwidth._analyses.survival.result import SurvivalFit

_TALL = (8, 5.4)
_MOST_STEPS, _MOST_MARKS = 4000, 400
_LAST_ROWS = 2


def survival_plots(found: SurvivalFit) -> dict[str, Plot]:
    plots = {
        "survival": Plot.of_rows(_curves, found, _TALL, "Each group's survival, with the numbers at risk")
    }
    if found._search:
        plots["statistic"] = Plot.of_rows(
            _statistic, found, WIDE, "The statistic at each cut, and what chance reaches"
        )
    return plots


def _curves(found: SurvivalFit, ax: Axes | None, blur: bool = False) -> Axes:
    ax = axes_or_new(ax, _TALL)
    tables = [LifeTable(*one) for one in found._tables]
    drawn = list(map(_blurred, tables)) if blur else tables
    entries: list[tuple[Any, str]] = []
    for table, name, colour in zip(drawn, found.rule.labels, (NEGATIVE, POSITIVE), strict=True):
        times, curve = np.append(0, table.times), 100 * survival(table)
        some = np.unique(np.linspace(0, len(times) - 1, _MOST_STEPS).astype(int))
        [line] = ax.step(times[some], curve[some], where="post", color=colour, linewidth=1.6)
        low, high = (100 * one[some] for one in survival_interval(table, found._multiplier))
        # A blurred table has fractions of an event, on which the interval means nothing.
        has_events = np.append(0, table.events.cumsum()) >= 1
        band = ax.fill_between(
            times[some], low, high, has_events[some], step="post", color=colour, alpha=0.15, linewidth=0
        )
        marked = _censoring_marks(table)
        ax.plot(times[marked], curve[marked], "|", color=colour, markersize=6, markeredgewidth=0.8)
        entries.append((line, f"{name}: {condition_text(found.rule._conditions, name)}"))
    [mark] = ax.plot([], [], "|", color=INK, markersize=6)
    allowing = "" if found.held_out else ", allowing for the search"
    entries += [
        (mark, "censored"),
        (band, f"approximate {stated_percent(found.confidence)} interval{allowing}"),
    ]
    ax.set(xlim=(0, max(one.times[-1] for one in drawn) * 1.02 or 1), ylim=(0, 102))
    legend(ax, entries, loc="best")
    title = f"Survival in each group: p {p_text(found.p_value, found.repeats)}{allowing}"
    label(
        ax,
        title,
        found.time_unit or str(found._roles.get("time", ["time"])[0]),
        "per cent with no event",
        None,
    )
    _numbers_at_risk(ax, tables, found.rule.labels)
    return ax


def _blurred(table: LifeTable) -> LifeTable:
    tally = blurred(
        Tally.of_cells(table.times, table.times, np.column_stack(table[1:])).compact(),
        Scale(),
        no_cut(Scale()),
    )
    events, censored = np.diff(tally.count, axis=0).T
    # Fractions of the last rows would take the curve down to 0, so it ends before them.
    left = np.cumsum((events + censored)[::-1])[::-1]
    end = max(int(np.count_nonzero(left >= _LAST_ROWS)), 1)
    censored[end - 1] += left[end:][:1].sum()
    return LifeTable(tally.low[:end], events[:end], censored[:end])


def _censoring_marks(table: LifeTable) -> Array:
    """The places along the curve: one for each censored row, or for each so many."""
    running = table.censored.cumsum()
    marks = min(round(running[-1]), _MOST_MARKS)
    return 1 + np.unique(np.searchsorted(running, (np.arange(marks) + 0.5) * running[-1] / max(marks, 1)))


def _numbers_at_risk(ax: Axes, tables: list[LifeTable], names: tuple[Any, Any]) -> None:
    ticks = [tick for tick in ax.get_xticks() if 0 <= tick <= ax.get_xlim()[1]]
    place: dict[str, Any] = {
        "xycoords": ax.get_xaxis_transform(),
        "textcoords": "offset points",
        "size": 9,
        "va": "top",
    }
    ax.annotate("at risk", (0, 0), (-24, -36), ha="right", **place)
    for line, (table, name, colour) in enumerate(zip(tables, names, (NEGATIVE, POSITIVE), strict=True)):
        text, families = lettered(shortened(str(name), 16))
        down = -50 - 14 * line
        ax.annotate(
            text,
            (0, 0),
            (-24, down),
            ha="right",
            color=colour,
            fontfamily=families,
            parse_math=False,
            **place,
        )
        for tick, rows in zip(
            ticks, np.append(table.at_risk, 0)[np.searchsorted(table.times, ticks)], strict=True
        ):
            ax.annotate(f"{rows:,.0f}", (tick, 0), (0, down), ha="center", color=colour, **place)


def _statistic(found: SurvivalFit, ax: Axes | None, blur: bool = False) -> Axes:
    assert found._search
    ax, search, own = axes_or_new(ax, WIDE), Searched(**found._search), segments_of(found.rule)
    cuts, sizes = (search.round_cuts, search.round_sizes) if blur else (search.cuts, search.sizes)
    ruler = Ruler(Tally.of_cells(cuts, cuts, np.ones((len(cuts), 2))), own.scale, found.rule.feature or "x")
    positions = ruler.positions(cuts)
    [line] = ax.plot(positions, sizes, color=NEGATIVE, marker="." if len(cuts) < 60 else None)
    [best] = ax.plot(positions[sizes.argmax()], sizes.max(), "o", color=POSITIVE)
    chance = ax.axhline(search.chance, color=INK, linestyle="--", linewidth=1.2)
    if ruler.dates:
        ax.xaxis_date()
    ax.set_ylim(min(0, sizes.min()), 1.35 * max(sizes.max(), search.chance, 0.1))
    passes = f"chance passes this in {stated_percent(round(1 - found.confidence, 12))} of searches"
    legend(ax, [(line, "each cut"), (best, "the rule's cut"), (chance, passes)], loc="upper right")
    label(
        ax,
        "How well each cut parts the groups",
        f"cut of {ruler.name}",
        "standardised log-rank statistic",
        None,
    )
    return ax
