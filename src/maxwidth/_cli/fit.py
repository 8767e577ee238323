"""`maxwidth fit`: its flags."""

from pathlib import Path
from typing import Annotated, Any

from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.delivery import Outputs
from maxwidth._cli.fit_job import Extras, run_fit
from maxwidth._cli.flags import COLUMNS, MORE, OUTPUT, flag
from maxwidth._cli.output import check_outputs
from maxwidth._cli.progress import passes
from maxwidth._evidence.partial_auc import read_part
from maxwidth._fit.options import TARGETS_PANEL, Options, read_margins
from maxwidth._sources.files.opening import open_table
from maxwidth._sources.files.paths import find_files
from maxwidth._sources.files.rows import FileRows, Roles
from maxwidth._sources.files.table.reading import Reading
from maxwidth._sources.files.table.scratch import scratch_files


@with_flags("reading", Reading)
@with_flags("given", Options)
def fit(
    files: flags.Files,
    label: flags.Label,
    *,
    feature: Annotated[
        list[str] | None,
        flag(
            "The column of measurements. Several are ranked and compared; without it, every numeric column is ranked.",
            COLUMNS,
            "COL",
        ),
    ] = None,
    positive: flags.Positive = None,
    counts: flags.Counts = None,
    sample_weight: flags.Weights = None,
    cluster: flags.Cluster = None,
    given: dict[str, Any],
    grey_zone: Annotated[
        bool,
        flag(
            "Give the first two targets a cut each, and retest between.", TARGETS_PANEL, None, "--grey-zone"
        ),
    ] = False,
    by: Annotated[
        str | None, flag("Also fit each group, and try the pooled rule in it.", MORE, "COL")
    ] = None,
    stability: Annotated[bool, flag("Also fit bootstrap resamples.", MORE, None, "--stability")] = False,
    repeats: Annotated[
        int | None, flag("How many resamples: 1,000. It implies --stability.", MORE, "N")
    ] = None,
    partial_specificity: flags.PartialSpecificity = None,
    partial_sensitivity: flags.PartialSensitivity = None,
    save: Annotated[Path | None, flag("Save the rule with its evidence.", OUTPUT, "RULE.json")] = None,
    plot: flags.Plot = None,
    plot_kind: flags.PlotKind = None,
    report: flags.Report = None,
    as_json: flags.Json = False,
    reading: dict[str, Any],
) -> None:
    """Learn a cut-off or a range from a file, with a guarantee that allows for the search."""
    options, margins = read_margins(sample_weight is not None, given)
    files = find_files(files)
    check_outputs(files, save, plot, report)
    extras = Extras(
        grey_zone,
        by,
        1000 if stability and repeats is None else repeats,
        read_part(partial_specificity, partial_sensitivity),
    )
    outputs = Outputs(save, plot, plot_kind, report, as_json)
    with scratch_files() as scratch:
        features = feature or []
        wanted = [name for name in (label, *features, counts, sample_weight, cluster, by) if name]
        table = open_table(files, Reading.of(reading), wanted, scratch, passes())
        rows = FileRows(table, Roles(label, positive or (), counts, sample_weight, cluster), scratch)
        run_fit(rows, features, margins, options, extras, outputs)
