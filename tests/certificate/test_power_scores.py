"""The bounds of a score and of risk bands: from held-out rows, and from the rows that chose the bands.

A leak is shown by changing the held-out rows, which must change no rule. The twins work each total and each band out
from the saved rule. The simulations draw from a finite population, on which a band's true risk is counted.
"""

from functools import cache

import numpy as np
import polars as pl
import pytest
from scipy.stats import beta, binom

import maxwidth as mw
import naive
from maxwidth import theory
from maxwidth._bounds.rays import odds_bound
from maxwidth._sources.engines import wide
from maxwidth._sources.wide import WideRows

DELTA = 0.3
ASKED = {"label": "y", "confidence": 1 - DELTA}
MARGINS = {"a": 0.04, "b": 3}
# Its points are not monotone, and b's margin reaches across a whole range.
WRITTEN = mw.Score(
    [
        mw.Item("a", [0, 1, 3], cuts=[0.4, 0.7], missing=2),
        mw.Item("b", [2, 0, 3, 0], cuts=[24.5, 49.5, 51.5]),
        mw.Item("kind", {"p": 1}),
    ],
    at_least=3,
    bands=[2, 4],
)

same_draw = pytest.mark.usefixtures("same_draw")


def draw(rows, seed):
    """The risk rises with a float that has blanks, and falls with an integer that has ties."""
    rng = np.random.default_rng(seed)
    a, b, kind = rng.random(rows), rng.integers(0, 100, rows), rng.choice(list("pqrs"), rows)
    y = rng.random(rows) < 1 / (1 + np.exp(1.5 - 5 * a + b / 35 - (kind == "p")))
    a = np.where(rng.random(rows) < 0.1, np.nan, a)
    return pl.DataFrame({"a": a, "b": b, "kind": kind, "noise": rng.random(rows), "y": y.astype(int)})


def totals(score, frame, margins=None, pick=np.min):
    """Each row's total. With margins, `pick` chooses among the points of the ranges that a reading can reach."""
    found = np.zeros(len(frame))
    for item in score.items:
        x = frame[item.feature].to_numpy()
        if item.feature == "kind":
            points, otherwise = item.points, item.to_dict()["otherwise"]
            found += [points.get(name, otherwise) for name in x]
            continue
        margin = (margins or {}).get(item.feature, 0)
        first = np.searchsorted(item.cuts, x - margin, side="right" if margin else "left")
        last = np.searchsorted(item.cuts, x + margin)
        reached = np.array(item.points)[np.clip(np.arange(len(item.points))[:, None], first, last)]
        found += np.where(
            np.isnan(x), np.nan if item.missing is None else item.missing, pick(reached, axis=0)
        )
    return found


def in_each_band(rule, frame):
    """A mask for each band, in the order of the table."""
    if isinstance(rule, mw.Score):
        total = totals(rule, frame)
        place = np.where(np.isnan(total), -1, np.searchsorted(rule.bands, total, side="right"))
        return [place == band for band in range(len(rule.bands) + 1)]
    x = frame[rule.feature].to_numpy()
    names = np.where(np.isnan(x), "missing", np.array(rule.labels)[np.searchsorted(rule.cuts, x)])
    return [names == name for name in (*rule.order, *(["missing"] if rule.if_missing else []))]


def upper(errors, rows, level):
    return beta.isf(level, errors + 1, rows - errors) if errors < rows else 1.0


def interval(events, rows, delta=DELTA):
    return pytest.approx((1 - upper(rows - events, rows, delta / 2), upper(events, rows, delta / 2)))


def check_binomial_bands(bands, rule, frame):
    y = frame["y"].to_numpy()
    masks = in_each_band(rule, frame)
    for band, inside in zip(bands.to_dict()["bands"], masks, strict=True):
        assert (band["rows"], band["positives"]) == (inside.sum(), y[inside].sum())
        assert (band["low"], band["high"]) == interval(y[inside].sum(), inside.sum())
        assert (band["share_low"], band["share_high"]) == interval(inside.sum(), np.sum(masks))


