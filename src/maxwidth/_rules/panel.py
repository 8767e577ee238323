"""`Panel`, the rule on several columns: positive when at least j of k conditions hold."""

from collections.abc import Callable, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, Self

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, whole
from maxwidth._base.notice import Notice
from maxwidth._base.wording import counted, listed, printable, shown
from maxwidth._columns.coded import read_coded
from maxwidth._columns.codes import Codes
from maxwidth._columns.coding import PLAIN, Coding
from maxwidth._columns.column import Column
from maxwidth._columns.margin import Margin
from maxwidth._columns.names import Names, read_either, read_names
from maxwidth._columns.series import check_same_index, columns_of
from maxwidth._migrations.files import FORMAT
from maxwidth._rules.conditions import Votes
from maxwidth._rules.cuts import Rule
from maxwidth._rules.kind import ColumnUse, RuleKind
from maxwidth._rules.panel_condition import Condition
from maxwidth._rules.prediction import REFUSE, Answers, labelled
from maxwidth._rules.saved import check_fields, json_value


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Panel(RuleKind):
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
    _calls_blanks = True
    _names_its_columns = True
    _gives_reasons = True
    conditions: tuple[Condition, ...]
    at_least: int
    labels: tuple[Any, Any]
    missing_codes: Codes  # for every column
    _codings: dict[str, Coding]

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
        at_least = whole("at_least", at_least, min(len(conditions), 1), max(len(conditions), 1))
        plain = Rule([], False, labels, missing_codes=missing_codes)
        vars(self).update(
            conditions=tuple(conditions),
            at_least=at_least,
            labels=plain.labels,
            missing_codes=plain.missing_codes,
        )
        self._keep({})

    def _read_as(self, codings: Mapping[str, Coding]) -> Self:
        """The same panel, knowing how each of its columns was read."""
        panel = type(self)(self.conditions, self.at_least, self.labels, self.missing_codes)
        panel._keep(codings)
        return panel

    def _keep(self, codings: Mapping[str, Coding]) -> None:
        own = {one.feature: codings.get(one.feature, PLAIN) for one in self.conditions}
        for one in self.conditions:
            known = (*(one.one_of or ()), *one.others)
            coding = own[one.feature].with_codes(self.missing_codes).knowing(known)
            own[one.feature] = replace(coding, complete=False) if one.missing else coding
        vars(self)["_codings"] = own

    def predict(self, x: Any, *, missing: Any = REFUSE) -> Any:
        """The label of each row. A row that has none is an error, unless `missing` gives what to return for it."""
        calls = self._answers(columns_of(x, self.features)).calls
        if missing is REFUSE and (calls < 0).any():
            raise InputError(
                f"{self._no_call_text(int((calls < 0).sum()))} The first is at position {calls.argmin()}. "
                "Pass missing= to say what to return there."
            )
        return labelled(calls, self.labels, missing)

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

    def unseen(self, x: Any) -> dict[str, int]:
        """For each column of categories, how many rows have one that the fit never saw. Those meet no set."""
        cells = self._read(columns_of(x, self.features))
        return {name: int(rows.sum()) for name, rows in self._unseen(cells).items()}

    def to_dict(self) -> dict[str, Any]:
        """The saved form, which the manual's reference describes."""
        return {
            "format": FORMAT,
            "kind": self.kind,
            "conditions": [one.to_dict() for one in self.conditions],
            "at_least": self.at_least,
            "labels": list(map(json_value, self.labels)),
            "missing_codes": list(self.missing_codes),
            "read_as": {name: coding.to_dict() for name, coding in self._codings.items()},
        }

    @classmethod
    def _from_dict(cls, saved: dict[str, Any]) -> Self:
        check_fields(
            saved, ("format", "kind", "conditions", "at_least", "labels"), ("missing_codes", "read_as")
        )
        listing = saved["conditions"]
        conditions = list(map(Condition._from_dict, listing)) if isinstance(listing, list) else listing
        panel = cls(conditions, saved["at_least"], saved["labels"], saved.get("missing_codes", ()))
        if not isinstance(codings := saved.get("read_as", {}), dict):
            raise InputError(f"read_as must map each column to how it was read; got {shown(codings)}.")
        return panel._read_as({name: Coding.from_dict(one) for name, one in codings.items()})

    def __getstate__(self) -> dict[str, Any]:
        """Plain data, so that a pickle names no private class."""
        return vars(self) | {"_codings": self.to_dict()["read_as"]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._keep({name: Coding.from_dict(one) for name, one in state.get("_codings", {}).items()})

    @property
    def _conditions(self) -> Votes:
        votes = tuple(one._test(self._codings[one.feature]) for one in self.conditions)
        return Votes(votes, self.at_least, self.labels)

    @property
    def _uses(self) -> tuple[ColumnUse, ...]:
        return tuple(
            ColumnUse(name, tuple(one._cut for one in self._on(name) if one.one_of is None), coding)
            for name, coding in self._codings.items()
        )

    def _columns(self, feature: Any = None, group_column: Any = None) -> list[Any]:
        if feature is not None or group_column is not None:
            raise InputError(
                "A panel finds its columns by their names, so it takes no feature= or group_column=."
            )
        return list(self.features)

    def _on(self, feature: str) -> list[Condition]:
        return [one for one in self.conditions if one.feature == feature]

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
        return {str(use.name): read_as(use, data) for use, data in zip(self._uses, columns, strict=False)}

    def _met(self, cells: Mapping[str, Column | Names], rows: int) -> Array:
        held = [one._held(cells[one.feature], Margin()).met for one in self.conditions]
        return np.array(held, dtype=bool).reshape(len(held), rows)

    @property
    def _cuts_each(self) -> tuple[int, ...]:
        """A set of categories is as many ranges, in their alphabetical order."""
        return tuple(2 * len(one.one_of or ()) or 1 for one in self.conditions)

    def _with_codes(self, codes: Sequence[Codes]) -> Self:
        pairs = zip(self._codings.items(), codes, strict=True)
        return self._read_as({name: coding.with_codes(more) for (name, coding), more in pairs})

    @property
    def _seen(self) -> dict[str, list[Any]]:
        """The categories that chose the conditions, for each column whose condition lists the others too."""
        return {
            name: [known for one in self._on(name) for known in (*(one.one_of or ()), *one.others)]
            for name in self._codings
            if any(one.others for one in self._on(name))
        }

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

    def _answers(self, columns: Sequence[Any]) -> Answers:
        cells = self._read(columns)
        rows = len(columns[0])
        calls = (self._met(cells, rows).sum(axis=0) >= self.at_least).astype(np.int64)
        calls[self._has_no_call(cells, np.int64, np.zeros(rows, dtype=np.int64))] = -1

        def widths() -> Array:
            if not self.conditions:
                return np.full(rows, -np.inf if self.at_least else np.inf)
            each = np.array([one._widths(cells[one.feature]) for one in self.conditions])
            for own, one in zip(each, self.conditions, strict=True):
                # A blank that the fit never saw may lie on the side that would change the call.
                if self._codings[one.feature].complete:
                    own[cells[one.feature].absent() & (calls == 0)] = np.inf
            return np.where(calls < 0, np.nan, np.sort(each, axis=0)[-self.at_least] + 0.0)

        return Answers(calls, widths, cells)

    def _reasons(self, answers: Answers) -> list[tuple[str, Array]]:
        return list(zip(map(str, self.conditions), self._met(answers.cells, len(answers.calls)), strict=True))

    def _lazy_call(self, cells: Mapping[str, Any], whole: Callable[[Any], Any], zero: Any) -> Any:
        met = sum((whole(one._held(cells[one.feature], Margin()).met) for one in self.conditions), zero)
        return whole(met >= self.at_least) - whole(self._has_no_call(cells, whole, zero))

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


def read_as(use: ColumnUse, data: Any) -> Column | Names:
    if not use.cuts:
        names = read_names(data).under(use.coding)
        use.coding.check_kind(names.names, use.name)
        return names
    if not any(len(cut.keys) for cut in use.cuts):
        return read_either(data, str(use.name), use.coding)
    column = read_coded(data, f"Column {shown(use.name)}", use.coding)
    scale = use.cuts[0].scale
    use.coding.check_unit(column.keys, np.concatenate([cut.keys for cut in use.cuts]), use.name)
    if column.scale.kind != scale.kind and column.absent().all():  # so that its type says nothing
        blanks = scale.as_keys(np.full(len(column.keys), np.nan if scale.is_float else 0))
        return Column(blanks, scale, column.absent())
    return column


def unseen_notices(unseen: Mapping[str, int]) -> list[Notice]:
    return [
        Notice(
            "new_category",
            f"Column {shown(name)} has a category that the fit never saw in {counted(rows, 'row')}. It meets no set.",
        )
        for name, rows in unseen.items()
        if rows
    ]
