"""Read a report's source as its recipient could, and try to get the rows back."""

import re

import numpy as np
import polars as pl
import pytest
from matplotlib.figure import Figure
from sklearn.datasets import load_breast_cancer

import maxwidth as mw
from maxwidth._analyses.cutoff.other_cuts import report_cuts
from maxwidth._rules.cuts import segments_of
from maxwidth._show import pictures
from maxwidth._show.blurring import blurred
from pages import Page
from samples import normals, visits

X, Y = normals(300)
CANCER, VISITS, MANY = load_breast_cancer(), visits(30), normals(150_000)
SECONDS = np.round(X * 1e6).astype(int)
CASES = {
    "cancer": (CANCER.data[:, 22], CANCER.target == 0, {}),
    "small": (*normals(24), {}),
    "whole numbers": (np.round(4 * X + 20), Y, {}),
    "large integers": (SECONDS + 2**62, Y, {}),
    "times": (np.datetime64("2024-03-01T00:00:00") + SECONDS, Y, {}),
    "durations": (SECONDS.astype("m8[s]"), Y, {}),
    "clusters": (*VISITS[:2], {"cluster": VISITS[2]}),
    "counts": (X, Y, {"counts": 1 + np.arange(300) % 3}),
    "hold-out": (np.round(8 * X), Y, {"holdout": 0.4, "seed": 1}),
    "margin": (X, Y, {"margin": 0.3}),
    "narrow margin": (X, Y, {"margin": 0.01}),
    "many": (*MANY, {}),
    "many, with a margin": (*MANY, {"margin": 0.01}),
}


def numbers_in(html):
    source = re.sub(r'"data:image[^"]*"|<style>.*?</style>', "", html, flags=re.DOTALL)
    return {float(text) for text in re.findall(r"-?\d+\.?\d*(?:e-?\d+)?", source)}


@pytest.mark.parametrize("name", CASES)
def test_the_stops_are_five_rows_apart_and_are_no_rows_values(name):
    x, y, options = CASES[name]
    result = mw.fit(x, y, direction="higher", **options)
    html = result.to_html()
    data = Page(html).stops
    cells = np.array([[int(cell.replace(",", "")) for cell in stop["cells"][:4]] for stop in data["stops"]])
    below = [0, *(cells[:, 1] + cells[:, 3]), result.certificate.rows]
    assert np.diff(below).min() >= 5
    assert len(cells) >= min(result.certificate.rows / 60, 30)
    assert {key for stop in data["stops"] for key in stop} == {
        "cut",
        "operator",
        "value",
        "rule",
        "cells",
        "roc",
        "across",
    }
    others = np.concatenate([cut.rule.cuts for cut in report_cuts(result)])
    assert not np.isin(others, x).any()
    if x.dtype.kind == "f" and (x != x.round(3)).all():  # a short value could be any count or percentage
        assert not numbers_in(html) & set(x.tolist())
    elif x.dtype.kind in "iM":
        assert not [value for value in x if str(value) in html and value != result.rule.cuts[0]]


def test_the_stops_of_the_cancer_data_are_round():
    x, y, _ = CASES["cancer"]
    cuts = np.concatenate([cut.rule.cuts for cut in report_cuts(mw.fit(x, y))])
    assert len(cuts) > 60
    assert np.mean(cuts % 0.5 == 0) > 0.7


@pytest.mark.parametrize("margin", [0.002, 0.02, 0.3])
def test_the_ends_of_a_margin_set_no_row_apart(margin):
    result = mw.fit(X, Y, margin=margin, direction="higher")

    def rows_below(cuts):
        return set(np.searchsorted(np.sort(X), np.add.outer(cuts, [-margin, 0, margin])).ravel())

    own = rows_below(result.rule.cuts) | {0, len(X)}
    others = rows_below(np.concatenate([cut.rule.cuts for cut in report_cuts(result)])) - own
    assert all(abs(one - other) >= 5 for one in others for other in (own | others) - {one})


