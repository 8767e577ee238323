"""Many short columns of floats that share their labels, to be screened together."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._columns.coding import Coding
from maxwidth._columns.labels import read_labels
from maxwidth._sources.arrays import ArraySource
from maxwidth._tally.rows import ChooseClasses, read_rows
from maxwidth._tally.tally import MOST_CELLS

# Fewer columns are fitted one by one in less time than it takes to compile the pass over them all.
FEWEST_IN_A_BLOCK = 100
MOST_ROWS_IN_A_BLOCK = MOST_CELLS


class Block:
    """`values` has a line for each of the `names`, and is not the caller's own array."""

    def __init__(self, names: Sequence[str], values: Array, y: Any, choose: ChooseClasses) -> None:
        self.places = {name: place for place, name in enumerate(names)}
        self._values = values
        self._labels = read_labels(y)
        self._classes = choose(self._labels.found)
        self._labels = self._labels.without(self._classes.unknown) if self._classes.unknown else self._labels

    def source(self, name: str, coding: Coding | None = None) -> ArraySource:
        values = self._values[self.places[name]]
        return ArraySource(
            read_rows(values, self._labels, lambda _: self._classes, feature=name, coding=coding)
        )

    def values_of(self, names: Sequence[str], rows: Array) -> Array:
        """A copy of some columns' values in some rows."""
        return self._values[np.ix_(np.array([self.places[name] for name in names]), rows)]

    def of_class(self, positive: bool) -> Array:
        """A copy of the values of one class."""
        rows = (self._labels.rows_with(self._classes.positives) == positive) & (self._labels.codes >= 0)
        return self._values.take(np.flatnonzero(rows), axis=1)
