"""The one error about input, and the small checks that raise it."""

import difflib
import math
import numbers
from collections.abc import Callable, Collection, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple, Self

import numpy as np

from maxwidth._base.notice import Notice
from maxwidth._base.wording import listed, shown


class InputError(ValueError):
    """The data, an option or a file cannot be used. The message names the cause and the way out."""

    __module__ = "maxwidth"
    _ways: tuple["Way", ...] = ()

    def _offering(self, argument: str, values: Mapping[str, Any], column: Any = None) -> Self:
        """With the values of an argument that its message asks for, each under a few words, for a page to offer."""
        self._ways = tuple(Way(words, argument, value, column) for words, value in values.items())
        return self


def notice_of(error: InputError) -> Notice:
    """An error's message, for an analysis that passes over the bad column or group and says why.

    An error that quotes a row is raised with a `Notice`, which has the wording for a report.
    """
    message = error.args[0]
    if isinstance(message, Notice):
        return Notice(message.code, str(error), message.in_a_report)
    return Notice("bad_input", str(error))


class Way(NamedTuple):
    """One answer to a `ChoiceError`: when it is right, and the argument and value that give it."""

    when: str
    argument: str
    value: Any
    column: Any = None  # where the value is for one column alone

    def __str__(self) -> str:
        value = self.value if self.column is None else {self.column: self.value}
        return f"pass {self.argument}={'' if value is ... else repr(value)}"


class ChoiceError(InputError):
    """The rows can be read in two ways, of which one would give a wrong result, and only the user knows which.

    Its arguments are a sentence and then each `Way`. An analysis that passes over a bad column or group stops at this.
    """

    def spelt(self, spell: Callable[[Way], str]) -> str:
        finding, *ways = self.args
        return " ".join([finding, *(f"{way.when}, {spell(way)}." for way in ways)])

    def __str__(self) -> str:
        return self.spelt(str)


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
        allowed = f"at least {least:,}" if value <= most == 10**18 else f"from {least:,} to {most:,}"
        raise InputError(f"{name} must be a whole number, {allowed}; got {shown(value)}.")
    return int(value)


def switch(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False; got {shown(value)}.")
    return bool(value)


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
