"""`Data` from arrays: one measurement, and its labels."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._columns.coded import read_coded
from maxwidth._columns.coding import PLAIN
from maxwidth._columns.column import Column
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.labels import read_labels
from maxwidth._columns.names import Names
from maxwidth._columns.series import check_same_index
from maxwidth._data.classes import choose_classes, one_class
from maxwidth._data.data import Beside, Data, Wide, as_numbers
from maxwidth._data.read import is_a_path
from maxwidth._data.roles import Roles
from maxwidth._rules.kind import RuleKind
from maxwidth._rules.several_columns import read_as
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.wide import WideRows, WideSource, read_wide
from maxwidth._tally.rows import UNLABELLED, ChooseClasses, read_rows


class ArrayData(Data):
    def __init__(self, x: Any, y: Any, roles: Roles, declared: Declarations) -> None:
        """`y` may be `UNLABELLED`."""
        if is_a_path(x):
            raise InputError(
                "x must hold the measurements. For a file, name its columns, as in "
                "fit_table(path, feature=..., label=...)."
            )
        self.roles = roles.as_saved((), declared.independent)
        self.classes = self.roles.order
        self.feature = name_of(x)
        self._label = name_of(y)
        for name in declared.columns:
            if name not in (self.feature, self._label):
                raise InputError(f"No column is named {shown(name)}. For arrays, give the values as a list.")
        check_same_index(x=x, y=y, **roles.amounts)
        known = roles.evidence.rule._uses[0].coding if roles.evidence else PLAIN
        self._coding = declared.coding(self.feature, known)
        self._x = x
        self._labels = y if y is UNLABELLED else read_labels(y)
        self._declared = declared
        self.kept_roles = declared.roles(self._label, None, None) | roles.inherited

    def source(self, feature: Any = None, boundary: int = 1) -> ArraySource:
        choose: ChooseClasses
        if self._labels is UNLABELLED:
            choose = one_class
        else:
            choose = choose_classes(self.roles, self._declared, self._label, boundary)
        rows = read_rows(self._x, self._labels, choose, coding=self._coding, **self.roles.amounts)
        return ArraySource(replace(rows, info=replace(rows.info, roles=self.kept_roles)))

    def beside(self, others: Mapping[str, Any]) -> Beside:
        check_same_index(x=self._x, **others)
        rows = self.source().rows
        assert rows.deck is not None
        size, used = len(rows.deck.positive), rows.deck.used
        amounts = [as_numbers(cells, role) for role, cells in others.items()]
        for role, own in zip(others, amounts, strict=True):
            if len(own) != size:
                raise InputError(f"x and {role} must have the same length; got {size:,} and {len(own):,}.")
        places = slice(None) if used is None else used
        return Beside(rows, places, amounts, len(rows.keys) + sum(rows.info.unmeasured))

    def wide(self, measured: bool = False) -> Wide:
        name = self.feature or "x"
        return Wide(self._wide_rows(read_coded(self._x, "x", self._coding)), [name], {}, self._declared)

    def wide_for(self, rule: RuleKind) -> WideSource:
        return self._wide_rows(
            read_as(rule._uses[0]._replace(name=self.feature or "x", coding=self._coding), self._x)
        )

    def _wide_rows(self, cells: Column | Names) -> WideRows:
        name, roles = self.feature or "x", self.roles
        choose = choose_classes(roles, self._declared, self._label)
        size, codings = len(cells.absent()), {name: self._coding}
        return read_wide({name: cells}, size, self._labels, choose, (), codings, roles.counts, roles.cluster)


def name_of(column: Any) -> str | None:
    """That of a series."""
    name = getattr(column, "name", None)
    return None if name in (None, "") else str(name)
