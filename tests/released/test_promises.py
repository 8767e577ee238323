"""A program written against a release keeps working, and what it pickled still opens."""

import copy
import json
import pickle
import pickletools
import re
import subprocess
import sys

import pytest

from released import surface

RELEASE = surface.DATA / "release_0.1"
PINNED = json.loads((RELEASE / "surface.json").read_text())
# What has changed on purpose since.
CHANGED = {
    # These now default to None. The objective follows from the other options, and certify takes a result's terms.
    "defaults": {
        ("maxwidth.fit", "objective"),
        ("maxwidth.WidthClassifier", "objective"),
        ("maxwidth.WidthThresholdClassifier", "objective"),
        ("maxwidth.certify", "margin"),
        ("maxwidth.certify", "confidence"),
    },
    # Every rule is written in today's format.
    "values": {"format": 3},
    # The list is still there, but this fit has nothing to note any more.
    "emptied": {surface.COMMANDS[0]: {"/notices/", "/groups//fit/notices/"}},
}
# The pickles hold a model of scikit-learn's, which warns under any other version of its own.
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


@pytest.fixture(scope="module")
def results():
    with pytest.warns(UserWarning, match="The margin of 0.1 was applied to 2 columns"):
        return surface.results()


def holds(new, old):
    """Whether JSON has all that it had. What was added to an object does not matter."""
    if isinstance(old, dict):
        return all(
            key in new and holds(new[key], CHANGED["values"].get(key, part)) for key, part in old.items()
        )
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == (pytest.approx(old, rel=1e-12) if isinstance(old, float) else old)


def test_every_name_takes_the_arguments_that_it_took():
    now = surface.names()
    for name, parameters in PINNED["names"].items():
        positional = [one for one in parameters if one[1].startswith("POSITIONAL")]
        assert [one[:2] for one in now[name][: len(positional)]] == [one[:2] for one in positional], name
        for argument, kind, default in parameters:
            one = [argument, kind, "None" if (name, argument) in CHANGED["defaults"] else default]
            assert one in now[name] or (one[2] is None and one[:2] in [new[:2] for new in now[name]]), (
                name,
                one,
            )
        added = [one for one in now[name] if one[0] not in [old[0] for old in parameters]]
        assert all(default is not None or kind.startswith("VAR") for _, kind, default in added), name


@pytest.mark.parametrize("part", ["flags", "json_keys"])
def test_every_flag_and_key_is_still_there(part):
    now = getattr(surface, part)()
    assert {command: set(pinned) - set(now[command]) for command, pinned in PINNED[part].items()} == {
        command: CHANGED["emptied"].get(command, set()) for command in PINNED[part]
    }


@pytest.mark.parametrize("name", PINNED["pickled"])
def test_a_released_pickle_opens_whole(name, results):
    result = pickle.loads((RELEASE / f"{name.replace(' ', '_')}.pickle").read_bytes())
    for one in (result, pickle.loads(pickle.dumps(result))):
        assert holds(surface.behaviour(one, results[name][1]), PINNED["pickled"][name])
        assert str(one) == str(result) != ""
        assert repr(one) == repr(result)
    if hasattr(fit := getattr(result, "result_", result), "to_html"):
        assert ("bootstrap" if name == "stability" else "We derived") in fit.to_html()
        assert name in ("grey zone", "stability") or len(getattr(fit, "best", fit).candidates()) > 1


def test_a_released_pickle_opens_before_maxwidth_is_imported():
    code = "import pickle, sys; print(pickle.load(open(sys.argv[1], 'rb')).cuts_)"
    done = subprocess.run(
        [sys.executable, "-c", code, RELEASE / "WidthClassifier.pickle"], capture_output=True, text=True
    )
    assert done.stdout == f"{PINNED['pickled']['WidthClassifier']['saved']['rule']['cuts']}\n", done.stderr


@pytest.mark.parametrize("name", PINNED["pickled"])
def test_a_new_pickle_names_nothing_private(name, results):
    result, values = results[name]
    content = pickle.dumps(result)
    texts = [str(text) for _, text, _ in pickletools.genops(content)]
    assert not [text for text in texts if re.fullmatch(r"maxwidth\.[\w.]+", text)]
    for again in (pickle.loads(content), copy.deepcopy(result)):
        assert (surface.behaviour(again, values), str(again)) == (
            surface.behaviour(result, values),
            str(result),
        )
