"""What a cohort shows about two groups: their hazard ratio, and each one's survival with its bounds."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri

from maxwidth._analyses.survival.cohort import Cohort
from maxwidth._analyses.survival.cox import cox
from maxwidth._analyses.survival.kaplan_meier import (
    log_rank_p_value,
    log_rank_scores,
    median,
    survival,
    survival_interval,
)
from maxwidth._analyses.survival.result import HazardRatio, RiskGroup, SurvivalFit
from maxwidth._analyses.survival.search import ROUNDING
from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, positive_number
from maxwidth._base.notice import Notice
from maxwidth._base.percent import percent
from maxwidth._base.wording import counted, listed, shown
from maxwidth._bounds.survival import LifeTable, SurvivalBounds
from maxwidth._columns.durations import NANOSECONDS
from maxwidth._columns.margin import Margin
from maxwidth._columns.names import Names
from maxwidth._columns.ordering import in_natural_order
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.figure import Figure
from maxwidth._rules.cuts import Rule

_MOST_TERMS = 50
# The default horizon is a round time at which this share of each group is still followed.
_FOLLOWED = 0.2
_FEW_EVENTS = 5


class Test(NamedTuple):
    """What the shuffles showed about a cut, and how its bounds must allow for a search.

    `lists` is how many bounds share delta: 1 on held-out rows, and None if there can be no bounds. The cut's `own_row`
    is then left out of them.
    """

    statistic: float
    p_value: float
    repeats: int
    multiplier: float | None
    lists: int | None
    own_row: int | None = None


def judged(
    rule: Rule, cohort: Cohort, high: Array, test: Test, horizon: float | None, confidence: float
) -> SurvivalFit:
    """`high` are the rows that the rule calls a high risk. Both groups must have rows."""
    usual = float(-ndtri((1 - confidence) / 2))
    multiplier = max(test.multiplier or usual, usual)
    tables = [LifeTable.of(cohort.time[rows], cohort.event[rows]) for rows in (~high, high)]
    horizon = _round_horizon(tables) if horizon is None else _within_follow_up(horizon, cohort)
    low_risk, high_risk = (
        _group(
            table,
            _without_row(cohort, rows, test.own_row),
            rows is high,
            test,
            horizon,
            confidence,
            (usual, multiplier),
        )
        for table, rows in zip(tables, (~high, high), strict=True)
    )
    [crude] = _ratios(high[:, None] * 1.0, cohort, usual, multiplier)
    ratio, covariates, term_rows, on_covariates = (
        _adjusted(cohort, high, usual, multiplier) if cohort.covariates else (crude, {}, (), [])
    )
    notices = [
        *_group_notices(rule, low_risk, high_risk, crude),
        *on_covariates,
        *_test_notices(cohort, high, test, confidence),
    ]
    return SurvivalFit(
        rule=rule,
        p_value=test.p_value,
        repeats=test.repeats,
        unadjusted_p_value=log_rank_p_value(cohort.time, cohort.event, high),
        statistic=test.statistic,
        hazard_ratio=ratio,
        crude_hazard_ratio=crude,
        covariates=covariates,
        _term_rows=term_rows,
        high_risk=high_risk,
        low_risk=low_risk,
        horizon=horizon,
        time_unit=cohort.unit,
        confidence=confidence,
        held_out=test.lists == 1,
        missing=cohort.missing,
        notices=tuple(notices),
        _tables=tuple(map(tuple, tables)),
        _multiplier=multiplier,
    )


def read_horizon(horizon: Any, unit: str | None) -> float | None:
    """In the cohort's unit."""
    if horizon is None:
        return None
    span = Margin.of(horizon, "horizon")
    if span.is_duration and unit is None:
        raise InputError(
            "horizon is a duration, but the times are numbers of no known unit. Give a number in their unit."
        )
    return positive_number("horizon", float(span.amount / (NANOSECONDS["D"] if span.is_duration else 1)))


def _within_follow_up(horizon: float, cohort: Cohort) -> float:
    if horizon > (last := cohort.time.max()):
        raise InputError(
            f"The horizon of {horizon:,g} is beyond the follow-up, which ends at {last:,g}"
            f"{' days' if cohort.unit else ''}. Give an earlier one, in the unit of the times."
        )
    return horizon


def _round_horizon(tables: list[LifeTable]) -> float:
    """The bounds hold at every time at once, so the rows may choose one."""
    latest = min(float(one.times[one.at_risk >= _FOLLOWED * one.at_risk[0]][-1]) for one in tables)
    if not latest:
        return 0.0
    power = math.floor(math.log10(latest))
    return float(f"{math.floor(latest / 10**power)}e{power}")


def _without_row(cohort: Cohort, rows: Array, own_row: int | None) -> LifeTable:
    kept = rows & (np.arange(len(rows)) != own_row)
    return LifeTable.of(cohort.time[kept], cohort.event[kept])


def _group(
    table: LifeTable,
    bounded: LifeTable,
    is_high: bool,
    test: Test,
    horizon: float,
    confidence: float,
    multipliers: tuple[float, float],
) -> RiskGroup:
    """Its bounds rest on the `bounded` rows. The `multipliers` are the usual one and that of the search."""
    at = table.up_to(horizon)
    value = float(survival(table)[at])
    observed = None if horizon > table.times[-1] and value else value
    usual, searched = (
        None if observed in (None, 0, 1) else (float(low[at]), float(high[at]))
        for low, high in (survival_interval(table, one) for one in multipliers)
    )
    bound, interval, median_interval = None, None, None
    if test.lists:
        bounds, level = SurvivalBounds(bounded), (1 - confidence) / test.lists
        bound = bounds.upper(horizon, level) if is_high else bounds.lower(horizon, level)
        interval = bounds.lower(horizon, level / 2), bounds.upper(horizon, level / 2)
        median_interval = bounds.median(level / 2)
    basis = HeldOut.name if test.lists == 1 else Search.name
    figure = Figure(observed, observed, bound, basis, interval, usual)
    return RiskGroup(
        round(table.at_risk[0]), round(table.events.sum()), median(table), median_interval, figure, searched
    )


