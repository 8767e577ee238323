"""`Stability`: the spread of a rule over resamples."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from maxwidth._analyses.stability.page import stability_page
from maxwidth._base.compiled import Array
from maxwidth._base.notice import Notice
from maxwidth._evidence.certificate import FIGURES
from maxwidth._rules.cuts import Rule, segments_of
from maxwidth._show.page import Page, Section
from maxwidth._show.result import Result


class Spread(NamedTuple):
    """A figure's mean over the resamples, and the middle range that holds the confidence's share of them."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True, eq=False, repr=False)
class Stability(Result):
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
    notices: tuple[Notice, ...]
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

    def _page(self) -> Page:
        return stability_page(self)

    def _section(self) -> Section:
        page = self._page()
        return Section("Stability", page.parts, page.methods, page.findings)

    def _interval_keys(self) -> Array:
        if not self._keys.size:
            return self._keys.reshape(0, 2)
        outside = int((1 - self.confidence) / 2 * len(self._keys))
        return np.sort(self._keys, axis=0)[[outside, -1 - outside]].T

    def _values(self, keys: Array) -> Array:
        return segments_of(self.rule).scale.user_values(keys.flatten()).reshape(keys.shape)

    def __repr__(self) -> str:
        return f"<Stability over {self.repeats:,} resamples of: {self.rule}>"
