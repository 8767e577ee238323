"""Decide whether a file's column holds numbers, times or durations, and pass it to the reader for those."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._sources.files.cells import durations, numbers, times
from maxwidth._sources.files.cells.by_sample import read_by_sample
from maxwidth._sources.files.cells.text import Measurement, cell_text
from maxwidth._sources.files.table.table import Table, key

_READERS: dict[str, tuple[str, Callable[[Table, int], Measurement]]] = {
    "numbers": (numbers.LOOKS, numbers.read_numbers),
    "times": (times.LOOKS, times.read_times),
    "durations": (durations.LOOKS, partial(read_by_sample, read=durations.read_durations)),
}
_SAMPLE = 1000


def read_measurement(table: Table, index: int) -> Measurement:
    """The first cells choose the reader. It then checks every cell, and takes the type from them all."""
    dtype, column = table.dtype(index), pl.col(key(index))
    if dtype.is_nested() or dtype == pl.Binary:
        raise InputError(f"Column {shown(table.name(index))} has the type {dtype}, which is no measurement.")
    if levels := _levels(table, index):
        return Measurement(column.to_physical().cast(pl.Int64), levels=levels)
    if _is_read_as_text(dtype):
        return _READERS[kind_of(table, index) or "numbers"][1](table, index)
    values = column.cast(pl.Duration("ns")) if dtype == pl.Time else column
    if not table.reading.missing or dtype in (pl.Duration, pl.Boolean, pl.Null):
        return Measurement(values)
    coded = column.cast(pl.String).is_in(table.reading.missing_words)
    if dtype.is_numeric():
        codes = pl.Series(table.reading.missing_numbers(), dtype=dtype if dtype.is_float() else pl.Float64)
        coded |= column.cast(codes.dtype).is_in(codes.implode())
    return Measurement(pl.when(~coded).then(values))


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
    """Those of an ordered category, unless they spell measurements themselves."""
    if not isinstance(dtype := table.dtype(index), pl.Enum):
        return ()
    any_kind = "|".join(looks for looks, _ in _READERS.values())
    spelt = dtype.categories.str.to_lowercase().str.contains(any_kind)
    return () if 2 * spelt.sum() >= len(spelt) else tuple(dtype.categories)


def _is_read_as_text(dtype: pl.DataType) -> bool:
    """Decimals go by way of their digits, which decide whether a float or an integer holds them."""
    return dtype in (pl.String, pl.Categorical, pl.Enum, pl.Decimal, pl.Int128)
