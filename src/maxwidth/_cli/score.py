"""`maxwidth score`."""

from typing import Annotated, Any

import maxwidth as mw
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.flags import flag
from maxwidth._cli.job import Job
from maxwidth._cli.outputs import Outputs
from maxwidth._files.table.reading import Reading
from maxwidth._fit.options import ONE_COLUMN_ONLY, Options


@with_flags("reading", Reading)
@with_flags("given", Options, without=(*ONE_COLUMN_ONLY, "prevalence"))
@with_flags("output", Outputs, without=("cuts_table",))
def score(
    files: flags.Files,
    label: flags.Label,
    *,
    feature: flags.Features = None,
    positive: flags.Positive = None,
    counts: flags.Counts = None,
    cluster: flags.Cluster = None,
    max_columns: Annotated[int, flag("At most this many columns.", "Rule", "K")] = 6,
    max_points: Annotated[int, flag("The totals run from 0 to at most this.", "Rule", "N")] = 20,
    direction: flags.Directions = None,
    require: flags.Require = None,
    given: dict[str, Any],
    holdout: flags.Holdout = 0.3,
    output: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Learn a table of points over a few columns, and the risk for each total."""
    outputs = Outputs(**output)
    with Job(files, reading, outputs) as job:
        found = mw.fit_score(
            job.files,
            label=label,
            features=feature,
            pos_label=positive,
            counts=counts,
            cluster=cluster,
            max_columns=max_columns,
            max_points=max_points,
            direction=flags.directions(direction),
            require=require or (),
            holdout=holdout,
            progress=lambda done, total: job.bar.show("Searching", done, total),
            **given,
            **job.declared,
        )
        job.deliver(found)
