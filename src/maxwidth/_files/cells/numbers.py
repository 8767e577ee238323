"""Read a column of text as numbers, such as 1,234.5, 1.234,5, $12, 45% or <0.01.

One cell may be ambiguous, so the decimal mark is decided for the whole column. If no cell shows it, the user is
asked to say.
"""

import polars as pl

from maxwidth._columns.coding import PLAIN, POINTS, Coding
from maxwidth._columns.column import EXACT_INTEGERS
from maxwidth._columns.keys import LARGEST_INT, LEAST_INT
from maxwidth._columns.spellings import censoring_advice
from maxwidth._files.cells.by_sample import Usual, read_by_sample
from maxwidth._files.cells.censoring import Censoring
from maxwidth._files.cells.text import DECLARE, Measurement, cell_text
from maxwidth._files.table.reading import missing_numbers, words_for_missing
from maxwidth._files.table.table import Table, key, number_key

_MARK = r"^(<=|>=|[<>≤≥])\s*"
_SIGN = r"(?:[a-z]{0,2}\$|\p{Sc}|%)"
_SPACES = r"[\s'’]"


def _digits(decimal: str, thousands: str) -> str:
    """Groups of two before the last are Indian usage."""
    grouped = rf"[1-9][0-9]{{0,2}}(?:{thousands}[0-9]{{3}}|{_SPACES}[0-9]{{3}})+"
    indian = rf"[1-9][0-9]?(?:{thousands}[0-9]{{2}})+{thousands}[0-9]{{3}}"
    whole = rf"(?:[0-9]+|{grouped}|{indian})"
    return rf"[+-]?(?:(?:{whole}(?:{decimal}[0-9]*)?|{decimal}[0-9]+)(?:e[+-]?[0-9]+)?|inf|infinity)"


_WITH_POINT, _WITH_COMMA = _digits(r"\.", ","), _digits(",", r"\.")
LOOKS = rf"^[<>≤≥=(−\s+-]*{_SIGN}?\s*(?:{_WITH_POINT}|{_WITH_COMMA})\s*{_SIGN}?\)?$"
_MARKS = {"The point is the decimal mark": "point", "The comma is the decimal mark": "comma"}


def read_numbers(table: Table, index: int) -> Measurement:
    if (plain := _read_plain(table, index)) is not None:
        return plain
    return read_by_sample(table, index, _read_by_patterns, _usual_numbers)


def _usual_numbers(sample: Table, index: int, found: Measurement) -> Usual | None:
    """Numbers with the sample's sign, if it has one, and its decimal mark, if it shows that beyond doubt."""
    cell = pl.col(key(index))
    decimal, thousands, other = (",", ".", _WITH_POINT) if found.decimal_comma else (".", ",", _WITH_COMMA)
    first = sample.survey(
        sign=cell.str.extract(r"([\p{Sc}%])").min(), letters=cell.str.contains(r"[a-zA-Z]\$").any()
    )
    sign = first["sign"] or ""
    point, group = pl.escape_regex(decimal), pl.escape_regex(thousands)
    digits = rf"(?:[0-9]{{1,15}}|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}}){{1,4}})(?:{point}[0-9]{{1,30}})?"
    mark = pl.escape_regex(sign)
    if sign == "%":
        form = rf"-?{digits} ?%"
    elif sign:
        form = rf"-?{digits}(?: ?{mark})|-?(?:{mark})?{digits}"
    else:
        form = rf"-?{digits}"
    fits = cell.str.contains(f"^ *(?:{form}) *$")
    decides = (fits & ~cell.str.replace_many([sign or " ", " "], [""]).str.contains(f"^{other}$")).any()
    if (
        first["letters"]
        or sample.mixed
        or not (sample.reading.decimal or sample.survey(decides=decides)["decides"])
    ):
        return None
    dropped = list(dict.fromkeys([" ", thousands, sign or " "]))
    bare = cell.str.replace_many([decimal, *dropped], [".", *[""] * len(dropped)])
    values = _without_codes(sample.codes(index), bare.cast(pl.Float64, strict=False), found.decimal_comma)
    if codes := sample.codes(index):
        fits &= ~cell.str.strip_chars().is_in(words_for_missing(codes))
    return Usual(fits, values)


