"""Hand over a command's result: print it, and write the files that were asked for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from maxwidth._analyses.cutoff.other_cuts import other_cuts, report_cuts
from maxwidth._analyses.cutoff.result import Evaluation
from maxwidth._analyses.cutoff.studies_text import zone_summary
from maxwidth._analyses.cutoff.summary import partial_auc_text, summary
from maxwidth._analyses.grey_zone.cuts import Zone
from maxwidth._base.errors import InputError, choice
from maxwidth._base.text_layout import as_text
from maxwidth._cli.command import Command
from maxwidth._cli.flags import PLOTS
from maxwidth._data.files import FileRows
from maxwidth._evidence.partial_auc import RocPart
from maxwidth._files.writing.saving import json_text, replacing, save_text
from maxwidth._show.result import Presented
from maxwidth._show.section import Plot, Section
from maxwidth._sources.source import Source

_PICTURES = (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".tif", ".tiff")


@dataclass(frozen=True)
class Outputs:
    save: Path | None
    plot: Path | None
    plot_kind: str | None
    report: Path | None
    as_json: bool

    def __post_init__(self) -> None:
        if self.plot:
            choice("The ending of --plot", self.plot.suffix.lower(), _PICTURES)
            choice("--plot-kind", self.plot_kind or PLOTS[0], PLOTS)
        elif self.plot_kind:
            raise InputError("--plot-kind needs --plot, with the name of the file to draw in.")


def deliver(
    result: Evaluation | Zone,
    outputs: Outputs,
    source: Callable[[], Source],
    before: Sequence[Section] = (),
    after: Sequence[Section] = (),
) -> None:
    """The `source` is opened only to count other cuts. The sections are printed `before` and `after` the summary."""

    source = cache(source)

    def page() -> str:
        from maxwidth._show.report import Origin, report, zone_report

        sections, origin = [*before, *after], Origin(Command.typed, Command.files())
        if isinstance(result, Zone):
            return zone_report(result, sections, origin)
        return report(result, lambda: report_cuts(result, source()), sections, origin)

    own = Section("", zone_summary(result) if isinstance(result, Zone) else summary(result), result.to_dict())
    _hand_over(outputs, lambda: _plots(result, source), page, own, before, after)


def deliver_presented(result: Presented, outputs: Outputs, after: Sequence[Section] = ()) -> None:
    shown = result._presentation()

    def page() -> str:
        from maxwidth._show.report import Origin, plain_report

        return plain_report(shown, after, Origin(Command.typed, Command.files()))

    _hand_over(outputs, lambda: shown.plots, page, Section("", shown.summary, result.to_dict()), (), after)


def _hand_over(
    outputs: Outputs,
    plots: Callable[[], Mapping[str, Plot]],
    page: Callable[[], str],
    own: Section,
    before: Sequence[Section],
    after: Sequence[Section],
) -> None:
    data: dict[str, Any] = {}
    for section in (own, *before, *after):
        data |= {name: part for name, part in (section.data or {}).items() if name not in data}
    if outputs.plot:
        from maxwidth._show.pictures import save_plot

        kinds = {**plots(), **{kind: plot for one in after for kind, plot in one.plots.items()}}
        plot = kinds[choice("--plot-kind, for this result,", outputs.plot_kind or next(iter(kinds)), kinds)]
        with replacing(outputs.plot) as file:
            save_plot(plot.draw, file, outputs.plot.suffix[1:].lower(), plot.size)
    if outputs.report:
        save_text(outputs.report, page())
    if outputs.save:
        save_text(outputs.save, json_text(data))
    print(
        json_text(data)
        if outputs.as_json
        else as_text(part for one in (*before, own, *after) for part in one.parts)
    )


def reading_sections(rows: FileRows, feature: str) -> list[Section]:
    """What the methods paragraph must say of how the file was read."""
    censored = "A reading beyond the instrument's range counted as just beyond its limit."
    return [Section("", [], methods=censored)] * rows.is_censored(feature)


def partial_auc_sections(result: Evaluation, part: RocPart | None) -> list[Section]:
    if part is None:
        return []
    area = result.partial_auc(**{part.over: (part.low, part.high)})
    text = partial_auc_text(area) or "There is no partial AUC, since there is only one class."
    return [Section("Partial AUC", [text], {"partial_auc": area and area.to_dict()}, findings=text)]


def _plots(result: Evaluation | Zone, source: Callable[[], Source]) -> dict[str, Plot]:
    from maxwidth._analyses.cutoff import class_plot, curve_plots, cut_plot, flow
    from maxwidth._show.drawing import SQUARE, WIDE

    plots: dict[str, Callable[[Any], Any]]
    if isinstance(result, Zone):
        plots = {"classes": partial(class_plot.plot_grey_zone, result)}
    else:
        plots = {
            "classes": partial(class_plot.plot_classes, result),
            "roc": partial(curve_plots.plot_roc, result),
            "precision-recall": partial(curve_plots.plot_precision_recall, result),
            "cuts": lambda ax: cut_plot.plot_cuts(result, other_cuts(result, source()), ax),
            "width": partial(curve_plots.plot_width, result),
        }
    plots["flow"] = lambda ax: flow.plot_flow(flow.flow_of(result), ax)
    return {
        kind: Plot(draw, WIDE if kind in ("classes", "cuts") else SQUARE, "") for kind, draw in plots.items()
    }
