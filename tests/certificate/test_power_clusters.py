"""Bounds for rows in clusters: each cluster is one unit, with its shares of wrong and right calls."""

import numpy as np
import pytest
from scipy.stats import binom

import exact
import maxwidth as mw
import naive
from maxwidth import theory
from no_claim import unless_no_cut_meets_the_target

DELTA = 0.4
RULE = mw.Rule([0.0], False)


def rows_of(tables):
    """The arguments for clusters with these (tp, fp, fn, tn)."""
    size = len(tables)
    rows = {"x": [9, 9, -9, -9] * size, "y": [1, 0, 1, 0] * size}
    return rows | {"counts": np.ravel(tables), "cluster": np.repeat(range(size), 4)}


def certificate(tables, **options):
    return mw.certify(RULE, **rows_of(tables), confidence=1 - DELTA, **options)


@pytest.mark.parametrize("clusters", [1, 9, 60])
def test_no_cut_breaks_the_bound_on_clusters_of_copies_in_more_than_its_share(clusters):
    """The clusters that are found are large, so a bound that counted rows would be far too high."""
    tables = ([(0, 0, 1, 0)] * e + [(50, 0, 0, 0)] * (clusters - e) + [(0, 0, 0, 3)] for e in range(clusters))
    limits = [1 - certificate(one, direction="higher").sensitivity.bound for one in tables]
    assert exact.crossing_probability(limits) <= DELTA * 90 / 91


@pytest.mark.parametrize("losses", [(0, 1), (0, 0.34), (0.01, 1), (0.1, 0.9), (0.6, 1)], ids=str)
@pytest.mark.parametrize("clusters", [1, 4, 25])
def test_a_held_out_bound_is_wrong_in_at_most_delta_on_clusters_of_two_kinds(clusters, losses):
    good, bad = losses
    limits = [
        theory.cluster_bound([bad] * e + [good] * (clusters - e), DELTA, True) for e in range(clusters + 1)
    ]
    miss = exact.worst_miss(np.clip((np.array(limits) - good) / (bad - good), 0, 1))
    assert (0.55 * DELTA if losses == (0, 1) and clusters == 1 else 0) <= miss <= DELTA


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


def mixed_tables():
    tables = np.random.default_rng(3).integers(0, [9, 3, 3, 9], (120, 4)) + np.array([0, 0, 0, 1])
    tables[:20, [0, 2]] = 0
    return tables


def masses(tables):
    """For each figure, each cluster's wrong mass and its right mass."""
    tp, fp, fn, tn = tables.T / tables.sum(axis=1)
    has = tp + fn > 0
    return {
        "sensitivity": (fn[has] / (tp + fn)[has], tp[has] / (tp + fn)[has]),
        "specificity": (fp / (fp + tn), tn / (fp + tn)),
        "error": (fp + fn, tp + tn),
        "flagged": (tp + fp, fn + tn),
        "ppv": (fp, tp),
        "npv": (fn, tn),
    }


def wrong_share(found, name):
    bound = getattr(found, name).bound
    return bound if name in ("error", "flagged") else 1 - bound


def test_twin_of_the_bounds_on_held_out_clusters():
    found = certificate(mixed_tables(), held_out=True)
    for name, (wrong, right) in masses(mixed_tables()).items():
        assert wrong_share(found, name) == pytest.approx(naive.betting_bound(wrong, right, DELTA))


@pytest.mark.parametrize(("direction", "share"), [("higher", 90 / 91), (None, 0.45)])
def test_twin_of_the_bounds_for_any_cut(direction, share):
    found, alpha = certificate(mixed_tables(), direction=direction), DELTA * share
    for name, (wrong, right) in masses(mixed_tables()).items():
        expected = naive.betting_bound_of_any_cut(wrong, right, alpha)
        if name in ("ppv", "npv"):
            called = 1 - naive.betting_bound_of_any_cut(1 - wrong - right, wrong + right, alpha / 10)
            expected = naive.betting_bound_of_any_cut(wrong, right, 0.9 * alpha, called)
        assert wrong_share(found, name) == pytest.approx(expected)
    missed = masses(mixed_tables())["sensitivity"][0]
    assert theory.cluster_bound(missed, alpha) == pytest.approx(wrong_share(found, "sensitivity"))


def test_accounting_each_class_of_clusters_spends_half_of_delta_at_a_stated_prevalence():
    found = certificate([(2, 0, 0, 5)] * 30 + [(0, 3, 7, 0)] * 4, direction="higher", prevalence=0.1)
    rate = 1 - theory.cluster_bound([0] * 30 + [1] * 4, DELTA * 90 / 91 / 2)
    for name, bound in naive.at_prevalence(rate, rate, 0.1).items():
        assert getattr(found, name).bound == pytest.approx(bound)


def test_accounting_the_classes_of_a_cluster_never_enter_one_bound():
    found = certificate(mixed_tables(), direction="higher")
    halved = mw.certify(RULE, **rows_of(mixed_tables()), confidence=1 - DELTA / 2, direction="higher")
    assert found.youden.bound == pytest.approx(halved.sensitivity.bound + halved.specificity.bound - 1)


@pytest.mark.parametrize("name", ["error", "ppv", "npv"])
def test_a_limit_at_a_stated_prevalence_is_on_the_figure_that_is_shown(name):
    """Half of the clusters have one positive, which is missed, and the others have many, which are found."""
    tables = [(0, 0, 1, 19)] * 500 + [(19, 1, 0, 0)] * 500
    figure = getattr(certificate(tables, direction="higher", prevalence=0.5), name)
    assert figure.interval[0] <= figure.observed <= figure.interval[1]
