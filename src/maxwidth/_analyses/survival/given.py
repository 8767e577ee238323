"""Judge a given cut on a cohort's times to an event."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from maxwidth._analyses.survival.cohort import Cohort, read_cohort
from maxwidth._analyses.survival.evidence import Test, judged, read_horizon
from maxwidth._analyses.survival.fitting import (
    LABELS,
    Request,
    Search,
    column_notices,
    fixed_test,
    kept_roles,
    missing_notices,
    row_at,
    with_a_value,
)
from maxwidth._analyses.survival.result import SurvivalFit
from maxwidth._base.errors import ChoiceError, Way
from maxwidth._base.notice import Notice
from maxwidth._base.percent import percent
from maxwidth._columns.column import Column
from maxwidth._data.data import TableData
from maxwidth._evidence.saved import Evidence
from maxwidth._rules.cuts import Rule, segments_of

_IF_NEW = Way("If they played no part in that", "held_out", True)


def judge_on(
    rule: Rule, evidence: Evidence, data: TableData, asked: Request, held_out: bool, searched: int
) -> SurvivalFit:
    """`searched` is how many columns were tried for the rule."""
    name = data.name(data.feature)
    cohort, read, on_times = read_cohort(data, asked.times, [name], asked.adjust, rule._coding)
    rule = data.source(name).info.rule(segments_of(rule), LABELS if rule.labels == (0, 1) else rule.labels)
    column = read[name].among(cohort.places)
    cohort, column = with_a_value(cohort, ~column.absent()), column.among(~column.absent())
    high = rule._calls(column) > 0
    test, notices = fixed_test(cohort, high, asked, None), []
    if not held_out:
        test = _as_if_sought(rule, column, cohort, test.statistic, asked, searched)
        unbounded = "" if test.lists else ", and there are no bounds, since it is no row's value"
        text = f"The figures allow for the cut having been sought on these rows{unbounded}."
        notices.append(Notice("not_held_out", f"{text} If they played no part in that, say held_out=True."))
    horizon, saved = read_horizon(asked.horizon, cohort.unit), evidence.survival
    if (
        horizon is None
        and saved
        and saved["time_unit"] == cohort.unit
        and saved["horizon"] <= cohort.time.max()
    ):
        horizon = saved["horizon"]
    found = judged(rule, cohort, high, test, horizon, asked.confidence)
    return replace(
        found,
        notices=(*column_notices(data, name), *on_times, *missing_notices(cohort), *notices, *found.notices),
        broken=tuple(_broken(saved, found)),
        _roles=kept_roles(data, asked, cohort) | ({"tried": searched} if searched > 1 else {}),
    )


def _as_if_sought(
    rule: Rule, column: Column, cohort: Cohort, statistic: float, asked: Request, searched: int
) -> Test:
    """The shuffles try every cut, however lopsided, since the search that found this one may have."""
    if searched > 1 or len(rule.cuts) > 1:
        what = f"chosen out of {searched:,} columns" if searched > 1 else "given several cuts"
        raise ChoiceError(
            f"The rule may have been {what} on these rows, which cannot be allowed for here.", _IF_NEW
        )
    asked = asked._replace(min_share=0.0)
    ranks = np.unique(column.keys, return_inverse=True)[1]
    search = Search.of(cohort, ranks[None] * 1.0, asked)
    on_the_cut = column.keys == segments_of(rule).cut_edges(column.scale)[0]
    if not on_the_cut.any():
        return search.test(statistic, asked, None)
    return search.test(statistic, asked, 2 * len(cohort.time), row_at(cohort, on_the_cut))


def _broken(saved: Any, found: SurvivalFit) -> Iterator[str]:
    """A promise fails where the usual interval lies wholly on its wrong side."""
    if not saved or (saved["horizon"], saved["time_unit"]) != (found.horizon, found.time_unit):
        return
    for name, group in (("high", found.high_risk), ("low", found.low_risk)):
        bound = saved[f"{name}_risk"]["survival"]["bound"]
        usual = group.survival.unadjusted or group.survival.interval  # a survival of 0 or 1 has no usual one
        if bound is not None and usual and (usual[0] > bound if name == "high" else usual[1] < bound):
            promise = (
                f"at most {percent(bound, 'up')}" if name == "high" else f"at least {percent(bound, 'down')}"
            )
            yield (
                f"The saved promise fails on these rows: the survival of the {name}-risk group was to be "
                f"{promise}, and is {percent(usual[0])} to {percent(usual[1])}."
            )
