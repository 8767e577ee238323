"""The watch in a forked process, and on many groups."""

import os
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import maxwidth as mw

FORKING = """
import faulthandler, os
import polars as pl
import maxwidth as mw
from drifting import KINDS, SINCE, label_of, result

at = pl.datetime(2024, 1, 1, time_zone="Asia/Kolkata") + pl.duration(hours=pl.col("patient"))
rows = SINCE.with_columns(at=at, patient=pl.int_range(pl.len()))
frames = [rows, rows.to_pandas(), rows.to_arrow()]

long = pl.concat([rows] * 50).with_columns(patient=pl.int_range(pl.len()), x=pl.int_range(pl.len()) / 10**4)

def every():
    yield str(mw.watch(result(), long, label="y"))
    for kind in KINDS:
        for frame in frames:
            for more in ({"batch": "month"}, {"batch": "at", "period": "week", "cluster": "patient"}):
                seen = mw.watch(result(kind), frame, label=label_of(kind), **more)
                yield str(seen), len(seen.table)

expected = list(every())
if not (child := os.fork()):
    faulthandler.dump_traceback_later(30, exit=True)
    os._exit(list(every()) != expected)
raise SystemExit(os.waitpid(child, 0)[1] != 0)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="There is no fork here.")
def test_a_forked_child_watches_after_its_parent_has():
    subprocess.run([sys.executable, "-c", FORKING], cwd=Path(__file__).parents[1], check=True)


def test_a_group_costs_nothing_in_the_batches_of_other_groups():
    rng, size = np.random.default_rng(0), 8000
    y = rng.random(size) < 0.5
    rows = pl.DataFrame({"x": rng.normal(3 * y), "y": y, "site": np.arange(size) % 40, "at": np.arange(size)})
    result = mw.fit_by(rows, feature="x", label="y", by="site")
    tracemalloc.start()
    seen = mw.watch(result, rows, batch="at", label="y")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * size * len(seen.checks)  # one number for each check and batch
    own = seen.table.select("flagged (site 3) rows", "flagged (site 3) evidence")
    assert own[:, 0].to_list() == (np.arange(size) % 40 == 3).tolist()
    assert own[3:43, 1].n_unique() == 1
