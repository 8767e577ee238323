"""How the result of `watch` is shown."""

from collections.abc import Iterator

import numpy as np

from maxwidth._analyses.watch.findings import Check, Shift
from maxwidth._analyses.watch.sentences import batch_text, rows_text, share_text
from maxwidth._analyses.watch.watching import Watching
from maxwidth._base.percent import percent, stated_percent
from maxwidth._base.text_layout import Notes, TextTable
from maxwidth._base.wording import counted, printable, series
from maxwidth._columns.margin import Margin
from maxwidth._show.page import Presentation, drawn_by
from maxwidth._show.section import Plot, Section

MOST_CHARTS = 8
_LATEST, _MOST_IN_A_REPORT = 6, 400


def present_watch(seen: Watching) -> Presentation:
    batches, alarms = seen._columns["batch"], [one.sentence for one in seen.alarms]
    ends = " to ".join(dict.fromkeys(batch_text(name, seen._period) for name in batches[:1] + batches[-1:]))
    size = f"{counted(int(seen._columns['rows'].sum()), 'row')} in {len(batches):,} batch{'es' * (len(batches) != 1)}"
    rule = seen.rule._sentence()
    verdict = [f"Alarm: {one}" for one in alarms] or [_nothing_shown(seen)]
    return Presentation(
        f"{counted(len(alarms), 'alarm') if alarms else 'Nothing is shown to be broken'}: {rule}",
        size
        + f", {ends}" * (len(batches) > 1)
        + f"; {counted(seen.clusters or 0, 'cluster')}" * bool(seen.clusters),
        [
            *verdict,
            TextTable(
                [["check", "promised", "seen", "on", "a sure alarm", "verdict"], *_check_rows(seen)],
                "<>>><<",
                "The checks",
            ),
            _shift_text(seen.shift, seen._period) if seen.shift else "",
            *[_batch_table(seen, _LATEST)] * (len(batches) > 1),
            _guarantee(seen),
            Notes(seen.notices),
        ],
        {
            "checks": Plot(
                drawn_by("_analyses.watch.plot", "plot_watch", seen),
                (8, 0.6 + 1.9 * min(len(seen.checks), MOST_CHARTS)),
                "Each check along the batches, with its promise and any alarm",
            )
        },
        f"We monitored the {series(list(dict.fromkeys(share_text(one.name, None) for one in seen.checks)))} of "
        f"the rule "
        "against their promised limits, with a sequential test that is valid at any time: a mixture of "
        "likelihood ratios "
        f"over the rate and the batch at which it began. An error rate of "
        f"{stated_percent(round(1 - seen.confidence, 12))} "
        "was shared equally among the promises."
        + " Each cluster counted once, by its mean."
        * bool(seen.clusters),
        f"There were {size}. " + " ".join(alarms or verdict),
        f"maxwidth.watch(result, frame, batch=batch{f', period={seen._period!r}' * bool(seen._period)}"
        f"{', label=label' * seen._labelled}{', cluster=cluster' * bool(seen.clusters)}, "
        f"confidence={seen.confidence!r})",
        [Section("Each batch", [_batch_table(seen, _MOST_IN_A_REPORT)])] * (len(batches) > _LATEST),
    )


def _nothing_shown(seen: Watching) -> str:
    """Say how little may have been seen, by the check with the fewest rows."""
    least = min(seen.checks, key=lambda one: (not one.active, one.rows))
    name, rows = (
        share_text(least.name, least.part),
        rows_text(least.name, least.rows, seen.clusters is not None),
    )
    sure = _ends(least.alarm_below, least.alarm_above, "below", "above")
    reach = (
        f"where only a value {sure} was sure to raise one" if sure else "which is too few to show anything"
    )
    unlabelled = " With no labels, nothing here says whether the calls are right." * (not seen._labelled)
    return f"No alarm is not proof that all is well. The {name} rests on {rows}, {reach}.{unlabelled}"


def _check_rows(seen: Watching) -> Iterator[list[str]]:
    raised = {(one.check, one.part): f"ALARM in {batch_text(one.batch, seen._period)}" for one in seen.alarms}
    for one in seen.checks:
        sure = _ends(one.alarm_below, one.alarm_above, "below", "above")
        yield [
            printable(one.title),
            promise_text(one),
            percent(one.observed),
            f"{one.rows:,}",
            sure or "-",
            raised.get((one.name, one.part)) or _quiet_verdict(one, bool(sure)),
        ]


def _quiet_verdict(check: Check, could_alarm: bool) -> str:
    if not check.active:
        return "not needed" if check.name == "flagged" else "labels biased"
    return "nothing shown" if could_alarm else "too few rows"


def promise_text(check: Check) -> str:
    if check.low is not None and check.high is not None:
        return f"{percent(check.low, 'down')} to {percent(check.high, 'up')}"
    return _ends(check.low, check.high, "at least", "at most")


def _ends(low: float | None, high: float | None, *words: str) -> str:
    ends = [f"{words[0]} {percent(low, 'down')}"] * (low is not None) + [
        f"{words[1]} {percent(high, 'up')}"
    ] * (high is not None)
    return " or ".join(ends)


def _batch_table(seen: Watching, most: int) -> TextTable:
    """The latest batches, and the first few checks."""
    columns, titles = seen._columns, [one.title for one in charted(seen)[:5]]
    shares = [seen._column(title) for title in titles]
    rows = [
        [
            batch_text(columns["batch"][at], seen._period),
            f"{columns['rows'][at]:,}",
            *(percent(None if np.isnan(share[at]) else min(share[at], 1)) for share in shares),
        ]
        for at in range(len(columns["batch"]))[-most:]
    ]
    head = "batch" if len(rows) == len(columns["batch"]) else "latest batches"
    return TextTable([[head, "rows", *map(printable, titles)], *rows], "<>" + ">" * len(titles))


def charted(seen: Watching) -> list[Check]:
    """In their own order, unless there are too many: then those with the most evidence."""
    if len(seen.checks) <= MOST_CHARTS:
        return list(seen.checks)
    return sorted(seen.checks, key=lambda one: -one.evidence)[:MOST_CHARTS]


def _shift_text(shift: Shift, period: str | None) -> str:
    size, margin = Margin.of(abs(shift.distance)), Margin.of(shift.margin or 0)
    since = f"Since {'batch ' * (not period)}{batch_text(shift.since, period)}"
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


def _guarantee(seen: Watching) -> str:
    own = round(1 - seen.confidence, 12)
    units = "clusters are independent, complete and new" if seen.clusters else "rows are independent"
    opening = (
        f"If the {units}{', and labels do not arrive because of the call' * seen._labelled}, then while the "
        f"promises hold the "
        f"chance of ever raising an alarm is at most {stated_percent(own)}, however often you look"
    )
    if seen.false_alarm == own:
        return f"{opening}."
    return (
        f"{opening}; counting the chance that a promise was wrong from the start, that of an alarm where nothing has "
        f"changed is at most {stated_percent(seen.false_alarm)}."
    )
