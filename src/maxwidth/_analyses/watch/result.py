"""`Watch`: what later rows have shown about a rule's promises."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from maxwidth._analyses.watch.findings import Alarm, Check, Shift
from maxwidth._analyses.watch.page import watch_page
from maxwidth._analyses.watch.sentences import share_text
from maxwidth._base.notice import Notice
from maxwidth._rules.kinds import AnyRule
from maxwidth._rules.saved import json_value
from maxwidth._rules.text import group_text
from maxwidth._show.naming import Naming
from maxwidth._show.page import Page
from maxwidth._show.result import Result

if TYPE_CHECKING:
    import polars


@dataclass(frozen=True, eq=False, repr=False)
class Watch(Result):
    """What later rows have shown about a rule's promises. Printing it gives a summary, and `plot` the control charts.

    Attributes
    ----------
    alarms
        An `Alarm` for each check that broke, the earliest first. It is empty if nothing is shown to be broken.
    checks
        A `Check` for each promise that was watched, which says how much evidence there was.
    shift
        The `Shift` of the readings. It is None unless the rule has one cut and a certificate, with no clusters.
    false_alarm
        The most that the chance can be of an alarm although nothing has changed: 1 - `confidence`, plus the chance that
        each saved promise was wrong from the start.
    clusters, notices
        How many clusters there were, or None; and sentences about anything that deserves a second look.
    """

    __module__ = "maxwidth"
    _tells_labels_apart = True

    rule: AnyRule
    alarms: tuple[Alarm, ...]
    checks: tuple[Check, ...]
    shift: Shift | None
    confidence: float
    false_alarm: float
    clusters: int | None
    notices: tuple[Notice, ...]
    _columns: dict[str, Any]  # those of the table of batches, as `_column` reads them
    _period: str | None
    _labelled: bool
    _roles: Mapping[str, Any] | None = None

    @property
    def table(self) -> "polars.DataFrame":
        """A row for each batch, in order.

        Each check has three columns: its share, its rows, and its evidence so far.
        """
        import polars as pl

        columns = {
            name: pl.Series(self._column(name), nan_to_null=True, strict=False) for name in self._columns
        }
        return pl.DataFrame(columns | {"alarm": columns["alarm"].cast(pl.String)})

    def _column(self, name: str) -> Any:
        """A check keeps only the batches that have its rows: their places, its values there, and a value for the rest.

        The last part says whether the rest carry on the latest value.
        """
        if not isinstance(kept := self._columns[name], tuple):
            return kept
        places, values, otherwise, carried = kept
        which = np.zeros(len(self._columns["batch"]), dtype=np.int64)
        which[places] = np.arange(1, len(places) + 1)
        return np.append(otherwise, values)[np.maximum.accumulate(which) if carried else which]

    def to_dict(self) -> dict[str, Any]:
        every = {name: self._column(name) for name in self._columns}
        columns = {name: own if isinstance(own, list) else own.tolist() for name, own in every.items()}
        rows = zip(*columns.values(), strict=True)
        return {
            "alarms": [one.to_dict() for one in self.alarms],
            "checks": [one.to_dict() for one in self.checks],
            "shift": self.shift and self.shift.to_dict(),
            "confidence": self.confidence,
            "false_alarm": self.false_alarm,
            "clusters": self.clusters,
            "notices": list(self.notices),
            "batches": [
                {
                    name: json_value(cell) if cell == cell else None
                    for name, cell in zip(columns, row, strict=True)
                }
                for row in rows
            ],
            "rule": self.rule.to_dict(),
        }

    def _renamed(self, naming: Naming) -> Self:
        named = super()._renamed(naming)
        parts = dict(zip(_parts_of(self.rule), _parts_of(named.rule), strict=True))
        checks = tuple(replace(one, part=parts.get(one.part, one.part)) for one in self.checks)
        titles = {
            f"{old.title}{ending}": f"{new.title}{ending}"
            for old, new in zip(self.checks, checks, strict=True)
            for ending in ("", " rows", " evidence")
        }
        alarms = []
        for one in self.alarms:
            part = parts.get(one.part, one.part)
            sentence = one.sentence.replace(share_text(one.check, one.part), share_text(one.check, part))
            alarms.append(replace(one, part=part, sentence=sentence))
        columns = {titles.get(name, name): own for name, own in self._columns.items()}
        return replace(named, checks=checks, alarms=tuple(alarms), _columns=columns)

    def _page(self) -> Page:
        return watch_page(self)


def _parts_of(rule: AnyRule) -> list[str | None]:
    """Each `part` that a check on the rule could have."""
    return [
        *(question.name for question in rule._questions),
        *(group_text(str(rule._by), name) for name in rule._groups),
        f"any other {rule._by}",
        *(f"band {name}" for name in rule._band_names),
    ]