def wrong_calls(score, frame, margins):
    """The wrong calls after the worst moves, and the rows that they are among."""
    y, least, most = (
        frame["y"].to_numpy() == 1,
        *(totals(score, frame, margins, one) for one in (np.min, np.max)),
    )
    called = ~np.isnan(least)
    missed, raised = (y & (least < score.at_least)).sum(), (~y & (most >= score.at_least)).sum()
    return {
        "error": (missed + raised, called.sum()),
        "sensitivity": (missed, (y & called).sum()),
        "specificity": (raised, (~y & called).sum()),
        "flagged": ((most >= score.at_least).sum(), called.sum()),
    }


def most_wrong(certificate, name):
    bound = getattr(certificate, name).bound
    return bound if name in ("error", "flagged") else 1 - bound


def check_binomial_call(certificate, score, frame, margins):
    for name, (wrong, rows) in wrong_calls(score, frame, margins).items():
        assert most_wrong(certificate, name) == pytest.approx(upper(wrong, rows, DELTA)), name


def held(units, share=0.3):
    """Which rows the default seed holds out, under `same_draw`."""
    return np.random.default_rng(0).permutation(units) < round(share * units)


def scrambled(frame, where):
    """In these rows the label is turned over, a column copies it, and the others take other values."""
    other = {"y": 1 - pl.col("y"), "noise": 9.0 - pl.col("y"), "a": pl.col("a") * 50, "kind": pl.lit("p")}
    return frame.with_columns(
        pl.when(pl.Series(where)).then(value).otherwise(pl.col(name)).alias(name)
        for name, value in other.items()
    )


# From held-out rows


@pytest.mark.parametrize("margins", [{}, MARGINS], ids=["plain", "margin"])
def test_twin_of_a_written_score_whose_bands_take_no_margin(margins):
    frame = draw(600, 0)
    found = mw.certify(WRITTEN, frame, held_out=True, margin=margins or 0, **ASKED)
    check_binomial_call(found, WRITTEN, frame, margins)
    check_binomial_bands(found.bands, WRITTEN, frame)


def test_rows_that_may_have_chosen_a_score_give_it_no_bounds():
    frame = draw(300, 1)
    given, fitted = mw.certify(WRITTEN, frame, **ASKED), mw.fit_score(frame, holdout=0, **ASKED)
    for certificate, bands in ((given, given.bands), (fitted.certificate, fitted.bands)):
        assert certificate.error.bound is None
        assert bands.table["low"].null_count() == bands.table["high"].null_count() == len(bands.table)


@same_draw
@pytest.mark.parametrize(
    "options", [{}, {"margin": MARGINS}, {"objective": "f1"}], ids=["plain", "margin", "f1"]
)
def test_held_out_rows_change_no_score_and_alone_give_the_binomial_bounds(options):
    frame, out = draw(600, 2), held(600)
    fit, other = (mw.fit_score(rows, **options, **ASKED) for rows in (frame, scrambled(frame, out)))
    assert len(fit.rule.items) > 1
    assert (fit.rule.to_dict(), fit.single) == (other.rule.to_dict(), other.single)
    assert fit.bands.table["risk", "woe"].equals(other.bands.table["risk", "woe"])
    check_binomial_call(fit.certificate, fit.rule, frame.filter(out), options.get("margin", {}))
    check_binomial_bands(fit.bands, fit.rule, frame.filter(out))


@same_draw
def test_held_out_rows_change_no_band_and_alone_give_the_binomial_bounds():
    frame, out = draw(800, 3), held(800, 0.5)
    found, other = (mw.risk_bands(rows, feature="a", **ASKED) for rows in (frame, scrambled(frame, out)))
    assert len(found.table) > 3
    assert found.rule.to_dict() == other.rule.to_dict()
    check_binomial_bands(found, found.rule, frame.filter(out))


