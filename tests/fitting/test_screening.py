"""A screening ranks or lists every column, and nothing but a measurement's worth decides its rank."""

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

import maxwidth as mw

rng = np.random.default_rng(0)
Y = np.repeat([0, 1], 100)
USEFUL, NOISE = rng.normal(size=200) + 1.2 * Y, rng.normal(size=200)


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("n", np.arange(200), "row numbers"),
        ("n", np.sort(rng.choice(900, 200, replace=False))[::-1] + 0.0, "row numbers"),
        ("n", np.maximum(np.arange(200), 1), "row numbers"),
        ("info", np.arange(200) // 2, "row numbers"),
        ("patient_id", np.arange(200) // 3 * 1000, "an identifier"),
        ("outcome", 2 - Y, "a copy of the label"),
    ],
)
@pytest.mark.parametrize("engine", [pl.DataFrame, pl.LazyFrame])
def test_a_leak_is_skipped_unless_it_is_named(engine, name, values, kind):
    frame = engine({name: values, "useful": USEFUL, "y": Y})
    found = mw.screen(frame, label="y", independent=True)
    assert [fit.rule.feature for fit in found] == ["useful"]
    assert kind in dict(found.skipped)[name]
    assert f"Column '{name}' looks like {kind}, and was skipped." in found.best.notices
    named = mw.screen(frame, label="y", features=[name, "useful", "y"], independent=True)
    assert (named.best.rule.feature, named.skipped) == (name, (("y", "It is the label."),))
    assert kind in named.best.notices[-1]


def test_whole_measurements_are_no_row_numbers():
    frame = pl.DataFrame({f"c{scale}": np.round(USEFUL * scale) for scale in (1, 30, 1e3, 1e6)} | {"y": Y})
    assert not mw.screen(frame, label="y").skipped


@pytest.mark.parametrize("engine", [lambda frame: frame, pl.from_pandas, lambda frame: duckdb.from_df(frame)])
def test_every_column_is_ranked_or_listed(engine):
    levels = ["mild", "moderate", "critical"]
    grade = pd.cut(USEFUL, [-9, 0, 0.6, 9], labels=levels)
    frame = pd.DataFrame({"grade": grade, "text": "a", "day": pd.Timestamp(0), "noise": NOISE, "y": Y})
    frame = engine(frame)
    frame = frame.cast({"grade": pl.Enum(levels)}).lazy() if isinstance(frame, pl.DataFrame) else frame
    found = mw.screen(frame, label="y")
    ranked, skipped = [fit.rule.feature for fit in found], list(dict(found.skipped))
    if isinstance(frame, duckdb.DuckDBPyRelation):  # which makes an ENUM of any category, ordered or not
        assert (ranked, skipped) == (["noise"], ["grade", "text", "day"])
        found = mw.screen(frame, label="y", features=["grade", "noise"])
    else:
        assert (ranked, skipped) == (["grade", "noise"], ["text", "day"])
    assert "'mild' is 0, 'moderate' is 1, 'critical' is 2" in found.best.notices[0]
    assert found.best.rule.predict(grade).tolist() == (grade == "critical").tolist()
    assert mw.screen(frame, label="y", features="noise").best.rule.feature == "noise"


def test_each_column_may_have_its_own_margin():
    frame = pl.DataFrame({"metres": USEFUL, "millimetres": 1000 * USEFUL, "y": Y})
    found = mw.screen(frame, label="y", margin={"metres": 0.1, "millimetres": 100})
    assert found["metres"].certificate.error == found["millimetres"].certificate.error
    assert "whose units may differ" in " ".join(mw.screen(frame, label="y", margin=1).best.notices)
    assert "No margin was given for 'metres'" in " ".join(
        mw.screen(frame, label="y", margin={"millimetres": 1}).best.notices
    )
    with pytest.raises(mw.InputError, match="Did you mean 'metres'"):
        mw.screen(frame, label="y", margin={"meters": 1})


def test_a_rare_event_finds_its_column():
    y = rng.random(2000) < 0.02
    frame = pl.DataFrame({"noise": rng.normal(size=2000), "useful": rng.normal(size=2000) + 1.5 * y, "y": y})
    best = mw.screen(frame, label="y").best
    assert best.rule == mw.screen(frame, label="y", objective="youden").best.rule
    assert "useful >" in str(best.rule)
    assert "does no better" not in " ".join(best.notices)


@pytest.mark.parametrize("options", [{}, {"objective": "youden"}, {"holdout": 0.5}, {"min_specificity": 0.7}])
@pytest.mark.parametrize("lacking", [0, 1])
def test_missing_values_buy_no_rank(options, lacking):
    useless = np.where((lacking == Y) & (np.arange(200) % 25 > 0), np.nan, NOISE)
    patchy = np.where(np.arange(200) % 4 == 0, np.nan, NOISE + 4 * Y)
    found = mw.screen(
        pl.DataFrame({"useless": useless, "useful": USEFUL, "patchy": patchy, "y": Y}), label="y", **options
    )
    order = [fit.rule.feature for fit in found]
    assert set(order[:2]) == {"useful", "patchy"}
