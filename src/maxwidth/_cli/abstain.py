"""`maxwidth abstain`."""

from typing import Annotated, Any

import maxwidth as mw
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.flags import COLUMNS, flag
from maxwidth._cli.job import Job
from maxwidth._cli.outputs import NO_FIGURES, Outputs
from maxwidth._files.table.reading import Reading
from maxwidth._fit.options import GUARANTEE, Options


@with_flags("reading", Reading, without=("categories",))
@with_flags("given", Options, "confidence", "seed")
@with_flags("output", Outputs, without=("plot_kind", *NO_FIGURES))
def abstain(
    files: flags.Files,
    *,
    feature: Annotated[
        str, flag("The column of the model's scores.", COLUMNS, "COL", "--feature", "--score")
    ],
    label: Annotated[
        str,
        flag("The column that says whether each answer was right.", COLUMNS, "COL", "--label", "--correct"),
    ],
    max_error: Annotated[
        float, flag("The most that may be wrong of the accepted answers.", GUARANTEE, "P", "--max-error")
    ],
    by: Annotated[
        str | None, flag("The column of predicted classes, to give each its own cut.", COLUMNS, "COL")
    ] = None,
    positive: flags.Positive = None,
    counts: flags.Counts = None,
    cluster: flags.Cluster = None,
    given: dict[str, Any],
    output: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Find the score above which a model may answer alone, with a guarantee on those answers."""
    with Job(files, reading, Outputs(**output)) as job:
        found = mw.abstain(
            job.files,
            feature=feature,
            label=label,
            max_error=max_error,
            by=by,
            pos_label=positive,
            counts=counts,
            cluster=cluster,
            **given,
            **job.declared,
        )
        job.deliver(found)
