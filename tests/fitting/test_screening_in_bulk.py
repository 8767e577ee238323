"""Many short columns are ranked in one compiled pass. Its slow twin is a fit of each."""

import json
import pickle

import numpy as np
import polars as pl
import pytest

import maxwidth as mw
from maxwidth._analyses.screening import columns as screening
from maxwidth._data import file_columns as candidates
from maxwidth._sources.engines import frames


def wide_table(prevalence=0.3, columns=110):
    rng = np.random.default_rng(0)
    y = rng.random(160) < prevalence
    x = rng.normal(size=(columns, 160)) * (1 + y * rng.integers(0, 3, (columns, 1))) + y * rng.normal(
        size=(columns, 1)
    )
    x[::3] = x[::3].round()
    x[::5][rng.random(x[::5].shape) < 0.1] = np.nan
    odd = {"id": np.arange(160), "copy": y * 1.0, "flat": np.ones(160), "lone": np.where(y, x[1], np.nan)}
    odd |= {
        "empty": np.full(160, np.nan),
        "huge": 2**60 + (x[1] * 9).astype(np.int64),
        "text": ["a", "b"] * 80,
    }
    labels = pl.Series(y).scatter([3, 4], None)
    return pl.DataFrame({f"g{place}": values for place, values in enumerate(x)} | odd | {"y": labels})


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"objective": "youden"},
        {"method": "min-error", "max_cuts": 2},
        {"direction": "lower", "cost_ratio": 3},
        {"prevalence": 0.1},
    ],
    ids=str,
)
def test_the_ranking_is_that_of_a_fit_of_each_column(options, monkeypatch):
    quick = mw.screen(wide_table(), label="y", **options)
    monkeypatch.setattr(frames, "FEWEST_IN_A_BLOCK", 10**6)
    slow = mw.screen(wide_table(), label="y", **options)
    assert [(one.rule, one.notices) for one in quick] == [(one.rule, one.notices) for one in slow]
    assert (quick.skipped, quick.best) == (slow.skipped, slow.best)


def test_a_rare_class_gets_the_same_rule_and_notices(monkeypatch):
    table = wide_table(0.12).select(
        pl.exclude("y", "huge", "text") + np.random.default_rng(1).normal(0, 3, 160), "y"
    )
    quick = mw.screen(table.drop("lone"), label="y").best
    monkeypatch.setattr(frames, "FEWEST_IN_A_BLOCK", 10**6)
    assert quick == mw.screen(table.drop("lone"), label="y").best
    assert quick.certificate.sensitivity.observed > 0.5


def test_a_fit_is_made_when_it_is_asked_for_from_the_rows_as_they_were(monkeypatch):
    made, fit_source = [], screening.fit_source
    monkeypatch.setattr(screening, "fit_source", lambda *given: made.append(1) or fit_source(*given))
    table = (
        wide_table(0.5, 250)
        .drop("id", "copy", "flat", "lone", "empty", "huge", "text")
        .drop_nulls("y")
        .to_pandas()
    )
    found, expected = mw.screen(table, label="y"), mw.fit_table(table, feature="g7", label="y").rule
    table.iloc[:, :-1] = 0.0
    assert (len(found), len(made)) == (250, 1)
    assert found["g7"].rule == expected
    assert "200 more columns follow" in str(found)
    copy = pickle.loads(pickle.dumps(found))
    assert (type(copy.fits), copy[-1].rule, copy[1:3]) == (tuple, found.fits[-1].rule, found[1:3])


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_a_wide_file_gives_what_its_columns_give_one_by_one(ending, cli, monkeypatch):
    table = wide_table().with_columns(money=pl.format("${}", pl.col("g1").abs().round(2)))
    getattr(table.fill_nan(None), f"write_{ending}")(f"wide.{ending}")
    quick = cli("fit", f"wide.{ending}", "--label", "y", "--json")
    monkeypatch.setattr(candidates, "FEWEST_IN_A_BLOCK", 10**6)
    assert json.loads(quick.out) == json.loads(cli("fit", f"wide.{ending}", "--label", "y", "--json").out)
