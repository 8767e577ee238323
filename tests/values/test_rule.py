import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import maxwidth as mw
import naive
from samples import DATA, awkward_floats, normals

cut_lists = st.lists(awkward_floats.filter(np.isfinite), unique=True, max_size=14).map(sorted)


@given(cut_lists, st.booleans(), st.lists(awkward_floats, min_size=1), st.data())
def test_predict_width_and_json_match_their_definitions(cuts, first, x, data):
    equal = [data.draw(st.sampled_from(["below", "above"])) for _ in cuts]
    rule = mw.Rule(cuts, first, equal=equal)
    labels = [naive.label(value, cuts, first, equal) for value in x]
    assert rule.predict(x).tolist() == labels
    distances = [min((abs(value - cut) for cut in cuts), default=np.inf) for value in x]
    assert rule.width(x).tolist() == [d if label else -d for d, label in zip(distances, labels, strict=True)]
    assert mw.Rule.from_json(rule.to_json()) == rule


def test_predict_on_many_rows_matches_numpy():
    x, _ = normals(600_001)
    assert np.array_equal(mw.Rule([0.5], True).predict(x), np.where(x > 0.5, 0, 1))


@pytest.mark.parametrize(
    ("limits", "text", "expected"),
    [
        ({"above": 2}, "x > 2", [0, 0, 1, 1, 1]),
        ({"at_least": 2}, "x >= 2", [0, 1, 1, 1, 1]),
        ({"below": 2}, "x < 2", [1, 0, 0, 0, 0]),
        ({"at_most": 2}, "x <= 2", [1, 1, 0, 0, 0]),
        ({"at_least": 2, "below": 4}, "2 <= x < 4", [0, 1, 1, 0, 0]),
        ({"above": 2, "at_most": 4}, "2 < x <= 4", [0, 0, 1, 1, 0]),
        ({"at_most": 2, "above": 4, "outside": True}, "x <= 2 or x > 4", [1, 1, 0, 0, 1]),
    ],
)
def test_where(limits, text, expected):
    rule = mw.Rule.where(**limits)
    assert (str(rule), rule.predict([1, 2, 3, 4, 5]).tolist()) == (f"1 when {text}, otherwise 0", expected)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: mw.Rule([2, 2], False), "rise strictly; 2 follows 2"),
        (lambda: mw.Rule([np.inf], False), "must be finite"),
        (lambda: mw.Rule([1], "yes"), "starts_positive must be true or false"),
        (lambda: mw.Rule([1], False, labels=(1, 1)), "two different labels"),
        (lambda: mw.Rule([1], False, equal=["left"]), "equal must be one of"),
        (lambda: mw.Rule.where(), "Give a limit"),
        (lambda: mw.Rule.where(above=1, at_least=2), "above and at_least contradict"),
        (lambda: mw.Rule.where(above=5, below=3), r"above \(5\) must be less than below \(3\)"),
        (lambda: mw.Rule.from_json('{"format": 4}'), "format 4.*Upgrade"),
        (lambda: mw.Rule([1], False).predict([1, None]), "1 missing value, the first at position 1"),
    ],
)
def test_bad_rules_and_values_are_refused(build, message):
    with pytest.raises(mw.InputError, match=message):
        build()


def test_missing_and_single_values():
    rule = mw.Rule([1], False, labels=("ok", "bad"))
    assert rule.predict([0, np.nan, 2], missing=None).tolist() == ["ok", None, "bad"]
    assert rule.predict([np.nan], missing="unknown").tolist() == ["unknown"]
    assert mw.Rule([1], False).predict([np.nan, 2], missing=-1).tolist() == [-1, 1]
    assert (rule.predict(3), rule.width(3)) == ("bad", 2)


def test_float32_is_compared_as_the_float64_that_it_equals():
    assert mw.Rule([0.1], False).predict(np.array([0.1], dtype=np.float32)).tolist() == [1]


def test_a_saved_fit_of_format_1_opens_whole():
    rule = mw.Rule.from_json((DATA / "rule_format_1.json").read_text())
    assert rule == mw.Rule([110.5], False, ("benign", "malignant"), "worst_perimeter")
