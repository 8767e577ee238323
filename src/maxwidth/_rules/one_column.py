"""What the kinds of rule that cut a single column share."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._columns.coded import read_coded
from maxwidth._columns.codes import Codes, read_codes
from maxwidth._columns.coding import Coding
from maxwidth._columns.column import Column
from maxwidth._columns.labels import python_label
from maxwidth._columns.scale import Scale
from maxwidth._columns.series import is_missing
from maxwidth._migrations.pickles import upgraded_rule
from maxwidth._rules.conditions import Conditions
from maxwidth._rules.kind import ColumnUse, RuleKind
from maxwidth._rules.prediction import REFUSE, Answers, labelled, lazy_sum, signed_widths
from maxwidth._rules.segments import Segments


@dataclass(frozen=True, eq=False, init=False, repr=False)
class OneColumnRule(RuleKind):
    _segments: Segments
    labels: tuple[Any, ...]
    feature: str | None
    _coding: Coding

    def _set(
        self, segments: Segments, labels: tuple[Any, ...], feature: Any, codes: Any, **more: Any
    ) -> None:
        if feature is not None and not isinstance(feature, str):
            raise InputError(f"feature must be a text or None; got {shown(feature)}.")
        coding = codes if isinstance(codes, Coding) else Coding(read_codes(codes))
        vars(self).update(_segments=segments, labels=labels, feature=feature, _coding=coding, **more)

    @property
    def missing_codes(self) -> Codes:
        return self._coding.codes

    @property
    def cuts(self) -> Array:
        """The cuts, read-only: float64, or the type of the large integers, times or durations."""
        cuts = self._segments.scale.user_values(self._segments.keys).view()
        cuts.flags.writeable = False
        return cuts

    @property
    def equal(self) -> tuple[str, ...]:
        return self._segments.equal

    @property
    @abstractmethod
    def _conditions(self) -> Conditions: ...

    @property
    def _uses(self) -> tuple[ColumnUse, ...]:
        return (ColumnUse(self.feature, (self._segments,), self._coding),)

    def predict(self, x: Any, *, missing: Any = REFUSE) -> Any:
        """The label of each value, or of a single one.

        A missing value, or one of the `missing_codes`, is an error, unless `missing` gives what to return for it.
        """
        labels = self._predict(self._read(x), missing)
        return python_label(labels[0]) if is_single(x) else labels

    def width(self, x: Any) -> Any:
        """Each value's distance to the nearest cut. For a `Rule` it is negative where the label is the negative one.

        It is infinite when there are no cuts, and NaN for a missing value. Times and durations get a
        `numpy.timedelta64` (NaT if missing) as long as there is a cut.
        """
        widths = self._widths(self._read(x))
        return widths[0] if is_single(x) else widths

    @abstractmethod
    def _calls(self, column: Column) -> Array:
        """The place of each value's label among the `labels`. That of a missing value means nothing."""

    def _predict(self, column: Column, missing: Any) -> Array:
        return labelled(np.where(column.absent(), -1, self._calls(column)), self.labels, missing)

    def _widths(self, column: Column) -> Array:
        return signed_widths(self._segments, column)

    def _answers(self, columns: Sequence[Any]) -> Answers:
        column = self._read(columns[0])
        calls = np.where(column.absent(), -1, self._calls(column))
        return Answers(calls, lambda: self._widths(column), {str(self.feature): column})

    def _lazy_call(self, cells: Mapping[str, Any], whole: Callable[[Any], Any], zero: Any) -> Any:
        values = cells[str(self.feature)]
        return (self._lazy_place(values, whole, zero) + 1) * whole(values.present) - 1

    def _lazy_place(self, values: Any, whole: Callable[[Any], Any], zero: Any) -> Any:
        """As `_lazy_call`, except that the answer for a missing value means nothing."""
        edges = self._segments.cut_edges(values.scale).tolist()
        places = list(map(self._classes.index, self._conditions.outcomes))[-len(edges) - 1 :]
        steps = [
            whole(values.above(edge)) * (above - below)
            for edge, (below, above) in zip(edges, pairwise(places), strict=True)
        ]
        return lazy_sum(steps or [zero]) + places[0]

    def _with_codes(self, codes: Sequence[Codes]) -> Self:
        return self._from_dict(self.to_dict() | {"missing_codes": [*self.missing_codes, *codes[0]]})

    def _read(self, x: Any) -> Column:
        values = [x[()] if isinstance(x, np.ndarray) else x] if is_single(x) else x
        column = read_coded(values, "x", self._coding)
        self._coding.check_unit(column.keys, self._segments.keys, self.feature or "x")
        return column

    def __hash__(self) -> int:
        return hash(tuple(self._segments.keys.tolist()))

    def __getstate__(self) -> dict[str, Any]:
        """Plain data, so that a pickle names no private class."""
        return vars(self) | {"_segments": asdict(self._segments), "_coding": self._coding.to_dict()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        cuts = state["_segments"]
        coding = Coding.from_dict(upgraded_rule(state)["_coding"]).with_codes(state.pop("missing_codes", ()))
        vars(self).update(
            state, _segments=Segments(**cuts | {"scale": Scale(**cuts["scale"])}), _coding=coding
        )


def usable_labels(labels: Any) -> tuple[Any, ...]:
    """The labels as Python values. The result is empty unless they are a list of single values, none missing."""
    found = tuple(map(python_label, labels)) if isinstance(labels, list | tuple | np.ndarray) else ()
    return () if any(isinstance(label, list | dict) or is_missing(label) for label in found) else found


def is_single(x: Any) -> bool:
    return isinstance(x, str) or not hasattr(x, "__iter__") or getattr(x, "ndim", 1) == 0
