import numpy as np
import pytest

import maxwidth as mw
import naive
from samples import normals


def rounded(seed, rows=150):
    x, y = normals(rows, seed, apart=3)
    return np.round(x * 8) / 8, y


@pytest.mark.parametrize("margin", [0, 0.125])
@pytest.mark.parametrize("seed", range(8))
def test_a_sensitivity_target_takes_the_most_specific_cut_that_passes(seed, margin):
    x, y = rounded(seed)
    positives = int(y.sum())
    allowed = max(e for e in range(20) if naive.upper_limit(e, positives, 0.05) <= 0.15)
    tried = [naive.counts(x, y, *rule, margin) for rule in naive.rules(x, 1, "higher", margin)]
    found = mw.fit(x, y, min_sensitivity=0.85, direction="higher", margin=margin).certificate
    assert (found.width_fp, found.width_fn) == min(
        (c["width_fp"], c["width_fn"]) for c in tried if c["width_fn"] <= allowed
    )
    assert found.sensitivity.bound == pytest.approx(1 - naive.upper_limit(allowed, positives, 0.05))
    assert (found.sensitivity.basis, found.specificity.basis) == ("target", "search")


@pytest.mark.parametrize("margin", [0, 2.25])
@pytest.mark.parametrize("seed", range(8))
def test_ppv_and_npv_targets_take_the_best_cut_that_the_walk_passes_in_all_four_mirrors(seed, margin):
    x, y = normals(150, seed, apart=3)
    x, y = x.argsort().argsort().astype(float), y.astype(int)
    expected = naive.ppv_losses(x.tolist(), y.tolist(), 0.7, 0.05, margin)
    for sign, name, direction in (
        (1, "ppv", "higher"),
        (-1, "ppv", "lower"),
        (-1, "npv", "higher"),
        (1, "npv", "lower"),
    ):
        labels = y if name == "ppv" else 1 - y
        found = mw.fit(
            sign * x, labels, direction=direction, margin=margin, **{f"min_{name}": 0.7}
        ).certificate
        assert (found.width_fn, found.width_fp)[:: 1 if name == "ppv" else -1] == expected
        assert (getattr(found, name).bound, getattr(found, name).basis) == (0.7, "target")


@pytest.mark.parametrize(
    ("level", "options", "needed"),
    [
        (0.9, {"direction": "higher"}, 29),
        (0.95, {"direction": "higher"}, 59),
        (0.9, {}, 36),
        (0.95, {"min_specificity": 0.5}, 87),
    ],
)
def test_the_fewest_positives_that_a_sensitivity_takes(level, options, needed):
    def fit(positives):
        return mw.fit([1, 2], [0, 1], counts=[100, positives], min_sensitivity=level, **options)

    assert fit(needed).certificate.sensitivity.bound >= level
    with pytest.raises(
        mw.InputError, match=rf"can guarantee sensitivity [89]\d\.\d%.*{needed} positive rows \(1 more\)"
    ):
        fit(needed - 1)


def test_the_error_says_whether_more_rows_would_help():
    with pytest.raises(mw.InputError, match=r"can guarantee ppv \d\d\.\d%.*about [\d,]+ more rows"):
        mw.fit(*normals(200), min_ppv=0.93)
    with pytest.raises(mw.InputError, match="would not help"):
        mw.fit(*normals(2000), min_sensitivity=0.95, min_specificity=0.95)


def test_a_target_that_only_flagging_everything_meets_is_refused():
    with pytest.raises(
        mw.InputError, match="has a sensitivity of 90% beats calling every row 1, .* Check the direction"
    ):
        mw.fit([1, 2], [1, 0], counts=[50, 50], min_sensitivity=0.9, direction="higher")


def test_a_range_is_found_by_the_sweep():
    x, y = normals(4000, apart=0)
    result = mw.fit(x * np.where(y, 1, 4), y, min_sensitivity=0.9, direction="inside")
    assert result.rule.direction == "inside"
    assert result.certificate.sensitivity.bound >= 0.9
    assert result.certificate.specificity.observed > 0.55


def test_an_estimate_of_rows_that_rests_on_one_call_says_so():
    y = np.append(np.tile([1, 0], 200), 1)
    with pytest.raises(mw.InputError, match="a guess from only 1 row here"):
        mw.fit(np.arange(len(y)), y, min_ppv=0.9, direction="higher")
