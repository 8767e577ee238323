"""What a sheet's XML declares and fastexcel does not report: which numbers are shown as percentages."""

import io
import posixpath
import re
import zipfile
from xml.etree import ElementTree

from maxwidth._sources.files.formats.sheet_xml import column_number

_BUILT_IN_PER_CENT = ("9", "10")
# In a number format these are printed as they are, so a per cent sign among them multiplies nothing.
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')


def per_cent_cells(content: bytes, sheet: str) -> dict[int, list[int]]:
    """By column, the rows whose cells have a format such as 0.0%. Both count from 0."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if not (styles := _per_cent_styles(archive)):
            return {}
        xml = _sheet(archive, sheet)
    styled = rb'[<:]c (?=[^>]*\bs="(?:%s)")[^>]*?\br="([A-Z]+)(\d+)"' % "|".join(styles).encode()
    rows: dict[bytes, list[int]] = {}
    for letters, row in re.findall(styled, xml):
        rows.setdefault(letters, []).append(int(row) - 1)
    return {column_number(letters) - 1: own for letters, own in rows.items()}


def _per_cent_styles(archive: zipfile.ZipFile) -> list[str]:
    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = dict.fromkeys(_BUILT_IN_PER_CENT, "0%")
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[custom.get("numFmtId", "")] = _LITERAL.sub("", custom.get("formatCode", ""))
    used = (codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return [str(number) for number, code in enumerate(used) if "%" in code]


def _sheet(archive: zipfile.ZipFile, name: str) -> bytes:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    entry = next(sheet for sheet in sheets if sheet.get("name") == name)
    link = next(value for attribute, value in entry.items() if attribute.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(one.get("Target", "") for one in links if one.get("Id") == link)
    return archive.read("xl/" + posixpath.normpath(target).removeprefix("/").removeprefix("xl/"))
