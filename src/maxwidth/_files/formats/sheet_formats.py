"""What a sheet's XML declares and fastexcel does not report: the formats of its numbers, and its merged cells.

openpyxl reports both, but only by loading every cell, which takes about 20 times as long as these patterns do.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable
from typing import NamedTuple
from xml.etree import ElementTree

from maxwidth._files.formats.sheet_xml import column_number

# The formats that a workbook need not spell out, as far as they matter here.
_BUILT_IN = {"9": "0%", "10": "0%", "46": "[h]:mm:ss"} | dict.fromkeys(
    ["18", "19", "20", "21", "45", "47"], "h:mm"
)
# In a format these are printed as they are, or choose a colour or a language.
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]')
_MERGED = re.compile(rb'mergeCell [^>]*?\bref="([A-Z]{1,3})(\d{1,9}):[A-Z]{1,3}(\d{1,9})"')


class SheetFormats(NamedTuple):
    """Each is by column, counted from 0. Rows count from 1."""

    per_cent: dict[int, list[int]]  # the rows with a format such as 0.0%
    elapsed: dict[int, list[int]]  # such as [h]:mm
    clock: dict[int, list[int]]  # such as h:mm
    merged: dict[int, list[tuple[int, int]]]  # the first and last row of each cell that spans several


def sheet_formats(content: bytes, sheet: str, left: int) -> SheetFormats:
    """The first `left` columns are not counted."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
        if "xl/workbook.xml" not in parts:  # a binary workbook
            return SheetFormats({}, {}, {}, {})
        xml = _sheet(lambda name: archive.read(parts[name.lower()]), sheet)
        formats = _formats(archive.read(parts["xl/styles.xml"])) if "xl/styles.xml" in parts else []

    def cells_with(pattern: str) -> dict[int, list[int]]:
        styles = [b"%d" % style for style, code in enumerate(formats) if re.search(pattern, code)]
        styled = rb'c (?=[^<>]*\bs="(?:%s)")[^<>]*?\br="([A-Z]{1,3})(\d{1,9})"' % b"|".join(styles)
        rows: dict[bytes, list[int]] = {}
        for letters, row in re.findall(styled, xml) if styles else ():
            rows.setdefault(letters, []).append(int(row))
        return {column_number(letters) - 1 - left: own for letters, own in rows.items()}

    merged: dict[int, list[tuple[int, int]]] = {}
    for letters, first, last in _MERGED.findall(xml):
        if int(last) > int(first):
            merged.setdefault(column_number(letters) - 1 - left, []).append((int(first), int(last)))
    return SheetFormats(
        per_cent=cells_with("%"),
        elapsed=cells_with(r"\[[hms]"),
        clock=cells_with("^[^dy]*[hs][^dy]*$"),
        merged=merged,
    )


def _formats(xml: bytes) -> list[str]:
    """Each style's format for numbers, in lower case and without its literal parts."""
    styles = ElementTree.fromstring(xml)
    codes = dict(_BUILT_IN)
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[custom.get("numFmtId", "")] = _LITERAL.sub("", custom.get("formatCode", "").lower())
    return [codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/{*}xf")]


def _sheet(read: Callable[[str], bytes], name: str) -> bytes:
    sheets = ElementTree.fromstring(read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    links = {
        sheet.get("name"): link
        for sheet in sheets
        for attribute, link in sheet.items()
        if attribute.endswith("}id")
    }
    targets = {
        one.get("Id"): one.get("Target", "")
        for one in ElementTree.fromstring(read("xl/_rels/workbook.xml.rels"))
    }
    return read("xl/" + posixpath.normpath(targets[links[name]]).removeprefix("/").removeprefix("xl/"))
