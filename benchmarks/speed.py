"""Speed and memory, as ratios to peers in one run. Each time is the best of five after a warm-up.

With the argument `cpu`, it prints only the table that is in CPU time.
"""

import os
import sys
import tempfile
import time
from functools import partial
from itertools import chain
from pathlib import Path
from unittest.mock import patch

import numpy as np
from optbinning import OptimalBinning
from sklearn.tree import DecisionTreeClassifier

import maxwidth as mw
from common import best_times, print_table, run, slower
from files import wide
from maxwidth._columns.labels import name_classes
from maxwidth._learners.min_bound import fewest_width_errors
from maxwidth._tally.rows import read_rows
from maxwidth._tally.sorting import sorted_tally
from workloads import OPTIONS, WORKLOADS, fit_of, write_parquet

HERE = Path(__file__).parent
FLOOR = """import numba, polars, scipy.special, typer
numba.njit(cache=True)(lambda: 0)()
"""


def stump(x, y):
    return DecisionTreeClassifier(max_depth=1).fit(x[:, None], y)


def faster(measure, ours, peer):
    mine, theirs = best_times(ours, peer)
    return measure, f"{theirs / mine:.0f}× faster", f"{mine * 1000:,.1f} / {theirs * 1000:,.1f} ms"


def extra_memory(workload):
    return f"{float(run(HERE / 'workloads.py', workload)):.2f}×"


def headline_rows():
    x, y = WORKLOADS["normal"](10**7)
    big = partial(mw.fit, x, y)
    medium, small = WORKLOADS["normal"](10**6), WORKLOADS["normal"](1000)
    rule = big().rule
    yield faster("`fit`, 10⁶ rows, against a stump", partial(mw.fit, *medium), partial(stump, *medium))
    yield faster(
        "`fit`, 10⁶ rows, against `OptimalBinning`",
        partial(mw.fit, *medium),
        lambda: OptimalBinning().fit(*medium),
    )
    yield slower("`fit` with a margin against without, 10⁷ rows", partial(big, margin=0.1), big)
    yield slower("`fit`, 1,000 rows, against a stump", partial(mw.fit, *small), partial(stump, *small))
    yield slower(
        "`predict`, 10⁷ rows, against `np.where`",
        partial(rule.predict, x),
        lambda: np.where(x > rule.cuts[0], 1, 0),
    )
    yield slower("`fit`, 10⁷ rows against 10⁶", big, partial(mw.fit, *medium))
    yield min_bound_row()
    for shape, column in (("normal", x), ("log-normal", np.exp(x))):
        ours, peer = partial(mw.limits, column, coverage=0.95), partial(np.quantile, column, [0.025, 0.975])
        yield slower(f"`limits`, 10⁷ {shape} rows, against `np.quantile`", ours, peer)
    third = y * (np.arange(len(y)) % 2)
    grade = partial(mw.grade, x + 2 * third, y + third, order=[0, 1, 2])
    yield slower("`grade`, 10⁷ rows of three classes, against `fit`", grade, big)
    resampled = WORKLOADS["normal"](10_000)
    yield slower(
        "`stability`, 1,000 repeats of 10,000 rows, against 300 stumps",
        partial(mw.stability, *resampled),
        lambda: [stump(*resampled) for _ in range(300)],
    )


def min_bound_row():
    x, y = WORKLOADS["normal"](10**6)
    tally = sorted_tally(read_rows(x, y, name_classes))
    one_pass = partial(
        fewest_width_errors, tally.low, tally.high, tally.count, 0.1, np.empty_like(tally.count)
    )
    fit = partial(mw.fit, x, y, method="min-bound", domain=(-7, 9))
    return slower("`min-bound`, 10⁶ rows, against one width-error pass", fit, one_pass)


