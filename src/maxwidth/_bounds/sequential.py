"""Evidence that a rate is above its promise, which may be read after every batch. docs/proofs/watch.md has the proof.

It is a mean of likelihood ratios, over the rate and over the batch at which that rate began. For T batches it takes
O(T) time, since the rates lie on a fixed grid. Callers have validated.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import expit, log_expit, logsumexp

from maxwidth._base.compiled import Array
from maxwidth._bounds.roots import falling_root

# How far each rate lies from the promise towards 1, in log-odds. The weights make the rates uniform.
_STEPS = np.arange(-26, 14, 0.2)
_LOG_WEIGHTS = log_expit(_STEPS) + log_expit(-_STEPS)
_LOG_WEIGHTS -= logsumexp(_LOG_WEIGHTS)
_CELLS_AT_ONCE = 10**6
# A rate has collapsed if it is this part of what it was.
_COLLAPSED = 0.1


def log_evidence(events: Array, rows: Array, promise: float, places: Array | None = None) -> Array:
    """After each batch. With `places`, which rise from 0, these are the only batches that have rows.

    While each row's chance is at most `promise`, it ever reaches -ln(a) with a chance of at most a.
    """
    starts, total = _log_starts(np.arange(len(rows)) if places is None else places)
    for weights, ratios in _running_ratios(events, rows, promise):
        since_each = ratios[:, 1:] + np.logaddexp.accumulate(starts - ratios[:, :-1], axis=1)
        total = np.logaddexp(total, _log_sum(weights + since_each))
    return total


def log_collapse(
    classes: Sequence[tuple[Array, Array]], rates: Sequence[float], places: Array
) -> tuple[Array, Array]:
    """After each batch, the evidence that an event has become rare in every class, and the likeliest start of that.

    Each class has its (events, rows) in each batch. While its rows' chance is at least its rate, the evidence is
    bounded as `log_evidence` is, whatever the sizes of the classes.
    """
    steps = np.zeros(len(places))
    for (events, rows), rate in zip(classes, rates, strict=True):
        gain = math.log1p(-_COLLAPSED * rate) - math.log1p(-rate)
        steps += events * math.log(_COLLAPSED) + (rows - events) * gain
    after = steps.cumsum()
    before = steps.cumsum() - steps
    starts, unstarted = _log_starts(places)
    evidence = np.logaddexp(unstarted, after + np.logaddexp.accumulate(starts - before))
    lowest = before <= np.minimum.accumulate(before)
    return evidence, np.maximum.accumulate(np.where(lowest, np.arange(len(places)), 0))


def likeliest_start(events: Array, rows: Array, promise: float) -> int:
    """The batch from which on the rows speak most against the promise. It has rows, if any batch does."""
    parts = (
        _log_sum(weights + ratios[:, -1:] - ratios[:, :-1])
        for weights, ratios in _running_ratios(events, rows, promise)
    )
    return int(np.argmax(np.where(rows > 0, _log_sum(np.array(list(parts))), -np.inf)))


def alarming_rate(rows: float, promise: float, log_level: float) -> float | None:
    """A rate over all the rows beyond which the first batch's term alone reaches the level. None if 1 would not."""

    gain, loss = _log_factors(_STEPS, promise)

    def room(rate: float) -> float:
        mixture = _log_sum(_LOG_WEIGHTS + rows * (rate * gain + (1 - rate) * loss))
        return log_level - float(np.logaddexp(mixture, 0)) + math.log(2)

    return falling_root(room, promise, 1.0) if room(1.0) < 0 else None


def _log_starts(places: Array) -> tuple[Array, Array]:
    """The weight of the starts since the batch before each, and of those that have yet to come.

    Batch j has 1/j - 1/(j + 1), so those of a run of empty batches add up to one difference.
    """
    after = places + 2.0
    before = np.append(1.0, after)[:-1]
    return np.log((after - before) / (before * after)), -np.log(after)


def _log_factors(steps: Array, promise: float) -> tuple[Array, Array]:
    """What an event, and any other row, adds to each rate's log likelihood ratio."""
    return np.log1p(expit(steps) * (1 - promise) / promise), log_expit(-steps)


def _running_ratios(events: Array, rows: Array, promise: float) -> Iterator[tuple[Array, Array]]:
    """For some of the rates at a time: their log weights, and their log likelihood ratios up to each batch."""
    hits, others = (np.append(0, np.cumsum(one)) for one in (events, rows - events))
    for part in np.array_split(
        np.arange(len(_STEPS))[:, None], math.ceil(len(hits) * len(_STEPS) / _CELLS_AT_ONCE)
    ):
        gain, loss = _log_factors(_STEPS[part], promise)
        yield _LOG_WEIGHTS[part], gain * hits + loss * others


def _log_sum(terms: Array) -> Array:
    most = terms.max(axis=0)
    return most + np.log(np.exp(terms - most).sum(axis=0))
