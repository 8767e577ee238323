import sys

import numpy as np
import pytest
from hypothesis import given

import maxwidth as mw
import naive
from samples import HUGE, awkward_floats, samples


@given(samples(awkward_floats))
def test_cuts_lie_between_all_neighbours_that_differ(sample):
    label_of = dict(zip(sample[0], sample[1], strict=True))
    x, y = sample[0], [label_of[value] for value in sample[0]]
    rule = mw.fit(x, y, method="max-width", real=HUGE).rule
    assert rule.predict(x).tolist() == y
    for cut, (low, high) in zip(rule.cuts.tolist(), naive.max_width_gaps(x, y), strict=True):
        assert low <= cut < high
        assert np.isfinite(cut)


def test_cuts_are_exact_midpoints():
    assert mw.fit([1, 2.3, 19], [1, 0, 1], method="max-width").rule.cuts.tolist() == [1.65, 10.65]


def test_a_value_with_both_labels_is_named():
    with pytest.raises(mw.InputError, match="value 4.5 carries both labels.*default method"):
        mw.fit([1, 4.5, 4.5, 9], [0, 0, 1, 1], method="max-width")


def test_minus_infinity_is_parted_from_the_least_float():
    x = [-np.inf, -sys.float_info.max]
    assert mw.fit(x, [0, 1], method="max-width").rule.predict(x).tolist() == [0, 1]