@same_draw
def test_a_blank_that_only_held_out_rows_have_gets_no_points_and_is_in_no_bound():
    out = held(600)
    frame = draw(600, 4).with_columns(
        b=pl.when(pl.Series(out) & (pl.col("noise") < 0.2)).then(None).otherwise("b")
    )
    fit = mw.fit_score(frame, **ASKED)
    assert fit.certificate.missing == frame["b"].null_count() > 10
    check_binomial_call(fit.certificate, fit.rule, frame.filter(out), {})
    check_binomial_bands(fit.bands, fit.rule, frame.filter(out))


@same_draw
@pytest.mark.parametrize(
    ("option", "name", "level"), [("min_sensitivity", "sensitivity", 0.7), ("max_flagged", "flagged", 0.3)]
)
def test_twin_of_a_target_for_which_held_out_rows_choose_only_the_passing_total(option, name, level):
    frame, out, margins = draw(1200, 5), held(1200), {"a": 0.1, "b": 10}
    fit = mw.fit_score(frame, margin=margins, **{option: level}, **ASKED)
    plain = mw.fit_score(scrambled(frame, out), margin=margins, **ASKED)
    assert fit.rule.to_dict() | {"at_least": 0} == plain.rule.to_dict() | {"at_least": 0}
    check_binomial_bands(fit.bands, fit.rule, frame.filter(out))
    wrong = wrong_calls(fit.rule, frame.filter(out), margins)
    assert upper(*wrong[name], DELTA) <= most_wrong(fit.certificate, name) + 1e-9 <= 0.3 + 2e-9
    assert most_wrong(fit.certificate, "specificity") >= theory.ray_bound(*wrong["specificity"], DELTA) - 1e-9


@pytest.mark.parametrize("analysis", [mw.fit_score, mw.risk_bands])
def test_twin_of_copies_in_clusters_which_are_held_out_whole_and_count_once(analysis, monkeypatch):
    frame, parts, split = draw(500, 6).with_row_index("c"), [], WideRows.split
    monkeypatch.setattr(WideRows, "split", lambda *given: parts.append(split(*given)) or parts[-1])
    column = {"feature": "noise"} if analysis is mw.risk_bands else {}
    frame = frame.with_columns(noise=pl.col("noise") + pl.col("a").fill_nan(0.5) * 9)
    found = analysis(pl.concat([frame] * 3), cluster="c", **column, **ASKED)
    out = frame.filter(np.isin(frame["noise"].to_numpy(), parts[0][1].columns["noise"].keys))
    table = getattr(found, "bands", found).table
    assert len(table) > 1
    for band, inside in zip(table.iter_rows(named=True), in_each_band(found.rule, out), strict=True):
        assert band["rows"] == 3 * inside.sum()
        events, others = (inside & (out["y"].to_numpy() == label) for label in (1, 0))
        low = 1 - naive.betting_bound(1.0 * others, 1.0 * events, DELTA / 2)
        high = naive.betting_bound(1.0 * events, 1.0 * others, DELTA / 2)
        assert (band["low"], band["high"]) == pytest.approx((low, high))


@pytest.fixture
def samples(monkeypatch):
    """A lazy table of over 500 lines is now large. These are the samples that were drawn from any."""
    drawn, sampled = [], wide.sampled
    monkeypatch.setattr(wide, "SAMPLE", 500)
    monkeypatch.setattr(wide, "sampled", lambda *given: drawn.append(sampled(*given)) or drawn[-1])
    return drawn


@pytest.mark.parametrize("options", [{}, {"min_sensitivity": 0.7}], ids=["plain", "target"])
def test_a_large_table_bounds_a_score_on_the_rows_outside_its_sample(samples, options):
    frame = draw(2000, 7)
    fit = mw.fit_score(frame.lazy(), **options, **ASKED)
    rest = frame.filter(~np.isin(frame["noise"].to_numpy(), samples[0].collect()["x3"].to_numpy()))
    check_binomial_bands(fit.bands, fit.rule, rest)
    assert most_wrong(fit.certificate, "error") == pytest.approx(
        upper(*wrong_calls(fit.rule, rest, {})["error"], DELTA)
    )
    assert ("on the rows that chose it" in " ".join(str(fit).split())) == (not options)


