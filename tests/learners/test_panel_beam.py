"""The panel's kernels and search, against trying every panel on tiny tables."""

import numpy as np
import pytest

import naive
from maxwidth._analyses.panel.search.beam import Board, Term, beam_search
from maxwidth._analyses.wide.binning import BINS, MISSING, NEVER, binned_names, binned_values
from maxwidth._columns.column import Column
from maxwidth._columns.names import read_names
from maxwidth._columns.scale import Scale

EVERY_SIDE = np.ones((3, 2), dtype=bool)
soft_and_sharp = pytest.mark.parametrize("softness", [0.0, 0.23])


def binned(values, positive):
    column = Column(np.array(values, dtype=float), Scale())
    return binned_values("x", column, positive, np.ones(len(values)), (True, True))


def tiny(seed, softness=0.0, values=4):
    """Three columns with ties, the last with missing values, and uneven costs."""
    rng = np.random.default_rng(seed)
    table = [rng.permutation([*range(values), *rng.integers(0, values, 12 - values)]).tolist() for _ in "abc"]
    table[2] = rng.permutation(np.array([*range(values), None, None, *table[2][values + 2 :]])).tolist()
    costs = rng.uniform(0.5, 2, 12) * rng.choice([-1, 1], 12)
    return table, costs, Board([binned(one, costs < 0) for one in table], costs, softness)


def loss_of(terms, at_least, table, costs, softness):
    degrees = [naive.term_degrees(table[term[0]], *term[1:], softness) for term in terms]
    return naive.panel_loss(degrees, at_least, costs)


@soft_and_sharp
@pytest.mark.parametrize("seed", range(8))
def test_the_best_addition_on_each_column_and_side(seed, softness):
    table, costs, board = tiny(seed, softness)
    others = [Term(0, seed % 2, seed % 3, False), Term(2, 1, seed % 4 - 1, True)][: seed % 3]
    for at_least in range(1, len(others) + 2):
        found = board.best_additions(others, at_least, EVERY_SIDE, 6)
        assert len(found) == 6 - len(others)
        for loss, term in found:
            rivals = [
                (term.column, *one) for one in naive.column_terms(table[term.column]) if one[0] == term.side
            ]
            least = min(loss_of([*others, one], at_least, table, costs, softness) for one in rivals)
            assert (loss, loss_of([*others, term], at_least, table, costs, softness)) == pytest.approx(
                (least, least)
            )


@soft_and_sharp
@pytest.mark.parametrize("seed", range(4))
def test_the_search_states_the_true_loss_of_each_panel(seed, softness):
    table, costs, board = tiny(seed, softness)
    found = beam_search(board, [EVERY_SIDE] * 3)
    assert found.keys() == {(0, 0), (0, 1), (1, 1), (2, 1), (2, 2), (3, 1), (3, 2), (3, 3)}
    for (size, at_least), (loss, terms) in found.items():
        assert (len(terms), loss) == (size, pytest.approx(loss_of(terms, at_least, table, costs, softness)))


def test_the_search_nearly_always_finds_the_best_panel():
    excess = {}
    for seed in range(8):
        table, costs, board = tiny(seed, values=3)
        for (size, at_least), found in beam_search(board, [EVERY_SIDE] * 3).items():
            if size:
                excess[seed, size, at_least] = found.loss - naive.least_panel_loss(
                    table, size, at_least, costs
                )
    missed = [size for (_, size, _), more in excess.items() if abs(more) > 1e-9]
    assert min(excess.values()) > -1e-9
    assert 1 not in missed
    assert len(missed) <= 0.1 * len(excess)


def test_a_condition_keeps_to_the_columns_and_sides_that_it_is_allowed():
    only = np.array([[False, False], [False, True], [False, False]])
    found = beam_search(tiny(0)[2], [only, EVERY_SIDE, EVERY_SIDE])
    assert {one.terms[0][:2] for one in found.values() if one.terms} == {(1, 1)}


def test_ties_go_to_the_earlier_column_and_the_middle_gap():
    costs = np.array([1.0, 0, 0, 0, 0, -1])
    board = Board([binned(range(6), costs < 0)] * 3, costs, 0.0)
    assert board.best_additions((), 1, EVERY_SIDE, 1) == [(0, Term(0, 0, 2, False))]


def test_every_value_lies_between_the_ends_of_its_bin():
    rng = np.random.default_rng(0)
    values = np.append(rng.normal(size=900), [np.inf, -np.inf, 1.0, np.nextafter(1, 2), np.nan])
    found = binned(values, rng.random(905) < 0.2)
    low, high = found.ends[found.codes[:-1]].T
    assert ((low <= values[:-1]) & (values[:-1] <= high)).all()
    assert (found.ends[1:, 0] > found.ends[:-1, 1]).all()
    assert 200 < found.bins <= BINS
    assert (found.codes[-1], found.mass.sum()) == (MISSING, 905)


def test_categories_are_ordered_by_their_share_of_positives():
    names = read_names([*"aaabbbcccdd", None])
    found = binned_names("x", names, np.array([1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 1, 0]) > 0, np.ones(12))
    assert found.codes.tolist() == [2, 2, 2, 0, 0, 0, 1, 1, 1, NEVER, NEVER, MISSING]
