"""New rows whose categories are not spelt as the fit's were."""

import duckdb
import numpy as np
import polars as pl
import pytest

import maxwidth as mw

RNG = np.random.default_rng(0)
SMOKES, JOB = RNG.choice(["yes", "no"], 900), RNG.choice(["cook", "miner", "nurse"], 900)
ILL = RNG.random(900) < 0.1 + 0.4 * (SMOKES == "yes") + 0.4 * (JOB == "miner")
ROWS = pl.DataFrame({"smokes": SMOKES, "job": JOB, "ill": ILL})
AS_TRUTH = ROWS.with_columns(pl.col("smokes") == "yes")


@pytest.mark.parametrize("old", [ROWS, AS_TRUTH], ids=["words", "truth values"])
def test_yes_and_no_get_the_points_of_the_truth_values_that_duckdb_makes_of_them(old, tmp_path):
    rule = mw.fit_score(old, label="ill").rule
    expected = list(rule.points(old))
    assert "smokes" in rule.features
    assert list(rule.points(ROWS)) == list(rule.points(AS_TRUTH)) == expected
    ROWS.write_csv(path := tmp_path / "rows.csv")
    table = duckdb.read_csv(str(path))
    assert table.dtypes[0] == "BOOLEAN"
    assert [total for (total,) in table.select(rule.export("sql", points=True)).fetchall()] == expected


@pytest.mark.parametrize("fit", [mw.fit_score, mw.fit_panel])
def test_two_other_names_are_refused_and_one_more_is_counted(fit, cli):
    found = fit(ROWS, label="ill", require=["smokes", "job"])
    found.save("rule.json")
    respelt = ROWS.with_columns(pl.col("smokes").replace({"yes": "ja", "no": "nein"}))
    with pytest.raises(mw.InputError, match="Spell them as the rule does"):
        found.rule.predict(respelt)
    respelt.write_csv("respelt.csv")
    assert "Spell them as the rule does" in cli("predict rule.json respelt.csv").err
    ROWS.with_columns(pl.col("job").replace({"cook": "chef"})).write_csv("new.csv")
    assert f"never saw in {(JOB == 'cook').sum()} rows" in cli("predict rule.json new.csv").err
