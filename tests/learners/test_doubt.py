"""On cells merged at random, splitting only the doubtful ones must give the rule of the single values."""

from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import maxwidth as mw
import naive
from maxwidth._analyses.cutoff.steps import fit_source
from maxwidth._columns.labels import name_classes
from maxwidth._fit.options import read_options
from maxwidth._learners.doubtful_cells import doubt_of_least_loss
from maxwidth._sources.arrays import ArraySource
from maxwidth._tally.rows import read_rows
from maxwidth._tally.sorting import sorted_tally
from samples import awkward_floats, normals, samples


@dataclass
class Merged(ArraySource):
    """Joins neighbouring values with the chance `joined`, and splits a wanted cell in two."""

    rows: object
    seed: int
    joined: float
    refines: bool = True

    def __post_init__(self):
        self.info = self.rows.info

    def tally(self, *, exact, recount):
        single = sorted_tally(self.rows)
        apart = np.random.default_rng(self.seed).random(len(single) - 1) > self.joined
        return single.merged(np.flatnonzero(np.append(True, apart)))

    def refine(self, tally, wanted, urgent):
        single = sorted_tally(self.rows)
        first, last = np.searchsorted(single.low, tally.low), np.searchsorted(single.low, tally.high)
        return single.merged(np.union1d(first, (first + last + 1)[wanted] // 2)) if self.refines else None


options = st.fixed_dictionaries(
    {
        "method": st.sampled_from(["auto", "min-error"]),
        "objective": st.sampled_from(["error", "youden"]),
        "margin": st.sampled_from([0, 0, 0.5, 1.25]),
    }
).flatmap(
    lambda chosen: st.one_of(
        st.sampled_from([0, 1, 2, 3, 5, 20]).map(lambda most: chosen | {"max_cuts": most}),
        st.sampled_from(list(naive.SHAPES)).map(lambda direction: chosen | {"direction": direction}),
    )
)
seeds = st.integers(0, 10**6)


def check_same_rule(x, y, weights, chosen, seed, joined):
    source = Merged(read_rows(x, y, name_classes, sample_weight=weights), seed, joined)
    found = fit_source(source, read_options(weights is not None, **chosen))
    try:
        plain = mw.fit(x, y, sample_weight=weights, **chosen)
    except mw.InputError as error:
        # A source that takes rows as they come goes on, and gives a lost shape as a notice.
        finding = str(error).partition(". ")[0]
        assert "apart from the others" in finding or finding in " ".join(found.notices)
        plain = fit_source(
            ArraySource(read_rows(x, y, name_classes, sample_weight=weights)),
            read_options(weights is not None, **chosen),
        )
    # Coarse cells give only a lower limit on the AUC, which can leave the rule's direction a lower level.
    assert (found.rule, found.certificate.level <= plain.certificate.level) == (plain.rule, True)
    assert found.certificate == plain.certificate or found.certificate.level < plain.certificate.level
    assert found.certificate.width_errors == plain.certificate.width_errors


@given(samples(most=14) | samples(awkward_floats), options, seeds, st.booleans())
def test_same_rule_on_small_samples(sample, chosen, seed, weighted):
    x, y, weights = sample
    check_same_rule(x, y, weights if weighted else None, chosen, seed, 0.6)


@given(seeds, options, st.sampled_from([0, 1, 3, 9]), st.booleans())
def test_same_rule_where_most_cells_stay_coarse(seed, chosen, apart, folded):
    x, y = normals(400, seed, apart)
    x = x * np.random.default_rng(seed).choice([-1, 1], len(x)) if folded else x
    check_same_rule(np.round(3 * x, 1), y, None, chosen, seed, 0.75)


@given(samples(), st.integers(0, 4), st.sampled_from([0, 0.5, 1.25]), seeds)
def test_a_source_that_will_not_refine_gets_a_true_notice(sample, max_cuts, margin, seed):
    x, y, _ = sample
    source = Merged(read_rows(x, y, name_classes), seed, 0.6, refines=False)
    found = fit_source(source, read_options(False, method="min-error", max_cuts=max_cuts, margin=margin))
    said = [int(notice.split("at most ")[1].split()[0]) for notice in found.notices if "optimum" in notice]
    least = naive.best_standing(x, y, [1] * len(x), max_cuts, None, margin)[0]
    assert found.certificate.width_errors - least <= sum(said)


@pytest.mark.parametrize("margin", [0, 0.1])
def test_few_cells_are_in_doubt(margin):
    source = Merged(read_rows(*normals(20_000), name_classes), 0, 0.95)
    tally = source.tally(exact=False, recount=False)
    problem = read_options(False, method="min-error", margin=margin).problem(tally, source.info.scale)
    assert 0 < doubt_of_least_loss(tally, problem).cells.mean() < 0.1
