"""How much a rule owes to chance: fit again on resamples of the tally, which needs no sorting."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from maxwidth._analyses.cutoff.result import Learned
from maxwidth._analyses.grey_zone.cuts import Zone, zone_cuts
from maxwidth._analyses.stability.resampling import of_clusters, of_rows
from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, whole
from maxwidth._base.progress import Progress
from maxwidth._base.wording import counted
from maxwidth._columns.scale import Scale
from maxwidth._evidence.certificate import FIGURES
from maxwidth._fit.learning import choose
from maxwidth._fit.options import Options
from maxwidth._learners.targets import ChosenRule
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._rules.segments import Segments
from maxwidth._sources.source import Source
from maxwidth._tally.tally import Tally

MOST_REPEATS = 1_000_000


class Spread(NamedTuple):
    """A figure's mean over the resamples, and the middle range that holds the confidence's share of them."""

    mean: float
    low: float
    high: float


class _Draw(NamedTuple):
    segments: Segments
    out_of_bag: list[float | None]


@dataclass(frozen=True, eq=False, repr=False)
class Resampled:
    """The fields of `Stability`, which describes them."""

    rule: Rule
    repeats: int
    confidence: float
    notices: tuple[str, ...]
    _keys: Array
    _cut_counts: tuple[tuple[int, float], ...]
    _out_of_bag: tuple[tuple[float, float, float] | None, ...]  # in the order of `FIGURES`

    @property
    def cuts(self) -> Array:
        """The cuts themselves, one row for each resample that gave as many as `rule` has."""
        return self._values(self._keys)

    @property
    def intervals(self) -> Array:
        return self._values(self._interval_keys())

    @property
    def cut_counts(self) -> dict[int, float]:
        return dict(self._cut_counts)

    @property
    def out_of_bag(self) -> dict[str, Spread | None]:
        return {name: spread and Spread(*spread) for name, spread in zip_longest(FIGURES, self._out_of_bag)}

    def to_dict(self) -> dict[str, Any]:
        scale = segments_of(self.rule).scale
        return {
            "repeats": self.repeats,
            "confidence": self.confidence,
            "intervals": [
                [key if scale.is_float else scale.text(key) for key in ends]
                for ends in self._interval_keys().tolist()
            ],
            "cut_counts": {str(cuts): share for cuts, share in self._cut_counts},
            "out_of_bag": {name: spread and spread._asdict() for name, spread in self.out_of_bag.items()},
            "notices": list(self.notices),
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Resampled) and (self.rule, self.to_dict()) == (other.rule, other.to_dict())

    def __hash__(self) -> int:
        return hash(self.rule)

    def _interval_keys(self) -> Array:
        if not self._keys.size:
            return self._keys.reshape(0, 2)
        outside = int((1 - self.confidence) / 2 * len(self._keys))
        return np.sort(self._keys, axis=0)[[outside, -1 - outside]].T

    def _values(self, keys: Array) -> Array:
        return segments_of(self.rule).scale.user_values(keys.flatten()).reshape(keys.shape)


def bootstrap(
    result: Learned, source: Callable[[], Source], repeats: int, progress: Progress | None = None
) -> Resampled:
    """The `source` is opened only for clusters, which the tally does not keep."""
    options, scale = result._options, result._scale
    if options.holdout:
        raise InputError("stability and holdout contradict each other: resampling leaves out its own rows.")
    options = replace(options, shapes=_same_direction(segments_of(result.rule), options))

    def refit(drawn: Tally) -> list[ChosenRule] | None:
        return [chosen] if (chosen := choose(drawn, scale, options)) else None

    return _resampled([result.rule], refit, result, options, source, repeats, progress)[0]


def bootstrap_zone(
    zone: Zone, source: Callable[[], Source], repeats: int, progress: Progress | None = None
) -> list[Resampled]:
    """For the cut that rules out, and the cut that rules in."""
    assert zone._options is not None
    refit = partial(zone_cuts, scale=zone._scale, options=zone._options, direction=zone.direction)
    return _resampled([zone.rule_out, zone.rule_in], refit, zone, zone._options, source, repeats, progress)


def _resampled(
    rules: list[Rule],
    refit: Callable[[Tally], list[ChosenRule] | None],
    result: Learned | Zone,
    options: Options,
    source: Callable[[], Source],
    repeats: int,
    progress: Progress | None,
) -> list[Resampled]:
    tally, repeats = result._tally, whole("repeats", repeats, 1, MOST_REPEATS)
    if not options.clustered:
        resample = of_rows(tally, result._scale, options)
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
        [] if tally.exact else ["The resamples are of cells of several values each, which coarsens the cuts."]
    )
    if refused := repeats - len(draws[0]):
        notices.append(
            f"In {counted(refused, 'resample')} the targets were out of reach, so another study of this size may "
            "not meet them. The spreads are over the other resamples."
        )
    return [
        _summed_up(rule, own, result._scale, repeats, options.confidence, tuple(notices))
        for rule, own in zip(rules, draws, strict=True)
    ]


def _summed_up(
    rule: Rule, draws: list[_Draw], scale: Scale, repeats: int, confidence: float, notices: tuple[str, ...]
) -> Resampled:
    shape = len(rule.cuts), rule.starts_positive
    keys = [one.keys for one, _ in draws if (len(one.keys), one.starts_positive) == shape]
    sizes = Counter(len(one.keys) for one, _ in draws)
    by_figure = np.array([figures for _, figures in draws], dtype=float).reshape(-1, len(FIGURES)).T
    return Resampled(
        rule,
        repeats,
        confidence,
        notices,
        scale.as_keys(keys).reshape(len(keys), len(rule.cuts)),
        tuple((cuts, times / repeats) for cuts, times in sorted(sizes.items())),
        tuple(_spread(values[~np.isnan(values)], confidence) for values in by_figure),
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