@pytest.mark.parametrize("rows", [2, 4, 9])
def test_a_tiny_table_has_no_movable_cut(rows):
    x = np.sort(X[:rows])
    html = mw.fit(x, np.arange(rows) >= rows // 2).to_html()
    assert (Page(html).tags.count("script"), "stops" in Page(html).by_id) == (
        1,
        False,
    )  # the one saves the figures
    assert not numbers_in(html) & set(x.tolist())


def frame_of(x):
    order = np.argsort(np.argsort(X))
    site = np.where(order == 7, "tiny", np.where(order % 2, "a", "b"))
    return pl.DataFrame({"x": x, "y": Y, "site": site, "grade": np.digitize(X, [0, 2])})


ANALYSES = {
    "fit": lambda t: mw.fit(t["x"], t["y"], domain=(-9, 9), max_cuts=1),
    "grey zone": lambda t: mw.grey_zone(t["x"], t["y"], min_sensitivity=0.9, min_specificity=0.9),
    "grades": lambda t: mw.grade(t["x"], t["grade"], order=[0, 1, 2]),
    "limits": lambda t: mw.limits(t["x"], coverage=0.8),
    "limits in groups": lambda t: mw.limits(t, feature="x", coverage=0.8, by="site"),
    "comparison": lambda t: mw.compare(
        t.with_columns(z=pl.col("x").reverse()), label="y", features=["x", "z"]
    ),
    "groups": lambda t: mw.fit_by(t, feature="x", label="y", by="site"),
    "panel": lambda t: mw.fit_panel(t, label="y", features=["x"], seed=1),
}


@pytest.mark.parametrize("name", ANALYSES)
def test_no_picture_moves_when_the_extreme_rows_do(name, monkeypatch):
    """What is drawn is compared in full, as a vector drawing would show it."""
    drawn, save_plot = [], pictures.save_plot

    def recording(*arguments):
        axes = save_plot(*arguments)
        for ax in axes.figure.axes:
            shapes = [patch.get_path().vertices for patch in ax.patches]
            drawn[-1].extend([ax.get_xlim(), *(line.get_xydata() for line in ax.lines), *shapes])
        return axes

    monkeypatch.setattr(pictures, "save_plot", recording)
    pages, ranked = [], np.sort(X)
    for nudge in (0, 1e-3):
        drawn.append([])
        x = X + nudge * np.isin(X, ranked[[0, 1, -2, -1]])
        pages.append(ANALYSES[name](frame_of(x)).to_html())
        assert not numbers_in(pages[-1]) & set(x.tolist())
    assert len(drawn[0]) > 2
    assert all(np.array_equal(*pair, equal_nan=True) for pair in zip(*drawn, strict=True))
    assert pages[0] == pages[1]
    assert "gamma" not in pages[0]


def test_a_group_or_a_category_of_one_row_is_not_drawn():
    groups = ANALYSES["groups"](frame_of(X))._page().plots()["classes"]
    assert [len(draw(Figure().subplots()).patches) for draw in (groups.draw, groups.blurred)] == [5, 4]
    frame = pl.DataFrame({"ward": ["Smith's room", *np.where(Y, "a", "b")[1:]], "y": Y})
    panel = mw.fit_panel(frame, label="y", seed=1)
    figure = panel._page().plots()["conditions"].blurred(Figure().subplots()).figure
    assert {text.get_text() for text in figure.axes[1].get_xticklabels()} == {"a", "b"}


@pytest.mark.parametrize(
    "x", [X, np.round(X), np.exp(3 * X), np.where(X > 2, np.inf, X), X * 1e307, SECONDS + 2**62]
)
def test_the_stand_ins_keep_the_rules_counts(x):
    result = mw.fit(x, Y)
    rule, own = segments_of(result.rule), result._tally
    edges, drawn = rule.cut_edges(result._scale), blurred(own, result._scale, rule)
    assert drawn.rows_up_to(edges) == pytest.approx(own.rows_up_to(edges))
    assert (drawn.low[1:] > drawn.low[:-1]).all()


@pytest.mark.parametrize(
    "line",
    [
        "fit {0}/rows/w1.csv {0}/more/w2.csv --label y --save={0}/new.json --plot {0}/p.png",
        "fit {0}/*/w?.csv --label y --feature x --grey-zone --min-sensitivity 0.8 --min-specificity 0.8",
        "certify {0}/rows --label y --rule {0}/rule.json",
        "limits {0} --feature x --coverage 0.9 --save {0}/old.json --save {0}/new.json",
        "panel {0}/rows/ {0}/more --label y",
        "watch {0}/rule.json {0}/rows/w1.csv {0}/more/w2.csv --max-flagged 0.9",
    ],
)
def test_a_report_names_no_folder_and_quotes_no_cell(cli, tmp_path, line):
    folder = tmp_path / ("secret" * 15)
    for place, name in enumerate(["rows/w1.csv", "more/w2.csv"]):
        part = frame_of(X)[place::2].select("x", "y", born=pl.lit("03/04/1971"))
        lines = part.write_csv().splitlines()
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text("\n".join(["Patients of Dr Jones", *lines[:9], ",,", *lines[9:]]))
    (folder / "rule.json").write_text(mw.Rule([1], False, feature="x").to_json())
    told = cli(f"{line.format(folder)} --report {folder}/r.html")
    assert told.status == 0, told.err
    assert "Jones" in told.out
    html = (folder / "r.html").read_text(encoding="utf-8")
    text = Page(html).text
    assert "--report r.html" in text
    assert ("03/04/1971" in told.out) == ("of column 'born' could not be used." in text)
    assert " is a title, and was left out." in text
    assert not re.findall(rf"secret|rows/|more/|{tmp_path.name}|Jones|1971", text)


@pytest.mark.parametrize(
    ("x", "options", "value", "left"),
    [
        (np.append(X[1:] + 9, 87654.25), {}, "87654.25", "in 1 row"),
        (np.append(X[2:] + 9, [87654.25, 87654.5]), {}, "87654.25", "in 2 rows"),
        (
            np.where(np.sort(X)[-7] < X, X, np.minimum(X, 0.123456)),
            {"max_flagged": 0.1, "direction": "higher"},
            "0.123456",
            "are tied",
        ),
    ],
)
def test_a_notice_keeps_its_value_for_the_owner(x, options, value, left):
    result = mw.fit(x, Y, **options)
    assert value in " ".join(result.notices)
    notes = " ".join(re.findall(r'<p class="note">.*?</p>', result.to_html()))
    assert (value in notes, left in notes) == (False, True)