def _read_by_patterns(table: Table, index: int) -> Measurement:
    text = cell_text(table, index)
    stored = pl.lit(None, pl.Float64)
    if number_key(index) in table.schema:
        stored = pl.when(text.is_not_null()).then(pl.col(number_key(index)))
        text = pl.when(stored.is_null()).then(text)
    mark = text.str.extract(_MARK)
    unmarked = text.str.replace(_MARK, "").str.replace_all("−", "-", literal=True)
    body, per_cent = _bare_number(table, index, unmarked)
    coding = Coding(per_cent=POINTS) if per_cent else PLAIN
    comma = _has_decimal_comma(table, index, body)
    thousands_marks = rf"{_SPACES}|{'[.]' if comma else ','}"
    digits = body.str.replace_all(thousands_marks, "").str.replace(",", ".", literal=True)

    def read(digits: pl.Expr) -> tuple[pl.Expr, pl.Expr, pl.Expr]:
        floats = _without_codes(
            table.codes(index), pl.coalesce(stored, digits.cast(pl.Float64, strict=False)), comma
        )
        integers = digits.str.replace(r"\.0*$", "").cast(pl.Int128, strict=False)
        whole = pl.when(floats.is_not_null()).then(integers)
        return floats, whole, floats.is_infinite() & ~digits.str.contains("inf")

    floats, whole, overflows = read(pl.col("digits"))
    found = table.survey(
        digits.alias("digits"),
        censored=(mark.is_not_null() & floats.is_not_null()).any(),
        overflows=overflows.any(),
        least=whole.min(),
        greatest=whole.max(),
        fractions=(whole.is_null() & floats.is_not_null()).any(),
    )
    floats, whole, overflows = read(digits)
    if found["overflows"]:
        raise table.bad_cell(index, overflows, "which is beyond the largest float.")
    least, greatest = found["least"] or 0, found["greatest"] or 0
    if max(-least, greatest) > EXACT_INTEGERS:
        for dtype, low, high in ((pl.Int64, LEAST_INT, LARGEST_INT), (pl.UInt64, 0, 2**64 - 1)):
            if low <= least and greatest <= high and not found["fractions"] and not found["censored"]:
                return Measurement(whole.cast(dtype), decimal_comma=comma, coding=coding)
        rounded = whole != floats.cast(pl.Int128, strict=False)
        if table.survey(rounded=rounded.any())["rounded"]:
            problem = f"and no 64-bit type holds it and the other values with every digit. {DECLARE}"
            raise table.bad_cell(index, rounded, problem)
    censoring = Censoring.of(table, index, floats, mark) if found["censored"] else None
    return Measurement(censoring.values if censoring else floats, censoring, comma, coding)


def plain_cells(table: Table, index: int) -> tuple[pl.Expr, pl.Expr, pl.Expr]:
    """A column of text as a cast reads it, several times faster than patterns do; and two tests of each cell.

    The cast will do if no cell fails the first, and some cell passes the second, which shows that points mark decimals.
    """
    cell = pl.col(key(index))
    floats = cell.cast(pl.Float64, strict=False)
    fits = (floats.abs() < EXACT_INTEGERS).fill_null(cell_text(table, index, floats.is_null()).is_null())
    points_may_group = table.decimal_commas or table.separator not in ", "
    shows = floats.is_not_nan().fill_null(False)
    if table.reading.decimal is None and points_may_group:
        shows &= ~cell.str.contains(f"^{_WITH_COMMA}$")
    return _without_codes(table.codes(index), floats.fill_nan(None)), fits, shows


def _read_plain(table: Table, index: int) -> Measurement | None:
    if table.dtype(index) != pl.String or table.reading.decimal == "comma":
        return None
    values, fits, shows = plain_cells(table, index)
    figures = {"fits": fits.all(), "shows": shows.any()}
    if number_key(index) in table.schema:
        number = pl.col(key(index)).cast(pl.Float64, strict=False)
        figures["stored"] = (number.is_null() | pl.col(number_key(index)).is_not_null()).all()
    return Measurement(values) if all(table.survey(**figures).values()) else None


def _without_codes(typed: list[str], floats: pl.Expr, comma: bool = False) -> pl.Expr:
    codes = missing_numbers(typed, comma)
    return pl.when(~floats.is_in(codes)).then(floats) if codes else floats


