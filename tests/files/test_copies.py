"""One table under two names is refused, and files that are alike by chance or by plan are not."""

from datetime import date, timedelta
from pathlib import Path

import numpy as np
import polars as pl
import pyreadstat
import pytest

from maxwidth._files import opening
from maxwidth._sources.repeats import contained, copied

FIT = "--feature x --label y --json"
TWICE = "share rows, which would count twice"


def patients(rows=120, seed=0, decimals=3):
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=rows)
    return pl.DataFrame({"x": (rng.normal(size=rows) + 2 * y + 5).round(decimals), "y": y})


def fit(cli, first, second, more=""):
    first.write_csv("a.csv")
    second.write_csv("b.csv")
    return cli(f"fit a.csv b.csv {FIT} {more}")


@pytest.mark.parametrize("decimals", [0, 1, 3])
@pytest.mark.parametrize(
    "again",
    [
        pl.DataFrame.clone,
        lambda rows: rows.select("y", "x").sort("x"),
        lambda rows: rows[30:70],
        lambda rows: pl.concat([patients(50, 1), rows]),
    ],
    ids=["copy", "reordered", "part", "more"],
)
def test_a_copy_is_refused(cli, again, decimals):
    rows = patients(decimals=decimals)
    assert f"a.csv and b.csv {TWICE}" in fit(cli, rows, again(rows)).error


@pytest.mark.parametrize(
    "again",
    [
        lambda rows: rows.sample(30, seed=0, shuffle=True),
        lambda rows: pl.concat([rows[60:], patients(60, 1)]),
    ],
    ids=["sample", "overlap"],
)
def test_part_of_a_copy_is_refused_where_the_readings_are_fine(cli, again):
    assert TWICE in fit(cli, patients(), again(patients())).error


def test_a_corrected_copy_and_a_renumbered_one_are_refused(cli):
    rows = patients().with_row_index("id")
    assert TWICE in fit(cli, rows, rows.with_columns(y=(pl.col("y") + (pl.col("id") < 3)) % 2)).error
    assert TWICE in fit(cli, patients().with_row_index(""), patients().sort("x").with_row_index("")).error


def test_a_copy_of_two_columns_of_yes_and_no_is_refused(cli):
    rows = patients().with_columns(x=(pl.col("x") > 6).cast(int))
    assert TWICE in fit(cli, rows, rows).error
    tally = rows.group_by("x", "y").len()
    assert TWICE in fit(cli, tally, tally.reverse(), "--counts len").error


def test_a_copy_in_another_format_is_refused(cli):
    days = [date(2024, 1, 1) + timedelta(day) for day in range(120)]
    rows = patients().with_columns(day=pl.Series(days), share=pl.col("x") / 100, well=pl.col("y") == 0)
    rows.write_excel("a.xlsx", column_formats={"share": "0.0%"})
    spelt = rows.with_columns(share=pl.format("{}%", "x"))
    spelt.write_csv("b.csv", separator=";", decimal_comma=True, float_precision=4, date_format="%d.%m.%Y")
    assert TWICE in cli(f"fit a.xlsx b.csv {FIT}").error
    patients().cast({"x": pl.Float32}).write_parquet("c.parquet")
    pyreadstat.write_sav(patients().to_pandas(), "d.sav")
    assert TWICE in cli(f"fit c.parquet d.sav {FIT}").error


@pytest.mark.parametrize(
    "command",
    [
        "panel {} --label y",
        "grade {} --feature x --label y --order 0 --order 1",
        "certify {} --feature x --label y --above 6",
    ],
)
def test_every_command_that_gives_a_guarantee_refuses(cli, command):
    patients().write_csv("a.csv")
    patients().write_csv("b.csv")
    assert TWICE in cli(command.format("a.csv b.csv")).error


def test_predict_calls_each_row_that_it_is_given(cli):
    assert fit(cli, patients(), patients(seed=1), "--save rule.json").status == 0
    Path("b.csv").write_bytes(Path("a.csv").read_bytes())
    done = cli("predict rule.json a.csv b.csv")
    assert (len(done.out.splitlines()), done.err) == (241, "")


def test_a_large_copy_is_refused(cli, monkeypatch):
    monkeypatch.setattr(opening, "LARGE_BYTES", 100)
    wide = patients().with_columns(pl.lit(1).alias(f"c{index}") for index in range(20))
    assert TWICE in fit(cli, wide, wide.reverse()).error
    assert fit(cli, wide, wide.with_columns(c0=2)).status == 0


def test_files_that_follow_one_plan_are_read(cli):
    doses = pl.DataFrame({"x": range(100)})
    first, second = (doses.with_columns(y=pl.col("x") > cut) for cut in (60, 62))
    assert fit(cli, first, second).status == 0
    first, second = (patients(500, seed, 0).with_row_index("id") for seed in (0, 1))
    assert fit(cli, first, second).status == 0
    first, second = (patients(500, seed, 2).group_by("x", "y").len() for seed in (0, 1))
    assert fit(cli, first, second, "--counts len").status == 0


@pytest.mark.parametrize("order", [np.asarray, np.sort])
@pytest.mark.parametrize(
    ("kinds", "sizes"),
    [(4, [30] * 20), (10, [10] * 100), (10, [8, 8]), (12, [5, 20, 100, 1000]), (200, [10, 50, 3000])],
)
def test_coarse_readings_are_not_taken_for_copies(kinds, sizes, order):
    files = np.repeat(np.arange(len(sizes)), sizes)
    for seed in range(10):
        rng = np.random.default_rng(seed)
        marks = np.concatenate([order(rng.integers(kinds, size=size)) for size in sizes])
        assert (contained(marks, files), copied(marks, files)) == (None, None)
