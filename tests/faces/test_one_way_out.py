"""Every result prints, plots, reports and saves alike, and its report has the call that makes it again."""

import json
import pickle
import pickletools
import shlex
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure

import maxwidth as mw
from faces.cases import BOTH, CASES, DRAWN, ONE, study
from pages import Page


def test_each_class_of_result_is_drawn():
    public = [getattr(mw, name) for name in mw.__all__]
    classes = {one for one in public if isinstance(one, type) and issubclass(one, mw.Result)} - {mw.Result}
    assert {type(CASES[name][1](study())) for name in DRAWN} == classes


@pytest.mark.parametrize("name", DRAWN)
def test_a_result_is_shown_in_every_way(name):
    result = CASES[name][1]("study.csv")
    assert repr(result).startswith(f"<{type(result).__name__}")
    assert "<p>" in result._repr_html_()
    ax = Figure().subplots()
    assert result.plot(ax) is ax
    assert any(one.has_data() for one in ax.figure.axes)
    for path in ("result.json", "result.json", "result.html", "result.svg"):
        result.save(path)
    assert json.loads(Path("result.json").read_text()) == result.to_dict()
    assert "<svg" in Path("result.svg").read_text(encoding="utf-8")
    page = Page(Path("result.html").read_text(encoding="utf-8"))
    assert len(page.by_id["methods"]) > 60 < len(page.by_id["results"]) + 20
    assert eval(page.by_id["command"], {"maxwidth": mw}) == result


@pytest.mark.parametrize("name", CASES)
def test_a_result_is_made_again_by_its_call_and_by_its_pickle(name):
    result = CASES[name][1](study())
    assert eval(result._call, {"maxwidth": mw, "frame": study()}) == result
    content = pickle.dumps(result)
    assert not [text for _, text, _ in pickletools.genops(content) if str(text).startswith("maxwidth._")]
    again = pickle.loads(content)
    assert (again, hash(again), str(again), again._call) == (result, hash(result), str(result), result._call)


def test_the_call_of_a_part_leads_to_that_part():
    screening = mw.screen(study(), label="ill", features=BOTH, compare=True, by="site", repeats=2)
    best = screening.best
    for part in (screening[1], screening.comparison, best.stability, best.groups, best.groups.fits["north"]):
        assert eval(part._call, {"maxwidth": mw, "frame": study()}) == part


def test_a_call_has_the_options_but_no_rows_and_no_folder(tmp_path):
    x, y, counts = ["1.5", "2.5", "8.5"], ["a.csv", "a.csv", "b"], np.array([7, 8, 9])
    result = mw.fit(x, y, pos_label="b", counts=counts, margin=np.float64(0.25), missing=np.array([-9]))
    assert result._call == "maxwidth.fit(x, y, pos_label='b', counts=counts, margin=0.25, missing=[-9])"
    result = mw.certify(
        tmp_path / "rule.json", mw.read([tmp_path / "study.csv"], decimal="point"), held_out=True
    )
    assert (
        result._call
        == "maxwidth.certify('rule.json', maxwidth.read('study.csv', decimal='point'), held_out=True)"
    )


def test_the_command_in_a_report_makes_it_again(cli):
    first = cli("limits study.csv --feature level --coverage 0.9 --report report.html")
    html = Path("report.html").read_text(encoding="utf-8")
    Path("report.html").unlink()
    program, *words = shlex.split(Page(html).by_id["command"])
    assert (program, cli("", *words), Path("report.html").read_text(encoding="utf-8")) == (
        "maxwidth",
        first,
        html,
    )


@pytest.mark.parametrize("name", ["watch", "certify", "compare"])
def test_a_finding_does_not_replace_a_saved_rule(name):
    saved = Path("rule.json").read_bytes()
    with pytest.raises(mw.InputError, match="left as it is"):
        CASES[name][1](study()).save("rule.json")
    assert Path("rule.json").read_bytes() == saved


def test_a_kind_of_plot_that_a_result_lacks():
    result = mw.fit_table(study(), **ONE)
    with pytest.raises(mw.InputError, match="must be one of 'classes', 'roc'"):
        result.plot(kind="groups")
    with pytest.raises(mw.InputError, match="kind names a plot"):
        result.save("rule.json", kind="roc")