def _bare_number(table: Table, index: int, text: pl.Expr) -> tuple[pl.Expr, bool]:
    """Drop a per cent or currency sign, and say if it was the first. Brackets around money mean a minus."""
    sign = text.str.extract(f"({_SIGN})")
    minus_for_brackets = text.str.replace(r"^\((.*\p{Sc}.*)\)$", "-$1")
    bare = minus_for_brackets.str.replace(rf"^([+-]?)\s*{_SIGN}\s*", "$1").str.replace(rf"\s*{_SIGN}$", "")
    unreadable = ~bare.str.contains(f"^(?:{_WITH_POINT}|{_WITH_COMMA})$")
    # Beside 50%, a bare 0.5 could mean either 50% or 0.5%. A workbook stores the first as the second.
    cell = cell_text(table, index)
    is_code = cell.cast(pl.Float64, strict=False).is_in(missing_numbers(table.codes(index))).fill_null(False)
    unsigned = sign.is_null() & cell.str.contains("[1-9]") & ~is_code
    found = table.survey(
        unreadable=unreadable.any(),
        numbers=(~unreadable).any(),
        first=sign.min(),
        last=sign.max(),
        unsigned=unsigned.any(),
    )
    if found["unreadable"]:
        word = str(table.first_where(index, unreadable).value)
        advice = censoring_advice(word) or DECLARE
        advice = advice if found["numbers"] else "No cell of it is, so it holds text and no measurement."
        error = table.bad_cell(index, unreadable, f"which is not a number. {advice}")
        ways = {"Leave those out as missing": [word]} if advice == DECLARE else {}
        raise error._offering("missing", ways, table.unique_name(index))
    if found["first"] != found["last"] or (found["first"] == "%" and found["unsigned"]):
        other = unsigned if found["first"] == found["last"] else sign == found["last"]
        raise table.clash(index, sign == found["first"], other, "Give them all in one unit.")
    return bare, found["first"] == "%"


def _has_decimal_comma(table: Table, index: int, body: pl.Expr) -> bool:
    """Whether 1,234 is a little over 1. Unless `decimal` says, some cell must be readable in only one way."""
    if table.dtype(index) == pl.Decimal:
        return False
    patterns = (f"^{_WITH_POINT}$", f"^{_WITH_COMMA}$", ",", r"\.")
    stated = table.reading.decimal
    point, comma, has_comma, has_point = map(pl.col("body").str.contains, patterns)
    only_point, only_comma, commas, points, hundreds = table.survey(
        body.alias("body"),
        only_point=(~comma).any(),
        only_comma=(~point).any(),
        commas=has_comma.any(),
        points=has_point.any(),
        hundreds=pl.col("body").str.contains("^[+-]?[1-9][0-9]{2}$").any(),
    ).values()
    point, comma, has_comma, has_point = map(body.str.contains, patterns)
    if stated is not None:
        contradicted, fits = (only_point, comma) if stated == "comma" else (only_comma, point)
        if contradicted:
            raise table.bad_cell(index, ~fits, f"which has no decimal {stated}.")
        return stated == "comma"
    if only_point and only_comma:
        raise table.clash(index, ~comma, ~point, "Use either a decimal point or a decimal comma throughout.")
    if commas and table.mixed:
        raise table.bad_cell(
            index,
            has_comma,
            "and files with different separators may differ in their decimal marks too. If they do not, say "
            "which it is with decimal='point' or decimal='comma'.",
        )._offering("decimal", _MARKS)
    # A spreadsheet that stored the other cells as numbers did not take these points for decimal ones.
    stored = number_key(index) in table.schema and table.survey(any=pl.col(number_key(index)).count())["any"]
    points_may_group = stored or table.decimal_commas or (hundreds and table.separator not in ", ")
    if (commas or (points and points_may_group)) and not only_point and not only_comma:
        raise table.bad_cell(
            index,
            has_comma if commas else has_point,
            f"and no cell shows whether the {'comma' if commas else 'point'} marks decimals or thousands. "
            "Say which mark is the decimal one with decimal='point' or decimal='comma'.",
        )._offering("decimal", _MARKS)
    return bool(only_comma)
