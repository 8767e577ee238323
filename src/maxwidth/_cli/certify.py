"""`maxwidth certify`."""

from pathlib import Path
from typing import Annotated, Any

import maxwidth as mw
from maxwidth._base.errors import InputError
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.flags import COLUMNS, MORE, flag
from maxwidth._cli.job import Job
from maxwidth._cli.outputs import Outputs
from maxwidth._columns.typed import number_or_text, typed_value
from maxwidth._files.table.reading import Reading
from maxwidth._fit.options import GUARANTEE, Options

_RULE = "The rule: a saved one, or one or two cuts"


@with_flags("reading", Reading)
@with_flags("given", Options, "margin", "prevalence", "direction", "max_cuts")
@with_flags("output", Outputs)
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
        bool, flag("Positive when either of two cuts is passed.", _RULE, None, "--outside")
    ] = False,
    feature: Annotated[str | None, flag("The column of measurements.", COLUMNS, "COL")] = None,
    positive: flags.Positive = None,
    counts: flags.Counts = None,
    sample_weight: flags.Weights = None,
    cluster: flags.Cluster = None,
    sampling_weight: flags.SamplingWeight = None,
    max_weight: flags.MaxWeight = None,
    if_flagged: flags.IfFlagged = None,
    if_cleared: flags.IfCleared = None,
    cap: flags.Cap = None,
    time: flags.Time = None,
    event: flags.Event = None,
    censored: flags.Censored = None,
    horizon: flags.Horizon = None,
    adjust: flags.Adjust = None,
    held_out: Annotated[
        bool, flag("These rows played no part in choosing the rule.", GUARANTEE, None, "--held-out")
    ] = False,
    searched: Annotated[
        int | None, flag("How many columns were tried on these rows.", GUARANTEE, "N")
    ] = None,
    given: dict[str, Any],
    confidence: Annotated[
        float | None,
        flag("The probability with which each bound holds: the saved one, or 0.95.", GUARANTEE, "P"),
    ] = None,
    by: Annotated[str | None, flag("Also certify the rule in each group.", MORE, "COL")] = None,
    by_group: flags.ByGroup = None,
    group_column: flags.GroupColumn = None,
    joint: flags.Joint = False,
    partial_specificity: flags.PartialSpecificity = None,
    partial_sensitivity: flags.PartialSensitivity = None,
    output: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Give the guarantee for a saved rule, or for a cut-off that you already have.

    Unless the rows are held out, the bounds allow for the cuts having been chosen on them. --direction and --max-cuts
    say what was fixed beforehand, and --searched how many columns were tried. A saved result brings those, and
    its margin, prevalence, clusters and groups, unless they are given again.
    """
    stated = {"above": above, "at_least": at_least, "below": below, "at_most": at_most}
    limits = {name: text for name, text in stated.items() if text is not None}
    if bool(limits or outside) == bool(rule_file):
        raise InputError(
            "Give either --rule, or limits such as --at-least 126; one of the two, and not both."
        )
    typed = {name: typed_value(name, text) for name, text in limits.items()}
    rule = rule_file or mw.Rule.where(**typed, outside=outside)
    outputs = Outputs(**output)
    with Job(files, reading, outputs, rule_file) as job:
        found = mw.certify(
            rule,
            job.files,
            feature=feature,
            label=label,
            pos_label=positive,
            counts=counts,
            sample_weight=sample_weight,
            cluster=cluster,
            sampling_weight=number_or_text(sampling_weight),
            max_weight=max_weight,
            if_flagged=number_or_text(if_flagged),
            if_cleared=number_or_text(if_cleared),
            cap=cap,
            time=time,
            event=event,
            censored=censored,
            horizon=number_or_text(horizon),
            adjust=adjust,
            held_out=held_out,
            searched=searched,
            confidence=confidence,
            by=flags.groups(by),
            by_group=by_group,
            group_column=group_column,
            joint=joint or None,
            partial_specificity=partial_specificity,
            partial_sensitivity=partial_sensitivity,
            **given,
            **job.declared,
        )
        job.deliver(found)
