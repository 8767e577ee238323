"""Rows in clusters, such as the visits of a patient: number the clusters, and weigh each the same."""

from typing import Any

import numpy as np

from maxwidth._base.compiled import Array, kernel
from maxwidth._base.errors import InputError
from maxwidth._columns.keys import LARGEST_INT
from maxwidth._columns.series import is_missing, plain

# The marks of so many rows stay in the processor's cache between the steps that make them.
_BLOCK = 2**15


def read_clusters(data: Any, rows: int) -> Array:
    """A code for each row's cluster. The names may be numbers, texts or times, and none may be missing."""
    values, missing, _, _ = plain(data, "cluster")
    if len(values) != rows:
        raise InputError(f"x and cluster must have the same length; got {rows:,} and {len(values):,}.")
    if values.dtype.kind in "biufMm":
        absent = values != values
        codes = dense_ranks(values)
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


def dense_ranks(values: Array) -> Array:
    """How many distinct values lie below each. Whole numbers that lie close together need no sort."""
    if values.dtype.kind not in "iu" or not len(values):
        return np.unique(values, return_inverse=True)[1]
    least, most = int(values.min()), int(values.max())
    if most - least > 2 * len(values) or most > LARGEST_INT:
        return np.unique(values, return_inverse=True)[1]
    places = np.subtract(values, least, dtype=np.int64) if least else values.astype(np.int64, copy=False)
    is_used = np.zeros(most - least + 1, dtype=bool)
    is_used[places] = True
    return places if is_used.all() else (np.cumsum(is_used) - 1)[places]


def count_in_clusters(clusters: Array, kinds: Array, width: int, counts: Array | None) -> Array:
    """A line for each cluster, with its rows of each of `width` kinds. A narrow type keeps more of it in the cache."""
    is_narrow = counts is None and len(clusters) < 2**32
    table = np.zeros((clusters.max() + 1, width), dtype=np.uint32 if is_narrow else np.float64)
    _count(clusters, kinds.astype(np.uint8, copy=False), counts, table)
    return table


@kernel
def _count(clusters: Array, kinds: Array, counts: Array | None, table: Array) -> None:
    for row in range(len(clusters)):
        table[clusters[row], kinds[row]] += 1 if counts is None else counts[row]


def cluster_weights(clusters: Array, positive: Array, counts: Array | None, by_class: bool) -> Array:
    """Each row's weight, so that each cluster weighs 1 or, `by_class`, each class within it does."""
    sizes = count_in_clusters(clusters, positive, 2, counts)
    if not by_class:
        sizes[:, 0] = sizes[:, 1] = sizes[:, 0] + sizes[:, 1]
    _fill_weights(clusters, positive, sizes, weights := np.empty(len(clusters)))
    return weights


@kernel
def _fill_weights(clusters: Array, positive: Array, sizes: Array, weights: Array) -> None:
    for row in range(len(clusters)):
        weights[row] = 1 / sizes[clusters[row], np.uint8(positive[row])]


def numbered_by_content(clusters: Array, keys: Array, positive: Array, counts: Array | None) -> Array:
    """The codes, which have no gaps, in an order that neither the clusters' names nor the order of the rows affects.

    A seed then picks the same clusters from a file, a frame or an engine.
    """
    totals = np.zeros(clusters.max() + 1, dtype=np.uint64)
    for start in range(0, len(keys), _BLOCK):
        part = slice(start, start + _BLOCK)
        bits = (keys[part] + 0).view(np.uint64)
        marks = (bits ^ bits >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15) + positive[part].astype(
            np.uint64
        )
        marks ^= marks >> np.uint64(32)
        np.add.at(totals, clusters[part], marks if counts is None else marks * counts[part].astype(np.uint64))
    order = np.argsort(totals)
    if (np.diff(totals[order]) == 0).any():  # only then is the slower sort needed
        order = np.argsort(totals, kind="stable")
    codes = np.empty_like(order)
    codes[order] = np.arange(len(order))
    return codes[clusters]
