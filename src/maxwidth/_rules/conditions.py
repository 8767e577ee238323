"""What a rule tests, in the one form from which its sentence and all its exports are written."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from maxwidth._columns.codes import code_keys
from maxwidth._columns.coding import PLAIN, Coding
from maxwidth._rules.segments import Segments


class Conditions(NamedTuple):
    """`outcomes[i]` is the label of the values of `feature` that lie above i of the cuts, and below the next.

    `labels` are all those that the rule knows, with the one that a sentence leaves to "otherwise" first. The `coding`
    says which values are missing, and how others are read.
    """

    feature: str | None
    cuts: Segments
    outcomes: tuple[Any, ...]
    labels: tuple[Any, ...]
    coding: Coding = PLAIN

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


class Vote(NamedTuple):
    """1 or 0 from a column: by conditions with those outcomes, or by whether it holds one of some names.

    `if_missing` is None where the rule does not know. A row then has no call, if this vote would decide it.
    """

    feature: str
    test: Conditions | tuple[Any, ...]
    if_missing: bool | None
    coding: Coding


class Votes(NamedTuple):
    """The second of the `labels` if the votes add up to `at_least`, and else the first."""

    votes: tuple[Vote, ...]
    at_least: int
    labels: tuple[Any, Any]


Tree: TypeAlias = Conditions | Switch | Votes
