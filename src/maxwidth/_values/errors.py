"""The one error about input, and the small checks that raise it."""

import difflib
import math
import numbers
import re
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import Any

# Control characters and line breaks, and what XML forbids besides.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


class InputError(ValueError):
    """The data, an option or a file cannot be used. The message names the cause and the way out."""

    __module__ = "maxwidth"


def shown(value: object) -> str:
    """A value for a message: text in quotes, and nothing longer than a line."""
    text = repr(str(value)) if isinstance(value, str) else str(value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def printable(text: str, keep: str = "") -> str:
    """The text with each control character, except those in `keep`, as an escape that steers no terminal."""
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


def real(name: str, value: Any) -> float:
    """A finite number, as a float."""
    if isinstance(value, numbers.Real | Decimal) and not isinstance(value, bool):
        try:
            if math.isfinite(value):
                return float(value)
        except (OverflowError, TypeError, ValueError):
            pass
    raise InputError(f"{name} must be a finite number; got {shown(value)}.")


def positive_number(name: str, value: Any) -> float:
    number = real(name, value)
    if number <= 0:
        raise InputError(f"{name} must be greater than 0; got {shown(value)}.")
    return number


def share(name: str, value: Any) -> float:
    """A number strictly between 0 and 1."""
    number = real(name, value)
    if not 0 < number < 1:
        hint = f" For {number:g}%, pass {number / 100:g}." if 1 < number < 100 else ""
        raise InputError(f"{name} must lie strictly between 0 and 1; got {number:g}.{hint}")
    return number


def whole(name: str, value: Any, least: int = 0, most: int = 10**18) -> int:
    """A whole number from `least` to `most`, both included. A float such as 1e6 will do."""
    if real(name, value) % 1 or not least <= value <= most:
        limits = f"at least {least:,}" if value <= most == 10**18 else f"from {least:,} to {most:,}"
        raise InputError(f"{name} must be a whole number, {limits}; got {shown(value)}.")
    return int(value)


def choice(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {listed(choices)}; got {shown(value)}.")
    return value


def unknown_name(what: str, name: object, names: Sequence[Any]) -> InputError:
    """The error for a misspelt column or sheet, with the nearest real name."""
    folded = {str(known).casefold(): known for known in names}
    nearest = difflib.get_close_matches(str(name).casefold(), folded, n=1, cutoff=0.5)
    hint = f"Did you mean {shown(folded[nearest[0]])}?" if nearest else f"The {what}s are {listed(names)}."
    return InputError(f"There is no {what} {shown(name)}. {hint}")
