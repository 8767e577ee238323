"""What the user says about the rows, where they do not show it themselves. Each is the answer to a `ChoiceError`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self, TypeAlias

from maxwidth._base.declared import checked_options, option
from maxwidth._base.errors import switch
from maxwidth._columns.codes import Codes, read_codes
from maxwidth._columns.coding import PLAIN, Coding
from maxwidth._columns.labels import python_label
from maxwidth._columns.spellings import identity

# Pairs of a column and some values. The column None stands for every column.
ByColumn: TypeAlias = tuple[tuple[str | None, Codes], ...]
_PANEL = "What the rows mean"


def _several(given: Any) -> list[Any]:
    """One value, or a collection of them."""
    is_single = isinstance(given, str) or not hasattr(given, "__iter__")
    return [python_label(one) for one in ([given] if is_single else given)]


def _by_column(name: str, given: Any) -> ByColumn:
    pairs = given.items() if isinstance(given, Mapping) else [(None, given)]
    checked = ((column, read_codes(_several(values), name)) for column, values in pairs)
    return tuple((None if column is None else str(column), values) for column, values in checked if values)


def _listing(check: Any, metavar: str, help: str) -> Any:
    return option((), check, list[str], metavar, _PANEL, f"{help} It may be repeated.", if_none=())


@dataclass(frozen=True)
class Declarations:
    missing: ByColumn = _listing(
        _by_column, "CODE", "A code for a missing value, such as -999. COL=CODE is for one column."
    )
    real: ByColumn = _listing(
        _by_column, "VALUE", "A value that is a reading, although it looks like a code."
    )
    negative: tuple[Any, ...] = _listing(
        lambda _, labels: tuple(_several(labels)),
        "VALUE",
        "A label that is negative, although it looks like 'unknown'.",
    )
    categories: tuple[str, ...] = _listing(
        lambda _, columns: tuple(map(str, _several(columns))),
        "COL",
        "A column whose numbers are names of categories.",
    )
    independent: bool = option(
        False, switch, bool, None, _PANEL, "The rows are independent, although an identifier repeats.", False
    )

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        return cls(**checked_options(cls, given))

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Self:
        """From those of a function's arguments that are declarations."""
        return cls.of({one.name: arguments[one.name] for one in fields(cls) if one.name in arguments})

    @property
    def columns(self) -> list[str]:
        """Those that are named."""
        return [*(name for name, _ in (*self.missing, *self.real) if name is not None), *self.categories]

    def coding(self, column: Any, known: Coding = PLAIN) -> Coding:
        """That of a column, beside what a rule has `known` of it."""
        return known.with_codes(values_for(self.missing, column), values_for(self.real, column))

    def with_codes(self, column: str | None, codes: Sequence[Any]) -> Self:
        return replace(self, missing=(*self.missing, (column, tuple(codes)))) if codes else self

    def label_codes(self, column: Any) -> Codes:
        """A code of 0 for every column is meant for the measurements, since a label of 0 is a class."""
        return tuple(
            code
            for name, codes in self.missing
            for code in codes
            if name == str(column) or (name is None and identity(code) != 0)
        )

    def roles(self, label: Any, counts: Any, cluster: Any) -> dict[str, Any]:
        """What the saved evidence keeps of a table, so that new rows are read alike. What is empty is left out."""
        named = {"label": label, "counts": counts, "cluster": cluster}
        others = {
            "independent": self.independent,
            "negative": list(map(str, self.negative)),
            "unknown": list(map(str, self.label_codes(label))),
        }
        columns = {role: str(name) for role, name in named.items() if name is not None}
        return columns | {role: value for role, value in others.items() if value}


def values_for(declared: ByColumn, column: Any) -> Codes:
    return tuple(value for name, values in declared if name in (None, str(column)) for value in values)
