"""The likelihood ratios, Youden's J and F1: the exact chance that some cut breaks a limit, and the level of each."""

import math
from functools import cache
from itertools import product

import numpy as np
import pytest
from scipy.special import ndtri
from scipy.stats import binom

import exact
import maxwidth as mw
import naive
from maxwidth._bounds import mixtures, one_cut_overlap
from maxwidth._bounds.one_cut_error import FOR_FEW_ERRORS, FOR_MANY_ERRORS
from maxwidth._bounds.one_cut_overlap import least_overlap, most_overlap
from maxwidth._bounds.prevalences import prevalences

DELTA = 0.4
NAMES = ("lr_positive", "lr_negative", "youden", "f1")
MARGINS = pytest.mark.parametrize("margin", [0, 2])


@cache
def certificate(table, cuts=1, margin=0, delta=DELTA, **options):
    """With a margin, the wrong calls are rows on the right side of the cut but too near it."""
    x, rule = [9, -1, 1, -9] if margin else [9, 9, -9, -9], mw.Rule([0.0, 20.0, 40.0][:cuts], not cuts)
    return mw.certify(
        rule, x, [1, 0, 1, 0], counts=table, margin=margin, confidence=1 - delta, real=[-9], **options
    )


def limits_of(found, name):
    """The bound, and the interval's low and high ends. A limit that is not given is NaN, which nothing breaks."""
    figure = getattr(found, name)
    return np.array([figure.bound, *(figure.interval or (None, None))], dtype=float)


def by_calls(positives, negatives, limits):
    """The limits of every table with these classes, by its true and its false positives on the last two axes."""
    found = [
        [limits((tp, fp, positives - tp, negatives - fp)) for fp in range(negatives + 1)]
        for tp in range(positives + 1)
    ]
    return np.moveaxis(found, -1, 0)


def breaks(name, limits, truth):
    bound, low, high = limits
    return np.array([truth > bound if name == "lr_negative" else truth < bound, truth < low, truth > high])


def f1_of(overlap):
    return 2 * overlap / (1 + overlap)


def curves(name, prevalence, steps=60):
    """ROC curves, as falling (sensitivity, 1 - specificity), along which the figure stays the same.

    Every cut then has its own chance to break one limit. The last curve is that of classes that lie apart.
    """
    run = np.linspace(1 - 1e-9, 1e-9, steps)
    if name == "youden":
        return [(run * (1 - abs(j)) + max(j, 0), run * (1 - abs(j)) - min(j, 0)) for j in (-0.7, 0, 0.3, 0.7)]
    if name == "f1":
        odds, ends = (1 - prevalence) / prevalence, np.full(steps, 1e-9)
        alarms = {overlap: run * min(1, (1 / overlap - 1) / odds) for overlap in (0.1, 0.3, 0.5, 0.8)}
        level = [(overlap * (1 + odds * b), b) for overlap, b in alarms.items()]
        return [*level, (np.append(1 - ends, run), np.append(run, ends))]
    rays = [(run * min(ratio, 1), run / max(ratio, 1)) for ratio in (0.1, 0.4, 1, 2.5, 10)]
    return rays if name == "lr_positive" else [(1 - a[::-1], 1 - b[::-1]) for a, b in rays]


def some_cut_breaks(name, limits, curve, prevalence):
    """The probability, for each of the three limits. As the cut rises, each class's flagged rows are thinned."""
    inside, thinnings = np.zeros(limits.shape), []
    inside[:, -1, -1] = 1
    for rates, size in zip(curve, limits.shape[1:], strict=True):
        rows, kept = np.arange(size), np.minimum(1, rates / np.append(1, rates[:-1]))
        thinnings.append(binom.pmf(rows[:, None], rows, kept[:, None, None]))
    truths = naive.ratios(curve[0], 1 - curve[1], prevalence)[name]
    for of_positives, of_negatives, truth in zip(*thinnings, truths, strict=True):
        inside = of_positives @ inside @ of_negatives.T * ~breaks(name, limits, truth)
    return 1 - inside.sum(axis=(1, 2))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("sizes", "prevalence", "margin"), [((16, 16), 0.5, 0), ((6, 30), 0.1, 2), ((30, 6), 0.9, 0)], ids=str
)
def test_some_cut_breaks_a_certificate_and_each_end_of_its_interval_in_at_most_their_share(
    name, sizes, prevalence, margin
):
    options = {"direction": "higher", "prevalence": prevalence, "margin": margin}
    limits = by_calls(*sizes, lambda table: limits_of(certificate(table, **options), name))
    misses = np.max([some_cut_breaks(name, limits, one, prevalence) for one in curves(name, prevalence)], 0)
    shares = misses / (DELTA * 90 / 91 * np.array([1, 0.5, 0.5]))
    assert 0.01 < shares.min() <= shares.max() <= 1


