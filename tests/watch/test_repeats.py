"""Rows that were given twice, and rows that are alike by chance."""

import numpy as np
import polars as pl
import pytest

import maxwidth as mw
from drifting import SINCE, readings, result
from maxwidth._sources.repeats import copied, looks_doubled, overlapping


@pytest.mark.parametrize(
    ("kinds", "size", "parts"), [(12, 8, 365), (8, 20, 365), (100, 200, 20), (5000, 300, 9)]
)
def test_independent_rows_are_never_taken_for_copies(kinds, size, parts):
    for seed in range(3):
        marks, part = (
            np.random.default_rng(seed).integers(kinds, size=size * parts),
            np.arange(size * parts) // size,
        )
        assert (copied(marks, part), overlapping(marks, part), looks_doubled(marks)) == (None, None, False)


@pytest.mark.parametrize("step", [1, -1])
def test_a_copy_of_coarse_readings_is_found_in_any_order(step):
    marks = np.random.default_rng(0).integers(12, size=(30, 200))
    marks[20] = marks[4, ::step]
    assert copied(marks.ravel(), np.arange(6000) // 200) == (4, 20)


@pytest.mark.parametrize("convert", [pl.DataFrame.clone, pl.DataFrame.to_pandas, pl.DataFrame.to_arrow])
def test_a_frame_with_rows_twice_is_refused(convert):
    with pytest.raises(mw.InputError, match="Many rows occur twice"):
        mw.watch(result(), convert(pl.concat([SINCE, SINCE[:600]])), batch="month", label="y")
    again = SINCE.filter(month="Feb").with_columns(month=pl.lit("Jun"))
    with pytest.raises(mw.InputError, match="Batches 'Feb' and 'Jun' share rows"):
        mw.watch(result(), convert(pl.concat([again, SINCE])), batch="month", label="y")


def test_a_cluster_counts_once_however_often_it_is_given():
    rows = readings(400, 1)
    once, twice = (
        mw.watch(result(), own, label="y", cluster="patient") for own in (rows, pl.concat([rows, rows]))
    )
    assert (twice.checks, twice.clusters) == (once.checks, 200)
