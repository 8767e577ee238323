"""The limits from one class, a budget, grades, groups and Matthews' correlation, on populations that are known."""

import math

import numpy as np
import polars as pl
import pytest
from scipy.stats import beta, norm

import maxwidth as mw
from exact import ROUNDING


@pytest.mark.parametrize("direction", ["inside", "lower", "higher"])
@pytest.mark.parametrize("rows", [93, 200, 1000])
def test_the_exact_chance_that_limits_hold_too_little(direction, rows):
    """Between two order statistics that are j ranks apart lies a share of the population that is Beta(j, n + 1 - j)."""
    found = mw.limits(np.arange(1, rows + 1), coverage=0.95, direction=direction)
    apart = (found.high or rows + 1) - (found.low or 0)
    assert found.coverage >= 0.95
    assert 0.05 / ROUNDING <= beta.cdf(found.coverage, apart, rows + 1 - apart) <= 0.05 * ROUNDING


@pytest.mark.parametrize("direction", ["inside", "lower", "higher"])
@pytest.mark.parametrize("clustered", [False, True])
@pytest.mark.parametrize("margin", [0, 0.3])
@pytest.mark.parametrize("decimals", [1, 12])
def test_limits_recounted_with_ties_counts_and_unequal_clusters(direction, clustered, margin, decimals):
    """The large clusters lie in the middle, so weighing rows and not clusters would pull the limits in."""
    for seed in range(20):
        rng = np.random.default_rng(seed)
        x, cluster = rng.normal(size=300).round(decimals), rng.integers(0, 200, 300) if clustered else None
        counts = np.where(np.abs(x) < 0.5, 9, rng.integers(1, 3, 300))
        found = mw.limits(
            x,
            coverage=0.8,
            confidence=0.7,
            direction=direction,
            margin=margin,
            counts=counts,
            cluster=cluster,
        )
        weights = counts / np.bincount(cluster, counts)[cluster] if clustered else counts
        lost, both = recount(found.rule, "beyond", x, margin, weights), direction == "inside"
        delta = 0.15 / (lost + 1 if both else 1) if clustered else 0.3
        gaps = lost + 1 + both
        assert beta.sf(1 - found.coverage, gaps, round(weights.sum()) + 1 - gaps) <= delta * ROUNDING


def recount(rule, call, x, margin, weights):
    """The weight, rounded up, of the rows that get this call or are within the margin of it."""
    shifted = [rule.predict(x + sign * margin * (1 - 1e-9)) == call for sign in (-1, 1)]
    return math.ceil(weights @ np.any(shifted, axis=0) - 1e-9)


@pytest.mark.parametrize(("sign", "direction"), [(1, "higher"), (-1, "lower"), (-1, None)])
@pytest.mark.parametrize("targets", [{}, {"min_sensitivity": 0.2}])
@pytest.mark.parametrize("margin", [0, 0.05])
def test_a_budget_recounted(sign, direction, targets, margin):
    for seed in range(5):
        rng = np.random.default_rng(seed)
        x = rng.random(300)
        options = {"confidence": 0.7, "direction": direction, "margin": margin} | targets
        found = mw.fit(sign * x, rng.random(300) < x, max_flagged=0.4, **options)
        flagged = recount(found.rule, True, sign * x, margin, np.ones(300))
        delta = 0.3 / (1 + len(targets)) / (1 if direction else 2)
        assert beta.sf(found.certificate.flagged.bound, flagged + 1, 300 - flagged) <= delta * ROUNDING


@pytest.mark.parametrize(("options", "ways"), [({}, 2), ({"min_sensitivity": 0.7}, 4), ({"holdout": 0.5}, 4)])
def test_joint_limits_share_delta_among_own_and_pooled_cuts(options, ways):
    y, site = np.tile([0, 1], 108), np.repeat(["large", "small"], [200, 16])
    x = 3 * y + np.random.default_rng(0).normal(size=216)
    frame, options = pl.DataFrame({"x": x, "y": y, "site": site}), options | {"direction": "higher"}
    found = mw.fit_by(frame, feature="x", label="y", by="site", joint=True, confidence=0.7, **options)
    own = mw.fit(x[:200], y[:200], confidence=1 - 0.3 / ways, **options).certificate
    pooled = mw.certify(found.rule.pooled, x[200:], y[200:], confidence=1 - 0.3 / ways, direction="higher")
    assert list(found.fits) == ["large"]
    for name, alone in {"large": own, "small": pooled}.items():
        assert found.certificates[name].sensitivity.bound == pytest.approx(alone.sensitivity.bound)


