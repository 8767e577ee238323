"""The watch: its evidence has a mean of 1 at the promise, and the promises that it works out are seldom wrong."""

import json
import math
from itertools import product

import numpy as np
import polars as pl
import pytest
from scipy.special import betaincc, betaln, expit
from scipy.stats import binom

import exact
import maxwidth as mw
from maxwidth._analyses.watch.promises import promises_of
from maxwidth._analyses.watch.shares import repeated
from maxwidth._bounds import sequential
from maxwidth._evidence.saved import Evidence
from maxwidth._sources.calls import Readings

DELTA = 0.4
RULE = mw.Rule.where(above=0, feature="x")
# The (x, y) of tp, fp, fn, tn and a row with no value; their shares; and promises that are only just true of those.
CELLS, SHARES = [(9.0, 1), (9.0, 0), (-9.0, 1), (-9.0, 0), (None, 0)], [0.24, 0.08, 0.16, 0.32, 0.2]
JUST_TRUE = {"min_sensitivity": 0.6, "min_specificity": 0.8, "min_ppv": 0.75, "min_npv": 2 / 3}
JUST_TRUE |= {"max_error": 0.3, "min_flagged": 0.4, "max_flagged": 0.4, "max_missing": 0.2}


def rows_of(tables):
    """Each table has a count for each of the cells, and `t` is its place."""
    x, y = zip(*CELLS * len(tables), strict=True)
    return pl.DataFrame({"x": x, "y": y, "n": np.ravel(tables), "t": np.repeat(range(len(tables)), 5)})


def watched(rows, **options):
    return mw.watch(RULE, rows, batch="t", counts="n", **options)


def evidence(seen):
    """A column for each check, as a part of what an alarm takes."""
    return seen.table.select(f"{one.title} evidence" for one in seen.checks).to_numpy()


def promised(rule, saved, check):
    return [one for one in promises_of(Evidence(rule, saved), {}, True).each if one.check == check]


