"""`maxwidth watch`."""

from collections.abc import Sequence
from typing import Annotated, Any

import polars as pl
import typer

from maxwidth._analyses.watch.function import Watch, check_period
from maxwidth._analyses.watch.promises import GIVEN, promises_of
from maxwidth._analyses.watch.watching import watch_calls
from maxwidth._base.errors import InputError, share
from maxwidth._base.wording import unused_name
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.delivery import Outputs, deliver_presented
from maxwidth._cli.flags import COLUMNS, flag
from maxwidth._cli.inputs import opened
from maxwidth._cli.output import check_outputs
from maxwidth._cli.saved_file import columns_for, reading_for, with_saved_roles
from maxwidth._columns.time_order import PERIODS
from maxwidth._data.files import FileRows, rows_for_rule
from maxwidth._evidence.saved import Evidence
from maxwidth._files.batches import batch_cells, files_in_order, is_blank, refuse_repeats
from maxwidth._files.cells.text import cell_text
from maxwidth._files.paths import find_files, readable
from maxwidth._files.roles import Roles
from maxwidth._files.rule_columns import rule_columns
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.table import Table
from maxwidth._fit.options import GUARANTEE

ALARM = 3  # the exit status
_BATCHES, _PROMISES = "Batches", "Promises, in place of the saved ones"


def _promise(what: str) -> Any:
    return flag(f"{what}.", _PROMISES, "P")


@with_flags("reading", Reading, without=("real", "categories"))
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
    min_sensitivity: Annotated[float | None, _promise("The least sensitivity")] = None,
    min_specificity: Annotated[float | None, _promise("The least specificity")] = None,
    min_ppv: Annotated[float | None, _promise("The least ppv")] = None,
    min_npv: Annotated[float | None, _promise("The least npv")] = None,
    max_error: Annotated[float | None, _promise("The greatest error")] = None,
    min_flagged: Annotated[float | None, _promise("The least share flagged")] = None,
    max_flagged: Annotated[float | None, _promise("The greatest share flagged")] = None,
    max_missing: Annotated[float | None, _promise("The greatest share of rows that lack a value")] = None,
    confidence: Annotated[float, flag("The chance of never raising a false alarm.", GUARANTEE, "P")] = 0.95,
    plot: flags.Plot = None,
    report: flags.Report = None,
    as_json: flags.Json = False,
    reading: dict[str, Any],
) -> None:
    """Say whether a rule in use has stopped keeping its promises. The exit status is 3 on an alarm.

    It keeps no state: give it all the rows since the rule went into use.
    """
    given = {name: level for name, level in locals().items() if name in GIVEN}
    from maxwidth._sources.engines.batches import Watched, count_calls
    from maxwidth._sources.engines.frames import Frame

    evidence, confidence = Evidence.of(rule_file, by_group), share("confidence", confidence)
    rule, features = evidence.rule, columns_for(evidence.rule, feature, group_column)
    how = evidence.declared(reading_for(rule, features, reading), label)
    clustered = cluster is not None or (bool(evidence.terms.get("clusters")) and not how.independent)
    promises = promises_of(evidence, given, label is not None, clustered)
    check_period(period, batch)
    if in_order and batch:
        raise InputError("--in-order is for files as batches, so it does not go with --batch.")
    found, outputs = find_files(files), Outputs(None, plot, None, report, as_json)
    names = {} if batch else files_in_order(found, files, in_order)
    check_outputs([*found, rule_file], None, plot, report)
    filled, listed = [file for file in found if not is_blank(file)], list(names.values()) or None
    optional, label = label, label if promises.need_labels else None
    wanted, notices = [*features, optional, batch, counts, cluster], list[str]()
    if not filled:
        by = unused_name("batch", features)
        no_rows = Frame(pl.DataFrame(schema=dict.fromkeys([*features, by], pl.Null)))
        calls = count_calls(no_rows, rule, Watched(features, {"batch": by}, list, None, listed, False))
        seen = watch_calls(rule, promises, calls, confidence, period, label is not None)
    else:
        with opened(filled, how, wanted, outputs, rule_file, optional) as (table, scratch):
            arrived = label if label and _has_any(table, label) else None
            roles = Roles(
                arrived,
                positive or (),
                counts,
                None,
                cluster,
                by=batch,
                features=features,
                files_are_batches=True,
            )
            roles = with_saved_roles(roles, evidence, table)
            if roles.cluster is None:
                refuse_repeats(table, label, bool(roles.counts and not batch))
            rows = rows_for_rule(table, roles, scratch, rule) if arrived else FileRows(table, roles, scratch)
            read = rule_columns(table, rule, features)
            columns = dict(zip(features, read.values, strict=True))
            columns[by := unused_name(batch or "file", features)] = (
                batch_cells(table, table.find(batch, "--batch"), bool(period))
                if batch
                else _file_names(table, names, filled)
            )
            places = rows.class_places(len(rule._classes) - 1) if arrived else pl.lit(None, pl.Int32)
            frame, named, _ = rows.as_frame(columns, places)
            asked = Watched(features, named | {"batch": by}, list, period, listed, False, table.display)
            calls = count_calls(Frame(frame if table.large else table.collect(frame)), rule, asked)
            notices += [*rows.notices, *read.notices]
            seen = watch_calls(rule, promises, calls, confidence, period, label is not None)
    deliver_presented(Watch._of(seen, notices=(*notices, *seen.notices)), outputs)
    if seen.alarms:
        raise typer.Exit(ALARM)


def _has_any(table: Table, label: str) -> bool:
    """Whether any label has arrived."""
    return bool(
        len(
            table.collect(
                table.frame.select(cell_text(table, table.find(label, "--label"))).drop_nulls().head(1)
            )
        )
    )


def _file_names(table: Table, names: dict[str, str], filled: Sequence[str]) -> pl.Expr:
    return pl.col("file").replace(names) if "file" in table.schema else pl.lit(names[readable(filled[0])])
