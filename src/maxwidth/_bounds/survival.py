"""Bounds on one group's survival, which hold at every time at once. docs/proofs/survival.md has the proof."""

import math
from bisect import bisect_left
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import gammaln, logsumexp

from maxwidth._base.compiled import Array

_LEAST_LOG = -60.0


class LifeTable(NamedTuple):
    """For each distinct time, rising: the rows whose event came then, and those that were censored then."""

    times: Array
    events: Array
    censored: Array

    @classmethod
    def of(cls, time: Array, event: Array) -> "LifeTable":
        times, place = np.unique(time, return_inverse=True)
        return cls(times, *(np.bincount(place, rows, len(times)) for rows in (event, ~event)))

    @property
    def at_risk(self) -> Array:
        """A row that is censored at a time was still at risk of an event then."""
        return np.cumsum((self.events + self.censored)[::-1])[::-1]

    def up_to(self, time: float) -> int:
        """How many of the times are at most this one."""
        return int(np.searchsorted(self.times, time, side="right"))


class SurvivalBounds:
    """Each bound is wrong, at any time at all, with a chance of at most its `level`."""

    def __init__(self, table: LifeTable) -> None:
        self._table = table
        self._at_risk = np.append(table.at_risk, 0)
        rows = max(self._at_risk[0], 1)
        orders = np.unique(np.round(2 ** (np.arange(60) / 2)))
        distances = np.log(orders / (4 * math.sqrt(rows)))
        kept = (orders <= rows) & ((np.abs(distances) < 4) | (orders == 1))
        self._orders = orders[kept]
        self._log_weights = -(distances[kept] ** 2) / 2 - logsumexp(-(distances[kept] ** 2) / 2)
        had_events = table.events > 0
        self._event_times = table.times[had_events]
        before = table.at_risk[had_events]
        after = before - table.events[had_events]
        self._log_k = np.array(
            [_running(_log_choose(after, k) - _log_choose(np.maximum(before, k), k)) for k in self._orders]
        )
        self._log_l = np.array(
            [_running(_log_choose(before + k, k) - _log_choose(after + k, k)) for k in self._orders]
        )

    def lower(self, time: float, level: float) -> float:
        def excess(log_survival: float) -> float:
            return self._against_low(time, log_survival) + math.log(level)

        return math.exp(brentq(excess, _LEAST_LOG, 0, xtol=1e-12) - 1e-11) if excess(_LEAST_LOG) > 0 else 0.0

    def upper(self, time: float, level: float) -> float:
        def excess(log_survival: float) -> float:
            return self._against_high(time, log_survival) + math.log(level)

        return min(math.exp(brentq(excess, _LEAST_LOG, 0, xtol=1e-12) + 1e-11), 1.0) if excess(0) > 0 else 1.0

    def median(self, level: float) -> tuple[float, float | None]:
        """The last time by which over half are shown to survive, and the first by which under half do, if any."""
        times, half, enough = self._table.times, math.log(0.5), -math.log(level)
        above = bisect_left(times, True, key=lambda time: self._against_low(time, half) < enough)
        below = bisect_left(times, True, key=lambda time: self._against_high(time, half) >= enough)
        return float(times[above - 1]) if above else 0.0, float(times[below]) if below < len(times) else None

    def _against_low(self, time: float, log_survival: float) -> float:
        """The log of K, which is large if the survival is more than this."""
        table, passed = self._table, self._table.up_to(time)
        followed = self._at_risk[passed]
        if passed and table.times[passed - 1] == time:
            followed += table.censored[passed - 1]
        terms = self._log_k[:, np.searchsorted(self._event_times, time, side="right")]
        terms = np.where(self._orders <= followed, terms, -np.inf) + self._log_weights
        return float(np.logaddexp.reduce(terms - self._orders * log_survival))

    def _against_high(self, time: float, log_survival: float) -> float:
        """The log of L, which is large if the survival is less than this."""
        terms = self._log_l[:, np.searchsorted(self._event_times, time, side="right")] + self._log_weights
        return float(np.logaddexp.reduce(terms + self._orders * log_survival))


def _running(terms: Array) -> Array:
    return np.append(0.0, np.cumsum(terms))


def _log_choose(rows: Array, order: float) -> Array:
    """Less a constant, which cancels."""
    return np.where(rows >= order, gammaln(rows + 1) - gammaln(np.maximum(rows - order, 0) + 1), -np.inf)
