"""Screening, and large or messy files. Commands are timed as whole processes, each the best of three."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

import maxwidth as mw
from common import print_table, run, slower
from maxwidth._files.opening import LARGE_BYTES
from workloads import normal


def command(*arguments):
    return partial(run, "-m", "maxwidth", *arguments, "--label", "y")


def wide(rows, columns):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, rows)
    values = rng.normal(size=(rows, columns)) + np.outer(y, np.arange(columns) < 20)
    return pd.DataFrame(values.round(5)).add_prefix("g").assign(y=y)


def gene_rows(folder):
    table = wide(500, 20_000)
    columns = np.ascontiguousarray(table.drop(columns="y").to_numpy().T)
    yield slower(
        "`screen`, 500 rows by 20,000 columns, against `np.argsort` of each",
        partial(mw.screen, table, label="y"),
        lambda: [np.argsort(column) for column in columns],
    )
    pl.from_pandas(table).write_csv(path := folder / "genes.csv")
    peer = partial(run, "-c", f"import pandas; pandas.read_csv({str(path)!r})")
    yield slower("Screening it from a CSV, against `pandas.read_csv`", command("fit", path), peer, 3)


def either_side(table, folder):
    """The table's first rows, in a file just over the size that is read whole, and in one just under."""
    size = len(table.write_csv())
    for name, share in (("over.csv", 1.02), ("under.csv", 0.98)):
        table.head(int(len(table) * share * LARGE_BYTES / size)).write_csv(folder / name)
        yield folder / name


def size_rows(folder):
    jobs = (command("fit", path) for path in either_side(pl.from_pandas(wide(25_000, 400)), folder))
    yield slower("Screening 400 columns of a CSV just over 64 MiB, against one just under", *jobs, 3)
    x, y = normal(4 * 10**6)
    table = pl.DataFrame({"x": x, "y": y, "site": np.arange(len(x)) % 100})
    jobs = (command("fit", path, "--feature", "x", "--by", "site") for path in either_side(table, folder))
    yield slower("`--by` with 100 groups, likewise", *jobs, 3)


def messy_rows(folder):
    x, y = normal(12 * 10**6)
    table, x = pl.DataFrame({"x": (1000 * x + 9000).round(3), "y": y}), pl.col("x")
    text = x.cast(pl.String)
    moment = pl.datetime(2020, 1, 1) + pl.duration(seconds=(1000 * x).cast(pl.Int64))
    kinds = {
        "with `$` and `n/a`": pl.when(x % 50 < 1).then(pl.lit("n/a")).otherwise("$" + text),
        "with decimal commas": text.str.replace(".", ",", literal=True),
        "of ISO times": moment.dt.strftime("%Y-%m-%d %H:%M:%S"),
        "of dates, day first": (pl.date(2000, 1, 1) + pl.duration(days=x.cast(pl.Int64))).dt.strftime(
            "%d/%m/%Y"
        ),
    }
    table.write_csv(folder / "clean.csv")
    jobs = [command("fit", folder / name, "--feature", "x") for name in ("messy.csv", "clean.csv")]
    for name, column in kinds.items():
        table.with_columns(x=column).write_csv(folder / "messy.csv")
        yield slower(f"12 million CSV rows {name}, against clean numbers", *jobs, 3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        rows = (row for part in (gene_rows, size_rows, messy_rows) for row in part(Path(scratch)))
        print_table(["Measure", "Ratio", "Ours / peer"], rows)
