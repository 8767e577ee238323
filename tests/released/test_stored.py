"""What a release stored opens whole, and makes the calls that it made then."""

import json
import pickle

import polars as pl
import pytest

import maxwidth as mw
from released import stored
from released.test_promises import holds

FOLDERS = sorted(stored.DATA.glob("stored_in_format_*"))
EXPECTED = {folder: json.loads((folder / "expected.json").read_text()) for folder in FOLDERS}
# The pickles hold a model of scikit-learn's, which warns under any other version of its own.
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def each(part):
    pairs = [(folder, name) for folder in FOLDERS for name in EXPECTED[folder][part]]
    return pytest.mark.parametrize(("folder", "name"), pairs, ids=lambda one: getattr(one, "name", one))


@each("files")
def test_a_saved_file_makes_the_same_calls(cli, folder, name):
    stored.write_rows()
    path = folder / f"{name}.json"
    flags = ["--pooled"] if name == "by" else []  # such a file now uses its groups by default
    assert stored.predicted_from_file(path, *flags) == EXPECTED[folder]["files"][name]
    rule = mw.load(path)
    assert type(rule).from_json(rule.to_json()) == rule


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_saved_file_with_groups_gives_each_its_own_cut(cli, folder):
    stored.write_rows()
    saved = json.loads((folder / "by.json").read_text())
    cuts = {one["group"]: one["fit"]["rule"]["cuts"][0] for one in saved["groups"]}
    calls = [int(x > cuts[site]) for x, site in stored.FRAME.select("x", "site").rows()]
    assert stored.predicted_from_file(folder / "by.json") == "|".join(map(str, calls))


@each("pickles")
def test_a_pickle_opens_whole(folder, name):
    result = pickle.loads((folder / f"{name}.pickle").read_bytes())
    for one in (result, pickle.loads(pickle.dumps(result))):
        assert holds(stored.behaviour(one), EXPECTED[folder]["pickles"][name])
        assert str(one) == str(result) != ""
    if hasattr(shown := getattr(result, "result_", result), "to_html"):
        assert "</html>" in shown.to_html()


def test_an_earlier_rule_on_ordered_numerals_still_goes_by_their_places():
    saved = '{"format": 1, "cuts": [1.5], "starts_positive": false, "labels": [0, 1]}'
    doses, rule = pl.Series(["5", "10", "20"], dtype=pl.Enum(["5", "10", "20"])), mw.Rule.from_json(saved)
    for one in (rule, mw.Rule.from_json(rule.to_json()), pickle.loads(pickle.dumps(rule))):
        assert one.predict(doses).tolist() == [0, 0, 1]
    assert rule == mw.Rule([1.5], False)
    assert mw.Rule([7.5], False).predict(doses).tolist() == [0, 1, 1]


@pytest.mark.parametrize(("name", "check"), [("Abstention", "wrong"), ("LeastCost", "cost")])
def test_an_abstention_or_a_cost_that_was_stored_in_format_3_makes_the_same_calls_and_promises(name, check):
    """They are `abstain` by site and `least_cost` of these rows, pickled and saved, with their `stored.behaviour`."""
    rows = stored.FRAME.with_columns(lost=pl.col("y") * pl.col("z"))
    folder = stored.DATA / "abstain_and_cost_in_format_3"
    expected = json.loads((folder / "expected.json").read_text())[name]
    result = pickle.loads((folder / f"{name}.pickle").read_bytes())
    for one in (result, pickle.loads(pickle.dumps(result))):
        assert holds(stored.behaviour(one), expected)
        assert "guaranteed (95%)" in str(one)
    assert (type(result).__name__, mw.load(folder / f"{name}.json")) == (name, result.rule)
    first = mw.watch(folder / f"{name}.json", rows.head(30), label="y").checks[0]
    figure = result.error if name == "Abstention" else result.cost
    assert (first.name, first.high) == (check, pytest.approx(figure.bound))
