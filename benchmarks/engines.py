"""`fit_table` on one Parquet file in each engine, against that engine's own count by label and rounded x.

It takes the number of rows, and needs the extras duckdb, dask and spark. Each time is of one run after a warm-up.
"""

import sys
import tempfile
from functools import partial
from unittest.mock import patch

import dask.dataframe as dd
import duckdb
import narwhals as nw
import polars as pl
from distributed import Client
from pyspark.sql import SparkSession

import maxwidth as mw
from common import best_times, print_table
from maxwidth._sources.engines import grouping
from workloads import write_parquet


def frames(path):
    yield "Polars", pl.scan_parquet(path)
    yield "DuckDB", duckdb.read_parquet(path)
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"):
        yield "Dask, two processes", dd.read_parquet(path, blocksize="32MiB")
    settings = {"driver.host": "127.0.0.1", "ui.enabled": "false", "ui.showConsoleProgress": "false"}
    settings = {f"spark.{name}": value for name, value in settings.items()}
    with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as spark:
        yield "Spark, `local[2]`", spark.read.parquet(path)


def plain_count(frame):
    query = nw.from_native(frame).with_columns(nw.col("x").round(2)).group_by("y", "x").agg(nw.len())
    return query.collect(engine="streaming") if isinstance(frame, pl.LazyFrame) else query.collect()


def row(name, frame):
    fits, collect = [], grouping.collected

    def recorded(*arguments):
        groups = collect(*arguments)
        fits[-1].append(groups.estimated_size())
        return groups

    def fit():
        fits.append([])
        fits[-1].append(mw.fit_table(frame, feature="x", label="y"))

    with patch.object(grouping, "collected", recorded):
        ours, peer = best_times(fit, partial(plain_count, frame), repeats=1)
    *sizes, result = fits[-1]
    return (
        name,
        f"{ours:.0f} s",
        f"{ours / peer:.1f}×",
        len(sizes),
        f"{sum(sizes) / 1e6:.1f} MB",
        result.rule.cuts[0],
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_parquet(path := f"{folder}/rows.parquet", int(float(sys.argv[1])))
        header = ["Engine", "Time", "Against its count", "Scans", "Returned", "Cut"]
        print_table(header, (row(*pair) for pair in frames(path)))
