"""The limits of a panel: from held-out rows, from the rows that chose it, and for targets on its ladder.

The search bound is too cautious for a simulation to show a doubled delta, so its formula is recomputed from
docs/proofs/panels.md, and its levels are added up. A leak is shown by changing the held-out rows, which must change
no rule.
"""

import math
from functools import cache
from itertools import product

import numpy as np
import polars as pl
import pytest
from scipy.stats import beta, binom

import maxwidth as mw
import naive
from maxwidth import Condition, Panel, theory
from maxwidth._analyses.panel import fitting
from maxwidth._analyses.panel.ladder import Ladder
from maxwidth._analyses.wide.strictness import cut_on_held_out
from maxwidth._bounds.panels import panel_lists
from maxwidth._bounds.search import cuts_share
from maxwidth._columns.coding import PLAIN
from maxwidth._columns.labels import name_classes
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._data.opening import frame_of
from maxwidth._rules.segments import Segments
from maxwidth._sources.engines import wide
from maxwidth._sources.wide import WideRows

pytestmark = pytest.mark.usefixtures("same_draw")

DELTA = 0.3
ASKED = {"label": "y", "confidence": 1 - DELTA}
MARGINS = {"a": 0.04, "b": 3}
A, B, KIND = Condition("a", above=0.6), Condition("b", at_most=30), Condition("kind", one_of=["p", "r"])
WRITTEN = [
    Panel([], 0),
    Panel([], 1),
    Panel([A], 1),
    Panel([Condition("a", missing=True), Condition("b", below=30)], 1),
    Panel([A, B, KIND], 2),
    Panel([Condition("a", at_least=0.6, missing=True), Condition("a", below=0.9), KIND, B], 3),
]


def draw(rows, seed):
    """Two noisy limits, on a float with missing values and on an integer with ties, and two columns of noise."""
    rng = np.random.default_rng(seed)
    a, b = rng.random(rows), rng.integers(0, 100, rows)
    y = rng.random(rows) < 0.05 + 0.9 / (1 + np.exp(-15 * np.maximum(a - 0.7, 0.25 - b / 100)))
    return pl.DataFrame(
        {
            "a": np.where(rng.random(rows) < 0.04, np.nan, a),
            "b": b,
            "kind": rng.choice(list("pqrs"), rows),
            "noise": rng.random(rows),
            "y": y.astype(int),
        }
    )


def flags(panel, frame, margins, push):
    """The calls after each reading has moved by its margin: towards a flag where `push` is 1, and else away."""
    met = np.zeros(len(frame), dtype=int)
    for one in panel.conditions:
        x, saved = frame[one.feature].to_numpy(), one.to_dict()
        if one.one_of is not None:
            met += np.isin(x, one.one_of)
            continue
        met += np.isnan(x) & one.missing
        if one.direction:
            margin = margins.get(one.feature, 0)
            room = (x - one.cut) * (1 if one.direction == "higher" else -1)
            # A row that is exactly its margin from a cut keeps its call.
            closed = np.asarray(push) < 0 if margin else "at_least" in saved or "at_most" in saved
            met += (room + push * margin > 0) | (closed & (room + push * margin == 0))
    return met >= panel.at_least


def calls(panel, frame, margins):
    """The wrong and the right calls under each figure, as masks."""
    y = frame["y"].to_numpy() == 1
    worst, lenient = (flags(panel, frame, margins, push) for push in (np.where(y, -1, 1), 1))
    return {
        "error": (worst != y, worst == y),
        "sensitivity": (~worst & y, worst & y),
        "specificity": (worst & ~y, ~worst & ~y),
        "flagged": (lenient, ~lenient),
        "ppv": (worst & ~y, worst & y),
        "npv": (~worst & y, ~worst & ~y),
        "f1": (worst != y, worst & y),
    }