def often(wrong, runs, delta=0.3):
    """The share of runs that are wrong, less three standard errors."""
    return (
        np.mean([wrong(np.random.default_rng(seed)) for seed in range(runs)])
        - 3 * (delta * (1 - delta) / runs) ** 0.5
    )


@pytest.mark.parametrize("direction", ["inside", "lower"])
@pytest.mark.parametrize("copies", [1, 5])
def test_simulated_limits_with_a_margin_and_with_clusters(direction, copies):
    def wrong(rng):
        x, cluster = (
            np.repeat(rng.random(60), copies),
            np.repeat(np.arange(60), copies) if copies > 1 else None,
        )
        found = mw.limits(x, coverage=0.8, confidence=0.7, direction=direction, margin=0.05, cluster=cluster)
        return found.high - 0.05 - (0 if found.low is None else found.low + 0.05) < found.coverage

    assert often(wrong, 600) <= 0.3 / (1 if copies == 1 else 2)


@pytest.mark.parametrize("margin", [0, 0.02])
@pytest.mark.parametrize("direction", ["higher", None])
def test_a_simulated_budget(margin, direction):
    def wrong(rng):
        x = rng.random(150)
        found = mw.fit(
            x, rng.random(150) < 0.9 * x, max_flagged=0.2, confidence=0.7, direction=direction, margin=margin
        )
        share = found.rule.cuts[0] if found.rule.starts_positive else 1 - found.rule.cuts[0]
        assert found.certificate.flagged.bound <= 0.2
        return share + margin > found.certificate.flagged.bound

    assert often(wrong, 500) <= 0.3


def test_simulated_grades():
    def wrong(rng):
        y = rng.integers(0, 3, 150)
        found = mw.grade(
            y + rng.normal(size=150),
            y,
            order=[0, 1, 2],
            confidence=0.7,
            direction="higher",
            method="min-error",
        )
        cuts = found.rule.boundary(2).cuts
        return len(cuts) and norm.sf(cuts[0] - 2) < found.boundaries[2].sensitivity.bound

    assert often(wrong, 300) <= 0.3


@pytest.mark.parametrize("options", [{"min_sensitivity": 0.7}, {}])
def test_simulated_groups_hold_at_once_only_if_asked(options):
    def wrong(rng, joint=True):
        y, site = np.tile([0, 1], 300), np.arange(600) // 100
        frame = pl.DataFrame({"x": 2 * y + site + rng.normal(size=600), "y": y, "site": site})
        found = mw.fit_by(
            frame,
            feature="x",
            label="y",
            by="site",
            joint=joint,
            confidence=0.7,
            direction="higher",
            **options,
        )
        return any(
            norm.sf(one.rule.cuts[0] - 2 - site) < one.certificate.sensitivity.bound
            for site, one in found.fits.items()
        )

    assert often(wrong, 100) <= 0.3
    assert not options or often(lambda rng: wrong(rng, False), 100) > 0.3


@pytest.mark.parametrize("held_out", [True, False])
def test_simulated_matthews_correlation(held_out):
    def wrong(rng):
        y = rng.random(200) < 0.3
        x = y + rng.normal(size=200)
        rule = (
            mw.Rule([0.7], False)
            if held_out
            else mw.fit(x, y, objective="mcc", direction="higher", method="min-error").rule
        )
        tp, fp = 0.3 * norm.sf(rule.cuts[0] - 1), 0.7 * norm.sf(rule.cuts[0])
        truth = (tp - 0.3 * (tp + fp)) / (0.21 * (tp + fp) * (1 - tp - fp)) ** 0.5
        return truth < mw.certify(rule, x, y, held_out=held_out, confidence=0.7).mcc.bound

    assert often(wrong, 200) <= 0.3


def test_matthews_correlation_takes_three_limits_at_a_third_of_delta():
    rows = mw.Rule([0.5], False), [0, 1, 0, 1], [0, 0, 1, 1]
    found, parts = (
        mw.certify(*rows, counts=[90, 10, 20, 80], held_out=True, confidence=level) for level in (0.7, 0.9)
    )
    assert found.mcc.bound == pytest.approx(
        (parts.youden.bound * (parts.ppv.bound + parts.npv.bound - 1)) ** 0.5
    )
