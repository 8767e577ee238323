"""How much a rule owes to chance: fit again on resamples of the tally, which needs no sorting."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from maxwidth._certificate.counts import Counts, count_on_tally
from maxwidth._certificate.figures import worst_case
from maxwidth._certificate.result import FIGURES
from maxwidth._fitting.holdout import with_rows
from maxwidth._fitting.learning import choose
from maxwidth._fitting.options import Options
from maxwidth._fitting.result import Fit
from maxwidth._learners.problem import allowed_shapes
from maxwidth._values.compiled import Array
from maxwidth._values.errors import InputError, counted, whole
from maxwidth._values.rule import Rule, segments_of
from maxwidth._values.segments import Segments
from maxwidth._values.tally import Tally

# Called with the work done and the work in all.
Progress: TypeAlias = Callable[[int, int], object]

MOST_REPEATS = 1_000_000
# Up to here it is quicker to draw rows one by one than to draw a count for each cell.
_FEW_ROWS = 100_000


class Spread(NamedTuple):
    """A figure's mean over the resamples, and the middle range that holds the confidence's share of them."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True, eq=False, repr=False)
class Stability:
    """The spread of a rule over bootstrap resamples. These are estimates, not guarantees.

    Attributes
    ----------
    rule
        The rule from all the rows.
    intervals
        For each of its cuts, the (low, high) percentile interval over the resamples that gave as many cuts.
        It is empty if none did.
    cut_counts
        For each number of cuts, the share of the resamples that gave it.
    out_of_bag
        For each figure, its spread on the rows that a resample left out, with width errors as wrong.
    """

    __module__ = "maxwidth"

    rule: Rule
    repeats: int
    confidence: float
    notices: tuple[str, ...]
    _keys: Array
    _cut_counts: tuple[tuple[int, float], ...]
    _out_of_bag: tuple[Spread | None, ...]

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
        return dict(zip(FIGURES, self._out_of_bag, strict=True))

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
        return isinstance(other, Stability) and (self.rule, self.to_dict()) == (other.rule, other.to_dict())

    def __hash__(self) -> int:
        return hash(self.rule)

    def __str__(self) -> str:
        from maxwidth._presentation.studies_text import stability_text

        return stability_text(self)

    def __repr__(self) -> str:
        return f"<Stability over {self.repeats:,} resamples of: {self.rule}>"

    def _interval_keys(self) -> Array:
        if not self._keys.size:
            return self._keys.reshape(0, 2)
        outside = int((1 - self.confidence) / 2 * len(self._keys))
        return np.sort(self._keys, axis=0)[[outside, -1 - outside]].T

    def _values(self, keys: Array) -> Array:
        return segments_of(self.rule).scale.user_values(keys.flatten()).reshape(keys.shape)


def bootstrap(result: Fit, options: Options, repeats: int, progress: Progress | None = None) -> Stability:
    repeats = whole("repeats", repeats, 1, MOST_REPEATS)
    if options.holdout:
        raise InputError("stability and holdout contradict each other: resampling leaves out its own rows.")
    tally, scale, original = result._tally, result._scale, segments_of(result.rule)
    options = replace(options, shapes=_same_direction(original, options))
    rng, rows = np.random.default_rng(options.seed), tally.cell_rows().ravel()
    resample = _resampler(rows, rng)
    keys, sizes, figures = [], Counter[int](), []
    for done in range(repeats):
        drawn, left_out = resample()
        choice = choose(with_rows(tally, drawn), scale, options)
        if choice is not None:
            segments = choice.segments
            sizes[len(segments.keys)] += 1
            if (
                len(segments.keys) == len(original.keys)
                and segments.starts_positive == original.starts_positive
            ):
                keys.append(segments.keys)
            unseen = Tally.of_cells(tally.low, tally.high, left_out.reshape(-1, 2))
            figures.append(_figures(count_on_tally(segments, scale, options.terms.margin, unseen), options))
        if progress:
            progress(done + 1, repeats)

    notices = (
        [] if tally.exact else ["The resamples are of cells of several values each, which coarsens the cuts."]
    )
    if refused := repeats - len(figures):
        notices.append(f"In {counted(refused, 'resample')} the targets were out of reach.")
    confidence, by_figure = (
        options.terms.confidence,
        np.array(figures, dtype=float).reshape(-1, len(FIGURES)).T,
    )
    return Stability(
        result.rule,
        repeats,
        confidence,
        tuple(notices),
        scale.as_keys(keys).reshape(len(keys), len(original.keys)),
        tuple((cuts, times / repeats) for cuts, times in sorted(sizes.items())),
        tuple(_spread(values[~np.isnan(values)], confidence) for values in by_figure),
    )


def _same_direction(original: Segments, options: Options) -> Array:
    """A resample may choose another number of cuts, but may not turn the rule upside down."""
    allowed = allowed_shapes(options.max_cuts or 0, options.direction)
    if cuts := len(original.keys):
        allowed[cuts:, int(not original.starts_positive)] = False
    return allowed


def _resampler(rows: Array, rng: np.random.Generator) -> Callable[[], tuple[Array, Array]]:
    """A function that gives, for each cell and class, how often its rows are drawn and how many never are."""
    total = int(rows.sum())
    slot = np.repeat(np.arange(len(rows)), rows) if total <= _FEW_ROWS else None

    def resample() -> tuple[Array, Array]:
        if slot is not None:
            times = np.bincount(rng.integers(0, total, total), minlength=total)
            return np.bincount(slot, times, len(rows)), np.bincount(slot, times == 0, len(rows))
        # Poisson draws stand in for the multinomial, from which they differ by 1 / sqrt(rows) in the total.
        seen = rng.binomial(rows, -np.expm1(-1))
        return _zero_free_poisson(seen, rng), rows - seen

    return resample


def _zero_free_poisson(rows: Array, rng: np.random.Generator) -> Array:
    """For each cell, the total draws of this many rows, each Poisson(1) given that it is at least 1."""
    total, still, tail, chance = rows.copy(), rows, -np.expm1(-1), np.exp(-1)
    for draws in range(1, 16):
        chance /= draws
        still = rng.binomial(still, (tail - chance) / tail)
        tail -= chance
        total += still
        if not still.any():
            break
    return total


def _figures(counts: Counts, options: Options) -> list[float | None]:
    return [worst_case(name, counts, options.terms.prevalence) for name in FIGURES]


def _spread(values: Array, confidence: float) -> Spread | None:
    if not len(values):
        return None
    return Spread(
        float(values.mean()), *np.quantile(values, [(1 - confidence) / 2, (1 + confidence) / 2]).tolist()
    )