def parquet_rows(path):
    write_parquet(path, 10**8)
    fit = ["-m", "maxwidth", "fit", path, "--label", "y", "--feature", "x"]
    count = "group_by('y', pl.col('x').round(2)).len().collect(engine='streaming')"
    yield slower(
        "`maxwidth fit` on 10⁸ Parquet rows against a Polars streaming count",
        partial(run, *fit),
        partial(run, "-c", f"import polars as pl; pl.scan_parquet({str(path)!r}).{count}"),
    )
    # A child starts with its parent's peak, so a small process stands between this one and the fit.
    peak = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)"
    )
    yield "Its peak memory", f"{int(run('-c', peak, sys.executable, *fit)) / 1e9:.2f} GB", ""


def start_rows(folder):
    run("-m", "maxwidth", "demo", "--write", folder / "cancer.csv")
    flags = ["--label", "diagnosis", "--positive", "malignant", "--feature", "worst_perimeter"]
    fit = partial(run, "-m", "maxwidth", "fit", folder / "cancer.csv", *flags)
    peer = partial(run, "-c", "import pandas, sklearn.tree")
    yield slower("`maxwidth fit` on a small CSV against importing pandas and `sklearn.tree`", fit, peer)
    (folder / "floor.py").write_text(FLOOR)
    yield slower(
        "The same, against importing our libraries and loading one kernel",
        fit,
        partial(run, folder / "floor.py"),
    )

    def cold_demo():
        with patch.dict(os.environ, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=folder)):
            run("-m", "maxwidth", "demo")

    yield slower(
        "`maxwidth demo` with no kernel compiled yet, against the next run",
        cold_demo,
        partial(run, "-m", "maxwidth", "demo"),
        1,
    )


def shape_rows():
    normal = fit_of("normal", 10**7)
    for name in WORKLOADS | OPTIONS:
        fit = fit_of(name, 10**7)
        ours, usual, sort = best_times(fit, normal, partial(np.sort, fit.args[0]), repeats=3)
        yield (
            name,
            f"{ours * 1000:,.0f} ms",
            f"{ours / usual:.2f}×",
            f"{ours / sort:.2f}×",
            extra_memory(name),
        )


def cpu_rows():
    x, y = WORKLOADS["normal"](rows := 10**7)
    rng, plain = np.random.default_rng(1), partial(mw.fit, x, y)
    jobs = {
        "`min_ppv=0.9`": partial(plain, min_ppv=0.9),
        "The same, on float32 values": partial(mw.fit, x.astype(np.float32), y, min_ppv=0.9),
        "The same, with every value above 4 tied": partial(mw.fit, np.minimum(x, 4), y, min_ppv=0.9),
        "`abstain`, `max_error=0.1`": partial(mw.abstain, x, y, max_error=0.1),
        "`cluster`: 10⁶ clusters, each in one run of rows": partial(plain, cluster=np.arange(rows) // 10),
        "10⁶ clusters, scattered": partial(plain, cluster=rng.integers(10**6, size=rows)),
        "1,000 clusters, scattered": partial(plain, cluster=rng.integers(1000, size=rows)),
        "`least_cost`, with a cap": partial(
            mw.least_cost, x, if_flagged=5, if_cleared=y * rng.uniform(0, 100, rows), cap=100
        ),
    }
    for name, job in jobs.items():
        yield slower(name, job, plain, 3, time.process_time)
    table = wide(500, 4000)
    columns = np.ascontiguousarray(table.drop(columns="y").to_numpy().T)
    yield slower(
        "`screen`, a pandas frame of 500 rows by 4,000 columns, against `np.argsort` along them",
        partial(mw.screen, table, label="y"),
        partial(np.argsort, columns),
        clock=time.process_time,
    )


if __name__ == "__main__":
    print_table(["Against a plain `fit` of 10⁷ rows", "Ratio", "Ours / peer"], cpu_rows())
    if sys.argv[1:] == ["cpu"]:
        sys.exit()
    print_table(
        ["10⁷ rows", "`fit`", "Against the normal column", "Against `np.sort`", "Extra memory"], shape_rows()
    )
    with tempfile.TemporaryDirectory() as scratch:
        rows = chain(headline_rows(), start_rows(Path(scratch)), parquet_rows(Path(scratch) / "rows.parquet"))
        print_table(["Measure", "Ratio", "Ours / peer"], rows)
