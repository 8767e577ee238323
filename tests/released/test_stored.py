"""What a release stored opens whole, and makes the calls that it made then."""

import json
import pickle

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
    assert stored.predicted_from_file(path) == EXPECTED[folder]["files"][name]
    rule = mw.load(path)
    assert type(rule).from_json(rule.to_json()) == rule


@each("pickles")
def test_a_pickle_opens_whole(folder, name):
    result = pickle.loads((folder / f"{name}.pickle").read_bytes())
    for one in (result, pickle.loads(pickle.dumps(result))):
        assert holds(stored.behaviour(one), EXPECTED[folder]["pickles"][name])
        assert str(one) == str(result) != ""
    if hasattr(shown := getattr(result, "result_", result), "to_html"):
        assert "</html>" in shown.to_html()
