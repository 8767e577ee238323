"""Rows in clusters, such as the visits of a patient: number the clusters, and weigh each the same."""

from typing import Any

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._columns.series import is_missing, plain


def read_clusters(data: Any, rows: int) -> Array:
    """A code for each row's cluster. The names may be numbers, texts or times, and none may be missing."""
    values, missing, _, _ = plain(data, "cluster")
    if len(values) != rows:
        raise InputError(f"x and cluster must have the same length; got {rows:,} and {len(values):,}.")
    if values.dtype.kind in "biufMm":
        absent = values != values
        codes = np.unique(values, return_inverse=True)[1]
    else:
        known: dict[Any, int] = {}
        try:
            codes = np.array([known.setdefault(name, len(known)) for name in values.tolist()], dtype=np.int64)
        except TypeError:
            raise InputError("cluster must hold one name for each row, such as a number or a text.") from None
        absent = np.array([is_missing(name) or not str(name).strip() for name in known], dtype=bool)[codes]
    if (absent := absent if missing is None else absent | missing).any():
        raise InputError(f"cluster has no name in the row at position {absent.argmax()}. {NAME_EACH_CLUSTER}")
    return codes


NAME_EACH_CLUSTER = "Every row needs one, since nothing else shows which rows belong together."


def cluster_weights(clusters: Array, positive: Array, counts: Array | None, by_class: bool) -> Array:
    """Each row's weight, so that each cluster weighs 1 or, `by_class`, each class within it does."""
    groups = 2 * clusters + positive if by_class else clusters
    return 1 / np.bincount(groups, counts)[groups]


def numbered_by_content(clusters: Array, keys: Array, positive: Array, counts: Array | None) -> Array:
    """Codes from 0 with no gaps, in an order that neither the clusters' names nor the order of the rows affects.

    A seed then picks the same clusters from a file, a frame or an engine.
    """
    clusters = np.unique(clusters, return_inverse=True)[1]
    bits = (keys + 0).view(np.uint64)
    marks = (bits ^ bits >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15) + positive.astype(np.uint64)
    marks = (marks ^ marks >> np.uint64(32)) * (np.uint64(1) if counts is None else counts.astype(np.uint64))
    totals = np.zeros(clusters.max() + 1, dtype=np.uint64)
    np.add.at(totals, clusters, marks)
    return np.argsort(np.argsort(totals, kind="stable"))[clusters]
