"""`Score`, `Item` and `RiskRule` beside slow twins; their saved forms; and what they refuse."""

import itertools
import json
import math
import pickle
import pickletools
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

import numpy as np
import polars as pl
import pytest

import maxwidth as mw
from kinds import ITEMS, LABELS, RISK_RULES, SITE, X, columns_for, predicted, totals
from released import stored
from released.test_promises import holds

SCORE, BANDS = RISK_RULES["score"], RISK_RULES["falling risks"]
JOBS = {"none": 2, "own": -1}


class Card(NamedTuple):
    """A measurement's item, in plain numbers."""

    points: list
    cuts: list
    equal: list
    missing: int | None
    unit: float

    def at(self, value):
        if value is None:
            return self.missing
        sides = zip(self.cuts, self.equal, strict=True)
        return self.points[sum(value > cut or (value == cut and side == "above") for cut, side in sides)]

    def within(self, value, distance):
        """The points after each move of less than the distance. All the numbers are multiples of a quarter."""
        if value is None:
            return {self.missing}
        eighths = round(8 * distance)
        return {self.at(value), *(self.at(value + step / 8) for step in range(1 - eighths, eighths))}


def drawn(seed):
    """Cards whose points rise and fall, their score with a category, and rows on and between the cuts."""
    rng, cards = np.random.default_rng(seed), {}
    for name in "ab":
        cuts = sorted(rng.choice(6, rng.integers(4), replace=False).tolist())
        cards[name] = Card(
            points=rng.integers(-3, 4, len(cuts) + 1).tolist(),
            cuts=cuts,
            equal=rng.choice(["above", "below"], len(cuts)).tolist(),
            missing=[None, -4, 1][rng.integers(3)],
            unit=[0.5, 1, 2][rng.integers(3)],
        )
    items = [mw.Item(name, **card._asdict()) for name, card in cards.items()]
    score = mw.Score(
        [*items, mw.Item("job", JOBS, missing=1)], sum(card.points[0] for card in cards.values())
    )
    values = [None, *np.arange(-1, 6.5, 0.5).tolist()]
    rows = {name: [values[place] for place in rng.integers(len(values), size=40)] for name in cards}
    rows["job"] = [[*JOBS, "other", None][place] for place in rng.integers(4, size=40)]
    return cards, score, pl.DataFrame(rows).with_columns(y=rng.integers(2, size=40))


def reachable(cards, row, distances):
    """Every total that a row can get by such moves. There are none if it has a blank with no points."""
    each = [card.within(row[name], distances[name]) for name, card in cards.items()]
    job = 1 if row["job"] is None else JOBS.get(row["job"], 0)
    return [job + sum(points) for points in itertools.product(*each) if None not in points]


@pytest.mark.parametrize("seed", range(20))
def test_points_calls_and_bands_beside_their_twin(seed):
    cards, score, rows = drawn(seed)
    expected = [next(iter(reachable(cards, row, {"a": 0, "b": 0})), None) for row in rows.to_dicts()]
    assert totals(score, rows) == expected
    assert predicted(score, rows) == [None if one is None else int(one >= score.at_least) for one in expected]
    for total, band in zip(expected, score.band(rows), strict=True):
        if total is None:
            assert band is None
        else:
            assert int(band.split()[0]) <= total <= int(band.split()[-1])


@pytest.mark.parametrize("seed", range(20))
def test_width_errors_are_those_of_the_worst_total_within_the_margins(seed):
    cards, score, rows = drawn(seed)
    margins = {"a": [0.5, 1, 2.5][seed % 3], "b": [0, 1.5][seed % 2]}
    margins = {name: margin if cards[name].cuts else 0 for name, margin in margins.items()}
    calls = [
        ({total >= score.at_least for total in reachable(cards, row, margins)}, bool(row["y"]))
        for row in rows.to_dicts()
    ]
    wrong = [label for reached, label in calls if reached - {label}]
    found = mw.certify(
        score, rows, label="y", margin={name: one for name, one in margins.items() if one} or None
    )
    assert found.certificate.rows == sum(bool(reached) for reached, _ in calls)
    assert (found.certificate.width_fn, found.certificate.width_fp) == (wrong.count(True), wrong.count(False))


@pytest.mark.parametrize("seed", range(20))
def test_the_width_is_the_least_move_that_changes_the_call(seed):
    cards, score, rows = drawn(seed)
    for row, width in zip(rows.head(15).to_dicts(), score.width(rows.head(15)), strict=True):

        def calls(units, row=row):
            distances = {name: min(units * card.unit, 8) for name, card in cards.items()}
            return {total >= score.at_least for total in reachable(cards, row, distances)}

        if math.isnan(width):
            assert not calls(0)
            continue
        assert len(calls(abs(width))) == 1
        assert math.isinf(width) or len(calls(abs(width) + 0.5)) == 2
        assert not width or calls(0) == {width > 0}


