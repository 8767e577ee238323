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
_BLOCK_CHARACTERS = 2**16
_BYTE_ORDER_MARK = "\ufeff"
ENCODINGS = {
    "Western European (Windows)": "cp1252",
    "Unicode (UTF-16)": "utf-16",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Chinese": "gb18030",
    "Japanese": "cp932",
    "Korean": "cp949",
}


def unzipped(path: Path, scratch: Scratch) -> Path:
    try:
        with gzip.open(path) as packed, (target := scratch()).open("wb") as copy:
            shutil.copyfileobj(packed, copy)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError("The gzip file is damaged or cut short.") from None
    return target


def decoded(path: Path, reading: Reading, scratch: Scratch) -> Path:
    """The text as UTF-8 with no byte order mark: the file itself if it is that already, and else a copy."""
    try:
        with path.open(encoding=reading.codec, newline="") as text:
            start = text.read(_BLOCK_CHARACTERS)
            if reading.codec == "utf-8" and not start.startswith(_BYTE_ORDER_MARK):
                while text.read(_BLOCK_CHARACTERS):  # so that no later scan meets a bad byte
                    pass
                return path
            with (target := scratch()).open("w", encoding="utf-8", newline="") as copy:
                copy.write(start.removeprefix(_BYTE_ORDER_MARK))
                shutil.copyfileobj(text, copy)
            return target
    except UnicodeError:
        raise not_read(reading) from None


def not_read(reading: Reading) -> InputError:
    return InputError(
        f"The file is not a table of {reading.encoding} text, nor in another format that maxwidth reads. If it is "
        "text in another encoding, say which with encoding=, such as cp1252 or utf-16. If it is an archive, unpack "
        "it first. Otherwise save the table as CSV, JSON Lines, Parquet, or .xlsx with no password."
    )._offering("encoding", ENCODINGS)


@contextmanager
def text_lines(path: Path) -> Iterator[Iterator[str]]:
    """The lines of a file that `decoded` gave."""
    with path.open(encoding="utf-8", newline="") as text:
        yield _lines(text)


def _lines(text: TextIO) -> Iterator[str]:
    while line := text.readline(LONGEST_LINE + 1):
        if len(line) > LONGEST_LINE:
            raise InputError(f"A line is longer than {LONGEST_LINE:,} characters, which is the limit.")
        yield line
