"""A table whose label follows a known panel."""

import numpy as np
import polars as pl


def planted(rows=900, at_least=2, flipped=0.0, seed=0):
    """The signs are a > 5.5, b <= 3.5 and a job of none or temp. The column "noise" plays no part."""
    rng = np.random.default_rng(seed)
    a, b = rng.integers(0, 10, (2, rows)).astype(float)
    job = rng.choice(["fixed", "none", "own", "temp"], rows)
    y = (np.sum([a > 5, b < 4, np.isin(job, ["none", "temp"])], axis=0) >= at_least) ^ (
        rng.random(rows) < flipped
    )
    return pl.DataFrame(
        {"a": a, "b": b, "job": job, "noise": rng.normal(size=rows).round(2), "y": y.astype(int)}
    )


SIGNS = ["a > 5.5", "b <= 3.5", "job is one of 'none', 'temp'"]


def checklist(rule):
    return list(map(str, rule.conditions))
