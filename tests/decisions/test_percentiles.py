"""The reference interval of CLSI EP28, alone and in groups."""

import re

import numpy as np
import polars as pl
import pytest
from scipy.stats import beta, binom

import maxwidth as mw
import naive
from pages import Page

RNG = np.random.default_rng(28)
SKEWED = RNG.lognormal(1, 0.4, 2000)


def ends(found):
    return [(end.observed, end.interval) for end in (found.percentiles.low, found.percentiles.high)]


def assert_as_the_twin(found, values):
    for (value, interval), (expected, between) in zip(ends(found), naive.ep28(values), strict=True):
        assert (value, interval) == (pytest.approx(expected, rel=1e-12), between)


@pytest.mark.parametrize(
    ("rows", "ranks"),
    [(118, None), (119, (1, 7)), (120, (1, 7)), (132, (1, 7)), (133, (1, 8)), (188, (2, 9))],
)
def test_the_ranks_are_those_of_the_standard(rows, ranks):
    found = mw.limits(np.arange(1.0, rows + 1), percentiles=True)
    upper = ranks and (rows + 1 - ranks[1], rows + 1 - ranks[0])
    assert ends(found) == [((rows + 1) / 40, ranks), (39 * (rows + 1) / 40, upper)]
    assert (found.low, found.high) == ((rows + 1) / 40, 39 * (rows + 1) / 40)


@pytest.mark.parametrize("rows", [39, 40, 119, 120, 132, 133, 188, 2000])
@pytest.mark.parametrize("decimals", [0, 1, 12])
def test_they_are_the_twins_with_ties_and_with_counts(rows, decimals):
    x = SKEWED[:rows].round(decimals)
    assert_as_the_twin(mw.limits(x, percentiles=True), x)
    values, counts = np.unique(x, return_counts=True)
    assert_as_the_twin(mw.limits(values, counts=counts, percentiles=True), x)


@pytest.mark.parametrize("form", [pl.DataFrame, pl.LazyFrame])
def test_a_large_table_gets_the_values_at_the_ranks(form):
    x = np.sort(np.random.default_rng(1).lognormal(1, 0.4, rows := 399_999))
    first, last = (int(binom.ppf(chance, rows, 0.025)) for chance in (0.05, 0.95))
    found = mw.limits(form({"x": RNG.permutation(x)}), feature="x")
    assert ends(found) == [(x[9_999], (x[first - 1], x[last])), (x[-10_000], (x[-last - 1], x[-first]))]


@pytest.mark.parametrize("start", [np.datetime64("2024-03-01T00:00:00"), np.timedelta64(0, "s")])
def test_times_and_durations_have_them_too(start):
    seconds = (SKEWED[:120] * 1000).astype(int) * 40
    found = mw.limits(start + seconds, percentiles=True)
    for (value, interval), (expected, between) in zip(ends(found), naive.ep28(seconds), strict=True):
        assert (value, *interval) == tuple(start + np.array([round(expected), *between]))
    assert "percentile 97.5" in str(found)


def test_too_few_rows_and_clusters_are_refused():
    with pytest.raises(mw.InputError, match="take 39 rows, and there are 38"):
        mw.limits(SKEWED[:38], percentiles=True)
    with pytest.raises(mw.InputError, match="one row for each individual"):
        mw.limits(SKEWED, cluster=np.arange(2000) // 2, percentiles=True)
    assert mw.limits(SKEWED, cluster=np.arange(2000) // 2, coverage=0.8).percentiles is None


@pytest.mark.parametrize("direction", ["inside", "lower", "higher"])
@pytest.mark.parametrize("rows", [39, 40, 119, 120, 133, 1000])
def test_the_share_that_they_hold_is_guaranteed(rows, direction):
    """The share between two ranks of uniform rows has a beta law."""
    x = np.arange(1.0, rows + 1)
    found = mw.limits(x, percentiles=True, direction=direction)
    first = 0 if direction == "lower" else np.ceil(found.low)
    last = rows + 1 if direction == "higher" else np.floor(found.high)
    assert beta.cdf(found.coverage, last - first, rows + 1 - last + first) == pytest.approx(0.05, abs=1e-6)


def test_outliers_are_kept_listed_for_the_owner_and_only_counted_in_a_report():
    x = np.append(SKEWED[:118].round(2), [41.37, 41.93])
    found = mw.limits(x, coverage=0.95, percentiles=True)
    assert (found.rows, found.percentiles.outliers) == (120, (41.37, 41.93))
    assert "2 outliers: 41.37 and 41.93" in str(found)
    text = Page(found.to_html()).text
    assert ("2 outliers" in text, re.findall(r"41\.[39]", text)) == (True, [])


def test_the_table_has_the_rules_own_digits():
    found = mw.limits(np.arange(1, 121) / 10, percentiles=True)
    assert (found.low, found.high) == (0.3025, 11.7975)
    assert re.search(r"percentile 2\.5 +0\.3025 +0\.10 to 0\.70", str(found))


def test_each_group_has_its_own_and_a_small_one_takes_those_of_all(tmp_path):
    age = np.repeat([20, 40, 80], [1000, 990, 10])
    frame = pl.DataFrame({"x": (SKEWED + age / 10).round(2), "age": age})
    found = mw.limits(frame, feature="x", by={"age": [40, 80]}, percentiles=True)
    assert list(found.groups) == ["< 40", "40 to < 80"]
    assert_as_the_twin(found.groups["40 to < 80"], frame["x"].to_numpy()[age == 40])
    assert [notice.code for notice in found.notices] == ["pooled_cut"]
    found.save(path := tmp_path / "limits.json")
    new = pl.DataFrame({"x": [4.0, 4.0, 4.0], "age": [39, 40, 80]})
    assert list(mw.load(path).predict(new)) == ["within", "beyond", "within"]
    assert not mw.watch(path, frame.with_columns(week=1), batch="week").alarms
    moved = frame.with_columns(pl.col("x") + 3 * (age == 20), week=1)
    assert {alarm.part for alarm in mw.watch(path, moved, batch="week").alarms} == {"age < 40"}


@pytest.mark.parametrize("percentiles", [False, True])
@pytest.mark.parametrize(
    ("below", "low"), [(18, None), (4, r"percentile 2\.5 +[\d.]+ +reaches beyond what was measured")]
)
def test_no_figure_is_given_for_readings_below_the_instruments_range(tmp_path, below, low, percentiles):
    cells = ["<0.2"] * below + [f"{value:.2f}" for value in SKEWED[below:300]]
    (path := tmp_path / "crp.csv").write_text("\n".join(["crp", *cells]))
    found = mw.limits(path, feature="crp", percentiles=percentiles)
    assert "percentile 97.5" in str(found)
    assert re.search(low, str(found)) if low else found.percentiles.low is None
