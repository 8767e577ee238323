"""One scan: an engine groups the rows, and only each group's counts and ends come back."""

from typing import Any, TypeAlias

import narwhals as nw
import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.progress import ScanDisplay
from maxwidth._sources.engines.numbers import Lazy

Groups: TypeAlias = nw.DataFrame[Any]


def grouped(
    frame: Lazy, keys: dict[str, nw.Expr], display: ScanDisplay, most: int, **more: nw.Expr
) -> Groups | None:
    """The totals of `amounts` and the aggregates `more` by `keys`, or None if there are over `most` groups."""
    columns = frame.collect_schema().names()
    totals = {"rows": nw.col("counts").sum() if "counts" in columns else nw.len()}
    if "sample_weight" in columns:
        each = nw.col("sample_weight")
        weight = each * nw.col("counts") if "counts" in columns else each
        frame = frame.with_columns(weighted=weight, squared=weight * each)
        totals |= {"weight": nw.col("weighted").sum(), "square": nw.col("squared").sum()}
    query = frame.with_columns(**keys).group_by(*keys).agg(**totals, **more).head(most + 1)
    groups = collected(query, display)
    return groups if len(groups) <= most else None


def collected(query: Lazy, display: ScanDisplay) -> Groups:
    with display():
        return query.collect(engine="streaming") if query.implementation.is_polars() else query.collect()


def amounts(groups: Groups) -> list[Array]:
    """Each group's rows and, if there are weights, its weight and squared weight."""
    names = (name for name in ("rows", "weight", "square") if name in groups.columns)
    return [groups[name].to_numpy().astype(np.float64) for name in names]


def ends() -> dict[str, nw.Expr]:
    return {"low": nw.col("x").min(), "high": nw.col("x").max()}
