"""Panels on lazy frames, and the route on which a large one is sampled."""

from datetime import UTC, date, datetime

import numpy as np
import polars as pl
import pytest

import maxwidth as mw
from maxwidth._sources.engines import wide
from planted import SIGNS, checklist, planted

ROWS = planted(3000, flipped=0.03).with_columns(pl.col("b").replace(9, None))
NOON = datetime(2024, 3, 1, 12)


@pytest.fixture
def sampling(monkeypatch):
    monkeypatch.setattr(wide, "SAMPLE", 1000)


def test_a_small_table_gives_the_result_in_memory(lazy):
    found, expected = (mw.fit_panel(rows, label="y", holdout=None) for rows in (lazy(ROWS.to_arrow()), ROWS))
    assert found.to_dict() == expected.to_dict()


@pytest.mark.usefixtures("sampling")
def test_a_large_table_is_counted_on_the_rows_outside_its_sample(lazy):
    frame = lazy(ROWS.to_arrow())
    found, whole = (mw.fit_panel(frame, label="y", margin={"a": 0.2}, holdout=share) for share in (0.3, None))
    assert (checklist(found.rule), found.rule) == (SIGNS, whole.rule)
    assert 850 < found.learned_on == 3000 - found.certificate.rows < 1150
    assert (found.certificate.error.basis, "learned on a sample" in found.notices[-1]) == ("held-out", True)
    assert whole.certificate == mw.certify(found.rule, ROWS, label="y", margin={"a": 0.2})


@pytest.mark.usefixtures("sampling", "dask_workers")
def test_a_sample_takes_whole_clusters(lazy):
    found = mw.fit_panel(
        lazy(ROWS.with_columns(lot=np.arange(3000) % 1000).to_arrow()), label="y", cluster="lot"
    )
    assert 3 * found.certificate.clusters == found.certificate.rows == 3000 - found.learned_on
    assert checklist(found.rule) == SIGNS


@pytest.mark.usefixtures("sampling")
def test_counts_and_targets_on_a_large_table():
    counted = mw.fit_panel(ROWS.with_columns(n=np.arange(3000) % 3).lazy(), label="y", counts="n").certificate
    assert counted.rows == 3000
    assert counted.error.basis != "held-out"
    assert mw.fit_panel(ROWS.lazy(), label="y", min_sensitivity=0.85).certificate.sensitivity.bound >= 0.85
    with pytest.raises(mw.InputError, match="meets a target only on held-out rows"):
        mw.fit_panel(ROWS.lazy(), label="y", min_sensitivity=0.85, holdout=None)


@pytest.mark.parametrize(
    ("condition", "values"),
    [
        ({"one_of": [True]}, [True, False]),
        ({"one_of": [2]}, [2, 20]),
        ({"one_of": [2.5]}, [2.5, 2.0]),
        ({"one_of": [2**60]}, [2**60, 2**60 + 1]),
        ({"one_of": [2]}, ["2", "2.5"]),
        ({"one_of": [2]}, ["2.0", "20"]),
        ({"one_of": [NOON.date()]}, [NOON.date(), date(2024, 3, 2)]),
        ({"one_of": [NOON.date()]}, [NOON.replace(hour=0), NOON]),
        ({"one_of": [NOON]}, [NOON, NOON.replace(hour=0)]),
        (
            {"one_of": [NOON.replace(tzinfo=UTC)]},
            [NOON.replace(tzinfo=UTC), NOON.replace(hour=1, tzinfo=UTC)],
        ),
        ({"at_least": NOON}, [NOON, NOON.replace(hour=11)]),
        ({"above": 2**60}, [2**60 + 1, 2**60]),
        ({"below": 1, "missing": True}, [np.nan, 1.0]),
        ({"missing": True}, [None, "text"]),
    ],
    ids=str,
)
def test_an_engine_reads_names_and_limits_as_predict_does(condition, values, lazy, monkeypatch):
    monkeypatch.setattr(wide, "SAMPLE", 30)
    rule, rows = (
        mw.Panel([mw.Condition("x", **condition)], 1),
        pl.DataFrame({"x": values * 30, "y": [1, 0] * 30}),
    )
    found = mw.certify(rule, lazy(rows.to_arrow()), label="y")
    assert (found.tp, found.tn) == (30, 30)
    assert found == mw.certify(rule, rows, label="y")


def test_a_table_just_too_large_for_memory_still_holds_half_out(monkeypatch):
    monkeypatch.setattr(wide, "SAMPLE", 2999)
    assert 1400 < mw.fit_panel(ROWS.lazy(), label="y").certificate.rows < 1600


def test_a_fit_that_is_certified_on_fewer_columns_pays_for_all_that_it_tried():
    found = mw.fit_panel(ROWS.with_columns(other=np.arange(3000) % 7), label="y", holdout=None)
    assert mw.certify(found, ROWS.select(*found.rule.features, "y"), label="y") == found.certificate
