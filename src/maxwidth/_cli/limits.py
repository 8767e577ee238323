"""`maxwidth limits`."""

from typing import Annotated, Any

import maxwidth as mw
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.flags import flag
from maxwidth._cli.job import Job, Outputs
from maxwidth._files.table.reading import Reading
from maxwidth._fit.options import GUARANTEE, Options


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
    with Job(files, reading, Outputs(save=save, plot=plot, report=report, as_json=as_json)) as job:
        found = mw.limits(
            job.files,
            feature=feature,
            coverage=coverage,
            direction=direction,
            counts=counts,
            cluster=cluster,
            **given,
            **job.declared,
        )
        job.deliver(found)
