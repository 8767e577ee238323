import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import maxwidth as mw
import naive
from maxwidth._columns.labels import name_classes
from maxwidth._tally.rows import read_rows
from maxwidth._tally.sorting import sorted_tally
from samples import awkward_floats, samples


@given(samples(awkward_floats, 30), st.booleans())
def test_the_tally_matches_counting_by_hand(sample, with_counts):
    x, y, _ = sample
    tally = sorted_tally(read_rows(x, y, name_classes, [1] * len(x) if with_counts else None))
    assert list(zip(tally.low, *np.diff(tally.count, axis=0).T, strict=True)) == naive.tally(x, y)


@pytest.mark.parametrize("wrap", [list, tuple, np.array, pd.Series, pl.Series, pa.array, pd.Categorical])
def test_every_container_gives_the_same_result(wrap):
    x, y = [1, 2, None, 8, 9, 4], ["no", "no", "yes", "yes", "yes", None]
    result = mw.fit(wrap(x), wrap(y))
    assert (str(result.rule), result.certificate.missing) == ("yes when x > 5, otherwise no", 2)


@pytest.mark.parametrize(
    ("y", "labels"),
    [
        ([0, 1], (0, 1)),
        ([-1.0, 1.0], (-1.0, 1.0)),
        ([False, True], (False, True)),
        (["NO", "Yes"], ("NO", "Yes")),
        (["false", "TRUE"], ("false", "TRUE")),
        (["Yes", "Yes"], ("No", "Yes")),
        ([False, False], (False, True)),
    ],
)
def test_usual_labels_need_no_pos_label_and_are_kept(y, labels):
    rule = mw.fit([1, 2], y).rule
    assert repr(rule.labels) == repr(labels)
    assert repr(rule.predict([1, 2]).tolist()) == repr(y)


@pytest.mark.parametrize("stray", [1, 2])
def test_a_rare_label_among_many_rows_is_found(stray):
    y = np.zeros(600_000, dtype=np.int64)
    y[500_001], y[7] = 1, stray
    if stray == 1:
        assert mw.certify(mw.Rule([], True), np.ones(len(y)), y).tp == 2
    else:
        with pytest.raises(mw.InputError, match="it holds 3: 0, 1, 2"):
            mw.fit(np.ones(len(y)), y)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([1, 2], ["a", "b"], "pos_label; the labels are 'a', 'b'"),
        ([1, "two"], [0, 1], "position 1 holds 'two', which is text"),
        ([[1, 2], [3, 4]], [0, 1], r"one column of values; got an array of shape \(2, 2\)"),
        ([np.nan, 1], [0, None], "every row has a missing value or label"),
        (5, [0], "x must be a list"),
        ([1j, 2j], [0, 1], "must hold numbers"),
    ],
)
def test_bad_rows_are_refused(x, y, message):
    with pytest.raises(mw.InputError, match=message):
        mw.fit(x, y)


def test_text_that_spells_a_number_is_that_number():
    assert mw.fit([1, "2.5", "?"], [0, 1, 1]) == mw.fit([1, 2.5, None], [0, 1, 1])


def test_a_row_of_count_0_is_absent_with_its_label():
    result = mw.fit([1, 2, np.nan, 3], ["no", "maybe", "no", "yes"], counts=[1, 0, 0, 1])
    assert (result.rule.cuts.tolist(), result.certificate.missing) == ([2], 0)
