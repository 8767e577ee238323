"""`RiskRule`, the bands of one measurement that sort rows by their risk of a yes/no outcome."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, real
from maxwidth._base.wording import listed, printable, shown
from maxwidth._columns.coding import Coding
from maxwidth._columns.column import Column
from maxwidth._columns.labels import python_label
from maxwidth._columns.scale import Scale
from maxwidth._rules.bands import Bands
from maxwidth._rules.conditions import Conditions
from maxwidth._rules.cuts import read_pair
from maxwidth._rules.kind import Question
from maxwidth._rules.one_column import is_single, usable_labels
from maxwidth._rules.prediction import Answers, labelled, lazy_sum
from maxwidth._rules.saved import check_fields, json_value
from maxwidth._rules.segments import Segments
from maxwidth._rules.text import condition_text, rule_text

_OWN_FIELDS = ("outcomes", "if_missing", "risks")


class RiskRule(Bands):
    """`Bands` that sort rows by their risk of a yes/no outcome, as `risk_bands` gives them. `predict` gives the band.

    Parameters
    ----------
    cuts, labels, feature, equal, missing_codes
        As in `Bands`.
    order
        The bands, the lowest risk first.
    outcomes
        The negative and the positive label of the outcome.
    if_missing
        The name of a band for the rows that have no value. With None, they get no band.
    risks
        The risk in each band of the `order`, and then in that for missing values. Any may be None.

    Examples
    --------
    >>> rule = RiskRule([10], ["A", "B"], "debt", if_missing="missing", risks=[0.1, 0.4, 0.2])
    >>> rule.predict([3, None]).tolist(), rule.risk([3, 30]).tolist()
    (['A', 'missing'], [0.1, 0.4])
    """

    __module__ = "maxwidth"

    kind = "risk_bands"
    _saves_labels_as = ("outcomes",)
    outcomes: tuple[Any, Any]
    if_missing: Any
    risks: tuple[float | None, ...] | None

    def __init__(
        self,
        cuts: Any,
        labels: Sequence[Any],
        feature: str | None = None,
        equal: Sequence[str] | None = None,
        order: Sequence[Any] | None = None,
        missing_codes: Sequence[Any] | Coding = (),
        *,
        outcomes: Sequence[Any] = (0, 1),
        if_missing: Any = None,
        risks: Sequence[float | None] | None = None,
    ) -> None:
        super().__init__(cuts, labels, feature, equal, order, missing_codes)
        if if_missing is not None and (not usable_labels([if_missing]) or if_missing in self.order):
            raise InputError(f"if_missing must be the name of a band of its own; got {shown(if_missing)}.")
        vars(self).update(outcomes=read_pair("outcomes", outcomes), if_missing=python_label(if_missing))
        vars(self)["risks"] = _read_risks(risks, len(self._band_names))

    def risk(self, x: Any) -> Any:
        """The risk in each value's band, or NaN where that is not known. It is an estimate, with no guarantee."""
        risks = self._added(self._answers([x]))["risk"]
        return risks[0] if is_single(x) else risks

    def to_dict(self) -> dict[str, Any]:
        """The saved form, which the manual's reference describes."""
        return super().to_dict() | {
            "kind": self.kind,
            "outcomes": list(map(json_value, self.outcomes)),
            "if_missing": json_value(self.if_missing),
            "risks": self.risks and list(self.risks),
        }

    @classmethod
    def _from_dict(cls, saved: dict[str, Any]) -> Self:
        check_fields(saved, _OWN_FIELDS, list(saved))
        bands = Bands._from_dict({name: one for name, one in saved.items() if name not in _OWN_FIELDS})
        return cls._of(bands, **{name: saved[name] for name in _OWN_FIELDS})

    @classmethod
    def _of(cls, bands: Bands, **own: Any) -> Self:
        return cls(
            bands._segments,
            bands.labels,
            bands.feature,
            order=bands.order,
            missing_codes=bands._coding,
            **own,
        )

    @property
    def _conditions(self) -> Conditions:
        plain = super()._conditions
        if self.if_missing is None:
            return plain
        return plain._replace(labels=(*plain.labels, self.if_missing), if_missing=self.if_missing)

    @property
    def _classes(self) -> tuple[Any, ...]:
        return self.outcomes

    @property
    def _two_classes(self) -> tuple[Any, Any]:
        return self.outcomes

    @property
    def _questions(self) -> list[Question]:
        return []

    @property
    def _predictions(self) -> tuple[Any, ...]:
        return self._band_names

    def _predict(self, column: Column, missing: Any) -> Array:
        return labelled(self._places(column), self._band_names, missing)

    def _places(self, column: Column) -> Array:
        """Of each value's band among the `_band_names`, or -1 for none."""
        places: Array = np.array(list(map(self.order.index, self.labels)))[self._calls(column)]
        places[column.absent()] = -1 if self.if_missing is None else len(self.order)
        return places

    def _answers(self, columns: Sequence[Any]) -> Answers:
        column = self._read(columns[0])
        return Answers(self._places(column), lambda: self._widths(column), {str(self.feature): column})

    def _class_places(self, calls: Array) -> Array:
        """A band is no call of either class."""
        return np.minimum(calls, 0)

    def _lazy_call(self, cells: Mapping[str, Any], whole: Callable[[Any], Any], zero: Any) -> Any:
        return zero - whole(self._has_no_call(cells, whole, zero))

    def _has_no_call(self, cells: Mapping[str, Any], whole: Callable[[Any], Any], zero: Any) -> Any:
        [values] = cells.values()
        absent = values.absent()
        return absent if self.if_missing is None else absent & ~absent

    @property
    def _added_names(self) -> tuple[str, ...]:
        return ("risk",) if self.risks else ()

    def _added(self, answers: Answers) -> dict[str, Array]:
        risks = self.risks or [None] * len(self._band_names)
        return {"risk": np.array([*risks, None], dtype=float)[answers.calls]}

    @property
    def _band_names(self) -> tuple[Any, ...]:
        return self.order if self.if_missing is None else (*self.order, self.if_missing)

    @property
    def _bands_blanks(self) -> bool:
        return self.if_missing is not None

    @property
    def _band_levels(self) -> tuple[int, ...]:
        return tuple(range(len(self._band_names) + 1))

    def _level(self, cells: Mapping[str, Any], whole: Callable[[Any], Any], zero: Any) -> Any:
        [values] = cells.values()
        if isinstance(values, Column):
            return self._places(values).clip(0)
        edges = self._segments.cut_edges(values.scale).tolist()
        places = list(map(self.order.index, self.labels))[-len(edges) - 1 :]
        steps = [
            whole(values.above(edge)) * (above - below)
            for edge, (below, above) in zip(edges, pairwise(places), strict=True)
        ]
        if self.if_missing is not None:
            steps.append(whole(values.absent()) * (len(self.order) - places[0]))
        return lazy_sum([zero, *steps]) + places[0]

    def _band_text(self, band: Any) -> str:
        """Which values are in a band."""
        name = self.feature or "x"
        if band not in self.order:
            return printable(f"{name} is missing")
        if levels := self._levels_in(band):
            return printable(f"{name} is {'one of ' if len(levels) > 1 else ''}{listed(levels, len(levels))}")
        if len(self._segments.keys) and band in self.labels:
            return printable(condition_text(self._conditions, band))
        return printable(f"{name} has any value") if band in self.labels else "never"

    def _levels_in(self, band: Any) -> list[str]:
        """Those of an ordered category that are in a band."""
        if not (levels := self._coding.levels):
            return []
        places = self._places(Column(np.arange(len(levels), dtype=np.float64), Scale()))
        return [level for level, place in zip(levels, places, strict=True) if self.order[place] == band]

    def _band_cuts(self, band: Any) -> Segments:
        """The yes/no rule that flags the values of one band."""
        own = self._segments
        inside = np.array([label == band for label in self.labels])
        kept = inside[1:] != inside[:-1]
        return Segments(own.keys[kept], own.scale, bool(inside[0]), own.equal_above[kept])

    def __str__(self) -> str:
        text = rule_text(super()._conditions)
        if self.if_missing is None:
            return text
        return printable(f"{self.if_missing} when {self.feature or 'x'} is missing, {text}")


def read_risk(risk: Any) -> float:
    if not 0 <= (number := real("A risk", risk)) <= 1:
        raise InputError(f"A risk must lie from 0 to 1; got {number:g}.")
    return number


def _read_risks(risks: Any, bands: int) -> tuple[float | None, ...] | None:
    if risks is None:
        return None
    if not isinstance(risks, list | tuple | np.ndarray) or len(risks) != bands:
        raise InputError(f"risks must list one for each of the {bands} bands; got {shown(risks)}.")
    return tuple(None if risk is None else read_risk(risk) for risk in risks)
