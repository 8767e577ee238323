"""Turn a column into the cells of a sheet, so that each shows what it showed before."""

from collections.abc import Iterable
from itertools import repeat
from typing import Any, TypeAlias

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._columns.spellings import MISSING_WORDS
from maxwidth._files.cells.durations import duration_texts

# Each cell's value, and Excel's format for it.
Cells: TypeAlias = Iterable[tuple[Any, str]]

_LONGEST_TEXT = 32_767
_MOST_PLACES = 20
_DIGITS_SHOWN, _DIGITS_STORED = 15, 17
_GENERAL = "General"
_FORMATS = {pl.Date: "yyyy-mm-dd", pl.Datetime: "yyyy-mm-dd hh:mm:ss", pl.Time: "hh:mm:ss"}


def typed_cells(name: str, cells: pl.Series) -> Cells:
    dtype = cells.dtype
    if dtype.is_nested() or dtype == pl.Binary:
        raise InputError(f"A sheet cannot hold the type of column {shown(name)}. Write a .parquet file.")
    if isinstance(dtype, pl.Duration):
        return _plain(pl.select(duration_texts(pl.lit(cells), dtype.time_unit)).to_series())
    if dtype == pl.Float32:  # by its text, so that 0.1 does not become 0.10000000149
        return _plain(cells.cast(pl.String).cast(pl.Float64))
    if dtype.is_float() or dtype == pl.Boolean:
        return _plain(cells)
    if dtype.is_temporal() and _is_excel_time(cells):
        has_fractions = dtype != pl.Date and (cells.dt.nanosecond() > 0).any()
        return zip(cells, repeat(_FORMATS[dtype.base_type()] + (".000" if has_fractions else "")))
    texts = cells.cast(pl.String)
    return text_cells(name, texts, ".", measured=False) if dtype.is_numeric() else _plain(_short(name, texts))


def stored_cells(name: str, texts: pl.Series, numbers: pl.Series) -> Cells:
    """The cells of a column that came from a workbook. Only those that it stored as numbers are numbers."""
    pairs = zip(_short(name, texts), numbers, strict=True)
    return _plain(text if number is None else number for text, number in pairs)


def text_cells(name: str, texts: pl.Series, mark: str, measured: bool) -> Cells:
    """Numbers, if Excel can show every one as it is written. So 007, 12E3 and a long decimal stay text.

    A column that the rule `measured` is known to hold numbers, and need only keep their values.
    """
    whole = rf"-?(0|[1-9][0-9]{{0,{_DIGITS_SHOWN - 1}}})"
    exponent = "([eE][+-]?[0-9]{1,2})?" if measured else ""
    digits = texts.str.replace_all(r"[eE].*|\D", "").str.strip_chars_start("0").str.len_chars()
    fits = texts.str.contains(rf"^{whole}([{mark}][0-9]{{1,{_MOST_PLACES}}})?{exponent}$")
    fits &= digits <= (_DIGITS_STORED if measured else _DIGITS_SHOWN)
    if not (fits | texts.str.to_lowercase().is_in(MISSING_WORDS)).all():
        return _plain(_short(name, texts))
    numbers = texts.str.replace(",", ".").cast(pl.Float64, strict=False)
    if not measured and numbers.filter(fits).n_unique() < texts.filter(fits).n_unique():
        return _plain(texts)  # codes such as 1.1 and 1.10
    return (
        (number, _format_of(text, mark)) if is_number else (text or None, _GENERAL)
        for text, number, is_number in zip(texts, numbers, fits, strict=True)
    )


def _format_of(text: str, mark: str) -> str:
    """Excel's general format drops the zero of 1.50, and shows at most 11 digits."""
    if "e" in text.lower():
        return _GENERAL
    places = len(text.partition(mark)[2])
    return f"0.{'0' * places}" if places else "0"


def _plain(values: Iterable[Any]) -> Cells:
    return zip(values, repeat(_GENERAL))


def _short(name: str, texts: pl.Series) -> pl.Series:
    if (texts.str.len_chars() > _LONGEST_TEXT).any():
        raise InputError(
            f"Column {shown(name)} has a text of over {_LONGEST_TEXT:,} characters, which a sheet cannot hold."
        )
    return texts


def _is_excel_time(cells: pl.Series) -> bool:
    """Excel has no time zones, nothing finer than a millisecond, and no dates before March 1900."""
    if getattr(cells.dtype, "time_zone", None) or (
        cells.dtype != pl.Date and (cells.dt.nanosecond() % 10**6 > 0).any()
    ):
        return False
    return cells.dtype == pl.Time or bool(cells.dt.year().is_between(1901, 9999).all())
