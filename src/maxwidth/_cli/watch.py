"""`maxwidth watch`."""

from typing import Annotated, Any

import typer

import maxwidth as mw
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.flags import COLUMNS, flag
from maxwidth._cli.job import Job
from maxwidth._cli.outputs import NO_FIGURES, Outputs
from maxwidth._columns.time_order import PERIODS
from maxwidth._columns.typed import number_or_text
from maxwidth._files.table.reading import Reading
from maxwidth._fit.options import GUARANTEE

ALARM = 3  # the exit status
_BATCHES, _PROMISES = "Batches", "Promises, in place of the saved ones"


def _promise(what: str, *names: str) -> Any:
    return flag(f"{what}.", _PROMISES, "P", *names)


@with_flags("reading", Reading, without=("real", "categories"))
@with_flags("output", Outputs, without=("save", "plot_kind", *NO_FIGURES))
def watch(
    rule_file: flags.RuleFile,
    files: flags.Files,
    *,
    label: Annotated[
        str | None, flag("The column of true labels. Any may be missing.", COLUMNS, "COL")
    ] = None,
    positive: flags.Positive = None,
    feature: Annotated[str | None, flag("The column, if its name is not the rule's.", COLUMNS, "COL")] = None,
    counts: flags.Counts = None,
    cluster: flags.Cluster = None,
    sampling_weight: flags.SamplingWeight = None,
    max_weight: flags.MaxWeight = None,
    if_flagged: flags.IfFlagged = None,
    if_cleared: flags.IfCleared = None,
    by_group: flags.ByGroup = None,
    group_column: flags.GroupColumn = None,
    batch: Annotated[
        str | None, flag("The column of batches or times. By default each file is a batch.", _BATCHES, "COL")
    ] = None,
    period: Annotated[
        str | None, flag(f"For a column of times: {', '.join(PERIODS)}.", _BATCHES, "NAME")
    ] = None,
    in_order: Annotated[
        bool, flag("The files are listed earliest first.", _BATCHES, None, "--in-order")
    ] = False,
    min_sensitivity: Annotated[
        float | None, _promise("The least sensitivity", "--min-sensitivity", "--min-recall")
    ] = None,
    min_specificity: Annotated[float | None, _promise("The least specificity")] = None,
    min_ppv: Annotated[float | None, _promise("The least ppv", "--min-ppv", "--min-precision")] = None,
    min_npv: Annotated[float | None, _promise("The least npv")] = None,
    max_error: Annotated[float | None, _promise("The greatest error")] = None,
    min_flagged: Annotated[float | None, _promise("The least share flagged")] = None,
    max_flagged: Annotated[float | None, _promise("The greatest share flagged")] = None,
    max_missing: Annotated[float | None, _promise("The greatest share of rows that lack a value")] = None,
    confidence: Annotated[float, flag("The chance of never raising a false alarm.", GUARANTEE, "P")] = 0.95,
    output: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Say whether a rule in use has stopped keeping its promises. The exit status is 3 on an alarm.

    It keeps no state: give it all the rows since the rule went into use.
    """
    with Job(files, reading, Outputs(**output), rule_file) as job:
        seen = mw.watch(
            rule_file,
            job.files,
            label=label,
            pos_label=positive,
            feature=feature,
            counts=counts,
            cluster=cluster,
            sampling_weight=number_or_text(sampling_weight),
            max_weight=max_weight,
            if_flagged=number_or_text(if_flagged),
            if_cleared=number_or_text(if_cleared),
            by_group=by_group,
            group_column=group_column,
            batch=batch,
            period=period,
            in_order=in_order,
            min_sensitivity=min_sensitivity,
            min_specificity=min_specificity,
            min_ppv=min_ppv,
            min_npv=min_npv,
            max_error=max_error,
            min_flagged=min_flagged,
            max_flagged=max_flagged,
            max_missing=max_missing,
            confidence=confidence,
            **job.declared,
        )
        job.deliver(seen)
    if seen.alarms:
        raise typer.Exit(ALARM)
