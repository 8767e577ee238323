"""Stack the tables of several files into one, and refuse files that disagree or would count twice."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.wording import folded, listed, shown
from maxwidth._files.table.table import Table, key, number_key

_FINEST_FIRST = ("ns", "us", "ms")
_COMPARED_ROWS = 50


def joined(tables: list[Table], files: Sequence[str]) -> Table:
    """One table with the rows of all. Columns are matched by name, in any order."""
    first = tables[0]
    parts = []
    skipped = []
    order = _named_in_order(first)
    names = [first.names[index] for index in order.values()]
    for table, file in zip(tables, files, strict=True):
        own = _named_in_order(table)
        if own.keys() != order.keys() or table.is_text != first.is_text:
            odd = sorted({name for name, _ in own.keys() ^ order.keys()})
            forms = f"one is {first.form} and the other {table.form}"
            cause = f"only one has the column {listed(odd)}" if odd else forms
            raise InputError(f"{files[0]} and {file} cannot be read together: {cause}.")
        columns = [
            pl.col(name_of(own[name])).alias(name_of(index))
            for index, name in enumerate(order)
            for name_of in (key, number_key)
            if name_of(own[name]) in table.schema
        ]
        frame = table.frame.select(*columns, "row", file=pl.lit(file))
        places = {own[name]: index for index, name in enumerate(order)}
        parts.append(replace(_renumbered(table, places), frame=frame, names=names))
        skipped += [line._replace(file=file) for line in table.skipped]
    _refuse_namesakes(parts, files)
    widened = [] if first.is_text else [_widened(parts, files, index) for index in range(len(names))]
    return replace(
        parts[0],
        frame=pl.concat([part.frame.with_columns(widened) for part in parts], how="diagonal"),
        decimal_commas=any(table.decimal_commas for table in tables),
        mixed=len({table.separator for table in tables}) > 1,
        large=any(table.large for table in tables),
        form="workbook" if any(table.form == "workbook" for table in tables) else first.form,
        value_labels=_shared_labels(parts, files),
        nominal=frozenset().union(*(part.nominal for part in parts)),
        declared_missing=_all_missing_codes(parts),
        weight=_shared_weight(parts, files),
        shown_as_per_cent=frozenset().union(*(part.shown_as_per_cent for part in parts)),
        notices=tuple(_own_notices(tables, files)),
        skipped=tuple(skipped),
    )


def with_optional(tables: list[Table], name: str | None) -> list[Table]:
    """Where only some of the tables have the column `name`, give the others an empty one."""
    lacking = [folded(name or "") not in map(folded, table.names) for table in tables]
    if name is None or all(lacking):
        return tables

    def widened(table: Table) -> Table:
        empty = pl.lit(None, pl.String if table.is_text else pl.Null).alias(key(len(table.names)))
        return replace(table, frame=table.frame.with_columns(empty), names=[*table.names, name])

    return [widened(table) if lacks else table for table, lacks in zip(tables, lacking, strict=True)]


def _renumbered(table: Table, places: dict[int, int]) -> Table:
    """Move what the file declares about each column to that column's new place."""
    return replace(
        table,
        value_labels={places[index]: labels for index, labels in table.value_labels.items()},
        nominal=frozenset(places[index] for index in table.nominal),
        declared_missing={places[index]: codes for index, codes in table.declared_missing.items()},
        weight=None if table.weight is None else places[table.weight],
        shown_as_per_cent=frozenset(places[index] for index in table.shown_as_per_cent & places.keys()),
    )


def _all_missing_codes(tables: list[Table]) -> dict[int, tuple[int | float | str, ...]]:
    codes: dict[int, tuple[int | float | str, ...]] = {}
    for table in tables:
        for index, own in table.declared_missing.items():
            codes[index] = tuple(dict.fromkeys((*codes.get(index, ()), *own)))
    return codes


def _shared_weight(tables: list[Table], files: Sequence[str]) -> int | None:
    holders = {
        table.weight: file for table, file in zip(tables, files, strict=True) if table.weight is not None
    }
    if len(holders) > 1:
        weights = " and ".join(
            f"by {shown(tables[0].name(index))} in {file}" for index, file in holders.items()
        )
        raise InputError(f"The files cannot be read together: the cases are weighted {weights}.")
    return next(iter(holders), None)


def _own_notices(tables: list[Table], files: Sequence[str]) -> Iterator[Notice]:
    """Each different notice once, with the files that have it."""
    holders: dict[Notice, list[str]] = {}
    for table, file in zip(tables, files, strict=True):
        for notice in table.notices:
            holders.setdefault(notice, []).append(file)
    for notice, paths in holders.items():
        names = [os.path.basename(path) for path in paths]
        yield Notice(
            notice.code,
            f"In {_some_files(paths)}: {notice}",
            in_a_report=f"In {_some_files(names)}: {notice.in_a_report}",
        )


