"""`Panel`, the rule on several columns: positive when at least j of k conditions hold."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, Self

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, whole
from maxwidth._base.wording import counted, listed, printable, shown
from maxwidth._columns.coding import Coding
from maxwidth._columns.column import Column
from maxwidth._columns.margin import Margin
from maxwidth._columns.names import Names
from maxwidth._columns.series import columns_of
from maxwidth._migrations.files import FORMAT
from maxwidth._rules.conditions import Votes
from maxwidth._rules.panel_condition import Condition, Held
from maxwidth._rules.prediction import Answers
from maxwidth._rules.saved import check_fields, json_value
from maxwidth._rules.several_columns import SeveralColumnsRule


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Panel(SeveralColumnsRule):
    """A checklist on several columns: a row is positive when it meets at least so many of the conditions.

    It takes a data frame, or a mapping from names to columns, and finds its columns by name. Each condition says
    whether a missing value meets it. A fit cannot learn that for a column with no blanks, so a learned panel gives no
    label to a row whose call depends on a blank there.

    Parameters
    ----------
    conditions
        A list of `Condition`.
    at_least
        How many must hold: 1 for "any limit is exceeded", or all of them. With no conditions, 0 calls every row
        positive and 1 none.
    labels, missing_codes
        As in `Rule`.

    Examples
    --------
    >>> from maxwidth import Condition
    >>> signs = [Condition("rate", at_least=22), Condition("pressure", at_most=100), Condition("alert", one_of=["no"])]
    >>> rule = Panel(signs, at_least=2, labels=("low", "high"))
    >>> print(rule)
    high when at least 2 of these 3 hold, otherwise low:
      [ ] rate >= 22
      [ ] pressure <= 100
      [ ] alert is 'no'
    >>> patient = {"rate": [24], "pressure": [None], "alert": ["no"]}
    >>> rule.predict(patient).tolist(), rule.reasons(patient)
    (['high'], [['rate >= 22', "alert is 'no'"]])
    """

    __module__ = "maxwidth"

    kind = "panel"
    conditions: tuple[Condition, ...]

    def __init__(
        self,
        conditions: Sequence[Condition],
        at_least: int,
        labels: Sequence[Any] = (0, 1),
        missing_codes: Sequence[Any] = (),
    ) -> None:
        if not isinstance(conditions, list | tuple) or not all(
            isinstance(one, Condition) for one in conditions
        ):
            raise InputError(f"conditions must be a list of Condition; got {shown(conditions)}.")
        kinds: dict[str, str] = {}
        for one in conditions:
            kind = "names" if one.one_of is not None else one._cut.scale.kind
            if kinds.setdefault(one.feature, kind) != kind:
                raise InputError(
                    f"The conditions take {shown(one.feature)} for both {kinds[one.feature]} and {kind}."
                )
        vars(self)["conditions"] = tuple(conditions)
        self._set(
            whole("at_least", at_least, min(len(conditions), 1), max(len(conditions), 1)),
            labels,
            missing_codes,
        )

    def width(self, x: Any) -> Any:
        """How many units every reading would have to move for the row's label to change, with the label's sign.

        It is the `at_least`-th largest of the signed distances to the cuts, each in its condition's `unit`. It is
        NaN for a row that has no label.
        """
        return self._answers(columns_of(x, self.features)).widths()

    def met(self, x: Any) -> Array:
        """Whether each row (down) meets each condition (across)."""
        columns = columns_of(x, self.features)
        return self._met(self._read(columns), len(columns[0])).T

    def reasons(self, x: Any) -> list[list[str]]:
        """For each row, the conditions that it meets, in words."""
        texts = list(map(str, self.conditions))
        return [list(compress(texts, row)) for row in self.met(x).tolist()]

    def to_dict(self) -> dict[str, Any]:
        """The saved form, which the manual's reference describes."""
        return {
            "format": FORMAT,
            "kind": self.kind,
            "conditions": [one.to_dict() for one in self.conditions],
            "at_least": self.at_least,
            "labels": list(map(json_value, self.labels)),
            "missing_codes": list(self.missing_codes),
            "read_as": self._saved_codings(),
        }

    @classmethod
    def _from_dict(cls, saved: dict[str, Any]) -> Self:
        check_fields(
            saved, ("format", "kind", "conditions", "at_least", "labels"), ("missing_codes", "read_as")
        )
        listing = saved["conditions"]
        conditions = list(map(Condition._from_dict, listing)) if isinstance(listing, list) else listing
        panel = cls(conditions, saved["at_least"], saved["labels"], saved.get("missing_codes", ()))
        return panel._read_as_saved(saved)

    @property
    def _tests(self) -> tuple[Condition, ...]:
        return self.conditions

    def _has_no_blanks(self, feature: str, coding: Coding) -> bool:
        return coding.complete and not any(one.missing for one in self._on(feature))

    @property
    def _conditions(self) -> Votes:
        votes = tuple(one._test(self._codings[one.feature]) for one in self.conditions)
        return Votes(votes, self.at_least, self.labels)

    def _met(self, cells: Mapping[str, Column | Names], rows: int) -> Array:
        held = [one._held(cells[one.feature], Margin()).met for one in self.conditions]
        return np.array(held, dtype=bool).reshape(len(held), rows)

    @property
    def _cuts_each(self) -> tuple[int, ...]:
        """A set of categories is as many ranges, in their alphabetical order."""
        return tuple(2 * len(one.one_of or ()) or 1 for one in self.conditions)

    def _has_no_call(self, cells: Mapping[str, Any], whole: Callable[[Any], Any], zero: Any) -> Any:
        """Whether a row's call depends on a blank in a column that had none in the fit.

        It works on arrays and on an engine's expressions. `whole` makes a truth value a number.
        """
        met, open_ = zero, zero
        for one in self.conditions:
            met = met + whole(one._held(cells[one.feature], Margin()).met)
            if self._codings[one.feature].complete:
                open_ = open_ + whole(cells[one.feature].absent())
        return (met < self.at_least) & (met + open_ >= self.at_least)

    def _no_call_text(self, rows: int) -> str:
        complete = listed([name for name, coding in self._codings.items() if coding.complete])
        return (
            f"There is no call for {counted(rows, 'row')}, where it depends on a blank in a column that had none in "
            f"the fit ({complete})."
        )

    def _flags(
        self, cells: Mapping[str, Any], margins: Mapping[str, Margin], whole: Callable[[Any], Any], zero: Any
    ) -> Held:
        held = [one._held(cells[one.feature], margins.get(one.feature, Margin())) for one in self.conditions]
        return Held(*(sum((whole(one[way]) for one in held), zero) >= self.at_least for way in range(3)))

    def _widths(self, cells: Mapping[str, Any], calls: Array) -> Array:
        if not self.conditions:
            return np.full(len(calls), -np.inf if self.at_least else np.inf)
        each = np.array([one._widths(cells[one.feature]) for one in self.conditions])
        for own, one in zip(each, self.conditions, strict=True):
            # A blank that the fit never saw may lie on the side that would change the call.
            if self._codings[one.feature].complete:
                own[cells[one.feature].absent() & (calls == 0)] = np.inf
        return np.sort(each, axis=0)[-self.at_least]

    def _reasons(self, answers: Answers) -> list[tuple[str, Array]]:
        return list(zip(map(str, self.conditions), self._met(answers.cells, len(answers.calls)), strict=True))

    def __str__(self) -> str:
        negative, positive = (printable(str(label)) for label in self.labels)
        if len(self.conditions) < 2:
            return self._sentence()
        head = f"{positive} when {self._how_many()}, otherwise {negative}:"
        return "\n  [ ] ".join([head, *map(str, self.conditions)])

    def _sentence(self) -> str:
        negative, positive = self.labels
        if not self.conditions:
            return printable(f"always {negative if self.at_least else positive}")
        return printable(f"{positive} when {self._test_text()}, otherwise {negative}")

    def _test_text(self) -> str:
        texts = "; ".join(map(str, self.conditions))
        if len(self.conditions) > 1:
            return f"{self._how_many()} ({texts})"
        return texts or ("never" if self.at_least else "always")

    def _how_many(self) -> str:
        size = len(self.conditions)
        if self.at_least == size:
            return "both of these hold" if size == 2 else f"all {size} of these hold"
        if self.at_least == 1:
            return f"any of these {size} holds"
        return f"at least {self.at_least} of these {size} hold"
