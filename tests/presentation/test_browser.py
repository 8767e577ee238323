"""Open each kind of report, and move a cut, in Chromium, which must be on the PATH."""

import re

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import maxwidth as mw
from faces.cases import CASES, DRAWN, NAMES, study, write_files
from maxwidth._evidence.text import asked_table, figure_table
from pages import Page
from samples import normals

X, Y = normals(200)
X, NAME = X.round(1), "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def result():
    return mw.fit(pd.Series(X, name=NAME), Y, min_sensitivity=0.9, margin=0.2, direction="higher")


@pytest.fixture(scope="module")
def report(result):
    return result.to_html()


@pytest.fixture
def open_page(browser, tmp_path):
    """A page that throws an error, opens a dialog or asks for anything outside itself fails the test."""
    troubles = []

    def opened(html, width=1100, **options):
        (path := tmp_path / "report.html").write_text(html, encoding="utf-8")
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True, **options)
        for event in ("pageerror", "dialog", "requestfailed"):
            page.on(event, lambda trouble: troubles.append(trouble))
        page.goto(path.as_uri())
        return page

    yield opened
    assert not troubles


def shown(page):
    return page.locator("#tables td").all_text_contents()


def cells(found):
    counts = [str(count) for count in (found.tp, found.fn, found.fp, found.tn)]
    tables = (
        asked_table(found, ["sensitivity", "specificity", "ppv", "npv"]),
        figure_table(found, in_full=True),
    )
    return counts + [cell for table in tables for row in table.rows[1:] for cell in row[1:]]


def certified(page):
    rule = mw.Rule.where(above=float(page.input_value("#cut")))
    return cells(mw.certify(rule, X, Y, margin=0.2, direction="higher"))


def type_cut(page, text):
    page.fill("#cut", text)
    page.press("#cut", "Enter")
    return page.input_value("#cut")


def middle(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


@pytest.mark.parametrize("width", [1100, 360])
def test_dragging_gives_what_certify_gives(open_page, report, result, width):
    page = open_page(report, width)
    handle = page.locator(".handle:visible")
    assert shown(page) == cells(result.certificate)
    start = middle(handle)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*(start + np.array([60, 0])), steps=4)
    assert float(page.input_value("#cut")) > result.rule.cuts[0] + 0.5
    page.mouse.up()
    stops = Page(report).stops["stops"]
    box = page.locator(".along:visible").bounding_box()
    places = np.array([box["x"] + box["width"] * stop["across"][width < 640] / 100 for stop in stops])
    assert middle(handle)[0] == pytest.approx(places[np.abs(places - start[0] - 60).argmin()], abs=1)
    assert shown(page) == certified(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_keys_and_typing_move_the_cut_and_the_roc_point(open_page, report):
    page = open_page(report)
    cuts = [stop["cut"] for stop in Page(report).stops["stops"]]
    assert type_cut(page, cuts[-2]) == cuts[-2]
    assert shown(page) == certified(page)
    before = middle(page.locator("#roc-point"))
    page.locator(".handle:visible").press("ArrowLeft")
    page.press("#cut", "ArrowDown")
    assert (page.input_value("#cut"), shown(page)) == (cuts[-4], certified(page))
    assert middle(page.locator("#roc-point"))[1] < before[1]  # more sensitive, so higher on the page
    assert type_cut(page, "no number") == cuts[-4]
    assert type_cut(page, "1e9") == cuts[-1]
    assert NAME in page.text_content("#moved")


def test_a_typed_cut_that_is_no_stop_shows_no_other_cuts_figures_as_its_own(open_page, report):
    page = open_page(report)
    stop = type_cut(page, "1.52")
    assert stop != "1.52"
    assert page.text_content("#hint").startswith(f"This page has no figures for 1.52. These are for {stop},")
    assert shown(page) == certified(page)


def test_a_targets_limit_gives_way_and_comes_back(open_page, report, result):
    page = open_page(report)
    assert "(target)" in page.text_content("#tables")
    page.press("#cut", "ArrowUp")
    assert "(target)" not in page.text_content("#tables")
    assert "only 90% confidence (1 − 2δ)" in page.text_content("#small-print")
    page.click("#reset")
    assert shown(page) == cells(result.certificate)
    assert "2δ" not in page.text_content("#small-print")


def test_a_typed_cut_is_read_as_the_given_rule_is(open_page, cli, tmp_path):
    (tmp_path / "rows.csv").write_text("x,y\n" + "".join(f"{x},{int(x > 2)}\n" for x in list(range(10)) * 5))
    assert cli("certify rows.csv --label y --feature x --at-least 6 --held-out --report r.html").status == 0
    page = open_page((tmp_path / "r.html").read_text(encoding="utf-8"))
    for typed in (5, 7):
        type_cut(page, str(typed))
        assert (shown(page)[0], page.text_content("#operator")) == (str(5 * (10 - typed)), ">=")


def test_scrolling_on_a_phone_leaves_the_cut_alone_and_a_sideways_swipe_moves_it(open_page, report):
    page = open_page(report, 360, has_touch=True, is_mobile=True)
    screen, own = page.context.new_cdp_session(page), page.input_value("#cut")
    for step, moves in (((1, -8), False), ((8, 0), True)):
        start = middle(page.locator(".narrow"))
        for place, kind in enumerate(["touchStart", *["touchMove"] * 8, "touchEnd"]):
            points = [dict(zip("xy", (start + place * np.array(step)).tolist(), strict=True))]
            screen.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points * (kind != "touchEnd")}
            )
        assert (page.input_value("#cut") != own) == moves