def counts(panel, frame, margins):
    return {
        name: (int(wrong.sum()), int(right.sum()))
        for name, (wrong, right) in calls(panel, frame, margins).items()
    }


def most_wrong(certificate, name):
    """A figure's bound, as a limit on its share of wrong calls."""
    bound = getattr(certificate, name).bound
    return bound if name in ("error", "flagged") else 1 - (bound / (2 - bound) if name == "f1" else bound)


def upper(errors, rows, level):
    return beta.isf(level, errors + 1, rows - errors) if errors < rows else 1.0


def grids(panel, columns, rows, delta):
    """For each grid in the theorem, the level of one event and the mass of the split rows."""
    each = [2 * len(one.one_of) if one.one_of else 1 for one in panel.conditions]
    if not each:
        return [(delta / 8, 0)]
    k, c = len(each), sum(each)
    x, dealt = c - k, math.factorial(c) // math.prod(map(math.factorial, each))
    listed = (
        (k + 1)
        * (k + 2)
        * (x + 1)
        * (x + 2)
        * math.comb(c - 1, k - 1)
        * (8 * columns) ** k
        * max(k, 2)
        * dealt
    )
    return [
        (share * delta / (listed * math.comb(cells + c - 1, c)), c / cells)
        for cells, share in ((math.ceil(16 * math.sqrt(rows)), 3 / 4), (rows, 1 / 4))
    ]


def search_limit(panel, columns, wrong, rows, delta):
    return min(1, *(upper(wrong, rows, level) + split for level, split in grids(panel, columns, rows, delta)))


def check_search_limits(certificate, panel, frame, margins, columns):
    rows = len(frame)
    for name, (wrong, right) in counts(panel, frame, margins).items():
        if not (under := wrong + right):
            continue
        if name in ("ppv", "npv", "f1"):
            least = 1 - search_limit(panel, columns, rows - under, rows, DELTA / 10)
            choices = grids(panel, columns, rows, 0.9 * DELTA) if least > 0 else []
            limit = min([1, *(upper(wrong, under, level) + split / least for level, split in choices)])
        else:
            limit = search_limit(panel, columns, wrong, under, DELTA)
        assert most_wrong(certificate, name) == pytest.approx(limit, rel=1e-7), name


def check_binomial_limits(certificate, panel, frame, margins):
    assert certificate.rows == len(frame)
    for name, (wrong, right) in counts(panel, frame, margins).items():
        assert most_wrong(certificate, name) == pytest.approx(upper(wrong, wrong + right, DELTA)), name


def too_often(runs, chance=DELTA):
    """A sound limit is wrong in more runs than this under one seed in a thousand."""
    return binom.isf(1e-3, runs, chance)


# From the rows that chose it


@pytest.mark.parametrize("columns", [1, 40])
@pytest.mark.parametrize(("size", "extra"), [(0, 0), *product((1, 2, 3, 4), (0, 1, 4))])
def test_accounting_the_events_of_each_shape_spend_at_most_its_share(size, extra, columns):
    """The shares of all the shapes add up to 1. Here each condition's cells are counted on their own."""
    cuts, cells = size + extra, 10**6
    spent = sum(
        (8 * columns) ** size
        * (size or 2)
        * math.prod(math.comb(cells + own - 1, own) for own in each)
        / math.comb(cells + cuts - 1, cuts)
        * (cuts_share(cuts) / 2 / math.exp(panel_lists(each, columns)))
        for each in product(range(1, cuts + 1), repeat=size)
        if sum(each) == cuts
    )
    share = 1 / ((size + 1) * (size + 2) * (extra + 1) * (extra + 2))
    assert 0.499 * share <= spent <= share * (1 + 1e-9)


