"""`maxwidth fit`: its flags."""

from typing import Annotated, Any

from maxwidth._base.errors import InputError
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.delivery import Outputs
from maxwidth._cli.fit_job import Extras, run_fit
from maxwidth._cli.flags import COLUMNS, MORE, flag
from maxwidth._cli.inputs import opened
from maxwidth._data.files import FileRows
from maxwidth._evidence.partial_auc import read_part
from maxwidth._files.roles import Roles
from maxwidth._files.table.reading import Reading
from maxwidth._fit.options import TARGETS_PANEL, Options, read_margins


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
    joint: flags.Joint = False,
    stability: Annotated[bool, flag("Also fit bootstrap resamples.", MORE, None, "--stability")] = False,
    repeats: Annotated[
        int | None, flag("How many resamples: 1,000. It implies --stability.", MORE, "N")
    ] = None,
    partial_specificity: flags.PartialSpecificity = None,
    partial_sensitivity: flags.PartialSensitivity = None,
    save: flags.Save = None,
    plot: flags.Plot = None,
    plot_kind: flags.PlotKind = None,
    report: flags.Report = None,
    as_json: flags.Json = False,
    reading: dict[str, Any],
) -> None:
    """Learn a cut-off or a range from a file, with a guarantee that allows for the search."""
    options, margins = read_margins(sample_weight is not None, given)
    if joint and by is None:
        raise InputError("--joint needs --by, with the column of groups.")
    extras = Extras(
        grey_zone,
        by,
        joint,
        1000 if stability and repeats is None else repeats,
        read_part(partial_specificity, partial_sensitivity),
    )
    outputs = Outputs(save, plot, plot_kind, report, as_json)
    features = feature or []
    columns = [label, *features, counts, sample_weight, cluster, by]
    with opened(files, Reading.of(reading), columns, outputs) as (table, scratch):
        rows = FileRows(
            table,
            Roles(label, positive or (), counts, sample_weight, cluster, by=by, features=features),
            scratch,
        )
        run_fit(rows, features, margins, options, extras, outputs)
