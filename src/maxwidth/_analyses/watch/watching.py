"""Run each promise's test along the batches. docs/proofs/watch.md has the guarantee."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from maxwidth._analyses.watch.findings import Alarm, Check
from maxwidth._analyses.watch.labels import BIASED_BY, collapse, favoured_call
from maxwidth._analyses.watch.promises import WITH_LABELS, Promise, Promises
from maxwidth._analyses.watch.result import Watch
from maxwidth._analyses.watch.sentences import alarm_sentence, batch_text, rows_text, share_text
from maxwidth._analyses.watch.shares import GIVEN_A_CALL, Counted, Part, last_batches, parts_of, repeated
from maxwidth._analyses.watch.shift import shift_of
from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.wording import counted, listed, series
from maxwidth._bounds.sequential import alarming_rate, likeliest_start, log_evidence
from maxwidth._columns.groups import spelling
from maxwidth._rules.kind import Question
from maxwidth._rules.kinds import AnyRule
from maxwidth._rules.several_columns import unseen_notices
from maxwidth._sources.calls import Calls


class _Side(NamedTuple):
    """One end of a promise, as a rate of `events` that must not exceed `most`."""

    rises: bool
    events: Array
    most: float


class _Raised(NamedTuple):
    """The end that broke, and the batches in which that began and was shown, among those of its `Part`."""

    side: _Side
    first: int
    last: int


class _Test(NamedTuple):
    """One promise along the batches of its part. The `evidence` is a part of what an alarm takes, and stops at 1."""

    promise: Promise
    part: Part
    counted: Counted
    sizes: Array  # the rows that it rests on, whatever their weights
    sides: list[_Side]
    likelier: Array  # the side that has more evidence
    evidence: Array
    speaks: Array  # whether it may raise an alarm
    biased: bool  # whether labels that follow the call have spoiled it


def watch_calls(
    rule: AnyRule, promises: Promises, calls: Calls, confidence: float, period: str | None, labelled: bool
) -> Watch:
    alpha = 1 - confidence
    level = math.log(len(promises.each) / alpha)
    parts = dict(parts_of(list(dict.fromkeys(one.question for one in promises.each)), calls))
    favoured = {question: favoured_call(part) for question, part in parts.items()}
    tests = [
        _test(one, parts[one.question], favoured[one.question], calls, level)
        for one in promises.each
        if len(parts[one.question].places) or not one.question.others
    ]
    raised = _raised(tests, sum(one.stands_in for one in promises.each) / alpha)
    checks = [_check(test, level, one is not None) for test, one in zip(tests, raised, strict=True)]
    shown = sorted(
        (int(test.part.places[one.last]), number, _alarm(test, one, calls, period))
        for number, (test, one) in enumerate(zip(tests, raised, strict=True))
        if one
    )
    _refuse_biased_costs(tests)
    if not shown:
        _refuse_biased(tests)
    columns = _table(tests, checks, calls, level, labelled)
    for last, number, _ in shown:
        columns["alarm"][last] = ", ".join(filter(None, [columns["alarm"][last], checks[number].title]))
    return Watch(
        rule=rule,
        alarms=tuple(alarm for _, _, alarm in shown),
        checks=tuple(checks),
        shift=shift_of(rule, promises.certificate, calls),
        confidence=confidence,
        false_alarm=min(1.0, round(1 - confidence + sum(one.delta for one in promises.each), 12)),
        clusters=None if calls.cluster is None else len(np.unique(calls.cluster)),
        notices=(*promises.notices, *_held_back(tests, raised), *_row_notices(rule, promises, calls)),
        _columns=columns,
        _period=period,
        _labelled=labelled,
    )


def _test(promise: Promise, part: Part, favoured: Array, calls: Calls, level: float) -> _Test:
    own = part if promise.check in WITH_LABELS else part.before_labels
    if promise.check == "repeated":
        in_every = repeated(calls.readings(), _by_batch(calls, calls.call >= 0))
        hits, rows = in_every.hits[part.places], in_every.rows[part.places]
    else:
        hits, rows = own.share(promise.check)
    sides = [_Side(False, rows - hits, 1 - promise.low), _Side(True, hits, promise.high)]
    sides = [side._replace(most=max(side.most, 1e-300)) for side in sides if side.most < 1]
    sides = sides or [_Side(True, hits, 1.0)]  # a promise that cannot break
    each = np.array([log_evidence(side.events, rows, side.most, part.places) for side in sides])
    evidence = np.exp(np.minimum(np.logaddexp.reduce(each, axis=0) - math.log(len(sides)) - level, 0))
    if promise.stands_in:
        speaks = own.counted(~part.judged, part.called).hits > 0
    else:
        speaks = ~np.isin(favoured, BIASED_BY.get(promise.check, ()))
    biased = promise.check in BIASED_BY and bool(favoured[-1:].any())
    sizes = own.size(promise.check) if "mass" in part.sums or promise.check in GIVEN_A_CALL else rows
    return _Test(
        promise, part, Counted(hits, rows), sizes, sides, each.argmax(axis=0), evidence, speaks, biased
    )


def _raised(tests: list[_Test], collapse_level: float) -> list[_Raised | None]:
    """Each test's alarm. Those that need labels come first, so the share flagged knows what they have shown."""
    found = []
    earliest = dict[Question, int]()
    for test in tests:
        question = test.promise.question
        own = _first_alarm(test)
        if test.promise.stands_in:
            before = min(own.last if own else len(test.evidence), earliest.get(question, len(test.evidence)))
            own = _collapsed(test, before, collapse_level) or own
        if own:
            earliest[question] = min(own.last, earliest.get(question, own.last))
        found.append(own)
    return found


