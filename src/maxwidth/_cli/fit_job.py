"""`maxwidth fit`: what it does with its flags."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from maxwidth._analyses.comparison.pairs import MOST_ROWS, compare_columns, too_many_rows
from maxwidth._analyses.cutoff.findings import comparison_findings_text
from maxwidth._analyses.cutoff.methods import comparison_methods_text
from maxwidth._analyses.cutoff.result import Learned
from maxwidth._analyses.cutoff.steps import fit_source
from maxwidth._analyses.cutoff.studies_text import (
    comparison_summary,
    groups_summary,
    ranking_summary,
    stability_summary,
    zone_groups_summary,
    zone_stability_summary,
)
from maxwidth._analyses.grey_zone.cuts import grey_zone_of
from maxwidth._analyses.groups.choice import choose_in_groups
from maxwidth._analyses.groups.each_group import Group, zone_groups
from maxwidth._analyses.groups.fitting import group_cuts, group_options
from maxwidth._analyses.groups.page import groups_plot
from maxwidth._analyses.screening.columns import Candidates, screen_columns
from maxwidth._analyses.stability.bootstrap import bootstrap, bootstrap_zone
from maxwidth._base.errors import InputError
from maxwidth._base.text_layout import Notes, Part
from maxwidth._base.wording import counted, shown
from maxwidth._cli.delivery import Outputs, deliver, partial_auc_sections, reading_sections
from maxwidth._cli.progress import progress_bar
from maxwidth._columns.margin import Margin
from maxwidth._data.file_columns import screened_columns
from maxwidth._data.files import FileRows
from maxwidth._evidence.partial_auc import RocPart
from maxwidth._files.table.table import Table
from maxwidth._fit.options import Options
from maxwidth._show.section import Section
from maxwidth._sources.source import Source


class Extras(NamedTuple):
    grey_zone: bool
    by: str | None
    joint: bool
    repeats: int | None
    part: RocPart | None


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
    before, source = [], None
    if feature is None:
        columns, skipped = (features, {}) if features else screened_columns(rows, but=extras.by)
        margins = {table.unique_name(table.find(name)): margin for name, margin in margins.items()}
        candidates = Candidates(columns, bool(features), skipped, margins, rows.distinct_labels)
        screening = screen_columns(candidates, rows.source, options, rows.block)
        result = screening._ranked.fit(0)
        feature = str(result.rule.feature)
        every = screening.to_dict() if outputs.as_json or outputs.save else None
        before.append(Section("All columns", ranking_summary(screening), every))
        if features:
            before.append(_comparison(rows, features, options, extras.part))
    else:
        result = fit_source(source := rows.source(feature), options)
    after = [*reading_sections(rows, feature), *partial_auc_sections(result, extras.part)]
    if extras.by is not None:
        after.append(_own_cuts(result, rows, feature, extras.by, extras.joint))
        source = None

    def all_rows() -> Source:
        return source or rows.source(feature)

    if extras.repeats is not None:
        with progress_bar("Resampling") as progress:
            stability = bootstrap(result, all_rows, extras.repeats, progress)
        data = {"stability": stability.to_dict()}
        after.append(Section("Stability", stability_summary(stability), data, _resampling(extras.repeats)))
    deliver(result, outputs, all_rows, before, after)


def own_margin(table: Table, feature: str, margins: Mapping[str, Margin], options: Options) -> Options:
    """The options for one column, with the margin that names it if there is one."""
    for name, margin in margins.items():
        if table.find(name) != table.find(feature):
            raise InputError(f"--margin names {shown(name)}, but the feature is {shown(feature)}.")
        options = replace(options, margin=margin)
    return options


def _comparison(rows: FileRows, features: Sequence[str], options: Options, part: RocPart | None) -> Section:
    """Where the columns cannot be compared, the fit still stands, and a note says why."""
    try:
        if (aligned := rows.side_by_side(features, MOST_ROWS)) is None:
            raise too_many_rows()
        found = compare_columns(
            *aligned, options.confidence, part, {name: rows.only_real(name) for name in features}
        )
    except InputError as error:
        return Section("The AUCs", [Notes([f"The AUCs were not compared. {error}"])], {"comparison": None})
    paragraphs = comparison_methods_text(found), comparison_findings_text(found)
    return Section("The AUCs", comparison_summary(found), {"comparison": found.to_dict()}, *paragraphs)


def _own_cuts(pooled: Learned, rows: FileRows, feature: str, by: str, joint: bool) -> Section:
    by, sources = rows.table.name(rows.table.find(by)), rows.group_sources(feature, by)
    options = group_options(pooled._options, len(sources.each), joint)
    choices = choose_in_groups(pooled, sources, by, options)
    section = _groups_section(by, [], groups_summary(by, choices, options))
    data: dict[str, Any] = {"by": by, "groups": [one.to_dict() for one in choices], "joint": joint}
    if by == feature:  # groups of the measurement itself make no rule
        return section._replace(data=data)
    cuts = group_cuts(pooled, choices, sources, by)
    return section._replace(
        data=data | {"group_rule": cuts.rule.to_dict()}, plots={"groups": groups_plot(cuts)}
    )


def _groups_section(by: str, groups: Sequence[Group[Any, Any]], parts: list[Part]) -> Section:
    methods = f"The analysis was repeated in each group of {by}."
    return Section("Groups", parts, {"by": by, "groups": [group.to_dict() for group in groups]}, methods)


def _resampling(repeats: int) -> str:
    return f"The stability of the cuts was assessed in {counted(repeats, 'bootstrap resample')}."


def _run_grey_zone(
    rows: FileRows, feature: str | None, options: Options, extras: Extras, outputs: Outputs
) -> None:
    if extras.part:
        raise InputError("A partial AUC is no part of a grey zone. Ask for it without --grey-zone.")
    if feature is None:
        raise InputError("--grey-zone needs one --feature.")
    if extras.by is not None and outputs.save:
        raise InputError(
            "No rule holds a grey zone for each group, so --save would keep only the pooled one. To save that, leave "
            "out --by."
        )
    all_rows, after = partial(rows.source, feature), reading_sections(rows, feature)
    zone = grey_zone_of(all_rows(), options)
    if extras.by is not None:
        sources = rows.group_sources(feature, extras.by)
        groups = zone_groups(zone, group_options(options, len(sources.each), extras.joint), sources)
        after.append(_groups_section(extras.by, groups, zone_groups_summary(extras.by, groups, extras.joint)))
    if extras.repeats is not None:
        with progress_bar("Resampling") as progress:
            out, into = bootstrap_zone(zone, all_rows, extras.repeats, progress)
        data = {"stability": {"rule_out": out.to_dict(), "rule_in": into.to_dict()}}
        after.append(
            Section("Stability", zone_stability_summary(out, into), data, _resampling(extras.repeats))
        )
    deliver(zone, outputs, all_rows, after=after)
