"""The order in which people expect names: Feb after Jan, Tue after Mon, and 10 after 9."""

import re
from collections.abc import Collection
from typing import Any

MONTH_NAMES = "january february march april may june july august september october november december"
_DAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday"
# The place of each name, in full and cut short.
CALENDARS = [
    {name[:length]: place for place, name in enumerate(names.split()) for length in (None, 3, 4, 5)}
    for names in (MONTH_NAMES, _DAY_NAMES)
]


def in_natural_order(names: Collection[Any]) -> list[Any]:
    """Numbers and times come first. Words are read as months or days only if every text has one: May is a name too."""
    texts = {name: re.findall(r"\d+|[^\W\d]+", name.casefold()) for name in names if isinstance(name, str)}
    fitting = (known for known in CALENDARS if all(known.keys() & parts for parts in texts.values()))
    places = next(fitting, {})

    def place(text: str) -> tuple[Any, ...]:
        parts = texts[text]
        if re.fullmatch(r"-?\d+(\.\d+)?", text):
            return 0, float(text)
        years = [part for part in parts if places and re.fullmatch(r"\d{4}", part)]
        others = (part for part in parts if part not in places)
        numbers = [(0, int(part[:99])) if part.isdecimal() else (1, part) for part in others]
        return 1, years, [places[part] for part in parts if part in places], numbers, text

    return [*sorted(name for name in names if name not in texts), *sorted(texts, key=place)]
