"""Rows with sampling weights, from the fit to the watch."""

import numpy as np
import polars as pl
import pytest

import maxwidth as mw


def population(seed, shift=0.0, rows=6000):
    """Rows with high scores are labelled more often."""
    rng = np.random.default_rng(seed)
    positive = rng.random(rows) < 0.3
    x = rng.normal(2 * positive + shift)
    weight = np.where(x > 1, 1.25, 5.0)
    labelled = pl.Series(rng.random(rows) < 1 / weight)
    return pl.DataFrame({"x": x, "y": positive * 1, "w": weight}).with_columns(pl.when(labelled).then("y"))


ROWS = population(0)
SAMPLE = ROWS.drop_nulls()


def fit(rows=ROWS, **options):
    return mw.fit_table(rows, **{"feature": "x", "label": "y", "sampling_weight": "w"} | options)


FOUND = fit()


def test_the_unlabelled_rows_show_the_greatest_weight_and_are_not_missing():
    assert (FOUND.certificate.max_weight, FOUND.certificate.missing) == (5, 0)
    assert fit(SAMPLE, max_weight=5).certificate == FOUND.certificate
    assert fit(ROWS.lazy()).certificate == FOUND.certificate


def test_a_weight_counts_as_that_many_rows_in_the_figures_but_not_in_the_bounds():
    counted = mw.certify(FOUND.rule, SAMPLE["x"], SAMPLE["y"], counts=4 * SAMPLE["w"])
    for name in ("sensitivity", "specificity", "ppv", "npv"):
        weighted, plain = getattr(FOUND.certificate, name), getattr(counted, name)
        assert weighted.observed == pytest.approx(plain.observed)
        assert weighted.bound < plain.bound


def with_weights(weights, rows=ROWS):
    return rows.with_columns(w=weights)


ONE_BLANK = SAMPLE.with_columns(pl.when(pl.int_range(pl.len()) > 0).then("y"))
REFUSALS = {
    "no greatest": (SAMPLE, {}, "need the greatest sampling weight.* max_weight=5"),
    "one blank label": (with_weights(1.2, ONE_BLANK), {}, "need the greatest sampling weight"),
    "one blank, all sure": (with_weights(1.0, ONE_BLANK), {}, "need the greatest sampling weight"),
    "rest unweighted": (with_weights(pl.col("w") + 0 * pl.col("y")), {}, "need the greatest sampling weight"),
    "greatest too low": (ROWS, {"max_weight": 4}, "max_weight is 4, but a row has the sampling weight 5"),
    "zero": (with_weights(pl.col("w") * (pl.col("x") > 0)), {}, "no chance of being labelled"),
    "chances": (with_weights(1 / pl.col("w")), {}, "at least 1; got 0.2. If these are the chances"),
    "blank weight": (with_weights(pl.when(pl.col("x") < 2).then("w")), {}, r"missing in \d+ labelled rows"),
    "no weights": (ROWS, {"sampling_weight": None, "max_weight": 5}, "max_weight needs sampling_weight"),
    "clusters": (ROWS.with_row_index("c"), {"cluster": "c"}, "does not go with cluster="),
    "prevalence": (ROWS, {"prevalence": 0.1}, "the weights give the prevalence"),
    "ppv": (ROWS, {"min_ppv": 0.5}, "observed_targets=True"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_refusals(case):
    rows, options, message = REFUSALS[case]
    with pytest.raises(mw.InputError, match=message):
        fit(rows, **options)


def test_certify_takes_the_saved_greatest_weight_unless_the_rows_show_their_own():
    assert mw.certify(FOUND, SAMPLE).max_weight == 5
    assert mw.certify(FOUND, with_weights(pl.col("w") * 1.1)).max_weight == 5.5
    with pytest.raises(mw.InputError, match="need the greatest sampling weight"):
        mw.certify(FOUND, with_weights(pl.col("w") * 1.1, SAMPLE))
    with pytest.raises(mw.InputError, match="plain random sample, pass sampling_weight=1"):
        mw.certify(FOUND, SAMPLE.drop("w"))


@pytest.mark.parametrize("options", [{}, {"margin": 0.1}], ids=str)
def test_a_budget_is_watched_from_above_only(options):
    found = fit(max_flagged=0.2, **options)
    for rows, label in ((population(1), None), (population(1), "y"), (population(1).drop_nulls(), "y")):
        seen = mw.watch(found, rows, label=label)
        assert (seen.checks[-1].low, seen.checks[-1].high, seen.alarms) == (None, 0.2, ())
    assert [one.check for one in mw.watch(found, population(1, shift=1)).alarms] == ["flagged"]


def test_a_shift_is_seen_in_a_batch_whose_labels_have_not_arrived():
    latest = population(2, shift=-1).with_columns(y=pl.lit(None, pl.Int64), week=2)
    rows = pl.concat([population(1).with_columns(week=1), latest])
    seen = mw.watch(FOUND, rows, label="y", batch="week")
    assert [(one.check, one.batch) for one in seen.alarms] == [("flagged", 2)]
    assert (seen.checks[0].rows, seen.checks[-1].rows) == (rows["y"].sum(), len(rows))


def test_a_bare_sample_with_a_few_labels_to_come_is_not_taken_for_the_population():
    rows = population(1).drop_nulls().with_columns(pl.when(pl.int_range(pl.len()) % 50 > 0).then("y"))
    assert not mw.watch(FOUND, rows, label="y").alarms


def test_from_a_file_to_the_watch(cli):
    ROWS.write_csv("all.csv")
    SAMPLE.write_csv("sample.csv")
    line = "--feature x --label y --sampling-weight w"
    assert "--max-weight 5" in cli(f"fit sample.csv {line}").error
    saved = cli(f"fit all.csv {line} --save rule.json --json").json["certificate"]
    assert saved["sensitivity"]["bound"] == FOUND.certificate.sensitivity.bound
    assert cli("certify sample.csv --rule rule.json --json").json["certificate"]["max_weight"] == 5
    assert cli("watch rule.json sample.csv --label y").status == 0
