"""The risk in each of a rule's bands, with its bounds.

A band is counted as the yes/no rule that flags its rows. Its risk is then that rule's ppv, and its share of the rows is
the share flagged, so every basis serves.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.percent import percent
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.certificate import FIGURES
from maxwidth._evidence.counts import Counts
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._rules.kind import RuleKind


class BandRisk(NamedTuple):
    """One band. `risk` is what was expected, and the other figures are of the rows that were counted."""

    band: Any
    rows: int
    positives: int
    risk: float | None
    observed: float | None
    low: float | None
    high: float | None
    woe: float | None
    usual_low: float | None = None
    usual_high: float | None = None
    share_low: float | None = None
    share_high: float | None = None


def by_band(rule: RuleKind, levels: Array) -> Array:
    """Add up an array that has an entry for each of the rule's levels."""
    return np.add.reduceat(levels, rule._band_levels[:-1])


def rates(rows: Array) -> list[float | None]:
    """The share of positives in each line of (negative, positive) rows."""
    return [
        positives / (negatives + positives) if negatives + positives else None
        for negatives, positives in rows.tolist()
    ]


def expected_risks(rows: Array) -> list[float | None]:
    """The same shares as estimates for new rows, so that none is 0 or 1."""
    return rates(_softened(rows))


def weights_of_evidence(rows: Array) -> list[float | None]:
    """The log of a band's share of the negatives over its share of the positives."""
    totals = rows.sum(axis=0)
    if not totals.all():
        return [None] * len(rows)
    odds = totals[1] / totals[0]
    return [
        math.log(negatives * odds / positives) if positives else None
        for negatives, positives in _softened(rows).tolist()
    ]


def _softened(rows: Array) -> Array:
    """A class that a band lacks counts as half a row or, if that is less, as what the odds in all the rows expect.

    So a few rows with no positive never look riskier than the whole table, however rare the outcome is.
    """
    totals = rows.sum(axis=0)
    totals = np.where(totals > 0, totals, 0.5)
    expected = rows[:, ::-1] * totals / totals[::-1]
    return np.where(rows > 0, rows, np.minimum(0.5, expected))


def band_counts(rows: Array, band: int) -> Counts:
    """From the (negative, positive) rows in each band."""
    fp, tp = rows[band].tolist()
    tn, fn = (rows.sum(axis=0) - rows[band]).tolist()
    return Counts(tp, fp, fn, tn, width_fp=fp, width_fn=fn, width_tp=tp)


def with_bounds(band: BandRisk, counts: Counts, basis: Basis, terms: GuaranteeTerms) -> BandRisk:
    """Each end gets half of delta. The risk in a band that has no rows could be anything."""
    ppv, flagged = FIGURES["ppv"], FIGURES["flagged"]
    usual_low, usual_high = basis.unadjusted(ppv, counts.observed, terms) or (None, None)
    band = band._replace(
        observed=basis.value(ppv, counts.observed, terms), usual_low=usual_low, usual_high=usual_high
    )
    if terms.void:
        return band
    low, high = basis.interval(ppv, counts, terms) or (0.0, 1.0)
    share_low, share_high = basis.interval(flagged, counts, terms) or (0.0, 1.0)
    return band._replace(low=low, high=high, share_low=share_low, share_high=share_high)


def broken_risks(saved: Sequence[Mapping[str, Any]], bands: Sequence[BandRisk]) -> Iterator[str]:
    """A promise fails where the usual interval lies wholly outside it."""
    for old, new in zip(saved, bands, strict=False):
        if old["low"] is None or new.usual_low is None or new.usual_high is None:
            continue
        if new.usual_low > old["high"] or new.usual_high < old["low"]:
            yield (
                f"The saved promise fails on these rows: the risk in band {new.band} was to be "
                f"{percent(old['low'], 'down')} to {percent(old['high'], 'up')}, and is {percent(new.usual_low)} to "
                f"{percent(new.usual_high)}."
            )
