import math
from itertools import combinations, pairwise

import numpy as np
import polars as pl
import pytest
from matplotlib.figure import Figure

import maxwidth as mw
from maxwidth._analyses.bands.learner import joined


def steps(rows, seed, risks=(0.05, 0.3, 0.7)):
    """The risk changes at 40 and at 70."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 100, rows)
    return pl.DataFrame(
        {"x": x, "y": (rng.random(rows) < np.array(risks)[np.digitize(x, [40, 70])]).astype(int)}
    )


def bands(frame, **options):
    return mw.risk_bands(frame, feature="x", label="y", **options)


def words(result):
    return " ".join(str(result).split())


def worth(cells, edges, fewest):
    """The log likelihood of the bands between these edges, less 1.92 for each."""
    value = 0.0
    for first, stop in pairwise([0, *edges, len(cells)]):
        band = cells[first:stop].sum(axis=0)
        if band.sum() < fewest:
            return -math.inf
        value += sum(rows * math.log(rows / band.sum()) for rows in band if rows) - 1.92
    return value


def test_joined_finds_the_best_of_all_the_ways_to_join_cells():
    rng = np.random.default_rng(0)
    for _ in range(150):
        cells = rng.integers(0, 25, (rng.integers(1, 8), 2)) * rng.integers(0, 2, 2).clip(rng.integers(0, 2))
        cells[:, rng.integers(2)] += cells.sum(axis=1) == 0
        most, fewest = rng.integers(1, 6), rng.choice([0, cells[0].sum(), cells.sum() / 4])
        ways = [way for size in range(most) for way in combinations(range(1, len(cells)), size)]
        best = max(worth(cells, way, fewest) for way in ways)
        value, edges = joined(np.vstack([[0, 0], cells.cumsum(axis=0)]), most, fewest)
        assert tuple(edges) in ways
        assert (value, worth(cells, edges, fewest)) == pytest.approx((best, best))


@pytest.mark.parametrize("sign", [1, -1])
def test_it_finds_round_edges_and_letters_the_bands_from_the_lowest_risk(sign):
    found = bands(steps(3000, 1).with_columns(pl.col("x") * sign), max_bands=3)
    assert sorted(sign * cut for cut in found.rule.cuts) == pytest.approx([40, 70], abs=1)
    assert all(cut == round(cut, 1) for cut in found.rule.cuts)
    assert found.rule.predict([sign * 10, sign * 50, sign * 90]).tolist() == ["A", "B", "C"]
    assert found.table["risk"].to_list() == pytest.approx([0.05, 0.3, 0.7], abs=0.04)


@pytest.mark.parametrize(("most", "share"), [(1, 0.05), (2, 0.05), (20, 0), (5, 0.35), (5, 0.5)])
def test_it_keeps_to_the_number_and_the_size_of_the_bands(most, share):
    table = bands(steps(1000, 2), max_bands=most, min_share=share, holdout=0).table
    assert len(table) <= most
    assert table["rows"].min() >= share * 1000
    assert (np.diff(table["risk"]) > 0).all()


def test_a_direction_that_the_rows_contradict_gives_one_band():
    found = bands(steps(600, 3), direction="lower")
    assert found.table["band"].to_list() == ["A"]
    assert "no clear fall of the risk" in words(found)


def test_noise_seldom_gives_more_than_one_band():
    assert sum(len(bands(steps(300, seed, [0.3] * 3)).table) > 1 for seed in range(40)) <= 8


def test_the_weight_of_evidence_is_that_of_the_rows_that_chose_the_bands():
    found = mw.risk_bands([1, 1, 2, 2], [0, 1, 0, 1], counts=[600, 20, 200, 180], holdout=0)
    assert found.table["woe"].to_list() == pytest.approx([math.log(0.75 / 0.1), math.log(0.25 / 0.9)])


@pytest.mark.parametrize(("blanks", "woe"), [(5, 0), (2000, math.log(2000 / 4000 * 32 / 0.5))])
def test_a_band_with_no_positives_never_weighs_as_evidence_of_risk(blanks, woe):
    found = mw.risk_bands([1, 2, 1, 2, None], [0, 0, 1, 1, 0], counts=[1000, 1000, 2, 30, blanks], holdout=0)
    assert found.table["woe"][-1] == pytest.approx(woe, abs=1e-9)


def test_blanks_are_the_last_band_and_do_not_count_as_values_that_chose_the_others():
    frame = pl.DataFrame({"x": [*range(12), *[None] * 288], "y": [0, 1] * 150})
    found = bands(frame, holdout=0)
    assert found.table["band", "rows"].rows() == [("A", 12), ("missing", 288)]
    assert found.rule.predict([None, 5]).tolist() == ["missing", "A"]
    assert "In the 12 values that chose the bands" in words(found)


def test_a_count_does_not_run_into_a_label_that_is_a_number():
    found = mw.risk_bands([1, 1, 2, 2], [0, 1, 0, 1], counts=[60, 2, 20, 18], holdout=0)
    assert "100 rows: 20 labelled 1, 80 labelled 0" in words(found)


def test_the_methods_do_not_claim_that_the_bounds_of_all_the_bands_hold_together():
    methods = bands(steps(300, 5), holdout=0)._page().methods
    assert "at once" not in methods
    assert "allow for the bands having been chosen on these data" in methods


def test_a_band_with_no_rows_could_have_any_risk_and_is_not_drawn_as_having_none():
    found = mw.certify(mw.Bands([50, 200], ["low", "high", "extreme"], "x"), steps(200, 6), label="y")
    assert found.table["rows", "observed", "low", "high"].row(2) == (0, None, 0, 1)
    ax = found.plot(ax=Figure().subplots())
    assert ["no rows" in one.get_text() for one in ax.get_yticklabels()] == [False, False, True]


def test_certifying_saved_bands_says_whose_risk_has_moved():
    found = bands(steps(3000, 7), max_bands=3)
    assert not mw.certify(found, steps(3000, 8), label="y", held_out=True).broken
    [broken] = mw.certify(found, steps(3000, 8, (0.05, 0.5, 0.7)), label="y", held_out=True).broken
    assert "the risk in band B" in broken


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (["p", "q"] * 10, {}, "categories, which have no order|text"),
        ([math.nan] * 20, {}, "has a value"),
        (range(20), {"min_share": 5}, "For 5%, pass 0.05"),
        (range(20), {"direction": "up"}, "higher"),
    ],
)
def test_it_refuses(x, options, message):
    with pytest.raises(mw.InputError, match=message):
        bands(pl.DataFrame({"x": x, "y": [0, 1] * 10}), **options)


def test_a_band_of_one_class_counts_half_a_row_of_the_other():
    found = mw.risk_bands([1, 2, 2, 3], [0, 0, 1, 1], counts=[40, 30, 30, 20], holdout=0)
    assert found.rule.risks == pytest.approx([0.5 / 40.5, 0.5, 20 / 20.5])
    assert found.table["observed"].to_list() == [0, 0.5, 1]


@pytest.mark.parametrize("rare", [0, 1])
def test_a_few_blanks_without_a_rare_outcome_expect_the_overall_risk(rare):
    y = [1 - rare, 1 - rare, rare, 1 - rare]
    found = mw.risk_bands([1, 2, 2, None], y, counts=[5000, 4897, 100, 3], holdout=0)
    shares = [risk if rare else 1 - risk for risk in found.rule.risks]
    assert sorted(shares) == pytest.approx([0.5 / 5000.5, 0.01, 100 / 4997])


def test_the_expected_risks_rise_and_are_never_certain():
    for seed in range(40):
        risks = bands(steps(60, seed, (0, 0.1, 1)), max_bands=20, min_share=0).rule.risks
        assert (np.diff([0, *risks, 1]) > 0).all()
    assert mw.risk_bands([1, 2], [0, 0], counts=[10, 10], holdout=0).rule.risks == (0.5 / 20.5,)


def test_a_report_does_not_draw_a_band_of_one_row():
    found = mw.risk_bands([1, 1, 2, 2, None], [0, 1, 0, 1, 1], counts=[60, 2, 20, 18, 1], holdout=0)
    plot = found._plot("bands")
    own, public = (draw(Figure().subplots()) for draw in (plot.draw, plot.blurred))
    assert [(ax.patches[-1].get_width(), len(ax.collections)) for ax in (own, public)] == [(100, 3), (0, 2)]
    assert "under 5 rows" in public.get_yticklabels()[-1].get_text()


@pytest.mark.parametrize(
    ("x", "said"),
    [
        (1 - pl.col("y"), "a copy of the label."),
        (pl.when(y=1).then("x"), "a copy of the label, being missing"),
        (pl.col("x") + 200 * pl.col("y"), "a record of the outcome"),
    ],
    ids=["copy", "blanks", "later"],
)
def test_a_column_that_gives_the_label_away_is_pointed_out(x, said):
    [notice] = [one for one in bands(steps(300, 9).with_columns(x=x)).notices if one.code == "copy_of_label"]
    assert f"Column 'x' looks like {said}" in notice
    assert not bands(steps(300, 9)).notices


@pytest.mark.parametrize(("risks", "ends"), [((0.3, 0.05, 0.7), "high"), ((0.1, 0.6, 0.3), "low")])
def test_a_risk_that_turns_is_pointed_out(risks, ends):
    [notice] = bands(steps(1500, 10, risks)).notices
    assert notice.code == "risk_turns"
    assert f"{ends} at both ends of 'x'" in notice


@pytest.mark.parametrize("risks", [(0.3, 0.3, 0.3), (0.05, 0.05, 0.7)])
def test_a_risk_that_does_not_turn_is_not_said_to(risks):
    found = [bands(steps(400, seed, risks)) for seed in range(40)]
    assert "risk_turns" not in {notice.code for one in found for notice in one.notices}


def test_a_slight_turn_in_very_many_rows_is_not_pointed_out():
    counts = [890_000, 110_000, 900_000, 100_000, 500_000, 500_000]
    assert not mw.risk_bands([1, 1, 2, 2, 3, 3], [0, 1] * 3, counts=counts).notices


@pytest.mark.parametrize(("values", "cuts"), [([0.3, 2.7], [0, 3]), ([7], [6, 8]), ([0], [-1, 1])])
def test_infinite_values_are_cut_off_just_beyond_the_finite_ones(values, cuts):
    x = np.repeat([-np.inf, *values, np.inf], 2)
    counts = [90, 10, *[50, 50] * len(values), 10, 90]
    assert list(mw.risk_bands(x, [0, 1] * (len(x) // 2), counts=counts, holdout=0).rule.cuts) == cuts
