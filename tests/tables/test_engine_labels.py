"""An engine's rows stop at uneven labels as those in memory do."""

import numpy as np
import polars as pl
import pytest

import maxwidth as mw
from maxwidth._sources.engines import wide

RNG = np.random.default_rng(0)
X = RNG.normal(size=3000)
ROWS = pl.DataFrame({"x": X, "y": 1 * (X + RNG.normal(0, 0.5, 3000) > 0), "visit": np.arange(3000) // 3})
BIASED, EVEN = RNG.random(3000) < np.where(X > 0.5, 0.9, 0.3), RNG.random(3000) < 0.5
ANALYSES = {
    "clusters": lambda rows: mw.fit_table(rows, feature="x", label="y", cluster="visit"),
    "bands": lambda rows: mw.risk_bands(rows, feature="x", label="y"),
    "panel in clusters": lambda rows: mw.fit_panel(rows, features=["x"], label="y", cluster="visit"),
}


def labelled_where(chosen):
    return ROWS.with_columns(y=pl.when(pl.Series(chosen)).then("y"))


@pytest.mark.parametrize("analysis", ANALYSES.values(), ids=ANALYSES)
def test_uneven_labels_stop_an_analysis(analysis, lazy, monkeypatch):
    monkeypatch.setattr(wide, "SAMPLE", 1000)
    with pytest.raises(mw.InputError, match="Whether a row has a label depends on 'x'"):
        analysis(lazy(labelled_where(BIASED)))


@pytest.mark.parametrize("analysis", ANALYSES.values(), ids=ANALYSES)
def test_a_random_sample_of_labels_does_not(analysis, monkeypatch):
    monkeypatch.setattr(wide, "SAMPLE", 1000)
    assert "rows_missing" in [notice.code for notice in analysis(labelled_where(EVEN).lazy()).notices]


def test_whole_clusters_that_lack_labels_by_chance_do_not():
    rng = np.random.default_rng(1)
    for _ in range(5):
        x, known = np.repeat(rng.normal(size=30), 100), np.repeat(rng.random(30) < 0.7, 100)
        rows = labelled_where(known).with_columns(x=x, visit=np.arange(3000) // 100)
        assert ANALYSES["clusters"](rows.lazy()).certificate.missing == (~known).sum()