@cache
def overlap_limits(positives, negatives):
    def limits(table):
        ends = least_overlap(*table, DELTA), most_overlap(*table, DELTA)
        return f1_of(np.array([ends[0], *ends]))

    return by_calls(positives, negatives, limits)


@pytest.mark.parametrize("prevalence", [0.1, 0.5, 0.9])
def test_some_cut_breaks_each_limit_on_f1_in_at_most_delta_when_no_prevalence_is_stated(prevalence):
    """So few rows break them in a small part of delta, so it is the twins that show a doubled delta."""
    rows = 22
    misses = [
        sum(
            binom.pmf(n, rows, prevalence)
            * some_cut_breaks("f1", overlap_limits(n, rows - n), one, prevalence)
            for n in range(rows + 1)
        )
        for one in curves("f1", prevalence, 30)
    ]
    worst = np.max(misses, axis=0)
    assert 0 < worst.min() <= worst.max() <= DELTA


@MARGINS
def test_a_held_out_f1_is_wrong_in_delta_of_samples(margin):
    """Given the rows that are positive or flagged, the errors among them are binomial."""
    rows, limits = 9, []
    for e in range(rows + 1):
        found = certificate((rows - e, e // 2, e - e // 2, e % 4), margin=margin, held_out=True)
        limits.append(limits_of(found, "f1"))
    bound, high, low = (1 - np.array(limits) / (2 - np.array(limits))).T
    misses = [exact.worst_miss(ends) for ends in (bound, high, 1 - low[::-1])]
    assert misses == pytest.approx([DELTA, DELTA / 2, DELTA / 2])


def test_the_rule_that_flags_every_row_breaks_the_limits_on_f1_in_exactly_their_share():
    rows = 9
    limits = np.array([limits_of(certificate((rows - e, e, 0, 0), 0), "f1") for e in range(rows + 1)])
    bound, high, low = (1 - limits / (2 - limits)).T
    misses = [exact.worst_miss(ends) for ends in (bound, high, 1 - low[::-1])]
    assert misses == pytest.approx(0.9 * DELTA * 0.01 / 2 * np.array([1, 0.5, 0.5]))


@pytest.mark.parametrize("name", NAMES)
def test_held_out_limits_from_both_classes_are_wrong_in_at_most_their_share(name):
    sizes, options = (12, 9), {"held_out": True, "prevalence": 0.2}
    limits = by_calls(*sizes, lambda table: limits_of(certificate(table, **options), name))
    rates = np.linspace(0.002, 0.998, 60)
    tp, fp = (binom.pmf(np.arange(size + 1), size, rates[:, None]) for size in sizes)
    misses = [
        breaks(name, limits, naive.ratios(rates[i], 1 - rates[j], 0.2)[name]) @ fp[j] @ tp[i]
        for i, j in product(range(len(rates)), repeat=2)
    ]
    shares = np.max(misses, axis=0) / (DELTA * np.array([1, 0.5, 0.5]))
    assert 0.01 < shares.min() <= shares.max() <= 1


def one_cut_limits(table, level, prevalence):
    """Each figure's low and high limit, written out with no mirrors."""
    tp, fp, fn, tn = table

    def ratio(above, below):
        weights, positives, negatives = mixtures.weights(sum(table), 0.45), tp + fn, fp + tn
        low = naive.solve((*weights, above, positives, below, negatives), -math.log(level))
        high = naive.solve((*weights, below, negatives, above, positives), -math.log(level))
        return math.exp(-low), math.exp(high)

    def both_rates(right, wrong, other_right, other_wrong, shapes):
        """The most that the two classes' error rates add up to. The first class is the smaller."""
        kept = mixtures.kept_mixture(right, right + wrong, *shapes[0])
        lost = mixtures.lost_mixture(other_wrong, other_right + other_wrong, *shapes[1])
        return mixtures.worst_loss(kept, lost, np.array([[1, 1, -math.log(level), 0]]))

    return {
        "lr_positive": ratio(tp, fp),
        "lr_negative": ratio(fn, tn),
        "youden": (
            1 - both_rates(tp, fn, tn, fp, FOR_FEW_ERRORS),
            both_rates(fn, tp, fp, tn, FOR_MANY_ERRORS) - 1,
        ),
        "f1": [f1_of(limit(*table, level, prevalence)) for limit in (least_overlap, most_overlap)],
    }


@MARGINS
@pytest.mark.parametrize("prevalence", [None, 0.1])
@pytest.mark.parametrize(
    ("table", "options", "read"),
    [
        ((180, 30, 20, 270), {"direction": "higher"}, 90 / 91),
        ((180, 30, 20, 270), {"direction": "inside"}, 0.96 * 0.19),
        ((180, 30, 20, 270), {}, 0.96 * 0.9),
        ((120, 120, 80, 180), {}, 0.48 * 0.9),
        ((80, 180, 120, 120), {}, 0.02 * 0.9),
    ],
    ids=str,
)
def test_accounting_one_cut_gives_each_limit_its_level(table, options, read, prevalence, margin):
    found = certificate(table, margin=margin, prevalence=prevalence, **options)
    assert margin or found.level == pytest.approx(DELTA * read)
    whole, halved = (one_cut_limits(table, found.level / ways, prevalence) for ways in (1, 2))
    for name in NAMES:
        assert limits_of(found, name) == pytest.approx([whole[name][name == "lr_negative"], *halved[name]])


def from_both_classes(rates, prevalence):
    """The limits that follow from a certificate at half of delta."""
    return from_both_rates(limits_of(rates, "sensitivity"), limits_of(rates, "specificity"), prevalence)


def from_both_rates(sensitivities, specificities, prevalence):
    at = [naive.ratios(*pair, prevalence) for pair in zip(sensitivities, specificities, strict=True)]
    return {name: [at[0][name], *sorted(end[name] for end in at[1:])] for name in NAMES}


@MARGINS
@pytest.mark.parametrize("options", [{"cuts": 2}, {"cuts": 3}, {"held_out": True}], ids=str)
def test_accounting_other_rules_spend_half_of_delta_on_each_class(options, margin):
    table, options = (1800, 900, 400, 2700), options | {"margin": margin}
    expected = from_both_classes(certificate(table, delta=DELTA / 2, **options), 0.1)
    for name in NAMES:
        assert limits_of(certificate(table, prevalence=0.1, **options), name) == pytest.approx(expected[name])
    for name in NAMES[:3]:
        assert limits_of(certificate(table, **options), name) == pytest.approx(expected[name])


@MARGINS
@pytest.mark.parametrize("cuts", [2, 3])
def test_accounting_f1_takes_the_predictive_bound_on_more_cuts(cuts, margin):
    def least(right, wrong, delta):
        share = 0.18 / (cuts * (cuts + 1))
        return naive.predictive_bound(right, wrong, 400, cuts, delta * share / naive.cuts_share(cuts), margin)

    overlaps = np.array([least(150, 110, DELTA), least(150, 110, DELTA / 2), 1 - least(110, 150, DELTA / 2)])
    assert 0 < overlaps.min() < overlaps.max() < 1
    assert limits_of(certificate((150, 70, 40, 140), cuts, margin), "f1") == pytest.approx(f1_of(overlaps))


def most_among_clusters(wrong, right, delta, held_out, others=None):
    """For clusters that are each all wrong or all right. With `others`, the rule picks these out from among those."""
    units = [wrong, right, others or 0]
    masses = np.repeat([1.0, 0, 0], units), np.repeat([0, 1.0, 0], units)
    if held_out:
        return naive.betting_bound(*masses, delta)
    if others is None:
        return naive.betting_bound_of_any_cut(*masses, delta * 90 / 91)
    picked = 1 - most_among_clusters(others, wrong + right, delta / 10, False)
    return naive.betting_bound_of_any_cut(*masses, 0.9 * delta * 90 / 91, picked)


def limits_among_clusters(right, wrong, delta, held_out, others=None):
    """As `limits_of`, for the share that is right."""
    bound, low = (1 - most_among_clusters(wrong, right, one, held_out, others) for one in (delta, delta / 2))
    return np.array([bound, low, most_among_clusters(right, wrong, delta / 2, held_out, others)])


@pytest.mark.parametrize("prevalence", [None, 0.1])
@pytest.mark.parametrize("options", [{"direction": "higher"}, {"held_out": True}], ids=str)
def test_accounting_clusters_of_copies_count_once_and_never_join_the_classes(options, prevalence):
    tp, fp, fn, tn = table = (40, 12, 19, 60)
    tables = np.repeat(np.diag([30, 1, 2, 7]), table, axis=0)
    rows = {"x": [9, 9, -9, -9] * len(tables), "y": [1, 0, 1, 0] * len(tables), "counts": tables.ravel()}
    rows |= {"cluster": np.repeat(range(len(tables)), 4), "prevalence": prevalence}
    found = mw.certify(mw.Rule([0.0], False), **rows, confidence=1 - DELTA, **options)
    held_out = "held_out" in options
    rates = (limits_among_clusters(*calls, DELTA / 2, held_out) for calls in ((tp, fn), (tn, fp)))
    expected = from_both_rates(*rates, 0.1)
    if prevalence is None:
        expected["f1"] = f1_of(limits_among_clusters(tp, fp + fn, DELTA, held_out, others=tn))
    for name in NAMES:
        assert limits_of(found, name) == pytest.approx(expected[name])


@pytest.mark.parametrize("positives", [0, 1, 80, 200])
def test_accounting_both_ends_of_a_cell_of_prevalences_get_the_most_room_in_it(positives):
    low, high, shares, room = prevalences(positives, 200, DELTA)
    starts, stops = shares.reshape(2, -1)
    assert [*starts, high] == [low, *stops]
    inside = np.linspace(starts, stops, 9)
    tails = np.minimum(binom.cdf(positives, 200, inside), binom.sf(positives - 1, 200, inside))
    needed = -np.log(0.9 * DELTA * (0.6 + 0.1 * np.minimum(1, 2 * tails) ** -0.75)).min(axis=0)
    assert room == pytest.approx(np.tile(needed, 2))


def brute_overlaps(table, delta, prevalence):
    """The least and the most overlap on a grid of the rates and prevalences that are not ruled out."""
    tp, fp, fn, tn = table
    rows, positives, rooms = sum(table), tp + fn, {prevalence: -math.log(delta)}
    if prevalence is None:
        low, high = (naive.upper_limit(size, rows, delta / 20) for size in (rows - positives, positives))
        shares = np.linspace(1 - low, high, 41)
        tails = np.minimum(binom.cdf(positives, rows, shares), binom.sf(positives - 1, rows, shares))
        evidence = 0.6 + 0.1 * np.minimum(1, 2 * tails) ** -0.75
        rooms = dict(zip(shares.tolist(), (-np.log(0.9 * delta * evidence)).tolist(), strict=True))

    def worst(kept, lost, shapes, cases):
        kept, lost = (
            mixtures.kept_mixture(kept, positives, *shapes[0]),
            mixtures.lost_mixture(lost, fp + tn, *shapes[1]),
        )
        return naive.worst_loss(kept, lost, cases)

    return (
        1
        - worst(
            tp, fp, one_cut_overlap._FOR_LEAST, [(1, 1 / p - 1, room, 1 / p - 1) for p, room in rooms.items()]
        ),
        worst(fn, tn, one_cut_overlap._FOR_MOST, [(p, 0, room, p - 1) for p, room in rooms.items()]),
    )


@pytest.mark.parametrize(
    ("table", "prevalence"),
    [
        *product([(90, 0, 0, 110), (5, 0, 1, 6)], [None, 0.05, 0.7]),
        *product([(50, 30, 40, 80), (4, 9, 6, 181)], [None, 0.05]),
        ((150, 15, 20, 5), 0.7),
        ((0, 7, 30, 50), 0.05),
    ],
    ids=str,
)
def test_twin_of_the_limits_on_the_overlap(table, prevalence):
    least, most = brute_overlaps(table, 0.05, prevalence)
    assert least - 0.01 <= least_overlap(*table, 0.05, prevalence) <= least
    assert most <= most_overlap(*table, 0.05, prevalence) <= most + 0.01


@pytest.mark.parametrize(
    ("table", "prevalence"),
    [
        *product([(50, 30, 40, 80), (4, 9, 6, 181), (0, 7, 30, 50)], [0.7]),
        *product([(150, 15, 20, 5), (0, 7, 30, 50), (9, 0, 3, 0)], [None, 0.05]),
    ],
    ids=str,
)
def test_the_limits_on_the_overlap_are_never_too_tight_where_a_rate_beats_the_observed(table, prevalence):
    """The worst loss has few cells and no tangents on that side, so here the limits can be loose by over 0.01."""
    least, most = brute_overlaps(table, 0.05, prevalence)
    assert least_overlap(*table, 0.05, prevalence) <= least
    assert most <= most_overlap(*table, 0.05, prevalence)


@pytest.mark.parametrize("prevalence", [None, 0.01])
@pytest.mark.parametrize("shares", [(4, 1, 2, 3), (1, 30, 1, 900), (1, 6, 9, 1)], ids=str)
def test_on_a_trillion_rows_each_end_lies_beyond_that_of_a_fixed_rule_but_not_far(shares, prevalence):
    """So many rows make every figure normal, with the variance of the delta method."""
    cells = np.array(shares) / sum(shares)
    table = tuple(round(cell * 1e12) for cell in cells.tolist())

    def value(tp, fp, fn, tn):
        return naive.ratios(tp / (tp + fn), tn / (fp + tn), prevalence or (tp + fn) / (tp + fp + fn + tn))

    found = certificate(table, delta=0.05, direction="higher", prevalence=prevalence)
    for name in NAMES:
        slopes = np.array([value(*(cells + 1e-20j * step))[name].imag * 1e20 for step in np.eye(4)])
        reach = (limits_of(found, name)[1:] - value(*table)[name]) / math.sqrt(cells @ slopes**2 / 1e12)
        assert reach[0] < 0 < reach[1]
        assert -ndtri(0.025) < abs(reach).min() <= abs(reach).max() < 6
