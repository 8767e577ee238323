"""Unpack and decode a text file, and yield its lines."""

import gzip
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from maxwidth._base.errors import InputError
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.scratch import Scratch

LONGEST_LINE = 16 * 2**20


def unzipped(path: Path, scratch: Scratch) -> Path:
    try:
        with gzip.open(path) as packed, (target := scratch()).open("wb") as copy:
            shutil.copyfileobj(packed, copy)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError("The gzip file is damaged or cut short.") from None
    return target


@contextmanager
def text_lines(path: Path, reading: Reading) -> Iterator[Iterator[str]]:
    try:
        with path.open(encoding=reading.codec, newline="") as text:
            yield _lines(text)
    except UnicodeError:
        raise not_in_encoding(reading.encoding) from None


def not_in_encoding(encoding: str) -> InputError:
    return InputError(
        f"The file is not {encoding} text. Say what it is with encoding=, such as cp1252 or utf-16."
    )


def _lines(text: TextIO) -> Iterator[str]:
    while line := text.readline(LONGEST_LINE + 1):
        if len(line) > LONGEST_LINE:
            raise InputError(f"A line is longer than {LONGEST_LINE:,} characters, which is the limit.")
        yield line
