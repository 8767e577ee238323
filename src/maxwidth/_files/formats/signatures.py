"""Tell a file's format from its first bytes, so that one which is not read can be refused by its name."""

import re

from maxwidth._base.errors import InputError

START_BYTES = 2**16

# The first match wins. What matches none is taken for separated text.
_SIGNATURES = {
    "gzip": rb"\x1f\x8b",
    "Parquet": rb"PAR1",
    "OpenDocument": rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis",
    "workbook": rb"PK\x03\x04",
    "SPSS": rb"\$FL[23]",
    "SPSS portable": rb".{0,100}SPSS PORT FILE",
    "Stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01",
    "SAS": rb"\x00{12}\xc2\xea\x81\x60",
    "SAS transport": rb"HEADER RECORD\*{7}LIB",
    "JSON Lines": rb'\s*\{[ \t]*"[^\n]*(?:\}\s*\n\s*\{|\Z|\}\s*\Z)',
    "old workbook": rb"\xd0\xcf\x11\xe0",
    "JSON": rb'\s*(?:\{\s*"|\[\s*[\[{])',
    "ARFF (Weka)": rb"(?i)(?:\s|%[^\n]*+)*+@relation\s",
    "XML or HTML": rb"(?i)\s*<(?:\?xml|!doctype|html|table)",
    "R (.rds or .RData)": rb"RD[AXB][23]\n|X\n\x00\x00\x00",
    "SQLite": rb"SQLite format 3\x00",
    "DuckDB": rb".{8}DUCK[^ -~].?\x00",
    "Arrow (Feather)": rb"ARROW1\x00|FEA1\x00|\xff\xff\xff\xff",
    "ORC": rb"ORC[\x00-\x08\x11-\x1f\x80-\xff]|ORC.{0,20}\x00",
    "Avro": rb"Obj\x01",
    "HDF5": rb"\x89HDF",
    "NetCDF": rb"CDF[\x01\x02\x05]",
    "MATLAB": rb"MATLAB \d\.\d MAT-file",
    "NumPy": rb"\x93NUMPY",
    "Python pickle": rb"\x80[\x02-\x05]",
    "Access": rb"\x00\x01\x00\x00Standard (?:Jet|ACE) DB",
    "PDF": rb"%PDF-",
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "bzip2": rb"BZh[1-9]1AY",
    "xz": rb"\xfd7zXZ",
    "Zstandard": rb"\x28\xb5\x2f\xfd",
    "compress (.Z)": rb"\x1f\x9d",
    "7-Zip": rb"7z\xbc\xaf",
    "RAR": rb"Rar!\x1a",
    "tar": rb".{257}ustar[\x00 ]",
}
_ARCHIVES = ("bzip2", "xz", "Zstandard", "compress (.Z)", "7-Zip", "RAR", "tar")


def format_of(start: bytes) -> str:
    start = start.removeprefix(b"\xef\xbb\xbf")
    return next((name for name, marks in _SIGNATURES.items() if re.match(marks, start, re.DOTALL)), "text")


def not_read(name: str) -> InputError:
    if name == "old workbook":
        return InputError(
            "This is an old (.xls) or an encrypted workbook. Save it as .xlsx, with no password."
        )
    advice = (
        "Unpack it first." if name in _ARCHIVES else "Save the table as CSV, JSON Lines, Parquet or .xlsx."
    )
    return InputError(f"The file is in the {name} format, which maxwidth does not read. {advice}")
