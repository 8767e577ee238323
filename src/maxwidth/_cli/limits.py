"""`maxwidth limits`."""

from typing import Annotated, Any

import maxwidth as mw
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.flags import flag
from maxwidth._cli.job import Job
from maxwidth._cli.outputs import NO_FIGURES, Outputs
from maxwidth._files.table.reading import Reading
from maxwidth._fit.options import GUARANTEE, Options


@with_flags("reading", Reading, without=("negative",))
@with_flags("given", Options, "margin", "confidence")
@with_flags("output", Outputs, without=NO_FIGURES)
def limits(
    files: flags.Files,
    *,
    feature: flags.Feature,
    coverage: Annotated[
        float, flag("The share of future rows that must be within.", GUARANTEE, "P", "--coverage")
    ] = 0.95,
    percentiles: Annotated[
        bool, flag("Make the rule the reference interval of CLSI EP28.", GUARANTEE, None, "--percentiles")
    ] = False,
    by: Annotated[
        str | None,
        flag("Also give each group its own limits. A number takes edges: age=40,60.", flags.MORE, "COL"),
    ] = None,
    direction: Annotated[
        str,
        flag("Where the good rows lie: inside two limits, lower than one, or higher.", GUARANTEE, "WHERE"),
    ] = "inside",
    counts: flags.Counts = None,
    cluster: flags.Cluster = None,
    given: dict[str, Any],
    output: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Set limits from good rows alone: tolerance limits, a reference interval or an alarm level."""
    with Job(files, reading, Outputs(**output)) as job:
        found = mw.limits(
            job.files,
            feature=feature,
            coverage=coverage,
            direction=direction,
            percentiles=percentiles,
            by=flags.groups(by),
            counts=counts,
            cluster=cluster,
            **given,
            **job.declared,
        )
        job.deliver(found)
