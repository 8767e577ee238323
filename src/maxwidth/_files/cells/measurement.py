"""Decide whether a file's column holds numbers, times or durations, and pass it to the reader for those."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._columns.coded import level_place, takes_places
from maxwidth._columns.coding import FRACTION, PLAIN, POINTS, Coding
from maxwidth._columns.dates import ANY_DATE
from maxwidth._columns.spellings import MISSING_WORDS
from maxwidth._files.cells import durations, numbers, times
from maxwidth._files.cells.by_sample import read_by_sample
from maxwidth._files.cells.labels import cell_counts
from maxwidth._files.cells.text import Measurement, cell_text
from maxwidth._files.table.reading import missing_numbers, typed_codes, words_for_missing
from maxwidth._files.table.table import Table, key

_READERS: dict[str, tuple[str, Callable[[Table, int], Measurement]]] = {
    "numbers": (numbers.LOOKS, numbers.read_numbers),
    "times": (ANY_DATE, times.read_times),
    "durations": (durations.LOOKS, partial(read_by_sample, read=durations.read_durations)),
}
_SAMPLE = 1000


def read_measurement(table: Table, index: int, known: Coding | None = None) -> Measurement:
    """Read a column as numbers, times, durations or ordered levels. `known` is how a saved rule's fit read it."""
    dtype = table.dtype(index)
    column = pl.col(key(index))
    if dtype.is_nested() or dtype == pl.Binary:
        raise InputError(f"Column {shown(table.name(index))} has the type {dtype}, which is no measurement.")
    if known and known.levels:
        found = Measurement(_places(table, index, known), coding=Coding(levels=known.levels))
    elif levels := _levels(table, index):
        found = Measurement(column.to_physical().cast(pl.Int64), coding=Coding(levels=levels))
    else:
        found = _read_values(table, index)
        per_cent = FRACTION if index in table.shown_as_per_cent else found.coding.per_cent
        found = replace(found, coding=Coding(per_cent=per_cent, by_value=dtype == pl.Enum))
        found = _in_unit(table, index, found, known.per_cent) if known and known.per_cent else found
    coding = coding_of(table, index, found.decimal_comma, found.coding)
    return replace(found, coding=coding.with_codes((), known.real) if known else coding)


def coding_of(table: Table, index: int, decimal_comma: bool = False, coding: Coding = PLAIN) -> Coding:
    """`coding`, with the codes for missing values that the user or the file declares for a column."""
    codes = typed_codes(table.codes(index), decimal_comma)
    real = typed_codes(table.declared_for(table.reading.real, index), decimal_comma)
    return coding.with_codes((*codes, *table.declared_missing.get(index, ())), real)


def _read_values(table: Table, index: int) -> Measurement:
    """The first cells choose the reader. It then checks every cell, and takes the type from them all."""
    dtype = table.dtype(index)
    column = pl.col(key(index))
    codes = table.codes(index)
    if _is_read_as_text(dtype):
        return _READERS[kind_of(table, index) or "numbers"][1](table, index)
    values = column.cast(pl.Duration("ns")) if dtype == pl.Time else column
    if not codes or dtype in (pl.Duration, pl.Boolean, pl.Null):
        return Measurement(values)
    coded = column.cast(pl.String).is_in(words_for_missing(codes))
    if dtype.is_numeric():
        numbers = pl.Series(missing_numbers(codes), dtype=dtype if dtype.is_float() else pl.Float64)
        coded |= column.cast(numbers.dtype).is_in(numbers.implode())
    return Measurement(pl.when(~coded).then(values))


def _places(table: Table, index: int, known: Coding) -> pl.Expr:
    """Each cell's place among a rule's levels, which are found by their names."""
    labels = table.value_labels.get(index, {})
    name = f"Column {shown(table.name(index))}"
    has_names = _levels(table, index) or any(
        known.of_levels.category_of(one) in known.levels for one in labels.values()
    )
    if kind_of(table, index) == "numbers" and not has_names and takes_places(known):
        return _read_values(table, index).values
    cells = list(cell_counts(table, index))
    known = coding_of(table, index, coding=known)
    places = [level_place(labels.get(cell) or cell, name, known) for cell in cells]
    return pl.col(key(index)).replace_strict(
        pl.Series(cells, dtype=table.dtype(index)), places, default=None, return_dtype=pl.Int64
    )


def _in_unit(table: Table, index: int, found: Measurement, per_cent: str) -> Measurement:
    """7.5% is read as 7.5 from text, and as 0.075 from a workbook. A rule learned from the one must suit the other."""
    values = found.values
    if found.coding.per_cent not in (None, per_cent):
        if censoring := found.censoring:
            problem = "but the rule holds per cent as a fraction. Write the column as fractions too."
            raise table.bad_cell(index, censoring.below | censoring.above, problem)
        values = (values * 100 if per_cent == POINTS else values / 100).round_sig_figs(15)
    return replace(found, values=values, coding=replace(found.coding, per_cent=per_cent))


def kind_of(table: Table, index: int) -> str | None:
    """What most of the first cells look like: "numbers", "times", "durations", "truth values", or None."""
    dtype = table.dtype(index)
    if _levels(table, index) or (dtype.is_numeric() and not _is_read_as_text(dtype)):
        return "numbers"
    if not _is_read_as_text(dtype):
        return "truth values" if dtype == pl.Boolean else "times" if dtype.is_temporal() else None
    cells = table.collect(table.frame.select(cell_text(table, index)).drop_nulls().head(_SAMPLE)).to_series()
    votes = Counter({kind: int(cells.str.contains(looks).sum()) for kind, (looks, _) in _READERS.items()})
    kind, count = votes.most_common(1)[0]
    return kind if 2 * count >= len(cells) > 0 else None


def _levels(table: Table, index: int) -> tuple[str, ...]:
    """The levels of an ordered category. There are none if they spell measurements themselves, as "5" does."""
    if not isinstance(dtype := table.dtype(index), pl.Enum):
        return ()
    any_kind = "|".join(looks for looks, _ in _READERS.values())
    levels = dtype.categories.str.to_lowercase()
    spelt = (levels.str.contains(any_kind) & ~levels.str.contains("^[<>≤≥]")) | levels.is_in(MISSING_WORDS)
    return () if spelt.all() else tuple(dtype.categories)


def _is_read_as_text(dtype: pl.DataType) -> bool:
    """Decimals go by way of their digits, which decide whether a float or an integer holds them."""
    return dtype in (pl.String, pl.Categorical, pl.Enum, pl.Decimal, pl.Int128)
