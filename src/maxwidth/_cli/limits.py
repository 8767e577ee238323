"""`maxwidth limits`."""

from typing import Annotated, Any

from maxwidth._analyses.limits.tolerance import tolerance_limits
from maxwidth._api.decisions import Limits
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.delivery import Outputs, deliver_presented, reading_sections
from maxwidth._cli.fit_job import own_margin
from maxwidth._cli.flags import flag
from maxwidth._cli.inputs import opened
from maxwidth._data.files import FileRows
from maxwidth._files.roles import Roles
from maxwidth._files.table.reading import Reading
from maxwidth._fit.options import GUARANTEE, Options, read_margins


@with_flags("reading", Reading, without=("negative", "categories"))
@with_flags("given", Options, "margin", "confidence")
def limits(
    files: flags.Files,
    *,
    feature: flags.Feature,
    coverage: Annotated[
        float, flag("The share of future rows that must be within.", GUARANTEE, "P", "--coverage")
    ],
    direction: Annotated[
        str,
        flag("Where the good rows lie: inside two limits, lower than one, or higher.", GUARANTEE, "WHERE"),
    ] = "inside",
    counts: flags.Counts = None,
    cluster: flags.Cluster = None,
    given: dict[str, Any],
    save: flags.Save = None,
    plot: flags.Plot = None,
    report: flags.Report = None,
    as_json: flags.Json = False,
    reading: dict[str, Any],
) -> None:
    """Set limits from good rows alone: tolerance limits, a reference interval or an alarm level."""
    (options, margins), outputs = read_margins(False, given), Outputs(save, plot, None, report, as_json)
    with opened(files, Reading.of(reading), [feature, counts, cluster], outputs) as (table, scratch):
        rows = FileRows(table, Roles(None, counts=counts, cluster=cluster, features=[feature]), scratch)
        margin = own_margin(table, feature, margins, options).margin
        found = tolerance_limits(rows.source(feature), coverage, direction, options.confidence, margin)
        deliver_presented(Limits._of(found), outputs, reading_sections(rows, feature))
