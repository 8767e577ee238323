"""Estimate how far the readings have moved, from the value that now flags the share that the cut once did."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.special import xlogy

from maxwidth._analyses.watch.findings import Shift
from maxwidth._base.compiled import Array
from maxwidth._columns.margin import Margin
from maxwidth._rules.kinds import AnyRule
from maxwidth._sources.calls import Calls

# The latest batches are taken until they hold this many readings. With fewer than the least there is no estimate.
_ENOUGH, _LEAST = 2000, 30
# What one more fitted number must add to the log likelihood.
_PRICE = 2.0


def shift_of(rule: AnyRule, certificate: Mapping[str, Any], calls: Calls) -> Shift | None:
    """The shift for a rule of one cut, from the batches since the share flagged most likely changed."""
    cut = rule._flagging_cuts
    if (
        cut is None
        or len(cut.keys) != 1
        or not certificate
        or certificate.get("prevalence")
        or certificate.get("max_weight")
        or calls.cluster is not None  # a few clusters would pass for a shift
    ):
        return None
    flagged, since = (
        np.bincount(calls.batch, calls.rows * lines, len(calls.batches))[::-1].cumsum()[::-1]
        for lines in (calls.call > 0, calls.call >= 0)
    )
    old_flagged = certificate["tp"] + certificate["fp"]
    old = old_flagged / certificate["rows"]
    if not len(since) or since[0] < _LEAST or old in (0, 1):
        return None
    latest = max(int((since >= _ENOUGH).sum()) - 1, 0)
    began = _likeliest_change(flagged, since, latest, old_flagged, certificate["rows"])
    first = max(latest, began)
    away, rows = calls.distances(cut, first)
    away = away[rows > 0].clip(-1e300, 1e300)
    below = rows[rows > 0].cumsum() / rows.sum()
    # Between the gaps, and not the values, so that a score in whole points shows no shift where there is none.
    gaps = (away[1:] + away[:-1]) / 2
    distance = np.interp(old if cut.starts_positive else 1 - old, [0, *below], [away[0], *gaps, away[-1]])
    # So small a part of the way to the nearest reading is the rounding of floats.
    distance = 0 if abs(distance) < np.abs(away).min() / 1000 else distance
    rounded = float(f"{distance:.2g}")
    margin = Margin.of(certificate["margin"])
    value = np.timedelta64(round(rounded / 1000), "us") if cut.scale.unit else rounded
    return Shift(value, margin.value if margin else None, calls.batches[began], round(since[first]))


def _likeliest_change(flagged: Array, rows: Array, latest: int, old_flagged: int, old_rows: int) -> int:
    """`flagged` and `rows` count from each batch on. The batches before the change may be like the old rows, or not.

    A change counts only if it went the way in which the batches from the `latest` on now differ from the old rows.
    """
    early_flagged, early_rows = flagged[0] - flagged, rows[0] - rows
    like_the_old = _log_likelihood(old_flagged + early_flagged, old_rows + early_rows)
    unlike = _log_likelihood(old_flagged, old_rows) + _log_likelihood(early_flagged, early_rows) - _PRICE
    fit = np.maximum(like_the_old, unlike) + _log_likelihood(flagged, rows)
    share = flagged / np.maximum(rows, 1)
    rose = share > (old_flagged + early_flagged) / (old_rows + early_rows)
    is_higher = share[np.maximum(np.arange(len(rows)), latest)] > old_flagged / old_rows
    has_rows = (np.diff(rows, append=0) < 0) & (rows >= _LEAST)
    return int(np.where(has_rows & (rose == is_higher), fit, -np.inf).argmax())


def _log_likelihood(flagged: Any, rows: Any) -> Array:
    """The binomial log likelihood at the share that was seen."""
    return xlogy(flagged, flagged) + xlogy(rows - flagged, rows - flagged) - xlogy(rows, rows)
