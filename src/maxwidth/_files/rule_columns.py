"""The columns of a file that a saved rule reads, in the form in which it takes them."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.wording import shown
from maxwidth._columns.coding import POINTS
from maxwidth._files.cells.categories import read_categories
from maxwidth._files.cells.measurement import kind_of, read_measurement
from maxwidth._files.cells.text import Measurement
from maxwidth._files.table.table import Table
from maxwidth._rules.kind import ColumnUse, RuleKind


class RuleColumns(NamedTuple):
    values: list[pl.Expr]
    measurements: dict[int, Measurement]  # by the column's place

    @property
    def notices(self) -> list[Notice]:
        return [notice for one in self.measurements.values() for notice in one.notices]


def rule_columns(table: Table, rule: RuleKind, names: Sequence[str]) -> RuleColumns:
    """`names` has a column for each of the rule's features. A reading that the rule cannot answer is refused."""
    values, measurements = [], {}
    for use, index in zip(rule._uses, map(table.find, names), strict=True):
        only_if_missing = rule._calls_blanks and not any(len(cut.keys) for cut in use.cuts)
        if not use.cuts or (only_if_missing and not kind_of(table, index)):
            found = read_categories(table, index, use.coding, are_groups=rule._by is not None)
            use.coding.check_kind(found.cells, table.name(index))
            if rule._by is None:  # groups may well all be new
                use.coding.check_spelling(found.cells, table.name(index))
            values.append(found.values)
            continue
        measurements[index] = measurement = measurement_for(table, index, use)
        if levels := use.coding.levels:  # which the rule finds by their names
            values.append(
                measurement.values.replace_strict(range(len(levels)), levels, return_dtype=pl.String)
            )
        else:
            values.append(measurement.values)
    return RuleColumns(values, measurements)


def measurement_for(table: Table, index: int, use: ColumnUse) -> Measurement:
    measurement = read_measurement(table, index, use.coding)
    for cuts in use.cuts if measurement.censoring else ():
        assert measurement.censoring
        measurement.censoring.check(cuts)
    if measurement.coding.per_cent and not use.coding.per_cent:
        _refuse_other_unit(table, index, measurement, [float(key) for cuts in use.cuts for key in cuts.keys])
    return measurement


def _refuse_other_unit(table: Table, index: int, measurement: Measurement, cuts: list[float]) -> None:
    """A rule that was not learned in per cent may mean 7.5 or 0.075 by 7.5%. Its cuts often show which."""
    ends = table.survey(low=measurement.values.min(), high=measurement.values.max())
    if not cuts or ends["low"] is None:
        return
    if measurement.coding.per_cent == POINTS:
        read = "7.5"
        is_other = max(map(abs, cuts)) < 1 and ends["low"] > 10 * max(cuts)
    else:
        read = "0.075"
        is_other = min(cuts) > 1 and 10 * ends["high"] < min(cuts)
    if is_other:
        raise InputError(
            f"Column {shown(table.name(index))} is in per cent, so that 7.5% is read as {read}, but the rule's cut of "
            f"{cuts[0]:g} seems to be in the other unit. Write the column as plain numbers, in the rule's unit."
        )
