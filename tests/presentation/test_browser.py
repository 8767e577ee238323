"""Move a report's cut in Chromium, which must be on the PATH."""

import numpy as np
import pandas as pd
import pytest

import maxwidth as mw
from maxwidth._evidence.text import figure_table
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
    return counts + [cell for row in figure_table(found, in_full=True).rows[1:] for cell in row[1:]]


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
