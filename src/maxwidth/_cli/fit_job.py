"""`maxwidth fit`: what it does with its flags."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from maxwidth._cli.output import json_text, replacing, save_text, show
from maxwidth._cli.progress import progress_bar
from maxwidth._files.cells import PER_CENT
from maxwidth._files.rows import FileRows
from maxwidth._fitting.bootstrap import bootstrap
from maxwidth._fitting.grey_zone import grey_zone_of
from maxwidth._fitting.groups import fit_groups
from maxwidth._fitting.options import Options
from maxwidth._fitting.result import Fit
from maxwidth._fitting.screening import Candidates, screen_columns
from maxwidth._presentation.layout import blocks
from maxwidth._presentation.studies_text import groups_text, ranking_text, stability_text
from maxwidth._values.errors import InputError, choice, listed, shown
from maxwidth._values.margin import Margin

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
    margins = {table.unique_name(table.find(name, "--margin")): margin for name, margin in margins.items()}
    feature = features[0] if len(features) == 1 else None
    if feature is not None and margins:
        if others := sorted(margins.keys() - {feature}):
            raise InputError(f"--margin names {listed(others)}, but the feature is {shown(feature)}.")
        options = replace(options, terms=replace(options.terms, margin=margins[feature]))
    if extras.grey_zone:
        _run_grey_zone(rows, feature, options, extras, outputs)
        return
    before, after = [], []
    if feature is None:
        columns, skipped = (features, {}) if features else rows.candidates(but=extras.by)
        candidates = Candidates(columns, bool(features), skipped, margins, rows.distinct_labels)
        screening = screen_columns(candidates, rows.fit, options)
        result = screening.best
        feature = str(result.rule.feature)
        before.append(_Section("All columns", ranking_text(screening), screening.to_dict()))
    else:
        result = rows.fit(feature, options)
    assert result._options is not None  # after a screening, these pay for it
    if extras.by is not None:
        after.append(_groups(rows, feature, result, result._options, extras.by))
    if extras.repeats is not None:
        with progress_bar("Resampling") as progress:
            stability = bootstrap(result, result._options, extras.repeats, progress)
        after.append(_Section("Stability", stability_text(stability), {"stability": stability.to_dict()}))

    if outputs.save and rows.in_per_cent(feature):  # it matters only once the rule leaves this file
        result = replace(result, notices=(*result.notices, PER_CENT))
    data = result.to_dict()
    for section in before + after:
        data |= {name: part for name, part in section.data.items() if name not in data}
    _draw(result, outputs.plot)
    if outputs.report:
        from maxwidth._presentation.report import report

        save_text(outputs.report, report(result, [section[:2] for section in before + after]))
    if outputs.save:
        save_text(outputs.save, json_text(data))
    texts = [*(section.text for section in before), str(result), *(section.text for section in after)]
    print(json_text(data) if outputs.as_json else blocks(*texts))


def _groups(rows: FileRows, feature: str, pooled: Fit, options: Options, by: str) -> _Section:
    groups = fit_groups(pooled, rows.group_sources(feature, by), options, partial(rows.checked, feature))
    return _Section(
        "Groups", groups_text(by, groups), {"by": by, "groups": [group.to_dict() for group in groups]}
    )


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
    zone = grey_zone_of(rows.source(feature), options)
    zone = replace(
        zone,
        rule_out=rows.checked(feature, zone.rule_out),
        rule_in=rows.checked(feature, zone.rule_in),
        notices=(*rows.notices(feature), *zone.notices),
    )
    _draw(zone, outputs.plot)
    show(zone, outputs.as_json)


def _draw(result: Any, path: Path | None) -> None:
    if path:
        from maxwidth._presentation.report import save_plot

        with replacing(path) as file:
            save_plot(result.plot, file, path.suffix[1:].lower())
