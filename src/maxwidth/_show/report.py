"""The report: one page that works offline, with the tables, plots and paragraphs that a paper needs.

It is made to be sent to others, so it gives no row back: see `round_cuts`, `blurring` and `withholding`.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from maxwidth._analyses.cutoff.class_plot import plot_classes, plot_grey_zone
from maxwidth._analyses.cutoff.curve_plots import plot_precision_recall, plot_roc, plot_width
from maxwidth._analyses.cutoff.cut_plot import CLASS_RATES, PREDICTIVE_VALUES, plot_cuts
from maxwidth._analyses.cutoff.findings import findings_text, zone_findings_text
from maxwidth._analyses.cutoff.flow import flow_of, flow_table, plot_flow
from maxwidth._analyses.cutoff.methods import methods_text, zone_methods_text
from maxwidth._analyses.cutoff.movable_cut import moved_print, stops
from maxwidth._analyses.cutoff.other_cuts import OtherCut
from maxwidth._analyses.cutoff.result import Evaluation
from maxwidth._analyses.cutoff.studies_text import zone_conditions, zone_summary
from maxwidth._analyses.cutoff.summary import beside_the_figures, rows_line, rule_line
from maxwidth._analyses.grey_zone.cuts import Zone
from maxwidth._base.errors import InputError
from maxwidth._base.text_layout import Part, as_text
from maxwidth._base.wording import printable, series
from maxwidth._evidence.text import figure_table, small_print, two_by_two
from maxwidth._fit.round_cuts import FEWEST_ROWS
from maxwidth._rules.cuts import segments_of
from maxwidth._show.blurring import blurred
from maxwidth._show.call import python_call
from maxwidth._show.drawing import SQUARE
from maxwidth._show.page import Presentation
from maxwidth._show.pictures import Draw, Picture, picture
from maxwidth._show.section import Plot, Section
from maxwidth._show.value_axis import ruler_of
from maxwidth._show.withholding import for_a_report
from maxwidth._version import VERSION

_TEMPLATES = Environment(
    loader=PackageLoader("maxwidth._show"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=lambda value: printable(value, keep="\n\t") if type(value) is str else value,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
_FOR_A_PHONE = (4.6, 3.6)


class Origin(NamedTuple):
    """The command that made a result, with no folders in it, and the paths of the files that it read."""

    command: str | None = None
    files: Sequence[str] = ()


_PYTHON = Origin()


def parts_html(parts: Sequence[Part]) -> str:
    """For a notebook."""
    return _TEMPLATES.get_template("summary.html").render(parts=parts)


def report(
    result: Evaluation,
    list_cuts: Callable[[], list[OtherCut]],
    sections: Sequence[Section] = (),
    origin: Origin = _PYTHON,
) -> str:
    """`list_cuts` gives the result's `report_cuts`."""
    found, rule = result.certificate, result.rule
    tally = blurred(result._tally, result._scale, segments_of(rule))
    names = " ".join(map(str, (rule.feature, *rule.labels)))
    along = _along_the_axis(partial(plot_classes, result, tally=tally), (6.4, 3.9), names)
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
        others = list_cuts()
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
                "print": moved_print(result, others[0])
            }
    plots.append(
        picture(partial(plot_width, result, tally=tally), SQUARE, "The error against a shift in the readings")
    )
    return _page(
        result,
        result._terms.seed,
        sections,
        origin,
        names,
        [methods_text(result), findings_text(result)],
        title=rule_line(result, rule),
        rows=rows_line(found, rule.labels) + f" (held out from {result._tally.rows:,})" * result._is_split,
        along=along,
        roc=roc,
        tables=[*found.broken, two_by_two(found, rule.labels), figure_table(found, in_full=True)],
        small_print=small_print(found),
        remarks=for_a_report(beside_the_figures(result, with_gamma=False)),
        plots=plots,
        movable=movable,
        fixed=fixed,
    )


def zone_report(zone: Zone, sections: Sequence[Section] = (), origin: Origin = _PYTHON) -> str:
    names = " ".join(map(str, (zone.rule_in.feature, *zone.rule_in.labels)))
    (out, _, into), (rows, table, small_print, notes) = zone_conditions(zone), zone_summary(zone)
    cuts = (("rules out", zone.rule_out_certificate), ("rules in", zone.rule_in_certificate))
    tally = blurred(zone._tally, zone._scale, segments_of(zone.rule_out), segments_of(zone.rule_in))
    each = [
        figure_table(found, in_full=True)._replace(caption=f"The cut that {verb}") for verb, found in cuts
    ]
    return _page(
        zone,
        zone._options.seed if zone._options else 0,
        [Section("Each cut on its own", each), *sections],
        origin,
        names,
        [zone_methods_text(zone), zone_findings_text(zone)],
        title=f"Rule out when {out}; rule in when {into}",
        rows=as_text([rows]),
        along=_along_the_axis(partial(plot_grey_zone, zone, tally=tally), (9, 3.6), names),
        roc=None,
        tables=[table],
        small_print=small_print,
        remarks=for_a_report([notes]),
        plots=[],
        movable=None,
        fixed="",
    )


def _along_the_axis(draw: Draw, size: tuple[float, float], names: str) -> list[Picture]:
    words = "The two classes along the measurement, with the cuts"
    return [picture(draw, one, words, names) for one in (size, _FOR_A_PHONE)]


def _page(
    result: Evaluation | Zone,
    seed: int,
    sections: Sequence[Section],
    origin: Origin,
    names: str,
    paragraphs: list[str],
    **head: Any,
) -> str:
    flow = flow_of(result)
    size = SQUARE[0], 1.2 * (len(flow.steps) + 1)
    return _TEMPLATES.get_template("report.html").render(
        **head,
        blurred=True,
        flow=flow_table(flow),
        diagram=picture(partial(plot_flow, flow), size, "The flow of rows, as in the table", names),
        **_closing(paragraphs, sections, seed, origin, python_call(result)),
    )


def plain_report(shown: Presentation, sections: Sequence[Section] = (), origin: Origin = _PYTHON) -> str:
    names = as_text(shown.summary).replace("\n", " ")
    return _TEMPLATES.get_template("page.html").render(
        title=shown.title,
        rows=shown.rows,
        checklist=[line.removeprefix("  [ ] ") for line in shown.checklist],
        parts=for_a_report([*shown.broken, *shown.parts]),
        plots=_pictures(shown.plots, names),
        blurred=any(plot.blurred for plot in shown.plots.values()),
        **_closing(
            [shown.methods, shown.findings], [*shown.details, *sections], shown.seed, origin, shown.call
        ),
    )


def _pictures(plots: Mapping[str, Plot], names: str) -> list[Picture]:
    return [picture(one.blurred or one.draw, one.size, one.words, names) for one in plots.values()]


def _closing(
    paragraphs: list[str], sections: Sequence[Section], seed: int, origin: Origin, call: str
) -> dict[str, Any]:
    methods = [paragraphs[0], *(one.methods for one in sections), f"The analysis used maxwidth {VERSION}."]
    return {
        "sections": [
            (
                one._replace(parts=for_a_report(one.parts)),
                _pictures(one.plots, as_text(one.parts).replace("\n", " ")),
            )
            for one in sections
        ],
        "methods": " ".join(filter(None, methods)),
        "findings": " ".join(filter(None, [paragraphs[1], *(one.findings for one in sections)])),
        "command": origin.command or call,
        "in_python": origin.command is None,
        "version": VERSION,
        "seed": seed,
        "fewest": FEWEST_ROWS,
    }
