"""The price of screening: the limits of the best of d columns hold although it was the best."""

from itertools import product

import numpy as np
import polars as pl
import pytest

import exact
import maxwidth as mw
from no_claim import unless_no_cut_meets_the_target
from populations import FIGURES

DELTA = 0.4


@pytest.mark.parametrize(("columns", "positives"), [(2, 9), (3, 5)])
def test_the_best_column_misses_its_target_in_at_most_delta_of_samples(columns, positives):
    """In each column the negatives are 0, and so, independently, are just too many of the positives.

    A cut between 0 and 1 then misses the target, and it wins the screening whenever its column passes the test.
    """
    names, y = [f"x{index}" for index in range(columns)], [1] * positives + [0] * 40
    options = {"min_sensitivity": 0.4, "direction": "higher", "confidence": 1 - DELTA}
    found = {}
    for zeros in product(range(positives + 1), repeat=columns):
        values = [[1] * (positives - count) + [0] * (count + 40) for count in zeros]
        frame = pl.DataFrame(dict(zip(names, values, strict=True)) | {"y": y})
        with unless_no_cut_meets_the_target():
            found[zeros] = mw.screen(frame, label="y", features=names, **options).best
    (limit,) = {best.certificate.sensitivity.bound for best in found.values()}
    sensitivity = limit - 1e-9
    miss = sum(
        exact.table_probability([(n, positives - n) for n in zeros], [1 - sensitivity, sensitivity]).prod()
        for zeros, best in found.items()
        if best.rule.predict([0])[0] == 0
    )
    assert miss <= DELTA
    assert miss == pytest.approx(1 - (1 - DELTA / columns) ** columns)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"margin": 0.1},
        {"prevalence": 0.1},
        {"holdout": 0.4},
        {"min_sensitivity": 0.7, "min_specificity": 0.6},
    ],
    ids=str,
)
def test_accounting_each_of_d_columns_has_the_limits_of_a_lone_fit_at_delta_over_d(options):
    """The copy of the label is skipped for what its rows show, so it is paid for too."""
    rng = np.random.default_rng(1)
    y = rng.integers(0, 2, 300)
    frame = pl.DataFrame(
        {f"x{apart}": rng.normal(apart * y) for apart in (1.5, 2, 2.5)} | {"copy": y, "y": y}
    )
    screening = mw.screen(frame, label="y", confidence=1 - DELTA, **options)
    assert (len(screening.fits), list(dict(screening.skipped))) == (3, ["copy"])
    for fit in screening.fits:
        lone = mw.fit(frame[fit.rule.feature], y, confidence=1 - DELTA / 4, **options)
        screened, alone = ([getattr(one.certificate, name).bound for name in FIGURES] for one in (fit, lone))
        assert screened == pytest.approx(alone, rel=1e-9)
        assert fit.certificate.sensitivity.interval == pytest.approx(lone.certificate.sensitivity.interval)
