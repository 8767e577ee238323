"""Every result can be shown in the user's own words, and first shows what was asked for."""

import re

import polars as pl
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

import maxwidth as mw
from faces.cases import BOTH, CASES, DRAWN, FIT, NAMES, ONE, study
from maxwidth._show.pictures import save_plot
from pages import Page

pytestmark = pytest.mark.usefixtures("blank_pictures")
OURS = r".{0,30}\b(?:level|site|ill|stage|span|[Rr]ows?|observations?)\b.{0,30}"


def body(html):
    """Notes and the call keep the table's own names."""
    return Page(re.sub(r'<p class="note">.*?</p>|<h2>To reproduce.*', "", html, flags=re.DOTALL)).text


@pytest.mark.parametrize("name", [*DRAWN, "certify groups", "certify a panel", "certify a score"])
def test_no_column_keeps_its_own_name_and_no_row_is_a_row(name):
    result = CASES[name][1](study())
    saved = result.to_dict()
    html = result.to_html(names=NAMES if result._header else None, rows_are="patients")
    assert re.findall(OURS, body(html)) == []
    assert result.to_dict() == saved


@pytest.mark.parametrize(
    ("rule", "part"), [("groups.json", "Centre north"), ("bands.json", "early or later")]
)
def test_a_watch_names_the_parts_of_its_checks_and_alarms(rule, part):
    is_graded = rule == "bands.json"
    seen = mw.watch(
        rule, study().with_columns(pl.col("level") - 2), label="stage" if is_graded else "ill", batch="month"
    )
    text = body(seen.to_html(names={"mild": "early"} if is_graded else {"site": "Centre"}))
    assert f"Alarm: The sensitivity for {part} is below" in text
    assert f"sensitivity ({part})" in text
    assert not re.findall("site|mild", text)


def test_the_outcome_is_named_and_so_is_each_label_of_a_joined_one():
    page = Page(mw.fit_table(study(), **ONE).to_html())
    assert "ill = yes when level > 1.225, otherwise ill = no" in page.text
    assert page.by_id["methods"].startswith("The outcome was ill.")
    joined = mw.fit_table(study(), feature="level", label="stage", pos_label=["mild", "severe"])
    assert "stage: early or severe when level" in body(joined.to_html(names={"mild": "early"}))


def test_a_column_that_was_not_chosen_may_have_a_name_and_a_misspelt_one_may_not(cli):
    line = "panel study.csv --label ill --feature level --feature month --max-conditions 1 --name level=Tau"
    assert cli(f"{line} --name month=Month").out.startswith("yes when Tau > ")
    assert "no column or label 'mnth'. Did you mean 'month'?" in cli(f"{line} --name mnth=Month").error
    assert "Two of the names are the same" in cli(f"{line} --name month=Tau").error


def test_the_methods_do_not_give_a_panel_the_theorem_for_one_column():
    panel = mw.fit_panel(study(), label="ill", features=BOTH, max_conditions=1, holdout=0)
    assert ["Ville" in one._page().methods for one in (mw.fit_table(study(), **ONE), panel)] == [True, False]


def test_a_summary_has_the_figures_that_were_asked_about(cli):
    def figures(flags):
        return re.findall(r"^  (\S+).* at (?:least|most) ", cli(f"{FIT} {flags}").out, re.MULTILINE)

    assert figures("") == ["sensitivity", "specificity", "ppv", "npv"]
    assert set(figures("--max-flagged 0.3")) - set(figures("")) == {"flagged"}
    assert len(figures("--all-figures")) == 11


def test_development_stands_beside_validation(cli):
    saved, new = mw.fit_table(study(1), **ONE, margin=0.05).certificate, mw.certify("rule.json", study())
    pair = rf"{saved.sensitivity.observed:.1%} \(.*\) +{new.sensitivity.observed:.1%} \("
    assert re.search(rf"development +validation\n(.*\n){{2}}  sensitivity +{pair}", str(new))
    assert "development" not in str(mw.certify("rule.json", study(1)))


def test_the_table_of_every_cut_replaces_only_another(cli):
    for _ in range(2):
        assert cli(f"{FIT} --cuts-table cuts.csv").status == 0
    assert (
        pl.read_csv("cuts.csv")["tp"].to_list() == mw.fit_table(study(), **ONE).candidates()["tp"].to_list()
    )
    study().write_csv("mine.csv")
    assert "left as it is" in cli(f"{FIT} --cuts-table mine.csv").error


@pytest.mark.parametrize(
    ("name", "kind"), [("fit", "classes"), ("fit", "flow"), ("fit_by", "forest"), ("compare", "roc")]
)
def test_a_long_name_is_whole_and_inside_the_picture(name, kind):
    with CASES[name][1](study())._shown_as(NAMES, "patients") as named, open("plot.png", "wb") as file:
        plot = named._plot(kind)
        ax = save_plot(plot.draw, file, "png", plot.size, 100)
    figure = FigureCanvasAgg(ax.figure).figure
    texts = [one for one in figure.findobj(Text) if "central" in one.get_text()]
    assert "of the central laboratory" in " ".join(texts[0].get_text().split())
    for box in (one.get_window_extent() for one in texts):
        assert figure.bbox.padded(1).count_contains([box.min, box.max]) == 2


def test_a_right_to_left_label_keeps_its_count_beside_it():
    ax = mw.fit_table(study(), **ONE).plot(kind="flow", names={"yes": "חולה", "no": "בריא"})
    assert "326 \u200eחולה\u200e" in ax.texts[0].get_text()


def test_a_watchs_report_names_the_outcome():
    rows = pl.DataFrame({"x": range(200), "died": [0] * 100 + [1] * 100})
    assert "died = 1 when x" in mw.watch(mw.fit_table(rows, feature="x", label="died"), rows).to_html()
