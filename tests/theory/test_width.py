import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import maxwidth as mw
import naive
from maxwidth import theory
from maxwidth._columns.labels import name_classes
from maxwidth._learners.min_bound import fewest_width_errors
from maxwidth._tally.rows import read_rows
from maxwidth._tally.sorting import sorted_tally
from populations import Population, overlapping
from samples import samples

DOMAIN, LENGTH = (-6, 10), 16


def fewest(x, y, weights, gamma):
    return naive.best_standing(x, y, weights, len(set(x)), margin=gamma)[0]


@given(samples(most=7), st.sampled_from([0.5, 1.0, 2.5]))
def test_the_width_error_pass_matches_brute_force(sample, gamma):
    x, y, _ = sample
    tally = sorted_tally(read_rows(x, y, name_classes))
    found = fewest_width_errors(tally.low, tally.high, tally.count, gamma, np.empty_like(tally.count))
    assert found == fewest(x, y, [1] * len(x), gamma)


@given(samples(most=5), st.sampled_from([1, 100, 10_000]))
def test_min_bound_matches_brute_force(sample, copies):
    x, y, counts = sample[0], sample[1], [math.ceil(weight) * copies for weight in sample[2]]
    m, gammas = sum(counts), {abs(a - b) / 2 for a, b in combinations(set(x), 2)} | {LENGTH}
    least = min(fewest(x, y, counts, g) / m + theory.width_epsilon(m, g, 0.05, LENGTH) for g in gammas)
    result = mw.fit(x, y, counts=counts, method="min-bound", domain=DOMAIN)
    assert result.paper.theorem_2 == pytest.approx(least, abs=1e-4)
    errors = naive.loss(x, y, counts, result.rule.cuts.tolist(), result.rule.starts_positive, result.gamma)
    assert result.paper.theorem_2 == pytest.approx(
        errors / m + theory.width_epsilon(m, result.gamma, 0.05, LENGTH)
    )
    assert result.certificate.margin == 0


@given(samples(), st.lists(st.integers(-11, 19), unique=True, max_size=3).map(sorted), st.booleans())
def test_a_rule_on_a_sample_matches_the_definitions(sample, halves, first):
    x, y, cuts = sample[0] * 40, sample[1] * 40, [half / 2 for half in halves]
    rule, m, gammas = mw.Rule(cuts, first), len(x), np.arange(1, 66) / 2
    errors = [40 * int(naive.loss(*sample[:2], [1] * len(sample[0]), cuts, first, g)) for g in gammas]
    assert theory.width_error(rule, x, y, gammas).tolist() == [e / m for e in errors]
    assert theory.sample_width(rule, x, y) == min(
        w if t else -w for w, t in zip(rule.width(x), y, strict=True)
    )
    best = theory.best_bounds(rule, x, y, DOMAIN)
    tried = list(zip(errors, gammas, strict=True))
    assert best["theorem_2"].bound == pytest.approx(
        min(e / m + theory.width_epsilon(m, g, 0.05, LENGTH) for e, g in tried)
    )
    assert best["sharp"].bound == pytest.approx(
        min(theory.sharp_width_bound(e, m, g, 0.05, LENGTH) for e, g in tried)
    )
    gamma = theory.regularity(rule, DOMAIN)
    assert gamma == np.diff([-6, *cuts, 10]).min() / 2
    expected = theory.width_error(rule, x, y, 0) + theory.regular_epsilon(m, gamma, 0.05, LENGTH)
    assert best["theorem_1"] == (gamma, pytest.approx(expected))
    assert (best["theorem_3"] is not None) == (errors[0] == 0)


