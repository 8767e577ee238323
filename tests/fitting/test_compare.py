import numpy as np
import polars as pl
import pytest
from scipy.stats import norm

import maxwidth as mw
from samples import normals, visits


def markers(rows=80, seed=0):
    (a, y), rng = normals(rows, seed, apart=1.5), np.random.default_rng(seed + 1)
    return pl.DataFrame(
        {"a": a.round(1), "b": (a + rng.normal(0, 1.5, rows)).round(), "c": rng.normal(size=rows) - y, "y": y}
    )


def compare(frame, features="ab", **options):
    return mw.compare(frame, label="y", features=list(features), **options)


def delong(first, second, y):
    """The difference and its variance, from every pair of a positive and a negative row."""
    wins = [(np.sign(x[y == 1][:, None] - x[y == 0]) + 1) / 2 for x in (first, second)]
    apart = np.subtract(*(one if one.mean() >= 0.5 else 1 - one for one in wins))
    return apart.mean(), sum(np.var(apart.mean(axis), ddof=1) / apart.shape[1 - axis] for axis in (0, 1))


@pytest.mark.parametrize("seed", range(10))
def test_it_is_delongs_test_on_the_rows_that_both_columns_have(seed):
    row = pl.int_range(pl.len())
    frame = markers(seed=seed).with_columns(
        a=pl.when(row != 1).then("a"), b=pl.when(row % 7 > 0).then("b"), y=pl.when(row != 3).then("y")
    )
    found = compare(frame, "abc", confidence=0.9)
    for name in "bc":
        both = frame.select("a", name, "y").drop_nulls()
        difference, variance = delong(*both.to_numpy().T)
        assert (found.differences[name], found.rows[name]) == (pytest.approx(difference), len(both))
        assert found.p_values[name] == pytest.approx(2 * norm.sf(abs(difference) / variance**0.5))
        assert found.intervals[name] == pytest.approx(norm.interval(0.9, difference, variance**0.5))
    assert "a label and both values" in found.notices[0]


def test_swapping_or_negating_keeps_the_p_value_and_the_sign_follows_the_aucs():
    frame = markers()
    plain, swapped, negated = compare(frame), compare(frame, "ba"), compare(frame.with_columns(-pl.col("b")))
    assert plain.p_values["b"] == pytest.approx(swapped.p_values["a"]) == pytest.approx(negated.p_values["b"])
    assert plain.differences["b"] == pytest.approx(plain.aucs["a"] - plain.aucs["b"])
    assert swapped.differences["a"] == pytest.approx(-negated.differences["b"])
    assert (plain.directions["b"], negated.directions["b"]) == ("higher", "lower")


def test_counts_are_repeated_rows_and_clusters_of_one_row_change_nothing():
    frame = markers().with_columns(n=pl.int_range(pl.len()) % 3, id=pl.int_range(pl.len()))
    repeated = frame[np.repeat(np.arange(len(frame)), frame["n"])]
    assert compare(frame, counts="n", independent=True).z == pytest.approx(compare(repeated.drop("id")).z)
    assert compare(frame, cluster="id").z == pytest.approx(compare(frame).z)
    assert compare(pl.concat([frame] * 5), cluster="id").z == pytest.approx(compare(frame).z)


def test_two_equally_good_markers_differ_at_the_stated_rate_only_if_clusters_are_named():
    rejected = []
    for seed in range(300):
        (_, y, patient), rng = visits(80, seed), np.random.default_rng(seed + 1000)
        columns = {name: y + rng.normal(size=80)[patient] + rng.normal(0, 0.3, len(y)) for name in "ab"}
        frame = pl.DataFrame(columns | {"y": y, "id": patient})
        both = compare(frame, cluster="id"), compare(frame, independent=True)
        rejected.append([one.p_values["b"] < 0.05 for one in both])
    named, ignored = np.mean(rejected, axis=0)
    assert 0.02 < named < 0.09 < 0.15 < ignored


def test_the_same_ranks_do_not_differ_and_no_variance_gives_no_test():
    frame = markers().with_columns(b=-pl.col("a").exp(), c=1.0, d="y")
    assert compare(frame).p_values == {"b": 1.0}
    found = compare(frame, "dc")
    assert (found.differences, found.p_values, "no test" in str(found)) == ({"c": 0.5}, {"c": None}, True)


def test_each_columns_partial_auc_is_that_of_its_fit():
    found = compare(frame := markers(), "ac", partial_sensitivity=(0.8, 1))
    assert found.partial_aucs["c"] == mw.fit(frame["c"], frame["y"]).partial_auc(sensitivity=(0.8, 1))


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ("a", "two or more"),
        ("aa", "different"),
        ("ay", "not the label"),
        ("az", "no column 'z'"),
        ("ac", "both labels"),
    ],
)
def test_bad_columns_are_refused(features, message):
    with pytest.raises(mw.InputError, match=message):
        compare(markers().with_columns(c=pl.when(y=1).then("c")), features)


def test_a_lazy_frame_with_too_many_rows_is_refused(monkeypatch):
    monkeypatch.setattr("maxwidth._analyses.comparison.pairs.MOST_ROWS", 79)
    with pytest.raises(mw.InputError, match="held in memory"):
        compare(markers().lazy())


def test_the_command_compares_the_columns_that_it_is_given(cli):
    (frame := markers().with_columns(w=2.5)).write_csv("rows.csv")
    line = "fit rows.csv --label y --feature b --feature a"
    assert cli(f"{line} --json").json["comparison"] == compare(frame, "ba").to_dict()
    assert "DeLong's test for paired rows" in cli(line).out
    assert "takes no weights" in cli(f"{line} --sample-weight w").out
    assert "comparison" not in cli("fit rows.csv --label y --json").json
