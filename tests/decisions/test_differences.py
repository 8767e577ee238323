"""The tests that groups differ."""

import numpy as np
import polars as pl
import pytest
from scipy.stats import chi2_contingency, norm

import maxwidth as mw
from maxwidth._analyses.groups.differences import _same_auc
from maxwidth._tally.tally import Tally

RULE = mw.Rule.where(above=0.7, feature="x")


def sites(shifts, rows=150):
    rng = np.random.default_rng(3)
    y, site = rng.integers(0, 2, rows * len(shifts)), np.repeat(np.arange(len(shifts)), rows)
    return pl.DataFrame({"x": rng.normal(y * np.array(shifts)[site]), "y": y, "site": site})


def test_two_aucs_are_compared_by_the_z_test_of_their_logits():
    found = mw.certify(RULE, sites([1.8, 0.6]), label="y", by="site").differences
    areas = np.array([auc.value for auc in found.aucs.values()])
    errors = np.array([np.ptp(auc.interval) / 2 / norm.ppf(0.975) for auc in found.aucs.values()])
    z = np.ptp(np.log(areas / (1 - areas))) / np.hypot(*(errors / (areas * (1 - areas))))
    assert found.p_values["auc"] == pytest.approx(2 * norm.sf(z))
    assert found.p_values["auc"] < 0.001


def test_the_shares_are_compared_by_pearsons_test():
    found = mw.certify(RULE, sites([1.8, 0.6]), label="y", by="site")
    table = np.array([(one.tp, one.fn) for one in found.groups.values()])
    statistic = chi2_contingency(table, correction=False).statistic * (1 - 1 / table.sum())
    assert found.differences.p_values["sensitivity"] == pytest.approx(2 * norm.sf(statistic**0.5))


def test_many_small_groups_with_one_high_auc_seldom_seem_to_differ():
    """On the AUC's own scale, they would in 17% of samples."""
    rng, positive = np.random.default_rng(0), np.arange(40) < 10

    def group():
        x = rng.normal(1.81 * positive)
        order = np.argsort(x)
        return Tally.of_groups(x[order], x[order], positive[order], np.ones(40))

    p_values = [_same_auc([group() for _ in range(10)]) for _ in range(400)]
    assert 0.02 < np.mean([p_value < 0.05 for p_value in p_values if p_value is not None]) < 0.08


@pytest.mark.parametrize(
    "analysis", [mw.fit_by, lambda frame, feature, **given: mw.certify(RULE, frame, **given)]
)
def test_clusters_leave_no_test_and_no_interval(analysis):
    frame = sites([1.5, 1.5]).with_columns(patient=pl.int_range(300) // 3)
    found = analysis(frame, feature="x", label="y", by="site", cluster="patient").differences
    assert {*found.p_values.values(), *(auc.interval for auc in found.aucs.values())} == {None}
