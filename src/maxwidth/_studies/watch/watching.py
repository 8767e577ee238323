"""Run each promise's test along the batches. docs/watch.md has the guarantee."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.percent import percent
from maxwidth._base.wording import counted, listed
from maxwidth._bounds.sequential import alarming_rate, likeliest_start, log_evidence
from maxwidth._columns.groups import spelling
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.kinds import AnyRule
from maxwidth._rules.panel import unseen_notices
from maxwidth._rules.saved import json_value
from maxwidth._sources.calls import Calls
from maxwidth._studies.watch.findings import Alarm, Check, Shift
from maxwidth._studies.watch.promises import Promise, Promises
from maxwidth._studies.watch.sentences import alarm_sentence, batch_text, rows_text
from maxwidth._studies.watch.shift import shift_of


@dataclass(frozen=True, eq=False, repr=False)
class Watching:
    """The fields of `Watch`, which describes them."""

    rule: AnyRule
    alarms: tuple[Alarm, ...]
    checks: tuple[Check, ...]
    shift: Shift | None
    confidence: float
    false_alarm: float
    clusters: int | None
    notices: tuple[str, ...]
    _columns: dict[str, Any]  # those of the table of batches
    _period: str | None
    _labelled: bool

    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON."""
        columns = {
            name: own if isinstance(own, list) else own.tolist() for name, own in self._columns.items()
        }
        rows = zip(*columns.values(), strict=True)
        return {
            "alarms": [one.to_dict() for one in self.alarms],
            "checks": [one.to_dict() for one in self.checks],
            "shift": self.shift and self.shift.to_dict(),
            "confidence": self.confidence,
            "false_alarm": self.false_alarm,
            "clusters": self.clusters,
            "notices": list(self.notices),
            "batches": [
                {
                    name: json_value(cell) if cell == cell else None
                    for name, cell in zip(columns, row, strict=True)
                }
                for row in rows
            ],
            "rule": self.rule.to_dict(),
        }


class _Side(NamedTuple):
    """One end of a promise, as a rate of `events` that must not exceed `most`."""

    rises: bool
    events: Array
    most: float


def watch_calls(
    rule: AnyRule, promises: Promises, calls: Calls, confidence: float, period: str | None, labelled: bool
) -> Watching:
    def by_batch(lines: Any) -> Array:
        return np.bincount(calls.batch, calls.rows * lines, len(calls.batches)).astype(np.int64)

    level, waiting = (
        math.log(len(promises.each) / (1 - confidence)),
        by_batch((calls.truth < 0) & (calls.call >= 0)) > 0,
    )
    columns: dict[str, Any] = {"batch": calls.batches, "rows": by_batch(True)}
    columns |= {"labelled": by_batch(calls.truth >= 0)} if labelled else {}
    checks, raised, notices = [], [], list(promises.notices)
    for promise in promises.each:
        hits, rows = _shares(promise, calls)
        sides = [_Side(False, rows - hits, 1 - promise.low), _Side(True, hits, promise.high)]
        sides = [side._replace(most=max(side.most, 1e-300)) for side in sides if side.most < 1]
        each = np.array([log_evidence(side.events, rows, side.most) for side in sides]) - math.log(
            max(len(sides), 1)
        )
        evidence = np.exp(np.minimum(np.logaddexp.reduce(each, axis=0) - level, 0))
        speaks = waiting | (not promise.stands_in)
        checks.append(check := _check(promise, sides, hits, rows, level, evidence, speaks))
        with np.errstate(invalid="ignore"):
            columns |= {
                check.title: hits / rows,
                f"{check.title} rows": rows.astype(np.int64),
                f"{check.title} evidence": evidence,
            }
        if len(shown := np.flatnonzero(speaks & (evidence >= 1))):
            raised.append(
                _alarm(check, sides[each[:, shown[0]].argmax()], hits, rows, int(shown[0]), calls, period)
            )
        elif (evidence >= 1).any():
            notices.append(_excused(check))
    raised.sort(key=lambda one: one[0])
    columns["alarm"] = [None] * len(calls.batches)
    titles = {(check.name, check.part): check.title for check in checks}
    for last, _, alarm in raised:
        columns["alarm"][last] = ", ".join(
            filter(None, [columns["alarm"][last], titles[alarm.check, alarm.part]])
        )
    began = max((first for _, first, alarm in raised if alarm.check != "missing"), default=0)
    return Watching(
        rule,
        tuple(alarm for _, _, alarm in raised),
        tuple(checks),
        shift_of(rule, promises.certificate, calls, began),
        confidence,
        min(1.0, round(1 - confidence + sum(one.delta for one in promises.each), 12)),
        None if calls.cluster is None else len(np.unique(calls.cluster)),
        (*notices, *_row_notices(rule, promises, calls)),
        columns,
        period,
        labelled,
    )


