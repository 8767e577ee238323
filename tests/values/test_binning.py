"""The routes that spare a sort, against the plain one."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import maxwidth as mw
import naive
from maxwidth._columns.labels import name_classes
from maxwidth._sources import arrays as array_source
from maxwidth._tally import binning
from maxwidth._tally.between import count_between
from maxwidth._tally.hashing import hashed_tally
from maxwidth._tally.rows import read_rows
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
    samples(st.floats(-9, 9) | st.sampled_from([1.0, 1.001, 1.002]), 20) | samples(huge_integers),
    st.randoms(),
)
def test_bins_count_their_rows_and_split_into_them(sample, random):
    x, y, _ = sample
    x, y = [*x, 0, 1], [*y, 0, 1]
    rows = read_rows(x, y, name_classes)
    with pytest.MonkeyPatch.context() as patch:
        for module in ("tally", "binning"):
            patch.setattr(f"maxwidth._tally.{module}.MOST_IN_A_CELL", 1)
        tally = binning.binned_tally(rows)
    bins = [
        [cell for cell in naive.tally(x, y) if low <= cell[0] <= high]
        for low, high in zip(tally.low.tolist(), tally.high.tolist(), strict=True)
    ]
    summed = [(part[0][0], sum(cell[1] for cell in part), sum(cell[2] for cell in part)) for part in bins]
    assert (cells(tally), tally.rows) == (summed, len(x))
    wanted = np.array([index == 0 or random.random() < 0.5 for index in range(len(bins))])
    split = [part if chosen else [whole] for part, whole, chosen in zip(bins, summed, wanted, strict=True)]
    finer = tally.refined(wanted, binning.sorted_bins(rows, tally, wanted))
    assert cells(finer) == [cell for part in split for cell in part]


SHAPES = {
    "normal": lambda x, y, rng: x,
    "range": lambda x, y, rng: (x - 2 * y) * (3 - 2 * y),
    "separable": lambda x, y, rng: x + 20 * y,
    "noise": lambda x, y, rng: rng.permutation(x),
    "skewed": lambda x, y, rng: np.exp(3 * x),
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
]


@pytest.mark.parametrize("shape", SHAPES)
def test_the_fast_route_gives_the_rule_of_the_plain_sort(shape, monkeypatch):
    for seed, options in enumerate(OPTIONS):
        x, y = normals(150_000, seed, prevalence=0.5 / (1 + seed))
        x = SHAPES[shape](x, y, np.random.default_rng(seed))
        fast = mw.fit(x, y, **options)
        assert fast == mw.fit(x[::-1], y[::-1], **options)
        with monkeypatch.context() as patch:
            patch.setattr(array_source, "FEWEST_BINNED", len(x) + 1)
            plain = mw.fit(x, y, **options)
        assert (fast.rule, fast.certificate) == (plain.rule, plain.certificate)
        assert fast.auc.value == pytest.approx(plain.auc.value, abs=1e-4)


def test_a_usual_column_is_never_sorted_whole(monkeypatch):
    monkeypatch.delattr(array_source, "sorted_tally")
    assert mw.fit(*normals(600_000)).rule.cuts == pytest.approx([1], abs=0.05)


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
