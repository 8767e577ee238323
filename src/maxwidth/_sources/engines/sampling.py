"""Draw a seeded sample of a lazy frame's rows, or of its clusters, in its own engine."""

import math
from importlib import import_module
from typing import Any

import narwhals as nw
import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.progress import ScanDisplay
from maxwidth._base.seeds import generator
from maxwidth._sources.engines.grouping import collected
from maxwidth._sources.engines.numbers import Lazy
from maxwidth._tally.dealing import Deck

_GRAIN = 2**32
_FIRST_LINES = 100_000


def seed_for(seed: int, frame: Lazy, class_sizes: Array, display: ScanDisplay) -> int:
    """A seed of this table's own, as `Deck.generator` gives in memory, from its first lines and its classes' sizes.

    The column "y" says which rows are positive.
    """
    first = collected(frame.head(_FIRST_LINES), display)
    positive = first["y"].fill_null(False).to_numpy().astype(bool)
    columns = [
        first[name].to_numpy().astype(float) for name in first.columns if first[name].dtype.is_numeric()
    ]
    seed = int(generator(seed, np.sort(class_sizes)).integers(2**31))
    return int(Deck(positive, None, None).generator(seed, *columns).integers(2**31))


def sampled(frame: Lazy, share: float, seed: int, others: bool = False) -> Lazy:
    """The rows that are drawn, or the `others`.

    Whether a row is drawn depends on its place, or on the name in its column "cluster", and never on its values.
    """
    native = frame.to_native()
    engine = frame.implementation
    seed = seed % 2**31
    by_cluster = "cluster" in frame.collect_schema()
    most = math.ceil(share * _GRAIN)
    test = f"{'>=' if others else '<'} {most}"
    if engine.is_polars():
        column = import_module("polars").col("cluster" if by_cluster else "place")
        is_drawn = column.hash(seed) % _GRAIN < most
        drawn = native.with_row_index("place").filter(is_drawn != others).drop("place")
    elif engine.is_duckdb():
        luck = f"hash(hash({'cluster' if by_cluster else 'row_number() OVER ()'}, {seed})) % {_GRAIN} AS luck"
        drawn = native.select(f"*, {luck}").filter(f"luck {test}").select("* EXCLUDE (luck)")
    elif engine.is_spark_like():
        unit = "cluster" if by_cluster else "monotonically_increasing_id()"
        drawn = native.filter(f"pmod(xxhash64({unit}, {seed}), {_GRAIN}) {test}")
    else:
        drawn = native.map_partitions(_on_a_partition, most, seed, others, meta=native)
    return nw.from_native(drawn)


def _on_a_partition(rows: Any, most: int, seed: int, others: bool, partition_info: Any = None) -> Any:
    if "cluster" in rows:
        seeded = rows[["cluster"]].assign(seed=seed)
        luck = import_module("pandas").util.hash_pandas_object(seeded, index=False) % _GRAIN
    else:
        rng = np.random.default_rng([seed, partition_info["number"] if partition_info else 0])
        luck = rng.integers(_GRAIN, size=len(rows))
    return rows[(luck < most) != others]
