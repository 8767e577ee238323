"""`Panel`, the rule on several columns: positive when at least j of k conditions hold."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass
from itertools import compress
from typing import Any, Self

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, whole
from maxwidth._base.wording import counted, listed, printable, shown
from maxwidth._columns.codes import Codes, read_coded
from maxwidth._columns.column import Column
from maxwidth._columns.margin import Margin
from maxwidth._columns.names import Names, read_either, read_names
from maxwidth._columns.series import check_same_index, columns_of
from maxwidth._rules.conditions import Votes
from maxwidth._rules.cuts import Rule
from maxwidth._rules.kind import ColumnUse, RuleKind
from maxwidth._rules.panel_condition import Condition
from maxwidth._rules.prediction import REFUSE, Answers, labelled
from maxwidth._rules.saved import FORMAT, check_fields, json_value


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Panel(RuleKind):
    """A checklist on several columns: a row is positive when it meets at least so many of the conditions.

    It takes a data frame, or a mapping from names to columns, and finds its columns by name. Each condition says
    whether a missing value meets it, so every row gets a label.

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
    at_least: int
    labels: tuple[Any, Any]
    missing_codes: Codes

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
            if (
                kinds.setdefault(
                    one.feature, kind := "names" if one.one_of is not None else one._cut.scale.kind
                )
                != kind
            ):
                raise InputError(
                    f"The conditions take {shown(one.feature)} for both {kinds[one.feature]} and {kind}."
                )
        at_least = whole("at_least", at_least, min(len(conditions), 1), max(len(conditions), 1))
        plain = Rule([], False, labels, missing_codes=missing_codes)
        vars(self).update(
            conditions=tuple(conditions),
            at_least=at_least,
            labels=plain.labels,
            missing_codes=plain.missing_codes,
        )

    def predict(self, x: Any, *, missing: Any = REFUSE) -> Any:
        """The label of each row. `missing` has no effect, since no row lacks one."""
        return labelled(self._answers(columns_of(x, self.features)).calls, self.labels, REFUSE)

    def width(self, x: Any) -> Any:
        """How many units every reading would have to move for the row's label to change, with the label's sign.

        It is the `at_least`-th largest of the signed distances to the cuts, each in its condition's `unit`.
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

    def unseen(self, x: Any) -> dict[str, int]:
        """For each column of categories, how many rows have one that the fit never saw. Those meet no set."""
        return {
            name: int(rows.sum())
            for name, rows in self._unseen(self._read(columns_of(x, self.features))).items()
        }

    def to_dict(self) -> dict[str, Any]:
        """The saved form, which the manual's reference describes."""
        return {
            "format": FORMAT,
            "kind": self.kind,
            "conditions": [one.to_dict() for one in self.conditions],
            "at_least": self.at_least,
            "labels": list(map(json_value, self.labels)),
            "missing_codes": list(self.missing_codes),
        }

    @classmethod
    def _from_dict(cls, saved: dict[str, Any]) -> Self:
        check_fields(saved, ("format", "kind", "conditions", "at_least", "labels"), ("missing_codes",))
        listing = saved["conditions"]
        conditions = list(map(Condition._from_dict, listing)) if isinstance(listing, list) else listing
        return cls(conditions, saved["at_least"], saved["labels"], saved.get("missing_codes", ()))

    @property
    def _conditions(self) -> Votes:
        return Votes(
            tuple(one._test(self.missing_codes) for one in self.conditions), self.at_least, self.labels
        )

    @property
    def _uses(self) -> tuple[ColumnUse, ...]:
        uses: dict[str, ColumnUse] = {}
        for one in self.conditions:
            name, cuts, names = uses.get(one.feature, ColumnUse(one.feature))
            uses[one.feature] = ColumnUse(
                name,
                (*cuts, one._cut) if one.one_of is None else (),
                (*names, *(one.one_of or ()), *one.others),
            )
        return tuple(uses.values())

    def _read(self, columns: Sequence[Any]) -> dict[str, Column | Names]:
        named = dict(zip(map(shown, self.features), columns, strict=False))
        for name, column in named.items():
            if isinstance(column, str) or not isinstance(column, Sized):
                raise InputError(f"Column {name} must be a list, even for one row; got {shown(column)}.")
        if len({len(column) for column in columns}) > 1:
            raise InputError(
                f"The columns must have the same length; got {listed([len(one) for one in columns])}."
            )
        check_same_index(**named)
        return {
            str(use.name): read_as(use, data, self.missing_codes)
            for use, data in zip(self._uses, columns, strict=False)
        }

    def _met(self, cells: Mapping[str, Column | Names], rows: int) -> Array:
        held = [one._held(cells[one.feature], Margin()).met for one in self.conditions]
        return np.array(held, dtype=bool).reshape(len(held), rows)

    def _unseen(self, cells: Mapping[str, Any]) -> dict[str, Any]:
        knowing = {one.feature for one in self.conditions if one.others}
        uses = ((str(use.name), use.names) for use in self._uses if use.name in knowing)
        return {name: ~cells[name].absent() & ~cells[name].is_one_of(known) for name, known in uses}

    def _answers(self, columns: Sequence[Any]) -> Answers:
        cells, rows = self._read(columns), len(columns[0])

        def widths() -> Array:
            if not self.conditions:
                return np.full(rows, -np.inf if self.at_least else np.inf)
            return (
                np.sort([one._widths(cells[one.feature]) for one in self.conditions], axis=0)[-self.at_least]
                + 0.0
            )

        return Answers((self._met(cells, rows).sum(axis=0) >= self.at_least).astype(np.int64), widths)

    def __str__(self) -> str:
        negative, positive = (printable(str(label)) for label in self.labels)
        if len(self.conditions) < 2:
            return self._sentence()
        head = f"{positive} when {self._how_many()}, otherwise {negative}:"
        return "\n  [ ] ".join([head, *map(str, self.conditions)])

    def __repr__(self) -> str:
        return f"<Panel: {self._sentence()}>"

    def _sentence(self) -> str:
        negative, positive = self.labels
        return printable(
            f"{positive} when {self._test_text()}, otherwise {negative}"
            if self.conditions
            else f"always {self.labels[not self.at_least]}"
        )

    def _test_text(self) -> str:
        texts = "; ".join(map(str, self.conditions))
        return (
            f"{self._how_many()} ({texts})"
            if len(self.conditions) > 1
            else texts or ("never" if self.at_least else "always")
        )

    def _how_many(self) -> str:
        size = len(self.conditions)
        if self.at_least == size:
            return "both of these hold" if size == 2 else f"all {size} of these hold"
        return (
            f"any of these {size} holds"
            if self.at_least == 1
            else f"at least {self.at_least} of these {size} hold"
        )


def read_as(use: ColumnUse, data: Any, codes: Codes) -> Column | Names:
    if not use.cuts:
        return read_names(data)
    if not any(len(cut.keys) for cut in use.cuts):
        return read_either(data, str(use.name), codes)
    column, scale = read_coded(data, f"Column {shown(use.name)}", codes), use.cuts[0].scale
    unknown = column.scale.kind != scale.kind and column.absent().all()  # so that its type says nothing
    return (
        Column(
            scale.as_keys(np.full(len(column.keys), np.nan if scale.is_float else 0)), scale, column.absent()
        )
        if unknown
        else column
    )


def unseen_notices(unseen: Mapping[str, int]) -> list[str]:
    return [
        f"Column {shown(name)} has a category that the fit never saw in {counted(rows, 'row')}. It meets no set. If it "
        "is another spelling of a known one, correct it."
        for name, rows in unseen.items()
        if rows
    ]
