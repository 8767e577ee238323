"""`least_cost`, from the rows to the watch."""

import numpy as np
import polars as pl
import pytest

import maxwidth as mw


def payments(seed, rows=2000):
    rng = np.random.default_rng(seed)
    fraud = rng.random(rows) < 0.2
    return pl.DataFrame({"score": rng.normal(2 * fraud), "lost": (fraud * rng.uniform(0, 50, rows)).round(2)})


ROWS = payments(0)
SCORE, LOST = ROWS.to_numpy().T
FOUND = mw.least_cost(ROWS, 5, "lost", feature="score", cap=50)


def test_with_no_cap_no_cut_costs_less_and_there_is_no_bound():
    found = mw.least_cost(SCORE, 5, LOST)
    least = min(np.where(cut < SCORE, 5, LOST).mean() for cut in SCORE)
    assert found.cost.observed == pytest.approx(least)
    assert found.cost.observed == pytest.approx(np.where(found.rule.predict(SCORE), 5, LOST).mean())
    assert (found.cost.bound, found.if_all_flagged, found.if_all_cleared) == (
        None,
        5,
        pytest.approx(LOST.mean()),
    )


def test_arrays_and_lazy_frames_give_one_answer():
    assert mw.least_cost(SCORE, 5, LOST, cap=50).cost == FOUND.cost
    assert mw.least_cost(ROWS.lazy(), 5, "lost", feature="score", cap=50).cost == FOUND.cost


@pytest.mark.parametrize("sign", [1, -1])
def test_max_cost_flags_fewer_rows_in_either_direction(sign):
    found = mw.least_cost(sign * SCORE, 5, LOST, cap=50, max_cost=4.5)
    assert 0 < found.flagged.observed < 0.7 * FOUND.flagged.observed
    assert FOUND.cost.observed < found.cost.observed < found.cost.bound == 4.5


@pytest.mark.parametrize("as_table", [False, True])
def test_a_columns_blanks_do_not_change_which_rows_are_held_out(as_table):
    """Else the rows that chose between two columns could bound the cost of the better. Only free rows are blank."""
    totals = set()
    for blanks in (0, 1, 40):
        score = SCORE.copy()
        score[np.flatnonzero(LOST == 0)[:blanks]] = np.nan
        if as_table:
            found = mw.least_cost({"score": score, "lost": LOST}, 5, "lost", feature="score", cap=50)
        else:
            found = mw.least_cost(score, 5, LOST, cap=50)
        totals.add(round(found.if_all_cleared * found.rows, 6))
    assert len(totals) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"if_flagged": -5}, "if_flagged is negative in every row"),
        ({"if_cleared": np.append(-1, LOST[1:])}, "if_cleared is negative in 1 row.* Write a gain as"),
        ({"if_cleared": np.append(70, LOST[1:]), "cap": 50}, "above the cap of 50 in 1 row, up to 70"),
        ({"if_cleared": np.append(np.nan, LOST[1:])}, "if_cleared is missing in 1 row"),
        ({"if_cleared": np.append(np.inf, LOST[1:])}, "if_cleared must be finite"),
        ({"if_cleared": LOST[1:]}, "must have the same length"),
        ({"if_cleared": 3}, "Both costs are single numbers"),
        ({"max_cost": 4}, "max_cost needs a cap"),
        ({"max_cost": 1, "cap": 50}, r"cannot guarantee a mean cost of at most 1 .* can guarantee \d"),
    ],
    ids=lambda one: one[:25] if isinstance(one, str) else "",
)
def test_refusals(arguments, message):
    with pytest.raises(mw.InputError, match=message):
        mw.least_cost(SCORE, **{"if_flagged": 5, "if_cleared": LOST} | arguments)


def test_a_cost_that_has_not_arrived_is_left_out_of_the_watch():
    later = payments(1)
    assert mw.watch(FOUND, later.drop("lost")).checks[0].rows == 0
    cost = mw.watch(FOUND, later.with_columns(pl.when(pl.int_range(2000) < 500).then("lost"))).checks[0]
    known = np.where(FOUND.rule.predict(later["score"]), 5, later["lost"])[:500]
    assert (cost.name, cost.rows, cost.observed) == ("cost", 500, pytest.approx(known.mean()))


@pytest.mark.parametrize(
    ("rows", "arguments", "message"),
    [
        (
            ROWS.with_columns(pl.when(pl.col("score") < FOUND.rule.cuts[0]).then("lost")),
            {},
            "depends on its call.* give the other as 0",
        ),
        (ROWS.with_columns(pl.col("lost") * 2), {}, "above the cap of 50"),
        (ROWS, {"if_cleared": LOST}, "if_cleared must be the name of a column"),
        (ROWS.with_columns(w=2.0), {"sampling_weight": "w"}, "A cost takes no sampling_weight"),
    ],
    ids=["known if cleared", "above the cap", "array", "weights"],
)
def test_the_watchs_refusals(rows, arguments, message):
    with pytest.raises(mw.InputError, match=message):
        mw.watch(FOUND, rows, **arguments)


def test_from_a_file_to_the_watch(cli):
    """In the new rows the scores are as they were, and say nothing."""
    ROWS.write_csv("old.csv")
    ROWS.with_columns(pl.col("lost").reverse()).write_csv("new.csv")
    saved = cli(
        "cost old.csv --feature score --if-flagged 5 --if-cleared lost --cap 50 --save rule.json --json"
    ).json
    assert (mw.load("rule.json"), saved["cost"]["bound"]) == (FOUND.rule, FOUND.cost.bound)
    assert cli("watch rule.json old.csv").status == 0
    assert "Alarm: The mean cost is above" in cli("watch rule.json new.csv").out
    assert "The saved promise fails" in cli("certify new.csv --rule rule.json --held-out").out
