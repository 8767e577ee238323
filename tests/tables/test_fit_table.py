"""The routes and options of `fit_table`, on Polars."""

import itertools
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import maxwidth as mw
from maxwidth._analyses.cutoff.steps import evaluate
from maxwidth._columns.labels import name_classes
from maxwidth._data import file_data as rows
from maxwidth._files import opening
from maxwidth._fit.options import read_options
from maxwidth._sources.engines.frames import Frame
from maxwidth._sources.engines.pieces import MOST_PIECES, even_pieces, tight_pieces
from maxwidth._tally.tally import Tally
from samples import HUGE, awkward_floats, normals, samples

X, Y = normals(20_000)
OPTIONS = [
    {},
    {"margin": 0.2, "objective": "youden"},
    {"method": "min-error", "max_cuts": 3, "cost_ratio": 2, "prevalence": 0.2},
    {"direction": "higher", "confidence": 0.9},
    {"min_sensitivity": 0.9},
    {"min_ppv": 0.9, "margin": 0.1},
    {"min_specificity": 0.9, "max_cuts": 2, "margin": 0.1},
    {"holdout": 0.3, "seed": 1},
    {"method": "min-bound", "domain": (-9, 9)},
]


def fit_lazy(x, y, **options):
    return mw.fit_table(pl.LazyFrame({"x": x, "y": y}), feature="x", label="y", **options)


def fit_memory(x, y, **options):
    return mw.fit(pl.Series("x", x), y, **options)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pl.LazyFrame])
@pytest.mark.parametrize("options", OPTIONS)
def test_every_option_is_as_in_fit(frame, options):
    assert mw.fit_table(frame({"x": X, "y": Y}), feature="x", label="y", **options) == fit_memory(
        X, Y, **options
    )


@given(samples(awkward_floats), st.sampled_from(["auto", "min-error"]))
def test_awkward_floats(sample, method):
    x, y, _ = sample
    assert fit_lazy(x, y, method=method, real=HUGE) == fit_memory(x, y, method=method, real=HUGE)


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize("options", [one for one in OPTIONS if "holdout" not in one])
def test_few_values_in_a_large_table_give_the_rule_of_memory(options, scans):
    rng = np.random.default_rng(0)
    values = np.sort(rng.integers(-3, 4, 200) + rng.normal(size=200) * 10.0 ** rng.integers(-12, 0, 200))
    x = values[np.clip(X * 30 + 70, 0, 199).astype(int)]
    found, wanted = fit_lazy(x, Y, **options), fit_memory(x, Y, **options)
    assert (found.rule, found.certificate) == (wanted.rule, wanted.certificate)
    assert len(scans) <= 5


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize("options", [one for one in OPTIONS if "holdout" not in one])
def test_many_values_in_a_large_table_give_exact_counts_of_nearly_that_rule(options, scans):
    found = fit_lazy(X, Y, **options)
    assert len(scans) <= 5
    assert max(scans) < 1000
    exact = mw.certify(found.rule, X, Y, margin=options.get("margin", 0))
    for name in ("tp", "fp", "fn", "tn", "width_fp", "width_fn"):
        assert getattr(found.certificate, name) == getattr(exact, name)
    for name, level in options.items():
        assert not name.startswith("min_") or getattr(found.certificate, name[4:]).bound >= level
    wanted = fit_memory(X, Y, **options).certificate
    assert found.certificate.error.worst_case == pytest.approx(wanted.error.worst_case, abs=0.01)


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize(
    "options",
    [
        {"min_sensitivity": 0.9},
        {"min_specificity": 0.8, "margin": 0.1},
        {"min_sensitivity": 0.7, "min_specificity": 0.7},
        {"max_flagged": 0.2},
        {"min_ppv": 0.9},
        {"min_npv": 0.95},
        {"method": "min-error", "domain": (-9, 9)},
    ],
    ids=str,
)
def test_a_target_or_a_domain_on_a_large_table_gives_the_cut_of_memory(options):
    assert fit_lazy(X, Y, **options).rule == fit_memory(X, Y, **options).rule


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize("decimals", [1, 9])
def test_a_stated_range_in_a_large_table_keeps_its_limits_or_is_refused(decimals, scans):
    x = X.round(decimals)
    y = (np.abs(x - 1) < 1) ^ (np.arange(len(x)) % 10 == 0)
    found = fit_lazy(x, y, direction="inside")
    assert found.rule.cuts == pytest.approx(fit_memory(x, y, direction="inside").rule.cuts, abs=0.01)
    assert len(scans) <= 5
    for fit in (fit_lazy, fit_memory):
        with pytest.raises(mw.InputError, match="cannot keep both its limits"):
            fit(x, Y, direction="inside")


