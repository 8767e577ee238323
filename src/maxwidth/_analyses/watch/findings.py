"""What a watch finds: how each check stands, its alarms, and the shift of the readings."""

from dataclasses import dataclass, fields
from typing import Any

from maxwidth._rules.saved import json_value


class _Plain:
    def to_dict(self: Any) -> dict[str, Any]:
        return {one.name: json_value(getattr(self, one.name)) for one in fields(self)}


@dataclass(frozen=True)
class Check(_Plain):
    """One promise, and how much the rows have said about it.

    Attributes
    ----------
    name
        "sensitivity", "specificity", "ppv", "npv", "error", "flagged", "repeated", "missing" or "uncalled"; or a
        band's "risk", or its "share" of the rows; the share "accepted", or "wrong" among those; or the mean "cost".
    part
        The group, the band or the boundary between classes that it is about. It is None for a plain rule.
    low, high
        The share was promised to lie between these. None is an open end.
    rows, observed
        How many rows, or clusters, the share is of, and its value in them all.
    alarm_below, alarm_above
        On so many rows, an `observed` beyond these would certainly have raised an alarm. None if none would.
    evidence
        The most that was reached, as a part of what an alarm takes. It stops at 1.
    active
        Whether it is in force now. The share flagged is not, where it only stands in for labels and the latest batch
        has them all. Nor is a figure that is biased because labels follow the call; its `observed` is then None.
    """

    __module__ = "maxwidth"

    name: str
    part: str | None
    low: float | None
    high: float | None
    rows: int
    observed: float | None
    alarm_below: float | None
    alarm_above: float | None
    evidence: float
    active: bool

    @property
    def title(self) -> str:
        """Its name in the table of batches."""
        return self.name if self.part is None else f"{self.name} ({self.part})"


@dataclass(frozen=True)
class Alarm(_Plain):
    """A promise that was shown to be broken. Printing it gives its `sentence`, which also says what to do.

    Attributes
    ----------
    check, part
        The `name` and the `part` of its `Check`.
    batch, began
        The batch in which it was first shown, and an estimate of the one in which it began.
    promised, observed
        The bound that was passed, and the share from `began` to `batch`.
    """

    __module__ = "maxwidth"

    check: str
    part: str | None
    batch: Any
    began: Any
    promised: float
    observed: float
    sentence: str

    def __str__(self) -> str:
        return self.sentence


@dataclass(frozen=True)
class Shift(_Plain):
    """How far the latest readings seem to have moved. It is an estimate, which a change of prevalence also moves.

    Attributes
    ----------
    distance
        From the cut to the value that now flags the old share. It is a duration for a rule on times.
    margin
        The one that the rule was certified with, or None.
    since, rows
        The batch in which it most likely began, and how many of the latest readings the distance rests on.
    """

    __module__ = "maxwidth"

    distance: Any
    margin: Any
    since: Any
    rows: int
