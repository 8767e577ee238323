"""The options that say how to read a file, such as `sheet` and `decimal`, for what it does not show itself."""

import codecs
import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from maxwidth._base.declared import option
from maxwidth._base.errors import InputError, choice, whole
from maxwidth._base.wording import shown
from maxwidth._columns.codes import Codes, read_codes
from maxwidth._columns.column import EXACT_INTEGERS
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.keys import LARGEST_FLOAT
from maxwidth._columns.spellings import MISSING_WORDS

_PANEL = "Reading the file"


def _encoding(name: str, value: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), value)
    except (LookupError, TypeError, ValueError):
        raise InputError(f"There is no {name}={shown(value)}. Try cp1252 or utf-16.") from None
    return value


def _row_number(name: str, row: int) -> int:
    return whole(f"{name}=", row, 0, 100_000)


def _one_of(choices: tuple[str, str], metavar: str, help: str) -> Any:
    def check(name: str, value: str) -> str:
        return choice(f"{name}=", value, choices)

    return option(
        None, check, typed=str, metavar=metavar, panel=_PANEL, help=f"{help}: {' or '.join(choices)}."
    )


@dataclass(frozen=True)
class Reading(Declarations):
    sheet: str | None = option(
        None, lambda _, name: str(name), typed=str, metavar="NAME", panel=_PANEL, help="The workbook's sheet."
    )
    encoding: str = option(
        "utf-8",
        _encoding,
        typed=str,
        metavar="NAME",
        panel=_PANEL,
        help="The encoding of the text, such as cp1252.",
        if_none="utf-8",
    )
    header_row: int | None = option(
        None,
        _row_number,
        typed=int,
        metavar="N",
        panel=_PANEL,
        help="The row of column names, counted from 1; or 0 if there is none.",
    )
    decimal: str | None = _one_of(("point", "comma"), "MARK", "The decimal mark")
    dates: str | None = _one_of(("day-first", "month-first"), "ORDER", "How to read 01/02/2024")

    @property
    def codec(self) -> str:
        """The encoding under Python's own name for it."""
        return codecs.lookup(self.encoding).name

    @property
    def missing_words(self) -> list[str]:
        """The texts that stand for a missing value in any column, for use before the columns are known."""
        return words_for_missing([str(code) for _, codes in self.missing for code in codes])


def words_for_missing(codes: Sequence[str]) -> list[str]:
    return [*MISSING_WORDS, *(code.strip().lower() for code in codes)]


def typed_codes(codes: Sequence[Any], decimal_comma: bool) -> Codes:
    """Codes as a rule keeps them: a text that spells a finite number becomes that number."""

    def typed(code: str) -> int | float | str:
        for kind in (int, float):
            with suppress(ValueError):
                number = kind(code.replace(",", ".") if decimal_comma else code)
                return number if abs(number) <= LARGEST_FLOAT else code
        return code

    return read_codes([typed(str(code)) for code in codes])


def missing_numbers(codes: Sequence[str], decimal_comma: bool = False) -> list[float]:
    """The codes that are numbers, so that -999 also matches -999.0. A huge one must match as text."""
    numbers = (code for code in typed_codes(codes, decimal_comma) if not isinstance(code, str))
    infinite = [float(code) for code in codes if code.strip(" +-").lower() in ("inf", "infinity")]
    return [
        float(code) for code in numbers if isinstance(code, float) or abs(code) < EXACT_INTEGERS
    ] + infinite
