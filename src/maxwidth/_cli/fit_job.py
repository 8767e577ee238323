"""`maxwidth fit`: what it does with its flags."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from maxwidth._api.results import Fit, GreyZone
from maxwidth._base.errors import InputError, choice
from maxwidth._base.text_layout import blocks
from maxwidth._base.wording import shown
from maxwidth._cli.output import json_text, replacing, save_text, show
from maxwidth._cli.progress import progress_bar
from maxwidth._columns.margin import Margin
from maxwidth._fit.options import Options
from maxwidth._fit.steps import fit_source
from maxwidth._output.studies_text import groups_text, ranking_text, stability_text
from maxwidth._output.summary import fit_text
from maxwidth._sources.files.cells.text import PER_CENT
from maxwidth._sources.files.rows import FileRows
from maxwidth._sources.files.table.table import Table
from maxwidth._studies.bootstrap import bootstrap
from maxwidth._studies.grey_zone import grey_zone_of
from maxwidth._studies.groups import fit_groups
from maxwidth._studies.screening import Candidates, screen_columns

_PICTURES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


class Extras(NamedTuple):
    grey_zone: bool
    by: str | None
    repeats: int | None


@dataclass(frozen=True)
class Outputs:
    save: Path | None
    plot: Path | None
    report: Path | None
    as_json: bool

    def __post_init__(self) -> None:
        if self.plot:
            choice("The ending of --plot", self.plot.suffix.lower(), _PICTURES)


class _Section(NamedTuple):
    heading: str
    text: str
    data: dict[str, Any]


def run_fit(
    rows: FileRows,
    features: Sequence[str],
    margins: Mapping[str, Margin],
    options: Options,
    extras: Extras,
    outputs: Outputs,
) -> None:
    table = rows.table
    features = list(dict.fromkeys(table.unique_name(table.find(name)) for name in features))
    feature = features[0] if len(features) == 1 else None
    options = options if feature is None else own_margin(table, feature, margins, options)
    if extras.grey_zone:
        _run_grey_zone(rows, feature, options, extras, outputs)
        return
    before, after = [], []
    if feature is None:
        columns, skipped = (features, {}) if features else rows.candidates(but=extras.by)
        margins = {
            table.unique_name(table.find(name, "--margin")): margin for name, margin in margins.items()
        }
        candidates = Candidates(columns, bool(features), skipped, margins, rows.distinct_labels)
        screening = screen_columns(candidates, rows.source, options)
        result = screening.fits[0]
        feature = str(result.rule.feature)
        before.append(_Section("All columns", ranking_text(screening), screening.to_dict()))
    else:
        result = fit_source(rows.source(feature), options)
    if extras.by is not None:
        groups = fit_groups(result, rows.group_sources(feature, extras.by))
        saved = {"by": extras.by, "groups": [group.to_dict() for group in groups]}
        after.append(_Section("Groups", groups_text(extras.by, groups), saved))
    if extras.repeats is not None:
        with progress_bar("Resampling") as progress:
            stability = bootstrap(result, partial(rows.source, feature), extras.repeats, progress)
        after.append(_Section("Stability", stability_text(stability), {"stability": stability.to_dict()}))

    if outputs.save and rows.in_per_cent(feature):  # it matters only once the rule leaves this file
        result = replace(result, notices=(*result.notices, PER_CENT))
    data = result.to_dict()
    for section in before + after:
        data |= {name: part for name, part in section.data.items() if name not in data}
    _draw(Fit._of(result), outputs.plot)
    if outputs.report:
        from maxwidth._output.report import report

        save_text(outputs.report, report(result, [section[:2] for section in before + after]))
    if outputs.save:
        save_text(outputs.save, json_text(data))
    texts = [*(section.text for section in before), fit_text(result), *(section.text for section in after)]
    print(json_text(data) if outputs.as_json else blocks(*texts))


def own_margin(table: Table, feature: str, margins: Mapping[str, Margin], options: Options) -> Options:
    """The options for one column, with the margin that names it if there is one."""
    for name, margin in margins.items():
        if table.find(name, "--margin") != table.find(feature):
            raise InputError(f"--margin names {shown(name)}, but the feature is {shown(feature)}.")
        options = replace(options, margin=margin)
    return options


def _run_grey_zone(
    rows: FileRows, feature: str | None, options: Options, extras: Extras, outputs: Outputs
) -> None:
    others = {
        "--by": extras.by,
        "--stability": extras.repeats,
        "--save": outputs.save,
        "--report": outputs.report,
    }
    for name, value in others.items():
        if value is not None:
            raise InputError(
                f"--grey-zone and {name} contradict each other: a grey zone is two rules. --json has both."
            )
    if feature is None:
        raise InputError("--grey-zone needs one --feature.")
    zone = GreyZone._of(grey_zone_of(rows.source(feature), options))
    _draw(zone, outputs.plot)
    show(zone, outputs.as_json)


def _draw(result: Any, path: Path | None) -> None:
    if path:
        from maxwidth._output.report import save_plot

        with replacing(path) as file:
            save_plot(result.plot, file, path.suffix[1:].lower())
