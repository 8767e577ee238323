from pathlib import Path

import pytest

import maxwidth as mw
from maxwidth import theory


def test_bound_sets_the_limits_side_by_side(cli):
    line = "bound --rows 100 --errors 0 --width 0.001 --domain 0 1"
    bounds = cli(f"{line} --json").json["bounds"]
    assert bounds["search"] == pytest.approx(theory.search_bound(0, 100, 1, 0.05))
    assert bounds["theorem_3"] == pytest.approx(theory.zero_error_bound(100, 0.001, 0.05, 1))
    assert bounds["theorem_1"] is None
    assert "says nothing (too few rows)" in cli(line).out


def test_samples_gives_rows_for_an_error_and_for_a_target(cli):
    found = cli("samples --error 0.1 --min-sensitivity 0.9 --json").json
    assert found["rows"] == theory.rows_needed(0.1, prevalence=0.5)
    assert found["class_rows"] == {"sensitivity": {"direction_stated": 29, "direction_from_rows": 36}}
    assert "needs 59 negative rows" in cli("samples --min-specificity 0.95 --error 0.2").out


def test_growth_prints_the_lectures_tables(cli):
    tables = cli("growth --json").json
    assert tables["sets"]["perceptrons in the plane"]["growth"] == [2, 4, 8, 14, 22, 32]
    assert tables["sauer"][5] == [1, 7, 22, 42, 57, 63]
    assert "16   28   49" in cli("growth").out


def test_fit_shows_the_width_that_min_bound_chose(cli):
    Path("data.csv").write_text("x,y,n\n-3,0,900\n3,1,900\n")
    line = "fit data.csv --label y --feature x --counts n --method min-bound --domain -5 5"
    assert "the chosen width, gamma = 3:" in cli(line).out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bound --rows 10 --errors 11", "--errors must be a whole number, from 0 to 10"),
        ("bound --rows 10 --width 1", "both --width and --domain"),
        ("bound --rows 10 --width 1 --domain 3 2", "a < b"),
        ("samples", "Say what to guarantee"),
        ("samples --error 0.1 --observed 0.2", "below the error to guarantee"),
        ("growth --points 0", "from 1 to 100"),
    ],
)
def test_meaningless_arguments_are_refused(cli, line, message):
    assert message in cli(line).error


def test_the_limit_for_one_cut_is_the_certificates(cli):
    found = cli("bound --rows 2000 --errors 200 --prevalence 0.2 --json").json["bounds"]
    certificate = mw.certify(mw.Rule([0.5], False), [0, 1, 0, 1], [0, 0, 1, 1], counts=[1440, 160, 40, 360])
    assert found["one_cut"] == pytest.approx(certificate.error.bound)
    assert "one_cut" not in cli("bound --rows 2000 --cuts 2 --json").json["bounds"]


def test_the_prevalence_is_stated_where_it_counts_and_refused_where_it_does_not(cli):
    assert "for a prevalence of 10%" in cli("bound --rows 100 --errors 10 --prevalence 0.1").out
    assert "for a prevalence of 50%" in cli("samples --error 0.1").out
    for line in ("bound --rows 100 --cuts 2", "samples --min-sensitivity 0.9"):
        assert "has no effect here" in cli(f"{line} --prevalence 0.1").err
