"""A report does not name a group of a few rows, whose figures would tell of those rows."""

import numpy as np
import polars as pl
import pytest
from matplotlib.figure import Figure

import maxwidth as mw
from maxwidth._show.small_groups import for_others

RNG = np.random.default_rng(3)
X = RNG.normal(size=900)
ROWS = pl.DataFrame(
    {
        "x": X,
        "y": X + RNG.normal(0, 0.5, 900) > 0,
        "right": X + RNG.normal(0, 0.5, 900) > -1,
        "days": RNG.exponential(np.exp(-X)),
        "died": RNG.random(900) < 0.8,
        "site": ["Dr Rare"] * 3 + ["north", "south", "west"] * 299,
    }
)
ONE = {"feature": "x", "label": "y"}
USUAL = ROWS[3:]
ANALYSES = {
    "fit": lambda: mw.fit_table(ROWS, **ONE, by="site"),
    "fit_by": lambda: mw.fit_by(ROWS, **ONE, by="site"),
    "certify by": lambda: mw.certify(mw.Rule.where(above=0), ROWS, **ONE, by="site"),
    "certify groups": lambda: mw.certify(mw.fit_by(USUAL, **ONE, by="site"), ROWS),
    "grey zone": lambda: mw.grey_zone(ROWS, **ONE, by="site", min_sensitivity=0.9, min_specificity=0.9),
    "limits": lambda: mw.limits(ROWS, feature="x", by="site"),
    "certify limits": lambda: mw.certify(mw.limits(USUAL, feature="x", by="site"), ROWS),
    "abstain": lambda: mw.abstain(ROWS, feature="x", label="right", by="site", max_error=0.1),
    "survival": lambda: mw.fit_survival(
        ROWS, feature="x", time="days", event="died", adjust="site", repeats=99
    ),
}


@pytest.mark.parametrize("analysis", ANALYSES.values(), ids=ANALYSES)
def test_only_the_owner_sees_its_name(analysis):
    found = analysis()
    assert "Dr Rare" in str(found)
    report = found.to_html()
    assert "Dr Rare" not in report
    assert "small group" in report
    with for_others():
        for plot in found._page().every_plot().values():
            figure = (plot.blurred or plot.draw)(Figure().subplots()).figure
            assert not figure.findobj(lambda one: "Rare" in getattr(one, "get_text", str)())


def test_a_forest_plot_in_a_report_leaves_it_out():
    found = ANALYSES["fit_by"]()
    assert len(found.plot(Figure().subplots(), kind="forest").get_yticks()) == 4
    with for_others():
        assert len(found.plot(Figure().subplots(), kind="forest").get_yticks()) == 3


@pytest.mark.parametrize(("name", "label"), [("fit", "y"), ("fit_by", "y"), ("abstain", "right")])
def test_a_watch_does_not_name_it(name, label):
    report = mw.watch(ANALYSES[name](), ROWS, label=label).to_html()
    assert "north" in report
    assert "Dr Rare" not in report
