"""Draw a seeded sample of a lazy frame's rows, or of its clusters, in its own engine."""

import math
from importlib import import_module
from typing import Any

import narwhals as nw

from maxwidth._sources.engines.numbers import Lazy

_GRAIN = 2**32


def sampled(frame: Lazy, share: float, seed: int) -> Lazy:
    """Whether a row is drawn depends on its place, or on the name in its column "cluster", and never on its values."""
    native, engine, seed = frame.to_native(), frame.implementation, seed % 2**31
    by_cluster, most = "cluster" in frame.collect_schema(), math.ceil(share * _GRAIN)
    if engine.is_polars():
        column = import_module("polars").col("cluster" if by_cluster else "place")
        drawn = native.with_row_index("place").filter(column.hash(seed) % _GRAIN < most).drop("place")
    elif engine.is_duckdb():
        luck = f"hash(hash({'cluster' if by_cluster else 'row_number() OVER ()'}, {seed})) % {_GRAIN} AS luck"
        drawn = native.select(f"*, {luck}").filter(f"luck < {most}").select("* EXCLUDE (luck)")
    elif engine.is_spark_like():
        by_name = f"pmod(xxhash64(cluster, {seed}), {_GRAIN}) < {most}"
        drawn = native.filter(by_name) if by_cluster else native.sample(fraction=share, seed=seed)
    elif by_cluster:
        drawn = native.map_partitions(_some_clusters, most, seed)
    else:
        drawn = native.sample(frac=share, random_state=seed)
    return nw.from_native(drawn)


def _some_clusters(rows: Any, most: int, seed: int) -> Any:
    names = rows[["cluster"]].assign(seed=seed)
    return rows[import_module("pandas").util.hash_pandas_object(names, index=False) % _GRAIN < most]
