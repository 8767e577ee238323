"""The bound for one cut on one class, against the exact probability that some cut breaks it."""

import pytest

import exact
import naive
from maxwidth import theory

SHARE = naive.cuts_share(1)


def limits(rows, delta):
    return [theory.one_cut_bound(errors, rows, delta) for errors in range(rows)]


@pytest.mark.parametrize("rows", [1, 2, 3, 10, 60, 250])
@pytest.mark.parametrize("delta", [0.9, 0.3, 0.01])
def test_some_cut_breaks_the_bound_in_at_most_its_share_of_delta(rows, delta):
    assert exact.ray_miss(limits(rows, delta)) <= SHARE * delta * exact.ROUNDING


@pytest.mark.parametrize(("rows", "used"), [(1, 0.999), (3, 0.7), (10, 0.5), (250, 0.3)])
def test_the_bound_is_nearly_tight(rows, used):
    assert exact.ray_miss(limits(rows, 0.3)) > used * SHARE * 0.3


@pytest.mark.parametrize("rows", [1, 2, 17, 250])
@pytest.mark.parametrize("delta", [0.9, 0.05, 1e-6])
def test_accounting_the_first_crossings_from_both_ends_add_up_to_the_share(rows, delta):
    found = limits(rows, delta)
    assert found == sorted(found)
    assert 2 * naive.first_crossings(found) == pytest.approx(SHARE * delta, rel=1e-7)


@pytest.mark.parametrize("rows", [1, 2, 17, 90])
@pytest.mark.parametrize("delta", [0.9, 0.05, 1e-6])
def test_twin_of_the_bound(rows, delta):
    assert limits(rows, delta) == pytest.approx(naive.one_cut_bounds(rows, delta), rel=1e-9)
    assert theory.one_cut_bound(rows, rows, delta) == 1


@pytest.mark.parametrize("errors", [0, 12])
def test_twin_of_the_bound_above_ten_thousand_rows(errors):
    assert theory.one_cut_bound(errors, 10_001, 0.05) == pytest.approx(
        naive.search_bound(errors, 10_001, 1, 0.05)
    )
