"""Expand the file names, folders and globs that a user typed into a list of distinct files."""

import glob
import os
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from maxwidth._base.errors import InputError

# A folder gives its files of the first group that it has, so that a log beside the tables is left alone.
_ENDINGS = (
    (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".parquet", ".pq", ".xlsx"),
    (".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt"),
    (".jsonl", ".ndjson", ".jsonl.gz", ".ndjson.gz"),
)


def find_files(typed: Sequence[str]) -> list[str]:
    """Expand folders and globs. A name that exists, such as d[1].csv, is never a glob."""
    files: dict[object, str] = {}
    for name in typed:
        matches = [name]
        if not os.path.exists(name) and glob.escape(name) != name:
            matches = sorted(glob.glob(name, recursive=True))
        found = [file for match in matches for file in _files_at(match)]
        if not found:
            raise InputError(f"{name} leads to no CSV, TSV, Parquet, .xlsx or other file of data.")
        # A file that counted twice would make the guarantee look better than it is.
        files |= {identity_of(file): file for file in found}
    return list(files.values())


def identity_of(path: str | Path) -> object:
    """What all the names of one file share, its hard links too."""
    try:
        found = os.stat(path)
    except OSError:
        return os.path.realpath(path)
    return (found.st_dev, found.st_ino) if found.st_ino else os.path.realpath(path)


def readable(name: str) -> str:
    """A file's name with any bytes that are not UTF-8 written out, as in caf\\xe9.csv."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def without_folders(path: str | os.PathLike[str]) -> str:
    """A path as a report may show it. A folder of data, or a glob of such folders, is only called FOLDER."""
    if os.path.isdir(path) or any(map(os.path.isdir, glob.iglob(os.fspath(path)))):
        return "FOLDER"
    return os.path.basename(path)


def own_folders(files: Sequence[str]) -> list[tuple[str, ...]]:
    """For each file, the names of its folders below the one that holds them all."""
    folders = [Path(os.path.abspath(file)).parent.parts for file in files]
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))))
    return [parts[shared:] for parts in folders]


def _files_at(place: str) -> list[str]:
    """A file itself, or the tables in a folder, apart from hidden files, Spark's markers and Excel's lock files."""
    if not os.path.isdir(place):
        return [place]
    paths = filter(Path.is_file, sorted(Path(place).rglob("*")))
    files = [str(path) for path in paths if not _is_hidden(path.relative_to(place))]
    groups = ([file for file in files if file.lower().endswith(endings)] for endings in _ENDINGS)
    return next(filter(None, groups), [])


def _is_hidden(path: Path) -> bool:
    return any(part.startswith((".", "_", "~$")) for part in path.parts)
