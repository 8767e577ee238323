"""Read a value that a person has typed."""

import re
from typing import Any

from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._columns.durations import coarsest_unit, parse_duration
from maxwidth._columns.scale import Scale, parse_time


def number_or_text(text: str | None) -> Any:
    """A typed value as an integer with every digit, else as a float, else as it is."""
    if text is None:
        return None
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            pass
    return text


def typed_value(name: str, text: str) -> Any:
    """A typed number, ISO time or duration."""
    if not isinstance(number := number_or_text(text), str):
        return number
    zoned = False
    kind = "datetime64" if re.match(r"\d{4}-", text) else "timedelta64"
    if kind == "datetime64":
        amount, zoned = parse_time(name, text)
    elif re.fullmatch(r"-?[\d.]+ ?[a-z]+", text):
        amount = parse_duration(name, text)
    else:
        raise InputError(
            f"{name} must be a number such as 12.5, an ISO time or a duration; got {shown(text)}."
        )
    scale = Scale(f"{kind}[{coarsest_unit(amount)}]", "UTC" if zoned else None)
    return scale.user_values(scale.as_keys([scale.parse(name, text)]))[0]
