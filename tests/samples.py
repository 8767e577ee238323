"""Small samples for property tests, and the files that hold fixed test values."""

import json
import math
import sys
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

DATA = Path(__file__).parent / "data"
GOLDEN = json.loads((DATA / "golden.json").read_text())

NEIGHBOURS = [3.0 + step * math.ulp(3.0) for step in range(5)]
EXTREMES = [
    -math.inf,
    -1.7e308,
    -1e308,
    -5e-324,
    -0.0,
    0.0,
    5e-324,
    1e-12,
    1e308,
    sys.float_info.max,
    math.inf,
]

# Among small numbers these look like codes for missing values.
HUGE = [value for value in EXTREMES if 1e300 < abs(value) < math.inf]

whole_numbers = st.integers(-6, 9).map(float)
awkward_floats = st.one_of(st.sampled_from(NEIGHBOURS), st.sampled_from(EXTREMES), whole_numbers)


def samples(values=whole_numbers, most=9):
    """(x, y, weights), with ties, one class and one row among them."""
    row = st.tuples(values, st.integers(0, 1), st.sampled_from([0.25, 1.0, 1.0, 2.0, 3.0]))
    return st.lists(row, min_size=1, max_size=most).map(
        lambda rows: tuple(map(list, zip(*rows, strict=True)))
    )


def normals(rows, seed=0, apart=2.0, prevalence=0.5):
    rng = np.random.default_rng(seed)
    y = (rng.random(rows) < prevalence).astype(np.int64)
    return rng.normal(size=rows) + apart * y, y


def visits(patients, seed=0):
    """Rows in clusters of unequal size. Each patient has a level of their own, and a chance of being positive."""
    rng = np.random.default_rng(seed)
    patient = np.repeat(np.arange(patients), rng.integers(1, 9, patients))
    y = (rng.random(len(patient)) < rng.beta(0.5, 0.5, patients)[patient]).astype(np.int64)
    return 2.2 * y + rng.normal(0, 0.8, patients)[patient] + rng.normal(0, 0.6, len(y)), y, patient
