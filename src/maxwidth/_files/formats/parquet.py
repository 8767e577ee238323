"""Read and write Parquet."""

import io
import json
import os
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, BinaryIO, Literal, cast
from urllib.parse import unquote

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.table import Table, key


def open_parquet(path: Path, reading: Reading, folders: Sequence[str]) -> Table:
    """Any of `folders` named like site=north gives a column of text, unless the file has that column itself."""
    # Polars knows no offset such as +05:30 as a zone, and would refuse the whole file. Such times become UTC.
    os.environ["POLARS_IGNORE_TIMEZONE_PARSE_ERROR"] = "1"
    frame = pl.scan_parquet(path, glob=False, hive_partitioning=False)
    try:
        schema = frame.collect_schema()
    except pl.exceptions.PolarsError as error:
        raise InputError(f"This Parquet file cannot be read: {str(error).splitlines()[0]}") from None
    names = schema.names()
    frame = frame.rename({name: key(index) for index, name in enumerate(names)})
    for index, dtype in enumerate(schema.dtypes()):
        if isinstance(dtype, pl.Datetime) and (dtype.time_zone or "").startswith(("+", "-")):
            in_utc = pl.col(key(index)).to_physical().cast(pl.Datetime(dtype.time_unit, "UTC"))
            frame = frame.with_columns(in_utc)
    nominal = set()
    ordered = _pandas_categories(path)
    for index, (name, dtype) in enumerate(schema.items()):
        if ordered.get(name) and dtype == pl.Categorical:
            levels = pl.Enum(_levels(path, name))
            frame = frame.with_columns(pl.col(key(index)).cast(pl.String).cast(levels))
        elif name in ordered and not ordered[name] and dtype.is_numeric():
            nominal.add(index)
    for name, equals, value in (map(unquote, folder.partition("=")) for folder in folders):
        if equals and name not in names:
            cell = pl.lit(None if value == "__HIVE_DEFAULT_PARTITION__" else value, pl.String)
            frame = frame.with_columns(cell.alias(key(len(names))))
            names.append(name)
    return Table(frame.with_row_index("row", 1), names, reading, form="Parquet", nominal=frozenset(nominal))


def _pandas_categories(path: Path) -> dict[str, bool]:
    """For each column that pandas held as a category, whether that was ordered."""
    with path.open("rb") as stream:
        noted = pl.read_parquet_metadata(stream).get("pandas", "{}")
    try:
        return {
            column.get("field_name", column["name"]): bool(column["metadata"]["ordered"])
            for column in json.loads(noted).get("columns", [])
            if column["pandas_type"] == "categorical"
        }
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError("This Parquet file cannot be read: what pandas noted in it is damaged.") from None


def _levels(path: Path, name: str) -> list[str]:
    """A category's levels in order. Only the column's dictionary has that order, and Polars does not keep it."""
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path, read_dictionary=[name]) as file:
        groups = (file.read_row_group(group, [name])[0] for group in range(file.num_row_groups))
        levels = (level for group in groups for part in group.chunks for level in part.dictionary.to_pylist())
        return list(dict.fromkeys(levels))


def sink(rows: pl.LazyFrame, output: BinaryIO | Path, compression: Literal["zstd", "lz4"] = "zstd") -> None:
    """Polars reports a full disk as a fault in the file, so it is raised again as what it is."""
    with output.open("wb") if isinstance(output, Path) else nullcontext(output) as stream:
        watched = _Watched(stream)
        try:
            rows.sink_parquet(cast(BinaryIO, watched), compression=compression)
        finally:
            if watched.failure:
                raise watched.failure from None


class _Watched(io.RawIOBase):
    """A stream that remembers why it could not be written."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.failure: OSError | None = None

    def write(self, data: Any) -> int:
        try:
            return self._stream.write(data)
        except OSError as error:
            self.failure = error
            raise
