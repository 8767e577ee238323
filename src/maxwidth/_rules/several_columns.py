"""What the kinds of rule that add something up over several columns share."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence, Sized
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.wording import counted, listed, shown
from maxwidth._columns.coded import read_coded
from maxwidth._columns.codes import Codes
from maxwidth._columns.coding import PLAIN, Coding
from maxwidth._columns.column import Column
from maxwidth._columns.margin import Margin
from maxwidth._columns.names import Names, read_either, read_names
from maxwidth._columns.series import check_same_index, columns_of
from maxwidth._rules.cuts import Rule
from maxwidth._rules.kind import ColumnUse, RuleKind
from maxwidth._rules.panel_condition import Condition, Held
from maxwidth._rules.prediction import REFUSE, Answers, labelled


@dataclass(frozen=True, eq=False, init=False, repr=False)
class SeveralColumnsRule(RuleKind):
    """A row is positive when what its columns give adds up to `at_least`."""

    _calls_blanks = True
    _names_its_columns = True
    _gives_reasons = True
    at_least: int
    labels: tuple[Any, Any]
    missing_codes: Codes  # for every column
    _codings: dict[str, Coding]

    @property
    @abstractmethod
    def _tests(self) -> tuple[Condition, ...]:
        """Every test that it makes of a column."""

    @abstractmethod
    def _has_no_blanks(self, feature: str, coding: Coding) -> bool:
        """Whether it does not know what to make of a blank in a column."""

    @abstractmethod
    def _flags(
        self, cells: Mapping[str, Any], margins: Mapping[str, Margin], whole: Callable[[Any], Any], zero: Any
    ) -> Held:
        """Which rows it calls positive. The other arguments are as in `_lazy_call`, and may be arrays too."""

    @abstractmethod
    def _has_no_call(self, cells: Mapping[str, Any], whole: Callable[[Any], Any], zero: Any) -> Any: ...

    @abstractmethod
    def _widths(self, cells: Mapping[str, Any], calls: Array) -> Array: ...

    def _set(self, at_least: int, labels: Sequence[Any], missing_codes: Sequence[Any]) -> None:
        plain = Rule([], False, labels, missing_codes=missing_codes)
        vars(self).update(at_least=at_least, labels=plain.labels, missing_codes=plain.missing_codes)
        self._keep({})

    def _keep(self, codings: Mapping[str, Coding]) -> None:
        own = {one.feature: codings.get(one.feature, PLAIN) for one in self._tests}
        for one in self._tests:
            known = (*(one.one_of or ()), *one.others)
            coding = own[one.feature].with_codes(self.missing_codes).knowing(known)
            own[one.feature] = replace(coding, complete=self._has_no_blanks(one.feature, coding))
        vars(self)["_codings"] = own

    def _with(self, **changes: Any) -> Self:
        """A copy with some fields changed. The caller has checked them."""
        rule = object.__new__(type(self))
        vars(rule).update({one.name: getattr(self, one.name) for one in fields(self)} | changes)
        return rule

    def _read_as(self, codings: Mapping[str, Coding]) -> Self:
        """The same rule, knowing how each of its columns was read."""
        rule = self._with()
        rule._keep(codings)
        return rule

    def _read_as_saved(self, saved: Mapping[str, Any]) -> Self:
        if not isinstance(codings := saved.get("read_as", {}), dict):
            raise InputError(f"read_as must map each column to how it was read; got {shown(codings)}.")
        return self._read_as({name: Coding.from_dict(one) for name, one in codings.items()})

    def _saved_codings(self) -> dict[str, Any]:
        return {name: coding.to_dict() for name, coding in self._codings.items()}

    def predict(self, x: Any, *, missing: Any = REFUSE) -> Any:
        """The label of each row. A row that has none is an error, unless `missing` gives what to return for it."""
        calls = self._answers(columns_of(x, self.features)).calls
        if missing is REFUSE and (calls < 0).any():
            raise InputError(
                f"{self._no_call_text(int((calls < 0).sum()))} The first is at position {calls.argmin()}. "
                "Pass missing= to say what to return there."
            )
        return labelled(calls, self.labels, missing)

    def unseen(self, x: Any) -> dict[str, int]:
        """For each column of categories, how many rows have one that the fit never saw."""
        cells = self._read(columns_of(x, self.features))
        return {name: int(rows.sum()) for name, rows in self._unseen(cells).items()}

    @property
    def _uses(self) -> tuple[ColumnUse, ...]:
        return tuple(
            ColumnUse(name, tuple(one._cut for one in self._on(name) if one.one_of is None), coding)
            for name, coding in self._codings.items()
        )

    def _columns(self, feature: Any = None, group_column: Any = None) -> list[Any]:
        if feature is not None or group_column is not None:
            raise InputError(
                f"A {self.kind} finds its columns by their names, so it takes no feature= or group_column=."
            )
        return list(self.features)

    def _on(self, feature: str) -> list[Condition]:
        return [one for one in self._tests if one.feature == feature]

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

    def _answers(self, columns: Sequence[Any]) -> Answers:
        cells = self._read(columns)
        calls = self._lazy_call(cells, np.int64, np.zeros(len(columns[0]), dtype=np.int64))
        return Answers(calls, lambda: np.where(calls < 0, np.nan, self._widths(cells, calls) + 0.0), cells)

    def _lazy_call(self, cells: Mapping[str, Any], whole: Callable[[Any], Any], zero: Any) -> Any:
        has_call = ~self._has_no_call(cells, whole, zero)
        return (whole(self._flags(cells, {}, whole, zero).met) + 1) * whole(has_call) - 1

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._sentence()}>"

    def __getstate__(self) -> dict[str, Any]:
        """Plain data, so that a pickle names no private class."""
        return vars(self) | {"_codings": self._saved_codings()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._keep({name: Coding.from_dict(one) for name, one in state.get("_codings", {}).items()})


def read_as(use: ColumnUse, data: Any) -> Column | Names:
    if not use.cuts:
        names = read_names(data).under(use.coding)
        use.coding.check_kind(names.names, use.name)
        use.coding.check_spelling(names.names, use.name)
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


def unseen_notices(rule: RuleKind, unseen: Mapping[str, int]) -> list[Notice]:
    return [
        Notice(
            "new_category",
            f"Column {shown(name)} has a category that the fit never saw in {counted(rows, 'row')}. "
            f"{rule._new_category}",
        )
        for name, rows in unseen.items()
        if rows
    ]