def test_a_large_table_bounds_bands_on_the_rows_outside_its_sample(samples):
    frame = draw(2000, 8).drop_nans()
    found = mw.risk_bands(frame.lazy(), feature="a", **ASKED)
    rest = frame.filter(~np.isin(frame["a"].to_numpy(), samples[0].collect()["x0"].to_numpy()))
    check_binomial_bands(found, found.rule, rest)


def test_a_large_table_with_counts_has_no_held_out_bounds(samples):
    frame = draw(2000, 9).with_columns(n=2).lazy()
    assert mw.risk_bands(frame, feature="a", counts="n", **ASKED).basis == "search"
    assert mw.fit_score(frame, counts="n", **ASKED).bands.basis is None


def test_each_row_of_a_cross_validation_is_called_by_a_score_that_never_saw_it():
    """Every score has an error of a half here, and this one fits its own rows far better."""
    rng = np.random.default_rng(10)
    frame = pl.DataFrame({name: rng.choice(list("abcdefghijklmnopqrstuvwxyz"), 300) for name in "pqrstu"})
    frame = frame.with_columns(y=rng.integers(0, 2, 300))
    fit = mw.fit_score(frame, require=list("pqrstu"), holdout=0, **ASKED)
    assert mw.certify(fit.rule, frame, **ASKED).error.observed < 0.33 < 0.42 < fit.certificate.error.observed
    assert fit.auc.value < 0.6


# From the rows that chose the bands


def ppv_bounds(x, y, inside, cuts):
    """The two bounds, each at half of delta, of the yes/no rule that flags a band, with the blanks below all values."""
    x = np.nan_to_num(x, nan=-0.01)
    rule = mw.Rule(cuts, starts_positive=False)
    assert (rule.predict(x) == inside).all()
    low, opposite = (mw.certify(rule, x, one, confidence=1 - DELTA / 2).ppv.bound for one in (y, 1 - y))
    return low, 1 - opposite


def test_twin_of_bands_that_were_chosen_on_the_same_rows():
    frame = draw(1500, 11)
    found = mw.risk_bands(frame, feature="a", holdout=0, **ASKED)
    x, y, cuts = frame["a"].to_numpy(), frame["y"].to_numpy(), list(found.rule.cuts)
    *bounds, of_blanks = found.table["low", "high"].rows()
    *masks, blank = in_each_band(found.rule, frame)
    assert of_blanks == interval(y[blank].sum(), blank.sum())
    assert len(bounds) > 2
    for place, (own, inside) in enumerate(zip(bounds, masks, strict=True)):
        edges = cuts[max(place - 1, 0) : place + 1]
        if len(edges) == 2:
            assert own == pytest.approx(ppv_bounds(x, y, inside, edges))
        else:  # one cut has 0.9 of delta, of which each direction and each end takes half
            events, others, level = int(y[inside].sum()), int((1 - y[inside]).sum()), DELTA * 0.9 / 4
            odds = odds_bound(events, others, 1500, level), odds_bound(others, events, 1500, level)
            assert own == pytest.approx((1 / (1 + odds[0]), 1 - 1 / (1 + odds[1])))


def test_twin_of_a_band_at_both_ends_which_takes_one_more_cut_to_leave_the_blanks_out():
    frame = draw(1500, 12)
    x, y = frame["a"].to_numpy(), frame["y"].to_numpy()
    rule = mw.RiskRule(
        [0.3, 0.8], ["ends", "middle", "ends"], "a", order=["middle", "ends"], if_missing="missing"
    )
    own = mw.certify(rule, frame, **ASKED).table["low", "high"].row(1)
    assert own == pytest.approx(ppv_bounds(x, y, (x <= 0.3) | (x > 0.8), [-0.005, 0.3, 0.8]))


