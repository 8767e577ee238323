"""`Abstention`: when a model may answer alone, with the evidence."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from maxwidth._analyses.abstain.page import abstention_page
from maxwidth._base.notice import Notice
from maxwidth._columns.scale import Scale
from maxwidth._evidence.figure import Figure
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.cuts import Rule
from maxwidth._rules.saved import json_value
from maxwidth._show.page import Page
from maxwidth._show.result import Result
from maxwidth._tally.tally import Tally


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Abstention(Result):
    """A rule that accepts a model's answer or defers it, with a guarantee on the error among those that it accepts.

    Attributes
    ----------
    rule
        A `Rule` on the score or, with `by`, a `GroupRule`. Its labels are "defer" and "accept".
    error, accepted
        A `Figure` each: the share of the accepted answers that are wrong, with an upper bound; and the share of all the
        answers that are accepted, with a lower one.
    counts
        How many answers were "accepted_right", "accepted_wrong", "deferred_right" and "deferred_wrong".
    classes
        With `by`, the same counts for each class.
    max_error
        The target. It is None for a rule that was given.
    confidence, clusters, missing, notices, broken
        As in the other results.
    """

    __module__ = "maxwidth"
    _deploys = True

    rule: Rule | GroupRule
    error: Figure
    accepted: Figure
    counts: dict[str, int]
    classes: dict[Any, dict[str, int]]
    max_error: float | None
    confidence: float
    clusters: int | None
    missing: int
    notices: tuple[Notice, ...]
    broken: tuple[str, ...] = ()
    _tally: Tally  # of the scores, with the right answers as positives
    _scale: Scale
    _seed: int = 0
    _roles: Mapping[str, Any] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        saved = {
            "rule": self.rule.to_dict(),
            "error": self.error.to_dict(),
            "accepted": self.accepted.to_dict(),
            "counts": self.counts,
            "classes": [{"class": json_value(name), **own} for name, own in self.classes.items()],
            **{name: getattr(self, name) for name in ("max_error", "confidence", "clusters", "missing")},
            "notices": list(self.notices),
            "roles": dict(self._roles),
        }
        return saved | ({"broken": list(self.broken)} if self.broken else {})

    def _page(self) -> Page:
        return abstention_page(self)
