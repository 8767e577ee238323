"""What a rule tests, in the one form from which its sentence and all its exports are written."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from maxwidth._columns.codes import code_keys
from maxwidth._columns.coding import PLAIN, Coding
from maxwidth._rules.segments import Segments


class Conditions(NamedTuple):
    """`outcomes[i]` is the label of the values of `feature` that lie above i of the cuts, and below the next.

    `labels` are all those that the rule knows, with the one that a sentence leaves to "otherwise" first. The `coding`
    says which values are missing, and how others are read. A missing value gets no label, or else `if_missing`.
    """

    feature: str | None
    cuts: Segments
    outcomes: tuple[Any, ...]
    labels: tuple[Any, ...]
    coding: Coding = PLAIN
    if_missing: Any = None

    @property
    def coded(self) -> Segments:
        """The codes as if they were cuts, so that they can be written in the same way."""
        keys = code_keys(self.coding.codes, self.cuts.scale)
        return Segments(keys, self.cuts.scale, False, np.zeros(len(keys), dtype=bool))


class Switch(NamedTuple):
    """Each value of the column `by` has its own conditions. The value None is for the rows that have none."""

    by: str
    cases: dict[Any, Conditions]
    otherwise: Conditions
    coding: Coding  # of the column `by`
    ranges: Conditions | None = None  # which give the groups, if that column is a number

    @property
    def numbered(self) -> tuple[Conditions, list[Conditions]]:
        """The `ranges` with 1, 2 and so on for their names, and the next for a missing value; and each one's case."""
        assert self.ranges
        names = (*self.ranges.outcomes, None)
        numbers = tuple(range(1, len(names) + 1))
        ranges = self.ranges._replace(
            feature=self.by, outcomes=numbers[:-1], labels=numbers, if_missing=numbers[-1]
        )
        return ranges, [self.cases.get(name, self.otherwise) for name in names]


class Vote(NamedTuple):
    """A whole number from a column: by conditions with such outcomes, or by a mapping from names.

    `if_missing` is None where the rule does not know. Any other name, or any value if there is no cut, gives
    `otherwise`.
    """

    feature: str
    test: Conditions | Mapping[Any, int]
    if_missing: int | None
    coding: Coding
    otherwise: int = 0


class Votes(NamedTuple):
    """The second of the `labels` if the votes add up to `at_least`, and else the first. With None, their total.

    A row with a vote that is not known has no call if that vote would decide it or, if they `are_points`, at all.
    """

    votes: tuple[Vote, ...]
    at_least: int | None
    labels: tuple[Any, ...]
    are_points: bool = False


Tree: TypeAlias = Conditions | Switch | Votes
