"""`maxwidth certify`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from maxwidth._analyses.cutoff.steps import evaluate
from maxwidth._analyses.cutoff.studies_text import given_rule_groups_summary
from maxwidth._analyses.grades.boundaries import certify_saved_bands
from maxwidth._analyses.groups.each_group import Group, certify_groups
from maxwidth._analyses.groups.fitting import certify_group_rule
from maxwidth._analyses.panel.evidence import PanelEvidence, certify_panel, columns_tried
from maxwidth._analyses.panel.function import PanelFit
from maxwidth._api.decisions import Grades, GroupFit
from maxwidth._base.errors import InputError
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.delivery import Outputs, deliver, deliver_presented, partial_auc_sections, reading_sections
from maxwidth._cli.fit_job import own_margin
from maxwidth._cli.flags import COLUMNS, MORE, flag
from maxwidth._cli.inputs import opened
from maxwidth._cli.saved_file import columns_for, reading_for, with_saved_roles
from maxwidth._data.files import FileRows, rows_for_rule
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.partial_auc import read_part
from maxwidth._evidence.saved import Evidence
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._files.cells.measurement import coding_of
from maxwidth._files.roles import Roles
from maxwidth._files.rule_columns import rule_columns
from maxwidth._files.table.reading import Reading
from maxwidth._fit.certifying import terms_of_choice
from maxwidth._fit.options import GUARANTEE, Options, read_margins
from maxwidth._rules.bands import Bands
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.cuts import Rule
from maxwidth._rules.panel import Panel
from maxwidth._show.section import Section
from maxwidth._sources.wide import Margins

_RULE = "The rule: a saved one, or one or two limits"


@with_flags("reading", Reading, without=("categories",))
@with_flags("given", Options, "margin", "prevalence", "direction", "max_cuts")
def certify(
    files: flags.Files,
    *,
    label: Annotated[
        str | None, flag("The column of labels, if it is not the saved one.", COLUMNS, "COL")
    ] = None,
    rule_file: Annotated[Path | None, flag("What --save wrote.", _RULE, "RULE.json", "--rule")] = None,
    above: Annotated[str | None, flag("Positive when the value is greater than X.", _RULE, "X")] = None,
    at_least: Annotated[str | None, flag("Positive when it is X or more.", _RULE, "X")] = None,
    below: Annotated[str | None, flag("Positive when it is less than X.", _RULE, "X")] = None,
    at_most: Annotated[str | None, flag("Positive when it is X or less.", _RULE, "X")] = None,
    outside: Annotated[
        bool, flag("Positive when either of two limits is met.", _RULE, None, "--outside")
    ] = False,
    feature: Annotated[str | None, flag("The column of measurements.", COLUMNS, "COL")] = None,
    positive: flags.Positive = None,
    counts: flags.Counts = None,
    sample_weight: flags.Weights = None,
    cluster: flags.Cluster = None,
    held_out: Annotated[
        bool, flag("These rows played no part in choosing the rule.", GUARANTEE, None, "--held-out")
    ] = False,
    searched: Annotated[
        int | None, flag("How many columns were tried on these rows.", GUARANTEE, "N")
    ] = None,
    given: dict[str, Any],
    confidence: Annotated[
        float | None,
        flag("The probability with which each limit holds: the saved one, or 0.95.", GUARANTEE, "P"),
    ] = None,
    by: Annotated[str | None, flag("Also certify the rule in each group.", MORE, "COL")] = None,
    by_group: flags.ByGroup = None,
    group_column: flags.GroupColumn = None,
    joint: flags.Joint = False,
    partial_specificity: flags.PartialSpecificity = None,
    partial_sensitivity: flags.PartialSensitivity = None,
    plot: flags.Plot = None,
    plot_kind: flags.PlotKind = None,
    report: flags.Report = None,
    as_json: flags.Json = False,
    reading: dict[str, Any],
) -> None:
    """Give the guarantee for a saved rule, or for a limit that you already have.

    Unless the rows are held out, the limits allow for the cuts having been chosen on them. --direction and --max-cuts
    say what was fixed beforehand, and --searched how many columns were tried. A saved result brings those, and
    its margin, prevalence, clusters and groups, unless they are given again.
    """
    stated = {"above": above, "at_least": at_least, "below": below, "at_most": at_most}
    limits = {name: text for name, text in stated.items() if text is not None}
    if bool(limits or outside) == bool(rule_file):
        raise InputError(
            "Give either --rule, or limits such as --at-least 126; one of the two, and not both."
        )
    if rule_file:
        evidence = Evidence.of(rule_file, False if by and by_group is None else by_group)
    else:
        typed = {name: flags.typed_value(name, text) for name, text in limits.items()}
        evidence = Evidence.of(Rule.where(**typed, outside=outside))
    rule, features = evidence.rule, columns_for(evidence.rule, feature, group_column)
    options, margins = read_margins(False, evidence.options(given | {"confidence": confidence}))
    if (label := label or evidence.roles.get("label")) is None:
        raise InputError("Say which column has the labels, with --label.")
    part = read_part(partial_specificity, partial_sensitivity)
    if (by or part) and not isinstance(rule, Rule):
        raise InputError(
            f"--by and a partial AUC are for a plain yes/no rule, and this one is of the kind {rule.kind!r}."
        )
    if joint and not isinstance(rule, GroupRule):
        raise InputError("--joint is only for a rule that has a cut for each group.")
    outputs = Outputs(None, plot, plot_kind, report, as_json)
    columns = [label, *features, counts, sample_weight, cluster, by]
    how = evidence.declared(reading_for(rule, features, reading), label)
    with opened(files, how, columns, outputs, rule_file) as (table, scratch):
        groups = features[1] if isinstance(rule, GroupRule) else by
        roles = Roles(label, positive or (), counts, sample_weight, cluster, by=groups, features=features)
        rows = rows_for_rule(table, with_saved_roles(roles, evidence, table), scratch, rule, bool(rule_file))
        if isinstance(rule, Panel):
            tried = columns_tried(searched, len(table.names), evidence, held_out)
            found = _certify_panel(evidence, rows, options, margins, tried)
            deliver_presented(
                PanelFit._of(found, notices=(*rows.notices, *found.notices), _roles=rows.roles), outputs
            )
            return
        feature = features[0]
        terms = terms_of_choice(own_margin(table, feature, margins, options), searched, evidence, held_out)
        notices, after = tuple(_search_notices(terms)), reading_sections(rows, feature)
        if isinstance(rule, Bands):
            graded = certify_saved_bands(evidence, partial(rows.boundary_source, feature), terms, held_out)
            deliver_presented(Grades._of(graded, notices=graded.notices + notices), outputs, after)
        elif isinstance(rule, GroupRule):
            sources = rows.group_sources(feature, features[1], rule._coding)
            joint = joint or evidence.joint
            grouped = certify_group_rule(evidence, rows.source(feature), sources, terms, held_out, joint)
            deliver_presented(GroupFit._of(grouped, notices=grouped.notices + notices), outputs, after)
        else:
            result = evaluate(rule, source := rows.source(feature), terms, held_out)
            result = replace(
                result, certificate=evidence.judged(result.certificate), notices=result.notices + notices
            )
            after += partial_auc_sections(result, part)
            if by is not None:
                after.append(_groups_section(by, certify_groups(result, rows.group_sources(feature, by))))
            deliver(result, outputs, lambda: source if by is None else rows.source(feature), after=after)


def _certify_panel(
    evidence: Evidence, rows: FileRows, options: Options, margins: Margins, columns: int | None
) -> PanelEvidence:
    from maxwidth._sources.engines.frames import Frame
    from maxwidth._sources.engines.wide import wide_source

    rule = evidence.rule
    names = list(map(str, rule.features))
    rows.require_a_row(list(map(rows.table.find, names)))
    frame, roles, choose = rows.as_frame(
        dict(zip(names, rule_columns(rows.table, rule, names).values, strict=True))
    )
    if "sample_weight" in roles:
        raise InputError("A panel takes no sample_weight, since weights carry no guarantee.")
    source = wide_source(
        Frame(frame),
        {
            name: use._replace(coding=coding_of(rows.table, rows.table.find(name), coding=use.coding))
            for name, use in zip(names, rule._uses, strict=True)
        },
        roles,
        choose,
        (),
        rows.table.display,
    )
    return certify_panel(evidence, source, options, margins, columns)


def _groups_section(by: str, groups: Sequence[Group[Any, Certificate]]) -> Section:
    saved = [
        {
            "group": one.saved_name,
            "certificate": one.pooled and one.pooled.to_dict(),
            "reason": one.reason,
        }
        for one in groups
    ]
    methods = f"The rule was also evaluated in each group of {by}."
    return Section("Groups", given_rule_groups_summary(by, groups), {"by": by, "groups": saved}, methods)


def _search_notices(terms: GuaranteeTerms) -> Iterator[str]:
    if terms.searches > 1:
        yield (
            f"The limits also allow for picking this column out of {terms.searches:,}. "
            "If these rows played no part in that, say --held-out."
        )