# Simulations, with the default seed


def too_often(runs, chance=DELTA):
    """A sound bound is wrong in more runs than this under one seed in a thousand."""
    return binom.isf(1e-3, runs, chance)


@cache
def population():
    """A grid keeps the kinds of row few, so that they can be counted."""
    return draw(20_000, 13).drop("noise").with_columns(pl.col("a").round(1), pl.col("b") // 20 * 20)


def study(rng, rows, layout):
    frame = population()[rng.integers(0, 20_000, rows)]
    if layout == "counted":
        return frame.group_by(pl.all()).len("n").sort(pl.all()), {"counts": "n"}
    if layout == "clustered":
        return pl.concat([frame.with_row_index("c")] * 5), {"cluster": "c"}
    return frame.sort("y", "a") if layout == "sorted" else frame, {}


def missed_bands(bands, rule):
    y = population()["y"].to_numpy()
    pairs = zip(bands.table["low", "high"].rows(), in_each_band(rule, population()), strict=True)
    return [not low <= y[inside].mean() <= high for (low, high), inside in pairs if inside.any()]


@pytest.mark.parametrize("layout", ["shuffled", "sorted", "counted"])
def test_a_simulated_band_misses_its_risk_in_at_most_delta_of_samples(layout):
    rng, misses = np.random.default_rng(14), []
    for _ in range(60):
        frame, roles = study(rng, 400, layout)
        found = mw.risk_bands(frame, feature="a", **roles, **ASKED)
        misses += missed_bands(found, found.rule)
    assert len(misses) * DELTA / 10 < sum(misses) <= too_often(len(misses))


def test_a_simulated_band_of_clusters_holds_where_one_that_counts_their_rows_does_not():
    """The bound for clusters misses in far fewer than delta of samples, so the wrong bound shows that this can fail."""
    rng, misses, as_rows = np.random.default_rng(14), [], []
    for _ in range(60):
        frame, roles = study(rng, 400, "clustered")
        found = mw.risk_bands(frame, feature="a", **roles, **ASKED)
        misses += missed_bands(found, found.rule)
        counted = mw.certify(found.rule, frame["a"], frame["y"], held_out=True, confidence=1 - DELTA)
        as_rows += missed_bands(counted, found.rule)
    assert 0 < sum(misses) <= too_often(len(misses)) < sum(as_rows)


def test_a_simulated_score_misses_its_target_or_a_risk_in_at_most_delta_of_samples():
    rng, runs, short, misses = np.random.default_rng(15), 60, 0, []
    for _ in range(runs):
        fit = mw.fit_score(study(rng, 500, "sorted")[0], min_sensitivity=0.7, **ASKED)
        wrong, rows = wrong_calls(fit.rule, population(), {})["sensitivity"]
        short += wrong / rows > 0.3
        misses += missed_bands(fit.bands, fit.rule)
    assert 0 < short <= too_often(runs)
    assert len(misses) * DELTA / 3 < sum(misses) <= too_often(len(misses))


def test_a_band_that_overfits_noise_breaks_the_binomial_bounds_but_not_those_of_the_search():
    """Every band has a risk of a half. This one is the run of 20 rows that has the most positives."""
    rng, runs, x, misses = np.random.default_rng(16), 20, np.arange(400.0), np.zeros(2)
    for _ in range(runs):
        y = rng.integers(0, 2, 400)
        first = np.convolve(y[1:-1], np.ones(20), "valid").argmax() + 0.5
        bands = mw.Bands([first, first + 20], ["p", "q", "r"])
        for place, held_out in enumerate((False, True)):
            found = mw.certify(bands, x, y, held_out=held_out, confidence=1 - DELTA)
            misses[place] += found.table["low"][1] > 0.5
    assert misses.tolist() == [0, runs]
