"""The report as a file. `test_browser.py` moves its cut."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.figure import Figure
from sklearn.metrics import average_precision_score

import maxwidth as mw
from maxwidth._analyses.cutoff.findings import findings_text
from maxwidth._evidence.text import asked_table, figure_table
from pages import Page
from samples import normals, visits

X, Y = normals(60)
MANY, CLUSTERED = normals(150_000), visits(15)


def cells(found):
    counts = [f"{count:,}" for count in (found.tp, found.fn, found.fp, found.tn)]
    tables = (
        asked_table(found, ["sensitivity", "specificity", "ppv", "npv"]),
        figure_table(found, in_full=True),
    )
    return counts + [cell for table in tables for row in table.rows[1:] for cell in row[1:]]


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ((X, Y), {}),
        ((-X, Y), {"margin": 0.3, "direction": "lower", "prevalence": 0.1, "confidence": 0.9}),
        ((X, Y), {"sample_weight": 1 + X**2, "max_cuts": 1}),
        (((X * 1e3).astype("m8[s]"), Y), {"margin": "1 min"}),
        (CLUSTERED[:2], {"cluster": CLUSTERED[2], "margin": 0.1}),
        (MANY, {}),
        (MANY, {"margin": 0.01}),
    ],
)
def test_each_other_cut_has_what_certify_gives_on_the_same_terms(rows, options):
    others = pickle.loads(pickle.dumps(mw.fit(*rows, **options))).other_cuts()
    assert len(others) > 40
    for rule, found in others[:: len(others) // 8]:
        direct = mw.certify(rule, *rows, **options)
        assert cells(found) == cells(direct)
        assert found == direct or "sample_weight" in options  # weights are summed in another order


@pytest.mark.usefixtures("blank_pictures")
def test_the_page_holds_those_and_the_price_of_screening():
    frame = pl.DataFrame({"x": X, "noise": X[::-1], "y": Y})
    result = mw.screen(frame, label="y").best
    page = Page(result.to_html())
    assert 6 <= len(page.stops["stops"]) <= 11
    for stop in page.stops["stops"]:
        assert stop["cells"] == cells(mw.certify(mw.Rule.where(above=stop["value"]), X, Y, searched=2))
    shown = [cell for table in page.tables[:3] for row in table[1:] for cell in row[1:]]
    assert shown == page.stops["stops"][page.stops["chosen"]]["cells"] == cells(result.certificate)
    assert page.by_id["command"] == "maxwidth.screen(frame, label='y')['x']"
    assert eval(page.by_id["command"], {"maxwidth": mw, "frame": frame}) == result


@pytest.mark.usefixtures("blank_pictures")
def test_with_a_holdout_the_other_cuts_are_searched_on_the_held_out_rows():
    result = mw.fit(*normals(100), holdout=0.4, seed=3)
    assert {(found.rows, found.error.basis) for _, found in result.other_cuts()} == {(40, "search")}
    page = Page(result.to_html())
    assert "only 90% confidence" in page.stops["print"]
    assert [row[:2] for row in page.tables[3][2:4]] == [["used to choose the rule", "60"], ["held out", "40"]]
    assert (
        eval(page.by_id["command"], {"maxwidth": mw} | dict(zip("xy", normals(100), strict=True))) == result
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"prevalence": 0.05}, "At a prevalence of 5%, its positive predictive value"),
        ({"cluster": CLUSTERED[2]}, "Averaged over the 15 clusters"),
        ({"direction": "inside"}, "taking higher values as positive"),
        ({"min_specificity": 0.999, "observed_targets": True}, "positive likelihood ratio was infinite"),
    ],
)
def test_the_results_say_what_a_figure_refers_to(options, words):
    x, y = CLUSTERED[:2] if "direction" not in options else (CLUSTERED[0], abs(CLUSTERED[0] - 2) < 1)
    assert words in findings_text(mw.fit(x, y, **options))


def test_it_stays_under_two_megabytes_with_many_rows_and_long_names():
    result = mw.fit(pd.Series(MANY[0], name="long name " * 300), MANY[1])
    assert len(result.to_html().encode()) < 2_000_000


def test_only_a_rule_of_one_cut_can_be_moved():
    page = Page(mw.fit(X, abs(X - 1) < 1).to_html())
    assert (page.tags.count("script"), "stops" in page.by_id) == (1, False)  # the one saves the figures
    assert "Only a rule of one cut" in page.text
    assert "two classes" in Page(mw.fit(X, 0 * Y).to_html()).text


def test_it_needs_no_other_file_and_users_text_stays_text():
    name, label = r"</script><script>alert(1)</script> $\bad{$ <!--", '_"><iframe>'
    x, y = pd.Series(X, name=name), np.where(Y, label, "no")
    result = mw.fit(x, y, pos_label=label, min_sensitivity=0.8, margin=0.1)
    zone = mw.grey_zone(x, y, pos_label=label, min_sensitivity=0.8, min_specificity=0.8)
    pages = [Page(html) for one in (result, zone) for html in (one.to_html(), one._repr_html_())]
    assert [page.tags.count("script") for page in pages] == [3, 0, 1, 0]
    assert all(name in page.text and "iframe" not in page.tags for page in pages)
    assert {link[:22] for page in pages for link in page.links} == {"data:image/png;base64,"}
    assert "guaranteeing at least a sensitivity of 80%" in pages[0].by_id["methods"]


@pytest.fixture
def cohort(cli):
    x, y = normals(160)
    rows = [
        f"{value:.1f},{'ab'[row % 2]},{'yes' if ill else 'no'}"
        for row, (value, ill) in enumerate(zip(x, y, strict=True))
    ]
    Path("my rows.csv").write_text("\n".join(["x,site,ill", *rows, ",a,yes", ",a,no", ",b,no", "1,b,"]))
    return lambda line: cli(f"{line} --label ill --feature x", "my rows.csv")


@pytest.mark.usefixtures("blank_pictures")
def test_a_given_rule_is_reported_with_its_flow_its_groups_and_its_command(cohort):
    line = "certify --at-least 1 --held-out --by site --partial-specificity 0.8 1 --report r.html --json"
    data, page = cohort(line).json, Page(Path("r.html").read_text(encoding="utf-8"))
    found = data["certificate"]
    assert page.tables[3][1:4] == [
        ["in the data", "164", "", ""],
        ["left out: no label", "1", "", ""],
        ["left out: no value", "3", "1", "2"],
    ]
    assert page.by_id["command"] == f"maxwidth {line} --label ill --feature x 'my rows.csv'"
    assert "pre-specified" in page.by_id["methods"]
    assert f"{found['tp']} true positives, {found['fp']} false positives" in page.by_id["results"]
    assert f"{data['partial_auc']['value']:.4f}" in page.by_id["results"]
    groups = [group["certificate"] for group in data["groups"]]
    assert (sum(one["tp"] for one in groups), {one["error"]["basis"] for one in groups}) == (
        found["tp"],
        {"held-out"},
    )


def test_a_grey_zone_is_reported_by_group_and_resampled(cohort):
    line = (
        "fit --grey-zone --min-sensitivity 0.9 --min-specificity 0.9 --by site --repeats 50 --report r.html"
    )
    data, page = cohort(f"{line} --json").json, Page(Path("r.html").read_text(encoding="utf-8"))
    for end, role in (("low", "rule_out"), ("high", "rule_in")):
        ((low, high),) = data["stability"][role]["intervals"]
        assert low < data[end] < high
        assert (
            sum(group["pooled"][role]["certificate"]["tp"] for group in data["groups"])
            == data[role]["certificate"]["tp"]
        )
    assert "in the grey zone" in page.by_id["results"]
    assert all(words in cohort(line).out for words in ("the pooled cut", "rule out", "out of bag"))


@pytest.mark.parametrize("kind", ["classes", "roc", "precision-recall", "cuts", "width", "flow"])
def test_each_plot_can_be_written(cohort, kind):
    assert cohort(f"certify --above 1 --plot p.svg --plot-kind {kind}").status == 0
    word = {"classes": "share of the class", "roc": "ROC", "cuts": "bands", "flow": "left out"}.get(
        kind, kind[:5]
    )
    assert word in Path("p.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fit --plot-kind roc", "needs --plot"),
        ("fit --plot p.png --plot-kind pie", "must be one of"),
        (
            "fit --grey-zone --min-sensitivity 0.9 --min-specificity 0.9 --plot p.png --plot-kind roc",
            "for this result",
        ),
        ("certify --above 1 --plot p.png --report p.png", "would overwrite"),
    ],
)
def test_outputs_that_make_no_sense_are_refused(cohort, line, message):
    assert message in cohort(line).error


@pytest.mark.parametrize("sign", [1, -1])
def test_the_average_precision_is_scikit_learns(sign):
    ax = mw.fit(sign * X.round(), Y).plot_precision_recall(Figure().subplots())
    assert ax.get_title("left") == f"Average precision {average_precision_score(Y, X.round()):.3f}"


def test_the_band_along_the_cut_is_the_guaranteed_interval():
    result = mw.fit(X, Y)
    ax = result.plot_cuts(Figure().subplots(), figures=["npv"])
    heights = set(ax.collections[0].get_paths()[0].vertices[:, 1])
    assert heights == {end for _, found in result.other_cuts() for end in found.npv.interval}


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"above": 1.5}, "2 or more"),
        ({"above": 2}, "3 or more"),
        ({"below": 2}, "1 or less"),
        ({"at_most": -0.5}, "-1 or less"),
        ({"above": 0.5, "below": 3}, "1 to 2"),
        ({"below": 0.5, "above": 2.5, "outside": True}, "0 or less or at 3 or more"),
        ({"at_least": 2}, None),
    ],
)
def test_a_cut_on_whole_numbers_is_said_in_words(cli, rule, words):
    Path("rows.csv").write_text("x,half,y\n0,0.5,no\n1,1,no\n2,2,yes\n3,3,yes\n")
    flags = " ".join(
        f"--{name.replace('_', '-')}" + ("" if limit is True else f"={limit}") for name, limit in rule.items()
    )
    whole, half = (cli(f"certify rows.csv --label y --feature {name} {flags}").out for name in ("x", "half"))
    assert f"(that is, yes at {words})" in whole if words else "that is" not in whole
    assert "that is" not in half
