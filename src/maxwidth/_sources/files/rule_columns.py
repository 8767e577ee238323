"""The columns of a file that a saved rule reads, in the form in which it takes them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import polars as pl

from maxwidth._columns.groups import group_name, spelling
from maxwidth._rules.kind import RuleKind
from maxwidth._rules.panel import Panel
from maxwidth._sources.files.cells.labels import distinct_groups
from maxwidth._sources.files.cells.measurement import kind_of, read_measurement
from maxwidth._sources.files.cells.text import Measurement
from maxwidth._sources.files.table.table import Table, key


class RuleColumns(NamedTuple):
    values: list[pl.Expr]
    measurements: dict[int, Measurement]  # by the column's place

    @property
    def notices(self) -> list[str]:
        return [notice for one in self.measurements.values() for notice in one.notices]


def rule_columns(table: Table, rule: RuleKind, names: Sequence[str]) -> RuleColumns:
    """`names` has a column for each of the rule's features. A reading that the rule cannot answer is refused."""
    values, measurements = [], {}
    for use, index in zip(rule._uses, map(table.find, names), strict=True):
        only_if_missing = not any(len(cut.keys) for cut in use.cuts) and isinstance(rule, Panel)
        if not use.cuts or (only_if_missing and not kind_of(table, index)):
            values.append(names_in(table, index, use.names))
            continue
        measurements[index] = measurement = read_measurement(table, index)
        for cuts in use.cuts if measurement.censoring else ():
            assert measurement.censoring
            measurement.censoring.check(cuts)
        values.append(measurement.values)
    return RuleColumns(values, measurements)


def names_in(table: Table, index: int, known: Sequence[Any] = ()) -> pl.Expr:
    """A column of names as text, with one spelling for each: that of the `known` name, if it is one."""
    groups = distinct_groups(table, index, known)
    cells = pl.Series([cell for own in groups.values() for cell in own], dtype=table.dtype(index))
    texts = pl.Series(
        [spelling(group_name(name)) for name, own in groups.items() for _ in own], dtype=pl.String
    )
    return pl.col(key(index)).replace_strict(cells, texts, default=None, return_dtype=pl.String)
