"""How much a rule owes to chance: fit again on resamples of the tally, which needs no sorting."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from maxwidth._analyses.cutoff.result import Fit
from maxwidth._analyses.stability.resampling import of_clusters, of_rows
from maxwidth._analyses.stability.result import Stability
from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.progress import Progress
from maxwidth._base.wording import counted
from maxwidth._columns.scale import Scale
from maxwidth._evidence.certificate import FIGURES
from maxwidth._fit.learning import choose
from maxwidth._fit.options import Options, read_repeats
from maxwidth._learners.targets import ChosenRule
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._rules.segments import Segments
from maxwidth._sources.source import Source
from maxwidth._tally.tally import Tally


class _Draw(NamedTuple):
    segments: Segments
    out_of_bag: list[float | None]


def bootstrap(
    result: Fit, source: Callable[[], Source], repeats: int, progress: Progress | None = None
) -> Stability:
    """The `source` is opened only for clusters, which the tally does not keep."""
    options, scale = result._options, result._scale
    if options.holdout:
        raise InputError("stability and holdout contradict each other: resampling leaves out its own rows.")
    options = replace(options, shapes=_same_direction(segments_of(result.rule), options))

    def refit(drawn: Tally) -> list[ChosenRule] | None:
        return [chosen] if (chosen := choose(drawn, scale, options)) else None

    return resampled([result.rule], refit, result._tally, scale, options, source, repeats, progress)[0]


def resampled(
    rules: list[Rule],
    refit: Callable[[Tally], list[ChosenRule] | None],
    tally: Tally,
    scale: Scale,
    options: Options,
    source: Callable[[], Source],
    repeats: int,
    progress: Progress | None,
) -> list[Stability]:
    """`refit` gives one rule for each of the `rules`, or None if the targets are out of reach."""
    repeats = read_repeats(repeats)
    if not options.clustered:
        resample = of_rows(tally, scale, options)
    elif (clusters := source().clusters) and (rows := clusters.in_memory()):
        resample = of_clusters(rows, tally, options)
    else:
        raise InputError(
            "The table has too many rows to resample its clusters. Try it on some of the clusters."
        )
    draws: list[list[_Draw]] = [[] for _ in rules]
    for done in range(repeats):
        drawn, out_of_bag = resample()
        for own, chosen in zip(draws, refit(drawn) or (), strict=False):
            own.append(_Draw(chosen.segments, out_of_bag(chosen.segments)))
        if progress:
            progress(done + 1, repeats)

    notices = (
        []
        if tally.exact
        else [
            Notice(
                "coarse_cells", "The resamples are of cells of several values each, which coarsens the cuts."
            )
        ]
    )
    if refused := repeats - len(draws[0]):
        notices.append(
            Notice(
                "targets_unsteady",
                f"In {counted(refused, 'resample')} the targets were out of reach, so another study of this size may "
                "not meet them. The spreads are over the other resamples.",
            )
        )
    return [
        _summed_up(rule, own, scale, repeats, options.confidence, tuple(notices))
        for rule, own in zip(rules, draws, strict=True)
    ]


def _summed_up(
    rule: Rule, draws: list[_Draw], scale: Scale, repeats: int, confidence: float, notices: tuple[Notice, ...]
) -> Stability:
    shape = len(rule.cuts), rule.starts_positive
    keys = [one.keys for one, _ in draws if (len(one.keys), one.starts_positive) == shape]
    sizes = Counter(len(one.keys) for one, _ in draws)
    by_figure = np.array([figures for _, figures in draws], dtype=float).reshape(-1, len(FIGURES)).T
    return Stability(
        rule=rule,
        repeats=repeats,
        confidence=confidence,
        notices=notices,
        _keys=scale.as_keys(keys).reshape(len(keys), len(rule.cuts)),
        _cut_counts=tuple((cuts, times / repeats) for cuts, times in sorted(sizes.items())),
        _out_of_bag=tuple(_spread(values[~np.isnan(values)], confidence) for values in by_figure),
    )


def _same_direction(original: Segments, options: Options) -> Array:
    """A resample may choose another number of cuts, but may not turn the rule upside down."""
    allowed = options.allowed_shapes
    if cuts := len(original.keys):
        allowed[cuts:, int(not original.starts_positive)] = False
    return allowed


def _spread(values: Array, confidence: float) -> tuple[float, float, float] | None:
    if not len(values) or np.isinf(values).any():
        return None
    low, high = np.quantile(values, [(1 - confidence) / 2, (1 + confidence) / 2]).tolist()
    return float(values.mean()), low, high
