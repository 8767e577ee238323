"""Lists, arrays and the series of any data frame library, as one-dimensional NumPy arrays."""

import sys
from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, unknown_name
from maxwidth._base.wording import listed, shown
from maxwidth._columns.levels import levels_of

_NUMPY_KEEPS = (float, int, list, np.floating, np.integer, np.bool_)


class Plain(NamedTuple):
    """The values of a sequence. Where `missing` is true the value means nothing; NaN may be there too."""

    values: Array
    missing: Array | None = None
    name: str | None = None
    timezone: str | None = None


def plain(data: Any, name: str) -> Plain:
    """Read a sequence without changing it. `name` is what messages call it."""
    if not isinstance(data, np.ndarray | list | tuple | range):
        if (series := _as_series(data)) is not None:
            return _from_series(series)
        if (
            isinstance(data, str | bytes | Mapping | Set)
            or not (isinstance(data, Iterable) or hasattr(data, "__array__"))
            or isinstance(data, np.generic)
        ):
            raise InputError(f"{name} must be a list, an array or a series; got {shown(data)}.")
        data = np.asarray(data) if hasattr(data, "__array__") else list(data)
    values = np.asarray(data) if isinstance(data, np.ndarray) else _from_list(data)
    if values.ndim != 1 and values.shape[1:] != (1,):
        raise InputError(f"{name} must be one column of values; got an array of shape {values.shape}.")
    missing = np.ma.getmaskarray(data).reshape(-1) if isinstance(data, np.ma.MaskedArray) else None
    return Plain(values.reshape(-1), missing)


def as_places(data: Any) -> tuple[Any, tuple[Any, ...]]:
    """Replace the levels of an ordered category by 0, 1, 2 and so on, and return the levels too.

    Any other data come back unchanged, with no levels.
    """
    if isinstance(data, np.ndarray | list | tuple | range) or (series := _as_series(data)) is None:
        return data, ()
    if not (levels := levels_of(series.dtype)):
        return data, ()
    native = series.to_native()
    if series.implementation.is_polars():
        return native.to_physical(), levels
    return native.cat.codes.where(native.notna()).rename(series.name), levels


def is_missing(value: Any) -> bool:
    """Whether a Python object is None, NaN, NA, NaT or masked."""
    if value is None or value is np.ma.masked or type(value).__name__ == "NAType":
        return True
    return value.is_nan() if isinstance(value, Decimal) else np.ndim(value) == 0 and bool(value != value)


def check_same_index(**columns: Any) -> None:
    """Refuse pandas series whose rows would be paired by position against their indexes."""
    pandas = sys.modules.get("pandas")
    kinds = (pandas.Series, pandas.DataFrame) if pandas else ()
    indexed = [(name, column.index) for name, column in columns.items() if isinstance(column, kinds)]
    for name, index in indexed[1:]:
        if not index.equals(indexed[0][1]):
            raise InputError(
                f"{indexed[0][0]} and {name} have different indexes, so their rows may not match. "
                "Align them, or pass .to_numpy() of each to pair them by position."
            )


def _from_list(data: Any) -> Array:
    """NumPy would turn [1, "a"] into text, round [2**60, nan] and overflow times, so those stay objects."""
    kinds = set(map(type, data))
    if len(kinds) == 1 and issubclass(next(iter(kinds)), _NUMPY_KEEPS):
        try:
            values = np.asarray(data)
            if kinds != {int} or values.dtype.kind in "iu":
                return values
        except ValueError:  # ragged rows, which are refused one by one as objects
            pass
    return np.fromiter(data, dtype=object, count=len(data))


def _as_series(data: Any) -> Any:
    import narwhals

    pandas, pyarrow = sys.modules.get("pandas"), sys.modules.get("pyarrow")
    if pyarrow and isinstance(data, pyarrow.Array):
        data = pyarrow.chunked_array([data])
    elif pandas and isinstance(data, pandas.Index | pandas.api.extensions.ExtensionArray):
        data = pandas.Series(data)
    found = narwhals.from_native(data, allow_series=True, pass_through=True)
    if isinstance(found, narwhals.LazyFrame):
        raise InputError("A lazy frame is no column of values. Pass it to fit_table, or collect the column.")
    if isinstance(found, narwhals.DataFrame) and len(found.columns) == 1:
        return found.get_column(found.columns[0])
    return found if isinstance(found, narwhals.Series) else None


def _from_series(series: Any) -> Plain:
    import narwhals

    name = None if series.name in (None, "") else str(series.name)
    native = series.to_native()
    if series.implementation.is_pandas() and native.dtype == "category":  # its categories have any type
        categories = plain(native.cat.categories, "categories")
        codes = native.cat.codes.to_numpy()
        values = categories.values[codes] if len(categories.values) else np.zeros(len(codes))
        return Plain(values, codes < 0, name, categories.timezone)
    timezone = getattr(series.dtype, "time_zone", None)  # NumPy gets such times in UTC
    # Nulls go first, because with them integers would come back as floats.
    missing = series.is_null().to_numpy() if series.null_count() else None
    present = series if missing is None else series.drop_nulls()
    if series.implementation.is_pyarrow() and series.dtype == narwhals.Categorical:
        present = present.to_native().cast(native.type.value_type)  # PyArrow 18 cannot convert Polars' codes
    as_objects = series.dtype in (narwhals.Int128, narwhals.UInt128, narwhals.Decimal)
    values = _from_list(present.to_list()) if as_objects else present.to_numpy()
    if missing is not None:
        known = values
        values = np.zeros(len(missing), known.dtype)
        values[~missing] = known
    return Plain(values, missing, name, timezone)


def columns_of(frame: Any, names: Sequence[Any]) -> list[Any]:
    """Some columns of a data frame in memory, or of a mapping from names to columns.

    With no `names` it gives any one column, which shows how many rows there are.
    """
    if not isinstance(frame, Mapping):
        import narwhals

        table = narwhals.from_native(frame, pass_through=True)
        if isinstance(table, narwhals.LazyFrame):
            raise InputError(
                "predict takes a frame in memory. To score a lazy one where it lies, use rule.expression."
            )
        if not isinstance(table, narwhals.DataFrame):
            raise InputError(
                f"This rule takes a data frame with the columns {listed(names)}; got a {type(frame).__name__}."
            )
        frame = {str(column.name): column for column in table.iter_columns()}
    for name in names:
        if name not in frame:
            raise unknown_name("column", name, list(frame))
    return [frame[name] for name in names] or list(frame.values())[:1] or [[]]