def _first_alarm(test: _Test) -> _Raised | None:
    if not len(shown := np.flatnonzero(test.speaks & (test.evidence >= 1))):
        return None
    side = test.sides[test.likelier[shown[0]]]
    upto = slice(shown[0] + 1)
    first = likeliest_start(side.events[upto], test.counted.rows[upto], side.most)
    return _Raised(side, first, int(shown[0]))


def _collapsed(test: _Test, before: int, level: float) -> _Raised | None:
    """An alarm on the share flagged that the labels do not excuse, since no prevalence would explain it."""
    found = []
    for number, side in enumerate(test.sides):
        if (broken := ((test.evidence >= 1) & (test.likelier == number))[:before]).any():
            shown, began = collapse(test.promise, test.part, side.rises, level)
            found += [
                _Raised(side, int(began[at]), int(at)) for at in np.flatnonzero(broken & shown[:before])[:1]
            ]
    return min(found, key=lambda one: one.last, default=None)


def _check(test: _Test, level: float, alarmed: bool) -> Check:
    promise = test.promise
    hits, rows = test.counted
    total = float(rows.sum())
    active = not test.biased and bool(test.speaks[np.flatnonzero(rows)[-1:]].all())
    beyond = {
        side.rises: alarming_rate(total, side.most, level + math.log(len(test.sides)))
        for side in test.sides
        if active
    }
    return Check(
        name=promise.check,
        part=promise.question.name,
        low=promise.low or None,
        high=promise.worth * promise.high if promise.high < 1 else None,
        rows=round(test.sizes.sum()),
        observed=promise.worth * float(hits.sum()) / total if total and not test.biased else None,
        alarm_below=None if (lost := beyond.get(False)) is None else 1 - lost,
        alarm_above=None if (most := beyond.get(True)) is None else promise.worth * most,
        evidence=1.0 if alarmed else float(test.evidence[test.speaks].max(initial=0)),
        active=active,
    )


def _alarm(test: _Test, raised: _Raised, calls: Calls, period: str | None) -> Alarm:
    promise = test.promise
    side, first, last = raised
    hits, size = (float(one[first : last + 1].sum()) for one in test.counted)
    promised = promise.worth * (promise.high if side.rises else promise.low)
    observed = promise.worth * hits / size
    part = promise.question.name
    began, shown = (calls.batches[test.part.places[at]] for at in (first, last))
    prefix = "" if period else "batch "
    sentence = alarm_sentence(
        promise.check,
        part,
        began=prefix + batch_text(began, period),
        shown=prefix + batch_text(shown, period),
        promised=promised,
        rose=side.rises,
        observed=observed,
        rows=rows_text(promise.check, round(test.sizes[first : last + 1].sum()), calls.cluster is not None),
        unexplained=promise.stands_in and not test.speaks[last],
    )
    return Alarm(promise.check, part, shown, began, promised, observed=observed, sentence=sentence)


