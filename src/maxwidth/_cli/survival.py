"""`maxwidth survival`."""

from typing import Annotated, Any

import maxwidth as mw
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.flags import COLUMNS, flag
from maxwidth._cli.job import Job
from maxwidth._cli.outputs import NO_FIGURES, Outputs
from maxwidth._columns.typed import number_or_text
from maxwidth._files.table.reading import Reading
from maxwidth._fit.options import GUARANTEE, Options


@with_flags("reading", Reading, without=("negative",))
@with_flags("given", Options, "holdout", "confidence", "seed")
@with_flags("output", Outputs, without=NO_FIGURES)
def survival(
    files: flags.Files,
    *,
    time: flags.Time,
    event: flags.Event,
    feature: flags.Features = None,
    positive: Annotated[
        list[str] | None,
        flag(
            "The code of the event, unless that is plain. It may be repeated.",
            COLUMNS,
            "VALUE",
            "--positive",
            "--pos-label",
        ),
    ] = None,
    censored: flags.Censored = None,
    min_share: Annotated[
        float, flag("The least share of the rows on each side of the cut.", "Rule", "P")
    ] = 0.1,
    direction: Annotated[
        str | None, flag("Where the high risk lies: higher or lower.", "Rule", "WHERE")
    ] = None,
    horizon: flags.Horizon = None,
    adjust: flags.Adjust = None,
    repeats: Annotated[
        int | None, flag("How many shuffles: 9,999, or 999 for a large table.", GUARANTEE, "N")
    ] = None,
    given: dict[str, Any],
    output: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Find a cut for a time to an event, with a p-value that allows for the search."""
    outputs = Outputs(**output)
    with Job(files, reading, outputs) as job:
        found = mw.fit_survival(
            job.files,
            time=time,
            event=event,
            features=feature,
            pos_label=positive,
            censored=censored,
            min_share=min_share,
            direction=direction,
            horizon=number_or_text(horizon),
            adjust=adjust or (),
            repeats=repeats,
            progress=job.bar.counting("Shuffling"),
            **given,
            **job.declared,
        )
        job.deliver(found)
