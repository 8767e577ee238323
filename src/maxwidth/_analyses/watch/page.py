"""How the result of `watch` is shown."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from maxwidth._analyses.watch.findings import Check, Shift
from maxwidth._analyses.watch.sentences import batch_text, rows_text, share_text, value_text
from maxwidth._analyses.watch.shown_checks import charted, promise_text, sure_alarm_text
from maxwidth._base.percent import stated_percent
from maxwidth._base.text_layout import Notes, TextTable
from maxwidth._base.wording import counted, printable, series
from maxwidth._columns.margin import Margin
from maxwidth._show.page import Page, Plot, Section

if TYPE_CHECKING:
    from maxwidth._analyses.watch.result import Watch

_LATEST, _MOST_IN_A_REPORT = 6, 400


def watch_page(seen: Watch) -> Page:
    batches = seen._columns["batch"]
    alarms = [one.sentence for one in seen.alarms]
    ends = " to ".join(dict.fromkeys(batch_text(name, seen._period) for name in batches[:1] + batches[-1:]))
    rows = counted(int(seen._columns["rows"].sum()), "row")
    size = f"{rows} in 1 batch" if len(batches) == 1 else f"{rows} in {len(batches):,} batches"
    span = f", {ends}" if len(batches) > 1 else ""
    clusters = f"; {counted(seen.clusters, 'cluster')}" if seen.clusters else ""
    details = (
        [Section("Each batch", [_batch_table(seen, _MOST_IN_A_REPORT)])] if len(batches) > _LATEST else []
    )
    rule = seen.rule._sentence()
    quiet = "" if alarms else _nothing_shown(seen)
    title = f"{counted(len(alarms), 'alarm') if alarms else 'Nothing is shown to be broken'}: {rule}"
    broken = [f"Alarm: {one}" for one in alarms]
    return Page(
        title=title,
        broken=broken,
        rows=f"{size}{span}{clusters}",
        parts=[
            quiet,
            TextTable(
                [["check", "promised", "seen", "on", "a sure alarm", "verdict"], *_check_rows(seen)],
                "<>>><<",
                "The checks",
            ),
            _shift_text(seen.shift, seen._period) if seen.shift else "",
            _batch_table(seen, _LATEST) if len(batches) > 1 else "",
            _guarantee(seen),
            Notes(seen.notices),
        ],
        plots=partial(_plots, seen),
        methods=_methods(seen),
        findings=f"There were {size}. " + " ".join(alarms or [quiet]),
        details=details,
    )


def _methods(seen: Watch) -> str:
    shares = series(list(dict.fromkeys(share_text(one.name, None) for one in seen.checks)))
    clustered = " Each cluster counted once, by its mean." if seen.clusters else ""
    return (
        f"We monitored the {shares} of the rule against their promised limits, with a sequential test that is valid "
        "at any time: a mixture of likelihood ratios over the rate and the batch at which it began. An error rate of "
        f"{stated_percent(round(1 - seen.confidence, 12))} was shared equally among the promises.{clustered}"
    )


def _nothing_shown(seen: Watch) -> str:
    """Say how little may have been seen, by the check with the fewest rows."""
    least = min(seen.checks, key=lambda one: (not one.active, one.rows))
    name = share_text(least.name, least.part)
    rows = rows_text(least.name, least.rows, seen.clusters is not None)
    sure = sure_alarm_text(least)
    reach = (
        f"where only a value {sure} was sure to raise one" if sure else "which is too few to show anything"
    )
    is_judged = seen._labelled or any(one.name == "cost" and one.rows for one in seen.checks)
    unlabelled = "" if is_judged else " With no labels, nothing here says whether the calls are right."
    return f"No alarm is not proof that all is well. The {name} rests on {rows}, {reach}.{unlabelled}"


def _check_rows(seen: Watch) -> Iterator[list[str]]:
    """A check that raised an alarm shows the batches that did, since the share over them all may keep the promise."""
    raised = {(one.check, one.part): one for one in seen.alarms}
    batches = seen._columns["batch"]
    for one in seen.checks:
        observed, rows, sure = one.observed, one.rows, sure_alarm_text(one)
        verdict = _quiet_verdict(one, bool(sure))
        if alarm := raised.get((one.name, one.part)):
            during = slice(batches.index(alarm.began), batches.index(alarm.batch) + 1)
            observed, rows, sure = alarm.observed, int(seen._column(f"{one.title} rows")[during].sum()), ""
            ends = dict.fromkeys(batch_text(name, seen._period) for name in (alarm.began, alarm.batch))
            verdict = f"ALARM in {' to '.join(ends)}"
        yield [
            printable(one.title),
            promise_text(one),
            value_text(one.name, observed),
            f"{rows:,}",
            sure or "-",
            verdict,
        ]


def _quiet_verdict(check: Check, could_alarm: bool) -> str:
    high = math.inf if check.high is None else check.high
    is_beyond = check.observed is not None and not (check.low or 0) <= check.observed <= high
    if not check.active and check.name != "flagged":
        return "labels biased"
    if not check.active:
        return "beyond, but the labels decide" if is_beyond else "not needed"
    if not could_alarm:
        return "too few rows"
    return "beyond, but could be chance" if is_beyond else "nothing shown"


def _batch_table(seen: Watch, most: int) -> TextTable:
    """The latest batches, and the first few checks."""
    columns = seen._columns
    checks = charted(seen)[:5]
    titles = [one.title for one in checks]
    values = [(one.name, seen._column(one.title)) for one in checks]
    rows = [
        [
            batch_text(columns["batch"][at], seen._period),
            f"{columns['rows'][at]:,}",
            *(value_text(name, None if np.isnan(own[at]) else round(own[at], 12)) for name, own in values),
        ]
        for at in range(len(columns["batch"]))[-most:]
    ]
    head = "batch" if len(rows) == len(columns["batch"]) else "latest batches"
    return TextTable([[head, "rows", *map(printable, titles)], *rows], "<>" + ">" * len(titles))


def _shift_text(shift: Shift, period: str | None) -> str:
    size = Margin.of(abs(shift.distance))
    margin = Margin.of(shift.margin or 0)
    start = batch_text(shift.since, period)
    since = f"Since {start}" if period else f"Since batch {start}"
    if not size:
        return f"{since}, {counted(shift.rows, 'reading')} show no shift: the cut flags the old share."
    beside = "The rule has no margin."
    if margin:
        beside = f"That is {'within' if size.amount < margin.amount else 'beyond'} the margin of {margin}."
    return (
        f"{since}, the readings seem to have shifted {'down' if shift.distance < 0 * shift.distance else 'up'} "
        f"by about {size}: a cut moved so far would flag the old share. {beside} This is an estimate from "
        f"{counted(shift.rows, 'reading')}, and a change of prevalence looks the same."
    )


def _guarantee(seen: Watch) -> str:
    own = round(1 - seen.confidence, 12)
    units = "clusters are independent, complete and new" if seen.clusters else "rows are independent"
    unbiased = ", and labels do not arrive because of the call" if seen._labelled else ""
    return (
        f"If the {units}{unbiased}, then while the promises hold the chance of ever raising an alarm is at most "
        f"{stated_percent(own)}, however often you look."
    )


def _plots(result: Watch) -> dict[str, Plot]:
    from maxwidth._analyses.watch.plot import watch_plots

    return watch_plots(result)
