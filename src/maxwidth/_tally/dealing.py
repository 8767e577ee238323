"""Deal a table's rows into those that choose a rule and those that certify it. docs/proofs/bounds.md says why so."""

from dataclasses import dataclass

import numpy as np

from maxwidth._base.compiled import Array, kernel
from maxwidth._base.errors import InputError
from maxwidth._base.seeds import generator
from maxwidth._base.wording import counted

# NumPy draws without replacement only from fewer rows than this.
_MOST_DRAWN_FROM = 10**9
# Labels that change less often than once in so many lines say little about the study.
_LONG_RUN = 10
# A column is taken for sorted if its rank correlation with the place is so many standard errors, in so many lines.
_DEVIATIONS = 4
_LOOKED_AT = 100_000
# Fewer rows are shuffled before a kernel has loaded, and more would need random numbers of over 32 bits.
_SHUFFLED_BY_KERNEL = range(2**18, 2**32)
_DRAWN_AT_ONCE = 2**16


@dataclass(frozen=True)
class Deck:
    """Every line of a table, in its order. `used` are those that a column has not left out, or None for all."""

    positive: Array
    counts: Array | None
    clusters: Array | None
    used: Array | None = None

    @property
    def units(self) -> int:
        """How many clusters there are, or else rows."""
        if self.clusters is not None:
            return int(self.clusters.max()) + 1
        return len(self.positive) if self.counts is None else round(self.counts.sum())

    def generator(self, seed: int, *columns: Array) -> np.random.Generator:
        """The same for every column of one table, and unrelated between two studies.

        Of the `columns`, which have the lines that are used, one counts only if the table is sorted by class and then,
        at least roughly, by that column.
        """
        positive = self.positive if self.used is None else self.positive[self.used]
        counts = None if self._is_one_row_a_line else self.counts
        parts = [np.packbits(self.positive ^ self.positive[0]), counts, self._by_place()]
        telling = [column for column in columns if _is_sorted_in_runs(column, positive)]
        return generator(seed, *(part for part in parts if part is not None), *telling)

    def draw(self, share: float, rng: np.random.Generator) -> Array:
        """How many rows of each used line are held out. It goes by place, and takes no account of the classes."""
        units = self.units
        size = round(share * units)
        drawn: Array
        if (clusters := self._by_place()) is not None:
            drawn = (rng.permutation(units) < size)[clusters]
            drawn = drawn if self.counts is None else drawn * self.counts
        elif self.counts is None or self._is_one_row_a_line:
            drawn = _dealt(units, size, rng)
        elif units < _MOST_DRAWN_FROM:
            drawn = rng.multivariate_hypergeometric(self.counts.astype(np.int64), size)
        else:
            drawn = rng.binomial(self.counts.astype(np.int64), share)
        return drawn if self.used is None else drawn[self.used]

    def folds(self, number: int, rng: np.random.Generator) -> list[Array]:
        """How many rows of each line are in each of so many folds. A cluster is in one."""
        if (clusters := self._by_place()) is not None:
            fold = rng.permutation(self.units)[clusters] % number
        elif self.counts is None or self._is_one_row_a_line:
            fold = rng.permutation(self.units) % number
        else:
            return list(rng.multinomial(self.counts.astype(np.int64), np.full(number, 1 / number)).T)
        return [(fold == one) * (1 if self.counts is None else self.counts) for one in range(number)]

    @property
    def _is_one_row_a_line(self) -> bool:
        return self.counts is None or bool((self.counts == 1).all())

    def _by_place(self) -> Array | None:
        """The clusters numbered as they first appear, so that their names play no part."""
        if self.clusters is None:
            return None
        _, firsts, which = np.unique(self.clusters, return_index=True, return_inverse=True)
        return np.argsort(np.argsort(firsts))[which]


def _dealt(rows: int, size: int, rng: np.random.Generator) -> Array:
    """`rng.permutation(np.arange(rows) < size)`, from the same random numbers but in less time."""
    drawn = np.zeros(rows, dtype=bool)
    drawn[:size] = True
    if rows not in _SHUFFLED_BY_KERNEL:
        return rng.permutation(drawn)
    last = rows - 1
    while last:
        # Each swap takes at least one number, so none is drawn that NumPy would have left.
        numbers = rng.integers(2**32, size=min(last, _DRAWN_AT_ONCE), dtype=np.uint32)
        last = _swap_down(drawn, last, (1 << last.bit_length()) - 1, numbers)
    return drawn


@kernel
def _swap_down(drawn: Array, last: int, mask: int, numbers: Array) -> int:
    """Go on with Fisher and Yates' shuffle from the place `last` down, and return where the `numbers` ran out.

    The partners are found first, so that the swaps can wait on memory side by side.
    """
    swaps = 0
    for number in numbers:
        mask >>= last - swaps <= mask >> 1
        numbers[swaps] = partner = number & mask
        swaps += partner <= last - swaps
    for swap in range(swaps):
        place, other = last - swap, numbers[swap]
        drawn[place], drawn[other] = drawn[other], drawn[place]
    return last - swaps


def _is_sorted_in_runs(column: Array, positive: Array) -> bool:
    """Whether the labels come in long runs, and in some class the column clearly rises or falls along each run."""
    changes = positive[1:] != positive[:-1]
    if _LONG_RUN * np.count_nonzero(changes) > len(positive):
        return False
    starts = np.append(0, np.flatnonzero(changes) + 1)
    lines = np.arange(0, len(positive), 1 + len(positive) // _LOOKED_AT)
    lines = lines[~np.isnan(column[lines])]
    runs = np.searchsorted(starts, lines, side="right") - 1
    along = (lines - starts[runs] + 0.5) / np.diff(starts, append=len(positive))[runs] - 0.5
    for rows in (positive[lines], ~positive[lines]):
        _, which, times = np.unique(column[lines[rows]], return_inverse=True, return_counts=True)
        ranks = (2 * np.cumsum(times) - times - times.sum())[which]
        spread = np.linalg.norm(ranks) * np.linalg.norm(along[rows])
        clearly = spread * min(_DEVIATIONS / np.sqrt(max(len(ranks), 1)), 0.9)
        if abs(ranks @ along[rows]) > clearly and len(ranks) > 4:
            return True
    return False


def nothing_apart(share: float, deck: Deck) -> InputError:
    units = counted(deck.units, "row" if deck.clusters is None else "cluster")
    return InputError(f"holdout={share:g} of {units} leaves none on one side of the split.")
