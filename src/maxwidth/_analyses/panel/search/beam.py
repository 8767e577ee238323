"""Search for the conditions of "at least j of k" with the least loss, for each k and j.

Given the other conditions, one condition matters only in the *pivotal* rows, where exactly j - 1 others hold. There it
is a problem of one column, so one pass over those rows finds its best column and gap. The search keeps a beam of four
panels for each (k, j), grown from those of (k - 1, j - 1) and (k - 1, j), and then replaces each condition by the best
one until none moves. That is a local optimum, which on small tables is nearly always the global one.

A condition may be softened to a ramp in rank, which holds in part near its cut. The loss is then its mean over shaken
readings, and does not reward a cut for threading between single rows.

For n rows, d columns and K conditions it takes O(K^3 n d) time. Ties go to the earlier column, and within a run of
equally good gaps to the middle one.
"""

from collections.abc import Callable, Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np

from maxwidth._analyses.wide.binning import BINS, MISSING, Binned
from maxwidth._base.compiled import Array, kernel, steps

_BEAM = 4
_TIE = 1e-9


class Term(NamedTuple):
    """The bins of a column above a gap (`side` 0) or below it (1), and perhaps its missing values. Gap -1 has no
    bins."""

    column: int
    side: int
    gap: int
    missing: bool


class Found(NamedTuple):
    loss: float
    terms: tuple[Term, ...]


class Board:
    """The binned columns, and what flagging each row adds to the loss. `softness` is the ramp's half-width in rank."""

    def __init__(self, columns: Sequence[Binned], costs: Array, softness: float) -> None:
        self.columns, self.costs, self.softness = columns, costs, softness
        self.codes = np.array([column.codes for column in columns])
        self.bins = np.array([column.bins for column in columns])
        sizes = np.array([column.mass.sum(axis=1)[:BINS] for column in columns])
        self.places = (sizes.cumsum(axis=1) - sizes / 2) / np.maximum(sizes.sum(axis=1, keepdims=True), _TIE)
        self.has_missing = np.array([column.mass[MISSING].any() for column in columns])
        self.tolls = np.zeros(len(columns))  # added to the loss for a condition on each column
        self.unflagged = -float(costs[costs < 0].sum())
        self._pivotal, self._gains = np.empty(len(costs), dtype=np.int64), np.empty(len(costs))
        self._scanned: dict[Any, tuple[Array, Array, Array]] = {}

    def degrees(self, term: Term) -> Array:
        """How far the rows of each code meet a condition."""
        held = np.zeros(256)
        places = self.places[term.column, : self.bins[term.column]]
        if term.gap >= 0:
            away = (places - places[term.gap : term.gap + 2].mean()) * (-1 if term.side else 1)
            held[: len(places)] = (0.5 + away / (2 * self.softness)).clip(0, 1) if self.softness else away > 0
        held[MISSING] = term.missing
        return held

    def best_additions(
        self, others: Sequence[Term], at_least: int, allowed: Array, most: int
    ) -> list[tuple[float, Term]]:
        """The best conditions to add, each on another column or side, and the loss with each."""
        if (key := (frozenset(others), at_least)) not in self._scanned:
            self._scanned[key] = self._scan(others, at_least)
        losses, gaps, missing = self._scanned[key]
        tolls = self.tolls[:, None] + sum(self.tolls[term.column] for term in others)
        losses = np.where(allowed, losses + tolls, np.inf)
        for term in others:
            losses[term.column, slice(None) if self.columns[term.column].is_names else term.side] = np.inf
        best = (divmod(int(place), 2) for place in np.argsort(losses, axis=None, kind="stable")[:most])
        return [
            (losses[at], Term(*at, int(gaps[at]), bool(missing[at]))) for at in best if losses[at] < np.inf
        ]

    def _scan(self, others: Sequence[Term], at_least: int) -> tuple[Array, Array, Array]:
        degrees = np.array([self.degrees(term) for term in others]).reshape(-1, 256)
        columns = np.array([term.column for term in others], dtype=np.int64)
        fixed, rows = _pivot(self.codes, columns, degrees, at_least, self.costs, self._pivotal, self._gains)
        losses, gaps, missing = (
            np.zeros((len(self.codes), 2), dtype=kind) for kind in (float, np.int64, bool)
        )
        for start, stop in steps(len(self.codes), rows + 256):
            part = slice(start, stop)
            _best_gaps(
                self.codes[part],
                self._pivotal[:rows],
                self._gains,
                self.places[part],
                self.bins[part],
                self.has_missing[part],
                self.softness,
                losses[part],
                gaps[part],
                missing[part],
            )
        return self.unflagged + fixed + losses, gaps, missing