def _ratios(design: Array, cohort: Cohort, usual: float, multiplier: float) -> list[HazardRatio]:
    """Only the first column, which is the cut's, was sought."""
    found = []
    for place, (value, error) in enumerate(zip(*cox(design, cohort.time, cohort.event), strict=True)):
        if not abs(value) + multiplier * error < 700:
            found.append(HazardRatio(None, None, None))
            continue
        ends = (
            (math.exp(value - one * error), math.exp(value + one * error))
            for one in (usual, usual if place else multiplier)
        )
        found.append(HazardRatio(math.exp(value), *ends))
    return found


def _adjusted(
    cohort: Cohort, high: Array, usual: float, multiplier: float
) -> tuple[HazardRatio, dict[str, HazardRatio], tuple[int, ...], list[Notice]]:
    """The cut's ratio, each term's, the rows on which each term rests, and notices."""
    whole = ~np.any([cells.absent() for cells in cohort.covariates.values()], axis=0)
    notices = []
    if lacking := int((~whole).sum()):
        text = f"The Cox model leaves out {counted(lacking, 'row')} with a blank in a column to adjust for."
        notices.append(Notice("rows_missing", text))
    cohort, high = cohort.among(whole), high[whole]
    if not cohort.event.any() or high.all() or not high.any():
        raise InputError(
            "Too few rows have a value in every column of adjust to fit a Cox model. Adjust for fewer."
        )
    every = list(_terms(cohort))
    terms = {name: values for name, values, _ in every}
    if len(terms) > _MOST_TERMS or len(terms) >= cohort.event.sum():
        raise InputError(
            f"The columns of adjust make {counted(len(terms), 'term')}, which is too many for "
            f"{counted(int(cohort.event.sum()), 'event')}. Adjust for fewer, or join some categories."
        )
    design = np.column_stack([high, *terms.values()]).astype(np.float64)
    centred = design - design.mean(axis=0)
    own_parts = np.abs(np.diag(np.linalg.qr(centred, mode="r")))
    if redundant := [
        name
        for name, part, size in zip(terms, own_parts[1:], np.linalg.norm(centred, axis=0)[1:], strict=True)
        if part <= 1e-7 * size
    ]:
        raise InputError(
            f"The Cox model cannot hold {listed(redundant)}, which is constant, or follows from the cut and the other "
            "columns. Leave it out of adjust."
        )
    ratio, *others = _ratios(design, cohort, usual, multiplier)
    return ratio, dict(zip(terms, others, strict=True)), tuple(rows for *_, rows in every), notices


def _terms(cohort: Cohort) -> Iterator[tuple[str, Array, int]]:
    """A measurement is one term. Each category but the first is one, set against that; the rarer gives its rows."""
    for name, cells in cohort.covariates.items():
        if isinstance(cells, Names):
            first, *others = in_natural_order([cells.names[place] for place in np.unique(cells.places)])
            for other in others[: _MOST_TERMS + 1] or [first]:
                rarer = min(int(cells.is_one_of([one]).sum()) for one in (first, other))
                yield f"{name}: {other} against {first}", cells.is_one_of([other]), rarer
        elif cells.scale.unit:
            yield f"{name}, for each day", cells.keys / (NANOSECONDS["D"] / cells.scale.tick), len(cells.keys)
        elif not np.isfinite(cells.keys).all():
            raise InputError(f"Column {shown(name)} has infinite values, which a Cox model cannot take.")
        else:
            yield name, cells.keys, len(cells.keys)


def _test_notices(cohort: Cohort, high: Array, test: Test, confidence: float) -> Iterator[Notice]:
    if log_rank_scores(cohort.time, cohort.event)[high].sum() < -ROUNDING:
        yield Notice("reversed", "In these rows, the group that the rule calls a high risk did better.")
    if test.p_value > 1 - confidence + 1e-12:
        how = "parts held-out rows" if test.lists == 1 else "is found"
        yield Notice(
            "chance",
            f"The difference may be chance: with no link to survival at all, a cut this good {how} in "
            f"{percent(test.p_value)} of studies. Do not report it as a finding.",
        )


def _group_notices(rule: Rule, low: RiskGroup, high: RiskGroup, ratio: HazardRatio) -> Iterator[Notice]:
    for name, group in zip(rule.labels, (low, high), strict=True):
        if group.survival.observed is None:
            text = f"No row of the group {shown(name)} was followed to the horizon, so its survival there is not known."
            yield Notice("beyond_follow_up", f"{text} Give an earlier horizon.")
    if ratio.observed is None:
        yield Notice(
            "no_hazard_ratio",
            "There is no finite hazard ratio, since one group has no event while the other is at risk. Report the "
            "p-value and the survival.",
        )
    elif (fewest := min(low.events, high.events)) < _FEW_EVENTS:
        yield Notice(
            "few_events",
            f"One group has only {counted(fewest, 'event')}, so the approximate intervals may be far off. The p-value "
            "and the guarantees still hold.",
        )
