"""Cox's proportional hazards, with Efron's treatment of ties, by Newton's method. A step takes time n p²."""

from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array

_MOST_STEPS = 30
# A coefficient that still moves by so many of its column's ranges when the likelihood has stopped is infinite.
_RUNAWAY = 0.01


class Cox(NamedTuple):
    """The log hazard ratios and their standard errors. Both are NaN where the rows give no finite estimate."""

    coefficients: Array
    errors: Array


def cox(design: Array, time: Array, event: Array) -> Cox:
    """The columns of the `design` must vary, and none may be a sum of multiples of the others."""
    order = np.argsort(time, kind="stable")
    ranges = np.ptp(design, axis=0)
    likelihood = _Likelihood(((design - design.mean(axis=0)) / ranges)[order], time[order], event[order])
    coefficients = np.zeros(design.shape[1])
    value, slope, information = likelihood.at(coefficients)
    for _ in range(_MOST_STEPS):
        move = np.linalg.lstsq(information, slope, rcond=1e-14)[0]
        gain = float(slope @ move)
        while not (tried := likelihood.at(coefficients + move))[0] >= value - 1e-9 * abs(value):
            move /= 2
        coefficients += move
        value, slope, information = tried
        if gain < 1e-9:
            break
    variances = np.diag(np.linalg.inv(information + 1e-12 * np.eye(len(move))))
    finite = (np.abs(move) < _RUNAWAY) & (variances > 0) & (variances < 1e8)
    errors = np.sqrt(np.where(finite, variances, np.nan))
    return Cox(np.where(finite, coefficients, np.nan) / ranges, errors / ranges)


class _Likelihood:
    """The rows are in the order of time. The j-th of d tied events sees j/d of the tied rows as gone already."""

    def __init__(self, design: Array, time: Array, event: Array) -> None:
        self._design, self._event = design, event
        _, self._firsts, self._place = np.unique(time, return_index=True, return_inverse=True)
        self._of_event = self._place[event]
        rank = np.arange(len(self._of_event)) - np.searchsorted(self._of_event, self._of_event)
        self._gone = rank / np.bincount(self._of_event)[self._of_event]

    def at(self, coefficients: Array) -> tuple[float, Array, Array]:
        """The log partial likelihood, its gradient, and the information."""
        design, event, of_event, times = self._design, self._event, self._of_event, len(self._firsts)
        logs = design @ coefficients
        logs -= logs.max()
        weighted = np.column_stack([np.ones(len(logs)), design]) * np.exp(logs)[:, None]
        at_risk = np.cumsum(weighted[::-1], axis=0)[::-1][self._firsts]
        tied = np.add.reduceat(weighted * event[:, None], self._firsts)
        sums = at_risk[of_event] - self._gone[:, None] * tied[of_event]
        if not (totals := sums[:, 0]).min() > 1e-300:
            return -np.inf, coefficients, np.eye(len(coefficients))
        means = sums[:, 1:] / totals[:, None]
        hazard = np.cumsum(np.bincount(of_event, 1 / totals, times))[self._place]
        hazard -= event * np.bincount(of_event, self._gone / totals, times)[self._place]
        information = (weighted[:, 1:].T * hazard) @ design - means.T @ means
        return (
            float(logs[event].sum() - np.log(totals).sum()),
            design[event].sum(axis=0) - means.sum(axis=0),
            information,
        )
