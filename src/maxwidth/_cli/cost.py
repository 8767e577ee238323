"""`maxwidth cost`."""

from typing import Annotated, Any

import maxwidth as mw
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.flags import flag
from maxwidth._cli.job import Job
from maxwidth._cli.outputs import NO_FIGURES, Outputs
from maxwidth._columns.typed import number_or_text
from maxwidth._files.table.reading import Reading
from maxwidth._fit.options import GUARANTEE, Options


@with_flags("reading", Reading, without=("negative", "categories"))
@with_flags("given", Options, "confidence", "seed")
@with_flags("output", Outputs, without=("plot_kind", *NO_FIGURES))
def cost(
    files: flags.Files,
    *,
    feature: flags.Feature,
    if_flagged: flags.IfFlagged,
    if_cleared: flags.IfCleared,
    cluster: flags.Cluster = None,
    direction: Annotated[
        str | None, flag("Which values may be flagged: higher or lower.", "Rule", "WHERE")
    ] = None,
    cap: flags.Cap = None,
    max_cost: Annotated[
        float | None, flag("Flag as few rows as can be, while this mean cost is guaranteed.", GUARANTEE, "X")
    ] = None,
    holdout: Annotated[
        float, flag("With a cap, keep this share of the rows to bound the cost on.", GUARANTEE, "P")
    ] = 0.5,
    given: dict[str, Any],
    output: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Find the cut with the least mean cost, where each row has a cost for either action."""
    with Job(files, reading, Outputs(**output)) as job:
        found = mw.least_cost(
            job.files,
            number_or_text(if_flagged),
            number_or_text(if_cleared),
            feature=feature,
            cap=cap,
            max_cost=max_cost,
            direction=direction,
            holdout=holdout,
            cluster=cluster,
            **given,
            **job.declared,
        )
        job.deliver(found)
