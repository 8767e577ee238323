import itertools
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

import maxwidth as mw
from pages import Page
from samples import normals

ORDER = ["mild", "moderate", "critical"]


def graded(rows=600, seed=0):
    rng = np.random.default_rng(seed)
    level = rng.integers(0, 3, rows)
    return (2 * level + rng.normal(size=rows)).round(2), np.array(ORDER)[level]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3)), min_size=1, max_size=10))
def test_min_error_has_the_fewest_steps_of_any_monotone_rule(rows):
    x, y = np.array(rows).T
    rising = itertools.combinations_with_replacement(range(4), 6)
    least = min(np.abs(np.array(calls)[::way][x] - y).sum() for calls in rising for way in (1, -1))
    found = mw.grade(x, y, order=[0, 1, 2, 3], method="min-error")
    calls = found.rule.predict(x)
    assert np.abs(calls - y).sum() == least
    assert found.table.tolist() == [
        [int(((y == true) & (calls == call)).sum()) for call in range(4)] for true in range(4)
    ]


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    "options", [{}, {"margin": 0.2}, {"cluster": np.arange(600) // 3}, {"objective": "youden"}]
)
def test_each_boundary_is_a_fit_of_one_cut(sign, options):
    x, y = graded()
    found = mw.grade(sign * x, y, order=ORDER, **options)
    assert found.rule.labels == tuple(ORDER[::sign])
    for place, name in enumerate(ORDER[1:], 1):
        single = mw.fit(sign * x, np.isin(y, ORDER[place:]), max_cuts=1, **options)
        assert found.rule.boundary(name).cuts.tolist() == single.rule.cuts.tolist()
        assert found.boundaries[name] == single.certificate
    terms = {name: value for name, value in options.items() if name != "objective"}
    assert mw.certify(found, sign * x, y, max_cuts=1, **terms).boundaries == found.boundaries


def test_a_class_that_is_never_called_gets_a_notice():
    found = mw.grade([1, 9, 1, 9], ["a", "c", "b", "b"], order=list("abc"), counts=[50, 50, 1, 1])
    assert found.rule.labels == ("a", "c")
    assert "never calls 'b'" in found.notices[-1]
    already = mw.grade([1, 9, 1, 9], list("acbb"), order=list("abc"), counts=[50] * 4, objective="youden")
    assert already.notices[-1].endswith("Join it to a neighbour.")


@pytest.mark.parametrize("order", [range(3), pd.Index([0, 1, 2]), pl.Series([0, 1, 2])])
def test_the_order_may_be_any_column(order):
    assert mw.grade([1, 2, 3], [0, 1, 2], order=order, counts=[30] * 3).rule.labels == (0, 1, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": ORDER[:2]}, "order leaves out 'critical'"),
        ({"order": [*ORDER, "mild"]}, "names 'mild' more than once"),
        ({"order": "abc"}, "must list the classes"),
        ({"order": ORDER, "direction": "inside"}, "'higher' or 'lower'"),
        ({"order": ORDER, "method": "max-width"}, "'auto' or 'min-error'"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(mw.InputError, match=message):
        mw.grade(*graded(), **options)


def test_the_whole_job_keeps_the_order_that_was_given(cli):
    x, y = graded()
    pl.DataFrame({"x": x, "y": y}).write_csv("rows.csv")
    line = "grade rows.csv --label y --feature x --order Mild --order moderate --order critical"
    saved = cli(f"{line} --save rule.json --report r.html --plot p.svg --json").json
    found = mw.grade(pl.read_csv("rows.csv"), feature="x", label="y", order=ORDER)
    assert saved == found.to_dict() == pickle.loads(pickle.dumps(found)).to_dict()
    assert [row[0] for row in Page(Path("r.html").read_text()).tables[0][1:]] == saved["order"] == ORDER
    assert cli(line).out == f"{found}\n"
    assert cli("certify rows.csv --label y --rule rule.json --json").json["boundaries"] == saved["boundaries"]
    assert "order leaves out 'critical'" in cli(line.removesuffix(" --order critical")).error
    assert "plain yes/no rule" in cli("certify rows.csv --label y --rule rule.json --by y").error


@pytest.mark.parametrize("sign", [1, -1])
def test_a_grey_zone_is_bands(sign, cli):
    x, y = normals(800)
    frame = pl.DataFrame({"x": sign * x, "y": np.array(["no", "yes"])[y]})
    frame.write_csv("rows.csv")
    zone = mw.grey_zone(frame["x"], frame["y"], min_sensitivity=0.95, min_specificity=0.95)
    assert zone.rule.predict(sign * x).tolist() == zone.predict(sign * x).tolist()
    cli(
        "fit rows.csv --label y --feature x --grey-zone --min-sensitivity 0.95 --min-specificity 0.95 --save z.json"
    )
    assert mw.load("z.json") == zone.rule
    again = mw.certify(zone.rule, sign * x, y, held_out=True)
    assert again.boundaries["retest"].fn == zone.rule_out_certificate.fn
    assert again.boundaries["yes"].fp == zone.rule_in_certificate.fp
    assert (
        cli("certify rows.csv --label y --rule z.json --held-out --json").json["table"]
        == again.table.tolist()
    )
    assert f"{zone.undecided:.1%} were left undecided" in again.to_html()


def test_the_names_of_narrow_bands_do_not_overprint():
    order = ["lowest", "low", "middle", "high", "highest"]
    x = [*range(100), 100.1, 100.2, 100.3, *range(101, 200)]
    y = np.repeat(order, [100, 1, 1, 1, 99])
    ax = mw.grade(x, y, order=order, counts=[9] * len(x)).plot(Figure(figsize=(8, 4)).subplots())
    boxes = [text.get_window_extent() for text in ax.texts if text.get_text() in order]
    assert len(boxes) == len(order)
    assert all(left.x1 <= right.x0 for left, right in itertools.pairwise(boxes))
