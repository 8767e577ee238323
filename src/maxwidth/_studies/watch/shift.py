"""Estimate how far the readings have moved, from the value that now flags the share that the cut once did."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from maxwidth._columns.margin import Margin
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._rules.kinds import AnyRule
from maxwidth._sources.calls import Calls
from maxwidth._studies.watch.findings import Shift

# The latest batches are taken until they hold this many readings. With fewer than the least there is no estimate.
_ENOUGH, _LEAST = 2000, 30


def shift_of(rule: AnyRule, certificate: Mapping[str, Any], calls: Calls, began: int) -> Shift | None:
    """It takes no batch before the one in which a change `began`."""
    if not isinstance(rule, Rule) or len(rule.cuts) != 1 or not certificate or certificate.get("prevalence"):
        return None
    since = np.bincount(calls.batch, calls.rows * (calls.call >= 0), len(calls.batches))[::-1].cumsum()[::-1]
    first, old = (
        max(int((since >= _ENOUGH).sum()) - 1, began, 0),
        (certificate["tp"] + certificate["fp"]) / certificate["rows"],
    )
    if not len(since) or since[first] < _LEAST or old in (0, 1):
        return None
    away, rows = calls.distances(first)
    away, below = away[rows > 0].clip(-1e300, 1e300), rows[rows > 0].cumsum() / rows.sum()
    # Between the gaps, and not the values, so that a score in whole points shows no shift where there is none.
    gaps = (away[1:] + away[:-1]) / 2
    distance = np.interp(old if rule.starts_positive else 1 - old, [0, *below], [away[0], *gaps, away[-1]])
    # So small a part of the way to the nearest reading is the rounding of floats.
    distance = 0 if abs(distance) < np.abs(away).min() / 1000 else distance
    rounded, margin = float(f"{distance:.2g}"), Margin.of(certificate["margin"])
    value = np.timedelta64(round(rounded / 1000), "us") if segments_of(rule).scale.unit else rounded
    return Shift(value, margin.value if margin else None, calls.batches[first], round(since[first]))
