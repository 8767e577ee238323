"""The table of every threshold between neighbouring values, with its confusion counts and figures."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from maxwidth._base.compiled import Array
from maxwidth._columns.keys import midpoints
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._evidence.roc import flagged_rows
from maxwidth._rules.cuts import segments_of
from maxwidth._rules.segments import Segments
from maxwidth._tally.tally import Tally

if TYPE_CHECKING:
    from maxwidth._analyses.cutoff.result import Fit


def candidates(result: Fit) -> pl.DataFrame:
    tally, scale, auc = result._tally, result._scale, result.auc
    higher = auc is None or auc.direction == "higher"
    negatives, positives = tally.class_rows
    cuts = midpoints(tally.high[:-1], tally.low[1:])
    chosen = np.zeros(len(tally) - 1, dtype=bool)
    segments = segments_of(result.rule)
    for cut, edge in zip(segments.keys, segments.cut_edges(scale), strict=False):
        gap = int(np.searchsorted(tally.high, edge, side="right")) - 1
        if 0 <= gap < len(cuts) and edge < tally.low[gap + 1]:
            cuts[gap] = cut if cut < tally.low[gap + 1] else cuts[gap]
            chosen[gap] = True

    fp, tp = flagged_rows(tally.count[1:-1], tally, higher).astype(np.int64).T
    columns = {"cut": as_series(cuts, scale), "tp": tp, "fp": fp, "fn": positives - tp, "tn": negatives - fp}
    if margin := Margin.of(result.certificate.margin):
        edges = Segments(cuts, scale, False, np.zeros(len(cuts), dtype=bool)).edges(scale, margin)
        below = _rows_up_to(tally, edges.below, len(cuts))
        above = _rows_up_to(tally, edges.above, len(cuts))
        columns["width_fp"] = negatives - below[:, 0] if higher else above[:, 0]
        columns["width_fn"] = above[:, 1] if higher else positives - below[:, 1]

    # At a stated prevalence, the rows of each class weigh that class's share.
    share = result.certificate.prevalence
    weight = 1.0 if share is None else share / (1 - share) * negatives / max(positives, 1)
    hits = pl.col("tp") * weight
    misses = pl.col("fn") * weight
    alarms = pl.col("fp")
    passes = pl.col("tn")
    sensitivity = pl.col("tp") / positives
    specificity = passes / negatives
    figures = {
        "error": (alarms + misses) / (hits + misses + alarms + passes),
        "sensitivity": sensitivity,
        "specificity": specificity,
        "ppv": hits / (hits + alarms),
        "npv": passes / (passes + misses),
        "youden": sensitivity + specificity - 1,
    }
    table = pl.DataFrame(columns).with_columns(
        **{name: value.fill_nan(None) for name, value in figures.items()},
        direction=pl.lit("higher" if higher else "lower"),
        chosen=pl.Series(chosen),
    )
    return table if tally.exact else table.with_columns(coarse=True)


def as_series(keys: Array, scale: Scale) -> pl.Series:
    values = scale.values(keys)
    if scale.unit not in (None, "us", "ns") and scale.dtype != "datetime64[D]":
        values = values.astype(f"{values.dtype.kind}8[ms]")
    series = pl.Series(values)
    return series.dt.replace_time_zone("UTC") if scale.timezone else series


def _rows_up_to(tally: Tally, edges: Array, cuts: int) -> Array:
    """For each cut, the rows up to its edge. Leading edges may have been left out, as lying below every key."""
    return np.pad(tally.rows_up_to(edges)[:-1], ((cuts - len(edges), 0), (0, 0))).astype(np.int64)
