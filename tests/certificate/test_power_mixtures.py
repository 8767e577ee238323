"""The limits that hold for every cut of one direction at once, and how a certificate shares delta among them."""

import math
from functools import cache
from itertools import product

import numpy as np
import pytest
from scipy.stats import binom

import exact
import maxwidth as mw
import naive
from maxwidth import theory
from maxwidth._bounds import mixtures, rays
from maxwidth._bounds.levels import share_of_cuts
from maxwidth._bounds.one_cut_error import FOR_FEW_ERRORS, FOR_MANY_ERRORS, error_bound
from maxwidth._bounds.prevalences import prevalences

DELTA = 0.4
SHAPES = pytest.mark.parametrize("shapes", [FOR_FEW_ERRORS, FOR_MANY_ERRORS], ids=["bad end", "good end"])


def certificate(table, x=(9, 9, -9, -9), rule=((0.0,), False), **options):
    return mw.certify(
        mw.Rule(*rule), x, [1, 0, 1, 0], counts=table, confidence=1 - DELTA, real=[-9], **options
    )


@pytest.mark.parametrize("rows", [1, 2, 11, 120])
@pytest.mark.parametrize("delta", [0.8, 0.01])
def test_some_ray_breaks_its_limit_in_exactly_delta_of_samples(rows, delta):
    limits = [theory.ray_bound(errors, rows, delta) for errors in range(rows)]
    assert exact.crossing_probability(limits) == pytest.approx(delta, rel=1e-7)


