"""The further questions about a fit: its groups, its stability and a part of its ROC curve."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, Self

from maxwidth._analyses.cutoff.other_cuts import with_source
from maxwidth._analyses.cutoff.result import Fit, plain_part
from maxwidth._analyses.groups.each_group import check_joint
from maxwidth._analyses.groups.fitting import fit_groups
from maxwidth._analyses.stability.bootstrap import bootstrap
from maxwidth._base.progress import Progress
from maxwidth._data.data import TableData
from maxwidth._evidence.partial_auc import RocPart, read_part
from maxwidth._fit.options import read_repeats
from maxwidth._sources.source import Source


class Questions(NamedTuple):
    joint: bool
    repeats: int | None
    part: RocPart | None
    progress: Progress | None

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Self:
        """From a function's arguments, checked before any rows are read."""
        return cls(
            joint=check_joint(arguments["joint"], arguments["by"]),
            repeats=None if arguments["repeats"] is None else read_repeats(arguments["repeats"]),
            part=read_part(arguments["partial_specificity"], arguments["partial_sensitivity"]),
            progress=arguments["progress"],
        )


def answered(
    result: Fit, data: TableData, feature: Any, source: Callable[[], Source], asked: Questions
) -> Fit:
    """`source` gives the rows that were fitted."""
    groups, stability = None, None
    if data.roles.by is not None:
        groups = fit_groups(
            result, source().info, data.groups(feature), data.name(data.roles.by), asked.joint
        )
    if asked.repeats is not None:
        stability = bootstrap(result, source, asked.repeats, asked.progress)
    result = replace(result, groups=groups, stability=stability, _roc_part=plain_part(asked.part))
    return with_source(result, data.source_again(feature))
