"""When two cells spell one name, and which words say that a cell is empty."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Any

from maxwidth._base.wording import folded
from maxwidth._columns.groups import group_name, spelling

MISSING_WORDS = ("", "na", "n/a", "nan", "null", "#n/a", "<na>", ".", "-", "?")
_CENSORED = re.compile(
    r"[<>≤≥].+|b?l?lo[dq]|blq|bql|bdl|(not |non-?|un)detect(ed|able)|(below|above|too) .+|trace"
)


def identity(label: Any) -> Any:
    """What two spellings of one label have in common. A full stop after a word is no part of it."""
    if isinstance(label, bool):
        return str(label).casefold()
    label = whole_or_text(label.strip()) if isinstance(label, str) else label
    return re.sub(r"(?<=[^\W\d])\.$", "", folded(label)) if isinstance(label, str) else label


def category_identity(name: Any) -> Any:
    """As `identity`. Besides, one moment is one category, whether it is a time or ISO 8601 text, in any zone."""
    if isinstance(name, str) and re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:", name.strip()):
        with suppress(ValueError, OverflowError):
            name = datetime.fromisoformat(name.strip())
    return identity(spelling(group_name(name)))


def whole_or_text(text: str) -> Any:
    """A whole number is one label however it is written: 1, +1, 1.0, 1,00 or 1.0e+00. A code like 01 stays text."""
    if re.fullmatch(r"[+-]?[0-9](\.[0-9]*)?[eE]\+0?[0-9]", text) and float(text).is_integer():
        return int(float(text))
    found = re.fullmatch(r"([+-]?(?:0|[1-9][0-9]{0,17}))(?:\.0+|,00?)?", text)
    return int(found[1]) if found else text


def censoring_advice(text: str) -> str | None:
    """For a cell such as <1.0 or BLQ. To leave it out as missing would take away only the lowest, or highest, rows."""
    if not _CENSORED.fullmatch(text.strip().lower()):
        return None
    return (
        "That seems to be a reading beyond the instrument's range, and to leave such rows out would bias the result. "
        "In a file, write it with its limit, as in <0.5. In a data frame, put a number just beyond that limit."
    )
