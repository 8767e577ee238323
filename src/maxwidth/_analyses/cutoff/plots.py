"""The plots of a `Fit`: on their own, and as its report lays them out."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from maxwidth._analyses.cutoff.class_plot import plot_classes, ruler_of
from maxwidth._analyses.cutoff.curve_plots import plot_precision_recall, plot_roc, plot_width
from maxwidth._analyses.cutoff.cut_plot import CLASS_RATES, PREDICTIVE_VALUES, plot_cuts
from maxwidth._analyses.cutoff.flow import Flow, fit_flow, flow_table, plot_flow, size_of_flow
from maxwidth._analyses.cutoff.movable_cut import front_tables, moved_print, stops
from maxwidth._analyses.cutoff.other_cuts import other_cuts, report_cuts
from maxwidth._analyses.cutoff.summary import beside_the_figures
from maxwidth._base.errors import InputError
from maxwidth._base.rows_are import in_users_words
from maxwidth._base.wording import series
from maxwidth._evidence.roc import as_population
from maxwidth._evidence.text import small_print
from maxwidth._rules.cuts import segments_of
from maxwidth._show.blurring import Blur, blurred
from maxwidth._show.decision_plot import decision_plot
from maxwidth._show.drawing import SQUARE, WIDE
from maxwidth._show.page import Plot
from maxwidth._show.pictures import ON_A_SCREEN, Draw, Picture, picture
from maxwidth._show.report import Front

if TYPE_CHECKING:
    from maxwidth._analyses.cutoff.result import Fit

_FOR_A_PHONE = (4.6, 3.6)


def fit_plots(result: Fit) -> dict[str, Plot]:
    if result.certificate.max_weight:
        return _of_a_sample(result, result.certificate.max_weight)
    return {
        "classes": Plot(partial(plot_classes, result), WIDE),
        "roc": Plot(partial(plot_roc, result), SQUARE),
        "precision-recall": Plot(partial(plot_precision_recall, result), SQUARE),
        "cuts": Plot(lambda ax: plot_cuts(result, other_cuts(result), ax), WIDE),
        "width": Plot(partial(plot_width, result), SQUARE),
        "flow": Plot(partial(plot_flow, flow := fit_flow(result)), size_of_flow(flow)),
        **_decision_curve(result),
    }


def _decision_curve(result: Fit) -> dict[str, Plot]:
    """At a stated prevalence, each class is weighed to its share."""
    found = result.certificate
    classes, flagged = np.array([[found.fp + found.tn, found.tp + found.fn], [found.fp, found.tp]], float)
    if not classes.all():
        return {}
    weights = np.array([1 - found.prevalence, found.prevalence]) / classes if found.prevalence else 1
    return {
        "decision-curve": decision_plot({"act on the rule": flagged * weights}, classes * weights, SQUARE)
    }


def _of_a_sample(result: Fit, max_weight: float) -> dict[str, Plot]:
    """The plots that can be drawn for the population from rows with sampling weights."""
    tally, curve = result._tally, as_population(result._tally, max_weight)
    blur = Blur.of(tally, result._scale, [segments_of(result.rule)])
    words = "The ROC curve in the population, with the rule and its guaranteed corner"
    drawn = {
        "classes": (plot_classes, WIDE, "The two classes in the population, with the cuts"),
        "roc": (plot_roc, SQUARE, words),
    }
    return {
        kind: Plot(
            partial(draw, result, tally=curve), size, words, partial(draw, result, tally=blur.tally(curve))
        )
        for kind, (draw, size, words) in drawn.items()
    }


def fit_front(result: Fit) -> Front:
    found, rule = result.certificate, result.rule
    tally = blurred(result._tally, result._scale, segments_of(rule))
    names = " ".join(map(str, (rule.feature, *rule.labels)))
    along = along_the_axis(partial(plot_classes, result, tally=tally), (6.4, 3.9), names)
    roc = picture(
        partial(plot_roc, result, tally=tally),
        (4, 3.9),
        "The ROC curve, with the rule and its guaranteed corner",
    )
    plots = [
        picture(
            partial(plot_precision_recall, result, tally=tally),
            SQUARE,
            "The precision-recall curve, with the rule",
        ),
    ]
    movable, fixed = None, "Only a rule of one cut can be moved."
    try:
        others = report_cuts(result)
    except InputError as error:
        fixed = f"The cut cannot be moved. {error}"
    else:
        plots += [
            picture(
                partial(plot_cuts, result, others, figures=pair, tally=tally),
                SQUARE,
                f"The {series(pair)} along the cut",
                names,
            )
            for pair in (CLASS_RATES, PREDICTIVE_VALUES)
        ]
        if len(rule.cuts) == 1:
            movable = stops(result, others, along, ruler_of(result, tally), roc) | {
                "print": in_users_words(moved_print(result, others[0]))
            }
    plots.append(
        picture(partial(plot_width, result, tally=tally), SQUARE, "The error against a shift in the readings")
    )
    plots += [picture(one.draw, one.size, one.words) for one in _decision_curve(result).values()]
    flow = fit_flow(result)
    return Front(
        along=along,
        roc=roc,
        tables=front_tables(result, found),
        small_print=small_print(found),
        remarks=beside_the_figures(result, with_gamma=False),
        plots=plots,
        movable=movable,
        fixed=fixed,
        flow=flow_table(flow),
        diagram=flow_picture(flow, names),
    )


def along_the_axis(draw: Draw, size: tuple[float, float], names: str) -> list[Picture]:
    words = "The two classes along the measurement, with the cuts"
    return [picture(draw, size, words, names), picture(draw, _FOR_A_PHONE, words, names, ON_A_SCREEN)]


def flow_picture(flow: Flow, names: str) -> Picture:
    size = size_of_flow(flow)
    return picture(partial(plot_flow, flow), size, "The flow of rows, as in the table", names)
