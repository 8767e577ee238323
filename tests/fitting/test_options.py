import pytest

import maxwidth as mw
from samples import normals

REFUSED = [
    ({"confidence": 95}, "strictly between 0 and 1; got 95. For 95%, pass 0.95"),
    ({"confidence": float("nan")}, "confidence must be a finite number"),
    ({"method": "best"}, "method must be one of 'auto', 'min-error'"),
    ({"direction": "up"}, "direction must be one of"),
    ({"objective": "auc"}, "objective must be one of"),
    ({"max_cuts": -1}, "max_cuts must be a whole number"),
    ({"max_cuts": 1.5}, "max_cuts must be a whole number"),
    ({"max_cuts": 10**9}, "from 0 to 10,000"),
    ({"margin": -1}, "margin must be 0 or more"),
    ({"margin": "5 min"}, "x holds numbers, so margin must be a number"),
    ({"direction": "higher", "max_cuts": 2}, "direction='higher' and max_cuts=2 contradict"),
    ({"direction": "inside", "max_cuts": 1}, "direction='inside' and max_cuts=1 contradict"),
    ({"method": "max-width", "margin": 1}, "method='max-width' and margin contradict"),
    ({"method": "max-width", "sample_weight": [1] * 20}, "method='max-width' and sample_weight contradict"),
    ({"counts": [0.5] * 20}, "counts must be whole numbers.*position 0 holds 0.5.*sample_weight"),
    ({"counts": [0] * 20}, "every row has a count or weight of 0"),
    ({"counts": [2**52] * 20}, "must stay below 2"),
    ({"sample_weight": [-1] * 20}, "sample_weight must be finite numbers, 0 or more"),
    ({"sample_weight": [1]}, "x and sample_weight must have the same length"),
    ({"min_sensitivity": 0.9, "holdout": 0.5}, "holdout and min_sensitivity contradict"),
    ({"min_ppv": 0.9, "sample_weight": [1] * 20}, "sample_weight and min_ppv contradict"),
    ({"min_npv": 0.9, "method": "max-width"}, "method='max-width' and min_npv contradict"),
    ({"min_specificity": 90}, "For 90%, pass 0.9"),
    ({"objective": "youden", "cost_ratio": 3}, "objective='youden' and cost_ratio contradict"),
    ({"cost_ratio": 0}, "cost_ratio must be greater than 0"),
    ({"prevalence": 1}, "prevalence must lie strictly between"),
    ({"holdout": 0.01}, "leaves none on one side"),
    ({"pos_label": 2}, "pos_label is 2, but the labels are 0, 1"),
]


@pytest.mark.parametrize(("options", "message"), REFUSED)
def test_bad_options_are_named(options, message):
    with pytest.raises(mw.InputError, match=message):
        mw.fit(*normals(20), **options)
