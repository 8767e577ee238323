import copy
import pickle
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import maxwidth as mw
from samples import HUGE, awkward_floats, normals, samples

options = st.fixed_dictionaries(
    {
        "method": st.sampled_from(["auto", "min-error"]),
        "max_cuts": st.integers(1, 3),
        "objective": st.sampled_from(["error", "youden"]),
        "margin": st.sampled_from([0, 0.5, 1.2]),
    }
)


@given(samples(awkward_floats, 25), options, st.integers(0, 99), st.booleans())
def test_the_order_of_the_rows_changes_nothing(sample, chosen, seed, weighted):
    x, y, weights = map(np.array, sample)
    results = [
        mw.fit(
            x[order], y[order], sample_weight=weights[order] / 10 if weighted else None, real=HUGE, **chosen
        )
        for order in (np.arange(len(x)), np.random.default_rng(seed).permutation(len(x)))
    ]
    assert results[0] == results[1]


@given(samples(most=25), options)
def test_a_count_acts_like_repeated_rows(sample, chosen):
    x, y, counts = sample[0], sample[1], [int(weight) for weight in sample[2]]
    counts[0] += 1
    assert mw.fit(x, y, counts=counts, **chosen) == mw.fit(
        np.repeat(x, counts), np.repeat(y, counts), **chosen
    )


@pytest.mark.parametrize("weight", [0.1, 1e-320, 1e308])
def test_the_scale_of_the_weights_changes_nothing(weight):
    x, y = normals(300)
    weighted = partial(mw.fit, x, y, sample_weight=np.full(300, weight))
    assert weighted().rule == mw.fit(x, y, objective="error").rule
    assert weighted(objective="youden").rule == mw.fit(x, y).rule


def test_results_are_immutable_and_picklable():
    result = mw.fit(*normals(100))
    for twin in (pickle.loads(pickle.dumps(result)), copy.deepcopy(result)):
        assert twin == result
        assert str(twin) == str(result)
        with pytest.raises(ValueError, match="read-only"):
            twin.rule.cuts[0] = 1
    for target, name in ((result, "method"), (result.rule, "labels"), (result.certificate.error, "bound")):
        with pytest.raises(AttributeError, match="cannot assign"):
            setattr(target, name, None)


def test_a_result_keeps_none_of_the_rows():
    assert len(pickle.dumps(mw.fit(*normals(600_000)))) < 65_536 * 40


def test_importing_loads_no_heavy_library():
    heavy = {"sklearn", "matplotlib", "polars", "scipy.stats", "pandas"}
    code = f"import sys, maxwidth as m; m.fit, m.certify, m.theory; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
