"""`read`: name some files, and say how they are to be read."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from copy import copy
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple, Self
from weakref import WeakSet

from maxwidth._base.declared import options_of
from maxwidth._base.errors import InputError
from maxwidth._base.progress import ScanDisplay
from maxwidth._columns.declarations import Declarations
from maxwidth._data.roles import Roles
from maxwidth._files.damage import file_errors
from maxwidth._files.paths import find_files, without_folders
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.scratch import Scratch

if TYPE_CHECKING:
    from maxwidth._files.table.table import Table


class Opened(NamedTuple):
    """A table, and the temporary copies that it needs for as long as it is in use."""

    table: "Table"
    scratch: Scratch


class Files:
    """Files of rows, as `read` gives them. Any analysis takes them in place of a data frame.

    An analysis may make temporary copies of them. Those are deleted when it is done or, if its result still needs
    them, when that is dropped. The end of a `with` block deletes any that are left.

    Attributes
    ----------
    paths
        The files that were found.
    """

    __module__ = "maxwidth"

    def __init__(self, typed: Sequence[str], options: dict[str, Any], around_scan: ScanDisplay) -> None:
        Reading.of(options)  # which refuses a bad option at once
        self.paths = find_files(typed)
        self._typed, self._options, self._around_scan = typed, options, around_scan
        self._scratches: WeakSet[Scratch] = WeakSet()
        self._own_folder: Scratch | None = None  # if the files are themselves temporary

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for scratch in self._scratches:
            scratch.delete()

    def __repr__(self) -> str:
        """The call that reads them, from their own folder."""
        names = list(map(without_folders, self._typed))
        options = "".join(f", {name}={value!r}" for name, value in self._options.items())
        return f"maxwidth.read({names[0] if len(names) == 1 else names!r}{options})"

    def preview(self) -> dict[str, Any]:
        """How the files are read, and what they hold, as plain data. It takes one pass over them.

        It has their `form`, `separator`, `rows`, `width`, `first_rows` and `notices`. Each of the first 2,000 `columns`
        has its `name`, its `kind`, about how many `distinct` values it has, and whether it `is_identifier` by its name.
        One with few values has its `labels`, and the one that is `positive` if that is plain.
        """
        from maxwidth._files.preview import preview_of

        with file_errors():
            opened = self._open(Roles(), Declarations())
            return preview_of(opened.table)

    def _only(self, paths: list[str]) -> Self:
        part = copy(self)
        part.paths = paths
        return part

    def _scratch(self) -> Scratch:
        self._scratches.add(scratch := Scratch())
        return scratch

    def _open(self, roles: Roles, declared: Declarations, optional: Any = None) -> Opened:
        """The columns that have `roles` show where the header is. Some of the files may lack an `optional` one."""
        from maxwidth._files.opening import open_table

        reading = Reading(**vars(Reading.of(self._options)) | vars(declared))
        if roles.evidence:
            for column, use in zip(roles.features, roles.evidence.rule._uses, strict=True):
                reading = reading.with_codes(str(column), use.coding.codes)
        wanted = [*roles.columns, *([] if optional is None else [optional])]
        for name in wanted:
            if not isinstance(name, str):
                raise InputError(f"A file's column is named by a text; got a {type(name).__name__}.")
        scratch = self._scratch()
        return Opened(open_table(self.paths, reading, wanted, scratch, self._around_scan, optional), scratch)


def read(
    paths: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    sheet: str | None = None,
    encoding: str = "utf-8",
    header_row: int | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    around_scan: ScanDisplay = nullcontext,
) -> Files:
    """Say how to read some files, for any analysis. Where the defaults will do, a plain path is enough.

    The files are read by the analysis, as the command line reads them: titles and totals are left out with a notice,
    and what could be read in two ways is an error that names the argument to give here.

    Parameters
    ----------
    paths
        A file, a folder or a glob, or a list of those. The formats are separated text, .xlsx, Parquet, JSON Lines,
        SPSS, Stata and SAS.
    sheet
        The name of a workbook's sheet.
    encoding
        The encoding of text, such as "cp1252".
    header_row
        The row of column names, counted from 1; or 0 if there is none.
    decimal
        The decimal mark: "point" or "comma".
    dates
        How to read 01/02/2024: "day-first" or "month-first".
    around_scan
        Gives a context for each pass over a large table to run in, such as a progress display.

    Examples
    --------
    >>> read("study.xlsx", sheet="Visit 1")
    maxwidth.read('study.xlsx', sheet='Visit 1')
    """
    arguments = dict(locals())
    options = {
        name: arguments[name]
        for name, option in options_of(Reading).items()
        if arguments.get(name) not in (None, option.default)
    }
    if isinstance(paths, Files) or not names_files(paths):
        raise InputError(f"read takes the path of a file, or a list of paths; got a {type(paths).__name__}.")
    typed = [paths] if isinstance(paths, str | PathLike) else paths
    return Files([os.fspath(path) for path in typed], options, around_scan)


def is_a_path(given: Any) -> bool:
    return isinstance(given, str | PathLike | Files)


def names_files(table: Any) -> bool:
    if isinstance(table, list | tuple):
        return bool(table) and all(isinstance(one, str | PathLike) for one in table)
    return is_a_path(table)


def as_files(table: Any) -> Files:
    return table if isinstance(table, Files) else read(table)
