"""`certify` sets a saved rule of any kind against what was saved with it."""

import re

import numpy as np
import polars as pl
import pytest
from scipy.stats import beta

import maxwidth as mw


def cohort(seed, shift=0.0, rows=1200):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=rows)
    truth = x + rng.normal(0, 0.6, rows)
    columns = {"x": x + shift, "y": truth > 0, "right": truth > -1, "grade": np.digitize(truth, [-0.5, 0.5])}
    survival = {"days": rng.exponential(100 * np.exp(-x)), "died": rng.random(rows) < 0.8}
    others = {
        "lost": 40.0 * (truth > 0),
        "site": rng.choice(["a", "b"], rows),
        "arm": rng.integers(3, size=rows),
    }
    return pl.DataFrame(columns | survival | others)


OLD, NEW = cohort(0), cohort(1, rows=900)
ONE, TIMED = {"feature": "x", "label": "y"}, {"feature": "x", "time": "days", "event": "died", "repeats": 99}
KINDS = {
    "sensitivity for a": lambda: mw.fit_by(OLD, **ONE, by="site"),
    "specificity for": lambda: mw.grade(OLD, feature="x", label="grade", order=[0, 1, 2]),
    "risk in band A": lambda: mw.risk_bands(OLD, **ONE),
    "hazard ratio": lambda: mw.fit_survival(OLD, **TIMED),
    "error among the accepted": lambda: mw.abstain(OLD, feature="x", label="right", max_error=0.1),
    "mean cost": lambda: mw.least_cost(OLD, 20, "lost", feature="x"),
    "share within": lambda: mw.limits(OLD, feature="x"),
}


@pytest.mark.parametrize("figure", KINDS)
def test_development_stands_beside_validation(figure):
    found = mw.certify(KINDS[figure](), NEW, held_out=True)
    assert re.search(rf"development +validation\n  rows +[\d,]+ +900\n(.*\n)*  {figure}", str(found))
    assert "In development, on " in found.to_html()


def test_limits_are_verified_on_good_rows_alone():
    saved = mw.limits(OLD, feature="x")
    within = int(NEW["x"].is_between(saved.low, saved.high).sum())
    for rows in (NEW, NEW["x"].to_numpy()):
        found = mw.certify(saved, rows, held_out=True)
        assert (found.low, found.high, found.beyond, found.broken) == (
            saved.low,
            saved.high,
            900 - within,
            (),
        )
        assert found.coverage == pytest.approx(beta.ppf(0.05, within, 900 - within + 1))
    assert mw.certify(saved, NEW).coverage < found.coverage


def test_limits_say_when_their_coverage_fails():
    saved, shifted = mw.limits(OLD, feature="x"), cohort(2, shift=1.5)
    for found in (mw.certify(saved, shifted), mw.certify(saved, shifted, label="y", pos_label=False)):
        assert "the share of good rows within was to be at least 95" in found.broken[0]
    at_one_site = NEW.with_columns(pl.col("x") + 2 * (pl.col("site") == "b"))
    [text] = mw.certify(mw.limits(OLD, feature="x", by="site"), at_one_site).broken
    assert text.startswith("For site b: The saved promise fails")


def test_verified_limits_are_watched_only_if_every_group_was_verified():
    saved = mw.limits(OLD, feature="x", by="site")
    verified = mw.certify(saved, NEW, held_out=True)
    [check] = [one for one in mw.watch(verified, NEW).checks if one.part == "site b"]
    assert check.high == pytest.approx(1 - verified.groups["b"].coverage)
    with pytest.raises(mw.InputError, match="lack some of their groups"):
        mw.watch(mw.certify(saved, NEW.filter(site="b")), NEW)


def test_limits_in_groups_are_judged_by_each_groups_own():
    def raised(rows, site):
        return rows.with_columns(pl.col("x") + 10 * (pl.col("site") == site))

    blank = NEW[:2].with_columns(site=pl.lit("c"), x=pl.lit(None, pl.Float64))
    found = mw.certify(
        mw.limits(raised(OLD, "a"), feature="x", by="site"), pl.concat([raised(NEW, "b"), blank])
    )
    assert "900 rows, with 900 beyond their group's limits" in str(found)
    assert re.search(r"share within for a +9.*% +0.0%", str(found))
    assert "group_skipped" in [one.code for one in found.notices]


def test_a_survival_cut_keeps_its_adjustment():
    saved = mw.fit_survival(OLD, **TIMED, adjust=["arm", "site"], categories="arm")
    assert list(mw.certify(saved, NEW, held_out=True).covariates) == list(saved.covariates)
    assert len(mw.certify(saved, NEW, held_out=True, adjust="arm").covariates) == 2
    for rows in (NEW.drop("arm"), NEW.filter(site="a")):
        lacking = mw.certify(saved, rows, held_out=True)
        assert not lacking.covariates
        assert "not_adjusted" in [one.code for one in lacking.notices]
    assert "The event was Death = True" in saved.to_html(names={"died": "Death"})


def test_a_band_of_a_score_expects_what_its_totals_do():
    found = mw.fit_score(OLD, label="y", features=["x", "site"])
    stated = found.rule.risks
    for band, risk in found.bands.table.select("band", "risk").rows():
        totals = [int(one) for one in re.findall(r"-?\d+", band)]
        assert stated[totals[0]] - 1e-12 <= risk <= stated[totals[-1]] + 1e-12
