"""Limits for rows in clusters: one row from each is independent, and the median over draws costs half of delta."""

import math

import numpy as np
import pytest
from scipy.stats import binom

import exact
import maxwidth as mw
import naive
from maxwidth import theory
from maxwidth._evidence.bases import clustered
from no_claim import unless_no_cut_meets_the_target

DELTA = 0.4
FIGURES = ("error", "sensitivity", "specificity", "ppv", "npv", "flagged")
RULE = mw.Rule([0.0], False)


def rows_of(tables):
    """The arguments for clusters with these (tp, fp, fn, tn)."""
    size = len(tables)
    rows = {"x": [9, 9, -9, -9] * size, "y": [1, 0, 1, 0] * size}
    return rows | {"counts": np.ravel(tables), "cluster": np.repeat(range(size), 4)}


def certificate(tables, **options):
    return mw.certify(RULE, **rows_of(tables), confidence=1 - DELTA, **options)


@pytest.mark.parametrize("clusters", [1, 9])
@pytest.mark.parametrize(("direction", "share"), [("higher", 90 / 91), (None, 0.45)])
def test_some_cut_breaks_the_limit_on_clusters_of_copies_in_half_of_its_share(clusters, direction, share):
    """The clusters that are found are large, so a limit that counted rows would be far too high."""
    tables = ([(0, 0, 1, 0)] * e + [(50, 0, 0, 0)] * (clusters - e) + [(0, 0, 0, 3)] for e in range(clusters))
    limits = [1 - certificate(one, direction=direction).sensitivity.bound for one in tables]
    assert exact.crossing_probability(limits) == pytest.approx(DELTA * share / 2)


@pytest.mark.parametrize("losses", [(0, 1), (0, 0.34), (0.01, 1), (0.1, 0.9), (0.6, 1)], ids=str)
@pytest.mark.parametrize("clusters", [1, 4, 25])
def test_a_held_out_limit_is_wrong_in_at_most_half_of_delta_on_clusters_of_two_kinds(clusters, losses):
    good, bad = losses
    limits = [
        theory.cluster_bound([bad] * e + [good] * (clusters - e), DELTA, True) for e in range(clusters + 1)
    ]
    miss = exact.worst_miss(np.clip((np.array(limits) - good) / (bad - good), 0, 1))
    assert miss == pytest.approx(DELTA / 2) if losses == (0, 1) else miss <= DELTA / 2


@pytest.mark.parametrize(("direction", "share"), [("higher", 1), (None, 0.48)])
def test_a_target_on_clusters_of_copies_is_missed_in_half_of_its_level(direction, share):
    """The fit gives up the value -9 whenever few enough clusters of positives lie there, and otherwise refuses."""
    options, fits = {"min_sensitivity": 0.6, "direction": direction, "confidence": 1 - DELTA}, {}
    for e in range(15):
        with unless_no_cut_meets_the_target():
            fits[e] = mw.fit(
                **rows_of([(0, 0, 1, 0)] * e + [(30, 0, 0, 2)] * (14 - e) + [(0, 0, 0, 1)]), **options
            )
    limit, *others = {fit.certificate.sensitivity.bound for fit in fits.values()}
    assert not others
    miss = sum(binom.pmf(e, 14, 1 - limit) for e, fit in fits.items() if fit.rule.predict([-9])[0] == 0)
    assert miss == pytest.approx(DELTA * share / 2)


@pytest.mark.parametrize(
    "options", [{"direction": "higher"}, {"held_out": True}, {"held_out": True, "prevalence": 0.1}], ids=str
)
def test_accounting_clusters_of_copies_have_the_limits_of_single_rows_at_half_of_delta(options):
    table = (40, 12, 9, 60)
    found = certificate(np.repeat(np.diag([30, 1, 2, 7]), table, axis=0), **options)
    single = mw.certify(RULE, [9, 9, -9, -9], [1, 0, 1, 0], counts=table, confidence=1 - DELTA / 2, **options)
    for name in FIGURES:
        one, other = getattr(found, name), getattr(single, name)
        assert (one.observed, one.bound, *one.interval) == pytest.approx(
            (other.observed, other.bound, *other.interval)
        )


def test_accounting_each_class_of_clusters_spends_a_quarter_of_delta_at_a_stated_prevalence():
    found = certificate([(2, 0, 0, 5)] * 30 + [(0, 3, 7, 0)] * 4, direction="higher", prevalence=0.1)
    rate = 1 - theory.ray_bound(4, 34, DELTA * 90 / 91 / 4)
    for name, bound in naive.at_prevalence(rate, rate, 0.1).items():
        assert getattr(found, name).bound == pytest.approx(bound)


def test_twin_of_the_limits_at_the_mean_count_rounded_up():
    tables = np.random.default_rng(3).integers(0, [9, 3, 3, 9], (30, 4)) + np.array([0, 0, 0, 1])
    tables[:5, [0, 2]] = 0
    found, (tp, fp, fn, tn) = certificate(tables, held_out=True), tables.T
    for wrong, rows, limit in (
        (fn, tp + fn, 1 - found.sensitivity.bound),
        (fp, fp + tn, 1 - found.specificity.bound),
        (fp + fn, tp + fp + fn + tn, found.error.bound),
        (tp + fp, tp + fp + fn + tn, found.flagged.bound),
    ):
        means = wrong[rows > 0] / rows[rows > 0]
        assert limit == pytest.approx(naive.upper_limit(math.ceil(sum(means)), len(means), DELTA / 2))
        assert limit == pytest.approx(theory.cluster_bound(means, DELTA, held_out=True))
        assert theory.cluster_bound(means, DELTA) == theory.ray_bound(
            math.ceil(sum(means)), len(means), DELTA / 2
        )


@pytest.mark.parametrize("seed", range(4))
def test_twin_of_the_median_over_draws(seed):
    """A drawn row is wrong with a chance of 0.3. The median of 101 draws is near that of all of them."""
    rows = rows_of([(7, 3, 0, 0)] * 50 + [(0, 0, 0, 1)] * 9)
    found = mw.fit(**rows, seed=seed, direction="higher", confidence=1 - DELTA)
    least, most = (
        theory.one_cut_predictive_bound(50 - wrong, wrong, 59, DELTA * 45 / 91)
        for wrong in binom.ppf([0.65, 0.35], 50, 0.3).astype(int).tolist()
    )
    assert least <= found.certificate.ppv.bound * exact.ROUNDING
    assert found.certificate.ppv.bound <= most * exact.ROUNDING


@pytest.mark.parametrize("name", ["error", "ppv", "npv"])
def test_a_limit_at_a_stated_prevalence_is_on_the_figure_that_is_shown(name):
    """Half of the clusters have one positive, which is missed, and the others have many, which are found."""
    tables = [(0, 0, 1, 19)] * 500 + [(19, 1, 0, 0)] * 500
    figure = getattr(certificate(tables, direction="higher", prevalence=0.5), name)
    assert figure.interval[0] <= figure.observed <= figure.interval[1]


def test_the_rank_among_the_draws_pays_for_the_rules_that_are_tried():
    chance = np.linspace(0, 1, 2001)
    one_fails = binom.sf(clustered._RANK - 1, clustered._DRAWS, chance)
    assert (np.minimum(1, clustered.MOST_RULES_TRIED * one_fails) <= 2 * chance).all()
