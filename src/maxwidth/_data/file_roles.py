"""The roles of a file's columns: their checks, what is saved of them, and the reading of counts and weights."""

from dataclasses import replace
from typing import Any

import polars as pl

from maxwidth._base.errors import ChoiceError, InputError, Way
from maxwidth._base.wording import folded, shown
from maxwidth._data.roles import Roles
from maxwidth._files.cells.measurement import read_measurement
from maxwidth._files.table.table import Table


def with_saved_roles(table: Table, roles: Roles) -> Roles:
    """As `Roles.as_saved`. A saved name finds its column whatever the letter case."""
    saved = roles.evidence.roles if roles.evidence else {}
    present = set(map(folded, table.names))
    respelt = [
        saved[role] for role in ("counts", "cluster") if role in saved and folded(saved[role]) in present
    ]
    return roles.as_saved([*table.names, *respelt], table.reading.independent)


def check_declared(table: Table, roles: Roles) -> None:
    for name in table.reading.columns:
        table.find(name)
    if table.weight is not None and roles.counts is None and roles.sample_weight is None:
        weight = table.unique_name(table.weight)
        raise ChoiceError(
            f"The file weights its rows by column {shown(weight)}.",
            Way("If each row stands for that many separately observed ones", "counts", weight),
            Way("If they are other weights, which carry no guarantee", "sample_weight", weight),
        )


def kept_roles(table: Table, roles: Roles) -> dict[str, Any]:
    """Under the file's own names for its columns."""
    typed = roles.label, roles.counts, roles.cluster
    names = [None if name is None else table.unique_name(table.find(name)) for name in typed]
    unknown = [] if roles.label is None else table.label_codes(table.find(roles.label))
    return replace(table.reading, missing=((names[0], tuple(unknown)),)).roles(*names)


def read_amounts(table: Table, index: int, whole: bool) -> pl.Expr:
    """The codes of --missing are for the measurement, so a count of 999 stays one."""
    measurement = read_measurement(table.without_codes(), index)
    if measurement.censoring:
        marked = measurement.censoring.below | measurement.censoring.above
        raise table.bad_cell(index, marked, "but a count or weight must be exact.")
    if table.frame.select(measurement.values).collect_schema().dtypes()[0].is_temporal():
        raise InputError(f"Column {shown(table.name(index))} holds times, but a count or weight is a number.")
    amounts = measurement.values.cast(pl.Float64)
    bad = ~(amounts.is_finite() & (amounts >= 0) & ((amounts == amounts.floor()) | (not whole))).fill_null(
        False
    )
    if table.survey(bad=bad.any())["bad"]:
        wanted = "a count must be a whole number" if whole else "a weight must be a finite number"
        raise table.bad_cell(index, bad, f"but {wanted}, 0 or more.")
    return amounts