def test_it_reads_with_scripts_off_and_prints_without_controls(open_page, report, result):
    page = open_page(report, java_script_enabled=False)
    assert shown(page) == cells(result.certificate)
    assert page.is_visible("#results")
    assert not page.is_visible("#controls")
    page = open_page(report)
    page.emulate_media(media="print")
    assert not page.is_visible("#controls")
    assert not page.locator(".handle:visible").count()


@pytest.mark.parametrize(
    ("x", "typed", "positives"),
    [
        (np.datetime64("2024-01-01") + np.arange(20), "2024-01-15 09:00", 5),
        (np.arange(20).astype("m8[h]"), "870 min", 5),
    ],
)
def test_a_time_or_a_duration_can_be_typed(open_page, x, typed, positives):
    page = open_page(mw.fit(x, np.arange(20) >= 10).to_html())
    type_cut(page, typed)
    assert shown(page)[0] == str(positives)


def test_a_time_with_no_zone_is_read_in_that_of_the_page(open_page, blank_pictures):
    x = pd.Series(pd.date_range("2024-01-01 00:10", periods=40, freq="h", tz="Asia/Tokyo"))
    html = mw.fit(x, np.arange(40) >= 20).to_html()
    page = open_page(html, timezone_id="America/Chicago")
    first, *_, last = (stop["cut"] for stop in Page(html).stops["stops"])
    assert type_cut(page, f"{pd.Timestamp(first):%Y-%m-%d %H:%M}") == first
    assert type_cut(page, f"{pd.Timestamp(last).tz_convert('UTC'):%Y-%m-%d %H:%M}Z") == last


# What lies beyond the page, or beyond a table's box that has no shadow to show that it scrolls.
CLIPPED = """() => {
  const page = document.documentElement, boxes = [...document.querySelectorAll(".scroll")];
  const wide = boxes.filter((box) => box.scrollWidth > box.clientWidth + 1);
  const hidden = wide.filter((box) => getComputedStyle(box).backgroundImage === "none");
  return [...hidden.map((box) => box.innerText), ...(page.scrollWidth > page.clientWidth ? ["the page"] : [])];
}"""
A4 = 718  # pixels, within margins of 10 mm


@pytest.fixture(scope="module")
def saved_rules(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("study"))
        write_files()
    return folder


@pytest.mark.parametrize("name", DRAWN)
def test_each_kind_of_report_fits_a_desktop_a_phone_and_paper(
    open_page, saved_rules, blank_pictures, monkeypatch, name
):
    monkeypatch.chdir(saved_rules)
    result = CASES[name][1](study())
    page = open_page(result.to_html(names=NAMES if result._header else None, rows_are="patients"))
    page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
    for width in (1100, 360):
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate(CLIPPED) == []
    page.emulate_media(media="print")
    page.set_viewport_size({"width": A4, "height": 900})
    assert page.evaluate(CLIPPED) == []
    # A picture that is split is drawn on both of its pages.
    pdf = page.pdf(format="A4", margin=dict.fromkeys(("top", "right", "bottom", "left"), "10mm"))
    drawn = sum(
        len(re.findall(rb"/X\d+ \d+ 0 R", one))
        for one in re.findall(rb"/Type /Page\n.*?endobj", pdf, re.DOTALL)
    )
    assert drawn == page.locator("img:visible").count() > 0
    page.close()


@pytest.mark.parametrize("name", ["level", "\U00013000"], ids=["drawn here", "lettered by the browser"])
def test_a_figure_is_saved_at_300_dots_an_inch(open_page, name):
    page = open_page(mw.limits(pd.Series(X, name=name)).to_html())
    with page.expect_download() as download:
        page.click("a.save[href^='data:image/png']")
    with Image.open(download.value.path()) as picture:
        assert (picture.format, picture.width) == ("PNG", 8 * 300)
        assert picture.convert("RGB").getpixel((0, 0)) == (255, 255, 255)
