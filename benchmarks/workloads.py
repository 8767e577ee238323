"""The columns that are timed. Run with a name, it prints a fit's extra peak memory over the bytes of x."""

import re
import sys
from functools import partial
from pathlib import Path

import numpy as np

import maxwidth as mw


def normal(rows, prevalence=0.5, apart=2.0, seed=0):
    rng = np.random.default_rng(seed)
    y = (rng.random(rows) < prevalence).astype(np.int64)
    return rng.normal(size=rows) + apart * y, y


def rounded(rows):
    x, y = normal(rows)
    return np.round(np.clip(x, -4, 5.99), 2), y


def ranged(rows):
    x, y = normal(rows, apart=0)
    return x * np.where(y == 1, 1, 3), y


def skewed(rows):
    x, y = normal(rows)
    return np.exp(3 * x), y


def zero_inflated(rows):
    x, y = normal(rows)
    return np.maximum(x, 1) - 1, y


def probabilities(rows):
    x, y = normal(rows)
    return 1 / (1 + np.exp(8 - 8 * x)), y


WORKLOADS = {
    "normal": normal,
    "1,000 distinct values": rounded,
    "1% positives": lambda rows: normal(rows, prevalence=0.01),
    "a range": ranged,
    "skewed": skewed,
    "half zeros": zero_inflated,
    "probabilities": probabilities,
    "pure noise": lambda rows: normal(rows, apart=0),
}
# Each goes with the normal column.
OPTIONS = {
    "`min_sensitivity`": lambda rows: {"min_sensitivity": 0.9},
    "`counts`": lambda rows: {"counts": np.random.default_rng(1).integers(1, 5, rows)},
    "`sample_weight`": lambda rows: {"sample_weight": np.random.default_rng(1).random(rows)},
    "`cluster`": lambda rows: {"cluster": np.arange(rows) // 10},
    "`min_ppv`": lambda rows: {"min_ppv": 0.9},
}


def fit_of(name, rows):
    """A fit that is ready to run, of a column or with an option."""
    x, y = WORKLOADS.get(name, normal)(rows)
    return partial(mw.fit, x, y, **(OPTIONS[name](rows) if name in OPTIONS else {}))


def write_parquet(path, rows):
    """The normal workload, a million rows at a time."""
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    with ParquetWriter(path, pa.schema({"x": pa.float64(), "y": pa.int64()})) as writer:
        for seed in range(rows // 10**6):
            writer.write_table(pa.table(normal(10**6, seed=seed), names=["x", "y"]))


def resident(field):
    """Bytes of this process, from Linux's own record: VmRSS now, or VmHWM at the peak."""
    return int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) * 1024


if __name__ == "__main__":
    fit_of(sys.argv[1], 10**6)()  # loads the kernels
    fit = fit_of(sys.argv[1], 10**7)
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before = resident("VmRSS")
    fit()
    print((resident("VmHWM") - before) / fit.args[0].nbytes)
