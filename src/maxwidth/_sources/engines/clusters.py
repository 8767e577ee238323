"""The clusters of a lazy frame. Its engine weighs and counts them, and only the distinct patterns come back."""

from typing import Any

import narwhals as nw
import numpy as np

from maxwidth._base.errors import InputError
from maxwidth._base.progress import ScanDisplay
from maxwidth._base.wording import shown
from maxwidth._sources.clusters import ClusterCounts
from maxwidth._sources.engines.grouping import collected
from maxwidth._sources.engines.numbers import Lazy, has_value
from maxwidth._sources.engines.survey import Survey
from maxwidth._tally.clusters import NAME_EACH_CLUSTER

_KINDS = [f"kind_{kind}" for kind in range(8)]


def check_names(frame: Lazy, names: dict[str, str], display: ScanDisplay) -> None:
    """An engine does not number its rows, so the row is given by its cells."""
    lacking = ~has_value(frame, "cluster")
    if frame.collect_schema()["cluster"] == nw.String:
        lacking |= nw.col("cluster").str.strip_chars() == ""
    if len(row := collected(frame.filter(lacking).select("x", "y").head(1), display)):
        x, y = row.row(0)
        raise InputError(
            f"Column {shown(names['cluster'])} names no cluster in the row where {names['x']} is {shown(x)} and "
            f"{names['y']} is {shown(y)}. {NAME_EACH_CLUSTER}"
        )


def with_cluster_weights(frame: Lazy, surveyed: Survey, by_class: bool) -> Lazy:
    """The user's `frame` with the column "sample_weight".

    Only the rows that are used count towards a cluster's size.
    """
    rows = _rows(surveyed.frame)
    positive = nw.col("positive")
    sizes = surveyed.frame.with_columns(positives=rows * positive, negatives=rows * (1 - positive))
    sizes = sizes.group_by("cluster").agg(nw.col("positives", "negatives").sum())
    positives, negatives = nw.col("positives"), nw.col("negatives")
    of_own_class = nw.when(surveyed.is_positive).then(positives).otherwise(negatives)
    size = (of_own_class if by_class else positives + negatives).cast(nw.Float64)
    weighed = frame.join(sizes, "cluster", "left").with_columns(
        sample_weight=1 / size.fill_null(1.0).clip(1.0)
    )
    return weighed.drop("cluster", "positives", "negatives")


def count_by_cluster(frame: Lazy, kind: nw.Expr, display: ScanDisplay) -> ClusterCounts:
    frame = frame.with_columns(kind=kind)
    frame = frame.with_columns(
        **{name: (nw.col("kind") == code).cast(nw.Float64) * _rows(frame) for code, name in enumerate(_KINDS)}
    )
    in_each = frame.group_by("cluster").agg(nw.col(*_KINDS).sum())
    patterns = collected(in_each.group_by(*_KINDS).agg(times=nw.len()), display)
    kinds = np.column_stack([patterns[name].to_numpy() for name in _KINDS])
    return ClusterCounts.of(kinds, patterns["times"].to_numpy())


def _rows(frame: Lazy) -> Any:
    return nw.col("counts") if "counts" in frame.collect_schema() else 1.0
