"""What defines a figure: its value on a 2x2 table, its limits in the population, and how it is shown."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Literal, NamedTuple

from maxwidth._base.percent import percent
from maxwidth._evidence.counts import Counts, TwoByTwo
from maxwidth._evidence.terms import GuaranteeTerms


class Limits(NamedTuple):
    """`bound` is on the figure's bad side."""

    bound: float | None
    interval: tuple[float, float] | None = None


class Measure(ABC):
    """A figure that never gets worse as the sensitivity or the specificity rises needs only `value`.

    Its limits then follow from theirs, unless it needs a prevalence and none is stated. A figure that is a
    share of some of the rows is a `Share`, and has limits of its own.
    """

    name: ClassVar[str]
    higher_is_better: ClassVar[bool] = True
    needs_prevalence: ClassVar[bool] = False  # whether it changes with the share of positives

    @abstractmethod
    def value(self, table: TwoByTwo) -> float | None:
        """None where it is undefined."""

    def text(self, value: float | None, rounding: Literal["up", "down", "nearest"] = "nearest") -> str:
        return percent(value, rounding)

    def limit_text(self, bound: float | None) -> str:
        """A limit is rounded outwards."""
        if bound is None:
            return "-"
        return (
            f"at least {self.text(bound, 'down')}"
            if self.higher_is_better
            else f"at most {self.text(bound, 'up')}"
        )

    def interval_text(self, interval: tuple[float, float] | None) -> str:
        return f"{self.text(interval[0], 'down')} to {self.text(interval[1], 'up')}" if interval else "-"

    def at(self, table: TwoByTwo, prevalence: float | None) -> float | None:
        """Its value where the classes have the stated prevalence, if one was stated."""
        if prevalence is None or not self.needs_prevalence:
            return self.value(table)
        positives, negatives = table.tp + table.fn, table.tn + table.fp
        if not positives or not negatives:
            return None
        return self.value(TwoByTwo.of_rates(table.tp / positives, table.tn / negatives, prevalence))


class Share(Measure):
    """The share of right calls among some of the rows or, if lower is better, of wrong ones."""

    @abstractmethod
    def calls(self, table: TwoByTwo) -> tuple[Any, Any]:
        """How many of its rows are called rightly, and how many wrongly."""

    @abstractmethod
    def most_wrong(self, counts: Counts, cuts: int, terms: GuaranteeTerms) -> float:
        """An upper limit on the share of wrong calls, which holds for every rule of this many cuts at once."""

    def value(self, table: TwoByTwo) -> float | None:
        right, wrong = self.calls(table)
        return (right if self.higher_is_better else wrong) / (right + wrong) if right + wrong else None

    def from_wrong(self, share: float) -> float:
        return 1 - share if self.higher_is_better else share
