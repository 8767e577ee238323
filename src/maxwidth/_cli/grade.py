"""`maxwidth grade`."""

from functools import partial
from typing import Annotated, Any

from maxwidth._analyses.grades.boundaries import grade_rows
from maxwidth._api.decisions import Grades
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.delivery import Outputs, deliver_presented, reading_sections
from maxwidth._cli.fit_job import own_margin
from maxwidth._cli.flags import COLUMNS, flag
from maxwidth._cli.inputs import opened
from maxwidth._data.files import FileRows
from maxwidth._files.roles import Roles
from maxwidth._files.table.reading import Reading
from maxwidth._fit.options import Options, read_margins


@with_flags("reading", Reading, without=("negative", "categories"))
@with_flags("given", Options, "method", "objective", "cost_ratio", "margin", "confidence", "seed")
def grade(
    files: flags.Files,
    *,
    label: Annotated[str, flag("The column of classes.", COLUMNS, "COL", "--label")],
    feature: flags.Feature,
    order: Annotated[
        list[str], flag("A class. Repeat it for each, lowest first.", COLUMNS, "CLASS", "--order")
    ],
    counts: flags.Counts = None,
    sample_weight: flags.Weights = None,
    cluster: flags.Cluster = None,
    direction: Annotated[
        str | None, flag("Where the later classes lie: higher or lower.", "Rule", "WHERE")
    ] = None,
    given: dict[str, Any],
    save: flags.Save = None,
    plot: flags.Plot = None,
    report: flags.Report = None,
    as_json: flags.Json = False,
    reading: dict[str, Any],
) -> None:
    """Learn the cuts between ordered classes, such as mild, moderate and severe, with a guarantee for each."""
    options, margins = read_margins(sample_weight is not None, given | {"direction": direction})
    outputs = Outputs(save, plot, None, report, as_json)
    with opened(files, Reading.of(reading), [label, feature, counts, sample_weight, cluster], outputs) as (
        table,
        scratch,
    ):
        rows = FileRows(
            table, Roles(label, (), counts, sample_weight, cluster, order, features=[feature]), scratch
        )
        found = grade_rows(
            partial(rows.boundary_source, feature),
            list(rows.classes),
            own_margin(table, feature, margins, options),
        )
        deliver_presented(Grades._of(found), outputs, reading_sections(rows, feature))
