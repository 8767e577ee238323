"""What a watch's tables and charts share: which checks they show, and a promise in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from maxwidth._analyses.watch.findings import Check
from maxwidth._analyses.watch.sentences import value_text
from maxwidth._base.percent import percent

if TYPE_CHECKING:
    from maxwidth._analyses.watch.result import Watch


_MOST_CHARTS = 8


def charted(seen: Watch) -> list[Check]:
    """In their own order, unless there are too many: then those with the most evidence."""
    if len(seen.checks) <= _MOST_CHARTS:
        return list(seen.checks)
    return sorted(seen.checks, key=lambda one: -one.evidence)[:_MOST_CHARTS]


def promise_text(check: Check) -> str:
    if check.low is not None and check.high is not None:
        return f"{percent(check.low, 'down')} to {percent(check.high, 'up')}"
    return _ends_text(check.name, check.low, check.high, "at least", "at most")


def sure_alarm_text(check: Check) -> str:
    """It is empty if there are too few rows for any."""
    return _ends_text(check.name, check.alarm_below, check.alarm_above, "below", "above")


def _ends_text(name: str, low: float | None, high: float | None, before_low: str, before_high: str) -> str:
    ends = []
    if low is not None:
        ends.append(f"{before_low} {value_text(name, low, 'down')}")
    if high is not None:
        ends.append(f"{before_high} {value_text(name, high, 'up')}")
    return " or ".join(ends)
