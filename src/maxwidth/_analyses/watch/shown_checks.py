"""What a watch's tables and charts share: which checks they show, and a promise in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from maxwidth._analyses.watch.findings import Check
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
    return ends_text(check.low, check.high, "at least", "at most")


def ends_text(low: float | None, high: float | None, before_low: str, before_high: str) -> str:
    ends = []
    if low is not None:
        ends.append(f"{before_low} {percent(low, 'down')}")
    if high is not None:
        ends.append(f"{before_high} {percent(high, 'up')}")
    return " or ".join(ends)
