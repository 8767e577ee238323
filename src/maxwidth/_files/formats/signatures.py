"""Tell a file's format from its first bytes."""

import re
from pathlib import Path

_START_BYTES = 2**16
_BINARY = {
    "gzip": rb"\x1f\x8b",
    "Parquet": rb"PAR1",
    "workbook": rb"PK\x03\x04",
    "SPSS": rb"\$FL[23]",
    "SPSS portable": rb".{0,100}SPSS PORT FILE",
    "Stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01",
    "SAS": rb"\x00{12}\xc2\xea\x81\x60",
    "SAS transport": rb"HEADER RECORD\*{7}LIB",
}
_TEXT = {
    "JSON Lines": rb'\s*\{[ \t]*"[^\n]*(?:\}\s*\n\s*\{|\Z|\}\s*\Z)',
    # These decode, and parts of them could pass for rows: binary data (R's begin with a line X), JSON, XML
    # or HTML, and ARFF.
    "no table": rb'(?i)(?:X\n)?[^\r\n]*\x00|\s*(?:\{\s*"|\[\s*[\[{]|<(?:\?xml|!doctype|html|table))'
    rb"|(?:\s|%[^\n]*+)*+@relation\s",
}


def binary_format(path: Path) -> str | None:
    """The name of a format that is read without decoding it first, or None for any other file."""
    return _first_match(path, _BINARY)


def text_format(path: Path) -> str:
    """For a file in UTF-8: "JSON Lines", "no table", or else "separated"."""
    return _first_match(path, _TEXT) or "separated"


def _first_match(path: Path, signatures: dict[str, bytes]) -> str | None:
    with path.open("rb") as stream:
        start = stream.read(_START_BYTES)
    return next((name for name, marks in signatures.items() if re.match(marks, start, re.DOTALL)), None)
