"""What defines a figure: its value on a 2x2 table, its bounds in the population, and how it is shown."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from typing import Any, ClassVar, NamedTuple, Self

from maxwidth._base.percent import Rounding, decimal, fixed, percent
from maxwidth._bounds.binomial import exact_interval
from maxwidth._bounds.search import cuts_share
from maxwidth._evidence.counts import Counts, TwoByTwo

# A sum of clusters' shares may miss a whole number by this much.
ROUNDING = 1e-9
# From so many rows on, a figure near 0 or 100% is known well enough to be written with more digits.
_MANY_ROWS = 10_000


class SearchLevel(NamedTuple):
    """What a bound for every rule of one shape may spend.

    `delta` is for the rules with this many cuts that start with this label. `read` is what the theorems for rays and
    arcs may spend instead, which is more where the rows leave no doubt about the direction. `upper` is false for the
    good end of an interval, which is found as the bad end of the opposite figure.
    """

    cuts: int
    delta: float
    read: float
    shifted: bool
    prevalence: float | None
    upper: bool

    @property
    def for_grid(self) -> float:
        """The delta to give the search bound, which divides it among all numbers of cuts and both first labels."""
        return self.delta * 2 / cuts_share(self.cuts)


class Measure(ABC):
    """A figure that only moves one way with the sensitivity, and one way with the specificity, needs only `value`.

    Its bounds then follow from theirs, unless it needs a prevalence and none is stated. A figure that is a share of
    some of the rows is a `Share`, and has bounds of its own.
    """

    name: ClassVar[str]
    short: ClassVar[str] = ""  # its name in a summary, and in a paper, if those are others
    title: ClassVar[str] = ""
    least: ClassVar[float] = 0.0
    higher_is_better: ClassVar[bool] = True
    needs_prevalence: ClassVar[bool] = False  # whether it changes with the share of positives
    better_with_sensitivity: ClassVar[bool] = True
    parts: ClassVar[tuple["Measure", ...]] = ()  # other figures, if its bounds are to follow from theirs
    places: ClassVar[int | None] = None  # its decimals, unless it is written in per cent
    has_many_rows = True

    @abstractmethod
    def value(self, table: TwoByTwo) -> float | None:
        """The figure on a table. It may be infinite, and is None where it is undefined."""

    def of_parts(self, values: Sequence[Any]) -> float:
        """Its value from those of its `parts`. It must not fall as any of them rises."""
        raise NotImplementedError

    def one_cut_bound(self, table: TwoByTwo, level: SearchLevel) -> float | None:
        """A bound from a theorem on both classes together, for every cut of one direction. None if it has none."""
        return None

    def usual_interval(
        self, table: TwoByTwo, prevalence: float | None, delta: float
    ) -> tuple[float, float] | None:
        """Newcombe's method: square and add how far each class's exact interval alone would move the figure."""
        rates = table.tp / (table.tp + table.fn), table.tn / (table.tn + table.fp)
        tried = [
            rates,
            *((end, rates[1]) for end in exact_interval(table.tp, table.tp + table.fn, delta)),
            *((rates[0], end) for end in exact_interval(table.tn, table.tn + table.fp, delta)),
        ]
        middle, *ends = [self.value(TwoByTwo.of_rates(*pair, prevalence or 0.5)) or 0.0 for pair in tried]
        moves = [end - middle for end in ends]
        down, up = (math.hypot(most(moves[:2]), most(moves[2:])) for most in (min, max))
        return max(middle - down, self.least), min(middle + up, 1.0)

    def worst(self, counts: Counts) -> TwoByTwo:
        """The table after each reading has moved by the margin, in the way that is worst for this figure."""
        return counts.worst

    def on(self, rows: int) -> Self:
        """The same figure, to be written as precisely as so many rows deserve."""
        measure = copy(self)
        measure.has_many_rows = rows >= _MANY_ROWS
        return measure

    def text(self, value: float | None, rounding: Rounding = "nearest") -> str:
        if not self.has_many_rows:
            return fixed(value, rounding, self.places or 1, per_cent=self.places is None)
        return percent(value, rounding) if self.places is None else decimal(value, rounding, self.places)

    def limit_text(self, bound: float | None) -> str:
        """A bound is rounded outwards."""
        if bound is None:
            return "-"
        if self.higher_is_better:
            return f"at least {self.text(bound, 'down')}"
        return f"at most {self.text(bound, 'up')}"

    def interval_text(self, interval: tuple[float, float] | None) -> str:
        return f"{self.text(interval[0], 'down')} to {self.text(interval[1], 'up')}" if interval else "-"

    def usual_text(self, interval: tuple[float, float] | None) -> str:
        """Rounded to the nearest, as other tools do."""
        return " to ".join(map(self.text, interval)) if interval else "-"

    def at(self, table: TwoByTwo, prevalence: float | None) -> float | None:
        """Its value where the classes have the stated prevalence, if one was stated."""
        if prevalence is None or not self.needs_prevalence:
            return self.value(table)
        positives, negatives = table.tp + table.fn, table.tn + table.fp
        if not positives or not negatives:
            return None
        return self.value(TwoByTwo.of_rates(table.tp / positives, table.tn / negatives, prevalence))


class Share(Measure):
    """The share of right calls among some of the rows or, if lower is better, of wrong ones; or a function of it."""

    # Whether the rule decides which rows it is a share of, as with the ppv.
    rows_depend_on_rule: ClassVar[bool] = False
    # Whether `most_wrong` looks at more of the table than its own calls. For one cut it then takes a prevalence.
    uses_both_classes: ClassVar[bool] = False

    @abstractmethod
    def calls(self, table: TwoByTwo) -> tuple[Any, Any]:
        """How many of its rows are called rightly, and how many wrongly."""

    @abstractmethod
    def most_wrong(self, table: TwoByTwo, level: SearchLevel) -> float:
        """An upper bound on the true share of wrong calls, which holds for every rule of one shape at once."""

    def opposite(self, table: TwoByTwo, prevalence: float | None) -> tuple["Share", TwoByTwo, float | None]:
        """A share, a table and a prevalence in which its right calls and its wrong ones have changed places."""
        return self, TwoByTwo(table.fn, table.tn, table.tp, table.fp), prevalence

    def of_share(self, share: float) -> float:
        """The figure, which must grow with the share."""
        return share

    def value(self, table: TwoByTwo) -> float | None:
        right, wrong = self.calls(table)
        if not right + wrong:
            return None
        return self.of_share((right if self.higher_is_better else wrong) / (right + wrong))

    def whole_calls(self, table: TwoByTwo) -> tuple[int, int]:
        """Its wrong calls, rounded up, and its rows. A table of clusters holds fractions."""
        right, wrong = self.calls(table)
        return math.ceil(wrong - ROUNDING), round(right + wrong)


def finite(value: float | None) -> float | None:
    return None if value == math.inf else value