@pytest.mark.parametrize("margins", [{}, MARGINS], ids=["plain", "margin"])
@pytest.mark.parametrize("panel", WRITTEN, ids=range(len(WRITTEN)))
def test_twin_of_the_search_bound_for_a_written_panel(panel, margins):
    frame, own = draw(3000, 0), {name: margins[name] for name in margins.keys() & set(panel.features)}
    for searched in (None, 500):
        found = mw.certify(panel, frame, margin=own or 0, searched=searched, **ASKED)
        check_search_limits(found, panel, frame, own, searched or 4)


def test_the_best_of_very_many_columns_of_noise_breaks_the_search_bound_in_at_most_delta():
    """Each column is a coin, so every panel has an error of a half, and the fewest errors have a known law."""
    rows, columns, panel = 200, 10**15, Panel([Condition("x", above=0.5)], 1)

    def miss(**basis):
        for errors in range(rows // 2):
            frame = pl.DataFrame(
                {"x": [1.0, 1.0, 0.0], "y": [0, 1, 0], "n": [errors, 50, rows - 50 - errors]}
            )
            if mw.certify(panel, frame, counts="n", **basis, **ASKED).error.bound >= 0.5:
                return -math.expm1(columns * math.log1p(-binom.cdf(errors - 1, rows, 0.5)))

    assert 0 < miss(searched=columns) <= DELTA
    assert miss(searched=1) > 0.99


def overfitted(frame):
    """Three cuts that vote, each the best addition to those before it, and the set of the luckier categories."""
    y, chosen, votes = frame["y"].to_numpy(), [], 0
    x = frame.drop("y", "kind").to_numpy()
    for needed in (1, 1, 2):
        best = ((votes + (x.T > 0.5) >= needed) != y).sum(axis=1).argmin()
        chosen, votes = [*chosen, Condition(frame.columns[best], above=0.5)], votes + (x[:, best] > 0.5)
    lucky = frame.group_by("kind").agg(pl.mean("y")).filter(pl.col("y") > 0.5)["kind"].sort().to_list()
    return Panel(chosen, 2), Panel([Condition("kind", one_of=lucky)], 1)


def test_panels_that_overfit_noise_break_the_binomial_limit_but_not_the_search_bound():
    """Every panel has an error of a half."""
    rng, runs, rows, misses = np.random.default_rng(1), 20, 300, np.zeros((2, 2))
    for _ in range(runs):
        frame = pl.DataFrame(rng.random((rows, 60))).with_columns(
            kind=rng.integers(0, 400, rows).astype(str), y=rng.integers(0, 2, rows)
        )
        misses += [
            [
                mw.certify(panel, frame, held_out=plain, **ASKED).error.bound < 0.5
                for panel in overfitted(frame)
            ]
            for plain in (False, True)
        ]
    assert misses.tolist() == [[0, 0], [runs, runs]]


def test_twin_of_a_fit_with_no_holdout_which_pays_for_the_columns_that_it_skipped():
    frame = draw(1500, 2).with_columns(copy=pl.col("y"))
    fit = mw.fit_panel(frame, holdout=None, margin=MARGINS, **ASKED)
    assert list(fit.skipped) == ["copy"]
    check_search_limits(fit.certificate, fit.rule, frame, MARGINS, 5)
    check_search_limits(fit.single_certificate, fit.single, frame, MARGINS, 5)


def on_clusters(losses, level):
    return naive.betting_bound(losses, 1 - losses, level)


def wrong_calls(panel, frame):
    return calls(panel, frame, {})["error"][0].astype(float)


@pytest.mark.parametrize("held_out", [False, True])
def test_twin_of_copies_in_clusters_which_count_once(held_out):
    frame, panel = draw(800, 3).with_row_index("c"), WRITTEN[4]
    basis = {"held_out": True} if held_out else {"searched": 4}
    found = mw.certify(panel, pl.concat([frame] * 3), cluster="c", **basis, **ASKED)
    levels = [(DELTA, 0)] if held_out else grids(panel, 4, 800, DELTA)
    limit = min(on_clusters(wrong_calls(panel, frame), level) + split for level, split in levels)
    assert found.error.bound == pytest.approx(limit)


# From held-out rows


def held(units):
    """Which rows the default seed holds out, under `same_draw`."""
    return np.random.default_rng(0).permutation(units) < round(0.3 * units)


def among(frame, rows):
    """Which rows of the frame these are. The noise tells them apart."""
    return np.isin(frame["noise"].to_numpy(), rows.columns["noise"].keys)


def scrambled(frame, where):
    """In these rows the label is turned over, a column copies it, and the others take values never seen before."""
    other = {"y": 1 - pl.col("y"), "noise": 9.0 - pl.col("y"), "a": pl.col("a") * 50, "kind": pl.lit("new")}
    return frame.with_columns(
        pl.when(pl.Series(where)).then(value).otherwise(pl.col(name)).alias(name)
        for name, value in other.items()
    )


def rules(fit):
    return fit.rule.to_dict(), fit.single.to_dict(), fit.skipped


@pytest.mark.parametrize(
    "options",
    [{}, {"margin": MARGINS}, {"objective": "f1"}, {"min_sensitivity": 0.8, "observed_targets": True}],
    ids=["plain", "margin", "f1", "observed"],
)
def test_held_out_rows_change_no_rule_and_alone_give_the_binomial_limits(options):
    frame, out = draw(400, 4), held(400)
    fit, other = (mw.fit_panel(rows, **options, **ASKED) for rows in (frame, scrambled(frame, out)))
    assert rules(fit) == rules(other)
    for panel, certificate in ((fit.rule, fit.certificate), (fit.single, fit.single_certificate)):
        check_binomial_limits(certificate, panel, frame.filter(out), options.get("margin", {}))


def test_clusters_are_held_out_whole(monkeypatch):
    frame, parts, split = draw(600, 5).with_columns(c=np.arange(600) // 3), [], WideRows.split
    monkeypatch.setattr(WideRows, "split", lambda *given: parts.append(split(*given)) or parts[-1])
    fit = mw.fit_panel(frame, cluster="c", **ASKED)
    out = among(frame, parts[0][1])
    assert np.bincount(out.reshape(-1, 3).sum(axis=1)).tolist() == [140, 0, 0, 60]
    other = mw.fit_panel(scrambled(frame, out), cluster="c", **ASKED)
    assert rules(fit) == rules(other)
    losses = wrong_calls(fit.rule, frame.filter(out)).reshape(60, 3).mean(axis=1)
    assert fit.certificate.error.bound == pytest.approx(on_clusters(losses, DELTA))


def test_the_rows_of_a_line_with_a_count_are_held_out_one_by_one():
    """A fixed share of each line would make the two parts copies of each other."""
    frame = pl.DataFrame({"x": [0.0, 0.0, 1.0, 1.0], "y": [0, 1, 0, 1], "n": [900, 100, 100, 900]})
    found = [mw.fit_panel(frame, counts="n", seed=seed, **ASKED) for seed in range(25)]
    assert {fit.learned_on + fit.certificate.rows for fit in found} == {2000}
    assert 0.4 < np.var([fit.certificate.fn for fit in found], ddof=1) / (100 * 0.3 * 0.7) < 2.2


@pytest.fixture
def samples(monkeypatch):
    """A lazy table of over 500 lines is now large. These are the samples that were drawn from any."""
    drawn, sampled = [], wide.sampled
    monkeypatch.setattr(wide, "SAMPLE", 500)
    monkeypatch.setattr(wide, "sampled", lambda *given: drawn.append(sampled(*given)) or drawn[-1])
    return drawn


def test_a_large_table_is_certified_on_the_rows_outside_its_sample(samples):
    frame = draw(2000, 6)
    fit = mw.fit_panel(frame.lazy(), margin=MARGINS, **ASKED)
    out = ~np.isin(frame["noise"].to_numpy(), samples[0].collect()["x3"].to_numpy())
    assert rules(fit) == rules(mw.fit_panel(scrambled(frame, out).lazy(), margin=MARGINS, **ASKED))
    for panel, certificate in ((fit.rule, fit.certificate), (fit.single, fit.single_certificate)):
        check_binomial_limits(certificate, panel, frame.filter(out), MARGINS)


def test_a_large_table_is_sampled_by_whole_clusters(samples):
    frame = pl.concat([draw(700, 7).with_row_index("c")] * 3)
    fit = mw.fit_panel(frame.lazy(), cluster="c", **ASKED)
    rest = frame.filter(~np.isin(frame["c"].to_numpy(), samples[0].collect()["cluster"].to_numpy()))
    assert fit.certificate.rows == len(rest)
    losses = wrong_calls(fit.rule, rest.head(len(rest) // 3))
    assert fit.certificate.error.bound == pytest.approx(on_clusters(losses, DELTA))


def test_a_large_table_with_counts_takes_the_search_bound(samples):
    frame = draw(2000, 8)
    fit = mw.fit_panel(frame.with_columns(n=2).lazy(), counts="n", **ASKED)
    assert samples
    check_search_limits(fit.certificate, fit.rule, pl.concat([frame] * 2), {}, 4)


# Targets


def spied(frame, **options):
    """A fit, and the ladder, the rows and the options with which it chose its rung."""
    seen, score = [], fitting.scored
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fitting, "scored", lambda *given: seen.append(given) or score(*given))
        return mw.fit_panel(frame, max_conditions=2, **options, **ASKED), *seen[0]


@cache
def targeted(name, level):
    return spied(draw(600, 9), margin=MARGINS, **{name: level})


def rung(ladder, place):
    return ladder.panel_at(Segments(np.array([place + 0.5]), Scale(), False, np.zeros(1, dtype=bool)))


def read(frame):
    return wide.wide_source(
        frame_of(frame), dict.fromkeys(frame.columns[:-1], PLAIN), {"y": "y"}, name_classes, ()
    )


@pytest.mark.parametrize("margins", [{}, MARGINS], ids=["plain", "margin"])
@pytest.mark.parametrize("panel", WRITTEN[2:], ids=range(2, len(WRITTEN)))
def test_a_rung_flags_exactly_the_rows_whose_score_is_above_it(panel, margins):
    frame, own = draw(500, 10), {name: Margin.of(one, "margin") for name, one in margins.items()}
    ladder, y = Ladder(panel, read(draw(300, 11)), own), frame["y"].to_numpy()
    for lenient in (False, True):
        scores = ladder.scores(read(frame), lenient).keys
        for place in (0, *range(400, 800, 7), 1200):
            flagged = flags(rung(ladder, place), frame, margins, 1 if lenient else 1 - 2 * y)
            assert (flagged == (scores > place)).all()


def test_held_out_rows_change_no_rung_of_the_ladder():
    frame = draw(600, 9)
    other = frame.with_columns(b=np.where(held(600), frame["b"].to_numpy() - 7, frame["b"].to_numpy()))
    ladders = targeted("min_sensitivity", 0.7)[1], spied(other, margin=MARGINS, min_sensitivity=0.7)[1]
    first, second = ([rung(one, place).to_dict() for place in range(0, 1201, 20)] for one in ladders)
    assert first == second


@pytest.mark.parametrize(
    ("option", "name", "level"),
    [("min_sensitivity", "sensitivity", 0.7), ("max_flagged", "flagged", 0.3)],
)
def test_twin_of_a_target_and_of_the_other_figures_on_held_out_rows(option, name, level):
    fit = targeted(option, level)[0]
    found = counts(fit.rule, draw(600, 9).filter(held(600)), MARGINS)
    wrong, right = found[name]
    assert upper(wrong, wrong + right, DELTA) <= most_wrong(fit.certificate, name) + 1e-9 <= 0.3 + 1e-9
    # The direction is stated, so one cut shares delta only with no cut.
    wrong, right = found["specificity"]
    limit = theory.ray_bound(wrong, wrong + right, DELTA * 0.9 / 0.91)
    assert most_wrong(fit.certificate, "specificity") == pytest.approx(limit)


def test_twin_of_a_target_on_copies_in_clusters():
    frame = draw(600, 9).with_row_index("c")
    fit, _, rows, _ = spied(pl.concat([frame] * 3), cluster="c", min_sensitivity=0.7)
    wrong, right = counts(fit.rule, frame.filter(among(frame, rows)), {})["sensitivity"]
    assert (
        upper(wrong, wrong + right, DELTA / 2)
        <= most_wrong(fit.certificate, "sensitivity") + 1e-9
        <= 0.3 + 1e-9
    )


def test_twin_of_targets_with_no_holdout_which_pass_the_search_bound_together():
    frame, targets = draw(3000, 12), {"min_sensitivity": 0.7, "min_specificity": 0.5}
    fit = mw.fit_panel(frame, holdout=None, max_conditions=2, margin=MARGINS, **targets, **ASKED)
    check_search_limits(fit.certificate, fit.rule, frame, MARGINS, 4)
    for option, level in targets.items():
        wrong, right = counts(fit.rule, frame, MARGINS)[option.removeprefix("min_")]
        assert search_limit(fit.rule, 4, wrong, wrong + right, DELTA / 2) <= 1 - level


def test_twin_of_one_target_with_no_holdout():
    """It binds, so a rung that was tested by a weaker limit would miss it."""
    frame = draw(1500, 12)
    fit = mw.fit_panel(frame, holdout=None, max_conditions=2, min_sensitivity=0.8, **ASKED)
    wrong, right = counts(fit.rule, frame, {})["sensitivity"]
    assert search_limit(fit.rule, 4, wrong, wrong + right, DELTA) <= 0.2


# Simulations. The rows are drawn from a finite population, on which a panel's true rates are counted.


@cache
def population():
    return draw(20_000, 13)


@cache
def truly_wrong(panel, name):
    wrong, right = counts(panel, population(), MARGINS)[name]
    return wrong / (wrong + right)


@pytest.mark.parametrize(
    ("option", "name", "level", "allowed"),
    [("min_sensitivity", "sensitivity", 0.7, 0.3), ("max_flagged", "flagged", 0.3, 0.3)],
)
def test_a_target_on_the_ladder_is_missed_in_at_most_delta_of_samples(option, name, level, allowed):
    """The rows that fix the ladder stay, and the held-out rows are drawn afresh."""
    (_, ladder, _, options), rng, runs = targeted(option, level), np.random.default_rng(14), 120
    draws = (read(population()[rng.integers(0, 20_000, 250)]) for _ in range(runs))
    rungs = (cut_on_held_out(fitting.scored(ladder, rows, options), options).cut for rows in draws)
    misses = sum(truly_wrong(ladder.panel_at(rung), name) > allowed for rung in rungs)
    assert runs * DELTA / 3 <= misses <= too_often(runs)


def test_held_out_limits_of_a_panel_that_overfits_noise_are_wrong_in_at_most_delta_of_samples():
    """Every panel has an error of a half. On the rows that chose it, the binomial limit is nearly always wrong."""
    rng, runs, misses = np.random.default_rng(15), 60, np.zeros(2)
    for _ in range(runs):
        frame = pl.DataFrame(rng.random((60, 3)), list("abc")).with_columns(y=rng.integers(0, 2, 60))
        fit = mw.fit_panel(frame, require=list("abc"), **ASKED)
        leaked = mw.certify(fit.rule, frame.filter(~held(60)), held_out=True, **ASKED)
        misses += [fit.certificate.error.bound < 0.5, leaked.error.bound < 0.5]
    assert 0 < misses[0] <= too_often(runs) < 0.8 * runs < misses[1]
