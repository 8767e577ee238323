"""Whether a row's chance of having a label depends on its measurement, which is verification bias."""

from typing import NamedTuple

import numpy as np
from scipy.special import entr

from maxwidth._base.compiled import Array
from maxwidth._base.errors import ChoiceError
from maxwidth._base.percent import percent
from maxwidth._base.wording import shown
from maxwidth._columns.column import Column
from maxwidth._columns.identifiers import SAMPLED_ROWS

# The rows are parted at these quantiles. Rare positives lie in a tail, so the tails get more of them.
_QUANTILES = np.array([1, 2, 5, *range(10, 100, 10), 95, 98, 99]) / 100
# One side must have labels so many times as often as the other, with this deviance, which is that of 5 standard errors.
_RATIO, _DEVIANCE = 1.25, 25


class UnevenLabels(NamedTuple):
    """The shares of the rows that have a label, below and above some value."""

    below: float
    above: float

    def refusal(self, feature: str | None) -> ChoiceError:
        name = shown(feature) if feature else "its measurement"
        return ChoiceError(
            f"Whether a row has a label depends on {name}: {percent(self.below)} of the lower values have one, and "
            f"{percent(self.above)} of the higher. The labelled rows alone would give wrong figures and a false "
            "guarantee. Label a random sample or, if the rule is only for rows like the labelled ones, take the others "
            "out of the table. If each row was labelled by a known chance, give fit or certify its sampling_weight=."
        )


def uneven_labels(
    column: Column, labelled: Array, counts: Array | None, rows_a_unit: float
) -> UnevenLabels | None:
    """None unless that is clear. A cluster, which has `rows_a_unit` on average, may lack all its labels at once."""
    some = np.arange(0, len(labelled), 1 + len(labelled) // SAMPLED_ROWS)
    some = some[~column.among(some).absent()]
    some = some[np.argsort(column.keys[some])]
    # An empty record may hold a code such as -999, which lies at one end and never has a label.
    for end in column.keys[np.append(some[:1], some[-1:])]:
        at_end = column.keys[some] == end
        if not labelled[some[at_end]].any():
            some = some[~at_end]
    keys, sizes = column.keys[some], np.ones(len(some)) if counts is None else counts[some]
    if not sizes.any():
        return None
    rows, known = sizes.cumsum(), (sizes * labelled[some]).cumsum()
    last = np.searchsorted(keys, keys[np.searchsorted(rows, _QUANTILES * rows[-1])], side="right") - 1
    if not len(last := last[rows[last] < rows[-1]]):
        return None
    sides = np.array([rows[last], rows[-1] - rows[last]])
    shares = np.array([known[last], known[-1] - known[last]]) / sides
    deviance = 2 * (rows[-1] * _entropy(known[-1] / rows[-1]) - (sides * _entropy(shares)).sum(axis=0))
    deviance[shares.max(axis=0) <= _RATIO * shares.min(axis=0)] = 0
    if deviance.max() < _DEVIANCE * rows_a_unit:
        return None
    return UnevenLabels(*shares[:, deviance.argmax()].tolist())


def _entropy(share: Array) -> Array:
    return entr(share) + entr(1 - share)
