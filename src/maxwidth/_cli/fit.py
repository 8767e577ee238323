"""`maxwidth fit`."""

from typing import Annotated, Any

import maxwidth as mw
from maxwidth._base.errors import InputError
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.flags import COLUMNS, MORE, flag
from maxwidth._cli.job import Job
from maxwidth._cli.outputs import Outputs
from maxwidth._columns.typed import number_or_text
from maxwidth._files.table.reading import Reading
from maxwidth._fit.options import TARGETS_PANEL, Options


@with_flags("reading", Reading)
@with_flags("given", Options)
@with_flags("output", Outputs)
def fit(
    files: flags.Files,
    label: flags.Label,
    *,
    feature: Annotated[
        list[str] | None,
        flag(
            "The column of measurements. Several are ranked and compared; without it, every numeric column is ranked.",
            COLUMNS,
            "COL",
        ),
    ] = None,
    positive: flags.Positive = None,
    counts: flags.Counts = None,
    sample_weight: flags.Weights = None,
    sampling_weight: flags.SamplingWeight = None,
    max_weight: flags.MaxWeight = None,
    cluster: flags.Cluster = None,
    given: dict[str, Any],
    grey_zone: Annotated[
        bool,
        flag(
            "Give the sensitivity and the specificity a cut each, and retest between.",
            TARGETS_PANEL,
            None,
            "--grey-zone",
        ),
    ] = False,
    by: Annotated[
        str | None,
        flag(
            "Also fit each group, and try the pooled rule in it. A number takes edges: age=40,60.",
            MORE,
            "COL",
        ),
    ] = None,
    joint: flags.Joint = False,
    stability: Annotated[bool, flag("Also fit bootstrap resamples.", MORE, None, "--stability")] = False,
    repeats: Annotated[
        int | None, flag("How many resamples: 1,000. It implies --stability.", MORE, "N")
    ] = None,
    partial_specificity: flags.PartialSpecificity = None,
    partial_sensitivity: flags.PartialSensitivity = None,
    output: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Learn a cut-off or a range from a file, with a guarantee that allows for the search."""
    features = list(dict.fromkeys(feature or ()))
    if grey_zone and (partial_specificity or partial_sensitivity):
        raise InputError("A partial AUC is no part of a grey zone. Ask for it without --grey-zone.")
    if grey_zone and len(features) != 1:
        raise InputError("--grey-zone needs one --feature.")
    if (sampling_weight or max_weight) and (grey_zone or len(features) != 1):
        raise InputError("--sampling-weight needs one --feature, and no --grey-zone.")
    outputs = Outputs(**output)
    with Job(files, reading, outputs) as job:
        arguments = dict(
            label=label,
            pos_label=positive,
            counts=counts,
            sample_weight=sample_weight,
            cluster=cluster,
            by=flags.groups(by),
            joint=joint,
            repeats=1000 if stability and repeats is None else repeats,
            progress=job.bar.counting("Resampling"),
            **given,
            **job.declared,
        )
        areas: dict[str, Any] = {
            "partial_specificity": partial_specificity,
            "partial_sensitivity": partial_sensitivity,
        }
        if grey_zone:
            job.deliver(mw.grey_zone(job.files, feature=features[0], **arguments))
        elif len(features) == 1:
            sampling: dict[str, Any] = {
                "sampling_weight": number_or_text(sampling_weight),
                "max_weight": max_weight,
            }
            job.deliver(mw.fit_table(job.files, feature=features[0], **arguments, **areas, **sampling))
        else:
            job.deliver(
                mw.screen(job.files, features=features or None, compare=bool(features), **arguments, **areas)
            )
