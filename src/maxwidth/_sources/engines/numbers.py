"""Convert a lazy frame's column to plain numbers, so that Polars, DuckDB, Spark and Dask all compare it alike.

A time or a duration becomes its *ticks*: the whole number of its units, counted from 1970 for a time.
"""

import re
from typing import Any, TypeAlias

import narwhals as nw

from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._columns.scale import Scale, zone_name

Lazy: TypeAlias = nw.LazyFrame[Any]

_SPARK_MICROSECONDS = "cast(cast({} as decimal(24, 6)) * 1000000 as long)"
# Narwhals has no exact way to the ticks of a time in these two engines. By SQL type: the unit, and the ticks.
_DUCKDB_TICKS = {
    "DATE": ("D", "x - DATE '1970-01-01'"),
    "TIMESTAMP_S": ("s", "epoch_us(x::TIMESTAMP) // 1000000"),
    "TIMESTAMP_MS": ("ms", "epoch_us(x::TIMESTAMP) // 1000"),
    "TIMESTAMP_NS": ("ns", "epoch_ns(x)"),
    **dict.fromkeys(["TIMESTAMP", "TIMESTAMP WITH TIME ZONE", "INTERVAL"], ("us", "epoch_us(x)")),
}
_SPARK_TICKS = {
    "date": ("D", "cast(unix_date(x) as long)"),
    "timestamp": ("us", "unix_micros(x)"),
    "timestamp_ntz": ("us", _SPARK_MICROSECONDS.format("x - timestamp_ntz '1970-01-01 00:00:00'")),
    "interval": ("us", _SPARK_MICROSECONDS.format("cast(x as interval day to second)")),
}


def as_numbers(frame: Lazy, name: str, column: str = "x") -> tuple[Lazy, Scale | None]:
    """Convert a column, which messages call `name`. Times also give their scale."""
    dtype = frame.collect_schema()[column]
    x = nw.col(column)
    if dtype.is_integer() or (isinstance(dtype, nw.Decimal) and dtype.scale == 0):
        return frame, None
    if dtype.is_numeric() or dtype == nw.Boolean:
        return frame.with_columns(x.cast(nw.Float64)), None
    if (found := _ticks(frame, dtype, column)) is None:
        raise InputError(
            f"Column {shown(name)} must hold numbers, dates, timestamps or durations; it has the type {dtype}. "
            "Cast it first."
        )
    ticks, unit = found
    kind = "datetime64" if dtype in (nw.Date, nw.Datetime) else "timedelta64"
    timezone = getattr(dtype, "time_zone", None)
    return ticks, Scale(f"{kind}[{unit}]", timezone and zone_name(timezone))


def without_statistics(relation: Any) -> Any:
    """Make DuckDB look at each float, where it would answer from a Parquet file's least and greatest values.

    Those leave NaN out, so NaN would pass a range filter, and even `isnan` would be false.
    Adding `0 * random()` changes no value, but the optimiser cannot see through it.
    """
    columns = (
        f"{name} + 0 * random() AS {name}" if str(kind) in ("FLOAT", "DOUBLE") else name
        for name, kind in zip(relation.columns, relation.types, strict=True)
    )
    return relation.select(", ".join(columns))


def has_value(frame: Lazy, column: str) -> nw.Expr:
    """Whether a row is neither null nor NaN."""
    value = nw.col(column)
    is_float = frame.collect_schema()[column].is_float()
    return ~value.is_null() & ~value.is_nan() if is_float else ~value.is_null()


def rounded(x: nw.Expr, bits: int, exponent: int = 0) -> nw.Expr:
    """Floats times 2**exponent, to so many bits. Veltkamp's splitting needs only what all engines have."""
    small = x * 2.0**-60
    large = small * (2.0 ** (53 - bits) + 1)
    short = large - (large - small)
    scaled = short * 2.0 ** (60 + exponent) if 60 + exponent else short
    return nw.when(x.is_finite()).then(scaled).otherwise(x)


def as_64_bits(frame: Lazy, scale: Scale) -> tuple[Lazy, int]:
    """Cast "x" to a 64-bit type that holds every value. Also return what to subtract from it to get its keys."""
    x = nw.col("x")
    offset = scale.offset
    if offset and frame.implementation.is_spark_like():  # which has no unsigned type, nor a literal so large
        x, offset = x - offset // 2 - offset // 2, 0
    dtype = nw.Float64 if scale.is_float else nw.UInt64 if offset else nw.Int64
    return frame.with_columns(x.cast(dtype)), offset


def _ticks(frame: Lazy, dtype: Any, column: str) -> tuple[Lazy, str] | None:
    native = frame.to_native()
    others = [name for name in frame.collect_schema() if name != column]

    def named(sql: str) -> list[str]:
        return [re.sub(r"\bx\b", column, f"{sql} AS x"), *others]

    if frame.implementation.is_duckdb():
        unit, sql = _DUCKDB_TICKS.get(str(native.select(column).types[0]), ("", ""))
        return (nw.from_native(native.select(", ".join(named(sql)))), unit) if sql else None
    if frame.implementation.is_spark_like():
        sql_type = re.sub(" (day|hour|minute|second).*", "", dict(native.dtypes)[column])
        unit, sql = _SPARK_TICKS.get(sql_type, ("", ""))
        return (nw.from_native(native.selectExpr(*named(sql))), unit) if sql else None
    if dtype == nw.Date:
        return frame.with_columns(nw.col(column).dt.timestamp("ms") // 86_400_000), "D"
    if dtype in (nw.Datetime, nw.Duration):
        return frame.with_columns(nw.col(column).cast(nw.Int64)), dtype.time_unit
    return None
