"""Real engines. Each fixture gives a function from the path of a Parquet file to that engine's frame of it."""

import itertools
import os
import shutil
import warnings
from contextlib import closing
from functools import partial

import polars as pl
import psycopg
import pyarrow as pa
import pyarrow.parquet as pq
import pymysql
import pytest

from maxwidth._sources.engines import engine_source, grouping


def skip(reason):
    """CI sets this variable, so that an engine cannot go untested there in silence."""
    (pytest.fail if os.environ.get("MAXWIDTH_ALL_ENGINES") else pytest.skip)(reason)


def needed(module, extra):
    try:
        return __import__(module)
    except ImportError:
        skip(f"{extra} is not installed; pip install -e '.[{extra}]' adds it")


@pytest.fixture(scope="module")
def polars_engine():
    return pl.scan_parquet


@pytest.fixture(scope="module")
def duckdb_engine():
    with needed("duckdb", "duckdb").connect() as connection:
        connection.execute("SET TimeZone = 'UTC'")
        yield connection.read_parquet


@pytest.fixture
def dask_engine():
    """It computes in this process, unless the test asks for `dask_workers`."""
    needed("narwhals_dask", "dask")
    import dask
    import dask.dataframe as dd

    with dask.config.set({"scheduler": "synchronous", "dataframe.shuffle.method": "tasks"}):
        yield partial(dd.read_parquet, split_row_groups=True, dtype_backend="numpy_nullable")


@pytest.fixture(scope="session")
def dask_cluster():
    import dask
    from distributed import Client, LocalCluster

    workers = {"n_workers": 2, "threads_per_worker": 1, "processes": True, "host": "127.0.0.1"}
    # On tables this small, a cluster spends more on watching itself than on its tasks.
    unwatched = {
        "distributed.admin.system-monitor.interval": "1h",
        "distributed.admin.tick.interval": "1s",
        "distributed.scheduler.work-stealing": False,
        "distributed.worker.profile.enabled": False,
    }
    with (
        dask.config.set(unwatched),
        LocalCluster(**workers, memory_limit=None, dashboard_address="127.0.0.1:0") as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def dask_workers(engine, lazy, request):
    """Dask sends its tasks to two other processes, which shows that they can be sent, but costs far more."""
    if engine != "dask":
        yield
        return
    import dask

    client = request.getfixturevalue("dask_cluster")
    with dask.config.set({"scheduler": client, "dataframe.shuffle.method": "p2p"}):
        yield


@pytest.fixture(scope="session")
def spark_session(tmp_path_factory):
    needed("pyspark", "spark")
    if not shutil.which("java"):
        skip("Spark needs Java 17")
    from pyspark.sql import SparkSession

    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        # Java's optimising compiler would cost more than it saves on tables this small.
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.shuffle.partitions": "2",
        # So would planning each stage anew, and recording where each expression was written.
        "spark.sql.adaptive.enabled": "false",
        "spark.python.sql.dataFrameDebugging.enabled": "false",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("spark")),
    }
    with warnings.catch_warnings(action="ignore"), pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    yield session
    session.stop()


@pytest.fixture
def spark_engine(spark_session):
    spark_session.conf.set("spark.sql.session.timeZone", "UTC")  # which an earlier test may have changed
    return spark_session.read.parquet


@pytest.fixture(scope="module")
def mariadb():
    """A cursor, in a database of its own."""
    if not (socket := os.environ.get("MAXWIDTH_MARIADB")):
        skip("Set MAXWIDTH_MARIADB to a server's socket")
    with closing(pymysql.connect(unix_socket=socket, user="root", autocommit=True)) as connection:
        cursor, name = connection.cursor(), f"maxwidth_{os.getpid()}"
        cursor.execute(f"CREATE DATABASE {name} CHARACTER SET utf8mb4")
        connection.select_db(name)
        yield cursor
        cursor.execute(f"DROP DATABASE {name}")


@pytest.fixture(scope="module")
def postgresql():
    """A cursor, in a transaction that is never committed."""
    if not (server := os.environ.get("MAXWIDTH_POSTGRES")):
        skip("PostgreSQL needs a server; set MAXWIDTH_POSTGRES to its connection string")
    with closing(psycopg.connect(server)) as connection:
        yield connection.cursor()


@pytest.fixture(params=["polars", "duckdb", "dask", "spark"])
def engine(request):
    return request.param


@pytest.fixture
def lazy(engine, request, tmp_path):
    """Turns a table, or columns, into a lazy frame over a file of three row groups."""
    read, numbers = request.getfixturevalue(f"{engine}_engine"), itertools.count()

    def load(table=None, **columns):
        table, path = pa.table(columns if table is None else table), tmp_path / f"{next(numbers)}.parquet"
        pq.write_table(table.replace_schema_metadata(), path, row_group_size=len(table) // 3 + 1)
        return read(str(path))

    return load


@pytest.fixture
def scans(monkeypatch):
    """How many groups came back from each scan."""
    sizes, collect = [], grouping.collected

    def counted(*arguments):
        sizes.append(len(groups := collect(*arguments)))
        return groups

    monkeypatch.setattr(grouping, "collected", counted)
    return sizes


@pytest.fixture
def as_if_large(monkeypatch):
    """Shrinks every limit, so that thousands of rows take the route of billions."""
    limits = {"SMALL_TABLE": 500, "MOST_CELLS": 256, "MOST_VALUES": 512, "MOST_BINS": 256, "FIRST_BINS": 64}
    for name, value in limits.items():
        monkeypatch.setattr(engine_source, name, value)
