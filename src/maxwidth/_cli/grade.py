"""`maxwidth grade`."""

from typing import Annotated, Any

import maxwidth as mw
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.flags import COLUMNS, flag
from maxwidth._cli.job import Job
from maxwidth._cli.outputs import NO_FIGURES, Outputs
from maxwidth._files.table.reading import Reading
from maxwidth._fit.options import Options


@with_flags("reading", Reading, without=("negative", "categories"))
@with_flags("given", Options, "method", "objective", "cost_ratio", "margin", "confidence", "seed")
@with_flags("output", Outputs, without=("plot_kind", *NO_FIGURES))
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
    output: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Learn the cuts between ordered classes, such as mild, moderate and severe, with a guarantee for each."""
    with Job(files, reading, Outputs(**output)) as job:
        graded = mw.grade(
            job.files,
            order=order,
            feature=feature,
            label=label,
            direction=direction,
            counts=counts,
            sample_weight=sample_weight,
            cluster=cluster,
            **given,
            **job.declared,
        )
        job.deliver(graded)
