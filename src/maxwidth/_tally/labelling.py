"""Whether a row's chance of having a label depends on its value, which is verification bias."""

from typing import NamedTuple

import numpy as np
from scipy.special import entr

from maxwidth._base.compiled import Array
from maxwidth._base.errors import ChoiceError, Way
from maxwidth._base.percent import percent
from maxwidth._base.wording import shown
from maxwidth._columns.column import Column
from maxwidth._columns.identifiers import SAMPLED_ROWS
from maxwidth._columns.names import Names

# The rows are parted at these quantiles. Rare positives lie in a tail, so the tails get more of them.
_QUANTILES = np.array([1, 2, 5, *range(10, 100, 10), 95, 98, 99]) / 100
# One side must have labels so many times as often as the other, with this deviance, which is that of 5 standard errors.
_RATIO, _DEVIANCE = 1.25, 25
# An empty record may hold one of these, and then has no label either.
_CODES = [-99, -999, -9999, -99999, 999, 9999, 99999]


class UnevenLabels(NamedTuple):
    """The shares of the rows that have a label: below and above some value, or in one category and in the others."""

    first: float
    second: float
    of_categories: bool

    def refusal(self, feature: str | None) -> ChoiceError:
        name = shown(feature) if feature else "its measurement"
        first, second = (
            ("rows in one category", "others") if self.of_categories else ("lower values", "higher")
        )
        return ChoiceError(
            f"Whether a row has a label depends on {name}: {percent(self.first)} of the {first} have one, and "
            f"{percent(self.second)} of the {second}. The labelled rows alone would give wrong figures and a false "
            "guarantee. Label a random sample or, if the rule is only for rows like the labelled ones, take the others "
            "out of the table.",
            Way(
                "For one cut on independent rows that were labelled by known chances",
                "sampling_weight",
                ...,
            ),
        )


def uneven_labels(
    cells: Column | Names, labelled: Array, counts: Array | None, rows_a_unit: float
) -> UnevenLabels | None:
    """None unless that is clear. A cluster, which has `rows_a_unit` on average, may lack all its labels at once."""
    step = 1 + len(labelled) // SAMPLED_ROWS if counts is None else 1
    some = np.arange(0, len(labelled), step)
    some = some[~cells.among(some).absent()]
    keys = cells.places if isinstance(cells, Names) else cells.keys
    values, places = np.unique(keys[some], return_inverse=True)
    sizes = np.ones(len(some)) if counts is None else counts[some]
    rows, known = np.bincount(places, sizes), np.bincount(places, sizes * labelled[some])
    if isinstance(cells, Column):
        rows[np.isin(values, _CODES) & (known == 0)] = 0
    every, all_known = rows.sum(), known.sum()
    if not every:
        return None
    if isinstance(cells, Column):
        last = np.searchsorted(rows.cumsum(), _QUANTILES * every)
        last = np.append(last, np.maximum(last - 1, 0))  # one value may hold most of the rows
        rows, known = rows.cumsum()[last], known.cumsum()[last]
    parts = (rows > 0) & (rows < every)
    sides = np.array([rows[parts], every - rows[parts]])
    shares = np.array([known[parts], all_known - known[parts]]) / sides
    deviance = 2 * (every * _entropy(all_known / every) - (sides * _entropy(shares)).sum(axis=0))
    deviance[shares.max(axis=0) <= _RATIO * shares.min(axis=0)] = 0
    if deviance.max(initial=0) < _DEVIANCE * rows_a_unit:
        return None
    first, second = shares[:, deviance.argmax()].tolist()
    return UnevenLabels(first, second, isinstance(cells, Names))


def _entropy(share: Array) -> Array:
    return entr(share) + entr(1 - share)