@pytest.mark.parametrize("margin", [0, 2])
@pytest.mark.parametrize("name", ["sensitivity", "specificity", "flagged"])
def test_some_cut_breaks_a_certificate_and_each_end_of_its_interval_in_exactly_their_share(name, margin):
    """With a margin, the rows that count against the figure are on its good side of the cut, but too near."""
    rows, limits = 12, []
    for e in range(rows + 1):
        table, x = {
            "sensitivity": ((rows - e, 0, e, 5), (9, 9, margin - 1, -9)),
            "specificity": ((5, e, 0, rows - e), (9, 1 - margin, -9, -9)),
            "flagged": ((e - e // 2, e // 2, 0, rows - e), (1 - margin, 1 - margin, -9, -9)),
        }[name]
        figure = getattr(certificate(table, x, direction="higher", margin=margin), name)
        low, high = figure.interval
        limits.append(
            (figure.bound, high, low) if name == "flagged" else (1 - figure.bound, 1 - low, 1 - high)
        )
    bound, high, low = np.array(limits).T
    misses = [exact.crossing_probability(ends[:-1]) for ends in (bound, high, 1 - low[::-1])]
    assert misses == pytest.approx(DELTA * 90 / 91 * np.array([1, 0.5, 0.5]))


@pytest.mark.parametrize("ppv", [0.05, 0.5, 0.9])
def test_some_cut_on_noise_breaks_the_ppv_limit_in_at_most_delta_of_samples(ppv):
    limit = cache(lambda right, wrong: theory.one_cut_predictive_bound(right, wrong, 80, DELTA))
    assert DELTA / 8 < exact.walk_crossing(80, ppv, lambda *calls: limit(*calls) > ppv) <= DELTA


@pytest.mark.parametrize(("positives", "negatives"), [(30, 30), (4, 150), (150, 4)])
def test_some_cut_on_noise_breaks_the_ratio_limit_in_at_most_delta_of_samples(positives, negatives):
    def crosses(tp, fp):
        return theory.ratio_bound(tp, fp, positives - tp, negatives - fp, DELTA) > 1

    assert 0 < exact.path_crossing(positives, negatives, crosses) <= DELTA


@SHAPES
@pytest.mark.parametrize("prevalence", [None, 0.5])
def test_some_cut_on_noise_breaks_the_error_limit_in_at_most_delta_of_samples(prevalence, shapes):
    rows = 24

    def miss(n):
        return exact.path_crossing(
            n,
            rows - n,
            lambda tp, fp: error_bound(tp, fp, n - tp, rows - n - fp, DELTA, prevalence, shapes) < 0.5,
        )

    assert 0 < sum(binom.pmf(n, rows, 0.5) * miss(n) for n in range(rows + 1)) <= DELTA


@SHAPES
@pytest.mark.parametrize("prevalence", [0.03, 0.249, 0.251, 0.5, 0.751, 0.97])
def test_some_cut_between_classes_that_lie_apart_breaks_the_error_limit_in_at_most_delta(prevalence, shapes):
    """A cut that is too high loses a ray of the positives, and one that is too low a ray of the negatives."""
    rows, miss = 30, 0
    for n in range(rows + 1):
        high = [error_bound(n - e, 0, e, rows - n, DELTA, None, shapes) / prevalence for e in range(n + 1)]
        low = [
            error_bound(n, e, 0, rows - n - e, DELTA, None, shapes) / (1 - prevalence)
            for e in range(rows - n + 1)
        ]
        holds = [
            (limits[-1] >= 1) * (1 - exact.crossing_probability(limits[:-1]) if limits[:-1] else 1)
            for limits in (high, low)
        ]
        miss += binom.pmf(n, rows, prevalence) * (1 - math.prod(holds))
    assert 0 < miss <= DELTA


@pytest.mark.parametrize("max_cuts", [0, 1, 2, 7])
def test_accounting_the_numbers_of_cuts_share_all_of_delta(max_cuts):
    assert sum(share_of_cuts(cuts, max_cuts) for cuts in range(max_cuts + 1)) == pytest.approx(1)


def test_accounting_so_do_those_of_a_range_and_of_a_search_with_no_most():
    assert sum(share_of_cuts(cuts, 2, True) for cuts in range(3)) == pytest.approx(1)
    assert 0.9999 < sum(map(share_of_cuts, range(10_000))) <= 1


@pytest.mark.parametrize(("positives", "negatives"), [(60, 5000), (5000, 60), (900, 900)])
def test_accounting_the_two_directions_and_a_misleading_auc_share_delta(positives, negatives):
    """By Hoeffding, the AUC errs by half the distance from a half to the threshold with the chance `misled`."""
    aucs = np.linspace(0, 1, 4001)
    levels = np.array([theory.direction_level(auc, positives, negatives, DELTA) for auc in aucs])
    least, half, full = levels[[0, 2000, -1]]
    assert set(levels) == {least, half, full}
    assert (np.diff(levels) >= 0).all()
    assert aucs[levels == half].min() == 0.5
    misled = math.exp(-2 * min(positives, negatives) * ((aucs[levels == full].min() - 0.5) / 2) ** 2)
    assert 0.999 * DELTA < full + least + misled <= DELTA
    assert 2 * half + misled + misled**4 <= DELTA


def test_accounting_the_prevalence_takes_a_tenth_of_delta_and_the_error_rates_the_rest():
    """At the observed prevalence the p-value is 1, so its evidence is 0.6 + 0.1."""
    low, high, _, room = prevalences(80, 200, DELTA)
    assert [binom.sf(79, 200, low), binom.cdf(80, 200, high)] == pytest.approx([DELTA / 20] * 2)
    assert math.exp(-room.max()) / 0.7 == pytest.approx(0.9 * DELTA)


def limits_at(table, level, prevalence):
    """Each figure's low and high limit for one cut, written out with no mirrors."""
    tp, fp, fn, tn = table

    def share(right, wrong):
        rows = right + wrong
        return 1 - rays.ray_bound(wrong, rows, level), rays.ray_bound(right, rows, level, rays.LARGE_SHARE)

    def predictive(right, wrong, of_right, of_wrong, prior):
        if prevalence is None:
            odds = (
                1 / rays.odds_bound(right, wrong, sum(table), level),
                rays.odds_bound(wrong, right, sum(table), level),
            )
        else:
            least = rays.ratio_bound(right, of_right, wrong, of_wrong, level)
            odds = least * prior, prior / rays.ratio_bound(wrong, of_wrong, right, of_right, level)
        return [one / (1 + one) for one in odds]

    prior = prevalence / (1 - prevalence) if prevalence else 1
    return {
        "error": (
            1 - error_bound(fn, tn, tp, fp, level, prevalence, FOR_MANY_ERRORS),
            error_bound(*table, level, prevalence),
        ),
        "sensitivity": share(tp, fn),
        "specificity": share(tn, fp),
        "ppv": predictive(tp, fp, tp + fn, fp + tn, prior),
        "npv": predictive(tn, fn, fp + tn, tp + fn, 1 / prior),
    }


@pytest.mark.parametrize("prevalence", [None, 0.1])
@pytest.mark.parametrize(
    ("table", "options", "share", "read"),
    [
        ((180, 30, 20, 270), {"direction": "higher"}, 90 / 91, 90 / 91),
        ((180, 30, 20, 270), {"max_cuts": 1}, 45 / 91, 0.96 * 90 / 91),
        ((180, 30, 20, 270), {"direction": "inside"}, 0.095, 0.96 * 0.19),
        ((180, 30, 20, 270), {}, 0.45, 0.96 * 0.9),
        ((150, 75, 50, 225), {}, 0.45, 0.96 * 0.9),  # only the AUC itself is clear
        ((120, 120, 80, 180), {}, 0.45, 0.48 * 0.9),
        ((80, 180, 120, 120), {}, 0.45, 0.02 * 0.9),
    ],
    ids=str,
)
def test_accounting_a_certificate_gives_each_limit_its_level(table, options, share, read, prevalence):
    found = certificate(table, prevalence=prevalence, **options)
    assert found.level == pytest.approx(DELTA * read)
    halved = limits_at(table, DELTA * read / 2, prevalence)
    for name, (low, high) in limits_at(table, DELTA * read, prevalence).items():
        assert getattr(found, name).bound == pytest.approx(high if name == "error" else low)
        assert getattr(found, name).interval == pytest.approx(halved[name])
    if prevalence:
        flagged = prevalence * halved["sensitivity"][1] + (1 - prevalence) * (1 - halved["specificity"][0])
    else:
        flagged = rays.ray_bound(table[0] + table[1], sum(table), DELTA * share, rays.ANY_SHARE)
    assert found.flagged.bound == pytest.approx(flagged)


def test_accounting_the_grid_bound_gets_half_for_each_direction_however_clear_the_auc():
    found = certificate((47, 2, 2, 48))
    assert found.level == pytest.approx(DELTA * 0.96 * 0.9)
    assert found.error.bound == pytest.approx(naive.search_bound(4, 99, 1, DELTA * 0.9 / naive.cuts_share(1)))


@pytest.mark.parametrize("rows", [1, 2, 3, 40, 10**9])
def test_accounting_the_weights_add_up_to_one_on_shifts_that_the_rows_allow(rows):
    for shape in (*FOR_FEW_ERRORS, *FOR_MANY_ERRORS, (rays.SMALL_SHARE,)):
        shifts, log_weights = mixtures.weights(rows, *shape)
        assert np.exp(log_weights).sum() == pytest.approx(1)
        assert shifts.max() <= rows


@pytest.mark.parametrize("counts", [(0, 3, 0, 1), (1, 1, 0, 1), (40, 55, 3, 70), (2500, 2600, 1200, 4000)])
@pytest.mark.parametrize("delta", [0.9, 1e-6])
def test_twin_of_solve_and_of_the_limits_that_it_gives(counts, delta):
    (right, positives, wrong, negatives), evidence = counts, -math.log(delta)
    weights = mixtures.weights(rows := positives + negatives, 0.45)
    for used in ((1, 1, 1, 1), (1, 1, 0, 0), (0, 0, 1, 1), (1, 0, 1, 0)):
        mixture = mixtures.Mixture(*weights, *np.where(used, counts, -1.0))
        assert mixtures.solve(mixture, evidence) == pytest.approx(naive.solve(mixture, evidence), abs=1e-9)
    assert rays.ratio_bound(*counts, delta) == pytest.approx(
        math.exp(-naive.solve((*weights, *counts), evidence))
    )
    assert rays.odds_bound(right, wrong, rows, delta) == pytest.approx(
        math.exp(naive.solve((*weights, right, -1, wrong, -1), evidence))
    )


@SHAPES
@pytest.mark.parametrize(
    "counts", [(0, 3, 0, 1), (5, 5, 6, 9), (30, 30, 0, 90), (40, 55, 3, 70), (700, 1500, 900, 2000)]
)
def test_twin_of_the_worst_loss(counts, shapes):
    kept, lost = (
        mixtures.kept_mixture(*counts[:2], *shapes[0]),
        mixtures.lost_mixture(*counts[2:], *shapes[1]),
    )
    cases = [(0.5, 0.5, 3.0, 0.0), (0.02, 0.98, 2.5, 0.0), (0.9, 0.1, 12.0, 0.0)]
    for some in (*([case] for case in cases), cases):
        brute = naive.worst_loss(kept, lost, some)
        assert brute <= mixtures.worst_loss(kept, lost, np.array(some)) <= 1.02 * brute


@SHAPES
@pytest.mark.parametrize("counts", [(5, 5, 9, 9), (0, 0, 2, 2), (40, 55, 3, 70), (9, 90, 88, 90)])
@pytest.mark.parametrize("room", [-2.0, 0.2, 3.0])
@pytest.mark.parametrize(("u", "v", "z"), [(0.3, 0.7, 0.0), (1.0, 4.0, 4.0), (0.3, 0.0, -0.7)])
def test_the_worst_loss_is_never_too_low_where_its_first_cell_decides_it(counts, room, shapes, u, v, z):
    """That cell is charged as if L were at its least, so with little room, or no right calls, it can be loose."""
    kept = mixtures.kept_mixture(*counts[:2], *shapes[0])
    lost, cases = mixtures.lost_mixture(*counts[2:], *shapes[1]), [(u, v, room, z)]
    assert naive.worst_loss(kept, lost, cases, 500) <= mixtures.worst_loss(kept, lost, np.array(cases))


def brute_error(table, delta, shapes):
    """The worst error over a grid of the prevalences that are not ruled out, for a table with fewer positives."""
    tp, fp, fn, tn = table
    rows, positives = sum(table), tp + fn
    low, high = (
        1 - naive.upper_limit(rows - positives, rows, delta / 20),
        naive.upper_limit(positives, rows, delta / 20),
    )
    room, cases = -math.log(0.9 * delta), []
    for p in np.linspace(low, high, 40).tolist():
        tails = naive.binomial_tail(positives, rows, p), naive.binomial_tail(rows - positives, rows, 1 - p)
        if 0.25 <= p <= 0.75:
            cases.append((p, 1 - p, room - math.log(0.6 + 0.1 * min(1, 2 * min(tails)) ** -0.75), 0))
    kept, lost = mixtures.kept_mixture, mixtures.lost_mixture
    regions = [(kept(tp, positives, *shapes[0]), lost(fp, fp + tn, *shapes[1]), cases)]
    if low < 0.25:
        regions.append((kept(tn, fp + tn, *shapes[2]), lost(fn, rows, *shapes[3]), [(1 - low, 1, room, 0)]))
    if high > 0.75:
        regions.append((kept(tp, positives, *shapes[2]), lost(fp, rows, *shapes[3]), [(high, 1, room, 0)]))
    return min(1, max(naive.worst_loss(*region) for region in regions))


@SHAPES
@pytest.mark.parametrize(
    "table", [(90, 0, 0, 110), (50, 30, 40, 80), (4, 9, 6, 181), (35, 3, 15, 147), (5, 0, 0, 6)]
)
def test_twin_of_the_error_limit(table, shapes):
    brute = brute_error(table, 0.05, shapes)
    for mirrored in (table, table[::-1]):
        assert brute <= error_bound(*mirrored, 0.05, None, shapes) <= 1.02 * brute


@pytest.mark.parametrize(
    ("table", "prevalence"), list(product([(90, 0, 0, 110), (50, 30, 40, 80)], [0.02, 0.7]))
)
def test_twin_of_the_error_limit_at_a_stated_prevalence(table, prevalence):
    tp, fp, fn, tn = table
    kept = mixtures.kept_mixture(tp, tp + fn, *FOR_FEW_ERRORS[0])
    lost = mixtures.lost_mixture(fp, fp + tn, *FOR_FEW_ERRORS[1])
    brute = naive.worst_loss(kept, lost, [(prevalence, 1 - prevalence, -math.log(0.05), 0)])
    for mirrored, stated in ((table, prevalence), (table[::-1], 1 - prevalence)):
        assert brute <= theory.one_cut_error_bound(*mirrored, 0.05, stated) <= 1.02 * brute
