"""Rank a block's columns without fitting each. The standings and the leaks are those that their fits would have."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import compress

import numpy as np

from maxwidth._analyses.screening.ranking import standing_on
from maxwidth._base.notice import Notice
from maxwidth._base.threads import in_threads
from maxwidth._columns.scale import Scale
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.counts import Counts
from maxwidth._evidence.figures.measure import Measure
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._fit.leaks import could_leak, leak
from maxwidth._fit.notices.missing_codes import could_be_codes, has_unmistakable_code
from maxwidth._fit.options import Options
from maxwidth._learners.many_columns import learn_columns
from maxwidth._learners.ratios import RATIOS
from maxwidth._learners.targets import CLASS_TARGETS
from maxwidth._sources.block import Block
from maxwidth._tally.sorting import tally_of_classes
from maxwidth._tally.tally import Tally


def suits_bulk(options: Options) -> bool:
    plain = not (
        options.targets or options.margin or options.holdout or options.domain or options.objective in RATIOS
    )
    return plain and not options.kept_range and options.method in ("auto", "min-error")


@dataclass(frozen=True)
class _RememberingSearch(Search):
    """For one set of terms. A class's rate depends on that class's counts alone, which many columns share."""

    known: dict[tuple[str, int, int], float | None] = field(default_factory=dict, compare=False)

    def bound(
        self, measure: Measure, counts: Counts, terms: GuaranteeTerms, bad_side: bool = True
    ) -> float | None:
        if measure.name not in CLASS_TARGETS or not bad_side:
            return super().bound(measure, counts, terms, bad_side)
        if measure.name == "sensitivity":
            key = measure.name, counts.width_fn, counts.positives
        else:
            key = measure.name, counts.width_fp, counts.negatives
        if key not in self.known:
            self.known[key] = super().bound(measure, counts, terms)
        return self.known[key]


class Bulk:
    """`names` are the columns that have values in both classes."""

    def __init__(self, block: Block) -> None:
        classes = [block.of_class(positive) for positive in (False, True)]
        in_threads(np.ndarray.sort, classes, sum(one.size for one in classes))
        sizes = np.column_stack([one.shape[1] - np.isnan(one).sum(axis=1) for one in classes])
        both = sizes.min(axis=1) > 0
        self.names = list(compress(block.places, both))
        self._sizes = sizes[both]
        self._negatives, self._positives = (one if both.all() else one[both] for one in classes)

    def leaks(self, labels: int) -> Iterator[tuple[str, Notice | None]]:
        for place in np.flatnonzero(
            could_leak(self._negatives, labels) & could_leak(self._positives, labels)
        ).tolist():
            yield self.names[place], leak(self.names[place], self._tally(place), Scale(), labels)

    def _tally(self, place: int) -> Tally:
        negatives, positives = self._sizes[place]
        return tally_of_classes(self._negatives[place, :negatives], self._positives[place, :positives])

    def with_codes(self) -> list[str]:
        """The columns that hold an unmistakable code for a missing value."""
        lines = np.arange(len(self.names))
        classes = (self._negatives, self._positives)
        least = np.minimum(*(one[:, 0] for one in classes)) if self.names else np.zeros(0)
        greatest = np.maximum(
            *(one[lines, size - 1] for one, size in zip(classes, self._sizes.T, strict=True))
        )
        places = np.flatnonzero(could_be_codes(least, greatest)).tolist()
        return [self.names[place] for place in places if has_unmistakable_code(self._tally(place))]

    def standings(self, options: Options) -> dict[str, tuple[float, ...]]:
        """Many columns have the same counts, and so the same limits."""
        if not self.names:
            return {}
        terms, every = options.terms, (self._negatives.shape[1], self._positives.shape[1])
        rules = learn_columns(
            self._negatives,
            self._positives,
            self._sizes,
            lambda tally: options.problem(tally, Scale()),
            not options.learner.best_on_rows,
        )

        @cache
        def remembering(basis: Search) -> Search:
            return _RememberingSearch(basis.cuts, basis.share, basis.read)

        @cache
        def standing(counts: Counts, basis: Search) -> tuple[float, ...]:
            return standing_on(
                counts,
                remembering(basis),
                [every[0] - counts.negatives, every[1] - counts.positives],
                options,
            )

        def judged(
            cuts: int, starts_positive: bool, fp: int, tp: int, auc: float, negatives: int, positives: int
        ) -> tuple[float, ...]:
            counts = Counts(tp, fp, positives - tp, negatives - fp, fp, positives - tp, tp)
            basis = Search.of_shape(
                cuts, starts_positive, terms, counts, lambda: 1 - auc if starts_positive else auc
            )
            return standing(counts, basis)

        return dict(
            zip(self.names, map(judged, *(one.tolist() for one in (*rules, *self._sizes.T))), strict=True)
        )
