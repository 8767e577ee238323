"""Put values, lists and counts into the sentences that users read."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from itertools import count
from typing import Any

# Control characters and line breaks, and what XML forbids besides.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_RTL_LETTER = r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
# A name in Hebrew, Arabic or the like, with any spaces, digits and hyphens inside it.
RIGHT_TO_LEFT = re.compile(rf"{_RTL_LETTER}(?:[\d _\-/\u200c]*{_RTL_LETTER})*")


def shown(value: object) -> str:
    """A value for a message: text in quotes, and nothing longer than a line."""
    if isinstance(value, str):
        text = repr(str(value))
        return text if len(text) <= 80 else f"{text[:76]}...{text[-1]}"
    text = str(value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def shortened(text: str, most: int) -> str:
    """A name for a plot. The middle goes, since long names often differ only at one end."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


def printable(text: str, keep: str = "") -> str:
    """Write control characters, except those in `keep`, as escapes, so that a file's text cannot steer a terminal."""
    return _UNPRINTABLE.sub(lambda found: found[0] if found[0] in keep else escaped(found[0]), text)


def escaped(character: str) -> str:
    return character.encode("unicode_escape").decode()


def listed(values: Collection[Any], most: int = 10) -> str:
    """The first few values for a message, and how many more there are."""
    text = ", ".join(shown(value) for value, _ in zip(values, range(most), strict=False))
    return text if len(values) <= most else f"{text} and {len(values) - most:,} more"


def counted(count: int, noun: str) -> str:
    """Such as "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def series(items: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def unused_name(name: str, taken: list[str]) -> str:
    """The first of name, name_2, name_3 and so on that is not taken."""
    choices = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(choice for choice in choices if choice not in taken)


def folded(name: str) -> str:
    """A name as it is compared: with letter case, runs of spaces and Unicode's variant forms evened out."""
    return " ".join(unicodedata.normalize("NFKC", name).split()).casefold()


def isolated(text: str) -> str:
    """Keep right-to-left names from reordering the numbers and signs around them, where there is no markup."""
    return RIGHT_TO_LEFT.sub("\u200e\\g<0>\u200e", text)