def _some_files(files: list[str]) -> str:
    """Unlike `listed`, this cuts no path short, since paths differ at their ends."""
    quoted = ", ".join(f"'{file}'" for file in files[:3])
    return f"{quoted} and {len(files) - 3:,} more" if len(files) > 3 else quoted


def _refuse_namesakes(tables: list[Table], files: Sequence[str]) -> None:
    """Refuse one table under two endings, such as a.csv and a.xlsx. `copies.py` finds it under another name."""
    by_stem: dict[object, str] = {}
    for table, file in zip(tables, files, strict=True):
        cells = table.frame.select(table.cell_keys).head(_COMPARED_ROWS).collect()
        rows = tuple(cells.select(pl.struct(pl.all()).hash()).to_series())
        unpacked = os.path.abspath(file).removesuffix(".gz")
        for mark in ((os.path.splitext(unpacked)[0], rows), unpacked):
            if (twin := by_stem.setdefault(mark, file)) != file:
                raise InputError(
                    f"{twin} and {file} are one table, whose rows would count twice. Give only one."
                )


def _shared_labels(tables: list[Table], files: Sequence[str]) -> dict[int, dict[Any, str]]:
    """A code must mean the same in every file that names it."""
    shared: dict[int, dict[Any, str]] = {}
    for table, file in zip(tables, files, strict=True):
        for index, labels in table.value_labels.items():
            for code, label in labels.items():
                known = shared.setdefault(index, {}).setdefault(code, label)
                if folded(known) != folded(label):
                    raise InputError(
                        f"In column {shown(table.names[index])}, {code} means {shown(label)} in {file} and "
                        f"{shown(known)} in an earlier file."
                    )
    return shared


def _named_in_order(table: Table) -> dict[tuple[str, int], int]:
    """Each column's index, by its name and how many before it share that name."""
    seen: dict[str, Iterator[int]] = {}
    names = map(folded, table.names)
    return {(name, next(seen.setdefault(name, count()))): index for index, name in enumerate(names)}


def _widened(tables: list[Table], files: Sequence[str], index: int) -> pl.Expr:
    """A column in one type for all the files, unless that would change a value."""
    column = pl.col(key(index))
    holders = {table.dtype(index): file for table, file in zip(tables, files, strict=True)}
    dtypes = [dtype for dtype in holders if dtype != pl.Null] or [pl.Null()]
    common = dtypes[0] if len(dtypes) == 1 else _common_type(dtypes)

    def changes(table: Table) -> bool:
        back = column.cast(common or pl.Null, strict=False).cast(table.dtype(index), strict=False)
        query = table.frame.select(back.ne_missing(column).any())
        return (
            table.dtype(index) not in (common, pl.Null, pl.Time) and query.collect(engine="streaming").item()
        )

    if common is None or any(map(changes, tables)):
        held = " and ".join(f"{dtype} in {holders[dtype]}" for dtype in dtypes)
        raise InputError(
            f"Column {shown(tables[0].name(index))} is {held}, and no one type holds all its values."
        )
    return column.cast(common)


def _common_type(dtypes: list[pl.DataType]) -> pl.DataType | None:
    orders = [dtype.categories.to_list() for dtype in dtypes if isinstance(dtype, pl.Enum)]
    fullest = max(orders, key=len, default=[])
    if len(orders) == len(dtypes) and all(own == [one for one in fullest if one in own] for own in orders):
        return pl.Enum(fullest)
    if all(dtype in (pl.String, pl.Categorical, pl.Enum) for dtype in dtypes):
        return pl.String()
    if all(dtype.is_numeric() for dtype in dtypes):
        empty = (pl.DataFrame(schema={"": dtype}) for dtype in dtypes)
        return pl.concat(empty, how="vertical_relaxed").dtypes[0]
    if set(dtypes) == {pl.Time(), pl.Duration("us")}:  # as SPSS and SAS give, within one day and beyond it
        return pl.Duration("us")
    timed = [dtype for dtype in dtypes if isinstance(dtype, pl.Datetime | pl.Duration)]
    kinds = {(type(dtype), getattr(dtype, "time_zone", None) is None) for dtype in timed}
    if len(timed) == len(dtypes) and len(kinds) == 1:
        return min(timed, key=lambda dtype: _FINEST_FIRST.index(dtype.time_unit))
    return None