def test_the_answers_that_the_exports_are_compared_with():
    rows = {X: [0, 0.1, 7, 8, -999], SITE: ["north", "o'h\\", None, "North ", "new"]}
    no, yes = LABELS
    assert totals(SCORE, rows) == [2, 0, 2, 0, None]
    assert predicted(SCORE, rows) == [yes, no, yes, no, None]
    assert SCORE.risk(rows)[:2].tolist() == [0.375, 0.25]
    assert SCORE.reasons(rows)[2:] == [[f"{SITE} is missing (+4)"], [f"{X} > 7 (+1)"], []]
    assert totals(RISK_RULES["score with no cut"], rows) == [-4, -4, None, -4, -3]
    assert predicted(RISK_RULES["empty score"], rows) == [yes] * 5
    assert predicted(BANDS, rows) == ["@high", "@high", "low's", "low's", "=blank's"]
    assert BANDS.risk(rows[X])[:4].tolist() == [0.5, 0.5, 0.125, 0.125]
    assert predicted(RISK_RULES["no band for blanks"], rows) == [1, 1, 2, 2, None]


def test_a_row_with_no_answer_is_refused_unless_told_what_to_give():
    with pytest.raises(mw.InputError, match="no total for 1 row.*at position 1"):
        SCORE.predict({X: [1, None], SITE: ["new", "new"]})
    with pytest.raises(mw.InputError, match="1 missing value, the first at position 1"):
        RISK_RULES["no band for blanks"].predict([1, None])
    with pytest.raises(mw.InputError, match="written with no risks"):
        mw.Score(ITEMS, 1).risk({X: [1], SITE: ["new"]})


def test_one_value_gets_one_band_and_one_risk():
    assert (BANDS.predict(3), BANDS.risk(3), np.ndim(BANDS.risk(3))) == ("middle", 0.25, 0)


@pytest.mark.parametrize(
    ("cut", "step", "unit"),
    [
        (2**60, 1, 1),
        (date(2024, 3, 1), timedelta(1), "1 d"),
        (datetime(2024, 3, 1, tzinfo=UTC), timedelta(microseconds=1), "1 us"),
        (timedelta(hours=2), timedelta(minutes=90), "90 min"),
    ],
    ids=str,
)
def test_an_item_on_times_or_large_integers(cut, step, unit):
    made = mw.Score([mw.Item("t", [1, -1, 2], cuts=[cut, cut + 4 * step], missing=0, unit=unit)], 1)
    rows = {"t": [cut - step, cut, cut + step, cut + 6 * step, None]}
    for score in (made, mw.Score.from_json(made.to_json()), pickle.loads(pickle.dumps(made))):
        assert totals(score, rows) == [1, 1, -1, 2, 0]
        assert score.width(rows).tolist() == [1, 0, -1, 2, -math.inf]
    assert totals(made, {"t": [None]}) == [0]


@pytest.mark.parametrize("kind", RISK_RULES)
def test_a_saved_file_and_a_pickle_give_the_same_rule(kind, tmp_path):
    rule = RISK_RULES[kind]
    (path := tmp_path / "rule.json").write_text(rule.to_json())
    content = pickle.dumps(mw.load(path))
    assert not [text for _, text, _ in pickletools.genops(content) if str(text).startswith("maxwidth._")]
    for again in (mw.load(path), pickle.loads(content)):
        assert (again, hash(again), str(again), again.risks) == (rule, hash(rule), str(rule), rule.risks)
        assert predicted(again) == predicted(rule)
        np.testing.assert_array_equal(again.width(columns_for(rule)), rule.width(columns_for(rule)))


@pytest.mark.parametrize("rule", [SCORE, BANDS], ids=lambda rule: rule.kind)
def test_a_saved_file_of_format_3_opens(rule):
    opened = mw.load(stored.DATA / f"rule_format_3_{rule.kind}.json")
    assert (opened, predicted(opened)) == (rule, predicted(rule))


@pytest.mark.parametrize("name", ["ScoreFit", "RiskBands"])
def test_a_result_that_was_stored_in_format_3_makes_the_same_calls(name):
    """They are `fit_score` and `risk_bands` of `stored.FRAME`, each pickled and saved, with its `stored.behaviour`."""
    folder = stored.DATA / "scores_in_format_3"
    expected = json.loads((folder / "expected.json").read_text())[name]
    result = pickle.loads((folder / f"{name}.pickle").read_bytes())
    for one in (result, pickle.loads(pickle.dumps(result))):
        assert holds(stored.behaviour(one), expected)
        assert "guaranteed (95%)" in str(one)
    assert (type(result).__name__, mw.load(folder / f"{name}.json")) == (name, result.rule)


def test_risks_of_any_type_of_number_can_be_saved():
    for risks in ([np.float32(0.25), Decimal("0.5")], np.array([0.25, 0.5])):
        rule = mw.RiskRule([1], ["A", "B"], risks=risks)
        assert mw.RiskRule.from_json(rule.to_json()).risks == (0.25, 0.5)