def _by_batch(calls: Calls, lines: Any) -> Array:
    return np.bincount(calls.batch, calls.rows * lines, len(calls.batches)).astype(np.int64)


def _table(
    tests: list[_Test], checks: list[Check], calls: Calls, level: float, labelled: bool
) -> dict[str, Any]:
    columns: dict[str, Any] = {"batch": calls.batches, "rows": _by_batch(calls, True)}
    if labelled:
        columns["labelled"] = _by_batch(calls, calls.truth >= 0)
    for test, check in zip(tests, checks, strict=True):
        places = test.part.places
        hits, rows = test.counted
        with np.errstate(invalid="ignore"):
            columns[check.title] = places, test.promise.worth * hits / rows, math.nan, False
        columns[f"{check.title} rows"] = places, test.sizes.astype(np.int64), 0, False
        columns[f"{check.title} evidence"] = places, test.evidence, math.exp(-level), True
    return columns | {"alarm": [None] * len(calls.batches)}


def _refuse_biased(tests: list[_Test]) -> None:
    """Silence would pass for good news on the very figure that was asked for."""
    for promise in (test.promise for test in tests if test.biased and test.promise.asked):
        raise InputError(
            f"The promise on the {share_text(promise.check, promise.question.name)} cannot be watched: whether a row "
            "has a label depends on its call or on its class, and the first would bias that figure. Label a random "
            "sample and give only its labels, or leave the labels out."
        )


def _refuse_biased_costs(tests: list[_Test]) -> None:
    if any(test.biased and test.promise.check == "cost" for test in tests):
        raise InputError(
            "The mean cost cannot be watched: whether a row has both its costs depends on its call, which would bias "
            "it. Only the cost of the action that was taken counts, so give the other as 0 where it is not known."
        )


def _held_back(tests: list[_Test], raised: list[_Raised | None]) -> Iterator[Notice]:
    for test, alarm in zip(tests, raised, strict=True):
        if test.promise.stands_in and not alarm and (test.evidence >= 1).any():
            yield (
                Notice(
                    "flagged_changed",
                    f"The {share_text('flagged', test.promise.question.name)} has changed. That raises no alarm where "
                    "every row has a label, since the other checks then judge the rule itself. The prevalence may have "
                    "changed.",
                )
            )
    if biased := list(dict.fromkeys(test.promise.check for test in tests if test.biased)):
        yield (
            Notice(
                "labels_biased",
                f"Labels seem to arrive because of the call. That biases the {series(biased)}, so those checks are set "
                "aside. Label a random sample, and give only its labels.",
            )
        )


def _row_notices(rule: AnyRule, promises: Promises, calls: Calls) -> Iterator[Notice]:
    if calls.cluster is not None:
        earlier = last_batches(calls.cluster, calls.batch)[calls.cluster] != calls.batch
        if spread := len(np.unique(calls.cluster[earlier])):
            yield Notice(
                "clusters_span_batches",
                f"{counted(spread, 'cluster')} had rows in several batches. Each counts once, in its last.",
            )
    yield from unseen_notices(rule, calls.unseen)
    questions = [one.question for one in promises.each]
    if all(one.group for one in questions):
        covered = {one.group[0] for one in questions if not one.others}
        pooled_is_watched = any(one.others for one in questions)
        if others := [
            name
            for name in map(calls.groups.__getitem__, np.unique(calls.group))
            if spelling(name) not in covered
            and not (pooled_is_watched and rule._answering(1, (name,))[1] is rule._pooled)
        ]:
            yield Notice(
                "groups_unwatched",
                f"Nothing was promised where {rule._by} is {listed(others)}, so those rows are not watched.",
            )
