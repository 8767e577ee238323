"""The routes that spare a sort, against the plain one."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import maxwidth as mw
import naive
from maxwidth._columns.labels import name_classes
from maxwidth._columns.margin import Margin
from maxwidth._rules.cuts import segments_of
from maxwidth._sources import arrays as array_source
from maxwidth._tally import binning, dealing
from maxwidth._tally.between import count_between
from maxwidth._tally.clusters import dense_ranks
from maxwidth._tally.hashing import hashed_tally
from maxwidth._tally.rows import read_rows
from maxwidth._tally.sorting import sorted_tally
from maxwidth._tally.tally import MOST_CELLS
from samples import awkward_floats, normals, samples

huge_integers = st.sampled_from([-(2**63), 2**60, 2**60 + 1, 2**60 + 2, 2**61, 2**63 - 1])


def cells(tally):
    return [(low, *rows) for low, rows in zip(tally.low.tolist(), tally.cell_rows().tolist(), strict=True)]


@given(samples(awkward_floats) | samples(huge_integers))
def test_hashing_counts_each_value(sample):
    x, y, _ = sample
    assert cells(hashed_tally(read_rows(x, y, name_classes))) == naive.tally(x, y)


@pytest.mark.parametrize("extra", [0, 1])
def test_hashing_takes_exactly_as_many_values_as_a_fit_keeps(extra):
    x = np.append(-0.0, np.repeat(np.arange(MOST_CELLS + extra, dtype=float), 9))
    assert (hashed_tally(read_rows(x, x % 2, name_classes)) is None) == bool(extra)


@given(
    samples(st.floats(-9, 9) | st.sampled_from([1.0, 1.001, 1.002]), 20)
    | samples(awkward_floats)
    | samples(huge_integers),
    st.randoms(),
    st.sampled_from([1, 1 / 4]),
)
def test_bins_count_their_rows_and_split_into_them(sample, random, crowded):
    x, y, _ = sample
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(binning, "MOST_IN_A_CELL", crowded)
        binned = binning.Bins(read_rows(x, y, name_classes), 2)
    tally = binned.tally
    bins = [
        [cell for cell in naive.tally(x, y) if low <= cell[0] <= high]
        for low, high in zip(tally.low.tolist(), tally.high.tolist(), strict=True)
    ]
    summed = [(part[0][0], sum(cell[1] for cell in part), sum(cell[2] for cell in part)) for part in bins]
    assert (cells(tally), tally.rows) == (summed, len(x))
    assert (tally.sizes()[tally.coarse] <= crowded * len(x)).all()
    wanted = np.array([index == 0 or random.random() < 0.5 for index in range(len(bins))])
    split = [part if chosen else [whole] for part, whole, chosen in zip(bins, summed, wanted, strict=True)]
    finer = tally.refined(wanted, sorted_tally(binned.rows_in(tally.low[wanted])))
    assert cells(finer) == [cell for part in split for cell in part]


def test_bins_part_rows_that_all_lie_in_crowded_bins():
    x = np.array([1.0, 1 + 2**-52, -4.0, -4 + 2**-50])
    tally = binning.Bins(read_rows(x, [0, 1, 0, 1], name_classes), 2, most=1).tally
    assert cells(tally) == naive.tally(x, [0, 1, 0, 1])


def test_bins_sum_counts_and_weights_alike_in_any_order():
    rng = np.random.default_rng(0)
    columns = (
        rng.lognormal(size=3000),
        rng.random(3000) < 0.4,
        rng.integers(1, 9, 3000),
        rng.lognormal(size=3000),
    )
    rows, backwards = (
        read_rows(x, y, name_classes, *more) for x, y, *more in (columns, [one[::-1] for one in columns])
    )
    tally, other, exact = binning.Bins(rows).tally, binning.Bins(backwards).tally, sorted_tally(rows)
    ends = np.append(0, np.searchsorted(exact.low, tally.high, side="right"))
    assert not tally.exact
    for own, same, plain in zip(tally.totals, other.totals, exact.totals, strict=True):
        assert own.tolist() == same.tolist()
        assert own == pytest.approx(plain[ends], rel=1e-13)


SHAPES = {
    "normal": lambda x, y, rng: x,
    "range": lambda x, y, rng: (x - 2 * y) * (3 - 2 * y),
    "separable": lambda x, y, rng: x + 20 * y,
    "noise": lambda x, y, rng: rng.permutation(x),
    "skewed": lambda x, y, rng: np.exp(3 * x),
    "half zeros": lambda x, y, rng: np.maximum(x - 1, 0),
    "a heavy value": lambda x, y, rng: np.where(rng.random(len(x)) < 0.4, 0.7, x),
    "probabilities": lambda x, y, rng: 1 / (1 + np.exp(-12 * (x - 1))),
    "far from 0": lambda x, y, rng: np.append(-999, 1e9 + x[1:]),
    "tight clumps": lambda x, y, rng: x + 1e12 * np.floor(x),
    "rounded": lambda x, y, rng: x.round(2),
    "partly tied": lambda x, y, rng: x.round(5),
    "infinite": lambda x, y, rng: np.where(x > 5, np.inf, x),
    "huge integers": lambda x, y, rng: 2**62 + (x * 1e7).astype(np.int64),
}
OPTIONS = [
    {},
    {"margin": 0.05, "objective": "youden"},
    {"method": "min-error"},
    {"method": "min-error", "max_cuts": 2, "cost_ratio": 3},
    {"method": "min-error", "max_cuts": 3, "margin": 1},
    {"min_sensitivity": 0.9},
    {"min_specificity": 0.8, "margin": 0.02},
    {"max_flagged": 0.1},
    {"min_ppv": 0.5, "min_sensitivity": 0.3, "observed_targets": True},
    {"counts": np.arange(150_000) % 4},
    {"sample_weight": 1 + np.arange(150_000) % 7 / 3, "margin": 0.01},
    {"cluster": np.arange(150_000) // 3, "min_sensitivity": 0.9},
]


def outcome(function, x, y, **options):
    try:
        return function(x, y, **options)
    except mw.InputError as error:
        return str(error)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_fast_route_gives_the_rule_of_the_plain_sort(shape, monkeypatch):
    for seed, options in list(enumerate(OPTIONS))[list(SHAPES).index(shape) % 2 :: 2]:
        x, y = normals(150_000, seed, prevalence=0.5 / (1 + seed % 5))
        x = SHAPES[shape](x, y, np.random.default_rng(seed))
        fast = outcome(mw.fit, x, y, **options)
        backwards = {name: one[::-1] if np.ndim(one) else one for name, one in options.items()}
        assert "cluster" in options or fast == outcome(mw.fit, x[::-1], y[::-1], **backwards)
        with monkeypatch.context() as patch:
            patch.setattr(array_source, "FEWEST_BINNED", len(x) + 1)
            plain = outcome(mw.fit, x, y, **options)
        if isinstance(plain, str):
            assert fast == plain
            continue
        assert (fast.rule, fast.best_observed) == (plain.rule, plain.best_observed), options
        assert fast.certificate == plain.certificate or "sample_weight" in options
        assert fast.auc.value == pytest.approx(plain.auc.value, abs=1e-4)


WALKS = [
    {"min_ppv": 0.9},
    {"min_ppv": 0.6, "direction": "higher", "confidence": 0.6},
    {"min_npv": 0.9, "max_cuts": 1},
    {"min_ppv": 0.7, "min_sensitivity": 0.3},
    {"min_ppv": 0.7, "max_flagged": 0.2},
    {"min_ppv": 0.8, "counts": np.arange(4000) % 3},
]


@pytest.mark.parametrize("digits", [1, 2, 3, 15])
def test_a_walk_over_bins_gives_the_cut_of_the_plain_sort(digits, monkeypatch):
    """Fewer digits make more ties. In every other round of the options, the ppv dips among the highest values."""
    monkeypatch.setattr(array_source, "hashed_tally", lambda rows: None)
    spared = 0
    for seed, options in enumerate(2 * WALKS):
        x, y = normals(4000, seed + 100 * digits, apart=2.5)
        y[(x > 4) & (x < 4.3)] = seed < len(WALKS)
        x = x.round(digits)
        plain = outcome(mw.fit, x, y, seed=seed, **options)
        with monkeypatch.context() as patch:
            patch.setattr(array_source, "FEWEST_BINNED", 0)
            fast = outcome(mw.fit, x, y, seed=seed, **options)
        if isinstance(plain, str):
            assert fast == plain
            continue
        assert (fast.rule, fast.best_observed) == (plain.rule, plain.best_observed), options
        assert fast.certificate == plain.certificate
        spared += not fast._tally.exact
    assert spared >= (6 if digits > 2 else 0)


def test_a_walk_that_turns_on_tied_rows_draws_their_order_as_the_plain_sort_does(monkeypatch):
    """The highest value is shared by so many rows, of both classes, that their order decides what is carried on."""
    monkeypatch.setattr(array_source, "hashed_tally", lambda rows: None)
    x, y = normals(4000)
    x, options = np.minimum(x.round(3), 1.8), {"min_ppv": 0.9, "direction": "higher"}
    plain = [mw.fit(x, y, seed=seed, **options).rule.cuts[0] for seed in range(12)]
    monkeypatch.setattr(array_source, "FEWEST_BINNED", 0)
    assert [mw.fit(x, y, seed=seed, **options).rule.cuts[0] for seed in range(12)] == plain
    assert len(set(plain)) > 1


@pytest.mark.parametrize("shape", ["normal", "half zeros", "separable"])
def test_the_fast_route_gives_the_grey_zone_of_the_plain_sort(shape, monkeypatch):
    x, y = normals(150_000)
    x, targets = SHAPES[shape](x, y, None), {"min_sensitivity": 0.8, "min_specificity": 0.97}
    fast = mw.grey_zone(x, y, **targets)
    monkeypatch.setattr(array_source, "FEWEST_BINNED", len(x) + 1)
    assert fast == mw.grey_zone(x, y, **targets)


@pytest.mark.parametrize("options", [{}, {"min_sensitivity": 0.8}, {"counts": np.full(300_000, 2)}])
@pytest.mark.parametrize("shape", ["normal", "skewed", "half zeros", "probabilities"])
def test_few_rows_of_a_usual_column_are_sorted(shape, options, monkeypatch):
    sizes, (x, y) = [], normals(300_000)
    monkeypatch.setattr(
        array_source, "sorted_tally", lambda rows: sizes.append(len(rows.keys)) or sorted_tally(rows)
    )
    assert len(mw.fit(SHAPES[shape](x, y, None), y, **options).rule.cuts) == 1
    assert sum(sizes) < len(x) / 5


@pytest.mark.parametrize("options", [{}, {"objective": "f1"}])
def test_a_heavy_value_does_not_widen_the_interval_of_the_auc(options):
    x, y = normals(150_000, apart=0.3)
    low, high = mw.fit(np.where(np.arange(len(x)) % 2, x, 0), y, **options).auc.interval
    assert high - low < 0.01


def test_a_class_that_is_too_light_for_the_bins_is_sorted(monkeypatch):
    x, y = normals(150_000)
    options = {"sample_weight": np.where(y, 1e-30, 1), "objective": "youden"}
    assert mw.fit(x, y, **options).rule == mw.fit(x, y, objective="youden").rule


@pytest.mark.parametrize("size", [0, 3, 9, 300, 1200])
@pytest.mark.parametrize("kind", ["skewed", "infinite", "integers"])
def test_counting_between_edges_is_a_search_of_each_key(kind, size):
    rng = np.random.default_rng(size)
    keys = rng.integers(-(2**63), 2**63, 3000) if kind == "integers" else rng.lognormal(0, 3, 3000).round(3)
    keys[: 2 * (kind == "infinite")] = [-np.inf, np.inf][: 2 * (kind == "infinite")]
    edges, positive = np.unique(keys[:size]), rng.random(3000) < 0.4
    count_between(keys, positive, None, edges, between := np.zeros((len(edges) + 1, 2)))
    expected = np.bincount(2 * np.searchsorted(edges, keys) + positive, minlength=between.size)
    assert between.ravel().tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("dtype", "least", "step"),
    [("int8", -128, 5), ("int64", 0, 1), ("int64", -(2**63), 2), ("int64", 7, 10**9), ("uint64", 2**63, 1)],
)
def test_clusters_are_numbered_in_the_order_of_their_names(dtype, least, step):
    names = [least + step * place for place in np.random.default_rng(0).integers(50, size=300).tolist()]
    assert dense_ranks(np.array(names, dtype)).tolist() == [sorted(set(names)).index(name) for name in names]


@pytest.mark.parametrize("most", [None, 3, 300])
def test_twin_of_the_weights_and_counts_in_clusters(most):
    rng, (x, y) = np.random.default_rng(0), normals(90)
    x, counts = x.round(1), rng.integers(1, (most or 1) + 1, 90)
    source = array_source.ArraySource(
        read_rows(x, y, name_classes, counts if most else None, cluster=rng.integers(30, size=90))
    )
    clusters = source.rows.clusters
    for by_class in (False, True):
        alike = (clusters == clusters[:, None]) & ((y == y[:, None]) | (not by_class))
        assert source.weighed(by_class).rows.weights.tolist() == (1 / (alike @ counts)).tolist()
    found, times = source.count(
        segments_of(mw.Rule([0.5, 2.0], starts_positive=False)), Margin(Fraction(1, 4))
    )
    each = (np.repeat(np.flatnonzero(clusters == one), counts[clusters == one]) for one in set(clusters))
    expected = [naive.counts(x[rows].tolist(), y[rows].tolist(), [0.5, 2.0], False, 0.25) for rows in each]
    names = ("tp", "fp", "fn", "tn", "width_fp", "width_fn")
    patterns = np.column_stack([getattr(found, name) for name in names]).repeat(times, axis=0)
    assert sorted(patterns.tolist()) == sorted([one[name] for name in names] for one in expected)


@pytest.mark.parametrize("rows", [1, 2, 3, 256, 257, 5000])
def test_a_hold_out_is_dealt_as_numpy_would_deal_it(rows, monkeypatch):
    monkeypatch.setattr(dealing, "_SHUFFLED_BY_KERNEL", range(2**32))
    monkeypatch.setattr(dealing, "_DRAWN_AT_ONCE", 99)
    ours, theirs = np.random.default_rng(rows), np.random.default_rng(rows)
    drawn = dealing.Deck(np.ones(rows, dtype=bool), None, None).draw(0.4, ours)
    assert drawn.tolist() == theirs.permutation(np.arange(rows) < round(0.4 * rows)).tolist()
    assert ours.bit_generator.state == theirs.bit_generator.state
