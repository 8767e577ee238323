"""The watch's false alarms and delays, beside the usual tests of each batch. With `large`, its speed on Parquet."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from scipy import stats

import maxwidth as mw
from common import best_times, print_table
from workloads import resident

RULE, SIZE, BATCHES, GOOD, RUNS = mw.Rule.where(above=0, feature="x"), 100, 100, 20, 400


def positives(rng, miss, size):
    return rng.normal(size=size) - stats.norm.ppf(miss)


def first(alarms):
    return int(np.argmax(alarms)) + 1 if np.any(alarms) else np.inf


def ours(x, reference):
    """Three checks share the level, as they do for a saved target. The other two cannot break here."""
    frame = pl.DataFrame({"x": x.ravel(), "y": 1, "batch": np.repeat(np.arange(1, BATCHES + 1), SIZE)})
    promises = {"min_sensitivity": 0.9, "min_specificity": 0.5, "max_missing": 0.5}
    alarms = mw.watch(RULE, frame, batch="batch", label="y", **promises).alarms
    return alarms[0].batch if alarms else np.inf


def each_batch(x, reference):
    return first(stats.binom.sf((x <= 0).sum(axis=1) - 1, SIZE, 0.1) <= 0.05)


def stability_index(x, reference):
    """Over the reference's deciles, with half a row added to each."""
    bins = np.searchsorted(np.quantile(reference, np.arange(1, 10) / 10), x)
    shares = ((bins[..., None] == np.arange(10)).sum(axis=1) + 0.5) / (SIZE + 5)
    return first(((shares - 0.1) * np.log(shares / 0.1)).sum(axis=1) > 0.1)


def kolmogorov_smirnov(x, reference):
    return first(stats.ks_2samp(x, reference[None], axis=1, method="asymp").pvalue <= 0.05)


TESTS = {
    "`watch`": ours,
    "binomial test": each_batch,
    "PSI > 0.1": stability_index,
    "KS test": kolmogorov_smirnov,
}


def alarms(before, change):
    """For each run and test, the batch of its first alarm. `change` is applied from batch 21 on."""
    found = []
    for seed in range(RUNS):
        rng = np.random.default_rng(seed)
        x, reference = positives(rng, before, (BATCHES, SIZE)), positives(rng, before, 1000)
        x[GOOD:] = change(x[GOOD:])
        found.append([test(x, reference) for test in TESTS.values()])
    return np.array(found).T


def quality_rows():
    for name, before, change in (
        ("exactly at the promise", 0.1, lambda x: x),
        ("at 7%", 0.07, lambda x: x),
        ("at 7%, with a harmless shift far from the cut", 0.07, lambda x: x + (x > 1.5)),
    ):
        yield (
            f"Runs with a false alarm, {name}",
            *(f"{np.isfinite(one).mean():.1%}" for one in alarms(before, change)),
        )
    for after in (0.15, 0.2, 0.3):
        found = alarms(0.07, lambda x, after=after: x + stats.norm.ppf(0.07) - stats.norm.ppf(after))
        delays = (one[one > GOOD] - GOOD for one in found)
        yield (
            f"Median delay at {after:.0%} (runs with no earlier alarm)",
            *(f"{np.median(one):g} ({len(one) / RUNS:.0%})" if len(one) else "- (0%)" for one in delays),
        )


def watch_file(path, batch):
    rng = np.random.default_rng(0)
    y = rng.random(10_000) < 0.3
    result = mw.fit_table(
        pl.DataFrame({"x": rng.normal(size=10_000) + 2 * y, "y": y}), feature="x", label="y"
    )
    return lambda: mw.watch(result, pl.scan_parquet(path), batch=batch, label="y")


def large_rows(folder):
    for part in range(20):
        rng, rows = np.random.default_rng(part), np.arange(5 * 10**6) + part * 5 * 10**6
        y = rng.random(len(rows)) < 0.3
        columns = {
            "x": rng.normal(size=len(rows)) + 2 * y,
            "y": y,
            "batch": rows // 10**5,
            "fine": rows // 10**4,
        }
        pl.DataFrame(columns).write_parquet(folder / f"{part:02}.parquet")
    count = pl.scan_parquet(folder).group_by("batch", "y", pl.col("x") > 1).len()
    plain, few, many = best_times(
        lambda: count.collect(engine="streaming"),
        *(watch_file(folder, name) for name in ("batch", "fine")),
        repeats=3,
    )
    yield "10⁸ rows in 1,000 batches, against Polars' count by batch, label and call", f"{few / plain:.1f}×"
    yield "The same in 10,000 batches", f"{many - few:+.1f} s"
    peak = subprocess.check_output([sys.executable, __file__, "peak", folder], text=True)
    yield "Peak memory of a process that does the first", f"{float(peak):.2f} GB"


if __name__ == "__main__":
    if "peak" in sys.argv:
        watch_file(sys.argv[-1], "batch")()
        print(resident("VmHWM") / 1e9)
    elif "large" in sys.argv:
        with tempfile.TemporaryDirectory() as folder:
            print_table(["Measure", "Found"], large_rows(Path(folder)))
    else:
        print_table(["Measure", *TESTS], quality_rows())