def beam_search(
    board: Board, allowed: Sequence[Array], step: Callable[[], object] = lambda: None
) -> dict[tuple[int, int], Found]:
    """The best panel that was found for each (k, j). `allowed[i]` says which columns and sides condition i may take."""
    beams = {(0, 0): [Found(0.0, ())]}
    for size, slot in enumerate(allowed, 1):
        for at_least in range(1, size + 1):
            grown = [
                Found(loss, (*parent.terms, term))
                for before in (at_least - 1, at_least)
                for parent in beams.get((size - 1, before), ())
                for loss, term in board.best_additions(parent.terms, at_least, slot, _BEAM)
            ]
            improved = [_descend(board, one, at_least, allowed) for one in _distinct(grown)]
            beams[size, at_least] = _distinct(improved)
            step()
    best = {shape: beam[0] for shape, beam in beams.items() if beam}
    always, never = Found(board.unflagged + float(board.costs.sum()), ()), Found(board.unflagged, ())
    return best | {(0, 0): always, (0, 1): never}


def _distinct(panels: list[Found]) -> list[Found]:
    kept: dict[Any, Found] = {}
    for one in sorted(panels, key=lambda one: one.loss):
        kept.setdefault(frozenset(term[:2] for term in one.terms), one)
    return list(kept.values())[:_BEAM]


def _descend(board: Board, found: Found, at_least: int, allowed: Sequence[Array]) -> Found:
    size, settled = len(found.terms), 1  # the last condition is the best already, given the others
    for place in islice(cycle(range(size)), 6 * size if size > 1 else 0):
        before, after = found.terms[:place], found.terms[place + 1 :]
        loss, term = board.best_additions(before + after, at_least, allowed[place], 1)[0]
        settled = settled + 1
        if loss < found.loss - 100 * _TIE:
            found = Found(loss, (*before, term, *after))
            settled = 1
        if settled == size:
            break
    return found


@kernel
def _pivot(
    codes: Array, columns: Array, degrees: Array, at_least: int, costs: Array, rows: Array, gains: Array
) -> tuple[float, int]:
    """List the pivotal rows, each with its cost times its chance of being so. Return the others' loss, and how many."""
    chances = np.empty(at_least + 1)  # of each number of conditions; the last is "or more"
    fixed, listed = 0.0, 0
    for row in range(len(costs)):
        for held in range(at_least + 1):
            chances[held] = held == 0
        for other in range(len(columns)):
            degree = degrees[other, codes[columns[other], row]]
            chances[at_least] += chances[at_least - 1] * degree
            for held in range(at_least - 1, 0, -1):
                chances[held] += (chances[held - 1] - chances[held]) * degree
            chances[0] *= 1 - degree
        fixed += costs[row] * chances[at_least]
        rows[listed], gains[listed] = row, costs[row] * chances[at_least - 1]
        listed += chances[at_least - 1] > 0
    return fixed, listed


@kernel
def _best_gaps(
    codes: Array,
    rows: Array,
    gains: Array,
    places: Array,
    bins: Array,
    has_missing: Array,
    softness: float,
    losses: Array,
    gaps: Array,
    missing: Array,
) -> None:
    """For each column and side, fill in the least loss on the pivotal rows, its gap, and if missing values are in."""
    sums, total, moment, above = np.empty(256), np.zeros(BINS + 1), np.zeros(BINS + 1), np.empty(BINS)
    for column in range(len(codes)):
        sums[:], own, place, size = 0.0, codes[column], places[column], bins[column]
        for index in range(len(rows)):
            sums[own[np.uint64(rows[index])]] += gains[index]
        for code in range(size):
            total[code + 1] = total[code] + sums[code]
            moment[code + 1] = moment[code] + sums[code] * place[code]
        first = last = 0  # the bins on the ramp
        for gap in range(size - 1):
            centre = (place[gap] + place[gap + 1]) / 2
            while first <= gap and place[first] <= centre - softness:
                first += 1
            while last < size and (last <= gap or place[last] < centre + softness):
                last += 1
            ramp = total[last] - total[first]
            tilt = (moment[last] - moment[first] - centre * ramp) / (2 * softness) if last > first else 0.0
            above[gap] = total[size] - total[last] + ramp / 2 + tilt
        for side in range(2):
            least, start, end = np.inf, 0, 0
            for gap in range(size - 1):
                loss = total[size] - above[gap] if side else above[gap]
                if loss < least - _TIE:
                    least, start, end = loss, gap, gap
                elif loss <= least + _TIE and end == gap - 1:
                    end = gap
            missing[column, side] = sums[MISSING] < -_TIE
            losses[column, side], gaps[column, side] = least + min(sums[MISSING], 0.0), (start + end) // 2
            if has_missing[column] and sums[MISSING] <= losses[column, side] + _TIE:
                losses[column, side], gaps[column, side], missing[column, side] = sums[MISSING], -1, True
