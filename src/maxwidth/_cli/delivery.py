"""Hand over the result of `fit` or `certify`: print it, and write the files that were asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from maxwidth._base.errors import InputError, choice
from maxwidth._base.text_layout import as_text
from maxwidth._cli.command import Command
from maxwidth._cli.flags import PLOTS
from maxwidth._cli.output import json_text, replacing, save_text
from maxwidth._evidence.partial_auc import RocPart
from maxwidth._fit.evaluation import Evaluation
from maxwidth._fit.other_cuts import OtherCut, other_cuts
from maxwidth._output.section import Section
from maxwidth._output.studies_text import zone_summary
from maxwidth._output.summary import partial_auc_text, summary
from maxwidth._sources.files.rows import FileRows
from maxwidth._sources.source import Source
from maxwidth._studies.grey_zone import Zone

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
    data, sections = result.to_dict(), [*before, *after]
    for section in sections:
        data |= {name: part for name, part in (section.data or {}).items() if name not in data}

    @cache
    def list_cuts() -> list[OtherCut]:
        assert isinstance(result, Evaluation)
        return other_cuts(result, source())

    if outputs.plot:
        _draw(result, list_cuts, outputs.plot, outputs.plot_kind or PLOTS[0])
    if outputs.report:
        from maxwidth._output.report import report, zone_report

        write = (
            partial(zone_report, result) if isinstance(result, Zone) else partial(report, result, list_cuts)
        )
        save_text(outputs.report, write(sections, Command.typed))
    if outputs.save:
        save_text(outputs.save, json_text(data))
    if outputs.as_json:
        print(json_text(data))
    else:
        own = Section("", zone_summary(result) if isinstance(result, Zone) else summary(result))
        print(as_text(part for section in (*before, own, *after) for part in section.parts))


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


def _draw(result: Evaluation | Zone, list_cuts: Callable[[], list[OtherCut]], path: Path, kind: str) -> None:
    from maxwidth._output import class_plot, curve_plots, cut_plot, flow
    from maxwidth._output.drawing import SQUARE, WIDE
    from maxwidth._output.pictures import save_plot

    plots: dict[str, Callable[[Any], Any]] = {"flow": lambda ax: flow.plot_flow(flow.flow_of(result), ax)}
    if isinstance(result, Zone):
        plots["classes"] = partial(class_plot.plot_grey_zone, result)
    else:
        plots |= {
            "classes": partial(class_plot.plot_classes, result),
            "roc": partial(curve_plots.plot_roc, result),
            "precision-recall": partial(curve_plots.plot_precision_recall, result),
            "cuts": lambda ax: cut_plot.plot_cuts(result, list_cuts(), ax),
            "width": partial(curve_plots.plot_width, result),
        }
    draw = plots[choice("--plot-kind, for a grey zone,", kind, plots)]
    with replacing(path) as file:
        save_plot(draw, file, path.suffix[1:].lower(), WIDE if kind in ("classes", "cuts") else SQUARE)
