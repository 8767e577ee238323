"""Open the files of SPSS, Stata and SAS, with their value labels. What they declare missing is null."""

import math
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._base.threads import LIBRARY_SETTINGS
from maxwidth._columns.column import EXACT_INTEGERS
from maxwidth._files.formats.decoding import ENCODINGS
from maxwidth._files.formats.spss_weight import portable_weight, system_weight
from maxwidth._files.formats.statistical_times import as_times, time_kind
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.table import Table, key

READERS = {
    "SPSS": "read_sav",
    "SPSS portable": "read_por",
    "Stata": "read_dta",
    "SAS": "read_sas7bdat",
    "SAS transport": "read_xport",
}
# A range of missing values with no more whole numbers than this stands for each of them.
_MOST_CODES = 20


def open_statistical(path: Path, form: str, reading: Reading) -> Table:
    try:
        import pyreadstat
    except ImportError:
        raise InputError(
            f"Reading the {form} format needs the extra 'stats'. In maxwidth's folder: pip install \".[stats]\""
        ) from None
    # These files say what their encoding is, so only one that the user named is passed on.
    stated = reading.encoding != "utf-8" and form != "SPSS portable"
    options = {"encoding": _iconv_name(reading.codec)} if stated else {}
    read = getattr(pyreadstat, READERS[form])
    if form == "SPSS":
        read = partial(read, user_missing=True)
    try:
        with LIBRARY_SETTINGS, warnings.catch_warnings(action="ignore"):
            columns, about = read(
                str(path), output_format="dict", disable_datetime_conversion=True, **options
            )
            catalogued = _catalogued(path, about, options) if form == "SAS" else {}
            labels = about.variable_value_labels | catalogued
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        raise InputError(
            f"The {form} file cannot be read: {error}. It may be damaged, or need encoding=, such as cp1252."
        )._offering("encoding", ENCODINGS) from None
    declared = {name: _missing_codes(columns[name], ranges) for name, ranges in about.missing_ranges.items()}
    for name, codes in declared.items():
        missing = set(codes)
        declared[name] = tuple(code for code in codes if code not in (math.inf, -math.inf))
        columns[name] = [None if value in missing else value for value in columns[name]]
    frame = pl.DataFrame(
        {
            key(index): _column(name, values, form, about)
            for index, (name, values) in enumerate(columns.items())
        }
    )
    untimed = [index for index, dtype in enumerate(frame.dtypes) if not dtype.is_temporal()]
    names = list(columns)
    named = {index: labels[name] for index, name in enumerate(names) if name in labels}
    nominal = (index for index in named if about.variable_measure.get(names[index]) == "nominal")
    return Table(
        frame.lazy().with_row_index("row", 1),
        names,
        reading,
        form=form,
        value_labels=named,
        nominal=frozenset(index for index in nominal if _are_names(frame[key(index)], named[index])),
        declared_missing={index: declared[names[index]] for index in untimed if declared.get(names[index])},
        weight=_weight(path, form, about),
    )


def _iconv_name(codec: str) -> str:
    """ReadStat decodes by iconv, which spells some of Python's encodings in another way."""
    name = codec.replace("_", "-").replace("iso8859", "iso-8859").removesuffix("-sig")
    return "macintosh" if name == "mac-roman" else name


def _missing_codes(values: list[Any], ranges: list[dict[str, Any]]) -> tuple[int | float | str, ...]:
    """The codes that SPSS declares missing. It gives a single code as a range too."""
    codes = set()
    for low, high in ((ends["lo"], ends["hi"]) for ends in ranges):
        if low == high:
            codes.add(low)
            continue
        codes |= {value for value in values if value is not None and low <= value <= high}
        if (
            high - low <= _MOST_CODES
            and len(whole := range(math.ceil(low), math.floor(high) + 1)) <= _MOST_CODES
        ):
            codes.update(whole)
    return tuple(
        int(code) if isinstance(code, float) and code.is_integer() else code for code in sorted(codes)
    )


def _are_names(column: pl.Series, labels: dict[Any, str]) -> bool:
    """Whether most of a column's different numbers have labels. SPSS calls many a quantity nominal by default."""
    values = column.drop_nulls().unique()
    return column.dtype.is_numeric() and 2 * sum(value in labels for value in values) > len(values)


def _weight(path: Path, form: str, about: Any) -> int | None:
    if form == "SPSS":
        return system_weight(path, about.readstat_variable_types)
    if form == "SPSS portable":
        return portable_weight(path, about.column_names)
    return None


def _catalogued(path: Path, about: Any, options: dict[str, str]) -> dict[str, Any]:
    """SAS keeps value labels apart from the data, in a catalogue of the same name or in formats.sas7bcat."""
    import pyreadstat

    catalogues = path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")
    for catalogue in filter(Path.is_file, catalogues):
        formats = pyreadstat.read_sas7bcat(str(catalogue), output_format="dict", **options)[1].value_labels
        return {name: formats[used] for name, used in about.variable_to_label.items() if used in formats}
    return {}


def _column(name: str, values: list[Any], form: str, about: Any) -> pl.Series:
    """These programs store whole numbers as floats. They become integers again, so that a label is 1 and not 1.0."""
    package = form.split()[0]
    display = about.original_variable_types.get(name)
    column = pl.Series(name, [None if value != value else value for value in values], strict=False)
    if column.dtype.is_numeric() and time_kind(package, display):
        return as_times(column, package, display)
    if about.readstat_variable_types[name] == "float":
        # Stata keeps 5.1 in 32 bits, and it would fall below a cut at 5.1.
        column = column.cast(pl.Float32).cast(pl.String).cast(pl.Float64)
    whole = column.dtype.is_float() and ((column == column.round()) & (column.abs() <= EXACT_INTEGERS)).all()
    return column.cast(pl.Int64) if whole else column
