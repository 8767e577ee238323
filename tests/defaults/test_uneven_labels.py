"""Labels that were mostly sought for the high values would give a false guarantee."""

import numpy as np
import polars as pl
import pytest

import maxwidth as mw

RNG = np.random.default_rng(0)
X = RNG.normal(size=3000)
CHANCE = np.where(X > 0.5, 0.9, 0.3)
EVERY = pl.DataFrame({"x": X, "noise": RNG.normal(size=3000), "y": X + RNG.normal(0, 0.5, 3000) > 0})
NAMED = {"feature": "x", "label": "y"}


def labelled_where(chosen):
    return EVERY.with_columns(y=pl.when(pl.Series(chosen)).then("y"), weight=1 / CHANCE)


BIASED = labelled_where(RNG.random(3000) < CHANCE)
ANALYSES = {
    "arrays": lambda rows: mw.fit(rows["x"], rows["y"]),
    "fit": lambda rows: mw.fit_table(rows, **NAMED),
    "certify": lambda rows: mw.certify(mw.Rule.where(above=0), rows, **NAMED),
    "abstain": lambda rows: mw.abstain(rows, **NAMED, max_error=0.2),
    "screen": lambda rows: mw.screen(rows, label="y", features=["x", "noise"]).best,
    "lazy": lambda rows: mw.fit_table(rows.lazy(), **NAMED),
    "compare": lambda rows: mw.compare(rows, label="y", features=["noise", "x"]),
    "bands": lambda rows: mw.risk_bands(rows, **NAMED),
    "score": lambda rows: mw.fit_score(rows.drop("weight"), label="y"),
    "panel": lambda rows: mw.fit_panel(rows.drop("weight"), label="y"),
}


@pytest.mark.parametrize("analysis", ANALYSES.values(), ids=ANALYSES)
def test_an_analysis_stops_unless_the_labels_are_a_random_sample(analysis):
    with pytest.raises(mw.InputError, match="Whether a row has a label depends on"):
        analysis(BIASED)
    at_random = labelled_where(np.arange(3000) % 3 == 0)
    assert "rows_missing" in [notice.code for notice in analysis(at_random).notices]


def test_a_file_stops_with_both_shares_and_goes_on_with_its_sampling_weights(cli):
    BIASED.write_csv("rows.csv")
    below, above = (
        BIASED.filter(side)["y"].is_not_null().mean() for side in (np.quantile(X, 0.7) >= X, X > 0.5)
    )
    assert (below, above) == pytest.approx((0.3, 0.9), abs=0.03)
    assert f"depends on 'x': {below:.1%} of the lower values" in cli("fit rows.csv --feature x --label y").err
    assert cli("fit rows.csv --feature x --label y --sampling-weight weight").status == 0


def test_counts_stand_for_rows():
    x, y = [1, 1, 1, 2, 2, 2, 3, 3, 3], [0, 1, None] * 3
    assert mw.fit(x, y, counts=[4, 1, 9, 2, 2, 2, 1, 4, 0]).certificate.rows == 14
    with pytest.raises(mw.InputError, match="45.0% of the lower values have one, and 100.0%"):
        mw.fit(x, y, counts=[400, 100, 900, 200, 200, 200, 100, 400, 0])


def test_whole_clusters_that_lack_labels_by_chance_are_no_cause():
    rng = np.random.default_rng(1)
    for _ in range(10):
        x = np.repeat(rng.normal(size=30), 100) + rng.normal(0, 0.1, 3000)
        y = np.where(np.repeat(rng.random(30) < 0.7, 100), x + rng.normal(size=3000) > 0, np.nan)
        assert mw.fit(x, y, cluster=np.arange(3000) // 100).certificate.missing == np.isnan(y).sum()


def test_empty_records_that_hold_a_code_are_no_cause():
    assert mw.fit([*X, *[-999] * 500], [*EVERY["y"], *[None] * 500]).certificate.missing == 500


@pytest.mark.parametrize("x", [np.maximum(X, 0.5), 1 * (X > 0.5), 1 * (X <= 0.5)], ids=["floor", "0", "1"])
def test_it_stops_where_one_value_at_an_end_never_has_a_label(x):
    rows = labelled_where(X > 0.5).with_columns(x=x)
    for table in (rows, rows.lazy()):
        with pytest.raises(mw.InputError, match="Whether a row has a label depends on 'x'"):
            mw.fit_table(table, **NAMED)


@pytest.mark.parametrize("learn", [mw.fit_panel, mw.fit_score])
def test_it_stops_at_a_category(learn):
    with pytest.raises(mw.InputError, match="of the rows in one category have one"):
        learn(BIASED.select("y", dipstick=pl.Series(np.where(X > 0.5, "pos", "neg"))), label="y")


def test_a_group_whose_labels_are_uneven_gets_no_figures():
    even, uneven = EVERY.with_columns(site=pl.lit("a")), BIASED.drop("weight").with_columns(site=pl.lit("b"))
    found = mw.fit_by(pl.concat([even, uneven[:400]]), **NAMED, by="site", min_sensitivity=0.8)
    assert list(found.certificates) == ["a"]
    assert any("Whether a row has a label depends on" in notice for notice in found.notices)
    assert "For 1 unnamed group, the pooled cut is used" in found.to_html()


def test_a_lazy_frame_with_few_bands_of_values_is_not_stopped_by_chance():
    rows = labelled_where(np.arange(3000) % 3 == 0).with_columns(pl.col("x") / 10 + 100)
    assert mw.fit_table(rows.lazy(), **NAMED).certificate.missing == 2000
