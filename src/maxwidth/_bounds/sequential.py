"""Evidence that a rate is above its promise, which may be read after every batch. docs/watch.md has the proof.

It is a mean of likelihood ratios, over the rate and over the batch at which that rate began. For T batches it takes
O(T) time, since the rates lie on a fixed grid. Callers have validated.
"""

import math
from collections.abc import Iterator

import numpy as np
from scipy.special import expit, log_expit, logsumexp

from maxwidth._base.compiled import Array
from maxwidth._bounds.roots import falling_root

# How far each rate lies from the promise towards 1, in log-odds. The weights make the rates uniform.
_STEPS = np.arange(-26, 14, 0.2)
_LOG_WEIGHTS = log_expit(_STEPS) + log_expit(-_STEPS)
_LOG_WEIGHTS -= logsumexp(_LOG_WEIGHTS)
_CELLS_AT_ONCE = 10**6


def log_evidence(events: Array, rows: Array, promise: float) -> Array:
    """After each batch.

    While each row's chance is at most `promise`, it ever reaches -ln(a) with a chance of at most a.
    """
    batches = np.arange(1, len(rows) + 1)
    starts, total = -np.log(batches * (batches + 1.0)), -np.log(batches + 1.0)  # the rest have yet to start
    for weights, ratios in _running_ratios(events, rows, promise):
        since_each = ratios[:, 1:] + np.logaddexp.accumulate(starts - ratios[:, :-1], axis=1)
        total = np.logaddexp(total, _log_sum(weights + since_each))
    return total


def likeliest_start(events: Array, rows: Array, promise: float) -> int:
    """The batch from which on the rows speak most against the promise. It has rows, if any batch does."""
    parts = (
        _log_sum(weights + ratios[:, -1:] - ratios[:, :-1])
        for weights, ratios in _running_ratios(events, rows, promise)
    )
    return int(np.argmax(np.where(rows > 0, _log_sum(np.array(list(parts))), -np.inf)))


def alarming_rate(rows: float, promise: float, log_level: float) -> float | None:
    """A rate over all the rows beyond which the first batch's term alone reaches the level. None if 1 would not."""

    def room(rate: float) -> float:
        return log_level - float(log_evidence(np.array([rate * rows]), np.array([rows]), promise)[0])

    return falling_root(room, promise, 1.0) if room(1.0) < 0 else None


def _running_ratios(events: Array, rows: Array, promise: float) -> Iterator[tuple[Array, Array]]:
    """For some of the rates at a time: their log weights, and their log likelihood ratios up to each batch."""
    hits, others = (np.append(0, np.cumsum(one)) for one in (events, rows - events))
    for part in np.array_split(
        np.arange(len(_STEPS))[:, None], math.ceil(len(hits) * len(_STEPS) / _CELLS_AT_ONCE)
    ):
        gain = np.log1p(expit(_STEPS[part]) * (1 - promise) / promise)
        yield _LOG_WEIGHTS[part], gain * hits + log_expit(-_STEPS[part]) * others


def _log_sum(terms: Array) -> Array:
    most = terms.max(axis=0)
    return most + np.log(np.exp(terms - most).sum(axis=0))
