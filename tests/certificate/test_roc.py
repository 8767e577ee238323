import pytest

import maxwidth as mw


@pytest.mark.parametrize(
    ("x", "area"), [([1, 2, 3, 7, 8, 9], 1), ([9, 8, 7, 3, 2, 1], 1), ([0, 0, 0, 1, 1, 1], 1), ([4] * 6, 0.5)]
)
@pytest.mark.parametrize("counts", [None, [1, 7, 3, 10**9, 11, 13]])
def test_there_is_no_interval_where_delongs_variance_is_zero(x, area, counts):
    result = mw.fit(x, [0, 0, 0, 1, 1, 1], counts=counts)
    assert (result.auc.value, result.auc.interval) == (area, None)
    assert "DeLong" not in str(result)


def test_one_tie_between_the_classes_gives_an_interval():
    assert mw.fit([1, 2, 3, 3, 8, 9], [0, 0, 0, 1, 1, 1]).auc.interval == pytest.approx((0.790455, 1))
