"""The page of a `GreyZone`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import starmap
from typing import TYPE_CHECKING

from maxwidth._analyses.cutoff.findings import figure_finding, rows_finding
from maxwidth._analyses.cutoff.methods import (
    direction_text,
    kind_of_bounds,
    rows_sentences,
    targets_phrase,
    usual_intervals,
)
from maxwidth._analyses.cutoff.summary import class_names, rows_line
from maxwidth._analyses.grey_zone.calls import end_targets, zone_calls, zone_conditions
from maxwidth._analyses.groups.each_group import Group
from maxwidth._analyses.stability.page import ESTIMATES, cut_cells, resampling_text, shapes_text, spread_cells
from maxwidth._analyses.stability.result import Stability
from maxwidth._base.percent import percent, stated_percent
from maxwidth._base.text_layout import Lines, Notes, Part, TextTable
from maxwidth._base.wording import counted
from maxwidth._evidence.text import figure_table, small_print
from maxwidth._rules.bands import UNDECIDED
from maxwidth._show.brief import MOST_IN_A_PARAGRAPH, headline_cells
from maxwidth._show.page import Page, Plot, Section
from maxwidth._show.small_groups import shown_group

if TYPE_CHECKING:
    from maxwidth._analyses.grey_zone.result import GreyZone
    from maxwidth._show.report import Front


def zone_page(zone: GreyZone) -> Page:
    out, into = zone.rule_out_certificate, zone.rule_in_certificate
    rows = f"Grey zone from {rows_line(out, zone.rule_in.labels)}"
    if out.clusters:
        rows += ". The shares of rows take each row once."
    when_out, _, when_in = zone_conditions(zone)
    parts: list[Part] = [_calls_table(zone), small_print(out, beside_usual=False), Notes(zone.notices)]
    each_cut = [
        figure_table(found, in_full=True)._replace(caption=f"The cut that rules {verb}")
        for verb, found in (("out", out), ("in", into))
    ]
    further = []
    if zone._by is not None:
        groups = _groups_summary(
            zone._by, list(starmap(Group, zone._tried)), zone._joint, end_targets(zone._options)
        )
        methods = f"The analysis was repeated in each group of {zone._by}."
        further.append(Section("Groups", groups, methods, _group_findings(zone)))
    if zone.stability:
        further.append(
            Section(
                "Stability",
                _stability_summary(*zone.stability, end_targets(zone._options)),
                resampling_text(zone.stability[0]),
            )
        )
    return Page(
        title=f"Rule out when {when_out}; rule in when {when_in}",
        rows=rows,
        head=[Lines(rows)],
        parts=parts,
        plots=partial(_plots, zone),
        front=partial(_front, zone, parts),
        methods=_methods(zone),
        findings=_findings(zone),
        details=[Section("Each cut on its own", each_cut)],
        after=further,
        seed=zone._options.seed if zone._options else 0,
    )


def _calls_table(grey: GreyZone) -> TextTable:
    out, into, (negative, positive) = grey.rule_out_certificate, grey.rule_in_certificate, grey.rule_in.labels
    header = [
        "",
        "when",
        "rows",
        str(positive),
        str(negative),
        f"guaranteed together ({stated_percent(out.confidence)})",
    ]
    first, second = (
        f"{name} {found._measure(name).limit_text(getattr(found, name).bound)}"
        for name, found in zip(end_targets(grey._options), (out, into), strict=True)
    )
    limits = [first, "", second]
    rows = [
        [call, when, percent((positives + negatives) / out.rows), f"{positives:,}", f"{negatives:,}", limit]
        for (call, negatives, positives), when, limit in zip(
            zone_calls(grey), zone_conditions(grey), limits, strict=True
        )
    ]
    return TextTable([header, *rows], "<<>>><", "Call by true label")


def _groups_summary(
    by: str, groups: Sequence[Group[GreyZone, GreyZone]], joint: bool, names: list[str]
) -> list[Part]:
    rows: list[list[str]] = []
    for group in groups:
        for place, zone in enumerate(filter(None, (group.fit, group.pooled))):
            out, into = zone.rule_out_certificate, zone.rule_in_certificate
            cuts = zone_conditions(zone)[::2] if zone is group.fit else ["the pooled cut"] * 2
            figures = (
                percent(zone.undecided),
                *headline_cells(out, names[:1]),
                *headline_cells(into, names[1:]),
            )
            rows.append(
                ["" if place else shown_group(group.name, out.rows), f"{out.rows:,}", *cuts, *figures]
            )
    scope = ", in all the groups at once" if joint else ""
    return [
        f"Each group's own grey zone and the pooled one; the two limits of a line hold together{scope}",
        TextTable([[by, "rows", "rule out", "rule in", UNDECIDED, *names], *rows], "<><<>>>"),
        Notes([group.lacking("grey zone", by) for group in groups if group.reason]),
    ]


def _group_findings(zone: GreyZone) -> str:
    sentences = []
    for name, own in list((zone.groups or {}).items())[:MOST_IN_A_PARAGRAPH]:
        low, _, high = zone_conditions(own)
        group = shown_group(name, own.rule_out_certificate.rows, zone._by)
        sentences.append(
            f"For {group}, {low} ruled out and {high} ruled in, which left "
            f"{percent(own.undecided)} in the grey zone."
        )
    return " ".join(sentences)


def _stability_summary(out: Stability, into: Stability, names: list[str]) -> list[Part]:
    level = stated_percent(out.confidence)
    roles = zip(("rule out", "rule in"), names, (out, into), strict=True)
    rows = [
        [verb, *next(iter(cut_cells(one)), ["none", "-"]), *spread_cells(name, one)]
        for verb, name, one in roles
    ]
    return [
        f"Over {counted(out.repeats, 'bootstrap resample')} the fit chose, to rule out, {shapes_text(out)}; and to "
        f"rule in, {shapes_text(into)}.",
        TextTable(
            [["", "cut", f"{level} interval", "", "out of bag", f"{level} range"], *rows],
            "<<<<><",
            "How far the cuts move",
        ),
        ESTIMATES,
        Notes(out.notices),
    ]


def _methods(zone: GreyZone) -> str:
    found, options = zone.rule_out_certificate, zone._options
    sentences = [
        f"We derived two cut-offs on {zone.rule_in.feature or 'the measurement'}, one to rule out and one to rule in, "
        "with an indeterminate (grey) zone between them."
    ]
    if options:
        sentences.append(
            f"They were chosen to make the zone narrowest while {targets_phrase(options)}; {direction_text(options)}."
        )
    first, second = end_targets(options)
    limits = (
        f"The limits on the {first} of the first and the {second} of the second are one-sided, and hold "
        f"together with {stated_percent(found.confidence)} confidence. {kind_of_bounds(found, 1)}"
    )
    return " ".join(
        [
            *sentences,
            *rows_sentences(found),
            usual_intervals(found, ["the Clopper-Pearson method"]),
            limits,
        ]
    )


def _findings(zone: GreyZone) -> str:
    out, into, labels = zone.rule_out_certificate, zone.rule_in_certificate, zone.rule_in.labels
    negative, positive = class_names(labels)
    low, _, high = zone_conditions(zone)
    first, second = end_targets(zone._options)
    ruled_out, between, ruled_in = (
        f"{counted(negatives + positives, 'observation')} ({positives:,} {positive} and {negatives:,} {negative})"
        for _, negatives, positives in zone_calls(zone)
    )
    return (
        f"{rows_finding(out, zone._tally, labels)} The rule-out condition ({low}) took {ruled_out}, and its "
        f"{figure_finding(first, out)}. The rule-in condition ({high}) took "
        f"{ruled_in}, and its {figure_finding(second, into)}. That left "
        f"{between} in the grey zone, or {percent(zone.undecided)}."
    )


def _plots(result: GreyZone) -> dict[str, Plot]:
    from maxwidth._analyses.grey_zone.plots import zone_plots

    return zone_plots(result)


def _front(zone: GreyZone, parts: Sequence[Part]) -> Front:
    from maxwidth._analyses.grey_zone.plots import zone_front

    return zone_front(zone, *parts)