def damaged(saved):
    """Copies in which one part, at any depth, is gone or is something else."""
    for key in saved if isinstance(saved, dict) else range(len(saved)) if isinstance(saved, list) else ():
        copy = saved.copy()
        del copy[key]
        yield copy
        for other in (None, True, -1.5, "a", [], [[1]], {"a": 1}, *damaged(saved[key])):
            copy = saved.copy()
            copy[key] = other
            yield copy


@pytest.mark.parametrize("rule", [SCORE, BANDS], ids=lambda rule: rule.kind)
def test_a_damaged_file_is_refused_or_is_a_whole_rule(rule):
    refused = 0
    for saved in damaged(rule.to_dict()):
        try:
            opened = type(rule).from_json(json.dumps(saved))
        except mw.InputError:
            refused += 1
        else:
            assert type(rule).from_json(opened.to_json()) == opened, saved
    assert refused > 100


def with_item(place, **changes):
    items = [item.to_dict() for item in ITEMS]
    items[place] |= changes
    return {"items": items}


@pytest.mark.parametrize(
    ("rule", "changes", "message"),
    [
        (SCORE, {"items": [5]}, "A saved item must be a JSON object"),
        (SCORE, {"risks": [0.5]}, "each total from -3 to 7"),
        (SCORE, {"extra": 1}, "unknown field 'extra'"),
        (SCORE, with_item(0, points=[1, 2]), "one for each of its 3 ranges"),
        (SCORE, with_item(1, points=[1]), "a list of as many points"),
        (SCORE, with_item(1, categories="ab"), "a list of categories"),
        (SCORE, with_item(1, categories=["north", "north"]), "each category once"),
        (BANDS, {"risks": [0.5]}, "one for each of the 4 bands"),
        (BANDS, {"if_missing": "middle"}, "a band of its own"),
        (BANDS, {"outcomes": [1]}, "outcomes must be"),
    ],
)
def test_a_damaged_file_says_what_is_wrong(rule, changes, message, tmp_path):
    (path := tmp_path / "rule.json").write_text(json.dumps(rule.to_dict() | changes))
    with pytest.raises(mw.InputError, match=f"rule.json: .*{message}"):
        mw.load(path)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: mw.Item(5, [1]), "feature must be the name of a column; got 5"),
        (lambda: mw.Item("x", 1), "must be a list with one for each"),
        (lambda: mw.Item("x", [0, 1.5], cuts=[1]), "Points must be a whole number"),
        (lambda: mw.Item("x", [0], missing=1001), "from -1,000 to 1,000; got 1001"),
        (lambda: mw.Item("x", [0, 1, 2], cuts=[2, 1]), "cuts must"),
        (lambda: mw.Item("x", [0, 1], cuts=[1], equal="on"), "equal must"),
        (lambda: mw.Item("x", [0] * 52, cuts=range(51)), "at most 50 cuts"),
        (lambda: mw.Item("x", [0, 1], cuts=[1], unit="1 h"), "unit must be a distance"),
        (lambda: mw.Item("x", [0], otherwise=1), "are for categories"),
        (lambda: mw.Item("x", [0], others=5), "others must be a list"),
        (lambda: mw.Item("x", {}), "name no category"),
        (lambda: mw.Item("x", {None: 1}), "a missing value.*missing="),
        (lambda: mw.Item("x", {1: 1, "1": 2}), "one category twice"),
        (lambda: mw.Item("x", {"a": 1}, cuts=[1]), "takes no cuts"),
        (lambda: mw.Item("x", {"a": 1}, unit=2), "takes no cuts and no unit"),
        (lambda: mw.Score(ITEMS[0], 1), "items must be a list of Item"),
        (lambda: mw.Score(ITEMS * 2, 1), "several items for"),
        (lambda: mw.Score([mw.Item(str(n), [0]) for n in range(51)], 0), "at most 50 items"),
        (lambda: mw.Score(ITEMS, 9), "at_least must be a whole number, from -3 to 8"),
        (lambda: mw.Score(ITEMS, 1, ["a", "a"]), "labels must"),
        (lambda: mw.Score(ITEMS, 1, bands=[4, 2]), "bands must rise"),
        (lambda: mw.Score(ITEMS, 1, bands=[-3]), "from -2 to 7; got -3"),
        (lambda: mw.Score([], 0, risks=[0.5]), "risks must map each total"),
        (lambda: mw.Score([], 0, risks={0: 5}), "from 0 to 1; got 5"),
        (lambda: mw.RiskRule([1], ["A", "B"], risks=[0.5, 5]), "from 0 to 1; got 5"),
        (lambda: mw.RiskRule([1], ["A", "B"], risks=[0.5, "high"]), "A risk must be a finite number"),
        (lambda: mw.RiskRule([1], ["A", "B"], if_missing=math.nan), "a band of its own"),
        (lambda: mw.RiskRule([1], ["A", "B"], outcomes=["a", "a"]), "outcomes must be"),
    ],
)
def test_bad_arguments(make, message):
    with pytest.raises(mw.InputError, match=message):
        make()
