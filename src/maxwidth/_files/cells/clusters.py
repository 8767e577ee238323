"""The column that names each row's patient or lot, and the search for one that was not named."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._columns.identifiers import (
    FOLLOWED_ROWS,
    OPENING_ROWS,
    SAMPLED_COLUMNS,
    SAMPLED_ROWS,
    first_value,
    fixes_the_class,
    identifies,
    is_a_word,
    may_identify,
    refuse_alike_rows,
)
from maxwidth._files.cells.measurement import kind_of, read_measurement
from maxwidth._files.cells.text import cell_text
from maxwidth._files.table.table import Table
from maxwidth._tally.clusters import NAME_EACH_CLUSTER


def cluster_names(table: Table, index: int) -> pl.Expr:
    """Spaces and letter case do not matter, since to part one cluster in two would tighten the bounds."""
    if table.dtype(index).is_nested():
        raise InputError(
            f"Column {shown(table.name(index))} has the type {table.dtype(index)}, which names no cluster."
        )
    names = _names(table, index)
    if table.survey(lacking=names.is_null().any())["lacking"]:
        raise table.bad_cell(index, names.is_null(), f"which names no cluster. {NAME_EACH_CLUSTER}")
    return names


def check_independent(
    table: Table,
    classes: pl.Expr,
    groups: pl.Expr,
    features: Sequence[int],
    counts: pl.Expr | None,
    taken: Collection[int],
) -> None:
    """With no `features`, the first measurements are looked at. The columns that are `taken` have other roles."""
    opening = table.collect(table.frame.select(table.cell_keys).head(OPENING_ROWS))
    first = [first_value(cells) for cells in opening]
    others = [index for index in range(len(first)) if index not in taken]
    likely = [index for index in others if may_identify(table.name(index), first[index])]
    words = [index for index in others if is_a_word(first[index]) and index not in likely][:SAMPLED_COLUMNS]
    for index in (*likely, *words):
        dtype = table.dtype(index)
        if dtype.is_nested() or dtype.is_temporal() or dtype == pl.Binary or table.is_categories(index):
            continue
        names = _names(table, index)
        rows = table.frame.filter(names.is_not_null())
        wanted = [names.alias("unit"), classes.fill_null(-1).alias("class")]
        units, kinds = table.collect(rows.head(SAMPLED_ROWS).select(wanted))
        if index in likely and len(units) == SAMPLED_ROWS:
            rows = rows.filter(names.is_in(units.head(FOLLOWED_ROWS).implode()))
            units, kinds = table.collect(rows.head(SAMPLED_ROWS).select(wanted))
        if units.n_unique() == len(units):
            continue
        by_class = is_a_word(first[index]) and fixes_the_class(
            units.rank("dense").cast(int).to_numpy(), kinds.to_numpy()
        )
        if not (by_class or identifies(table.name(index), units.unique().to_list(), len(units))):
            continue
        readings = islice(
            _readings(table, [one for one in features or others if one != index]), SAMPLED_COLUMNS
        )
        columns = [
            names.rank("dense").cast(pl.Int64),
            classes.fill_null(-1),
            groups.rank("dense").cast(pl.Int64).fill_null(-1),
            pl.lit(1.0) if counts is None else counts,
        ]
        named = (one.alias(str(place)) for place, one in enumerate([*columns, *readings]))
        sampled = table.collect(rows.head(SAMPLED_ROWS).select(named))
        row_units, row_classes, row_groups, row_counts, *row_readings = (one.to_numpy() for one in sampled)
        refuse_alike_rows(
            table.unique_name(index),
            row_units,
            row_classes,
            row_groups,
            readings=row_readings,
            counts=row_counts,
        )


def _readings(table: Table, indexes: Sequence[int]) -> Iterator[pl.Expr]:
    for index in indexes:
        with suppress(InputError):  # the analysis itself says what is wrong with a column that it needs
            if kind_of(table, index) == "numbers":
                yield read_measurement(table, index).values.cast(pl.Float64)


def _names(table: Table, index: int) -> pl.Expr:
    """A code for missing values is for the measurement, so patient 999 keeps that name."""
    return cell_text(table.without_codes(), index)
