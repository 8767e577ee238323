"""Rows in clusters, from every way in to every result."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from sklearn.naive_bayes import GaussianNB

import maxwidth as mw
import naive
from maxwidth import theory
from maxwidth._sources.clusters import ClusterCounts
from samples import visits

X, Y, PATIENT = visits(120)
FRAME = pl.DataFrame({"x": X, "y": Y, "patient": [f"P{name}" for name in PATIENT]})
OPTIONS = [
    {},
    {"objective": "youden", "margin": 0.1},
    {"min_sensitivity": 0.8},
    {"min_specificity": 0.4, "direction": "outside"},
    {"min_ppv": 0.6},
    {"prevalence": 0.1},
    {"holdout": 0.5},
    {"method": "min-error", "max_cuts": 3},
]


@pytest.mark.parametrize("held_out", [False, True])
def test_each_cluster_weighs_the_same(held_out):
    rows = FRAME.with_columns(flagged=pl.col("x") > 1, wrong=(pl.col("x") > 1) != (pl.col("y") == 1))
    misses = rows.filter(y=1).group_by("patient").agg(pl.col("wrong").mean())["wrong"]
    means = rows.group_by("patient").agg(
        pl.col("wrong", "flagged").mean(), tp=(pl.col("flagged") & ~pl.col("wrong")).mean()
    )
    found = mw.certify(mw.Rule([1], False), X, Y, cluster=PATIENT, held_out=held_out, direction="higher")
    assert (found.clusters, found.rows, found.tp) == (120, len(X), len(rows.filter("flagged", y=1)))
    assert found.sensitivity.observed == pytest.approx(1 - misses.mean())
    assert found.error.observed == pytest.approx(means["wrong"].mean())
    assert found.ppv.observed == pytest.approx(means["tp"].sum() / means["flagged"].sum())
    delta = 0.05 if held_out else found.level
    twin = naive.betting_bound if held_out else naive.betting_bound_of_any_cut
    assert found.sensitivity.bound == pytest.approx(1 - twin(misses, 1 - misses, delta))
    assert found.sensitivity.bound == pytest.approx(1 - theory.cluster_bound(misses, delta, held_out))
    assert "The guarantee rests on 120 clusters" in " ".join(str(found).split())


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_copies_of_a_clusters_rows_add_nothing(options):
    once = mw.fit(X, Y, cluster=PATIENT, **options)
    times = 1 if "holdout" in options else 1 + PATIENT % 4
    # A hold-out goes by place in the table.
    order = slice(None) if "holdout" in options else np.random.default_rng(0).permutation(len(X))
    often = mw.fit(X[order], Y[order], cluster=-PATIENT[order], counts=(times + 0 * Y)[order], **options)
    assert often.rule == once.rule
    assert often.certificate.sensitivity.bound == pytest.approx(once.certificate.sensitivity.bound)
    assert often.certificate.specificity.interval == pytest.approx(once.certificate.specificity.interval)
    for name, level in options.items():
        assert not name.startswith("min_") or getattr(once.certificate, name[4:]).bound >= level


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_a_file_gives_what_memory_gives(cli, options):
    FRAME.with_columns(
        pl.when(pl.int_range(pl.len()) % 2 == 0)
        .then(pl.col("patient").str.to_lowercase())
        .otherwise("patient")
    ).write_csv("a.csv")
    flags = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in options.items())
    found = cli(f"fit a.csv --label y --feature x --cluster patient --json {flags}").json
    roles = {"roles": {"label": "y", "cluster": "patient"}}
    assert found == mw.fit(FRAME["x"], Y, cluster=PATIENT, **options).to_dict() | roles


def test_the_command_line_stops_at_an_identifier_that_repeats(cli):
    FRAME.write_csv("a.csv")
    assert "say --cluster patient." in cli("fit a.csv --label y --feature x --json").error
    FRAME.unique("patient").write_csv("b.csv")
    assert "--cluster" not in cli("fit b.csv --label y --feature x").out


def test_the_whole_job_with_clusters(cli):
    FRAME.with_columns(z=pl.col("x").shuffle(0), site=pl.Series(PATIENT % 2)).write_csv("a.csv")
    fitted = cli(
        "fit a.csv --label y --cluster patient --by site --repeats 20 --save rule.json --report r.html --json"
    ).json
    assert [group["fit"]["certificate"]["clusters"] for group in fitted["groups"]] == [60, 60]
    assert "independent clusters" in Path("r.html").read_text(encoding="utf-8")
    certify = "certify a.csv --label y --rule rule.json --pooled --json"
    assert cli(f"{certify} --cluster patient").json["certificate"] == fitted["certificate"]
    assert cli(certify).json["certificate"] == fitted["certificate"]


def test_a_missing_name_is_an_error_that_gives_the_row(cli):
    names = [*FRAME["patient"][:5], None, *FRAME["patient"][6:]]
    with pytest.raises(mw.InputError, match="no name in the row at position 5"):
        mw.fit(X, Y, cluster=names)
    FRAME.with_columns(patient=pl.Series(names)).write_csv("a.csv")
    assert "Row 7 of column 'patient' holds nothing" in cli("fit a.csv --label y --cluster patient").error
    with pytest.raises(mw.InputError, match="sample_weight and cluster contradict"):
        mw.fit(X, Y, cluster=PATIENT, sample_weight=1 + Y)


def test_a_hold_out_takes_whole_clusters_and_names_a_part_that_lacks_a_class():
    found = mw.fit(
        np.repeat(X[:50], 7), np.repeat(Y[:50], 7), cluster=np.arange(350) // 7, holdout=0.4
    ).certificate
    assert (found.clusters, found.rows, found.tp % 7, found.error.basis) == (20, 140, 0, "held-out")
    said = {}
    for seed in range(8):
        result = mw.fit(X, PATIENT == 3, cluster=PATIENT, holdout=0.5, seed=seed)
        assert result.certificate.clusters == 60
        said[result.certificate.error.basis] = " ".join(result.notices)
    assert "held-out rows is labelled True, so the sensitivity" in said["held-out"]
    assert "not held out have only one class, so all the rows chose" in said["search"]


def test_a_target_counts_clusters():
    def fit(patients):
        names = np.arange(4 * patients) // 2
        return mw.fit(names, names >= patients, cluster=names, min_sensitivity=0.9, direction="higher")

    assert fit(36).certificate.sensitivity.bound >= 0.9
    with pytest.raises(mw.InputError, match=r"36 clusters with a positive row \(1 more\)"):
        fit(35)


def test_resamples_take_whole_clusters_and_count_one_twice():
    x, y = X[:: len(X) // 60][:60], Y[:: len(X) // 60][:60]
    alone, copied = (
        mw.stability(
            np.repeat(x, times), np.repeat(y, times), cluster=np.repeat(np.arange(60), times), repeats=300
        )
        for times in (1, 20)
    )
    as_rows = mw.stability(np.repeat(x, 20), np.repeat(y, 20), repeats=300, max_cuts=1)
    spreads = [
        found.out_of_bag["error"].high - found.out_of_bag["error"].low for found in (alone, copied, as_rows)
    ]
    assert spreads[1] == pytest.approx(spreads[0], rel=0.3)
    assert spreads[1] > 2.5 * spreads[2]

    from maxwidth._analyses.stability.resampling import of_clusters
    from maxwidth._columns.labels import name_classes
    from maxwidth._fit.options import read_options
    from maxwidth._tally.rows import read_rows
    from maxwidth._tally.sorting import sorted_tally

    rows = read_rows(X, Y, name_classes, cluster=PATIENT)
    drawn, _ = of_clusters(rows, sorted_tally(rows), read_options(False, objective="error"))()
    assert drawn.weight[-1].sum() == pytest.approx(120)
    assert drawn.cell_rows().max() > 1


def test_a_grey_zone_a_screening_and_the_estimators_take_clusters():
    zone = mw.grey_zone(X, Y, cluster=PATIENT, min_sensitivity=0.85, min_specificity=0.85)
    plain = mw.grey_zone(X, Y, min_sensitivity=0.85, min_specificity=0.85)
    assert zone.low < plain.low < plain.high < zone.high
    assert zone.rule_out_certificate.clusters == 120
    best = mw.screen(FRAME.with_columns(z=pl.col("x").shuffle(0)), label="y", cluster="patient").best
    columns = np.column_stack([X, FRAME["x"].shuffle(0)])
    assert mw.WidthClassifier().fit(columns, Y, groups=PATIENT).certificate_ == best.certificate
    model = mw.WidthThresholdClassifier(GaussianNB(), holdout=0.5).fit(columns, Y, groups=PATIENT)
    assert model.certificate_.clusters == 60
    assert model.estimator_.class_count_.sum() + model.certificate_.rows == len(X)


def test_the_summary_says_how_many_clusters_each_class_rests_on():
    result = mw.fit(X, Y, cluster=PATIENT)
    with_class = [len(set(PATIENT[label == Y])) for label in (1, 0)]
    assert [result.certificate.positive_clusters, result.certificate.negative_clusters] == with_class
    assert f"the {with_class[0]} that have a positive row" in " ".join(str(result).split())


def test_the_rule_lies_on_its_roc_curve_where_clusters_differ_in_size():
    keep = (PATIENT % 2 == 0) | (np.arange(len(X)) % 3 == 0)
    result = mw.fit(X[keep], Y[keep], cluster=PATIENT[keep], max_cuts=1)
    _, curve, dot, _ = result.plot_roc().lines
    assert np.abs(curve.get_xydata() - dot.get_xydata()).sum(axis=1).min() < 1e-12


def test_options_that_clusters_make_pointless_get_a_notice():
    assert "Each cluster has one row" in " ".join(mw.fit(X, Y, cluster=np.arange(len(X))).notices)
    assert "paper's bounds are not given" in " ".join(mw.fit(X, Y, cluster=PATIENT, domain=(-20, 20)).notices)


@pytest.mark.parametrize("large", [2, 300, 2**40])
def test_clusters_with_the_same_counts_are_listed_once(large):
    rng = np.random.default_rng(0)
    kinds, times = rng.choice([0.0, 1.0, large], (900, 8), p=[0.8, 0.1, 0.1]), rng.integers(1, 5, 900)
    patterns, which = np.unique(kinds, axis=0, return_inverse=True)
    found = ClusterCounts.of(kinds, times)
    assert found.times.tolist() == np.bincount(which.ravel(), times).tolist()
    assert found.counts.tp.tolist() == patterns[:, 6:].sum(axis=1).tolist()
    assert found.counts.tn.tolist() == patterns[:, :2].sum(axis=1).tolist()
