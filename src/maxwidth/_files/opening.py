"""Open files, or standard input, as one `Table`. Reading a file starts here.

`formats/` turns a file into cells, `layout/` tells the data from titles and footers, and `joining.py` stacks
several files. `cells/` later reads the columns that are asked for as numbers, times or labels.
"""

import shutil
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._base.progress import ScanDisplay
from maxwidth._files.formats.decoding import decoded, not_read, unzipped
from maxwidth._files.formats.delimited import open_delimited
from maxwidth._files.formats.json_lines import open_json_lines
from maxwidth._files.formats.parquet import open_parquet, sink
from maxwidth._files.formats.signatures import binary_format, text_format
from maxwidth._files.formats.statistical import READERS, open_statistical
from maxwidth._files.formats.workbook import open_workbook
from maxwidth._files.joining import joined, with_optional
from maxwidth._files.layout.body import data_rows
from maxwidth._files.paths import own_folders, readable
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.scratch import Scratch, naming_scratch
from maxwidth._files.table.table import Table

# Beyond either of these a table is streamed, and not held in memory.
LARGE_BYTES = 64 * 2**20
LARGE_ROWS = 2_000_000


def open_table(
    files: Sequence[str],
    reading: Reading,
    wanted: Sequence[str],
    scratch: Scratch,
    display: ScanDisplay = nullcontext,
    optional: str | None = None,
) -> Table:
    """`wanted` are the names of the columns that will be asked for, which show where the header is.

    Some of the files may lack the column `optional`, which is then empty in them.
    """
    tables = []
    heavy = sum(Path(file).stat().st_size for file in files if Path(file).is_file()) > LARGE_BYTES
    names = list(map(readable, files))
    with display() if heavy else nullcontext():
        for file, name, folders in zip(files, names, own_folders(names), strict=True):
            try:
                with naming_scratch():
                    tables.append(_open(_local(file, scratch), folders, reading, wanted, scratch, heavy))
            except InputError as error:
                raise InputError(f"{'Standard input' if file == '-' else name}: {error}") from None
        table = tables[0] if len(tables) == 1 else joined(with_optional(tables, optional), names)
    if heavy or table.large or (not table.is_text and table.survey(rows=pl.len())["rows"] > LARGE_ROWS):
        return replace(table, large=True, display=display)
    return table


def _local(file: str, scratch: Scratch) -> Path:
    """A path that can be read many times, and that no library takes for a URL or fails to encode."""
    path = Path(file).absolute()
    if file != "-" and path.is_file() and readable(str(path)) == str(path):
        return path
    with (
        nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb") as stream,
        (path := scratch()).open("wb") as copy,
    ):
        shutil.copyfileobj(stream, copy)
    return path


def _open(
    path: Path, folders: Sequence[str], reading: Reading, wanted: Sequence[str], scratch: Scratch, heavy: bool
) -> Table:
    if binary_format(path) == "gzip":
        path = unzipped(path, scratch)
    form = binary_format(path)
    if form == "Parquet" and path.suffix.lower() in (".csv", ".tsv"):  # a first column may be called PAR1
        form = None
    if form == "workbook":
        return open_workbook(path, reading, wanted)
    if reading.sheet is not None:
        raise InputError("sheet= is for workbooks, and this is none.")
    if form == "Parquet":
        return open_parquet(path, reading, folders)
    if form in READERS:
        return open_statistical(path, form, reading)
    return _open_text(decoded(path, reading, scratch), reading, wanted, scratch, heavy)


def _open_text(path: Path, reading: Reading, wanted: Sequence[str], scratch: Scratch, heavy: bool) -> Table:
    form = text_format(path)
    if form == "no table":
        raise not_read(reading)
    if form == "JSON Lines":
        return open_json_lines(path, reading, scratch)
    table, layout, misfits = open_delimited(path, reading, wanted, scratch)
    if heavy or path.stat().st_size > LARGE_BYTES:
        sink(table.frame, spool := scratch(), compression="lz4")  # so that the text is parsed only once
        table = replace(table, frame=pl.scan_parquet(spool, glob=False), large=True)
    else:
        table = replace(table, frame=table.collect(table.frame).lazy())
    return data_rows(table, layout, misfits)
