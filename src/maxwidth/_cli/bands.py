"""`maxwidth bands`."""

from typing import Annotated, Any

import maxwidth as mw
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.flags import flag
from maxwidth._cli.job import Job
from maxwidth._cli.outputs import NO_FIGURES, Outputs
from maxwidth._files.table.reading import Reading
from maxwidth._fit.options import Options


@with_flags("reading", Reading, without=("categories",))
@with_flags("given", Options, "confidence", "seed")
@with_flags("output", Outputs, without=("plot_kind", *NO_FIGURES))
def bands(
    files: flags.Files,
    *,
    label: flags.Label,
    feature: flags.Feature,
    positive: flags.Positive = None,
    counts: flags.Counts = None,
    cluster: flags.Cluster = None,
    max_bands: Annotated[
        int, flag("At most this many bands, beside one for missing values.", "Rule", "K")
    ] = 5,
    min_share: Annotated[float, flag("The least share of the values in a band.", "Rule", "P")] = 0.05,
    direction: Annotated[
        str | None, flag("Where the higher risks lie: higher or lower.", "Rule", "WHERE")
    ] = None,
    given: dict[str, Any],
    holdout: flags.Holdout = 0.5,
    output: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Divide a measurement into a few risk bands, with guaranteed bounds on the risk in each."""
    with Job(files, reading, Outputs(**output)) as job:
        found = mw.risk_bands(
            job.files,
            feature=feature,
            label=label,
            pos_label=positive,
            counts=counts,
            cluster=cluster,
            max_bands=max_bands,
            min_share=min_share,
            direction=direction,
            holdout=holdout,
            **given,
            **job.declared,
        )
        job.deliver(found)