def certified(flagged, rows, rule=RULE, missing=0, **options):
    """Many of the rows lie within the margin, which the promise on the share flagged must ignore."""
    x, counts = [0.5, 9, -0.5, None], [flagged // 2, flagged - flagged // 2, rows - flagged, missing]
    found = mw.certify(rule, x, [0, 1, 0, 0], counts=counts, confidence=1 - DELTA, margin=1, **options)
    return {"certificate": found.certificate.to_dict()}


def test_the_exact_chance_of_an_alarm_is_at_most_alpha_and_not_far_below():
    alpha, promise, chance, paths = 0.45, 0.3, 0.0, [()]
    for _ in range(7):
        paths = [(*path, flagged) for path in paths for flagged in (0, 1)]
        for path in [path for path in paths if path[-1]]:  # only a flagged row can raise the evidence
            rows = rows_of([(flagged, 0, 0, 1 - flagged, 0) for flagged in path])
            if watched(rows, max_flagged=promise, confidence=1 - alpha).alarms:
                chance += promise ** sum(path) * (1 - promise) ** path.count(0)
                paths.remove(path)
    assert alpha / 3 < chance <= alpha


@pytest.mark.parametrize("promise", [0.001, 0.3, 0.95])
def test_the_mean_of_the_next_evidence_is_the_last_at_the_promise_and_less_below_it(promise):
    """After every history, and before any. Ville's inequality needs no more."""
    sizes = np.array([2, 0, 1, 3, 2])
    every = product(*(range(size + 1) for size in sizes))
    found = np.exp([sequential.log_evidence(np.array(events), sizes, promise) for events in every])
    found = np.column_stack([np.ones(len(found)), found]).reshape(*sizes + 1, -1)
    for batch, size in enumerate(sizes):
        before, after = (np.moveaxis(found[..., at], batch, -1) for at in (batch, batch + 1))
        at, below = (after @ binom.pmf(range(size + 1), size, rate) for rate in (promise, 0.9 * promise))
        assert at == pytest.approx(before[..., 0], rel=1e-9)
        assert (below <= at * exact.ROUNDING).all()


def test_the_exact_means_of_the_checks_evidence_add_up_to_alpha():
    """Each is in parts of what an alarm takes, so its mean bounds its chance of one. One promise has two ends."""
    alpha, mean = 0.001, 0
    for table in exact.tables(3, 5):
        seen = watched(rows_of([table]), label="y", **JUST_TRUE, confidence=1 - alpha)
        mean += exact.table_probability(table, SHARES) * evidence(seen)[-1]
    assert mean == pytest.approx([alpha / 7] * 7)


@pytest.mark.parametrize("flagged", [(0, 10), (1, 9), (2, 5)], ids=str)
def test_the_exact_mean_of_the_evidence_is_at_most_1_on_clusters_of_two_kinds(flagged):
    """Of each cluster's 10 rows so many are flagged. At the extremes, nothing is lost."""
    alpha, chance, mean = 0.001, (3 - flagged[0]) / (flagged[1] - flagged[0]), 0
    for many in range(5):
        rows = rows_of([(k, 0, 0, 10 - k, 0) for k in np.repeat(flagged, [4 - many, many])])
        seen = mw.watch(RULE, rows, counts="n", cluster="t", max_flagged=0.3, confidence=1 - alpha)
        mean += binom.pmf(many, 4, chance) * evidence(seen).item() / alpha
    assert mean == pytest.approx(1) if flagged == (0, 10) else mean < 1


@pytest.mark.parametrize("cleared_label", [0, None], ids=["all labelled", "only the flagged"])
def test_the_exact_mean_of_the_evidence_on_a_ppv_is_at_most_1_where_clusters_differ_in_their_share_flagged(
    cleared_label,
):
    """Half the clusters have 9 true positives in 10 rows, and half have one false one. So the ppv is 0.9, not 0.5."""
    alpha, mean = 0.001, 0
    for good in range(7):
        rows = rows_of([(9, 0, 0, 1, 0)] * good + [(0, 1, 0, 9, 0)] * (6 - good))
        rows = rows.with_columns(y=pl.when(pl.col("x") > 0).then("y").otherwise(cleared_label))
        seen = mw.watch(RULE, rows, label="y", counts="n", cluster="t", min_ppv=0.9, confidence=1 - alpha)
        assert (seen.checks[0].rows, seen.checks[0].observed) == (6, pytest.approx(9 * good / (8 * good + 6)))
        mean += binom.pmf(good, 6, 0.5) * evidence(seen).item() / alpha
    assert 0.5 < mean < 1


@pytest.mark.parametrize("clustered", [False, True])
def test_false_alarms_are_rare_where_every_promise_is_only_just_true(clustered):
    """A cluster is 20 copies of a row."""
    rng, runs, alarms = np.random.default_rng(0), 25, 0
    for _ in range(runs):
        if clustered:
            rows = rows_of(20 * rng.multinomial(1, SHARES, 300)).with_columns(id="t", t=pl.col("t") // 10)
        else:
            rows = rows_of(rng.multinomial(np.geomspace(3, 3000, 30).astype(int), SHARES))
        cluster = "id" if clustered else None
        alarms += bool(watched(rows, label="y", cluster=cluster, **JUST_TRUE, confidence=1 - DELTA).alarms)
    assert 0 < alarms <= DELTA * runs


@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_the_exact_mean_of_the_evidence_of_a_collapse_is_1_at_any_prevalence(share):
    """Two batches of two rows, with an empty one between them. Each row is a tp, fp, fn or tn."""
    rates, mean = [0.2, 0.7], 0
    chances = [share * 0.7, (1 - share) * 0.2, share * 0.3, (1 - share) * 0.8]
    for tables in product(exact.tables(2, 4), repeat=2):
        tp, fp, fn, tn = np.array(tables).T
        found, _ = sequential.log_collapse([(fp, fp + tn), (tp, tp + fn)], rates, np.array([0, 2]))
        mean += math.prod(exact.table_probability(table, chances) for table in tables) * np.exp(found)
    assert mean == pytest.approx([1, 1])


@pytest.mark.parametrize("clustered", [False, True])
@pytest.mark.parametrize(("chances", "least"), [([0.5, 0.5], 0.6), ([0.4, 0.4, 0.2], 0.5)], ids=str)
def test_the_exact_mean_of_the_evidence_of_repeated_readings_is_at_most_1(chances, least, clustered):
    """A cluster is two copies of a row."""
    batch, mean = np.array([0, 1, 1, 3, 4]), 0
    for values in product(range(len(chances)), repeat=len(batch)):
        cluster, rows = (np.arange(5), np.full(5, 2.0)) if clustered else (None, np.ones(5))
        events, sizes = repeated(Readings(batch, np.array(values), cluster, rows), np.bincount(batch))
        found = np.exp(sequential.log_evidence(events, sizes, max(chances)))
        mean += math.prod(chances[value] for value in values) * found
    assert least < mean[-1]
    assert (np.diff(mean, prepend=1) <= 1e-12).all()


def test_twin_of_the_repeated_readings_by_every_choice_of_references():
    batches = [[1, 1, 2], [], [2, 2, 1, 3], [2]]
    batch = np.repeat(range(4), list(map(len, batches)))
    found = repeated(
        Readings(batch, np.concatenate(batches).astype(int), None, np.ones(8)),
        np.bincount(batch),
    )
    expected = [
        np.mean([(first == earlier) + own.count(first) - 1 for first in own for earlier in before] or [0])
        for own, before in zip(batches, [[None], [], batches[0], batches[2]], strict=True)
    ]
    assert found.hits == pytest.approx(expected)


@pytest.mark.parametrize("copies", [1, 4])
def test_the_promise_on_repeated_readings_is_wrong_in_at_most_delta(copies):
    """One value has 30% of the rows. A cluster is some copies of a row, and is given half of delta."""
    rng, runs, wrong = np.random.default_rng(7), 150, 0
    cluster = np.tile(np.arange(100), copies) if copies > 1 else None
    for _ in range(runs):
        x = np.tile(np.where(rng.random(100) < 0.3, 0.5, rng.random(100)), copies)
        wrong += mw.limits(x, coverage=0.5, confidence=1 - DELTA, cluster=cluster).repeated < 0.3
    chance = DELTA if copies == 1 else DELTA / 2
    assert runs * chance / 2 < wrong <= binom.ppf(0.99, runs, chance)


def test_false_alarms_on_repeated_readings_are_rare_where_the_promise_is_only_just_true(tmp_path):
    rng, runs, alarms = np.random.default_rng(8), 60, 0
    saved = mw.limits(pl.Series("x", rng.normal(size=99)), coverage=0.5).to_dict()
    only_this = {"repeated": 0.25, "coverage": 0.001}
    (path := tmp_path / "limits.json").write_text(json.dumps(saved | only_this))
    for _ in range(runs):
        rows = pl.DataFrame({"x": rng.integers(4, size=200), "t": np.arange(200)})
        alarms += bool(mw.watch(path, rows, batch="t", confidence=1 - DELTA).alarms)
    assert 0 < alarms <= DELTA * runs


def test_empty_batches_may_be_left_out():
    rows, events = np.array([0, 0, 5, 0, 7, 3, 0, 0, 4]), np.array([0, 0, 4, 0, 2, 3, 0, 0, 1])
    places = np.flatnonzero(rows)
    assert sequential.log_evidence(events[places], rows[places], 0.3, places) == pytest.approx(
        sequential.log_evidence(events, rows, 0.3)[places]
    )


def test_a_long_good_history_does_not_hide_a_fault():
    rows = rows_of([(5, 0, 0, 95, 0)] * 200 + [(25, 0, 0, 75, 0)] * 5)
    [alarm] = watched(rows, max_flagged=0.1).alarms
    assert (alarm.began, alarm.batch) == (200, 201)


def test_a_held_out_promise_on_the_share_flagged_is_wrong_in_half_of_delta_at_each_end():
    found = [promised(RULE, certified(e, 9, held_out=True), "flagged")[0] for e in range(10)]
    for limits in ([one.high for one in found], [1 - one.low for one in found[::-1]]):
        assert exact.worst_miss(limits) == pytest.approx(DELTA / 2)


@pytest.mark.parametrize("columns", [1, 3])
def test_some_cut_breaks_the_promise_on_the_share_flagged_in_at_most_its_share(columns):
    """The cuts of one direction have 45% of delta, and each end has half of that."""
    saved = [{"certificate": certified(e, 9)["certificate"] | {"searched": columns}} for e in range(10)]
    found, share = [promised(RULE, one, "flagged")[0] for one in saved], DELTA * 0.45 / 2 / columns
    for limits in ([one.high for one in found[:-1]], [1 - one.low for one in found[:0:-1]]):
        assert 0.6 * share < exact.crossing_probability(limits) <= share * exact.ROUNDING


def test_the_promise_on_the_share_missing_is_wrong_in_delta():
    limits = [promised(RULE, certified(1, 9 - e, missing=e), "missing")[0].high for e in range(9)]
    assert exact.worst_miss([*limits, 1]) == pytest.approx(DELTA)


def population(rng, size):
    """x is uniform, and is the chance of a positive. The groups are alike."""
    x = rng.random(size)
    y, z = (rng.random(size) < x).astype(int), rng.random(size)
    return pl.DataFrame(
        {"x": x, "z": z, "y": y, "grade": y + (rng.random(size) < x), "site": np.arange(size) % 2}
    )


def fitted(kind, rows, **options):
    one, options = {"feature": "x", "label": "y"}, {"margin": 0.01, "confidence": 1 - DELTA} | options
    targets = {"min_sensitivity": 0.8, "min_specificity": 0.8}
    panel = {"label": "y", "features": ["x", "z"]}
    return {
        "cut": lambda: mw.fit_table(rows, **one, **options),
        "held out": lambda: mw.fit_table(rows, **one, holdout=0.5, **options),
        "budget": lambda: mw.fit_table(rows, **one, max_flagged=0.3, direction="higher", **options),
        "limits": lambda: mw.limits(rows["x"], coverage=0.8, **options),
        "zone": lambda: mw.grey_zone(rows["x"], rows["y"], **targets, **options),
        "grades": lambda: mw.grade(rows["x"], rows["grade"], order=[0, 1, 2], **options),
        "groups": lambda: mw.fit_by(rows, **one, by="site", min_sensitivity=0.8, **options),
        "panel": lambda: mw.fit_panel(rows, **panel, holdout=0, **options),
        "ladder": lambda: mw.fit_panel(rows, **panel, min_sensitivity=0.8, **options),
    }[kind]()


@pytest.mark.parametrize("kind", ["held out", "budget", "limits"])
def test_a_fits_promise_on_the_share_flagged_is_wrong_in_at_most_the_delta_that_is_counted(kind):
    """These are the tight ones. The rules flag one end of the line, or both."""
    rng, runs, wrong = np.random.default_rng(1), 60, 0
    for _ in range(runs):
        result = fitted(kind, population(rng, 120), margin=1e-9)
        [promise] = promised(result.rule, result.to_dict(), "flagged")
        share = np.diff([0, *result.rule.cuts, 1])[int(not result.rule.starts_positive) :: 2].sum()
        wrong += not promise.low <= share <= promise.high
    assert runs / 10 < wrong <= binom.ppf(0.99, runs, promise.delta)


@pytest.mark.parametrize(
    ("kind", "deltas"),
    {"cut": 7, "held out": 7, "budget": 7.5, "limits": 3, "zone": 7, "grades": 13, "groups": 8}.items(),
)
def test_accounting_the_printed_sum_has_a_delta_for_each_promise(kind, deltas):
    rows = population(np.random.default_rng(2), 600)
    result, label = fitted(kind, rows, confidence=0.99), {"grades": "grade", "limits": None}.get(kind, "y")
    seen = mw.watch(result, rows, feature="x", label=label, confidence=0.9)
    assert seen.false_alarm == pytest.approx(0.1 + deltas * 0.01)
    assert len(seen.checks) == int(deltas)


@pytest.mark.parametrize("kind", ["cut", "zone", "grades", "groups", "panel"])
def test_accounting_on_its_own_rows_each_check_sees_what_its_certificate_saw(kind):
    rows = population(np.random.default_rng(2), 600)
    result = fitted(kind, rows)
    saved, feature = result.to_dict(), None if kind == "panel" else "x"
    parts = (
        [saved["rule_out"], saved["rule_in"]]
        if kind == "zone"
        else saved.get("boundaries") or saved.get("groups") or [saved]
    )
    seen = mw.watch(result, rows, feature=feature, label="grade" if kind == "grades" else "y")
    names = [one.part for one in seen.checks if one.name == "flagged"]
    certificates = {name: part["certificate"] for name, part in zip(names, parts, strict=True)}
    for one in [one for one in seen.checks if one.name not in ("missing", "uncalled")]:
        figure = certificates[one.part][one.name]
        assert one.observed == pytest.approx(figure["observed"])
        assert one.name == "flagged" or figure["bound"] == (one.high if one.name == "error" else one.low)


@pytest.mark.parametrize("kind", ["cut", "panel", "ladder"])
def test_twin_of_the_saved_interval_for_the_share_flagged(kind):
    """The promise that is worked out from the counts is never tighter, and for a free cut it is the same."""
    result = fitted(kind, population(np.random.default_rng(3), 600), margin=0)
    saved = result.certificate.to_dict()
    lacking = saved | {"flagged": saved["flagged"] | {"interval": None}}
    [promise] = promised(result.rule, {"certificate": lacking}, "flagged")
    low, high = saved["flagged"]["interval"]
    assert promise.low / exact.ROUNDING <= low < high <= promise.high * exact.ROUNDING
    assert kind != "cut" or (promise.low, promise.high) == pytest.approx((low, high))


@pytest.mark.parametrize("holdout", [None, 0.5])
@pytest.mark.parametrize("prevalence", [None, 0.1])
@pytest.mark.parametrize("clusters", [None, "of copies", "mixed"])
def test_twin_of_the_saved_interval_in_clusters_and_at_a_prevalence(clusters, prevalence, holdout):
    """It is worked out as if each cluster had one call, which is so for copies, and is cautious for any others."""
    rng = np.random.default_rng(3)
    rows = population(rng, 900).with_columns(id=rng.integers(400, size=900))
    if clusters == "of copies":
        rows = pl.concat([rows.head(400).with_columns(id=np.arange(400))] * 2)
    options = {
        "cluster": clusters and "id",
        "prevalence": prevalence,
        "holdout": holdout,
        "objective": "youden",
    }
    result = mw.fit_table(rows, feature="x", label="y", confidence=1 - DELTA, **options)
    saved = result.certificate.to_dict()
    lacking = saved | {"flagged": saved["flagged"] | {"interval": None}}
    [promise] = promised(result.rule, {"certificate": lacking}, "flagged")
    low, high = saved["flagged"]["interval"]
    assert promise.low / exact.ROUNDING <= low < high <= promise.high * exact.ROUNDING
    if clusters == "of copies":
        assert (promise.low, promise.high) == pytest.approx((low, high))
    elif clusters is None:
        assert (promise.low, promise.high) == pytest.approx((low, high), abs=0.01)
    else:
        assert promise.high - promise.low < 1.5 * (high - low)


def test_accounting_a_cluster_counts_once_in_the_batch_of_its_last_row():
    single = rows_of(np.random.default_rng(4).multinomial(1, SHARES, 40)).with_columns(
        id="t", t=pl.col("t") // 8
    )
    spread = pl.concat([single, single.with_columns(n=pl.col("n") * (1 + pl.col("id")), t=pl.col("t") // 2)])
    promises = {"label": "y", "min_sensitivity": 0.7, "max_flagged": 0.3, "max_missing": 0.1}
    assert evidence(watched(spread, cluster="id", **promises)) == pytest.approx(
        evidence(watched(single, **promises))
    )


@pytest.mark.parametrize("ends", [{"max_flagged": 0.3}, {"min_flagged": 0.2, "max_flagged": 0.3}], ids=str)
def test_a_sure_alarm_is_raised_by_the_first_count_beyond_it_and_not_by_much_less(ends):
    def seen(flagged):
        return watched(rows_of([(flagged, 0, 0, 400 - flagged, 0)]), **ends, max_missing=0.5)

    check = seen(100).checks[0]
    for share, outwards in ((check.alarm_above, 1), (check.alarm_below, -1))[: len(ends)]:
        first = outwards * math.ceil(outwards * 400 * share)
        assert seen(first).alarms
        assert not seen(first - 2 * outwards).alarms


def plain_evidence(events, rows, mixture):
    """The sum of docs/proofs/watch.md, term by term."""
    return [
        sum(mixture(sum(events[j - 1 : t]), sum(rows[j - 1 : t])) / (j * (j + 1)) for j in range(1, t + 1))
        + 1 / (t + 1)
        for t in range(1, len(rows) + 1)
    ]


@pytest.mark.parametrize("cells_at_once", [10**6, 300])
@pytest.mark.parametrize("p", [0.02, 0.3, 0.9])
def test_twin_of_the_evidence_by_plain_sums(p, cells_at_once, monkeypatch):
    """The events are fractions, as those of clusters are."""
    monkeypatch.setattr(sequential, "_CELLS_AT_ONCE", cells_at_once)
    steps = expit(np.arange(-130, 70) / 5).tolist()
    weights = {p + (1 - p) * step: step * (1 - step) for step in steps}

    def mixture(e, n):
        terms = (w * (q / p) ** e * ((1 - q) / (1 - p)) ** (n - e) for q, w in weights.items())
        return sum(terms) / sum(weights.values())

    rows = np.array([0, 5, 12, 0, 1, 30, 7])
    events = rows * np.random.default_rng(5).random(7)
    found = np.exp(sequential.log_evidence(events, rows, p))
    assert found == pytest.approx(plain_evidence(events.tolist(), rows.tolist(), mixture), rel=1e-7)


@pytest.mark.parametrize("size", [5, 300, 10**5])
@pytest.mark.parametrize("p", [0.02, 0.3, 0.9])
def test_twin_of_the_evidence_by_the_incomplete_beta_function(p, size):
    """The grid stands for the uniform distribution. The rate rises by two standard errors of a batch."""

    def mixture(e, n):
        integral = betaln(e + 1, n - e + 1) + math.log(betaincc(e + 1, n - e + 1, p))
        return math.exp(integral - e * math.log(p) - (n - e + 1) * math.log1p(-p))

    rows, risen = np.full(8, size), min(p + 2 * math.sqrt(p * (1 - p) / size), 1)
    events = np.random.default_rng(6).binomial(rows, [p] * 4 + [risen] * 4)
    found = np.exp(sequential.log_evidence(events, rows, p))
    assert found == pytest.approx(plain_evidence(events, rows, mixture), rel=0.01)