@pytest.mark.usefixtures("as_if_large")
def test_few_values_in_a_large_table_are_held_out_by_the_engine():
    found = fit_lazy(X.round(1), Y, holdout=0.3)
    assert found == fit_lazy(X.round(1), Y, holdout=0.3)
    assert found.certificate.error.basis == "held-out"
    assert found.certificate.rows == pytest.approx(0.3 * len(X), rel=0.05)
    assert found.rule.cuts == pytest.approx(fit_memory(X.round(1), Y, holdout=0.3).rule.cuts, abs=0.15)


@pytest.mark.usefixtures("as_if_large")
def test_lines_with_counts_are_not_held_out_of_a_large_table():
    frame = pl.LazyFrame({"x": X, "y": Y, "n": 2})
    found = mw.fit_table(frame, feature="x", label="y", counts="n", holdout=0.3)
    assert (found.certificate.error.basis, found.certificate.rows) == ("search", 2 * len(X))
    assert any("to hold rows out" in notice for notice in found.notices)


def changing(columns, change):
    """A lazy frame whose rows pass through `change` in each scan."""
    return pl.LazyFrame(columns).map_batches(
        change, predicate_pushdown=False, projection_pushdown=False, slice_pushdown=False
    )


@pytest.mark.usefixtures("as_if_large")
def test_clusters_are_not_held_out_of_a_table_that_has_shrunk():
    size = len(X)
    frame = changing({"x": X, "y": Y, "c": np.arange(size) // 4}, lambda rows: rows.head(size))
    source, size = Frame(frame).source(name_classes, "x", "y", cluster="c"), size // 2
    with pytest.raises(mw.InputError, match="different rows in two scans"):
        source.apart(0.3, 0)


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize("steady_scans", [0, 4])
@pytest.mark.parametrize(("by_label", "offset"), [(False, 0), (True, 0), (True, 1e9)])
def test_a_large_table_whose_order_varies_is_not_held_out(steady_scans, by_label, offset):
    rng, scans = np.random.default_rng(0), itertools.count()

    def reordered(rows):
        rows = rows if next(scans) < steady_scans else rows[rng.permutation(len(rows))]
        return rows.sort("y", maintain_order=True) if by_label else rows

    frame = changing({"x": X + offset, "y": Y}, reordered)
    found = mw.fit_table(frame, feature="x", label="y", holdout=0.3)
    assert (found.certificate.error.basis, found.certificate.rows) == ("search", len(X))
    assert found.rule.cuts == pytest.approx(fit_memory(X + offset, Y).rule.cuts, abs=0.05)
    assert any("to hold rows out" in notice for notice in found.notices)


@pytest.mark.usefixtures("as_if_large")
def test_a_varying_order_shows_where_the_classes_are_apart_and_in_one_band():
    rng = np.random.default_rng(0)
    frame = changing(
        {"x": 1000 + rng.random(len(Y)) + 1.2 * Y, "y": Y},
        lambda rows: rows[rng.permutation(len(rows))].sort("y", maintain_order=True),
    )
    with pytest.raises(mw.InputError, match="different rows in two scans"):
        Frame(frame).source(name_classes, "x", "y").apart(0.3, 0)


@pytest.mark.usefixtures("as_if_large")
def test_max_width_finds_its_gaps():
    y = np.abs(X - 1) < 0.7
    assert fit_lazy(X, y, method="max-width").rule == fit_memory(X, y, method="max-width").rule


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize("max_cuts", [4, 40])
def test_min_error_says_by_how_much_it_may_miss(max_cuts):
    x, y = normals(20_000, apart=0)
    found, best = (fit(x, y, method="min-error", max_cuts=max_cuts) for fit in (fit_lazy, fit_memory))
    said = int(re.search(r"optimum by at most ([\d,]+) errors", " ".join(found.notices))[1].replace(",", ""))
    assert 0 < found.certificate.misclassified - best.certificate.misclassified <= said


@pytest.mark.parametrize("size", [1e-320, 1e300])
def test_weights_of_any_size(size):
    weights = (1 + np.arange(len(X)) % 3) * size
    frame = pl.LazyFrame({"x": X, "y": Y, "w": weights})
    found = mw.fit_table(frame, feature="x", label="y", sample_weight="w")
    assert found.rule == fit_memory(X, Y, sample_weight=weights).rule


def test_a_table_that_changes_between_scans_is_refused():
    rng = np.random.default_rng(0)
    sampled = pl.col("x").map_batches(lambda x: pl.Series(rng.random(len(x)) < 0.5), pl.Boolean)
    with pytest.raises(mw.InputError, match="different rows in two scans"):
        mw.fit_table(pl.LazyFrame({"x": X, "y": Y}).filter(sampled), feature="x", label="y")


def test_screen_and_certify_take_lazy_frames():
    frame = pl.DataFrame({"noise": X[::-1], "signal": X, "y": Y})
    found = mw.screen(frame.lazy(), label="y")
    assert list(found) == list(mw.screen(frame, label="y"))
    assert mw.certify(found.best.rule, frame.lazy(), label="y") == mw.certify(found.best.rule, X, Y)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda frame: mw.fit_table(X, feature="x", label="y"), "A table must be a path"),
        (lambda frame: mw.fit_table(frame, feature="xx", label="y"), "no column 'xx'"),
        (
            lambda frame: mw.fit_table(frame, feature="x", label="y", counts=Y),
            "counts must be the name of a column",
        ),
        (lambda frame: mw.fit_table(frame, feature="x", label="x"), "must hold two labels"),
        (lambda frame: mw.fit_table(frame.head(0), feature="x", label="y"), "There are no rows"),
        (lambda frame: mw.certify(mw.Rule([1], False, feature="x"), frame), "with label="),
        (lambda frame: mw.certify(mw.Rule([1], False), frame, label="y"), "does not name its column"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(mw.InputError, match=message):
        call(pl.LazyFrame({"x": X, "y": Y}))


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=80, unique=True),
    st.randoms(),
)
def test_pieces_cover_the_wanted_cells_in_order(keys, random):
    low, high = np.sort(keys)[: len(keys) // 2 * 2].reshape(-1, 2).T
    tally = Tally.of_cells(low, high, np.array([[random.randint(1, 999), 1] for _ in low]))
    wanted = np.array([random.random() < 0.5 for _ in low]) & ((low >= 0) | (high < 0))
    for choose in (tight_pieces, even_pieces) if wanted.any() else ():
        pieces = choose(tally, wanted)
        ends = [end for piece in pieces for end in piece[:2]]
        assert ends == sorted(set(ends))
        assert len(pieces) <= MOST_PIECES
        assert all(any(a <= key <= b for a, b, _ in pieces) for key in (*low[wanted], *high[wanted]))


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_the_command_line_streams_large_files_to_the_same_result(cli, tmp_path, monkeypatch, scans, ending):
    frame = pl.DataFrame({"x": X, "y": Y, "site": np.arange(len(X)) % 2, "n": 1 + Y})
    (tmp_path / "parts").mkdir()
    for index, part in enumerate(frame.with_columns(pl.col("x").shift(1)).iter_slices(8000)):
        getattr(part, f"write_{ending}")(f"parts/{index}.{ending}")
    lines = [
        "fit parts --label y --by site --counts n --json --save rule.json",
        f"fit parts/*.{ending} --label y --feature x --grey-zone --min-sensitivity 0.95 --min-specificity 0.95",
        "certify parts --label y --rule rule.json",
        "predict rule.json parts",
    ]
    collected = [cli(line) for line in lines]
    assert not scans
    for module, name in ((opening, "LARGE_BYTES"), (opening, "LARGE_ROWS"), (rows, "LARGE_ROWS")):
        monkeypatch.setattr(module, name, 1000)
    assert [cli(line) for line in lines] == collected
    assert scans
    assert not any(outcome.status for outcome in collected)


def burst(rows, width):
    """Nearly all the values in a short stretch, with strays in the same band."""
    x, y = normals(rows)
    return np.where(np.arange(rows) % 50, 1000 + x * width, 1000 + x), y


@pytest.mark.usefixtures("as_if_large")
def test_a_crowded_stretch_is_split_or_named_in_a_notice():
    for width, resolved in ((1e-2, True), (1e-11, False)):
        x, y = burst(20_000, width)
        found = fit_lazy(x, y, margin=1e-15)  # which takes the fifth scan
        assert (found.certificate.error.observed < 0.17) == resolved
        assert any("could not tell apart" in notice for notice in found.notices) != resolved
        assert found.auc.interval[0] < mw.fit(x, y).auc.value < found.auc.interval[1]


def test_a_given_rule_gets_the_auc_of_an_even_tally(monkeypatch):
    monkeypatch.setattr("maxwidth._sources.engines.engine_source.SMALL_TABLE", 0)
    x, y = burst(200_000, 1e-4)
    source = Frame(pl.LazyFrame({"*": x, "^y$": y})).source(name_classes, "*", "^y$")
    judged = evaluate(mw.Rule([1000], False), source, read_options(False))
    assert judged.auc.value == pytest.approx(mw.fit(x, y).auc.value, abs=1e-4)


@pytest.mark.parametrize("margin", [0, 1e-10])
def test_the_fifth_scan_splits_cells_only_if_no_count_needs_it(monkeypatch, scans, margin):
    monkeypatch.setattr("maxwidth._sources.engines.engine_source.SMALL_TABLE", 0)
    found = fit_lazy(*burst(200_000, 1e-9), margin=margin)
    assert len(scans) <= 5
    assert margin or found.certificate.error.observed < 0.17
