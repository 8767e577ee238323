"""`Grades`: a rule for ordered classes, with its evidence."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from maxwidth._analyses.grades.page import grades_page
from maxwidth._base.compiled import Array
from maxwidth._base.notice import Notice
from maxwidth._columns.scale import Scale
from maxwidth._evidence.certificate import Certificate
from maxwidth._fit.options import Options
from maxwidth._rules.bands import Bands
from maxwidth._rules.saved import json_value
from maxwidth._show.page import Page
from maxwidth._show.result import Result
from maxwidth._tally.tally import Tally


@dataclass(frozen=True, eq=False, repr=False)
class Grades(Result):
    """A rule for ordered classes, with the evidence for each of its boundaries.

    Attributes
    ----------
    rule
        The `Bands`.
    boundaries
        For each class but the first, the `Certificate` of the question "is it this class, or a later one?".
    table
        The rows by their true class (down) and their call (across), each in the `order` of the classes.
    notices
        Sentences about anything that deserves a second look.
    """

    __module__ = "maxwidth"
    _tells_labels_apart = True
    _hold_labels = ("boundaries",)
    _deploys = True

    rule: Bands
    boundaries: dict[Any, Certificate]
    table: Array
    notices: tuple[Notice, ...]
    _tally: Tally
    _scale: Scale
    _profiles: Array  # each class's rows in each cell of the tally
    _options: Options | None  # None for a rule that was given
    _roles: Mapping[str, Any] | None = None

    @property
    def order(self) -> tuple[Any, ...]:
        return self.rule.order

    def to_dict(self) -> dict[str, Any]:
        return {
            "rule": self.rule.to_dict(),
            "order": list(map(json_value, self.order)),
            "boundaries": [
                {"class": json_value(label), "certificate": one.to_dict()}
                for label, one in self.boundaries.items()
            ],
            "table": self.table.tolist(),
            "notices": list(self.notices),
            "roles": dict(self._roles or {}),
        }

    def _page(self) -> Page:
        return grades_page(self)
