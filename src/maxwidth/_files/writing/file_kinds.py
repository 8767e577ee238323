"""Tell the kinds of file that maxwidth writes by their content, so that an output replaces nothing else."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from maxwidth._rules.kinds import KINDS
from maxwidth._rules.saved import MOST_BYTES

PICTURE_ENDINGS = (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".tif", ".tiff")
_START_BYTES = 2**22
_RASTERS = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff", b"II*\x00", b"MM\x00*")
_SVG = re.compile(rb"\s*(<[?!][^>]*>\s*)*<svg\s")
_MATPLOTLIBS_PDF = b"%PDF-1.4\n%\xac\xdc \xab\xba\n"
# The end of a header to which `predict` has added its columns, with any one character between them.
_ADDED = r"(.)prediction(_\d+)?\1width(_\d+)?(\1reasons(_\d+)?)?\Z"
_FIRST_RECORD = re.compile(r'(?:"[^"]*"|[^"\r\n]+)*+')


class FileKind(NamedTuple):
    name: str
    fits: Callable[[Path], bool]


def _start(path: Path, size: int = _START_BYTES) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def _is_saved(path: Path) -> bool:
    """Whether it is a saved rule of any format. A screening may be too large to parse, so its start decides."""
    text = _start(path, MOST_BYTES + 1)
    if len(text) > MOST_BYTES:
        return text.startswith(b'{\n  "rule": {\n    "format": ')
    try:
        whole = json.loads(text)
        part = whole.get("rule_out", whole)
        rule = part.get("rule", part)
        return "format" in rule and (rule.get("kind") in KINDS or rule.keys() >= {"cuts", "starts_positive"})
    except (AttributeError, RecursionError, TypeError, ValueError):
        return False


def _is_report(path: Path) -> bool:
    text = _start(path, MOST_BYTES)
    return text.startswith(b"<!DOCTYPE html>") and b"<p>With maxwidth " in text


def _is_picture(path: Path) -> bool:
    """Most PDF files are documents, so only a single page from matplotlib counts."""
    start = _start(path)
    if start.startswith(_MATPLOTLIBS_PDF):
        return b"/Count 1 " in _start(path, MOST_BYTES)
    return start.startswith(_RASTERS) or bool(_SVG.match(start))


def _is_predictions(path: Path) -> bool:
    return bool(re.search(_ADDED, header_of(path)))


def header_of(path: Path) -> str:
    start = _start(path)
    if start.startswith(b"PK\x03\x04"):
        return ",".join(_sheet_names(path))
    if start.startswith(b"PAR1\x15"):
        return ",".join(_parquet_names(path))
    return next(_FIRST_RECORD.finditer(start.decode(errors="replace")))[0]


def _sheet_names(path: Path) -> Sequence[str]:
    """The names of the columns, unless the workbook has other sheets too."""
    import fastexcel

    try:
        book = fastexcel.read_excel(path.read_bytes())
        if len(book.sheet_names) != 1:
            return []
        return [column.name for column in book.load_sheet(0, n_rows=0, dtypes="string").selected_columns]
    except fastexcel.FastExcelError:
        return []


def _parquet_names(path: Path) -> Sequence[str]:
    import polars as pl

    try:
        return pl.scan_parquet(path.absolute(), glob=False).collect_schema().names()
    except pl.exceptions.PolarsError:
        return []


def with_keys(saved: Mapping[str, Any]) -> FileKind:
    """The JSON of another result of the same class."""

    def fits(path: Path) -> bool:
        try:
            return json.loads(_start(path, MOST_BYTES)).keys() == saved.keys()
        except (AttributeError, RecursionError, ValueError):
            return False

    return FileKind("a saved result of this kind", fits)


SAVED = FileKind("a saved rule", _is_saved)
REPORT = FileKind("a report of maxwidth", _is_report)
PICTURE = FileKind("a picture", _is_picture)
PREDICTIONS = FileKind("a file of predictions", _is_predictions)
