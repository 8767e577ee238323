"""Open JSON Lines, in which each line is one object, as a table of text cells."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._files.formats.decoding import text_lines
from maxwidth._files.formats.parquet import sink
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.scratch import Scratch
from maxwidth._files.table.table import Table, key

_BATCH_ROWS = 100_000


def open_json_lines(path: Path, reading: Reading, scratch: Scratch) -> Table:
    """Polars' own reader is not used, since it refuses the NaN that Python writes, and cannot say in which line."""
    names: dict[str, str] = {}
    parts = []
    with text_lines(path) as lines:
        records = _records(lines, names)
        while batch := list(islice(records, _BATCH_ROWS)):
            schema = {"row": pl.UInt32} | dict.fromkeys(names.values(), pl.String)
            sink(pl.LazyFrame(batch, schema), part := scratch())
            parts.append(pl.scan_parquet(part, glob=False))
    if not names:
        raise InputError("The file has no fields.")
    return Table(pl.concat(parts, how="diagonal"), list(names), reading, form="JSON Lines")


def _records(lines: Iterator[str], names: dict[str, str]) -> Iterator[dict[str, Any]]:
    """Each line's cells under the frame's own keys. `names` gathers those."""
    for row, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (RecursionError, ValueError) as error:
            raise InputError(f"Line {row} is not JSON: {getattr(error, 'msg', error)}.") from None
        if not isinstance(record, dict):
            raise InputError(f"Line {row} is no JSON object, which each line of JSON Lines must be.")
        if not record.keys() <= names.keys():
            for name in record:
                names.setdefault(name, key(len(names)))
        yield {"row": row} | {names[name]: _text(value) for name, value in record.items()}


def _text(value: Any) -> str | None:
    if value is None or type(value) is str:
        return value
    return repr(value) if type(value) in (int, float) else json.dumps(value, ensure_ascii=False)