def _shares(promise: Promise, calls: Calls) -> tuple[Array, Array]:
    """In each batch, the rows that are in the share, and those that it is of. A cluster counts as its own share."""
    place, among = promise.question.place, np.ones(len(calls.rows), dtype=bool)
    if promise.question.group:
        among = np.array([spelling(name) in promise.question.group for name in calls.groups])[calls.group]
    flagged, positive, called = calls.call >= place, calls.truth >= place, calls.call >= 0
    judged = called & (calls.truth >= 0)
    inside, of = {
        "sensitivity": (flagged, judged & positive),
        "specificity": (~flagged, judged & ~positive),
        "ppv": (positive, judged & flagged),
        "npv": (~positive, judged & ~flagged),
        "error": (flagged != positive, judged),
        "flagged": (flagged, called),
        "missing": (calls.lacks, among),
    }[promise.check]
    rows, batch = calls.rows * (of & among), calls.batch
    hits = rows * inside
    if calls.cluster is not None:
        hits, rows, batch = (
            np.bincount(calls.cluster, hits),
            np.bincount(calls.cluster, rows),
            _last_batches(calls),
        )
        hits, rows = hits / np.maximum(rows, 1), rows > 0
    return np.bincount(batch, hits, len(calls.batches)), np.bincount(batch, rows, len(calls.batches))


def _last_batches(calls: Calls) -> Array:
    assert calls.cluster is not None
    last = np.zeros(calls.cluster.max(initial=-1) + 1, dtype=np.int64)
    np.maximum.at(last, calls.cluster, calls.batch)
    return last


def _check(
    promise: Promise,
    sides: list[_Side],
    hits: Array,
    rows: Array,
    level: float,
    evidence: Array,
    speaks: Array,
) -> Check:
    total, active = float(rows.sum()), bool(speaks[np.flatnonzero(rows)[-1:]].all())
    beyond = {
        side.rises: alarming_rate(total, side.most, level + math.log(len(sides))) for side in sides if active
    }
    return Check(
        promise.check,
        promise.question.name,
        promise.low or None,
        promise.high if promise.high < 1 else None,
        round(total),
        float(hits.sum()) / total if total else None,
        None if (lost := beyond.get(False)) is None else 1 - lost,
        beyond.get(True),
        float(evidence[speaks].max(initial=0)),
        active,
    )


def _alarm(
    check: Check, side: _Side, hits: Array, rows: Array, last: int, calls: Calls, period: str | None
) -> tuple[int, int, Alarm]:
    """With the places of the batches in which it was shown, and in which it began."""
    first = likeliest_start(side.events[: last + 1], rows[: last + 1], side.most)
    size, promised = float(rows[first : last + 1].sum()), (check.high if side.rises else check.low) or 0.0
    observed, (began, shown) = (
        float(hits[first : last + 1].sum()) / size,
        (calls.batches[at] for at in (first, last)),
    )
    names = tuple(f"{'batch ' * (not period)}{batch_text(name, period)}" for name in (began, shown))
    on = rows_text(check.name, round(size), calls.cluster is not None)
    sentence = alarm_sentence(
        check.name, check.part, (names[0], names[1]), promised, side.rises, observed, on
    )
    return last, first, Alarm(check.name, check.part, shown, began, promised, observed, sentence)


def _excused(check: Check) -> str:
    return (
        f"The share flagged{f' for {check.part}' * bool(check.part)} has changed. That raises no alarm where "
        f"every row has a "
        "label, since the other checks then judge the rule itself. The prevalence may have changed."
    )


def _row_notices(rule: AnyRule, promises: Promises, calls: Calls) -> Iterator[str]:
    flagged, cleared = (calls.rows @ lines for lines in (calls.call > 0, calls.call == 0))
    known = calls.rows * (calls.truth >= 0)
    if flagged and cleared and (overall := known @ (calls.call >= 0) / (flagged + cleared)):
        shares = known @ (calls.call > 0) / flagged, known @ (calls.call == 0) / cleared
        spread = math.sqrt(overall * (1 - overall) * (1 / flagged + 1 / cleared))
        if max(shares) > 1.2 * min(shares) and abs(shares[0] - shares[1]) > 3 * spread:
            yield (
                f"{percent(shares[0])} of the flagged rows have a label, and {percent(shares[1])} of the "
                f"others. If labels "
                "arrive because of the call, the sensitivity, the specificity and the error are biased, and "
                "their checks "
                "do not hold. Label a random sample, or give only that sample's labels."
            )
    if calls.cluster is not None and (
        spread := len(np.unique(calls.cluster[_last_batches(calls)[calls.cluster] != calls.batch]))
    ):
        yield f"{counted(spread, 'cluster')} had rows in several batches. Each counts once, in its last."
    yield from unseen_notices(calls.unseen)
    if isinstance(rule, GroupRule) and all(one.question.group for one in promises.each):
        covered = {one.question.group[0] for one in promises.each}
        if others := [
            name
            for name in map(calls.groups.__getitem__, np.unique(calls.group))
            if spelling(name) not in covered
        ]:
            yield f"Nothing was promised where {rule.by} is {listed(others)}, so those rows are not watched."
