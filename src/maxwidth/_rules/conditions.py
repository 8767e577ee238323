"""What a rule tests, in the one form from which its sentence and all its exports are written."""

from typing import Any, NamedTuple

from maxwidth._rules.segments import Segments


class Conditions(NamedTuple):
    """`outcomes[i]` is the label of the values of `feature` that lie above i of the cuts, and below the next.

    `labels` are all those that the rule knows, with the one that a sentence leaves to "otherwise" first.
    """

    feature: str | None
    cuts: Segments
    outcomes: tuple[Any, ...]
    labels: tuple[Any, ...]
