"""`maxwidth panel`."""

from typing import Annotated, Any

import maxwidth as mw
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.flags import MORE, flag
from maxwidth._cli.job import Job
from maxwidth._cli.outputs import Outputs
from maxwidth._files.table.reading import Reading
from maxwidth._fit.options import ONE_COLUMN_ONLY, Options


@with_flags("reading", Reading)
@with_flags("given", Options, without=ONE_COLUMN_ONLY)
@with_flags("output", Outputs, without=("cuts_table",))
def panel(
    files: flags.Files,
    label: flags.Label,
    *,
    feature: flags.Features = None,
    positive: flags.Positive = None,
    counts: flags.Counts = None,
    cluster: flags.Cluster = None,
    max_conditions: Annotated[int, flag("At most this many conditions, up to 8.", "Rule", "K")] = 3,
    direction: flags.Directions = None,
    require: flags.Require = None,
    given: dict[str, Any],
    holdout: flags.Holdout = 0.3,
    stability: Annotated[
        bool, flag("Also say how often each column is chosen.", MORE, None, "--stability")
    ] = False,
    repeats: Annotated[
        int | None, flag("On how many halves of the rows: 200. It implies --stability.", MORE, "N")
    ] = None,
    output: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Learn a short checklist over several columns: positive when at least j of k conditions hold."""
    with Job(files, reading, Outputs(**output)) as job:
        found = mw.fit_panel(
            job.files,
            label=label,
            features=feature,
            pos_label=positive,
            counts=counts,
            cluster=cluster,
            max_conditions=max_conditions,
            direction=flags.directions(direction),
            require=require or (),
            holdout=holdout,
            repeats=200 if stability and repeats is None else repeats,
            progress=lambda done, total: job.bar.show(
                "Learning again" if total else "Searching", done, total
            ),
            **given,
            **job.declared,
        )
        job.deliver(found)