def test_a_domain_adds_the_papers_bounds_to_any_fit():
    x, y = [1, 3, 7, 9], [0, 0, 1, 1]
    result = mw.fit(x, y, counts=[50] * 4, domain=(0, 10))
    assert result.to_dict()["paper"] == pytest.approx(
        {
            "gamma": 2,
            "theorem_2": theory.width_epsilon(200, 2, 0.05, 10),
            "theorem_4": theory.zero_error_bound(200, 2, 0.05, 10),
        }
    )
    assert "paper" not in mw.fit(x, y).to_dict()
    assert "says nothing" in str(mw.fit(x, y, domain=(0, 10)))
    assert mw.fit([1, 1, 9], [0, 1, 1], domain=(0, 10)).paper.theorem_4 is None
    with pytest.raises(mw.InputError, match="x holds 9, which is outside the domain 0 to 8"):
        mw.fit(x, y, domain=(0, 8))
    with pytest.raises(mw.InputError, match="needs a domain"):
        mw.fit(x, y, method="min-bound")


def test_min_bound_on_times_chooses_a_duration():
    days = np.array(["2024-01-02", "2024-01-10"], dtype="M8[s]")
    domain = np.datetime64("2024-01-01"), np.datetime64("2024-01-11")
    result = mw.fit(days, [0, 1], counts=[5000, 5000], method="min-bound", domain=domain)
    assert result.to_dict()["paper"]["gamma"] == "4 d"


def test_the_papers_bounds_hold_in_simulation():
    gapped = np.concatenate([np.ones(80), np.full(120, 1e-4)])
    rng, wrong, spoke = np.random.default_rng(0), Counter(), Counter()
    for population in (overlapping(200, apart=5), Population(gapped, gapped[::-1])):
        for _ in range(60):
            x, y = population.draw(3000, rng)
            rule = mw.fit(x, y, method="min-bound", domain=(0, 199), confidence=0.8).rule
            bounds = {
                name: best.bound
                for name, best in theory.best_bounds(rule, x, y, (0, 199), 0.2).items()
                if best
            }
            bounds["vc"] = theory.compare_bounds(
                round(theory.width_error(rule, x, y, 0) * 3000), 3000, delta=0.2
            )["vc"]
            bounds["equation_11"] = theory.width_error(rule, x, y, 20) + theory.width_epsilon(
                3000, 20, 0.2, 199, True
            )
            spoke.update(name for name, bound in bounds.items() if bound < 1)
            wrong.update(name for name, bound in bounds.items() if bound < population.truth(rule)["error"])
    assert len(spoke) == 7
    assert all(wrong[name] <= 0.2 * times for name, times in spoke.items())


@given(
    st.lists(st.integers(0, 100), unique=True, min_size=1, max_size=9),
    st.booleans(),
    st.sampled_from([20, 25, 30, 100]),
)
def test_snapping_moves_the_width_function_by_at_most_half_of_gamma(cuts, first, gamma):
    rule, x = mw.Rule(sorted(cuts), first), np.arange(401) / 4
    member = theory.snap(rule, gamma, 100)
    assert np.abs(member.width(x) - rule.width(x)).max() <= gamma / 2
    members = {(tuple(one.roots), one.starts_positive) for one in theory.cover(gamma, 100)}
    assert (tuple(member.roots), member.starts_positive) in members
    assert len(members) == theory.cover_size(gamma, 100) >= theory.cover_lower_bound(gamma, 100)


@pytest.mark.parametrize(("gamma", "length"), [(0.05, 0.3), (2, 7), (1, 1)])
def test_the_fat_shattered_set_takes_every_labelling_with_the_width(gamma, length):
    points = theory.fat_shattered_set(gamma, length)
    assert (
        len(points)
        == theory.fat_shattering(gamma, length)
        == Fraction(str(length)) // (2 * Fraction(str(gamma))) + 1
    )
    assert points[-1] <= length
    for labels in product((0, 1), repeat=len(points)):
        assert theory.width_error(mw.fit(points, labels, method="max-width").rule, points, labels, gamma) == 0


def test_the_cover_refuses_what_it_cannot_do():
    with pytest.raises(mw.InputError, match="9,298,091,736 members"):
        theory.cover(0.05, 1)
    with pytest.raises(mw.InputError, match="needs m of at least"):
        theory.cover_lower_bound(1, 160, m=10)
