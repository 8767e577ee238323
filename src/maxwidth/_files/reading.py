"""What a user can say about a file, to settle what the file leaves open."""

import codecs
import io
from dataclasses import dataclass

from maxwidth._values.column import EXACT_INTEGERS
from maxwidth._values.errors import InputError, choice, shown, whole

DECIMALS = ("point", "comma")
DATE_ORDERS = ("day-first", "month-first")
MISSING_WORDS = ("", "na", "n/a", "nan", "null", "#n/a", "<na>", ".", "-")


@dataclass(frozen=True)
class Reading:
    """`missing` holds the user's own codes for a missing value."""

    sheet: str | None = None
    encoding: str = "utf-8"
    header_row: int | None = None
    decimal: str | None = None
    dates: str | None = None
    missing: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.decimal is not None:
            choice("--decimal", self.decimal, DECIMALS)
        if self.dates is not None:
            choice("--dates", self.dates, DATE_ORDERS)
        if self.header_row is not None:
            whole("--header-row", self.header_row, 0, 100_000)
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)
        except (LookupError, ValueError):
            raise InputError(
                f"There is no --encoding {shown(self.encoding)}. Try cp1252 or utf-16."
            ) from None

    @property
    def codec(self) -> str:
        """The encoding, with UTF-8's byte order mark allowed for."""
        name = codecs.lookup(self.encoding).name
        return "utf-8-sig" if name == "utf-8" else name

    @property
    def missing_words(self) -> list[str]:
        return [*MISSING_WORDS, *(code.strip().lower() for code in self.missing)]

    def missing_numbers(self, decimal_comma: bool = False) -> list[float]:
        """The codes that are numbers, so that -999 also matches -999.0. A huge one must match as text."""
        numbers = []
        for code in self.missing:
            try:
                number = float(code.replace(",", ".") if decimal_comma else code)
            except ValueError:
                continue
            if abs(number) < EXACT_INTEGERS or not code.strip(" +-").isdigit():
                numbers.append(number)
        return numbers
